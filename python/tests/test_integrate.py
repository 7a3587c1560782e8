"""What `integrate` computes, against exact answers."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kickdrift
from kickdrift import KickdriftWarning, force, integrate

ORBITS = {"forces": "kepler", "dt": 0.01, "steps": 100}


def test_a_frequency_and_a_step_per_body():
    omega, dt = np.array([1.0, 2, 3]), np.array([0.01, 0.005, -0.002])
    spring = force("spring", omega=omega)
    result = integrate([[1]] * 3, [[0]] * 3, forces=spring, method="yoshida6", dt=dt, steps=200)
    assert_allclose(result.x[:, 0], np.cos(omega * dt * 200), atol=1e-11)
    assert_allclose(result.body_t, dt * 200)
    assert np.isnan(result.t)


def test_recording_every_few_steps_to_a_time():
    result = integrate([[0]], [[1]], dt=0.25, until=1.125, every=2)
    assert result.trajectory.t.tolist() == result.trajectory.x.ravel().tolist() == [0, 0.5, 1]
    assert result.t == result.x[0, 0] == 1.125
    with pytest.raises(ValueError, match="with a dt per body"):
        integrate([[0], [0]], [[1], [1]], dt=[0.25, 0.5], until=1, every=2)


def test_a_frame_has_a_time_only_if_its_bodies_share_one():
    result = integrate([[0], [0]], [[1], [1]], dt=[0.25, 0.5], t0=3, steps=2, every=1)
    assert_array_equal(result.trajectory.t, [3, np.nan, np.nan])


def test_an_array_of_equal_steps_is_one_step():
    result = integrate([[0], [0]], [[1], [2]], dt=[0.25, 0.25], t0=[1, 1], until=2, every=2)
    assert result.trajectory.t.tolist() == [1, 1.5, 2]


@pytest.mark.parametrize("method", ["verlet", "adaptive"])
def test_a_time_may_be_sampled_twice(method):
    result = integrate([[0]], [[1]], method=method, dt=0.25, at=[0.375, 0.375, 1, 1])
    assert result.trajectory.t.tolist() == [0.375, 0.375, 1, 1]
    assert_allclose(result.trajectory.x.ravel(), result.trajectory.t, rtol=1e-14)


def test_a_short_run_of_many_bodies_gets_its_warnings():
    x, v = kickdrift.generate("cloud", 5000)
    x[7] *= 1e-3
    with pytest.warns(KickdriftWarning, match="1 of 5000 bodies ended with the status unresolved"):
        assert integrate(x, v, **ORBITS).summary["unresolved"] == 1


def test_as_many_forces_as_a_system_takes():
    assert integrate([[0]], [[0]], forces=[force("uniform", ax=1)] * 64, dt=1, steps=1).v == 64


def test_two_forces_keep_their_own_arrays():
    forces = [force("uniform", ax=[1, 2]), force("uniform", ax=[10, 20])]
    result = integrate(np.zeros((2, 1)), np.zeros((2, 1)), forces=forces, dt=1, steps=1)
    assert result.v.tolist() == [[11], [22]]


@pytest.mark.parametrize("precision", ["float32", "compensated", "float64"])
@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        lambda a: np.repeat(a, 2, axis=1)[:, ::2],
        lambda a: a[::-1].copy()[::-1],
        lambda a: a.astype(">f8"),
    ],
)
def test_any_layout_gives_the_same_bits_and_is_left_alone(cloud, layout, precision):
    x, v = map(layout, cloud)
    expected = integrate(*(part.copy() for part in cloud), precision=precision, **ORBITS)
    assert integrate(x, v, precision=precision, **ORBITS).digest == expected.digest
    assert_array_equal([x, v], cloud)


@pytest.mark.parametrize(
    ("x_type", "v_type", "precision"),
    [("f4", "f4", "float32"), ("f4", "f8", "float64"), ("f8", "f8", "float64"), ("i4", "i2", "float64")],
)
def test_precision_follows_the_dtype(x_type, v_type, precision):
    result = integrate(np.ones((2, 3), x_type), np.ones((2, 3), v_type), dt=1, steps=1)
    assert result.precision == result.x.dtype == precision


def test_compensated_keeps_digits_beyond_float32():
    result = integrate([[1 + 2**-40]], [[2**-30]], dt=1, steps=1, precision="compensated")
    assert result.x[0, 0] == 1 + 2**-30 + 2**-40


def test_backends_and_threads_agree():
    bodies = kickdrift.generate("cloud", 5000)
    results = [
        integrate(*bodies, backend=name, threads=n, **ORBITS) for name in kickdrift.backends() for n in (1, 3)
    ]
    assert {result.backend for result in results} == set(kickdrift.backends())
    assert len({result.digest for result in results}) == 1


@pytest.mark.parametrize("precision", ["float32", "compensated", "float64"])
def test_frames_are_the_states_of_shorter_runs(cloud, precision):
    def run(**end):
        return integrate(*cloud, forces="kepler", dt=0.01, precision=precision, **end)

    recorded = run(steps=25, every=10)
    assert_allclose(recorded.trajectory.t, [0, 0.1, 0.2])
    assert_array_equal(recorded.trajectory.x[2], run(steps=20).x)
    assert_array_equal(recorded.trajectory.v[1], run(steps=10).v)
    assert recorded.digest == run(steps=25).digest


@pytest.mark.parametrize(("until", "end"), [(None, 2.005), (3, 3)])
def test_samples_leave_the_run_untouched(until, end):
    spring = {"forces": "spring", "dt": 0.01}
    result = integrate([[1]], [[0]], at=[0.013, 0.5, 2.005], until=until, **spring)
    assert_allclose(result.trajectory.x[:, 0, 0], np.cos(result.trajectory.t), atol=2e-5)
    assert (result.t, result.digest) == (end, integrate([[1]], [[0]], until=end, **spring).digest)


def test_tracking():
    result = integrate(
        [[0.5, 0, 0]],
        [[0, 0, 3**0.5]],
        forces="kepler",
        method="yoshida4",
        dt=0.003,
        until=7,
        track=["rmin", "rmax", "zmax", "energy"],
    )
    assert_allclose([result.rmin, result.rmax, result.zmax], [[0.5], [1.5], [0.75**0.5]], rtol=1e-5)
    assert_allclose(result.energy, -0.5)
    assert 0 < result.energy_drift[0] < 1e-8


def test_tolerance_halves_each_step_as_needed():
    settings = {"forces": force("spring", omega=[0.1, 1, 300]), "dt": 0.1, "until": 3}
    with pytest.warns(KickdriftWarning, match="1 of 3 .* unconverged"):
        result = integrate([[1]] * 3, [[0]] * 3, tolerance=1e-5, max_halvings=8, **settings)
    assert result.status.tolist() == ["ok", "ok", "unconverged"]
    assert_allclose(result.x[:2, 0], np.cos([0.3, 3]), rtol=1e-5)
    assert result.dt[0] > result.dt[1] > result.dt[2]
    assert result.steps is None


def test_stops_and_a_bad_body():
    x, v = [[2], [2], [2], [np.nan]], [[1], [-1], [0], [0]]
    with pytest.warns(KickdriftWarning, match="1 of 4 .* nonfinite"):
        result = integrate(x, v, dt=0.25, steps=20, stop_beyond=3.1, stop_within=1.6)
    assert result.status.tolist() == ["escaped", "collided", "ok", "nonfinite"]
    assert result.body_t[:3] == pytest.approx([1.1, 0.4, 5], abs=1e-15)


@pytest.mark.parametrize(("boundary", "expected"), [(None, [0.25, 1.25]), ("reflect", [0.75, 1.25])])
def test_walls_for_each_axis(boundary, expected):
    result = integrate([[0.5, 0.5]], [[1, 1]], dt=0.25, steps=3, box=[(0, 1), (0, 2)], boundary=boundary)
    assert result.x.tolist() == [expected]


def test_first_order_system():
    result = integrate([[1, 2]], forces="decay", method="rk4", dt=0.01, steps=100, every=50)
    assert_allclose(result.trajectory.x[:, 0], np.outer(np.exp([0, -0.5, -1]), [1, 2]), rtol=1e-9)
    for holder in (result, result.trajectory):
        with pytest.raises(ValueError, match="no velocities"):
            _ = holder.v


def test_no_bodies():
    nothing = np.empty((0, 3))
    result = integrate(nothing, nothing, forces=force("kepler", gm=[]), dt=1, steps=4, every=2)
    assert (result.x.shape, result.status.shape, result.trajectory.x.shape) == ((0, 3), (0,), (3, 0, 3))


def test_a_result_cannot_change_and_survives_pickling(cloud):
    result = integrate(*cloud, track="rmin", every=50, **ORBITS)
    received = pickle.loads(pickle.dumps(result))
    for name in ("x", "v", "t", "status", "digest", "rmin", "energy"):
        assert_array_equal(getattr(received, name), getattr(result, name))
    assert_array_equal(received.trajectory.v, result.trajectory.v)
    for either in (result, received):
        with pytest.raises(ValueError, match="read-only"):
            either.x[0] = 0
        with pytest.raises(ValueError, match="no rmax"):
            _ = either.rmax

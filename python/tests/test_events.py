"""Sections, stops, walls, late starts, diagnostics and the turning frame."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import kickdrift
from kickdrift import force, integrate

REFERENCE = Path(__file__).parents[2] / "tests/reference"
ADAPTIVE = {"method": "adaptive", "tolerance": 1e-12}
FIXED = {"method": "blanes-moan6", "dt": 0.02}
SPRING = {"forces": force("spring", omega=1), "method": "yoshida8"}
RING = """
#include <kickdrift/law.h>
KDK_LAW("ring", KDK_DIMENSION(2), "A circle", "x^2 + y^2 = radius^2");
KDK_PARAMETERS((radius, "L", 1, KDK_POSITIVE, "of the circle"));
KDK_EVENT(x, v, t, p) { return x[0] * x[0] + x[1] * x[1] - p.radius * p.radius; }
"""

both_methods = pytest.mark.parametrize("method", [ADAPTIVE, FIXED])


def both_ways(count):
    return pytest.mark.parametrize("as_job", [{}, {"extra_columns": {"id": range(count)}}])


def table(name):
    return np.loadtxt(REFERENCE / name, delimiter=",", skiprows=1)


def rows(crossings):
    return np.column_stack([crossings.body_index, crossings.t, crossings.x, crossings.v])


def heiles(**keywords):
    start = table("section.initial.csv")
    return integrate(start[:, :2], start[:, 2:], forces="henon-heiles", until=200, **keywords)


@both_methods
@both_ways(16)
@pytest.mark.parametrize("frames", [{}, {"samples": 77}])
def test_a_section_has_every_crossing_and_no_other(method, as_job, frames):
    result = heiles(section="x=0:up", **method, **as_job, **frames)
    np.testing.assert_allclose(rows(result.crossings), table("section.crossings.csv"), rtol=0, atol=1e-7)
    assert result.digest == heiles(**method).digest
    np.testing.assert_equal(rows(pickle.loads(pickle.dumps(result)).crossings), rows(result.crossings))


@pytest.mark.parametrize("name", ["crossings.csv", "crossings.h5"])
def test_crossings_in_a_file_are_those_in_memory(name, tmp_path):
    result = heiles(section="x=0", events=tmp_path / name, **ADAPTIVE)
    with pytest.raises(AttributeError, match="`events` file"):
        result.crossings  # noqa: B018
    read = kickdrift.read(tmp_path / name)
    expected = rows(heiles(section="x=0", **ADAPTIVE).crossings)
    np.testing.assert_equal(np.column_stack([read["body_index"], read["t"], read.x, read.v]), expected)


@both_ways(1)
def test_no_crossing_and_no_section(as_job, recwarn):
    found = integrate([[1.0]], [[0.0]], dt=0.1, until=7, section="x=2", **SPRING, **as_job).crossings
    assert (len(found), found.x.shape) == (0, (0, 1))
    assert not hasattr(integrate([[1.0]], [[0.0]], dt=0.1, until=7, **SPRING, **as_job), "crossings")


def test_a_system_keeps_crossings_until_they_are_cleared():
    system = kickdrift.System([[1.0]], [[0.0]], dt=0.01, section="x=0", **SPRING)
    system.step_to(2)
    system.step_to(5)
    earlier = system.crossings
    system.clear_crossings()
    system = pickle.loads(pickle.dumps(system))
    system.step_to(8)
    system.set_section(None)
    system.step_to(20)
    np.testing.assert_allclose([*earlier.t, *system.crossings.t], np.array([1, 3, 5]) * np.pi / 2, atol=1e-8)


def test_a_compiled_event(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    ring = kickdrift.compile_force(RING, flags=["--backends=scalar"], radius=5)
    line = {"x": [[-10.0, 3]], "v": [[1.0, 0]], "dt": 0.3}
    np.testing.assert_allclose(integrate(**line, until=30, section=ring).crossings.t, [6, 14])
    system = kickdrift.System(**line, units="km,s", stop_when=(ring.with_values(radius="5000 m"), "up"))
    system.step_to(30)
    assert (system.status[0], system.body_t[0]) == ("stopped", pytest.approx(14))

    integrate(**line, until=30, section=(ring, "down"), checkpoint=tmp_path / "c")
    with pytest.raises(ValueError, match="name it again with `section`"):
        kickdrift.resume(tmp_path / "c")
    np.testing.assert_allclose(kickdrift.resume(tmp_path / "c", section=ring).crossings.t, [6])
    with pytest.raises(ValueError, match="one number"):
        integrate(**line, until=1, section=ring.with_values(radius=[5]))
    with pytest.raises(ValueError, match='"up" or "down"'):
        integrate(**line, until=1, section=(ring, "out"))


@both_ways(1)
def test_walls(as_job):
    ball = {"forces": force("uniform", ax=-1), "until": 3, "box": (0, np.inf), **ADAPTIVE, **as_job}
    absorbed = integrate([[2.0]], [[0.0]], boundary="absorb", **ball)
    assert (absorbed.status[0], absorbed.body_t[0]) == ("escaped", pytest.approx(2))
    assert integrate([[2.0]], [[0.0]], boundary="reflect", restitution=0.5, **ball).x == pytest.approx(0.5)
    with pytest.raises(ValueError, match=r"restitution.* needs"):
        integrate([[2.0]], [[0.0]], boundary="absorb", restitution=0.5, **ball)


@pytest.mark.parametrize(
    ("t0", "frames", "times"),
    [
        ([-100, -10], {"at": [-50, 0], "dt": 1}, [-50, 0]),
        ([0, 2], {"until": 6, "every": 2, "dt": 1}, [0, 2, 4, 6]),
        ([0, 2.5], {"until": 7, "every": 2, "dt": 1}, [0, 2, 4, 6]),
        ([0, -2.5], {"until": -6, "samples": 3, "dt": -1}, [0, -3, -6]),
    ],
)
def test_late_bodies_wait_in_frames_at_common_times(t0, frames, times):
    result = integrate(np.zeros((2, 1)), np.ones((2, 1)), t0=t0, **frames)
    np.testing.assert_equal(result.trajectory.t, times)
    elapsed = np.subtract.outer(times, t0)
    np.testing.assert_equal(result.trajectory.x[..., 0], np.where(elapsed * frames["dt"] > 0, elapsed, 0))


def test_an_end_for_each_body_and_one_that_never_starts():
    x, v = np.zeros((2, 1)), np.ones((2, 1))
    np.testing.assert_equal(integrate(x, v, dt=1, t0=[0, 2], until=[2.5, 3]).x[:, 0], [2.5, 1])
    with pytest.warns(kickdrift.KickdriftWarning, match="1 of 2 bodies ended with the status waiting"):
        assert integrate(x, v, dt=1, t0=[0, 9], until=3).status.tolist() == ["ok", "waiting"]


def test_lorenz_exponent():
    result = integrate([[1.0, 1, 20]], forces="lorenz", method="rk4", dt=0.01, until=5000, track="lyapunov")
    assert result.lyapunov[0] == pytest.approx(0.906, rel=0.02)


@both_methods
def test_megno_of_a_regular_orbit(method):
    result = integrate([[1.0, 0]], [[0, 1.1]], forces="kepler", until=5000, track="lyapunov", **method)
    assert result.megno[0] == pytest.approx(2, abs=0.05)


def test_the_jacobi_integral_of_a_bar():
    start = table("bar.initial.csv")
    forces = ["galaxy", force("bar", gm=0.045, a=4, b=0.8, c=0.25, omega=0.04)]
    result = integrate(start[:, :3], start[:, 3:], forces=forces, until=1000, track="jacobi", **ADAPTIVE)
    assert 0 < result.jacobi.max() < 1e-9


def test_the_turning_frame():
    """A circular orbit of period 2 pi goes round at 1/4 in a frame that turns at 3/4."""
    circle = {"x": [[1.0, 0]], "v": [[0, 1.0]], "forces": force("kepler", pattern_speed=0.75), **ADAPTIVE}
    result = integrate(**circle, until=8, samples=3, section="x=0", frame="turning")
    np.testing.assert_allclose(result.trajectory.x[:, 0, 0], np.cos([0, 1, 2]), atol=1e-9)
    np.testing.assert_equal((result.x, result.v), (result.trajectory.x[-1], result.trajectory.v[-1]))
    np.testing.assert_allclose(result.crossings.t, [2 * np.pi])
    assert (result.frame, integrate(**circle, until=8).frame) == ("turning", "inertial")

    system = kickdrift.System(**circle, section="x=0", frame="turning")
    system.step_to(8)
    np.testing.assert_allclose(system.x, [[np.cos(8), np.sin(8)]], atol=1e-9)
    np.testing.assert_equal((system.turning_x, system.turning_v), (result.x, result.v))
    np.testing.assert_equal(rows(system.crossings), rows(result.crossings))


def test_a_turned_file_is_no_start(tmp_path):
    turning = {"forces": force("kepler", pattern_speed=0.75), "dt": 0.1, "steps": 3}
    integrate([[1.0, 0]], [[0, 1.0]], frame="turning", output=tmp_path / "turned.csv", **turning)
    with pytest.raises(ValueError, match="is in the turning frame"):
        integrate(kickdrift.read(tmp_path / "turned.csv"), **turning)


@pytest.mark.parametrize("step", [{"dt": 0.3}, {"method": "adaptive"}])
def test_closest_approaches_to_several_sources(step):
    x, v = [[-10.0, 3], [0, 0], [5, 10], [-2, -1]], np.outer([1.0, 0, 0, 0], [1, 0])
    sky = {"forces": force("gravity", gm=[0, 1e-20, 1e-20, 1e-20]), **step}
    system = kickdrift.System(x, v, track=["closest:2", "closest:1"], **sky)
    system.track("closest:3")
    system = pickle.loads(pickle.dumps(system.copy()))
    system.step_to(20)
    names = {"name": ["passer", "Sun", "Earth", "a/b"]}
    track = ["closest:2", "closest:Sun", "closest:a/b"]
    for run, sun in (
        (system, "1"),
        (integrate(x, v, until=20, track=track, extra_columns=names, **sky), "Sun"),
    ):
        found = {name: values[0] for name, values in run.outputs.items() if name.startswith("closest")}
        expected = {sun: 3, f"{sun}_t": 10, "2": 7, "2_t": 15, "3": 4, "3_t": 8}
        assert found == pytest.approx({f"closest_{name}": value for name, value in expected.items()})
    with pytest.raises(ValueError, match="at most 16 sources"):
        kickdrift.System(*kickdrift.generate("cloud", 17), track=[f"closest:{i}" for i in range(17)])


def test_a_rescaled_run_turns_in_the_users_units():
    sun = force("kepler", gm=1.327e20, pattern_speed=1e-9)
    run = {"forces": sun, "dt": 1e6, "until": 1e9, "frame": "turning", "precision": "float32"}
    result = integrate([[1.5e13, 0]], [[0, 2974]], **run)
    speed = 2974 / 1.5e13 - 1e-9  # of a circle, in the turning frame
    along = np.array([np.cos(speed * 1e9), np.sin(speed * 1e9)])
    assert result.summary["scale"]
    np.testing.assert_allclose(result.x[0], 1.5e13 * along, rtol=1e-4)
    np.testing.assert_allclose(result.v[0], 1.5e13 * speed * along[::-1] * [-1, 1], rtol=1e-4)


def test_collisions_and_closest_approaches():
    """The sources are too light to bend a path."""
    x = np.array([[-10.0, 12, 0], [0, 0, 0], [0, 10, 0], [-8, 10, 0]])
    v = np.outer([1.0, 0, 0, 1], [1, 0, 0])
    sky = {"forces": force("gravity", gm=[0, 1e-20, 1e-20, 0]), "dt": 0.25, "stop_within": [0, 1, 0.5, 0]}
    system = pickle.loads(pickle.dumps(kickdrift.System(x, v, track="closest:2", **sky)))
    system.step_to(20)
    names = {"name": ["passer", "Sun", "Earth", "impactor"]}
    for run in system, integrate(x, v, until=20, track="closest:Earth", extra_columns=names, **sky):
        assert run.hit.tolist() == [-1, -1, -1, 2]
        assert run.hit.dtype.kind == "i"
        assert (run.closest[0], run.closest_t[0]) == pytest.approx((2, 10))


def test_quantities(tmp_path, monkeypatch):
    u = pytest.importorskip("astropy.units")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    line = {"x": [[-10.0, 3]] * u.km, "v": [[1000.0, 0]] * u.m / u.s, "dt": 0.3 * u.s, "until": 1 * u.min}
    ring = kickdrift.compile_force(RING, flags=["--backends=scalar"], radius=5000 * u.m)
    for event, x in (ring, [-4, 4]), ("x=2000m", [2]), ("x=0", [0]):
        found = integrate(**line, section=event).crossings
        assert u.allclose(found.x[:, 0], x * u.km)
        assert u.allclose(found.t, np.add(x, 10) * u.s)
    with pytest.raises(ValueError, match="section has none"):
        integrate(**line, section="x=2")

    turning = {"forces": force("galaxy", pattern_speed=0.04), "dt": 1 * u.Myr, "steps": 2, "frame": "turning"}
    result = integrate([[8.0, 0, 0]] * u.kpc, [[0, 220.0, 0]] * u.km / u.s, **turning)
    assert not hasattr(result, "skycoord")
    assert result.to_table()["reference_frame"][0] == "turning"

"""Tidal streams, against gala's generator and against differences."""

import numpy as np
import pytest

import kickdrift
from kickdrift import force, galactic

# Palomar 5, in kpc and Myr.
X, V = np.array([7.86, 0.22, 16.4]), np.array([-42, -105, -16]) * 1.0227e-3
PAL5 = {"forces": "galaxy", "gm": 1e-7, "b": 0.008, "age": 1500}


def length_and_width(x, v):
    """The spread in angle along the cluster's plane, that about the track, and in speed."""
    normal = np.cross(X, V) / np.linalg.norm(np.cross(X, V))
    along = np.arctan2(x @ np.cross(normal, X), x @ X)
    across = x @ normal / np.linalg.norm(x, axis=1)
    across -= np.polynomial.Polynomial.fit(along, across, 3)(along)
    return [np.ptp(np.percentile(each, [10, 90])) for each in (along, across, np.linalg.norm(v, axis=1))]


@pytest.mark.parametrize(("model", "b"), [("chen25", 0.008), ("fardal15", None)])
def test_a_stream_is_as_long_and_as_wide_as_galas(model, b):
    pytest.importorskip("gala", minversion="1.11")
    potential, dynamics = pytest.importorskip("gala.potential"), pytest.importorskip("gala.dynamics")
    u, units = pytest.importorskip("astropy.units"), pytest.importorskip("gala.units").galactic
    host, random = potential.MilkyWayPotential(version="v2"), np.random.RandomState(1)
    spray = (
        dynamics.ChenStreamDF(random_state=random)
        if b
        else dynamics.FardalStreamDF(False, random_state=random)
    )
    own = b and potential.PlummerPotential(m=2e4, b=b, units=units)
    today = dynamics.PhaseSpacePosition(X * u.kpc, V * u.kpc / u.Myr)
    theirs, _ = dynamics.MockStreamGenerator(spray, host, own).run(today, 2e4 * u.Msun, dt=-1.0, n_steps=1000)
    ours = galactic.stream(
        today, forces=host, gm=2e4 * u.Msun, b=b and b * u.kpc, age=1 * u.Gyr, stars=4000, model=model
    )
    expected = length_and_width(theirs.xyz.value.T, theirs.v_xyz.value.T)
    np.testing.assert_allclose(length_and_width(ours.x.value, ours.v.value), expected, rtol=0.1)
    assert ours.release_t[0] == -1 * u.Gyr
    assert {"release_t", "arm"} < set(ours.to_table().colnames)


def test_the_leading_arm_is_ahead_and_a_seed_repeats():
    run, again, other = (galactic.stream(X, V, **PAL5, stars=201, seed=seed) for seed in (1, 1, 2))
    ahead = np.sign((run.x - X) @ V)
    assert (ahead == run.arm)[:150].mean() > 0.9
    assert run.digest == again.digest != other.digest


def test_today_sets_the_clock_of_a_model_that_turns():
    def ends(angle, today):
        bar = force("bar", gm=0.1, a=6, b=1, c=0.5, omega=0.04, angle=angle)
        return galactic.stream(X, V, **PAL5 | {"forces": ["galaxy", bar]}, stars=100, today=today).x

    later = ends(0, 700)
    assert np.median(np.linalg.norm(later - ends(0.04 * 700, 0), axis=1)) < 1e-5
    assert np.median(np.linalg.norm(later - ends(0, 0), axis=1)) > 1e-3


@pytest.mark.parametrize("drift", [0, 0.1])
def test_a_stream_is_the_same_about_a_host_that_is_elsewhere_or_moves(drift):
    place, speed, t = np.array([0, 50, 10]), drift * np.array([1, -1, 0.5]), np.array([-1500.0, 0])
    path = {"T": t} | dict(zip("XYZ", (place + np.outer(t, speed)).T, strict=True))
    forces = [force("plummer", gm=1e-12, b=1), force("galaxy", center=path if drift else place)]
    settings = PAL5 | {"stars": 50, "tolerance": 1e-9}
    there = galactic.stream(X + place, V + speed, **settings | {"forces": forces})
    assert np.median(np.linalg.norm(there.x - place - galactic.stream(X, V, **settings).x, axis=1)) < 1e-4


def test_stars_leave_at_the_jacobi_radius_of_the_mass_that_is_left():
    circle = {"forces": "kepler", "b": None, "age": 8, "stars": 4000, "model": "fardal15"}
    history = kickdrift.Table({"t": [-8, -4, 0], "gm": [3e-9, 0, -3e-9]}) @ "gm"
    for gm, last in (((3e-9, 0), 0), (history, -4)):
        run = galactic.stream([1, 0, 0], [0, 1, 0], gm=gm, **circle, at=[-8, 0])
        waiting, when = run.trajectory.x[0], run.release_t
        assert when.max() == pytest.approx(last, abs=0.01)
        jacobi = np.cbrt(1e-9 * (when - last) / (-8 - last))
        assert np.mean((1 - np.hypot(*waiting.T[:2])) * run.arm / jacobi) == pytest.approx(2, abs=0.03)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"model": "chen"}, "'chen25' or 'fardal15'"),
        ({"age": -5}, "age must be above 0"),
        ({"gm": 0}, "gm must be above 0"),
        ({"gm": 2e4}, "gm is G times its mass"),
        ({"stars": 0}, "stars"),
        ({"v": None}, "needs a velocity"),
        ({"v": [0, np.nan, 0]}, "must be finite"),
        ({"forces": "spring", "x": [1, 0, 0], "v": [0, 0.99, 0], "age": 0.1}, "no Jacobi radius"),
    ],
)
def test_a_stream_that_makes_no_sense_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        galactic.stream(**{"x": X, "v": V} | PAL5 | changes)


def relative_gaps(found, expected):
    return np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)


@pytest.mark.parametrize(("model", "b", "units"), [("chen25", 0.008, None), ("fardal15", None, "pc,Gyr")])
def test_derivatives_are_the_differences_of_whole_streams(model, b, units):
    """Eight of them take two passes. In pc and Gyr, the galaxy's defaults have to be converted too."""
    length, time = (1000, 1e-3) if units else (1, 1)
    gm = length**3 / time**2
    start = dict(zip(["x0", "y0", "z0", "vx0", "vy0", "vz0"], [*X * length, *V * length / time], strict=True))
    values = start | {"halo_gm": 2.43 * gm, "gm": 1e-7 * gm}
    settings = {"b": b, "age": 600 * time, "stars": 20, "model": model, "tolerance": 1e-8, "units": units}

    def ends(name, change):
        *state, halo, own = (value * (1 + change * (key == name)) for key, value in values.items())
        run = galactic.stream(state[:3], state[3:], forces=force("galaxy", halo_gm=halo), gm=own, **settings)
        return np.hstack([run.x, run.v * 100 * time])

    today = {"x": X * length, "v": V * length / time, "forces": "galaxy", "gm": values["gm"]}
    run = galactic.stream(**today, **settings, derivatives="state,halo_gm,gm", at=[-100 * time, 0])
    assert run.derivatives == tuple(values)
    assert run.digest == galactic.stream(**today, **settings).digest
    np.testing.assert_allclose(run.trajectory.jacobian[-1], run.jacobian, rtol=1e-9)
    np.testing.assert_array_equal(run.dvy_dhalo_gm, run.jacobian[:, 4, 6])
    for name in ("z0", "vy0", "halo_gm", "gm"):
        expected = (ends(name, 1e-5) - ends(name, -1e-5)) / (2e-5 * values[name])
        found = run.jacobian[..., run.derivatives.index(name)] * np.repeat([1, 100 * time], 3)
        assert relative_gaps(found, expected).max() < 1e-4


def test_derivatives_in_a_moving_model_with_a_loss_of_mass_have_units():
    u = pytest.importorskip("astropy.units")
    _, cloud = galactic.satellite(
        [0, -41, -28], [0, -0.23, 0.22], force("hernquist", gm=0.67, c=17), host="galaxy", until=-600
    )
    cluster = {"gm": [3e4, 1e4] * u.Msun, "b": 8 * u.pc, "age": 0.6 * u.Gyr, "stars": 20, "tolerance": 1e-8}

    def run(mass, **more):
        forces = [force("galaxy", halo_gm=mass * u.Msun), *cloud]
        return galactic.stream(X * u.kpc, V * u.kpc / u.Myr, forces=forces, **cluster, **more)

    expected = (run(5.0001e11).x - run(4.9999e11).x)[:, 0] / (2e7 * u.Msun)
    found = run(5e11, derivatives="halo_gm").dx_dhalo_gm
    assert np.median(np.abs((found / expected).to_value("") - 1)) < 1e-4
    with pytest.raises(ValueError, match="a constant gm"):
        run(5e11, derivatives="4.gm")


def test_derivatives_hold_at_the_default_tolerance():
    loose, tight = (
        galactic.stream(X, V, **PAL5, stars=100, derivatives="halo_rs", tolerance=tolerance).jacobian[
            :, :3, 0
        ]
        for tolerance in (None, 1e-8)
    )
    assert np.percentile(relative_gaps(loose, tight), 95) < 1e-3


def test_an_age_needs_a_unit_beside_a_state_that_has_them():
    u = pytest.importorskip("astropy.units")
    cluster = {"forces": "galaxy", "gm": 2e4 * u.Msun, "b": 8 * u.pc}
    for age, message in ((1000, "but age has none"), (1 * u.kpc, "age must be a time")):
        with pytest.raises(ValueError, match=message):
            galactic.stream(X * u.kpc, V * u.kpc / u.Myr, **cluster, age=age)


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"b": None}, "give it a b"), ({"b": 8}, "b is 8, but"), ({"v": 1000 * V, "age": 1}, "unit of v")],
)
def test_a_likely_slip_warns(changes, message):
    with pytest.warns(kickdrift.KickdriftWarning) as warnings:
        galactic.stream(**{"x": X, "v": V} | PAL5 | changes, stars=2)
    assert message in str(warnings[0].message)

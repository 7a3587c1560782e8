"""`evaluate`, against closed forms, galpy and gala."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kickdrift
from kickdrift import callback_force, evaluate, force, from_acceleration, from_potential

X = np.random.default_rng(0).normal(size=(21, 3))
NAMES = ("potential", "acceleration", "hessian", "density", "circular_speed")


def plummer(x, gm, b):
    gm = np.broadcast_to(gm, x.shape[:-1])
    r2 = (x**2).sum(-1)
    s = np.sqrt(r2 + b**2)
    outer = x[..., :, None] * x[..., None, :]
    return {
        "potential": -gm / s,
        "acceleration": -(gm / s**3)[..., None] * x,
        "hessian": (gm / s**3)[..., None, None] * (np.eye(3) - 3 * outer / (s**2)[..., None, None]),
        "density": 3 * gm * b**2 / (4 * np.pi * s**5),
        "circular_speed": np.sqrt(gm * r2 / s**3),
    }


def agree(found, expected, names=NAMES, rtol=1e-12):
    for name in names:
        assert np.shape(getattr(found, name)) == np.shape(expected[name])
        assert_allclose(getattr(found, name), expected[name], rtol=rtol, atol=rtol * 1e-2, err_msg=name)


@pytest.mark.parametrize("x", [X, X[0], X.reshape(3, 7, 3), X[:0]], ids=np.shape)
def test_a_sum_of_a_law_and_a_formula_at_points_of_any_shape(x):
    forces = [force("plummer", gm=2, b=0.5), from_potential("-gm / sqrt(r^2 + b^2)", gm=1, b=0.5)]
    agree(evaluate(forces, x), plummer(x, 3, 0.5))


def test_a_value_for_each_point_and_float32_points():
    gm, x = np.linspace(1, 2, len(X)), X.astype(np.float32)
    agree(evaluate(force("plummer", gm=gm, b=0.5), x), plummer(x.astype(float), gm, 0.5))


def test_a_force_that_moves_and_grows_at_a_time_for_each_point():
    table = kickdrift.Table({"t": [0, 10], "x": [0, 5], "y": [0, 0], "z": [1, 1], "gm": [1, 3]})
    moving, t = force("plummer", gm=table @ "gm", b=0.5, center=table), np.linspace(0, 10, len(X))
    center = np.column_stack([t / 2, 0 * t, 1 + 0 * t])
    agree(evaluate(moving, X, t=t), plummer(X - center, 1 + t / 5, 0.5), NAMES[:4])
    agree(evaluate(moving, X[0], t=t), plummer(X[0] - center, 1 + t / 5, 0.5), NAMES[:4])
    agree(evaluate(moving, X, t=10), plummer(X - center[-1], 3, 0.5), NAMES[:4])
    with pytest.raises(ValueError, match="11"):
        _ = evaluate(moving, X, t=11).acceleration


def test_the_hessian_of_a_turning_force_turns():
    found = evaluate(from_potential("x^2 / 2", pattern_speed=0.5), X[0], t=1)
    axis = np.array([np.cos(0.5), np.sin(0.5), 0])
    assert_allclose(found.hessian, np.outer(axis, axis), atol=1e-15)


def test_a_table():
    model = kickdrift.tabulate(lambda x, y, z: -1 / np.sqrt(x * x + y * y + z * z + 1), radii=(0.1, 10))
    agree(evaluate(model, X), plummer(X, 1, 1), rtol=5e-3)
    with pytest.warns(kickdrift.KickdriftWarning, match="1 of 2 points are outside .* index 1"):
        evaluate(model, [[1, 0, 0], [100, 0, 0]], t=[0, 1e6])


def test_a_law_in_c(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    source = """#include <kickdrift/law.h>
        KDK_LAW("quartic", KDK_PER_AXIS, "A quartic well", "a = -x^3");
        KDK_NO_PARAMETERS();
        KDK_ACCELERATION(a, x, v, t, p) { a[0] = -x[0] * x[0] * x[0]; }"""
    found = evaluate(kickdrift.compile_force(source, flags=["--backends=scalar,gpu"]), X)
    assert_allclose(found.hessian, 3 * X[:, :, None] ** 2 * np.eye(3), rtol=1e-15)
    with pytest.raises(ValueError, match="quartic has no potential"):
        _ = found.potential


def test_velocities_and_a_force_that_has_no_potential():
    law = from_acceleration("2*y - vx, -x*t")
    found = evaluate(law, [1, 2], [[3, 0], [4, 0]], t=5)
    assert_array_equal(found.acceleration, [[1, -5], [0, -5]])
    assert_array_equal(found.hessian, [[[0, -2], [5, 0]]] * 2)
    assert_array_equal(evaluate(law, [1, 2]).acceleration, [4, 0])
    assert not hasattr(found, "potential")
    with pytest.raises(ValueError, match="3 axes, not 2"):
        _ = found.density


def test_a_function_is_called_only_when_asked_and_refuses_only_what_needs_more():
    calls = []

    def spring(x):
        calls.append(len(x))
        return -x

    found = evaluate(callback_force(spring), X)
    assert not calls
    assert_allclose(found.circular_speed, np.linalg.norm(X, axis=1), rtol=1e-15)
    assert found.acceleration is found.acceleration
    assert not found.acceleration.flags.writeable
    for name in ("potential", "hessian", "density"):
        with pytest.raises(ValueError, match="spring"):
            getattr(found, name)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X, X[:4]), "do not fit"),
        ((X, None, [1, 2]), "do not fit"),
        ((X, X[:, :2]), "one dim"),
        ((X.T,), r"pass x\.T"),
        ((1.0,), "shape"),
        ((np.ma.masked_less(X, 0),), "masked"),
        ((X, None, np.nan), "finite"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(ValueError, match=message):
        evaluate("galaxy", *arguments)


def test_laws_whose_defaults_are_in_different_units_are_refused():
    with pytest.raises(ValueError, match="give the run `units`"):
        evaluate(["galaxy", "mwpotential2014"], X)


def test_places_on_the_sky_need_no_velocities():
    u, coordinates = pytest.importorskip("astropy.units"), pytest.importorskip("astropy.coordinates")
    axes = coordinates.Galactocentric(galcen_distance=8 * u.kpc, z_sun=0 * u.pc)
    toward_center = coordinates.SkyCoord(axes.galcen_coord.ra, axes.galcen_coord.dec, [[3, 6]] * u.kpc)
    found = evaluate(
        from_potential("w^2 * r^2 / 2", w=10 * u.km / u.s / u.kpc), toward_center, sky_frame=axes
    )
    assert found.circular_speed.unit == u.km / u.s
    assert_allclose(found.circular_speed.value, [[50, 20]], rtol=1e-12)


def test_quantities():
    u = pytest.importorskip("astropy.units")
    from astropy.constants import G

    mass, law = 1e10 * u.solMass, force("plummer", gm=1e10 * u.solMass, b=500 * u.pc)
    expected = plummer(X, (G * mass).to_value("kpc3/Myr2"), 0.5)
    units = dict(zip(NAMES, ["kpc2/Myr2", "kpc/Myr2", "Myr-2", "Myr-2", "kpc/Myr"], strict=True))
    for found in (
        evaluate(law, X * u.kpc),
        evaluate(law, 1000 * X * u.pc, X * u.km / u.s, 1 * u.Gyr),
        evaluate(law, X, units="kpc,Myr"),
    ):
        for name, unit in units.items():
            value = getattr(found, name) * (G if name == "density" else 1)
            assert_allclose(value.to_value(unit), expected[name], rtol=1e-11)
    assert evaluate(law, X[0] * u.pc).density.unit == u.solMass / u.pc**3
    in_text = force("plummer", gm="1e10 solMass", b="500 pc")
    agree(evaluate(in_text, X, t="1 Gyr", units="kpc,Myr"), expected, rtol=1e-11)
    with pytest.raises(ValueError, match="has none"):
        evaluate(force("plummer", gm=1, b=1), X * u.kpc)


def test_against_galpy():
    potential = pytest.importorskip("galpy.potential")
    model, x = potential.MWPotential2014, np.abs(X[:6]) * [1, 0, 0.3]
    functions = {
        "potential": potential.evaluatePotentials,
        "density": potential.evaluateDensities,
        "RR": potential.evaluateR2derivs,
        "Rz": potential.evaluateRzderivs,
        "zz": potential.evaluatez2derivs,
    }
    expected = {name: [one(model, R, z) for R, _, z in x] for name, one in functions.items()}
    found = evaluate(kickdrift.from_galpy(model, units=None), x)
    agree(found, expected, ["potential", "density"], rtol=1e-8)
    for name, (i, j) in {"RR": (0, 0), "Rz": (0, 2), "zz": (2, 2)}.items():
        assert_allclose(found.hessian[:, i, j], expected[name], rtol=1e-8)
    speeds = evaluate("mwpotential2014", x * [1, 0, 0]).circular_speed
    assert_allclose(speeds, [potential.vcirc(model, R) for R in x[:, 0]], rtol=1e-8)


def test_against_gala():
    potential, u = pytest.importorskip("gala.potential"), pytest.importorskip("astropy.units")
    from gala.units import galactic

    model = potential.NFWPotential(m=5e11, r_s=15, units=galactic)
    x = 8 * X * u.kpc
    found = evaluate(model, x)
    for ours, theirs in (
        (found.potential, model.energy(x.T)),
        (found.acceleration, model.acceleration(x.T).T),
        (found.hessian, model.hessian(x.T).transpose(2, 0, 1)),
        (found.density, model.density(x.T)),
        (found.circular_speed, model.circular_velocity(x.T)),
    ):
        assert_allclose(ours.to_value(theirs.unit), theirs.value, rtol=1e-8)

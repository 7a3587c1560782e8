"""Models of galpy, gala and Agama that move, change or read the velocity, against their own packages."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

import kickdrift

galpy = pytest.importorskip("galpy.potential")
gala = pytest.importorskip("gala.potential")
Orbit = pytest.importorskip("galpy.orbit").Orbit
u = pytest.importorskip("astropy.units")
GALACTIC = pytest.importorskip("gala.units").galactic

pytestmark = pytest.mark.filterwarnings("ignore:'where' used without")
MYR = (8 * u.kpc / (220 * u.km / u.s)).to_value("Myr")  # in galpy's unit of time
HALO = galpy.LogarithmicHaloPotential(normalize=1, q=0.9)
# As R, vR, vT, z, vz and phi.
DISC_STARS = [[1, 0.1, 1.1, 0.02, 0.05, 0], [0.7, -0.1, 0.9, 0.05, 0, 2], [1.3, 0.05, 0.95, -0.03, 0.1, 4]]


def gap_from_galpy(potential, first, last, stars=DISC_STARS, mirror=1, **keywords):
    """The worst distance at the end, in kpc."""
    orbits, t = Orbit(stars), np.linspace(first, last, 200)
    orbits.integrate(t, potential, method="dop853_c", progressbar=False, numcores=1)

    def state(names, when):
        parts = [getattr(orbits, name)(when, use_physical=False) for name in names]
        return np.column_stack(parts) * [mirror, 1, 1]

    model = kickdrift.from_galpy(potential, right_handed=mirror < 0, **keywords)
    x, v = 8 * state("xyz", first), 8 / MYR * state(("vx", "vy", "vz"), first)
    run = kickdrift.integrate(x, v, forces=model, t0=first * MYR, until=last * MYR, tolerance=1e-11)
    assert set(run.status) == {"ok"}
    return np.linalg.norm(run.x - 8 * state("xyz", last), axis=1).max()


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_default_growing_bar_and_spirals_are_exact_laws(mirror):
    field = galpy.MWPotential2014 + galpy.DehnenBarPotential() + galpy.SpiralArmsPotential()
    assert [law.name for law in kickdrift.from_galpy(field)][3:] == ["dehnen-bar", "spiral-arms"]
    assert gap_from_galpy(field, -20, -20 + 2000 / MYR, mirror=mirror) < 1e-4


def moving_cloud():
    orbit = Orbit([2, 0.1, 0.8, 0.5, 0.2, 1])
    orbit.integrate(np.linspace(-10, 10, 2001), HALO)
    return galpy.MovingObjectPotential(orbit, galpy.PlummerPotential(amp=0.05, b=0.3))


NEEDLE = galpy.SoftenedNeedleBarPotential(amp=0.05, a=0.4, b=0.1, c=0.1, omegab=0.5)
ARMS = galpy.SpiralArmsPotential(N=3, Cs=[1, 0.5], omega=0.4, phi_ref=0.7)
TILT = {"zvec": [0.3, -0.4, 0.8], "galaxy_pa": 0.6, "offset": [0.1, 0.05, -0.2]}
WRAPPED = {
    "smooth": lambda: galpy.DehnenSmoothWrapperPotential(amp=2, pot=ARMS, tform=-4, tsteady=5),
    "sudden": lambda: galpy.DehnenSmoothWrapperPotential(pot=NEEDLE, tform=-4, tsteady=0.01, decay=True),
    "gaussian": lambda: galpy.GaussianAmplitudeWrapperPotential(pot=galpy.BurkertPotential(amp=0.3), to=1),
    "function": lambda: galpy.TimeDependentAmplitudeWrapperPotential(
        pot=galpy.LogarithmicHaloPotential(amp=0.1), A=lambda t: 1 + 0.5 * np.sin(t)
    ),
    "nested": lambda: galpy.RotateAndTiltWrapperPotential(
        pot=galpy.DehnenSmoothWrapperPotential(
            pot=galpy.SolidBodyRotationWrapperPotential(pot=NEEDLE + ARMS, omega=0.3, pa=0.4)
        ),
        **TILT,
    ),
    "growing satellite": lambda: galpy.DehnenSmoothWrapperPotential(pot=moving_cloud()),
    "accelerating frame": lambda: galpy.NonInertialFrameForce(
        a0=[lambda t: 0.02 * np.sin(t), lambda t: 0.01, lambda t: 0.003 * t], cinterp_n=20000
    ),
    "turning frame": lambda: galpy.NonInertialFrameForce(Omega=0.3),
    "tumbling frame": lambda: galpy.NonInertialFrameForce(
        Omega=np.array([0.1, -0.05, 0.2]), Omegadot=np.array([0.01, 0.02, -0.01])
    ),
}


@pytest.mark.parametrize("name", WRAPPED)
def test_wrappers_and_frames_give_galpys_orbits_on_astropys_axes(name):
    assert gap_from_galpy(HALO + WRAPPED[name](), -6, 6, mirror=-1, times=(-7 * MYR, 7 * MYR)) < 1e-4


def test_a_function_that_fails_at_some_times_asks_for_others():
    ramp = pytest.importorskip("scipy.interpolate").interp1d([-1, 0, 1], [0, 1, 1])
    growing = galpy.TimeDependentAmplitudeWrapperPotential(pot=HALO, A=lambda t: float(ramp(t)))
    with pytest.raises(ValueError, match="give from_galpy other `times`"):
        kickdrift.from_galpy(growing)
    model = kickdrift.from_galpy(growing, units=None, times=(-1, 1))
    speeds = kickdrift.evaluate(model, [1, 0, 0], t=[-0.75, 0.5]).circular_speed
    np.testing.assert_allclose(speeds, [0.5, 1], rtol=1e-6)


def test_a_change_that_no_law_has_is_refused_by_name():
    winding = galpy.CorotatingRotationWrapperPotential(pot=ARMS)
    with pytest.raises(ValueError, match="CorotatingRotationWrapperPotential changes with time"):
        kickdrift.from_galpy(galpy.DehnenSmoothWrapperPotential(pot=winding))


def test_a_wrapper_that_means_something_else_is_noticed():
    tilted = galpy.RotateAndTiltWrapperPotential(pot=NEEDLE, **TILT)
    tilted._inv_rot = np.eye(3)
    with pytest.raises(ValueError, match="would be off by"):
        kickdrift.from_galpy(tilted)


@pytest.mark.parametrize("options", [{"rhm": 5 / 8}, {"const_lnLambda": 3, "amp": 0.5}])
def test_friction_gives_galpys_orbits(options):
    friction = galpy.ChandrasekharDynamicalFrictionForce(GMs=0.3, dens=galpy.MWPotential2014, **options)
    satellites = [[6, 0.3, 1.1, -3, 0.6, 1], [8, 0, 0.6, 0.1, 0.3, 0]]
    assert gap_from_galpy(galpy.MWPotential2014 + friction, 0, 2000 / MYR, satellites) < 0.3


def gap_from_gala(potential, times):
    """A point at a time, since gala 1.11 mixes up several under a changing R."""
    x = np.random.default_rng(3).uniform(-9, 9, (8, 3))
    model = kickdrift.from_gala(potential, "pc,Gyr")
    gaps = []
    for t in times:
        found = kickdrift.evaluate(model, x * u.kpc, t=t * u.Myr).acceleration.to_value("kpc / Myr2")
        expected = np.array([potential.acceleration(point, float(t)).value[:, 0] for point in x])
        gaps.append(np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1))
    return np.max(gaps)


def rotations(*vectors):
    rotation = pytest.importorskip("scipy.spatial.transform").Rotation
    return rotation.from_rotvec(*vectors).as_matrix()


BAR = {"m": 1e10, "a": 3, "b": 1, "c": 0.5, "units": GALACTIC}


@pytest.mark.parametrize("turn", [[0.3, -0.5, 1], [0, 0, 2], [np.pi, 0, 0]])
def test_a_tilted_part_of_gala_stays_a_law(turn):
    bar = gala.LongMuraliBarPotential(**BAR, R=rotations(turn), origin=[1.0, 0, 2])
    assert [law.name for law in kickdrift.from_gala(bar)] == ["bar"]
    assert gap_from_gala(bar, [0]) < 1e-9


@pytest.mark.parametrize("method", ["linear", "cspline", "akima", "steffen"])
def test_galas_interpolation_is_followed_between_its_knots(method):
    pytest.importorskip("gala", minversion="1.11")
    t = np.array([-100, -60, -30, 0, 45, 100.0])
    changes = {"m": 1e10 * (2 + np.sin(t / 40)), "origin": np.outer(np.cos(t / 50), [20, 5, -8])}
    kind, more = (
        (gala.JaffePotential, {"c": 3}) if method == "akima" else (gala.HernquistPotential, {"c": 3 + t / 99})
    )
    moving = gala.TimeInterpolatedPotential(kind, t, method, units=GALACTIC, **changes, **more)
    assert gap_from_gala(moving, [-100, -91, -29, 20, 99]) < (2e-5 if method == "akima" else 1e-6)


@pytest.mark.parametrize("slowing", [0, 1e-4])
def test_a_bar_of_gala_turns_through_its_knots(slowing):
    pytest.importorskip("gala", minversion="1.11")
    t = np.linspace(50, 250, 41)
    turns = rotations(np.outer(0.04 * t - slowing * t**2, [0, 0, -1])) @ rotations([0.4, 0.1, 0])
    bar = gala.TimeInterpolatedPotential(gala.LongMuraliBarPotential, t, R=turns, **BAR)
    with pytest.warns(kickdrift.KickdriftWarning, match="at its knots, but not between"):
        assert gap_from_gala(bar, t[::7]) < 1e-6
    tumbling = rotations(np.outer(0.01 * t, [1, 0, 0]))
    with pytest.raises(ValueError, match="about its own z axis"):
        kickdrift.from_gala(gala.TimeInterpolatedPotential(gala.LongMuraliBarPotential, t, R=tumbling, **BAR))


class Potential:
    """Stands in for Agama's, which has no binary package: a disc in kpc and km/s, whose mass may grow."""

    __module__ = "agama"

    def __init__(self, growth=0):
        self.disc, self.growth = gala.MiyamotoNagaiPotential(m=3e5, a=3, b=0.3), growth

    def potential(self, x, *, t=0):
        return (1 + self.growth * t) * self.disc.energy(x.T).value

    def force(self, x, *, t=0):
        return (1 + self.growth * t) * self.disc.acceleration(x.T).value.T


@pytest.mark.parametrize("length", [1.0, 1000 * u.pc])
def test_agamas_potential_is_tabulated_in_its_units(length, monkeypatch):
    agama = SimpleNamespace(getUnits=lambda: {"length": length, "velocity": 1.0, "time": 977.8, "mass": 1.0})
    monkeypatch.setitem(sys.modules, "agama", agama)
    x = np.random.default_rng(3).uniform(-9, 9, (50, 3))
    model = kickdrift.from_agama(Potential(), "kpc,Myr")
    assert 0 < model.error < 1e-5
    for forces in (model, Potential()):
        found = kickdrift.evaluate(forces, x * u.kpc).acceleration.to_value("km2 / (s2 kpc)")
        np.testing.assert_allclose(found, Potential().force(x), rtol=0, atol=2e-5 * np.abs(found).max())
    with pytest.raises(ValueError, match="changes with time"):
        kickdrift.from_agama(Potential(growth=0.1))
    with pytest.raises(ValueError, match="takes a Potential of Agama"):
        kickdrift.from_agama("galaxy")

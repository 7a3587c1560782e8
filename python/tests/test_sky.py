"""The bodies of astropy, gala and galpy, against those programs' own orbits."""

import pickle
import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kickdrift
from kickdrift import integrate

u = pytest.importorskip("astropy.units")
coordinates = pytest.importorskip("astropy.coordinates")
pytestmark = pytest.mark.filterwarnings("ignore:'where' used without")

OBSERVED = {
    "ra": [6.0, 201.7, 250.4, 322.5] * u.deg,
    "dec": [-72.1, -47.5, 36.5, 12.2] * u.deg,
    "distance": [4.5, 5.4, 7.4, 10.7] * u.kpc,
    "pm_ra_cosdec": [5.3, -3.3, -3.1, -0.7] * u.mas / u.yr,
    "pm_dec": [-2.6, -6.7, -2.6, -3.8] * u.mas / u.yr,
    "radial_velocity": [-17, 233, -244, -107] * u.km / u.s,
}
CLUSTERS = coordinates.SkyCoord(**OBSERVED)
RUN = {"method": "adaptive", "until": -500 * u.Myr, "tolerance": 1e-11}


@pytest.fixture
def galpy():
    pytest.importorskip("galpy.orbit")
    yield pytest.importorskip("galpy")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # galpy's C leaves its own in place


def same_on_the_sky(found, expected, bound):
    """Compares what an observer would see, so that no convention for the axes enters."""
    assert found.frame.name == "icrs"
    assert found.separation_3d(expected).max() < bound * 10 * u.kpc
    assert (found.velocity - expected.velocity).norm().max() < bound * 200 * u.km / u.s


def test_clusters_in_mcmillan17_agree_with_galpy(galpy):
    field = pytest.importorskip("galpy.potential.mwpotentials").McMillan17
    track = ["rmin", "rmax", "eccentricity"]
    result = integrate(CLUSTERS, forces="mcmillan17", method="adaptive", until=-3 * u.Gyr, track=track)

    sun = coordinates.Galactocentric()
    placed = CLUSTERS.transform_to(sun)
    (x, y, z), (vx, vy, vz) = placed.cartesian.xyz, placed.velocity.d_xyz
    radius = np.hypot(x, y)
    state = [radius, (x * vx + y * vy) / radius, (y * vx - x * vy) / radius, z, vz, np.arctan2(y, -x)]
    orbits = galpy.orbit.Orbit(state, **galpy.util.conversion.get_physical(field))
    orbits.integrate(np.linspace(0, -3, 30_001) * u.Gyr, field, method="dop853_c", progressbar=False)
    # galpy's model is a truncated expansion, whose force is off by up to 6e-4.
    assert_allclose(result.rmin.to_value("kpc"), orbits.rperi(quantity=False), rtol=5e-3)
    assert_allclose(result.rmax.to_value("kpc"), orbits.rap(quantity=False), rtol=5e-3)
    assert_allclose(result.eccentricity, orbits.e(), atol=2e-3)


def barred(galpy, kind):
    potential = galpy.potential
    scales = {"ro": 8.2, "vo": 232}
    halo = potential.LogarithmicHaloPotential(normalize=0.9, q=0.9, **scales)
    bar = potential.SoftenedNeedleBarPotential(amp=0.1, a=0.5, c=0.1, pa=0.4, omegab=1.4, **scales)
    if kind == "bar":
        return halo + bar
    path = galpy.orbit.Orbit([1.5, 0.1, 0.9, 0.3, 0.2, 1.0])
    path.integrate(np.linspace(1, -16, 3001), halo, progressbar=False)
    satellite = potential.PlummerPotential(amp=0.1, b=0.3)
    return halo + potential.MovingObjectPotential(path, satellite, **scales)


@pytest.mark.parametrize("kind", ["bar", "satellite"])
def test_an_orbit_of_galpy_meets_its_potential_the_right_way_round(galpy, kind):
    field = barred(galpy, kind)
    orbits = galpy.orbit.Orbit(CLUSTERS, ro=8.2, vo=232, zo=0.025, solarmotion="hogg")
    result = integrate(orbits, forces=field, **RUN)
    orbits.integrate([0, -250, -500] * u.Myr, field, method="dop853_c", progressbar=False)
    same_on_the_sky(result.skycoord, orbits.SkyCoord(-500 * u.Myr), 1e-5)
    assert_allclose(result.x[:, 0].value, -orbits.x(-500 * u.Myr, quantity=False), atol=1e-4)

    # galpy's SkyCoord carries galpy's Sun.
    model = kickdrift.from_galpy(field, "pc,Gyr", right_handed=True)
    same_on_the_sky(integrate(orbits.SkyCoord(), forces=model, **RUN).skycoord, result.skycoord, 1e-5)
    with pytest.raises(ValueError, match="right_handed=True"):
        integrate(orbits, forces=kickdrift.from_galpy(field), **RUN)


def test_a_potential_without_units_takes_the_orbits(galpy):
    field = galpy.potential.MWPotential2014
    orbit = galpy.orbit.Orbit([[1, 0.1, 1.1, 0, 0.1, 0]], ro=8.2, vo=240)
    result = integrate(orbit, forces=field, **RUN)
    orbit.integrate([0, -250, -500] * u.Myr, field, method="dop853_c", progressbar=False)
    same_on_the_sky(result.skycoord, orbit.SkyCoord(-500 * u.Myr), 1e-5)


def test_a_model_keeps_its_units_in_any_run(galpy):
    field = galpy.potential.MWPotential2014
    model, expected = kickdrift.from_galpy(field), integrate(CLUSTERS, forces="mwpotential2014", **RUN)
    for units in (None, "au,d"):
        same_on_the_sky(
            integrate(CLUSTERS, forces=model, units=units, **RUN).skycoord, expected.skycoord, 1e-7
        )
    start = kickdrift.System(CLUSTERS, method="adaptive", units="kpc,Myr")
    as_text = integrate(start.x, start.v, forces=model, **RUN | {"until": "-0.5 Gyr"})
    assert_allclose(as_text.x, expected.x.value, atol=1e-6)


def test_orbits_in_natural_units_and_in_a_plane(galpy):
    with pytest.warns(kickdrift.KickdriftWarning, match="ro = 8.0 and vo = 220.0"):
        start = integrate(galpy.orbit.Orbit([1, 0.1, 1.1, 0]), dt=1 * u.Myr, steps=0)
    assert_allclose(start.x.to_value("kpc"), [[-8, 0]])
    assert_allclose(start.v.to_value("km/s"), [[-22, 242]])
    assert not hasattr(start, "skycoord")
    with pytest.raises(ValueError, match="no azimuth"):
        integrate(galpy.orbit.Orbit([1, 0.1, 1.1, 0, 0]), **RUN)


def test_a_phase_space_position_agrees_with_gala():
    dynamics, potential = pytest.importorskip("gala.dynamics"), pytest.importorskip("gala.potential")
    galactic, dop853 = (
        pytest.importorskip("gala.units").galactic,
        pytest.importorskip("gala.integrate").DOPRI853Integrator,
    )
    field = potential.LongMuraliBarPotential(m=1e11, a=4, b=1, c=1, alpha=0.4, units=galactic)
    start = dynamics.PhaseSpacePosition(CLUSTERS.transform_to(coordinates.Galactocentric()).data)
    orbits = field.integrate_orbit(start, t=[0, -250, -500] * u.Myr, Integrator=dop853)
    for bodies in (start, start.represent_as("cylindrical"), CLUSTERS):
        result = integrate(bodies, forces=field, **RUN)
        assert_allclose(result.x.to_value("kpc"), orbits[-1].xyz.value.T, atol=1e-5)
    with pytest.warns(kickdrift.KickdriftWarning, match="default Galactocentric"):
        assert integrate(start[0], forces=field, **RUN).skycoord.frame.name == "galactocentric"
    with pytest.raises(ValueError, match=r"orbit\[-1\]"):
        integrate(orbits, forces=field, **RUN)


def test_a_result_goes_back_to_where_it_began_with_its_own_sun():
    sun = coordinates.Galactocentric(galcen_distance=8.5 * u.kpc, z_sun=0 * u.pc)
    past = integrate(CLUSTERS.galactic, forces="galaxy", sky_frame=sun, samples=3, **RUN)
    past = pickle.loads(pickle.dumps(past))
    assert past.skycoord.frame.name == "galactic"
    assert_allclose(past.trajectory.x[0].value, CLUSTERS.transform_to(sun).cartesian.xyz.value.T, atol=1e-12)
    same_on_the_sky(past.trajectory.skycoord[0].icrs, CLUSTERS, 1e-12)
    now = integrate(past.skycoord, forces="galaxy", **RUN | {"t0": past.t, "until": 0})
    same_on_the_sky(now.skycoord.icrs, CLUSTERS, 1e-7)


def test_a_description_is_run_on_a_skycoord():
    result = kickdrift.run(kickdrift.describe(CLUSTERS, forces="galaxy", **RUN), CLUSTERS)
    same_on_the_sky(result.skycoord, integrate(CLUSTERS, forces="galaxy", **RUN).skycoord, 1e-15)


def test_run_and_resume_are_told_where_the_sun_is(tmp_path):
    sun, settings = coordinates.Galactocentric(galcen_distance=8.5 * u.kpc), {"forces": "galaxy", **RUN}
    expected = integrate(CLUSTERS, sky_frame=sun, checkpoint=tmp_path / "run", **settings).skycoord
    with pytest.warns(kickdrift.KickdriftWarning, match="does not hold sky_frame"):
        job = kickdrift.describe(CLUSTERS, sky_frame=sun, **settings)
    same_on_the_sky(kickdrift.run(job, CLUSTERS, sky_frame=sun).skycoord, expected, 1e-14)
    same_on_the_sky(kickdrift.resume(tmp_path / "run", sky_frame=sun).skycoord.icrs, expected, 1e-14)
    with pytest.raises(ValueError, match="give sky_frame to resume"):
        _ = kickdrift.resume(tmp_path / "run").skycoord


def test_any_shape_is_flattened():
    whole = integrate(CLUSTERS, forces="galaxy", **RUN)
    assert_allclose(integrate(CLUSTERS.reshape(2, 2), forces="galaxy", **RUN).x, whole.x, rtol=1e-9)
    assert_allclose(integrate(CLUSTERS[2], forces="galaxy", **RUN).x, whole.x[2:3], rtol=1e-9)


@pytest.mark.parametrize(
    ("without", "named"),
    [("distance", "distance"), ("radial_velocity", "radial_velocity"), ("pm_", "proper motions")],
)
def test_a_missing_coordinate_is_not_taken_for_zero(without, named):
    known = {name: value for name, value in OBSERVED.items() if not name.startswith(without)}
    with pytest.raises(ValueError, match=f"has no {named}$"):
        integrate(coordinates.SkyCoord(**known), forces="galaxy", **RUN)


@pytest.mark.parametrize("is_masked", [False, True])
@pytest.mark.parametrize("name", ["radial_velocity", "pm_dec", "distance"])
def test_a_star_with_a_gap_is_marked_and_the_others_run(name, is_masked):
    gap = np.arange(4) == 2
    masked = pytest.importorskip("astropy.utils.masked").Masked
    column = masked(OBSERVED[name], gap) if is_masked else OBSERVED[name] * np.where(gap, np.nan, 1)
    with pytest.warns(kickdrift.KickdriftWarning) as caught:
        result = integrate(coordinates.SkyCoord(**OBSERVED | {name: column}), forces="galaxy", **RUN)
    assert f"{name} is missing for 1 of 4 bodies, first at index 2" in str(caught[0].message)
    assert caught[0].filename == __file__
    assert list(result.status) == ["ok", "ok", "nonfinite", "ok"]
    same_on_the_sky(result.skycoord[~gap], integrate(CLUSTERS[~gap], forces="galaxy", **RUN).skycoord, 1e-13)


@pytest.mark.parametrize(
    "frame",
    [
        {"frame": "fk5", "equinox": "J1975"},
        {"frame": "heliocentricmeanecliptic", "obstime": "2021-03-01", "equinox": "J2021"},
        {"frame": "hcrs", "obstime": "2010-06-01"},
    ],
)
def test_the_axes_do_not_take_the_coordinates_equinox_or_obstime(frame):
    state = coordinates.CartesianRepresentation(
        [1, 2, 0.5] * u.au, differentials=coordinates.CartesianDifferential([-20, 10, 3] * u.km / u.s)
    )
    rock = coordinates.SkyCoord(state, **frame)
    place = rock.frame.realize_frame(state.without_differentials())
    for axes in (coordinates.BarycentricMeanEcliptic(), coordinates.HCRS(), coordinates.FK5()):
        result = integrate(rock, dt=1 * u.d, steps=0, sky_frame=axes)
        assert (result.x[0] - place.transform_to(axes).cartesian.xyz).to_value("km") == pytest.approx(
            0, abs=1e-3
        )
        assert result.skycoord.frame.is_equivalent_frame(rock.frame)
        assert abs(result.skycoord[0].cartesian.xyz - rock.cartesian.xyz).max() < 1 * u.m


@pytest.mark.parametrize("units", [None, "pc,Gyr"])
def test_mwpotential2014_by_name_takes_the_orbits_scales(galpy, units):
    field = galpy.potential.MWPotential2014
    orbit = galpy.orbit.Orbit([1, 0.1, 1.1, 0, 0.1, 0], ro=8.2, vo=232)
    results = [
        integrate(orbit, forces=one, track="rmax", units=units, **RUN) for one in ("mwpotential2014", field)
    ]
    orbit.integrate(np.linspace(0, -500, 5001) * u.Myr, field, method="dop853_c")
    for result in results:
        assert result.rmax.to_value("kpc") == pytest.approx(orbit.rap(quantity=False), rel=1e-6)
        assert result.energy.to_value("km2/s2") == pytest.approx(orbit.E(quantity=False), rel=1e-8)
    job = {"version": 1, "forces": [{"name": "mwpotential2014"}], "until": "-500 Myr", "track": ["rmax"]}
    described = kickdrift.run(job | {"units": units}, orbit)
    assert u.allclose(described.rmax, result.rmax)
    assert u.allclose(described.energy, result.energy)
    later = pickle.loads(pickle.dumps(kickdrift.System(orbit, units="kpc,Myr", track="rmax").copy()))
    later.add_force("mwpotential2014")
    later.step_to(-500)
    assert u.allclose(later.rmax * u.kpc, result.rmax)
    with pytest.raises(ValueError, match="pass the potential itself"):
        integrate(orbit, forces=kickdrift.from_galpy(field), **RUN)


@pytest.mark.parametrize("units", [None, "au,yr"])
def test_the_zero_of_energy_is_galpys(galpy, units):
    field = barred(galpy, "bar")
    orbits = galpy.orbit.Orbit(CLUSTERS, ro=8.2, vo=232)
    expected = orbits.E(pot=field, quantity=False) * (u.km / u.s) ** 2
    result = integrate(orbits, forces=field, dt=1 * u.Myr, steps=0, units=units)
    assert u.allclose(pickle.loads(pickle.dumps(result)).energy, expected, rtol=1e-9)
    system = pickle.loads(pickle.dumps(kickdrift.System(orbits, forces=field, dt=1 * u.Myr, units=units)))
    assert u.allclose(system.energy * u.Unit(system.units.of("L^2/T^2")), expected, rtol=1e-9)


def test_a_bar_that_is_added_later_is_mirrored_too(galpy):
    field, orbits = barred(galpy, "bar"), galpy.orbit.Orbit(CLUSTERS, ro=8.2, vo=232)
    system = kickdrift.System(orbits, units="kpc,Myr")
    system.add_force(field)
    expected = orbits.E(pot=field, quantity=False) * (u.km / u.s) ** 2
    assert u.allclose(system.energy * (u.kpc / u.Myr) ** 2, expected, rtol=1e-9)


def test_the_units_and_the_zero_of_energy_of_gala():
    potential, units = pytest.importorskip("gala.potential"), pytest.importorskip("gala.units")
    gravity = pytest.importorskip("astropy.constants").G
    if not hasattr(units, "SimulationUnitSystem"):
        pytest.skip("this gala has no SimulationUnitSystem")
    scales = [{"length": 1 * u.kpc}, {"time": 2 * u.Myr}, {"velocity": 100 * u.km / u.s}]
    x = [[3.0, 4, 1]] * u.kpc
    for own in (units.SimulationUnitSystem(mass=1e10 * u.Msun, **scale) for scale in scales):
        (law,) = kickdrift.from_gala(
            potential.HernquistPotential(1e11 * u.Msun, 1 * u.kpc, units=own), "kpc,Myr"
        )
        assert law.values["gm"] == pytest.approx((gravity * 1e11 * u.Msun).to_value("kpc3/Myr2"), rel=1e-12)
        halo = potential.LogarithmicPotential(200 * u.km / u.s, 2 * u.kpc, units=own)
        result = integrate(x, [[0, 0, 0]] * u.km / u.s, forces=halo, dt=1 * u.Myr, steps=0, units="au,yr")
        assert u.allclose(result.energy, halo.energy(x.T), rtol=1e-10)

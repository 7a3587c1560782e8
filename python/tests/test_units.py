"""Units, against astropy's."""

import pickle

import numpy as np
import pytest
from astropy import units as u
from astropy.constants import G

import kickdrift
from kickdrift import System, Units, force, integrate

X, V = np.array([[8, 0, 0.5]]), np.array([[0.02, 0.2, 0.03]])
KINDS = {
    "L": "m km cm nm um au AU pc kpc Mpc lyr Angstrom micron solRad R_sun earthRad jupiterRad",
    "T": "s ms fs min h hr d day wk yr a kyr Myr Gyr Ma",
    "L/T": "km/s pc/Myr au/d cm/s m*Hz",
    "1/T": "km/s/kpc 1/Gyr 1/s",
    "L^2/T^2": "km2/s2 erg/g J/kg keV/u",
    "M": "kg g solMass M_sun earthMass jupiterMass",
    "Q/M": "C/kg A*s/g",
    "M/(Q T)": "T nT G uG",
    "M L/(Q T^2)": "V/m mV/km N/C",
    "1": "rad deg arcmin arcsec mas uas",
}


@pytest.mark.parametrize("units", ["kpc,Myr", "m,s", "au,d", "8 kpc,220 km/s", "Angstrom,fs"])
@pytest.mark.filterwarnings("ignore::astropy.units.UnitsWarning")
def test_conversions_agree_with_astropy_in_each_of_its_spellings(units):
    ours, tried = Units(units), 0
    for dimension, names in KINDS.items():
        target = u.Unit(ours.of(dimension))
        for name in names.split():
            expected = (1.7 * u.Unit(name)).to_value(target, u.dimensionless_angles())
            spellings = {name}
            for style in ("generic", "fits", "cds", "vounit", "unicode", "console"):
                try:
                    spelling = u.Unit(name).to_string(style)
                except ValueError:
                    continue
                # A style that lacks the unit rounds it, and those for display have signs for angles.
                if (not spelling[0].isdigit() or spelling.startswith("10")) and spelling not in "′″":  # noqa: RUF001
                    spellings.add(spelling)
            for spelling in spellings:
                bound = 2e-9 if name == "keV/u" else 1e-14  # the dalton is measured, and CODATA revises it
                assert ours.value(f"1.7 {spelling}", dimension) == pytest.approx(expected, rel=bound, abs=0)
                tried += 1
    assert tried > 100


def test_the_runs_units_are_what_astropy_makes_of_them():
    assert u.Unit(Units("8 kpc,220 km/s").of("L^3/T^2")).is_equivalent("m3/s2")
    assert u.Unit(Units("8 kpc,220 km/s").of("T")).to("Myr") == pytest.approx(35.556080788392, rel=1e-13)
    assert Units("kpc,Myr").of("L/T") == "kpc Myr-1"


def test_a_mass_serves_for_gm():
    expected = (G * 5e10 * u.solMass).to_value("kpc3/Myr2")
    assert Units("kpc,Myr").value("5e10 solMass", "L^3/T^2") == pytest.approx(expected, rel=1e-14, abs=0)


@pytest.mark.parametrize("law", ["galaxy", "mcmillan17"])
def test_defaults_are_converted_for_a_job_a_system_and_its_pickle(law):
    bare = integrate(X, V, forces=law, dt=1, until=100, track="rmax")
    settings = {"forces": law, "dt": "1 Myr", "units": "pc,yr", "track": "rmax", "stop_beyond": "1 Mpc"}
    result = integrate(X * 1000, V / 1000, until="0.1 Gyr", **settings)
    np.testing.assert_allclose(result.x, bare.x * 1000, rtol=1e-12)
    system = pickle.loads(pickle.dumps(System(X * 1000, V / 1000, **settings)))
    system.step_to("100 Myr")
    assert system.digest == result.digest
    assert system.units == result.units == pickle.loads(pickle.dumps(result)).units == "pc,yr"
    assert result.units.of(result.dimensions["rmax"]) == "pc"
    assert bare.units is None


def test_walls_take_units():
    settings = {"units": "m,s", "dt": "1 min", "box": ("-1 km", 1000)}
    system = System([[0.0]], [[25.0]], **settings)
    system.step(1)
    assert system.x.item() == integrate([[0.0]], [[25.0]], steps=1, **settings).x.item() == -500


def test_a_value_with_a_unit_takes_the_laws_units():
    halo = force("galaxy", halo_rs="15620 pc")
    result = integrate(X, V, forces=halo, dt=1, at=["0.01 Gyr", 20])
    assert result.units == halo.units == "kpc,Myr"
    assert result.trajectory.t.tolist() == [10, 20]
    np.testing.assert_allclose(result.x, integrate(X, V, forces="galaxy", dt=1, until=20).x, rtol=1e-14)
    assert kickdrift.describe(X, V, dt="1 d", steps=1, units="au,yr")["dt"] == "1 d"


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"dt": "1 kpc", "units": "kpc,Myr"}, r"dt`? must be a time \(T\), but kpc is a length \(L\)"),
        ({"dt": "1 Myr"}, "units"),
        ({"dt": 1, "units": "kpc"}, "a length and a time"),
        ({"dt": 1, "units": "m,s", "forces": force("plummer", b="1 s")}, "b of plummer must be a length"),
        ({"dt": 1, "units": "m,s", "forces": force("plummer", c="1 m")}, "no parameter 'c'"),
        ({"dt": 1, "units": "m,s", "forces": "pendulum"}, "dimensionless by nature"),
    ],
)
def test_refusals(settings, reason):
    with pytest.raises(ValueError, match=reason):
        System(X, V, **settings)
    with pytest.raises(ValueError, match=reason):
        integrate(X, V, steps=1, **settings)


FAR = np.array([[9e12, 0, 1e11]], np.float32), np.array([[0, 3800, 0]], np.float32)
SUN = 1.3271244e20


@pytest.mark.parametrize("precision", ["float32", "compensated"])
def test_si_is_rescaled_inside_and_no_digit_changes(precision):
    length, time = 2.0**38, 2.0**22
    x, v = FAR
    settings = {
        "steps": 500,
        "every": 100,
        "precision": precision,
        "track": ["rmin", "rmax"],
        "elements": True,
    }
    si = integrate(x, v, forces=force("kepler", gm=SUN), dt=1e7, **settings)
    near_one = force("kepler", gm=SUN * time**2 / length**3)
    hand = integrate(x / length, v * (time / length), forces=near_one, dt=1e7 / time, **settings)
    assert si.summary["scale"]
    assert si.x.dtype == hand.x.dtype
    for result in (si, pickle.loads(pickle.dumps(si))):
        for name, unit in {
            "x": length,
            "v": length / time,
            "t": time,
            "rmin": length,
            "a": length,
            "inc": 1,
        }.items():
            np.testing.assert_array_equal(getattr(result, name), getattr(hand, name) * unit)
        np.testing.assert_allclose(result.energy, hand.energy * (length / time) ** 2, rtol=1e-15)
    np.testing.assert_array_equal(si.trajectory.x, hand.trajectory.x * length)
    np.testing.assert_array_equal(si.trajectory.t, hand.trajectory.t * time)


def test_a_system_is_not_rescaled_since_it_shows_its_own_memory():
    with pytest.raises(ValueError, match="overflow or underflow float32"):
        System(*FAR, forces=force("kepler", gm=SUN), dt=1e7, precision="float32")


def test_a_table_in_memory_is_rescaled_too():
    r = np.geomspace(1e12, 2e13, 200)
    path = {"t": [0, 1e10], "x": [0, 1e11], "y": [0, 0], "z": [0, 0]}
    forces = [
        force("grid", file={"r": r, "potential": -0.5 * SUN / r}),
        force("kepler", gm=0.5 * SUN, center=path),
    ]
    narrow, wide = (
        integrate(*FAR, forces=forces, dt=1e7, steps=300, precision=one) for one in ("float32", "float64")
    )
    assert narrow.summary["scale"]
    assert np.linalg.norm(narrow.x - wide.x) < 1e-4 * 9e12


def test_a_tables_units_survive_its_file(tmp_path):
    (tmp_path / "path.csv").write_text("t (Gyr),x [pc],n\n0,1,2\n1,2,3\n")
    kickdrift.Table.read(tmp_path / "path.csv").write(tmp_path / "path.ecsv")
    assert kickdrift.Table.read(tmp_path / "path.ecsv").units == {"t": "Gyr", "x": "pc"}

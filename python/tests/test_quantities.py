"""astropy's Quantities, in and out."""

import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kickdrift
from kickdrift import System, Table, force, integrate

u = pytest.importorskip("astropy.units")
G = pytest.importorskip("astropy.constants").G

X, V = [[8, 0, 0.5], [0, 12, -1]] * u.kpc, [[20, 200, 30], [-150, 60, 60]] * u.km / u.s
BARE = X.value, V.to_value("kpc/Myr")
GM = (G * 1e11 * u.solMass).to("kpc3/Myr2")
HALO = force("plummer", gm=1e11 * u.solMass, b=2000 * u.pc)
BARE_HALO = force("plummer", gm=GM.value, b=2)


def close(found, expected):
    assert_allclose(found.to_value(expected.unit), expected.value, rtol=1e-11)


def test_an_orbit_of_the_earth_closes_in_keplers_year():
    gm = pytest.importorskip("astropy.constants").GM_sun
    speed, year = np.sqrt(gm / u.au).to("km/s"), (2 * np.pi * np.sqrt(u.au**3 / gm)).to("d")
    sun = force("kepler", gm=1 * u.solMass)
    half = integrate([[1, 0]] * u.au, [[0, 1]] * speed, forces=sun, method="adaptive", until=year / 2)
    assert_allclose(half.x.to_value("au"), [[-1, 0]], atol=1e-8)
    assert half.energy[0].to_value("J/kg") == pytest.approx(-(gm / u.au).si.value / 2, rel=1e-8)


@pytest.mark.parametrize("units", [None, "pc,yr", "8 kpc,220 km/s"])
def test_results_come_in_the_units_that_were_given(units):
    settings = {"track": ["rmax", "energy"], "units": units, "stop_beyond": 12500 * u.pc}
    run = integrate(X, V, forces=HALO, dt=1 * u.Myr, at=[0.1, 0.2] * u.Gyr, **settings)
    bare = integrate(*BARE, forces=BARE_HALO, dt=1, at=[100, 200], track="rmax", stop_beyond=12.5)
    for result in (run, pickle.loads(pickle.dumps(run))):
        assert (result.x.unit, result.v.unit, result.t.unit) == (u.kpc, u.km / u.s, u.Gyr)
        assert set(result.status) == {"ok", "escaped"}
        close(result.x, bare.x * u.kpc)
        close(result.v, bare.v * u.kpc / u.Myr)
        close(result.body_t, bare.body_t * u.Myr)
        close(result.rmax, bare.rmax * u.kpc)
        close(result.energy, bare.energy * (u.kpc / u.Myr) ** 2)
        close(result.trajectory.t, [100, 200] * u.Myr)
        close(result.trajectory.v, bare.trajectory.v * u.kpc / u.Myr)
        assert type(result.energy_drift) is np.ndarray
        with pytest.raises(ValueError, match="read-only"):
            result.v[0] *= 2


def test_a_law_that_declares_units_keeps_the_bits_of_the_bare_run():
    bare = integrate(*BARE, forces=force("galaxy", halo_rs=16), dt=0.5, until=100)
    x, v = BARE[0] * u.kpc, BARE[1] * u.kpc / u.Myr
    assert (
        integrate(x, v, forces=force("galaxy", halo_rs=16), dt=0.5 * u.Myr, steps=200).digest == bare.digest
    )
    only_a_time = integrate(*BARE, forces=force("galaxy", halo_rs=16), dt=0.5, until=100 * u.Myr)
    assert_array_equal(only_a_time.x, bare.x * u.kpc)


def test_bare_values_of_a_law_in_natural_units_stay_in_those():
    halo = force("mwpotential2014", halo_rs=2.5)
    run = integrate(X, V, forces=halo, dt=0.01 * 8 * u.kpc / (220 * u.km / u.s), steps=100)
    close(run.x, integrate(X.value / 8, V.value / 220, forces=halo, dt=0.01, steps=100).x * 8 * u.kpc)


def test_values_for_each_body_and_lists_of_quantities():
    halo = force("plummer", gm=[1e11, 2e11] * u.solMass, b=[2 * u.kpc, 3000 * u.pc])
    run = integrate(
        list(X), list(V), forces=halo, method="adaptive", until=[0.1 * u.Gyr, 50 * u.Myr], units="kpc,Myr"
    )
    bare_halo = force("plummer", gm=[GM.value, 2 * GM.value], b=[2, 3])
    assert_allclose(
        run.x.value, integrate(*BARE, forces=bare_halo, method="adaptive", until=[100, 50]).x, 1e-8
    )
    walled = integrate(X, V, dt=1 * u.Myr, steps=200, box=(-13 * u.kpc, 13000 * u.pc))
    close(walled.x, integrate(*BARE, dt=1, steps=200, box=(-13, 13)).x * u.kpc)


def test_tables_are_converted(tmp_path):
    t, r = np.linspace(0, 200, 9), np.linspace(1, 60, 80)
    path = {"t": t, "x": t / 100, "y": 0 * t, "z": -t / 200, "m": GM.value * (1 - t / 400)}
    well = {"r": r, "potential": 0.02 * np.log(r)}
    table = pytest.importorskip("astropy.table").Table
    path_with_units = table(path, units={"t": "Myr", "x": "kpc", "y": "pc", "z": "kpc"})
    path_with_units["m"] = 1e11 * (1 - t / 400) * u.solMass
    well_with_units = {
        "r": r * 1000 * u.pc,
        "potential": (well["potential"] * (u.kpc / u.Myr) ** 2).to("km2/s2"),
    }

    def forces(path, well, b, speed):
        moving = force("plummer", gm=Table(path) @ "m", b=b, center=path)
        return [moving, force("grid", file=well, pattern_speed=speed)]

    bare = integrate(*BARE, forces=forces(path, well, 2, 0.04), dt=1, steps=150)
    with_units = forces(path_with_units, well_with_units, 2 * u.kpc, 40 * u.rad / u.Gyr)
    run = integrate(X, V, forces=with_units, dt=0.001 * u.Gyr, steps=150, checkpoint=tmp_path / "run")
    close(run.x, bare.x * u.kpc)
    assert kickdrift.resume(tmp_path / "run", forces=with_units).digest == run.digest
    with pytest.raises(ValueError, match="t in the table for center of plummer has none"):
        integrate(X, V, forces=HALO.with_values(center=path), dt=1 * u.Myr, steps=1)


def test_the_units_of_a_tables_file_are_converted(tmp_path):
    (tmp_path / "path.csv").write_text("t [Gyr],x [pc],y [kpc],z [kpc]\n0,0,0,0\n1,3000,1,0\n")
    bare_path = {"t": [0, 1000], "x": [0, 3], "y": [0, 1], "z": [0, 0]}
    run, bare = (
        integrate(*BARE, forces=force("galaxy", center=path), dt=1, steps=100)
        for path in (tmp_path / "path.csv", bare_path)
    )
    assert type(run.x) is np.ndarray
    assert_allclose(run.x, bare.x, rtol=1e-11)


def test_elements_take_and_give_quantities():
    sun = 1 * u.solMass
    x, v = kickdrift.from_elements(sun, a=1 * u.au, inc=np.pi / 2 * u.rad)
    assert_allclose(x.to_value("au"), [[1, 0, 0]])
    assert_allclose(v.to_value("km/s"), [[0, 0, 29.78469]], atol=1e-5)
    run = integrate(x, 1.1 * v, forces=force("kepler", gm=sun), dt=1 * u.d, steps=0, elements=True)
    for found in (run.outputs, kickdrift.to_elements(sun, x.to("km"), 1.1 * v)):
        close(found["a"], [1 / (2 - 1.1**2)] * u.au)
        close(found["inc"], [90] * u.deg)
    with pytest.raises(ValueError, match="gm needs a unit"):
        kickdrift.from_elements(1, a=1 * u.au)


def test_particles_with_units_are_expanded():
    x = np.random.default_rng(0).normal(size=(200, 3))
    run = integrate(X, V, forces=kickdrift.expand(x * 1000 * u.pc, 5e8 * u.solMass), dt=1 * u.Myr, steps=20)
    close(run.x, integrate(*BARE, forces=kickdrift.expand(x, GM.value / 200), dt=1, steps=20).x * u.kpc)


def test_a_system_takes_quantities_and_shows_numbers_in_its_units():
    system, bare = System(X, V, forces=HALO, dt=1 * u.Myr), System(*BARE, forces=BARE_HALO, dt=1)
    assert system.units == "kpc,Myr"
    system.append(X[:1].to("pc"), V[1:])
    bare.append(BARE[0][:1], BARE[1][1:])
    system.set_force_values(0, b=3000 * u.pc)
    bare.set_force_values(0, b=3)
    system.stop_beyond(12500 * u.pc)
    bare.stop_beyond(12.5)
    system = pickle.loads(pickle.dumps(system))
    system.step_to(0.2 * u.Gyr)
    bare.step_to(200)
    assert_allclose(system.x, bare.x, rtol=1e-11)
    with pytest.raises(ValueError, match="carries units, but the system has none"):
        bare.x = X


def test_tables_pictures_and_files_have_the_units(tmp_path):
    pytest.importorskip("pandas")
    columns = {"name": ["a", "b"], "G": [11.5, 12] * u.mag}
    settings = {"forces": "galaxy", "dt": 1 * u.Myr, "steps": 9, "track": "rmin", "extra_columns": columns}
    result = integrate(X, V, output=tmp_path / "end.h5", **settings)
    assert_array_equal(result.to_table()["vx"], result.v[:, 0])
    assert list(result.to_table()["name"]) == ["a", "b"]
    assert result.to_table()["G"].unit == u.mag
    assert result.to_pandas().attrs["units"]["rmin"] == "kpc"
    assert "vx [km / s]" in result._repr_html_()
    ax = pytest.importorskip("matplotlib.figure").Figure().subplots()
    assert integrate(X, V, every=3, **settings).plot("R", "vz", by="rmin", ax=ax).get_xlabel() == "R [kpc]"
    written = kickdrift.read(tmp_path / "end.h5")
    close(written.v * u.Unit(written.units["vx"]), result.v)
    assert integrate(*BARE, dt=1, steps=1, units="kpc,Myr").to_table()["vx"].unit == u.kpc / u.Myr


def test_every_length_time_and_mass_of_astropy_is_taken_at_its_value():
    tried = 0
    for unit in _named_units():
        for kind, parameter, per_si in (("m", "b", 1), ("kg", "gm", G.value), ("1/s", "pattern_speed", 1)):
            for candidate in (unit, unit**-1):
                if (
                    candidate.is_equivalent(kind)
                    and kind == "1/s"
                    and re.fullmatch("[afpnumcdkMGTP]?Hz", unit.name)
                ):
                    with pytest.raises(ValueError, match="turns or radians"):
                        force("plummer", pattern_speed=3 * candidate)
                elif candidate.is_equivalent(kind):
                    law = force("plummer", **{parameter: 3 * candidate})
                    found = System(np.ones((1, 3)), np.ones((1, 3)), forces=law, dt=1, units="m,s").forces[0]
                    bound = 2e-9 if unit.name in ("u", "Da") else 1e-14  # CODATA revises the dalton
                    assert found.values[parameter] == pytest.approx(3 * per_si * candidate.to(kind), bound, 0)
                    tried += 1
    assert tried > 300


def _named_units():
    return {one for one in (*vars(u).values(), *vars(u.imperial).values()) if isinstance(one, u.NamedUnit)}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"dt": 1 * u.kpc}, r"dt`? must be a time \(T\), but kpc is a length"),
        ({"x": V}, "x.* must be a length"),
        ({"v": X}, "v.* must be a speed"),
        ({"v": X, "forces": "galaxy"}, "v.* must be a speed"),
        ({"stop_within": 3 * u.one}, "stop_within`? must be a length"),
        ({"dt": 1}, "dt has none"),
        ({"forces": "galaxy", "stop_beyond": 100}, "stop_beyond has none"),
        ({"forces": BARE_HALO}, "gm of plummer has none"),
        ({"forces": force("plummer", gm=1e11 * u.solMass)}, "b of plummer has none"),
        ({"forces": HALO.with_values(pattern_speed=[0, -0.1])}, "pattern_speed of plummer has none"),
        ({"forces": HALO.with_values(center=[1, 2, 3])}, "x in the table for center of plummer has none"),
        ({"box": (0 * u.kpc, 20)}, "box has none"),
        ({"x": X.value}, "gives units, but none for x"),
        ({"v": V.value}, "gives units, but none for vx"),
        ({"x": [X[0], [1, 2, 3]]}, "for some of its values"),
        ({"x": X.value, "v": V.value}, "neither the bodies nor a force"),
        ({"x": X.value, "v": V.value, "forces": ["galaxy", "mwpotential2014"]}, "galaxy is in kpc,Myr and"),
        ({"forces": ["galaxy", "mwpotential2014"]}, "galaxy is in kpc,Myr and"),
        ({"forces": kickdrift.callback_force(np.negative)}, "the result of negative has none"),
        ({"forces": "pendulum"}, "dimensionless by nature"),
        ({"tolerance": 1 * u.m}, "tolerance carries units"),
    ],
)
def test_refusals(change, reason):
    arguments = {"x": X, "v": V, "forces": HALO, "dt": 1 * u.Myr} | change
    with pytest.raises(ValueError, match=reason):
        integrate(**arguments, steps=1)
    with pytest.raises(ValueError, match=reason):
        System(**arguments)


def test_a_value_is_refused_where_it_is_given():
    with pytest.raises(ValueError, match="b of plummer must be a length"):
        force("plummer", b=1 * u.s)
    with pytest.raises(ValueError, match="no parameter 'c'"):
        force("plummer", c=1 * u.m)
    masked = pytest.importorskip("astropy.utils.masked").Masked(X, X.value > 10)
    with pytest.raises(ValueError, match="masked"):
        integrate(masked, V, dt=1 * u.Myr, steps=1)


def test_a_formula_takes_the_dimensions_of_its_quantities():
    plummer = "-G*M / sqrt(r^2 + b^2)"
    law = kickdrift.from_potential(plummer, G=G, M=1e11 * u.solMass, b=2 * u.kpc)
    close(*(integrate(X, V, forces=one, dt=1 * u.Myr, steps=50).x for one in (law, HALO)))
    with pytest.raises(ValueError, match="G needs one too"):
        kickdrift.from_potential(plummer, G=4.5e-12, M=1e11 * u.solMass, b=2 * u.kpc)


def test_a_mass_that_follows_a_table_or_comes_later_is_not_given_g_twice():
    history = kickdrift.Table({"t": [0, 1, 2, 3] * u.Gyr, "M": [1e11] * 4 * u.solMass}) @ "m"
    for mass in history, 1e11 * u.solMass, "1e11 solMass":
        with pytest.raises(ValueError, match="g needs one too"):
            kickdrift.from_potential("-M*g/r", M=1, g=4.5e-12).with_values(M=mass)
        for g in G, "6.6743e-11 m3/(kg s2)":
            law = kickdrift.from_potential("-M*g / sqrt(r^2 + b^2)", M=mass, g=g, b=2 * u.kpc)
            close(*(integrate(X, V, forces=one, dt=1 * u.Myr, steps=50).x for one in (law, HALO)))


@pytest.mark.parametrize(
    ("law", "formula", "values", "expected"),
    [
        ("acceleration", "-k*x/m", {"k": 1, "m": 2 * u.kg}, "so k needs one too"),
        ("potential", "-g*m/r", {"g": 6.674e-11, "m": 1 * u.solMass}, "so g needs one too"),
        ("potential", "-g*M/r", {"g": 6.674e-11, "M": "1 solMass"}, "so g needs one too"),
        ("acceleration", "-(k*x + c*vx)/m", {"k": 1 * u.N / u.m, "c": 1, "m": 2 * u.kg}, "M"),
        ("potential", "-m/(r + c)", {"m": 1 * u.solMass, "c": 1}, "L^3/T^2"),
        ("potential", "-f*m/r", {"f": 2 * u.one, "m": 1 * u.solMass}, "L^3/T^2"),
        ("potential", "-sqrt(m*n)/r", {"m": 1 * u.kg, "n": 1 * u.kg}, "L^3/T^2"),
    ],
)
def test_a_mass_in_a_formula_is_a_gm_only_if_it_must_be(law, formula, values, expected):
    parsed = getattr(kickdrift, f"from_{law}")
    if expected.startswith("so "):
        with pytest.raises(ValueError, match=expected):
            parsed(formula, **values)
    else:
        assert parsed(formula, **values).parameters["m"].dimension == expected


@pytest.mark.parametrize(
    ("change", "unit"),
    [
        ({"forces": "gravity"}, GM.unit),
        ({"forces": force("kepler", gm="@GM")}, GM.unit),
        ({"dt": "@gm"}, u.Myr),
    ],
)
def test_a_column_that_is_read_needs_a_unit(change, unit):
    settings = {"dt": 1 * u.Myr, "steps": 1} | change
    with pytest.raises(ValueError, match=r"(gm of .*|dt) has none"):
        integrate(X, V, extra_columns={"gm": [0.5, 0.4]}, **settings)
    assert set(integrate(X, V, extra_columns={"gm": [0.5, 0.4] * unit}, **settings).status) == {"ok"}


def test_the_job_chooses_the_units_of_a_file():
    file = Path(__file__).parents[2] / "tests" / "cli" / "data" / "horizons.txt"
    as_text = integrate(file, forces=force("kepler", gm="1 solMass"), method="adaptive", until="1 yr")
    for bodies in (file, kickdrift.read(file)):
        sun = force("kepler", gm=1 * u.solMass)
        run = integrate(bodies, forces=sun, method="adaptive", until=1 * u.yr)
        assert (run.units, run.t.unit) == (as_text.units, u.yr)
        assert_allclose(run.x.value, as_text.x, rtol=1e-12)
    sampled = integrate(file, forces=sun, method="adaptive", at=[0.5, 1] * u.yr, t0=0 * u.d)
    close(sampled.trajectory.t, [0.5, 1] * u.yr)


@pytest.mark.parametrize(
    ("length", "speed", "forces", "units"),
    [
        ("kpc", "km/s", HALO, "kpc,Gyr"),
        ("kpc", "kpc/Myr", HALO, "kpc,Myr"),
        ("pc", "km/s", "galaxy", "kpc,Myr"),
        ("kpc", "km/s", "mwpotential2014", "kpc,Gyr"),
        ("kpc", "km/s", force("mwpotential2014", halo_rs=2.5), "8 kpc,220 km/s"),
    ],
)
def test_a_file_an_array_and_a_system_get_the_same_units(tmp_path, length, speed, forces, units):
    x, v = X.to(length), V.to(speed)
    header = [f"{axis} [{length}]" for axis in "xyz"] + [f"v{axis} [{speed}]" for axis in "xyz"]
    np.savetxt(
        file := tmp_path / "in.csv",
        np.hstack([x.value, v.value]),
        "%.17g",
        ",",
        header=",".join(header),
        comments="",
    )
    settings = {"forces": forces, "dt": 0.001 * u.Gyr}
    runs = [integrate(*bodies, steps=5, **settings) for bodies in ((x, v), (file,), (kickdrift.read(file),))]
    assert {run.units for run in (*runs, System(x, v, **settings))} == {units}
    close(runs[1].x, runs[0].x)


def test_bare_values_beside_an_output_are_in_its_units(tmp_path):
    run = {"forces": force("mwpotential2014", halo_rs=20), "until": 0.2 * u.Gyr}
    whole = integrate(X, V, units="kpc,Myr", **run)
    integrate(X, V, units="kpc,Myr", output=(half := tmp_path / "half.ecsv"), **run | {"until": 100})
    for bodies in (half, kickdrift.read(half)):
        assert u.allclose(integrate(bodies, **run).x, whole.x, atol=1e-6 * u.kpc)


def test_a_center_may_be_one_point():
    point = [1, -2, 0.5]
    about_origin = integrate(X - point * u.kpc, V, forces=HALO, dt=1 * u.Myr, steps=100)
    for center in (point * u.kpc, [1 * u.kpc, -2000 * u.pc, 0.5 * u.kpc]):
        moved = integrate(X, V, forces=HALO.with_values(center=center), dt=1 * u.Myr, steps=100)
        close(moved.x - point * u.kpc, about_origin.x)
    circle = System([[4.0, 2]], [[0, 1.0]], forces=force("kepler", center=(3, 2)), method="adaptive")
    circle.step_to(np.pi)
    assert_allclose(circle.x, [[2, 2]], atol=1e-8)
    with pytest.raises(ValueError, match="center is one point, or a table"):
        force("kepler", center=np.zeros((5, 3)))


def test_a_fractional_power_is_not_misread():
    for power in (1.5, 1 / 3):
        mixed = u.km**power * u.m ** (1 - power)
        assert System([[2.0]] * mixed, [[0.0]] * u.m / u.s, dt=1, units="m,s").x == pytest.approx(
            2 * 1000**power
        )
    with pytest.raises(ValueError, match="fractional power"):
        force("plummer", b=1 * u.km**1.5)

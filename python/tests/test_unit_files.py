"""Files with units, as astropy and h5py write and read them."""

from pathlib import Path

import numpy as np
import pytest

import kickdrift
from kickdrift import integrate

REFERENCE = Path(__file__).parents[2] / "tests" / "reference"
STATE = ["x", "y", "z", "vx", "vy", "vz"]


@pytest.fixture
def u():
    return pytest.importorskip("astropy.units")


@pytest.fixture
def tables():
    return pytest.importorskip("astropy.table")


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_stars_in_kpc_and_km_a_second_match_the_run_in_natural_units(u, tables, tmp_path, delimiter):
    natural = np.loadtxt(REFERENCE / "mwpotential2014.initial.csv", delimiter=",", skiprows=1)
    scales = [8 * u.kpc] * 3 + [220 * u.km / u.s] * 3
    stars = tables.QTable({name: natural[:, i] * scales[i] for i, name in enumerate(STATE)})
    stars.write(tmp_path / "in.ecsv", delimiter=delimiter)
    settings = {"forces": "mwpotential2014", "method": "adaptive", "tolerance": 1e-13, "track": "rmax"}
    expected = integrate(natural[:, :3], natural[:, 3:], until=28, **settings)

    end = (28 * scales[0] / scales[3]).to_value("Myr")
    integrate(tmp_path / "in.ecsv", units="kpc,Myr", until=end, output=tmp_path / "out.ecsv", **settings)
    out = tables.QTable.read(tmp_path / "out.ecsv")
    found = np.column_stack([(out[name] / scales[i]).to_value("") for i, name in enumerate(STATE)])
    for part, wanted in ((found[:, :3], expected.x), (found[:, 3:], expected.v)):
        assert (np.linalg.norm(part - wanted, axis=1) / np.linalg.norm(wanted, axis=1)).max() < 1e-9
    np.testing.assert_allclose(out["rmax"].to_value("kpc"), 8 * expected.rmax, rtol=1e-9)
    assert out["t"].unit == u.Myr


def test_astropy_reads_back_the_columns_that_pass_through(u, tables, tmp_path):
    given = tables.Table({"x": [1.0, 2.0] * u.au, "vx": [0.0, 1.0] * u.au / u.d})
    given["mass"] = tables.MaskedColumn([5e10, 0], mask=[False, True], unit="solMass")
    given["id"], given["no"] = [2**62 + 1, 7], ["007", 'a "b", c: d']
    given["é: #1"] = [3.5, 4.5] * u.K
    given.write(tmp_path / "in.ecsv")
    bodies = kickdrift.read(tmp_path / "in.ecsv")
    assert bodies.units == {"x": "AU", "vx": "AU / d", "mass": "solMass", "é: #1": "K"}
    for source in (tmp_path / "in.ecsv", bodies):
        integrate(source, dt=1, steps=2, every=2, output=tmp_path / "out.ecsv")
        out = tables.Table.read(tmp_path / "out.ecsv")[2:]
        assert (out["x"].quantity == [1, 4] * u.au).all()
        for name in given.colnames[2:]:
            assert (out[name].tolist(), out[name].unit) == (given[name].tolist(), given[name].unit)


@pytest.mark.parametrize("between", [None, "between.ecsv", "between.h5"])
def test_columns_keep_their_datatypes(tables, tmp_path, between):
    given = tables.Table({"x": [1.0, 2.0], "vx": [0.0, 1.0], "flag": [True, False], "id": ["12", "13"]})
    given["whole"], given["small"], given["pair"] = [1.0, 2.0], np.int16([1, 2]), [[1, 2], [3, 4]]
    given["word"], given["formula"] = ["True", "False"], ["=1+1", "'=2"]
    given.write(source := tmp_path / "in.ecsv")
    if between:
        integrate(source, until=1, output=(source := tmp_path / between))
    bodies = kickdrift.read(source)
    assert [bodies[name].dtype.kind for name in ("flag", "id", "whole", "word")] == list("bUfU")
    for start in (source, bodies):
        integrate(start, until=2, output=tmp_path / "out.ecsv")
        out = tables.Table.read(tmp_path / "out.ecsv")
        for name in given.colnames[2:]:
            assert (out[name].tolist(), out[name].dtype) == (given[name].tolist(), given[name].dtype)


def test_h5md_units_are_read_and_written(u, tmp_path):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "in.h5", "w") as file:
        for name, values, unit in (
            ("position/value", [[[10.0]]], "Angstrom"),
            ("momentum/value", [[[6.0]]], np.bytes_("g nm ps-1")),
            ("mass", [0.002], "kg"),
        ):
            file.create_dataset(f"particles/atoms/{name}", data=values).attrs["unit"] = unit
    integrate(
        tmp_path / "in.h5", units="nm,ps", dt=1, steps=2, precision="float64", output=tmp_path / "out.h5"
    )
    with h5py.File(tmp_path / "out.h5") as file:
        found = {
            name: file[path][:].item() * u.Unit(file[path].attrs["unit"].decode())
            for name, path in {
                "x": "particles/trajectory/position/value",
                "v": "particles/trajectory/velocity/value",
                "t": "particles/trajectory/position/time",
                "mass": "kickdrift/columns/mass",
            }.items()
        }
        assert dict(file["h5md/modules/units"].attrs)["system"] == b"SI"
    for name, wanted in {"x": 7 * u.nm, "v": 3 * u.km / u.s, "t": 2 * u.ps, "mass": 2 * u.g}.items():
        assert u.isclose(found[name], wanted, rtol=1e-14)


def test_header_names_the_columns(tmp_path):
    (tmp_path / "bodies.txt").write_text("0.5 1 2\n0.25 3 4\n")
    assert kickdrift.read(tmp_path / "bodies.txt", header="m,x,vx")["m"].tolist() == [0.5, 0.25]
    assert integrate(tmp_path / "bodies.txt", header="m,x,vx", dt=1, steps=1).x.tolist() == [[3], [7]]


@pytest.mark.parametrize("opened", [str, kickdrift.read])
def test_bare_results_in_other_units_than_the_files_come_with_a_warning(u, tmp_path, opened):
    path = tmp_path / "in.csv"
    path.write_text("x [kpc],y [kpc],z [kpc],vx [km/s],vy [km/s],vz [km/s]\n16,0,0,0,200,0\n")
    run = {"forces": "mwpotential2014", "method": "adaptive", "until": "-1 Myr", "track": "rmax"}
    with pytest.warns(kickdrift.KickdriftWarning, match="x in kpc, .* in 8 kpc, .* `units`"):
        assert integrate(opened(path), **run | {"until": -0.03}).rmax == pytest.approx(2, rel=1e-3)
    with pytest.warns(kickdrift.KickdriftWarning, match="vx in km/s, .* in kpc Myr-1"):
        assert integrate(opened(path), **run).rmax == pytest.approx(16, rel=1e-3)

    # Any warning is an error in these.
    assert integrate(opened(path), **run, units="kpc,Myr").rmax == pytest.approx(16, rel=1e-3)
    assert integrate(opened(path), **run | {"until": -1 * u.Myr}).rmax.unit == u.kpc
    path.write_text("x [km],vx [km/s]\n1,2\n")
    assert integrate(opened(path), dt="1 s", steps=1).x.tolist() == [[3]]
    path.write_text("x,y,z,vx,vy,vz\n2,0,0,0,1,0\n")
    assert integrate(opened(path), **run).rmax == pytest.approx(2, rel=1e-3)


def test_a_table_and_a_logarithm_are_refused_with_their_cures(u, tables):
    with pytest.raises(ValueError, match=r"not a table: .*kickdrift\.read"):
        integrate(tables.QTable({"name": ["a"], "x": [1] * u.kpc, "vx": [1] * u.km / u.s}), dt=1, steps=1)
    mass = u.Dex(9, "dex(Msun)")
    with pytest.raises(ValueError, match=r"gm has a logarithmic unit: give its `\.physical`"):
        kickdrift.force("plummer", gm=mass)
    assert kickdrift.force("plummer", gm=mass.physical).values["gm"] == 1e9 * u.Msun

"""A result as a table, a picture and HTML."""

import pickle
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kickdrift
from kickdrift import integrate

RUN = {"forces": "kepler", "dt": 0.01, "steps": 20, "every": 10, "track": "rmin", "stop_beyond": 1.2}


@pytest.fixture
def result(cloud):
    return integrate(*cloud, **RUN)


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


@pytest.mark.parametrize(("package", "method"), [("astropy", "to_table"), ("pandas", "to_pandas")])
def test_tables_hold_what_the_file_does(cloud, result, tmp_path, package, method):
    pytest.importorskip(package)
    integrate(*cloud, **RUN, output=tmp_path / "frames.csv")
    written = np.genfromtxt(tmp_path / "frames.csv", delimiter=",", names=True, dtype=None, encoding="utf-8")
    convert = getattr(pickle.loads(pickle.dumps(result)), method)
    final, frames = convert(), convert(frames=True)
    assert set(final["status"]) == {"ok", "escaped"}
    for name in ("x", "y", "z", "vx", "vy", "vz", "t", "status", "rmin"):
        assert_array_equal(final[name], written[name][-37:])
    for name in ("snapshot", "body_index", "x", "vz"):
        assert_array_equal(frames[name], written[name])
    assert_allclose(frames["t"], np.repeat([0, 0.1, 0.2], 37))


def test_a_table_is_a_copy(result):
    pytest.importorskip("astropy")
    before = result.x.copy()
    result.to_table()["x"][:] = 0
    assert_array_equal(result.x, before)


def test_columns_of_other_shapes():
    pytest.importorskip("astropy")
    many = integrate(np.ones((2, 4)), np.ones((2, 4)), forces="spring", dt=0.1, steps=1)
    assert many.to_table().colnames[:8] == ["x0", "x1", "x2", "x3", "v0", "v1", "v2", "v3"]
    first_order = integrate([[1.0]], forces="decay", method="rk4", dt=0.1, steps=1)
    assert first_order.to_table().colnames == ["x", "t", "status"]


def test_a_missing_package_is_named(result, monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(ImportError, match="to_pandas needs pandas: pip install pandas"):
        result.to_pandas()


def test_tracks_are_the_trajectory(result, ax):
    result.plot("R", "z", bodies=[3, 5], by="rmin", ax=ax)
    [lines], x = ax.collections, result.trajectory.x[:, 5]
    assert_allclose(lines.get_segments()[1], np.c_[np.hypot(x[:, 0], x[:, 1]), x[:, 2]])
    assert_array_equal(lines.get_array(), result.rmin[[3, 5]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("R", "z")


def test_final_values_are_points(result, ax):
    result.plot("rmin", "vx", by="status", ax=ax)
    assert_array_equal(ax.collections[0].get_offsets(), np.c_[result.rmin, result.v[:, 0]])
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["escaped", "ok"]
    with pytest.raises(ValueError, match=r"no 'rmax' to plot; choose from x, y, .*rmin, status, r, R"):
        result.plot("rmax", ax=ax)


def test_a_track_breaks_at_a_periodic_wall(ax):
    kickdrift.integrate([[0, 0]], [[1, 0.1]], box=(-1, 1), dt=0.01, steps=900, every=5).plot(ax=ax)
    steps = np.diff(ax.collections[0].get_paths()[0].vertices[:, 0])
    assert np.nanmax(abs(steps)) < 0.06
    assert np.isnan(steps).sum() >= 2 * 4


def test_a_notebook_shows_the_ends_of_the_table(result):
    page = ElementTree.fromstring(f"<div>{result._repr_html_()}</div>")
    header, *rows = ([cell.text for cell in row] for row in page.iter("tr"))
    assert len(rows) == 11
    assert float(rows[-1][header.index("rmin")]) == pytest.approx(result.rmin[36], rel=1e-5)
    assert f"{np.sum(result.status == 'escaped')} escaped" in page.find("p").text

"""What we write, against the text of H5MD 1.1.0 (https://www.nongnu.org/h5md/), and its checksums."""

import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kickdrift import integrate, read

h5py = pytest.importorskip("h5py")
RUNS = {
    "the end alone": {"steps": 4},
    "no steps": {"steps": 0, "every": 1, "final_frame": True},
    "periodic": {"steps": 5, "every": 2, "box": [-4, 4], "final_frame": True},
    "reflecting": {"steps": 4, "every": 2, "box": [-4, 4], "boundary": "reflect"},
    "backward": {"dt": -0.25, "until": -1.1, "every": 2, "final_frame": True},
    "short last step": {"until": 1.1, "every": 1, "final_frame": True},
    "times": {"t0": -3, "at": [-2.9, -2.8, 1], "track": ["rmin", "energy"], "precision": "float32"},
    "a dt each": {"dt": [0.25, -0.5], "steps": 4, "every": 2, "stop_beyond": 3},
    "a dt each, back": {"dt": [-0.25, -0.5], "at": [-1, -2]},
    "tolerance": {"until": 1, "tolerance": 1e-3},
}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(axes=2, count=2, **keywords):
    x = np.linspace(1, 2, count * axes).reshape(count, axes)
    integrate(x, -x, forces="spring", output="out.h5", **{"dt": 0.25} | keywords)
    return h5py.File("out.h5")


def attribute(owner, name, kind, shape):
    stored = owner.attrs.get_id(name)
    assert (stored.get_type().get_class(), stored.shape) == (kind, shape), name
    if kind == h5py.h5t.STRING:
        assert not stored.get_type().is_variable_str(), name
    return owner.attrs[name]


def check_metadata(h5md):
    assert list(attribute(h5md, "version", h5py.h5t.INTEGER, (2,))) == [1, 1]
    assert attribute(h5md["author"], "name", h5py.h5t.STRING, ())
    assert attribute(h5md["creator"], "name", h5py.h5t.STRING, ()) == b"kickdrift"
    assert attribute(h5md["creator"], "version", h5py.h5t.STRING, ()).count(b".") == 2


def check_element(element, position):
    assert set(element) == {"step", "time", "value"}
    for name, kinds in ("step", "iu"), ("time", "iuf"):
        assert element[name] == position[name], "a hard link"
        assert element[name].dtype.kind in kinds
        assert element[name].shape == element["value"].shape[:1]
        assert (np.diff(element[name]) > 0).all(), element[name][:]


def check_box(box, position, periodic):
    frames, _, axes = position["value"].shape
    assert attribute(box, "dimension", h5py.h5t.INTEGER, ()) == axes
    boundary = attribute(box, "boundary", h5py.h5t.STRING, (axes,))
    assert set(boundary) == {b"periodic" if periodic else b"none"}
    if periodic or "edges" in box:
        check_element(box["edges"], position)
        assert_array_equal(box["edges/value"], np.full((frames, axes), 8.0), strict=True)


@pytest.mark.filterwarnings("ignore:1 of 2 bodies ended with the status unresolved")  # that with dt = 0.5
@pytest.mark.parametrize("axes", [1, 3, 5])
@pytest.mark.parametrize("run", RUNS)
def test_the_specification(run, axes):
    with write(axes, **RUNS[run]) as file:
        check_metadata(file["h5md"])
        (bodies,) = file["particles"].values()
        position = bodies["position"]
        check_box(bodies["box"], position, run == "periodic")
        for name in set(bodies) - {"box"}:
            check_element(bodies[name], position)
            is_vector = name in ("position", "velocity")
            assert bodies[name]["value"].shape[1:] == ((2, axes) if is_vector else (2,))
            assert not is_vector or bodies[name]["value"].dtype.kind == "f"
        assert not set(bodies) & {"image", "force", "mass", "species", "id", "charge"}


def test_text_is_called_utf8_only_if_it_is():
    latin, long = os.fsdecode(b"Caf\xe9"), "é" * 200
    columns = {"old": ["a", latin], "né": ["Ørsted ", ""], "long": [long, "b"], latin: [1, 2]}
    with write(steps=1, extra_columns=columns) as file:
        stored = file["kickdrift/columns"]
        encodings = [h5py.check_string_dtype(stored[name].dtype).encoding for name in ("old", "né", "long")]
        assert encodings == ["ascii", "utf-8", "utf-8"]
        assert stored["old"][1] == b"Caf\xe9"
    found = read("out.h5")
    assert {name: list(found[name]) for name in columns} == columns


def test_every_dataset_has_a_checksum():
    items = []
    with write(count=4097, extra_columns={"name": ["ab"] * 4097}, **RUNS["periodic"]) as file:
        file.visititems(lambda _, item: items.append(item))
        datasets = [item for item in items if isinstance(item, h5py.Dataset)]
        assert {dataset.fletcher32 for dataset in datasets} == {True}
        values = sum(dataset.nbytes for dataset in datasets)
    assert Path("out.h5").stat().st_size < 1.05 * values, "no chunk is nearly empty"


def test_an_altered_byte_is_refused_or_changes_nothing():
    def contents():
        found = read("out.h5")
        frames = found.trajectory
        return [array.tolist() for array in (frames.t, frames.x, frames.v, *found.columns.values())]

    write(extra_columns={"name": ["a", "b"], "gm": [0.5, 2]}, **RUNS["periodic"]).close()
    whole, expected, refused = Path("out.h5").read_bytes(), contents(), 0
    for place in range(0, len(whole), 13):
        Path("out.h5").write_bytes(whole[:place] + bytes([whole[place] ^ 0x24]) + whole[place + 1 :])
        try:
            assert contents() == expected, place
        except ValueError:
            refused += 1
    assert refused > 100

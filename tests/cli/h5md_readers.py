"""Checks the files that h5md_readers.sh made in the working directory, and writes some for it."""

import shutil

import h5py
import MDAnalysis
import numpy as np
from numpy.testing import assert_array_equal

with h5py.File("forward.h5") as file:
    bodies = file["particles/trajectory"]
    assert_array_equal(file["h5md"].attrs["version"], [1, 1])
    assert bodies["position/value"].dtype == np.float32
    assert_array_equal(bodies["position/value"][:, 0, 0], [1, 2, 3])
    assert_array_equal(bodies["velocity/step"], [0, 2, 4])
    assert h5py.check_enum_dtype(bodies["status/value"].dtype)["nonfinite"] == 1
    columns = file["kickdrift/columns"]
    assert columns["id"][0] == 4295806720123456789
    assert_array_equal(columns["h"], [0.5, 0.25])
    assert list(columns["name"].asstr()) == ["a", "b"]
    run = file["parameters/kickdrift"]
    settings = [run.attrs[key] for key in ("format_version", "method", "dt", "precision")]
    assert settings == [1, "verlet", 0.5, "float32"]
    assert run["forces/0"].attrs["name"] == "uniform"
    assert dict(run["forces/0/parameters"].attrs) == {"ax": 0, "ay": 0, "az": 0}

with h5py.File("backward.h5") as file:
    assert_array_equal(file["particles/trajectory/position/time"], [0, 1, 2])
    assert_array_equal(file["kickdrift/time"], [0, -1, -2])

with h5py.File("each.h5") as file:
    assert_array_equal(file["particles/trajectory/position/time"], [0, 2, 4])
    assert_array_equal(file["particles/trajectory/t/value"][-1], [2, 1])
    assert file["parameters/kickdrift"].attrs["dt"] == "@h"

for name, path in ("forward.h5", [1, 2, 3]), ("backward.h5", [1, 0, -1]):
    universe = MDAnalysis.Universe.empty(2).load_new(name, format="H5MD", convert_units=False)
    assert [frame.positions[0, 0] for frame in universe.trajectory] == path
    assert [frame.time for frame in universe.trajectory] == [0, 1, 2]

with h5py.File("foreign.h5", "w") as file:
    bodies = file.create_group("particles/all")
    bodies.create_dataset("position/value", data=np.arange(8.0).reshape(2, 2, 2), compression="gzip")
    bodies["velocity/value"] = np.ones((2, 2, 2), dtype=">f4")
    bodies["mass"] = np.array([0.5, 2], dtype="f4")
    bodies["name"] = np.array([b"ab", b"cde"])

with h5py.File("other.h5", "w") as file:
    file["x"] = [1.0]

with h5py.File(shutil.copy("forward.h5", "newer.h5"), "r+") as file:
    file["parameters/kickdrift"].attrs["format_version"] = 2

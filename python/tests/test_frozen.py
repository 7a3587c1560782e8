"""What users wrote and stored with each release: see tests/frozen."""

import json
import os
import re
import shutil
import subprocess
import sys
from itertools import zip_longest
from pathlib import Path

import numpy as np
import pytest

import kickdrift

RELEASES = sorted(path.parent for path in (Path(__file__).parents[2] / "tests/frozen").glob("*/program.py"))
assert RELEASES


def lines(name):
    return [
        pytest.param(release, line.split(), id=f"{release.name}-{'-'.join(line.split()[:2])}")
        for release in RELEASES
        for line in (release / name).read_text().splitlines()
    ]


def stored_files(pattern):
    paths = sorted(path for release in RELEASES for path in release.glob(pattern))
    return [pytest.param(path, id=f"{path.parents[1].name}-{path.name}") for path in paths]


def bound_of(name, command):
    """None, unless the result has changed on purpose."""
    rows = (line.split() for line in (RELEASES[0].parent / "changed.txt").read_text().splitlines())
    return next((float(row[2]) for row in rows if row[0] == name and command in row[1]), None)


def words_and_numbers(line):
    parts = re.split(r"(-?\d+\.\d+(?:e-?\d+)?)", re.sub(r"\b[0-9a-f]{16}\b(?<!\.\d{16})", "", line))
    return parts[::2], [float(part) for part in parts[1::2]]


def without_units(path):
    results, status, rest = path.read_bytes().partition(b",status")
    return re.sub(rb" \(.*?\)", b"", results) + status + rest


def arguments_of(stored):
    runs = (line.split() for line in (stored.parents[1] / "runs.txt").read_text().splitlines())
    return next(arguments for name, _, *arguments in runs if name == stored.stem)


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_a_program_prints_what_it_did(release):
    printed = subprocess.check_output([sys.executable, release / "program.py"], text=True)
    for line, stored in zip(
        printed.splitlines(), (release / "program.txt").read_text().splitlines(), strict=True
    ):
        bound = bound_of(stored.split()[0], "program.py")
        if bound is None:
            assert line == stored.replace("yoshida4 nan", "yoshida4 1.0")  # an output now has its time
        else:
            words, numbers = words_and_numbers(stored)
            assert words_and_numbers(line) == (words, pytest.approx(numbers, rel=bound, abs=bound))


@pytest.mark.parametrize(("release", "line"), lines("records/digests.txt"))
def test_records_continue_their_run(release, line):
    case, precision, digest, *expected = line
    settings = {
        "plain": {},
        "watched": {"track": ["rmin", "rmax", "zmax", "energy"], "stop_beyond": 2, "stop_within": 0.5},
        "tolerance": {"forces": "spring", "tolerance": 1e-4},
        "chaos": {"track": ["lyapunov"]},
        "mapping": {"method": "wisdom-holman"},
    }[case]
    blank = np.ones((4, 3))
    system = kickdrift.System(
        blank, blank, **{"forces": "kepler", "dt": 0.05, **settings}, precision=precision
    )
    system.restore((release / f"records/{case}-{precision}.records").read_bytes())
    system.step(10)
    printed = {"watched": ["rmin", "rmax", "zmax"], "chaos": ["lyapunov"]}.get(case, [])
    results = [getattr(system, name) for name in ["body_t", *printed]]
    assert system.digest == digest
    bound = bound_of(case, "records") or 0
    np.testing.assert_allclose(np.concatenate(results), [*map(float, expected)], rtol=bound, atol=bound)


# Later flags have made the abbreviations of one run ambiguous.
@pytest.mark.parametrize(
    "stored", [file for file in stored_files("runs/*.h5") if "abbreviated" not in file.id]
)
def test_an_h5_output_has_every_dataset_that_it_had(stored, tmp_path):
    h5py = pytest.importorskip("h5py")
    command = [
        os.environ.get("KICKDRIFT", "kickdrift"),
        "run",
        *arguments_of(stored),
        *["--precision=float32"] * (stored.stem == "rescaled"),  # which would now widen
        "-o",
        tmp_path / "new.h5",
    ]
    subprocess.run(command, cwd=stored.parents[1], check=True, capture_output=True)
    with h5py.File(stored) as old, h5py.File(tmp_path / "new.h5") as new:
        paths = []
        old.visit(paths.append)
        datasets = [path for path in paths if isinstance(old[path], h5py.Dataset)]
        assert "particles/trajectory/position/value" in datasets
        for path in datasets:
            assert new[path].shape == old[path].shape, path
            # An eccentricity now waits for both apsides.
            if bound_of(stored.stem, "run") is None and "eccentricity" not in path:
                np.testing.assert_array_equal(new[path][()], old[path][()], err_msg=path)


@pytest.mark.filterwarnings("ignore::kickdrift.KickdriftWarning")
@pytest.mark.parametrize("stored", stored_files("runs/*.ckpt"))
def test_a_checkpoint_resumes(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(stored.parents[1])  # for its tables
    events = {"events": tmp_path / "events.csv"} if stored.with_suffix(".events.csv").exists() else {}
    for file in stored.parent.glob(f"{stored.name}*"):
        shutil.copyfile(file, tmp_path / file.name)
    result = kickdrift.resume(
        tmp_path / stored.name, output=tmp_path / "end.csv", checkpoint_every=100, **events
    )
    summary = json.loads(stored.with_suffix(".json").read_text())
    steps = result.summary["steps"] if "steps" in result.outputs else result.steps
    assert (steps, len(result.x)) == (summary["steps"], summary["bodies"])
    if bound_of(stored.stem, "resume") is None:
        assert result.digest == summary["digest"]
        # The faller's step was always too long for it, and an eccentricity now waits for both apsides.
        new = without_units(tmp_path / "end.csv").replace(b"unresolved,faller", b"ok,faller").splitlines()
        old = without_units(stored.with_suffix(".csv")).splitlines()
        for new_row, old_row in zip(new, old, strict=True):
            cells = zip_longest(old[0].split(b","), new_row.split(b","), old_row.split(b","))
            assert all(ours == theirs for name, ours, theirs in cells if name != b"eccentricity")


@pytest.mark.parametrize("stored", stored_files("runs/*.h5"))
def test_every_frame_is_read(stored):
    h5py = pytest.importorskip("h5py")
    with h5py.File(stored) as file:
        x, t = file["particles/trajectory/position/value"][()], file["kickdrift/time"][()]
    from_h5, from_csv = kickdrift.read(stored), kickdrift.read(stored.with_suffix(".csv"))
    np.testing.assert_equal((from_h5.trajectory.x, from_h5.trajectory.t), (x, t))
    np.testing.assert_array_equal(from_csv.trajectory.x.astype(x.dtype), x)
    with_unit = {name.partition(" (")[0]: name for name in from_csv.columns}
    with_unit.pop("date", None)  # which only spells out t, for readers of text
    assert from_h5.columns.keys() == with_unit.keys()
    for name in with_unit:
        np.testing.assert_array_equal(from_h5[name], from_csv[with_unit[name]])

"""Reading and writing a million rows of CSV, against pyarrow on one thread."""

import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

import kickdrift
from match import Array, Match, Runner, checked_errors

ROWS, NAMES = 1_000_000, ["x", "y", "z", "vx", "vy", "vz"]
FOLDER = tempfile.TemporaryDirectory()


def _read(path: Path) -> pa.Table:
    return csv.read_csv(path, csv.ReadOptions(use_threads=False))


def _positions(table: pa.Table) -> Array:
    return np.column_stack([table[name].to_numpy() for name in NAMES[:3]])


def matches() -> list[Match]:
    state = np.random.default_rng(1).normal(size=(ROWS, 6))
    x, v = (part.copy() for part in np.hsplit(state, 2))
    ours, theirs = Path(FOLDER.name, "ours.csv"), Path(FOLDER.name, "theirs.csv")
    # The columns that kickdrift writes beside the state.
    table = pa.table({**dict(zip(NAMES, state.T, strict=True)), "t": np.zeros(ROWS), "status": ["ok"] * ROWS})
    writers = [
        Runner("float64", list, lambda _: csv.write_csv(table, theirs), lambda _: _positions(_read(theirs))),
        Runner(
            "float64",
            list,
            lambda _: kickdrift.integrate(x, v, dt=1, steps=0, threads=1, output=ours),
            lambda _: _positions(_read(ours)),
        ),
    ]
    readers = [
        Runner("float64", list, lambda _: _read(ours), _positions),
        Runner("float64", list, lambda _: kickdrift.read(ours), lambda bodies: bodies.x),
    ]
    return [
        Match(
            task,
            "pyarrow",
            peer,
            [own],
            ROWS,
            "rows",
            checked_errors("pyarrow", [(peer, x), (own, x)]),
            rounds_per_turn=4,
        )
        for task, (peer, own) in {"writing CSV": writers, "reading CSV": readers}.items()
    ]

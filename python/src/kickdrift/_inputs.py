"""The bodies that a job starts from, with their other columns."""

import os
import re
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Doubles, FileName, doubles, is_column_name, numbers, one_or_each, plain_array, text
from ._dates import has_date
from ._quantities import bare, is_quantity, joined, spelled
from ._read import Bodies, is_from_a_file
from ._units import is_measure
from ._views.columns import axis_names

BodiesLike = ArrayLike | Bodies | FileName
Columns = Mapping[str, ArrayLike]
# A file gives these names a meaning of their own.
_STATE_NAME = re.compile(r"v?[xyz]|[xv][0-9]+|t|status|snapshot|body_index", re.IGNORECASE)
_DATATYPES = {"b": "bool", "f": "float64", "U": "string", "S": "string", "T": "string"}


def state_arrays(x: ArrayLike, v: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """Their numbers, in whatever unit they have."""
    x, v = bare(x), bare(v)
    x, v = numbers("x", x), None if v is None else numbers("v", v)
    if x.ndim != 2:
        hint = "; only `integrate` takes (systems, members, dim), so give rows and `systems`" * (x.ndim == 3)
        raise ValueError(
            f"x must have the shape (n, dim), even for one body or one axis, not {x.shape}{hint}"
        )
    if v is not None and v.shape != x.shape:
        raise ValueError(f"v must have the shape {x.shape}, not {v.shape}")
    return x, v


def are_float32(x: NDArray[Any], v: NDArray[Any] | None) -> bool:
    return all(part is None or (part.dtype.kind == "f" and part.itemsize <= 4) for part in (x, v))


class Inputs:
    """Either `file` is a name for the library to read, or `x`, `v` and `columns` hold the bodies."""

    def __init__(self, x: BodiesLike, v: ArrayLike | None, columns: Columns | None) -> None:
        self.file: FileName | None = None
        self.columns: dict[str, NDArray[Any]] = {}
        self._cells: dict[str, list[bytes]] = {}
        self.units: dict[str, str] = {}  # of the state's columns and the others
        self.datatypes: dict[str, str] = {}
        self.numbered_axes = False
        self._are_arrays = not is_from_a_file(x)
        self.array_shape: tuple[int, ...] = (0, 0)  # only arrays can be transposed
        if is_from_a_file(x) and v is not None:
            raise ValueError("bodies from a file have their own velocities: leave v out")
        if isinstance(x, str | os.PathLike):
            self.file = x
            if columns:
                raise ValueError("to add columns to the bodies of a file, pass kickdrift.read(file)")
            return
        if isinstance(x, Bodies):
            self.columns, self._cells = x.columns, dict(x._cells)
            self.numbered_axes, self.units = x._numbered_axes, x.units
            self.x, self.v = state_arrays(x.x, getattr(x, "v", None))
            self.datatypes = dict(x._datatypes)
            if "t" not in x and "status" in x and abs(x.t) > 0:  # an .h5 output that dates only its frames
                self.columns = {"t": np.full(len(x), x.t)} | self.columns
        else:
            self.x, self.v = state_arrays(x, v)
            self._label_state(x, v)
            self.array_shape = self.x.shape
        for name, values in ({} if columns is None else columns).items():
            column = joined(f"the column {name}", values)
            self._add(name, plain_array(f"the column {name}", bare(column)))
            if is_quantity(column):
                self.units[name] = spelled(column.unit)

    def passed(self) -> dict[str, Any]:
        """What a result keeps of the columns: copies, since it never changes."""
        units = {name: unit for name, unit in self.units.items() if name in self.columns}
        return {"_passed": {name: one.copy() for name, one in self.columns.items()}, "_passed_units": units}

    def _label_state(self, x: Any, v: Any) -> None:  # noqa: ANN401
        for part, names in zip((x, v), axis_names(self.x.shape[1]), strict=True):
            if is_quantity(part):
                self.units |= dict.fromkeys(names, spelled(part.unit))

    def _add(self, name: str, values: NDArray[Any]) -> None:
        if values.shape != (len(self.x),):
            raise ValueError(
                f"the column {name} must have one value for each of the {len(self.x)} bodies, "
                f"not the shape {values.shape}"
            )
        self.columns[name] = values
        self._cells.pop(name, None)
        self.units.pop(name, None)
        self.datatypes[name] = _DATATYPES.get(values.dtype.kind, "")

    def quantity(self, name: str, value: ArrayLike) -> float | str:
        """A number, or "@column". An array becomes a column, unless one already has its values."""
        if is_column_name(value) or is_measure(value):
            return value
        if not has_date(value) and not doubles(name, value).ndim:
            return float(doubles(name, value))
        if self.file is not None:
            raise ValueError(
                f'with the name of a file, give {name} as "@column", or pass kickdrift.read(file)'
            )
        values = np.asarray(value) if has_date(value) else one_or_each(name, value, len(self.x))
        # Of several, the column of the same name is the one that was meant.
        for column in sorted(self.columns, key=lambda column: column != name):
            if self._holds(column, values):
                return f"@{column}"
        column = next(free for free in _names_for(name) if free.lower() not in map(str.lower, self.columns))
        self._add(column, values)
        return f"@{column}"

    def merged(self, name: str, clock: ArrayLike) -> ArrayLike:
        """One number for a time or a step that all bodies share, which then count their steps together."""
        if isinstance(clock, str) or has_date(clock) or self.file is not None:
            return clock
        values = one_or_each(name, clock, len(self.x))
        return values.flat[0] if values.size and (values == values.flat[0]).all() else values

    def mark_nonfinite(self) -> None:
        """A job takes such a body only by its status, since in a file it is a value that is missing."""
        parts = [part for part in (self.x, self.v) if part is not None] if self._are_arrays else []
        if "status" not in self.columns and not all(np.isfinite(part).all() for part in parts):
            self._add("status", np.where(np.isfinite(np.hstack(parts)).all(axis=1), "ok", "nonfinite"))
            self.columns = {"status": self.columns["status"]} | self.columns  # results would stand before it

    def _holds(self, column: str, values: Doubles) -> bool:
        held = self.columns[column]
        are_numbers = held.dtype.kind in "fiu" and values.dtype.kind == "f"
        return are_numbers and held.astype(np.float64).tobytes() == values.tobytes()

    def cells(self, name: str) -> list[bytes] | None:
        """A column as text, or None if it holds floats."""
        values = self.columns[name]
        if name in self._cells or values.dtype.kind == "f":
            return self._cells.get(name)
        cells = (os.fsdecode(cell) if isinstance(cell, bytes) else str(cell) for cell in values.tolist())
        return [text(f"a cell of the column {name}", cell) for cell in cells]


def _names_for(parameter: str) -> Iterator[str]:
    if not _STATE_NAME.fullmatch(parameter):
        yield parameter
    yield from (f"{parameter}_{number}" for number in count(2))

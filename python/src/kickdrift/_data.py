"""The tables that forces read and follow."""

import ctypes
import hashlib
import os
from collections.abc import Iterable
from ctypes import POINTER, byref, c_char_p, c_size_t, c_void_p
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, Self

import numpy as np
from numpy.ctypeslib import as_array
from numpy.typing import NDArray

from ._arguments import Doubles, FileName, doubles, file_name, text
from ._io_library import io, pointer_type
from ._library import decoded, structure
from ._quantities import is_quantity, joined, split
from ._trajectory import Trajectory

IN_MEMORY = "memory:"
_MAX_AXES = 3
_FOREVER = 1e30
_Array = structure(
    (c_char_p, "name"), (c_size_t, "rank"), (c_size_t * _MAX_AXES, "shape"), (c_void_p, "values")
)
_Data = structure(
    (c_char_p, "origin"), (c_size_t, "count"), (POINTER(_Array), "arrays"), (POINTER(c_size_t), "lines")
)


class Named(Protocol):
    """Such as a dict, a DataFrame, an astropy table, an HDF5 group or an .npz file."""

    def keys(self) -> Iterable[str]: ...

    def __getitem__(self, name: str, /) -> Any: ...  # noqa: ANN401


def _names(arrays: Named | NDArray[Any]) -> Iterable[str]:
    if isinstance(arrays, np.ndarray) and arrays.dtype.names:
        return arrays.dtype.names
    if isinstance(arrays, np.ndarray) or not hasattr(arrays, "keys"):
        raise ValueError(
            "a table is a file's name, or arrays by name as in {'t': t, 'x': x}, "
            f"not {type(arrays).__name__}"
        )
    return arrays.keys()


class Table:
    """Named arrays for a force: a grid, a path or a history. They are copied, and never change.

    Give one list of coordinates for each axis and values of the grid's shape, or columns with a row for each
    point. Text and single numbers are left out. The numbers are checked, and Quantities converted, when a run
    takes the force.
    """

    def __init__(self, arrays: Named | NDArray[Any], /) -> None:
        self.path: Path | None = None
        self._lines: list[int] = []
        self._arrays: dict[str, Doubles] = {}
        self.units: dict[str, str] = dict(arrays.units) if isinstance(arrays, Table) else {}
        for name in _names(arrays):
            values = joined(f"the table's {name}", arrays[name])
            if not np.ndim(values) or np.asarray(values).dtype.kind in "OSUMm":
                continue
            if is_quantity(values):
                values, self.units[name] = split(f"the table's {name}", values)
            array = self._arrays[name] = doubles(f"the table's {name}", values).copy()
            array.flags.writeable = False
            if array.ndim > _MAX_AXES:
                raise ValueError(f"{name} has {array.ndim} axes; an array of a table has 1 to {_MAX_AXES}")

    @classmethod
    def read(cls, path: FileName) -> Self:
        """Reads a CSV or HDF5 file, as the command does."""
        pointer = pointer_type("kdk_data_free")()
        io().kdk_data_read(byref(pointer), file_name("path", path))
        data = _Data.from_address(pointer.value or 0)
        table = cls(
            {
                decoded(one.name): as_array(
                    ctypes.cast(one.values, POINTER(ctypes.c_double)), one.shape[: one.rank]
                )
                for one in data.arrays[: data.count]
            }
        )
        units = (io().kdk_data_unit(pointer, index) for index in range(data.count))
        table.units = {name: decoded(unit) for name, unit in zip(table.keys(), units, strict=True) if unit}
        table.path = Path(path).absolute()
        table._lines = data.lines[: data.arrays[0].shape[0]] if data.lines else []
        return table

    def write(self, path: FileName) -> None:
        """Writes a .h5, .csv or .ecsv file with any units, for the command or for `read`."""
        units = [text("a unit", self.units.get(name, "")) or None for name in self._arrays]
        io().kdk_data_write_with_units(
            self._for_c(), (c_char_p * len(units))(*units), file_name("path", path)
        )

    def keys(self) -> list[str]:
        return list(self._arrays)

    def __getitem__(self, name: str) -> Doubles:
        return self._arrays[name]

    def __matmul__(self, column: str) -> "History":
        """`table @ "gm"` is the value of a parameter that follows that column against the column t."""
        return History(self, column)

    def __repr__(self) -> str:
        shapes = ", ".join(f"{name}{list(array.shape)}" for name, array in self._arrays.items())
        return f"<Table {shapes}>"

    def _scaled(self, factors: dict[str, float]) -> "Table":
        """In bare numbers."""
        if not self.units and set(factors.values()) <= {1}:
            return self
        return Table({name: array * factors.get(name, 1) for name, array in self._arrays.items()})

    @cached_property
    def _reference(self) -> str:
        """What a job's description calls it."""
        if self.path:
            return str(self.path)
        digest = hashlib.sha256(repr(self).encode())
        for array in self._arrays.values():
            digest.update(array.data)
        return IN_MEMORY + digest.hexdigest()[:16]

    def _for_c(self) -> object:
        """A pointer to a kdk_data, which lasts while this table does too."""
        arrays = [
            _Array(text("an array's name", name), array.ndim, array.shape, array.ctypes.data)
            for name, array in self._arrays.items()
        ]
        origin = os.fsencode(self.path or "the table")
        lines = (c_size_t * len(self._lines))(*self._lines) if self._lines else None
        return ctypes.pointer(_Data(origin, len(arrays), (_Array * len(arrays))(*arrays), lines))


@dataclass(frozen=True)
class History:
    """A parameter's value against the time, from `table @ "column"`."""

    table: Table
    column: str

    def __post_init__(self) -> None:
        if b"@" in text("a column's name", self.column):
            raise ValueError(f"a parameter cannot follow a column with an @ in its name: {self.column!r}")

    @property
    def _reference(self) -> str:
        return f"{self.table._reference}@{self.column}"


TableLike = Table | Named | FileName


def as_table(given: Any) -> Table:  # noqa: ANN401
    if isinstance(given, Table):
        return given
    return Table.read(given) if isinstance(given, str | os.PathLike) else Table(given)


def _path_along(frames: Trajectory) -> Table:
    _, bodies, axes = frames.x.shape
    if bodies != 1 or axes > _MAX_AXES:
        raise ValueError(
            f"center takes the trajectory of one body in space, not of the shape {frames.x.shape}"
        )
    return Table({"t": frames.t} | {"xyz"[axis]: frames.x[:, 0, axis] for axis in range(axes)})


def as_path(given: Any) -> Table:  # noqa: ANN401
    """A table of t, x, y and z, a point that stays put, or one body's `Trajectory` or `Result`."""
    if hasattr(type(given), "trajectory"):
        if given.frame == "turning":
            raise ValueError("center takes a run in the inertial frame, not the turning one")
        given = given.trajectory
    if isinstance(given, Trajectory):
        return _path_along(given)
    is_record = isinstance(given, np.ndarray) and given.dtype.names
    if is_record or isinstance(given, str | os.PathLike) or hasattr(given, "keys"):
        return as_table(given)
    point = joined("center", given)
    values, unit = split("center", point) if is_quantity(point) else (doubles("center", point), None)
    if values.shape not in ((1,), (2,), (3,)):
        raise ValueError(f"center is one point, or a table of t, x, y and z, not of the shape {values.shape}")
    axes = {axis: [place] * 2 for axis, place in zip("xyz", [*values, 0, 0], strict=False)}
    path = Table(axes | {"t": [-_FOREVER, _FOREVER]})
    path.units = dict.fromkeys(axes, unit) | {"t": "s"} if unit else {}
    return path


def as_history(given: object) -> History | None:
    """Takes "FILE@column" too."""
    if not isinstance(given, str):
        return given if isinstance(given, History) else None
    file, _, column = given.rpartition("@")
    return Table.read(file) @ column if file and column else None

"""Reads the rows of a kdk_table into arrays."""

import os
from collections.abc import Iterator, Sequence
from ctypes import byref, c_char, c_double, c_int, c_size_t, c_void_p
from functools import partial

import numpy as np

from ._arguments import Doubles, address
from ._io_library import io
from ._library import decoded, listed


class FrameTable:
    def __init__(self, pointer: c_void_p) -> None:
        self._pointer = pointer
        info = io().kdk_table_describe(pointer).contents
        self.bodies: int = info.bodies
        self.frames: int = info.frames
        self.dimension: int = info.dimension
        self.has_velocity = bool(info.has_velocity)
        self.names = [os.fsdecode(name) for name in info.names[: info.columns]]
        self.units = [unit and os.fsdecode(unit) for unit in info.units[: info.columns]]
        self.state_columns = range(self.dimension * (2 if self.has_velocity else 1))
        self.text_columns = range(info.numbers, info.columns)

    def warnings(self) -> Iterator[str]:
        return map(decoded, listed(partial(io().kdk_table_warning, self._pointer)))

    def numbers(self, frame: int, bodies: range, columns: Sequence[int]) -> Doubles:
        values, chosen = np.empty((len(bodies), len(columns))), (c_int * len(columns))(*columns)
        if bodies:
            io().kdk_table_numbers(
                self._pointer, frame, bodies.start, len(bodies), len(columns), chosen, address(values)
            )
        return values

    def cells(self, frame: int) -> dict[int, list[bytes]]:
        """Each column of text, by its index."""
        start, size = c_void_p(), c_size_t()
        io().kdk_table_text(self._pointer, frame, 0, self.bodies, byref(start), byref(size))
        cells = (c_char * size.value).from_address(start.value or 0).raw.split(b"\0")[:-1]
        width = len(self.text_columns)
        return {column: cells[offset::width] for offset, column in enumerate(self.text_columns)}

    def time(self, frame: int) -> float:
        time = c_double()
        io().kdk_table_time(self._pointer, frame, byref(time))
        return time.value

    def datatype(self, column: int) -> str:
        """In ECSV's words, or "" if the file declares none."""
        return os.fsdecode(io().kdk_table_datatype(self._pointer, column) or b"")

    def types(self) -> list[int]:
        """The kdk_column_type of each."""
        types = (c_int * len(self.names))()
        io().kdk_table_types(self._pointer, types)
        return list(types)

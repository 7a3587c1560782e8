"""Bodies that come and go."""

from ctypes import byref, c_size_t

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import INT64, address, doubles, integer, plain_array
from ._library import Field, lib
from ._settings import ConfiguredState
from ._units import DIMENSIONS, plain


class Population(ConfiguredState):
    """The part of a `System` that changes the number of bodies.

    A view keeps the length that it was taken with. While one exists, a call that needs more room than was
    reserved raises BufferError.
    """

    __slots__ = ()

    def reserve(self, room: int) -> None:
        """Makes room for so many bodies in all."""
        room = integer("room", room, range(INT64.stop))
        self._handle.recount(room, lib.kdk_system_reserve, room)

    def resize(self, count: int) -> None:
        """Drops bodies from the end, or appends some at rest at the origin, with 0 for per-body values."""
        count = integer("count", count, range(INT64.stop))
        self._handle.recount(count, lib.kdk_system_resize, count)

    def append(self, x: ArrayLike, v: ArrayLike | None = None) -> None:
        """Appends bodies, of shape (n, dim), as `resize` does."""
        if v is not None:
            self._need_velocities()
        parts = [
            doubles(name, plain(self._units, name, part, DIMENSIONS[name]))
            for name, part in (("x", x), ("v", v))
            if part is not None
        ]
        first, count = len(self), len(np.atleast_1d(parts[0]))
        for part in parts:
            if part.shape != (count, self.dimension):
                raise ValueError(f"x and v must have the shape (n, {self.dimension}), not {part.shape}")
        self.resize(first + count)
        try:
            for field, part in zip((Field.POSITION, Field.VELOCITY), parts, strict=False):
                self._handle.set(field, part, first)
        except ValueError:
            self.resize(first)
            raise

    def remove(self, bodies: ArrayLike) -> NDArray[np.intp]:
        """Removes bodies, given by their indices or a mask, and moves the last ones into their places.

        Gives a row (from, to) for each move, so `mine[moves[:, 1]] = mine[moves[:, 0]]` keeps yours in step.
        """
        chosen = plain_array("bodies", bodies)
        if chosen.dtype == bool and chosen.shape == (len(self),):
            chosen = np.flatnonzero(chosen)
        if chosen.size and (chosen.dtype.kind not in "iu" or chosen.ndim > 1 or chosen.min() < 0):
            raise ValueError(f"bodies must be indices from 0, or a mask of the shape ({len(self)},)")
        rising = np.unique(chosen).astype(np.uintp)
        if len(rising) < chosen.size:
            raise ValueError(
                "bodies has an index twice; a mask must be of booleans, as in `status_codes != 0`"
            )
        moves, count = np.empty((len(rising), 2), np.intp), c_size_t()
        self._handle.recount(
            0, lib.kdk_system_remove, len(rising), address(rising), address(moves), byref(count)
        )
        return moves[: count.value]

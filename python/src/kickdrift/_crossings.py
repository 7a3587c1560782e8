"""Where bodies passed a section."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arguments import Doubles, Floats
from ._astro.result_units import ResultUnits
from ._exceptions import Absent
from ._trajectory import NO_VELOCITIES


@dataclass(frozen=True, eq=False)
class Crossings:
    """One row each, by body and then in the order of the run. x and v have the shape (rows, dim)."""

    body_index: NDArray[np.intp]
    t: Doubles
    x: Floats
    _v: Floats | None

    @property
    def v(self) -> Floats:
        if self._v is None:
            raise Absent(NO_VELOCITIES)
        return self._v

    def __len__(self) -> int:
        return len(self.t)

    def _with_units(self, result_units: ResultUnits) -> "Crossings":
        v = None if self._v is None else result_units.quantity(self._v, "L/T")
        return Crossings(
            self.body_index, result_units.quantity(self.t, "T"), result_units.quantity(self.x, "L"), v
        )


def crossings_of(rows: Doubles, dimension: int, has_velocity: bool, dtype: DTypeLike) -> Crossings:
    """Copies rows of the body's index, t, x and v."""
    x, v = rows[:, 2 : 2 + dimension], rows[:, 2 + dimension :]
    return Crossings(
        rows[:, 0].astype(np.intp),
        rows[:, 1].copy(),
        x.astype(dtype),
        v.astype(dtype) if has_velocity else None,
    )

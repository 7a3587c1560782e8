"""Frames that were recorded or read."""

from dataclasses import dataclass, field
from typing import Any

from ._arguments import Doubles, Floats
from ._astro.result_units import ResultUnits
from ._exceptions import Absent

NO_VELOCITIES = "a first-order system has no velocities"


@dataclass(frozen=True, eq=False)
class Trajectory:
    """x and v have the shape (frames, n, dim). t has one time a frame: NaN where the bodies' times differ."""

    t: Doubles
    x: Floats
    _v: Floats | None
    _result_units: ResultUnits | None = field(default=None, repr=False)

    @property
    def v(self) -> Floats:
        if self._v is None:
            raise Absent(NO_VELOCITIES)
        return self._v

    @property
    def skycoord(self) -> Any:  # noqa: ANN401
        """Of the shape (frames, n), for a run in Quantities."""
        if self._result_units is None:
            raise Absent("these frames are bare numbers: for a SkyCoord, give integrate one, or Quantities")
        return self._result_units.skycoord(self.x, self.v)

    def _with_units(self, result_units: ResultUnits) -> "Trajectory":
        v = None if self._v is None else result_units.quantity(self._v, "L/T")
        return Trajectory(
            result_units.quantity(self.t, "T"), result_units.quantity(self.x, "L"), v, result_units
        )

"""Frames that were recorded or read."""

from dataclasses import dataclass

from ._arguments import Doubles, Floats
from ._exceptions import Absent

NO_VELOCITIES = "a first-order system has no velocities"


@dataclass(frozen=True, eq=False)
class Trajectory:
    """x and v have the shape (frames, n, dim). t has one time a frame: NaN where the bodies' times differ."""

    t: Doubles
    x: Floats
    _v: Floats | None

    @property
    def v(self) -> Floats:
        if self._v is None:
            raise Absent(NO_VELOCITIES)
        return self._v

"""The main comparison: leapfrog on independent bodies."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import DTypeLike

import kickdrift
from match import Array, Match, Runner, checked_errors

STEPS = 1000
# Every peer gets the first so many of the same bodies: few if it is slow, so that its runs stay short.
MANY_BODIES, FEW_BODIES = 4096, 512
# The bodies, dt, and the values that differ from the force's defaults.
SETUPS = {
    "spring": ("cloud", 0.01, {"omega": math.sqrt(39.478)}),
    "kepler": ("cloud", 0.01, {}),
    "galaxy": ("disc", 0.5, {}),
}
COMMON_LAWS = ("kepler", "galaxy")


@dataclass
class Orbits:
    law: str
    count: int

    def __post_init__(self) -> None:
        kind, self.dt, values = SETUPS[self.law]
        self.force = kickdrift.force(self.law, **values)
        # Rounded to float32, so that every precision starts from the same numbers.
        self.x, self.v = (part.astype("f4").astype("f8") for part in kickdrift.generate(kind, self.count))

    def columns(self, dtype: DTypeLike) -> Array:
        """x, y, z, vx, vy and vz, as the rows of a new array."""
        return np.array([*self.x.T, *self.v.T], dtype)

    def _kickdrift(self, precision: str, method: str, backend: str = "auto") -> Runner:
        system = kickdrift.System(
            self.x,
            self.v,
            forces=self.force,
            dt=self.dt,
            method=method,
            precision=precision,
            backend=backend,
            threads=1,
        )

        def start() -> None:
            system.x, system.v = self.x, self.v

        return Runner(precision, start, lambda _: system.step(STEPS), lambda _: system.x)

    def match(self, name: str, peer: Runner, variant: str, backend: str = "auto") -> Match:
        """`variant` is kickdrift's name for the peer's leapfrog. kickdrift itself is timed with `verlet`."""
        ours = [
            self._kickdrift(width, "verlet", backend) for width in dict.fromkeys([peer.precision, "float32"])
        ]
        theirs, verlet = (self._kickdrift("float64", method).answer() for method in (variant, "verlet"))
        errors = checked_errors(f"{name} on {self.law}", [(peer, theirs), *((one, verlet) for one in ours)])
        return Match(self.law, name, peer, ours, self.count * STEPS, "body-steps", errors)

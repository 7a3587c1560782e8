"""Plain numba: fast-math loops over arrays that fit the cache, in float64, with the standard log."""

import numpy as np
from numba import njit

from formulas import acceleration
from match import Array, Match, Runner
from orbits import COMMON_LAWS, FEW_BODIES, STEPS, Orbits

compiled = njit(fastmath=True, error_model="numpy")


def _match(orbits: Orbits) -> Match:
    law, dt = compiled(acceleration(orbits.law, np)), orbits.dt

    @compiled
    def kick_and_drift(x: Array, y: Array, z: Array, vx: Array, vy: Array, vz: Array, drift: float) -> None:
        for i in range(len(x)):
            ax, ay, az = law(x[i], y[i], z[i])
            vx[i] += dt * ax
            vy[i] += dt * ay
            vz[i] += dt * az
            x[i] += drift * vx[i]
            y[i] += drift * vy[i]
            z[i] += drift * vz[i]

    @compiled
    def run(w: Array) -> Array:
        w[:3] += 0.5 * dt * w[3:]
        for step in range(STEPS):
            kick_and_drift(w[0], w[1], w[2], w[3], w[4], w[5], dt if step < STEPS - 1 else 0.5 * dt)
        return w

    runner = Runner("float64", lambda: orbits.columns("float64"), run, lambda w: w[:3].T)
    return orbits.match("plain numba", runner, "position-verlet")


def matches() -> list[Match]:
    return [_match(Orbits(law, FEW_BODIES)) for law in COMMON_LAWS]

"""mathematicskit's leapfrog step, on all bodies as one vector, in a compiled loop that stores nothing."""

import numpy as np
from mathematicskit.integrators import leapfrog_step

from formulas import acceleration
from match import Array, Match, Runner
from orbits import COMMON_LAWS, FEW_BODIES, STEPS, Orbits
from with_numba import compiled


def _match(orbits: Orbits) -> Match:
    law, dt, n = compiled(acceleration(orbits.law, np)), orbits.dt, orbits.count

    @compiled
    def force(x: Array, _t: float, _parameters: Array) -> Array:
        a = np.empty_like(x)
        for i in range(n):
            a[i], a[n + i], a[2 * n + i] = law(x[i], x[n + i], x[2 * n + i])
        return a

    @compiled
    def run(state: Array) -> Array:
        x, v, no_parameters = state[0], state[1], np.empty(0)
        for step in range(STEPS):
            x, v = leapfrog_step(force, x, v, step * dt, dt, no_parameters)
        return x

    runner = Runner(
        "float64", lambda: orbits.columns("float64").reshape(2, -1), run, lambda x: x.reshape(3, n).T
    )
    return orbits.match("mathematicskit", runner, "verlet")


def matches() -> list[Match]:
    return [_match(Orbits(law, FEW_BODIES)) for law in COMMON_LAWS]

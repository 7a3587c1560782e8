"""REBOUND's leapfrog, on test particles around one mass. It has no galaxy."""

import numpy as np
import rebound

from match import Array, Match, Runner
from orbits import FEW_BODIES, STEPS, Orbits


def runner(
    x: Array, v: Array, gm: Array, dt: float, steps: int, answer: tuple[slice, slice], softening: float = 0
) -> Runner:
    """The bodies with a mass come first. `answer` picks from the final rows of x and v."""
    simulation, state = rebound.Simulation(), np.ascontiguousarray(np.hstack([x, v]))
    for mass in gm:
        simulation.add(m=mass)
    simulation.integrator, simulation.gravity = "leapfrog", "basic"
    simulation.dt, simulation.softening, simulation.N_active = dt, softening, int(np.count_nonzero(gm))

    def read(_: None) -> Array:
        final = np.empty_like(state)
        simulation.serialize_particle_data(xyzvxvyvz=final)
        return final[answer]

    return Runner(
        "float64",
        lambda: simulation.set_serialized_particle_data(xyzvxvyvz=state),
        lambda _: simulation.steps(steps),
        read,
    )


def matches() -> list[Match]:
    orbits, origin = Orbits("kepler", FEW_BODIES), np.zeros(3)
    x, v, gm = np.vstack([origin, orbits.x]), np.vstack([origin, orbits.v]), np.r_[1, np.zeros(orbits.count)]
    peer = runner(x, v, gm, orbits.dt, STEPS, answer=np.s_[1:, :3])
    return [orbits.match("REBOUND", peer, "position-verlet")]

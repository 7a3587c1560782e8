"""galpy's leapfrog in C, with a fixed step and only the end stored."""

from functools import partial

import numpy as np
from galpy import potential
from galpy.orbit import Orbit

import formulas
from match import Array, Match, Runner
from orbits import FEW_BODIES, STEPS, Orbits

POTENTIALS = {
    "kepler": potential.KeplerPotential(amp=1),
    "galaxy": potential.MiyamotoNagaiPotential(amp=formulas.DISC_GM, a=formulas.DISC_A, b=formulas.DISC_B)
    + potential.HernquistPotential(amp=2 * formulas.BULGE_GM, a=formulas.BULGE_C)
    + potential.NFWPotential(amp=formulas.HALO_GM, a=formulas.HALO_RS),
}


def cylindrical(columns: Array) -> Array:
    x, y, z, vx, vy, vz = columns
    radius = np.hypot(x, y)
    return np.column_stack(
        [radius, (x * vx + y * vy) / radius, (x * vy - y * vx) / radius, z, vz, np.arctan2(y, x)]
    )


def positions(time: float, batch: Orbit) -> Array:
    return np.column_stack([batch.x(time), batch.y(time), batch.z(time)])


def _match(orbits: Orbits) -> Match:
    start, end = cylindrical(orbits.columns("float64")), STEPS * orbits.dt

    def run(batch: Orbit) -> Orbit:
        times = np.array([0, end])
        batch.integrate(
            times, POTENTIALS[orbits.law], "leapfrog_c", dt=orbits.dt, progressbar=False, numcores=1
        )
        return batch

    return orbits.match(
        "galpy", Runner("float64", lambda: Orbit(start), run, partial(positions, end)), "position-verlet"
    )


def matches() -> list[Match]:
    return [_match(Orbits(law, FEW_BODIES)) for law in POTENTIALS]

"""gala's leapfrog in C, without units and with only the end stored."""

from gala import potential
from gala.dynamics import PhaseSpacePosition

import formulas
from match import Match, Runner
from orbits import FEW_BODIES, STEPS, Orbits

POTENTIALS = {
    "kepler": potential.KeplerPotential(m=1),
    "galaxy": potential.CCompositePotential(
        disc=potential.MiyamotoNagaiPotential(m=formulas.DISC_GM, a=formulas.DISC_A, b=formulas.DISC_B),
        bulge=potential.HernquistPotential(m=formulas.BULGE_GM, c=formulas.BULGE_C),
        halo=potential.NFWPotential(m=formulas.HALO_GM, r_s=formulas.HALO_RS),
    ),
}


def _match(orbits: Orbits) -> Match:
    hamiltonian = potential.Hamiltonian(POTENTIALS[orbits.law])
    runner = Runner(
        "float64",
        lambda: PhaseSpacePosition(orbits.x.T, orbits.v.T),
        lambda start: hamiltonian.integrate_orbit(
            start, "leapfrog", dt=orbits.dt, n_steps=STEPS, save_all=False
        ),
        lambda end: end.xyz.value.reshape(3, -1).T,
    )
    return orbits.match("gala", runner, "verlet")


def matches() -> list[Match]:
    return [_match(Orbits(law, FEW_BODIES)) for law in POTENTIALS]

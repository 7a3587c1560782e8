"""galpy's dop853_c and gala's DOPRI853, each with the tolerance that is nearest a target."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
from gala import potential as gala_potential
from gala.dynamics import PhaseSpacePosition
from galpy import potential as galpy_potential
from galpy.orbit import Orbit

import kickdrift
import with_gala
import with_galpy
from accuracy import TARGETS, Problem, match_at_its_error, nearest, reference_problem
from match import Match, Runner

EXPONENTS = range(-5, -17, -1)
ROUNDS_PER_TURN = 8


def _galpy(problem: Problem, exponent: float) -> Runner:
    is_galaxy = problem.name == "galaxy2048"
    field = with_galpy.POTENTIALS["galaxy"] if is_galaxy else galpy_potential.MWPotential2014
    start, tolerance = with_galpy.cylindrical(problem.state.T), 10.0**exponent

    def run(batch: Orbit) -> Orbit:
        times = np.array([0, problem.end])
        batch.integrate(
            times, field, "dop853_c", progressbar=False, numcores=1, rtol=tolerance, atol=tolerance
        )
        return batch

    read = partial(with_galpy.positions, problem.end)
    return Runner("float64", lambda: Orbit(start), run, read, f"dop853_c at {tolerance:.0e}")


def _gala_bovy2015() -> object:
    p = {name: parameter.default for name, parameter in kickdrift.force("mwpotential2014").parameters.items()}
    return gala_potential.CCompositePotential(
        disc=gala_potential.MiyamotoNagaiPotential(m=p["disc_gm"], a=p["disc_a"], b=p["disc_b"]),
        bulge=gala_potential.PowerLawCutoffPotential(m=p["bulge_gm"], alpha=1.8, r_c=p["bulge_rc"]),
        halo=gala_potential.NFWPotential(m=p["halo_gm"], r_s=p["halo_rs"]),
    )


def _gala(problem: Problem, exponent: float) -> Runner:
    field = with_gala.POTENTIALS["galaxy"] if problem.name == "galaxy2048" else _gala_bovy2015()
    hamiltonian, tolerance = gala_potential.Hamiltonian(field), 10.0**exponent
    # The bodies of a batch share their steps, which is slower at an equal error than one at a time.
    options = {"atol": tolerance, "rtol": tolerance, "nbatch": 1}
    return Runner(
        "float64",
        lambda: PhaseSpacePosition(*np.vsplit(problem.state.T, 2)),
        lambda start: hamiltonian.integrate_orbit(
            start, "dopri853", options, t=np.array([0, problem.end]), save_all=False
        ),
        lambda end: end.xyz.value.reshape(3, -1).T,
        f"DOPRI853 at {tolerance:.0e}",
    )


def _matches(name: str, peer: Callable[[Problem, float], Runner], problem: Problem) -> list[Match]:
    error_at = cache(lambda exponent: problem.error_of(peer(problem, exponent)))
    return [
        match_at_its_error(
            problem, name, peer(problem, nearest(EXPONENTS, error_at, target)), ROUNDS_PER_TURN
        )
        for target in TARGETS
    ]


def matches() -> list[Match]:
    problems = [
        reference_problem("galaxy2048", "galaxy", 1000.0),
        reference_problem("mwpotential2014", "mwpotential2014", 28.0),
    ]
    peers = {"galpy": _galpy, "gala": _gala}
    return [match for problem in problems for name in peers for match in _matches(name, peers[name], problem)]

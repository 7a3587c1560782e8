"""galpy's dop853_c and gala's DOPRI853, each with the tolerance that is nearest a target."""

from collections.abc import Callable, Sequence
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
from match import Array, Match, Runner

EXPONENTS = range(-5, -17, -1)
ROUNDS_PER_TURN = 8


def galpy_runner(
    field: object, problem: Problem, exponent: float, length: float = 1, time: float = 1
) -> Runner:
    """length and time are galpy's natural units, in the problem's."""
    state, end = problem.state / np.repeat([length, length / time], 3), problem.end / time
    start, tolerance = with_galpy.cylindrical(state.T), 10.0**exponent

    def run(batch: Orbit) -> Orbit:
        times = np.array([0, end])
        batch.integrate(
            times, field, "dop853_c", progressbar=False, numcores=1, rtol=tolerance, atol=tolerance
        )
        return batch

    def read(batch: Orbit) -> Array:
        return length * with_galpy.positions(end, batch)

    return Runner("float64", lambda: Orbit(start), run, read, f"dop853_c at {tolerance:.0e}")


def _gala_bovy2015() -> object:
    p = {name: parameter.default for name, parameter in kickdrift.force("mwpotential2014").parameters.items()}
    return gala_potential.CCompositePotential(
        disc=gala_potential.MiyamotoNagaiPotential(m=p["disc_gm"], a=p["disc_a"], b=p["disc_b"]),
        bulge=gala_potential.PowerLawCutoffPotential(m=p["bulge_gm"], alpha=1.8, r_c=p["bulge_rc"]),
        halo=gala_potential.NFWPotential(m=p["halo_gm"], r_s=p["halo_rs"]),
    )


def gala_runner(field: object, problem: Problem, exponent: float) -> Runner:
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


def matches_for(
    name: str, peer: Callable[[Problem, float], Runner], problem: Problem, targets: Sequence[float] = TARGETS
) -> list[Match]:
    error_at = cache(lambda exponent: problem.error_of(peer(problem, exponent)))
    return [
        match_at_its_error(
            problem, name, peer(problem, nearest(EXPONENTS, error_at, target)), ROUNDS_PER_TURN
        )
        for target in targets
    ]


def matches() -> list[Match]:
    galaxy = reference_problem("galaxy2048", "galaxy", 1000.0)
    milky_way = reference_problem("mwpotential2014", "mwpotential2014", 28.0)
    return [
        *matches_for("galpy", partial(galpy_runner, with_galpy.POTENTIALS["galaxy"]), galaxy),
        *matches_for("gala", partial(gala_runner, with_gala.POTENTIALS["galaxy"]), galaxy),
        *matches_for("galpy", partial(galpy_runner, galpy_potential.MWPotential2014), milky_way),
        *matches_for("gala", partial(gala_runner, _gala_bovy2015()), milky_way),
    ]

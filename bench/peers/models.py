"""Models from data: McMillan's Milky Way against galpy, a moving satellite against gala, and gridded fields
against a plain loop."""

import ctypes
from functools import partial

import numpy as np
from gala import potential as gala_potential
from galpy.potential import mwpotentials
from galpy.util.conversion import time_in_Gyr

import kickdrift
import with_gala
from accuracy import Problem, reference
from dop853 import gala_runner, galpy_runner, matches_for
from expert_loop import build
from match import Array, Match, Runner, checked_errors

CHARGES, POINTS, HALF, DT, STEPS = 4096, 64, 4.0, 0.02, 100


def _mcmillan17() -> list[Match]:
    field = mwpotentials.McMillan17
    forces = list(kickdrift.from_galpy(field, accuracy=1e-6))
    problem = Problem(
        "mcmillan17", reference("mcmillan17.initial"), forces, 1000.0, reference("mcmillan17.final")[:, :3]
    )
    ro, vo = field[0]._ro, field[0]._vo
    peer = partial(galpy_runner, field, length=ro, time=1000 * time_in_Gyr(vo, ro))
    return matches_for("galpy", peer, problem, [1e-3, 1e-4])


def _satellite() -> list[Match]:
    """All start at t = 0, since gala would need a call for each body's own start."""
    t, x, y, z, gm = reference("satellite.path").T
    t = t - 100  # the two programs end their splines differently, so the run keeps clear of the ends
    path = kickdrift.Table({"t": t, "x": x, "y": y, "z": z, "gm": gm})
    forces = [kickdrift.force("galaxy"), kickdrift.force("hernquist", c=17, center=path, gm=path @ "gm")]
    moving = gala_potential.TimeInterpolatedPotential(
        gala_potential.HernquistPotential, t, m=gm, c=17, origin=np.column_stack([x, y, z])
    )
    # gala 1.11 integrates other orbits unless the moving part comes first.
    field = gala_potential.CCompositePotential(satellite=moving, **with_gala.POTENTIALS["galaxy"])
    problem = Problem("satellite", reference("galaxy2048.initial")[:512], forces, 800.0)
    problem.expected = gala_runner(field, problem, -13).answer()
    return matches_for("gala", partial(gala_runner, field), problem, [1e-5, 1e-7])


def _gridded_fields() -> Match:
    axis = np.linspace(-HALF, HALF, POINTS)
    x, y, z = np.meshgrid(axis, axis, axis, indexing="ij")
    fields = {"ex": -0.1 * x, "ey": -0.1 * y, "ez": -0.2 * np.sin(z), "bx": -0.1 * x * z, "by": -0.1 * y * z}
    fields["bz"] = 1 + 0.1 * z**2
    packed = np.stack(list(fields.values()), axis=-1)
    start = np.random.default_rng(1).uniform(-1, 1, (CHARGES, 6)) * [2, 2, 2, 0.3, 0.3, 0.3]
    loop = build("gridded_loop.c", "-march=native").gridded_loop

    def run_loop(state: Array) -> Array:
        sizes = ctypes.c_long(CHARGES), ctypes.c_long(STEPS), ctypes.c_double(DT)
        loop(packed.ctypes, ctypes.c_long(POINTS), ctypes.c_double(HALF), state.ctypes, *sizes)
        return state

    def run(fresh: kickdrift.System) -> kickdrift.System:
        fresh.step(STEPS)
        return fresh

    def ours(precision: str) -> Runner:
        grid = kickdrift.force("field-grid", file={"x": axis, "y": axis, "z": axis, **fields})
        positions, velocities = np.hsplit(start, 2)
        system = kickdrift.System(
            positions, velocities, forces=grid, method="boris", dt=DT, precision=precision, threads=1
        )
        return Runner(precision, system.copy, run, lambda finished: finished.x)

    peer = Runner("float64", start.copy, run_loop, lambda state: state[:, :3])
    runners = [ours("float64"), ours("float32")]
    expected = runners[0].answer()
    errors = checked_errors("gridded_loop", [(runner, expected) for runner in (peer, *runners)])
    return Match("field-grid, boris", "gridded_loop", peer, runners, CHARGES * STEPS, "body-steps", errors)


def matches() -> list[Match]:
    return [*_mcmillan17(), *_satellite(), _gridded_fields()]

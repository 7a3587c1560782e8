"""A run with a tolerance, against heyoka's batch mode at the same true 99th-percentile error.

Only whole Taylor orders set heyoka's error, so each run of ours meets the two that bracket its own.
"""

import math
from functools import cache
from pathlib import Path

import heyoka
import numpy as np

import formulas
import kickdrift
from match import Array, Match, Runner, fastest

TOLERANCE, FIRST_DT, END = 1e-4, 50.0, 1000.0
ORDERS = range(4, 21)
VECTORS_IN_A_BATCH = (1, 2, 4, 8)
INITIAL, FINAL = (
    np.loadtxt(Path(__file__).parents[2] / f"tests/reference/galaxy2048.{end}.csv", delimiter=",", skiprows=1)
    for end in ("initial", "final")
)


def _true_error(runner: Runner) -> float:
    errors = np.linalg.norm(runner.answer() - FINAL[:, :3], axis=1) / np.linalg.norm(FINAL[:, :3], axis=1)
    return float(np.percentile(errors, 99))


def _kickdrift(precision: str) -> Runner:
    system = kickdrift.System(
        INITIAL[:, :3],
        INITIAL[:, 3:],
        forces="galaxy",
        method="blanes-moan6",
        precision=precision,
        dt=FIRST_DT,
        tolerance=TOLERANCE,
        threads=1,
    )

    def run(fresh: kickdrift.System) -> kickdrift.System:
        fresh.step_to(END)
        return fresh

    return Runner(precision, system.copy, run, lambda finished: finished.x)


def _equations() -> list[tuple[object, object]]:
    """Written with few products, and with powers, each of which costs one Taylor recurrence."""
    x, y, z, vx, vy, vz = heyoka.make_vars("x", "y", "z", "vx", "vy", "vz")
    rho2, z2 = x**2 + y**2, z**2
    r2, s = rho2 + z2, heyoka.sqrt(z2 + formulas.DISC_B**2)
    r, height = heyoka.sqrt(r2), formulas.DISC_A + s
    disc = -formulas.DISC_GM * (rho2 + height**2) ** -1.5
    halo = heyoka.log(1 + r * (1 / formulas.HALO_RS)) + formulas.HALO_RS / (r + formulas.HALO_RS) - 1
    k = disc - (formulas.BULGE_GM * (r + formulas.BULGE_C) ** -2.0 + formulas.HALO_GM * (halo / r2)) / r
    return [(x, vx), (y, vy), (z, vz), (vx, k * x), (vy, k * y), (vz, (k + formulas.DISC_A * (disc / s)) * z)]


def _heyoka(order: int, batch: int, *, compile_quickly: bool = False) -> Runner:
    # heyoka's order is ceil(1 - ln(tol) / 2).
    integrator = heyoka.taylor_adaptive_batch(
        _equations(),
        np.ones((6, batch)),
        tol=math.exp(3 - 2 * order),
        fast_math=True,
        compact_mode=compile_quickly,
    )
    # A batch takes as long as its slowest body, so alike bodies go together.
    by_radius = np.argsort(np.linalg.norm(INITIAL[:, :3], axis=1))
    state = integrator.state

    def run(batches: Array) -> Array:
        for bodies in batches:
            state[:] = bodies
            integrator.set_time(0.0)
            integrator.propagate_until(END)
            bodies[:] = state
        return batches

    return Runner(
        "float64",
        lambda: INITIAL[by_radius].reshape(-1, batch, 6).transpose(0, 2, 1).copy(),
        run,
        lambda batches: batches.transpose(0, 2, 1).reshape(-1, 6)[np.argsort(by_radius), :3],
        f"order {order}, batch {batch}",
    )


@cache
def _error_at(order: int) -> float:
    return _true_error(_heyoka(order, heyoka.recommended_simd_size(), compile_quickly=True))


@cache
def _tuned(order: int) -> Runner:
    return fastest(
        [_heyoka(order, vectors * heyoka.recommended_simd_size()) for vectors in VECTORS_IN_A_BATCH]
    )


def matches() -> list[Match]:
    found = []
    for ours in map(_kickdrift, ("compensated", "float64")):
        error = _true_error(ours)
        enough = next((order for order in ORDERS if _error_at(order) <= error), None)
        if enough is None:
            raise SystemExit(f"heyoka does not reach kickdrift's error of {error:.1e} at any order")
        for peer in (_tuned(enough - 1), _tuned(enough)):
            errors = [_true_error(peer), error]
            found.append(
                Match("tolerance", f"heyoka, {peer.setting}", peer, [ours], len(INITIAL), "orbits", errors)
            )
    return found

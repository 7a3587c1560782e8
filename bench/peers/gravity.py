"""Bodies that all attract, against REBOUND's direct sum.

One step of drift, kick, drift is one sum over N (N - 1) ordered pairs, however a program arranges it.
"""

import numpy as np

import kickdrift
import with_rebound
from match import ALL_CORES, Array, Match, Runner, checked_errors, pin

COUNT, SOFTENING, DT = 20_000, 0.01, 0.01


def _kickdrift(x: Array, gm: Array, precision: str, threads: int) -> Runner:
    gravity = kickdrift.force("gravity", gm=gm, softening=SOFTENING)
    system = kickdrift.System(
        x,
        np.zeros_like(x),
        forces=gravity,
        dt=DT,
        method="position-verlet",
        precision=precision,
        threads=threads,
    )

    def start() -> None:
        system.x, system.v = x, np.zeros_like(x)

    return Runner(precision, start, lambda _: system.step(), lambda _: system.v)


def matches() -> list[Match]:
    x, gm = kickdrift.generate("cloud", COUNT)[0].astype("f4").astype("f8"), np.full(COUNT, 1 / COUNT)
    # The bodies start at rest, so their velocities after one step show the whole sum.
    peer = with_rebound.runner(x, np.zeros_like(x), gm, DT, 1, np.s_[:, 3:], SOFTENING)
    expected = _kickdrift(x, gm, "float64", 1).answer()

    def match(task: str, threads: int) -> Match:
        ours = [_kickdrift(x, gm, precision, threads) for precision in ("float64", "float32")]
        pin(all_cores=threads > 1)  # a system's threads keep the cores that they start with
        errors = checked_errors("REBOUND on gravity", [(one, expected) for one in (peer, *ours)])
        return Match(
            task,
            "REBOUND, one thread",
            peer,
            ours,
            COUNT * (COUNT - 1),
            "pairs",
            errors,
            uses_all_cores=threads > 1,
            rounds_per_turn=4,
        )

    threaded = [match(f"gravity, {len(ALL_CORES)} threads", len(ALL_CORES))] if len(ALL_CORES) > 1 else []
    return [match("gravity", 1), *threaded]

"""The speed of formulas over that of the bundled laws. usage: formulas.py [NAME]...

The three take turns on one thread, and each is given its best of many short runs.
"""

import sys
import time

import numpy as np

import kickdrift
from kickdrift import Force, force, from_acceleration, from_potential

BODIES, STEPS, ROUNDS = 4096, 100, 25
DISC = "-gm / sqrt(R^2 + (a + sqrt(z^2 + b^2))^2)"
GALAXY = f"{DISC} - bulge / (r + c) - halo * log(1 + r/rs) / r"
# For each law: its formula, the values of that, and a step.
CASES: dict[str, tuple[str, dict[str, float], float]] = {
    "galaxy": (
        GALAXY,
        {"gm": 0.306, "a": 3, "b": 0.28, "bulge": 0.0225, "c": 1, "halo": 2.43, "rs": 15.62},
        0.5,
    ),
    "kepler": ("-gm / r", {"gm": 1}, 1e-3),
    "plummer": ("-gm / sqrt(r^2 + b^2)", {"gm": 1, "b": 1}, 0.02),
    "nfw": ("-gm * log(1 + r/rs) / r", {"gm": 1, "rs": 1}, 0.02),
    "duffing": ("x - x^3 - delta*vx + gamma*cos(omega*t)", {"delta": 0, "gamma": 0, "omega": 1}, 0.02),
}
RUNS = ("float32", "float64", "adaptive")


def seconds(name: str, law: Force, run: str) -> float:
    x, v = kickdrift.generate("disc" if name == "galaxy" else "cloud", BODIES)
    if name == "duffing":
        x, v = x[:, :1], v[:, :1]
    dt = CASES[name][2]
    if run == "adaptive":
        system = kickdrift.System(x, v, forces=law, threads=1)
    else:
        method = "rk4" if name == "duffing" else "verlet"
        system = kickdrift.System(x, v, forces=law, dt=dt, method=method, precision=run, threads=1)
    start = time.perf_counter()
    system.step_to(STEPS * dt) if run == "adaptive" else system.step(STEPS)
    return time.perf_counter() - start


def ratios(name: str, run: str) -> str:
    formula, values, _ = CASES[name]
    typed = (from_acceleration if name == "duffing" else from_potential)(formula, **values)
    laws = [force(name), typed, force(str(typed.path), **values)]
    bundled, interpreted, built = np.min(
        [[seconds(name, law, run) for law in laws] for _ in range(ROUNDS)], axis=0
    )
    return f"{bundled / interpreted:.2f}, {bundled / built:.2f}"


if __name__ == "__main__":
    print(f"{'interpreted, built':20}" + "".join(f"{run:14}" for run in RUNS))
    for name in sys.argv[1:] or CASES:
        print(f"{name:20}" + "".join(f"{ratios(name, run):14}" for run in RUNS), flush=True)

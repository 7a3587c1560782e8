"""Charts error against cost on the galaxy2048 reference set. usage: accuracy.py CHART.png"""

import sys
import time
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np

import kickdrift

REFERENCE = Path(__file__).resolve().parent.parent / "tests" / "reference"
START, END = (
    np.loadtxt(REFERENCE / f"galaxy2048.{end}.csv", delimiter=",", skiprows=1) for end in ("initial", "final")
)
METHODS = {
    "verlet": 17,
    "yoshida4": 15,
    "yoshida6": 13,
    "yoshida8": 12,
    "blanes-moan4": 14,
    "blanes-moan6": 12,
}
ROUNDS = 3


def measure(method: str, precision: str, steps: int) -> tuple[float, float, float]:
    """Microseconds an orbit, and the median and 99th-percentile errors."""
    seconds = np.inf
    for _ in range(ROUNDS):
        system = kickdrift.System(
            START[:, :3],
            START[:, 3:],
            forces="galaxy",
            method=method,
            precision=precision,
            dt=1000 / steps,
            threads=1,
        )
        start = time.perf_counter()
        system.step(steps)
        seconds = min(seconds, time.perf_counter() - start)
    errors = np.linalg.norm(system.x - END[:, :3], axis=1) / np.linalg.norm(END[:, :3], axis=1)
    return 1e6 * seconds / len(START), float(np.median(errors)), float(np.quantile(errors, 0.99))


def main() -> None:
    figure, panels = plt.subplots(2, 3, figsize=(12, 7), sharex=True, sharey=True, layout="constrained")
    for column, precision in enumerate(["float32", "compensated", "float64"]):
        panels[0, column].set_title(precision)
        panels[1, column].set_xlabel("µs an orbit, on one thread")
        for method, most_doublings in METHODS.items():
            step_counts = [2**k for k in range(6, most_doublings + 1)]
            runs = np.array([measure(method, precision, steps) for steps in step_counts])
            for steps, run in zip(step_counts, runs, strict=True):
                print(precision, method, steps, *(f"{figure:.2g}" for figure in run))
            for row in range(2):
                panels[row, column].loglog(runs[:, 0], runs[:, row + 1], ".-", label=method)
    for panel in panels.flat:
        panel.grid(alpha=0.3)
        panel.set_ylim(1e-12, 3)
    panels[0, 0].set_ylabel("median error")
    panels[1, 0].set_ylabel("99th-percentile error")
    panels[0, 0].legend(loc="lower left")
    figure.savefig(sys.argv[1], dpi=80)


if __name__ == "__main__":
    main()

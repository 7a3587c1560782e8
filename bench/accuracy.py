"""Charts error against cost on the galaxy2048 reference set. usage: accuracy.py CHART.png"""

import sys
import time
from pathlib import Path
from typing import Any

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
TIGHTEST_EXPONENTS = {"float32": 0, "compensated": 7, "float64": 13}
ROUNDS = 3


def measure(method: str, precision: str, setting: dict[str, Any]) -> tuple[float, float, float]:
    """Microseconds an orbit, and the median and 99th-percentile errors."""
    seconds = np.inf
    for _ in range(ROUNDS):
        x, v = np.hsplit(START, 2)
        system = kickdrift.System(
            x, v, forces="galaxy", method=method, precision=precision, threads=1, **setting
        )
        start = time.perf_counter()
        system.step_to(1000)
        seconds = min(seconds, time.perf_counter() - start)
    errors = np.linalg.norm(system.x - END[:, :3], axis=1) / np.linalg.norm(END[:, :3], axis=1)
    return 1e6 * seconds / len(START), float(np.median(errors)), float(np.quantile(errors, 0.99))


def settings_of(precision: str) -> dict[str, list[dict[str, float]]]:
    fixed = {method: [{"dt": 1000 / 2**k} for k in range(6, most + 1)] for method, most in METHODS.items()}
    adaptive = [{"tolerance": 10.0**-k} for k in range(3, TIGHTEST_EXPONENTS[precision] + 1)]
    return fixed | ({"adaptive": adaptive} if adaptive else {})


def main() -> None:
    figure, panels = plt.subplots(2, 3, figsize=(12, 7), sharex=True, sharey=True, layout="constrained")
    for column, precision in enumerate(TIGHTEST_EXPONENTS):
        panels[0, column].set_title(precision)
        panels[1, column].set_xlabel("µs an orbit, on one thread")
        for method, settings in settings_of(precision).items():
            runs = np.array([measure(method, precision, setting) for setting in settings])
            for setting, run in zip(settings, runs, strict=True):
                print(precision, method, setting, *(f"{figure:.2g}" for figure in run))
            style = "ko-" if method == "adaptive" else ".-"
            for row in range(2):
                panels[row, column].loglog(runs[:, 0], runs[:, row + 1], style, label=method)
    for panel in panels.flat:
        panel.grid(alpha=0.3)
        panel.set_ylim(1e-12, 3)
    panels[0, 0].set_ylabel("median error")
    panels[1, 0].set_ylabel("99th-percentile error")
    panels[0, 1].legend(loc="lower left")
    figure.savefig(sys.argv[1], dpi=80)


if __name__ == "__main__":
    main()

"""How long three planets last, against their spacing. usage: instability_map.py [PICTURE.png [ORBITS]]

Three Earths start on circles about a sun. A system has become unstable once two come within a Hill radius.
"""

import sys
import warnings

import matplotlib.pyplot as plt
import numpy as np

import kickdrift

GM, SYSTEMS = np.array([1, 3e-6, 3e-6, 3e-6]), 2000
ORBITS = float(sys.argv[2]) if len(sys.argv) > 2 else 1e4  # of the innermost planet
HILL = np.cbrt(2 * GM[1] / 3)  # two neighbours' mutual radius, over their mean distance from the star

spacing = np.linspace(2, 7, SYSTEMS)
a = ((2 + spacing * HILL) / (2 - spacing * HILL))[:, None] ** np.arange(3)
phases = np.random.default_rng(1).uniform(0, 360, a.shape)
x, v = np.zeros((2, SYSTEMS, 4, 3))
x[:, 1:], v[:, 1:] = kickdrift.from_elements(GM[0] + GM[1], a=a, mean_anomaly=phases)

warnings.filterwarnings("ignore", ".*status encounter")  # which is what this looks for
gravity = kickdrift.force("gravity", gm=GM)
result = kickdrift.integrate(
    x,
    v,
    forces=gravity,
    method="wisdom-holman",
    dt=2 * np.pi / 20,
    until=2 * np.pi * ORBITS,
    stop_within=HILL,
)
lasted, has_stopped = result.body_t[:, 0] / (2 * np.pi), (result.hit >= 0).any(axis=1)

figure, axes = plt.subplots(figsize=(8, 4.5), layout="constrained")
axes.semilogy(spacing[has_stopped], lasted[has_stopped], ".", markersize=3, label="two planets met")
axes.semilogy(spacing[~has_stopped], lasted[~has_stopped], "^", markersize=3, label="none had by the end")
axes.set(
    xlabel="spacing (mutual Hill radii)", ylabel="orbits until the first close encounter", ylim=(1, None)
)
axes.legend(loc="lower right")
figure.suptitle(f"{SYSTEMS:,} systems of three Earths")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "instability_map.png", dpi=100)

"""The Milky Way tears a dwarf galaxy into a stream. usage: dwarf_galaxy.py [PICTURE.png] [STARS]

In kpc and Myr. The dwarf's stars attract each other through a tree, and the Galaxy is a fixed potential.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import kickdrift

STARS = int(sys.argv[2]) if len(sys.argv) > 2 else 20_000
GM, RADIUS = 4.5e-12 * 3e8, 1.0  # 300 million Suns
TIMES = [300, 1200, 3000]

# The sphere comes with G·M = b = 1.
x, v = kickdrift.generate("plummer", STARS)
dwarf = kickdrift.force("tree-gravity", gm=GM / STARS, softening=0.1 * RADIUS, accuracy=3e-3)
run = kickdrift.integrate(
    RADIUS * x + [45, 0, 0],
    np.sqrt(GM / RADIUS) * v + [0, 0, 0.09],
    forces=[dwarf, "milkyway2022"],
    dt=2,
    at=TIMES,
    precision="float32",
)

figure, panels = plt.subplots(1, len(TIMES), figsize=(9, 3.7), sharey=True, layout="constrained")
for axes, time, stars in zip(panels, TIMES, run.trajectory.x, strict=True):
    axes.plot(stars[:, 0], stars[:, 2], "k,", alpha=0.3)
    axes.plot(0, 0, "r+")
    axes.set(xlim=(-70, 70), ylim=(-70, 70), aspect="equal", xlabel="x (kpc)", title=f"{time} Myr")
panels[0].set_ylabel("z (kpc)")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "dwarf_galaxy.png", dpi=100)

"""Peri- and apocentres of a stellar halo over 3 Gyr, in kpc and Myr. usage: halo_orbits.py [PICTURE.png]"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import kickdrift

STARS = 100_000
KM_PER_S = 1.0227e-3  # in kpc/Myr

random = np.random.default_rng(1)
x = random.normal(size=(STARS, 3))
x *= random.uniform(5, 30, (STARS, 1)) / np.linalg.norm(x, axis=1, keepdims=True)
v = random.normal(scale=110 * KM_PER_S, size=(STARS, 3))

# The extremes are followed at every step inside the loop, so no trajectory is stored.
result = kickdrift.integrate(
    x,
    v,
    forces="galaxy",
    method="yoshida4",
    precision="compensated",
    dt=0.5,
    until=3000,
    track=["rmin", "rmax", "energy"],
    progress=True,
)
# One fixed step is too long for the few stars that dive through the centre.
sound = result.energy_drift < 1e-3
print(
    f"{sound.mean():.1%} kept their energy to 0.1%; median pericentre {np.median(result.rmin[sound]):.2f} kpc"
)

figure, axes = plt.subplots(figsize=(6, 4.2), layout="constrained")
cells = axes.hexbin(
    result.rmax[sound], result.rmin[sound], xscale="log", yscale="log", gridsize=70, bins="log"
)
axes.set(xlabel="apocentre (kpc)", ylabel="pericentre (kpc)", title=f"{STARS:,} halo stars")
figure.colorbar(cells, label="stars")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "halo_orbits.png", dpi=100)

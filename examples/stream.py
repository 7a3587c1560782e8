"""A cluster sheds a stream while a satellite passes the Milky Way. usage: stream.py [PICTURE.png]

In kpc and Myr, about the Galaxy's centre. Today is t = 0.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
from numpy.typing import NDArray

import kickdrift

G, KM_PER_S = 4.4985e-12, 1.0227e-3
AGE, STARS = 3000.0, 10_000
SATELLITE_GM, SATELLITE_RADIUS, CLUSTER_GM = 1.5e11 * G, 17.0, 1e5 * G
TIMES = np.linspace(-AGE, 0, 3001)
Array = NDArray[np.float64]


def past_orbit(x: list[float], v: list[float], forces: list[kickdrift.Force]) -> tuple[Array, Array]:
    run = kickdrift.integrate([x], KM_PER_S * np.array([v]), forces=forces, at=TIMES[::-1])
    assert run.trajectory is not None
    assert run.trajectory.v is not None
    return np.asarray(run.trajectory.x[::-1, 0], float), np.asarray(run.trajectory.v[::-1, 0], float)


def against_time(vectors: Array) -> kickdrift.Table:
    return kickdrift.Table({"t": TIMES, **dict(zip("xyz", vectors.T, strict=True))})


def satellite_forces(galaxy: kickdrift.Force) -> list[kickdrift.Force]:
    """The satellite pulls the Galaxy's centre too, so in that frame every star feels the opposite."""
    body = kickdrift.force("hernquist", gm=SATELLITE_GM, c=SATELLITE_RADIUS)
    # About the origin, `body` is that same reflex acting on the satellite itself.
    path, _ = past_orbit([-1.1, -41.1, -27.9], [-57, -226, 221], [galaxy, body])
    reflex = against_time(kickdrift.System(path, 0 * path, forces=body).acceleration)
    return [
        body.with_values(center=against_time(path)),
        kickdrift.force("uniform", ax=reflex @ "x", ay=reflex @ "y", az=reflex @ "z"),
    ]


def stream(galaxy: kickdrift.Force, others: list[kickdrift.Force]) -> Array:
    """Stars leave from just beyond the two Lagrange points, at an even rate."""
    x, v = past_orbit([-12, -14, 12], [-130, 190, 120], [galaxy, *others])
    cluster = kickdrift.force("plummer", gm=CLUSTER_GM, b=0.02, center=against_time(x))
    random = np.random.default_rng(1)
    when = random.integers(len(TIMES) - 1, size=STARS)
    x, v, r = x[when], v[when], np.linalg.norm(x[when], axis=1, keepdims=True)
    pull = np.linalg.norm(kickdrift.System(x, v, forces=galaxy).acceleration, axis=1, keepdims=True)
    tidal = np.cbrt(CLUSTER_GM * r / (2 * pull))
    start = x * (1 + random.choice([-1.5, 1.5], (STARS, 1)) * tidal / r)
    speeds = v + random.normal(size=v.shape) * 0.4 * np.sqrt(CLUSTER_GM / tidal)
    forces = [galaxy, cluster, *others]
    run = kickdrift.integrate(start, speeds, forces=forces, t0=TIMES[when], until=0)
    return np.asarray(run.x, float)


milky_way = kickdrift.force("milkyway2022")
figure, axes = plt.subplots(figsize=(6, 4.5), layout="constrained")
for label, extra in {"the Galaxy alone": [], "with the satellite": satellite_forces(milky_way)}.items():
    stars = stream(milky_way, extra)
    axes.plot(stars[:, 1], stars[:, 2], ".", markersize=1, alpha=0.4, label=label)
axes.set(xlabel="y (kpc)", ylabel="z (kpc)", aspect="equal", title=f"A stream of {STARS:,} stars, today")
axes.legend(markerscale=10)
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "stream.png", dpi=100)

"""The clones of an asteroid pass the Earth, and some hit it. usage: clone_cloud.py [PICTURE.png]

In au and years. The clones differ as a short arc of observations would leave them: mostly along the orbit.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import kickdrift

SUN, EARTH, JUPITER = 39.476926, 1.2002e-4, 0.037692
SUN_RADIUS, EARTH_RADIUS, JUPITER_RADIUS = 4.65e-3, 4.26e-5, 4.78e-4
CLONES, MEETING = 20_000, 1.0

# Put the asteroid beside the Earth at the meeting, on a crossing orbit, and take its conic back to the start.
planets = kickdrift.from_elements(
    SUN + np.array([EARTH, JUPITER]), a=[1, 5.2], e=[0.0167, 0.048], mean_anomaly=[0, 110]
)
x, v = (np.vstack([np.zeros(3), part]) for part in planets)
earth = kickdrift.integrate(x, v, forces=kickdrift.force("gravity", gm=[SUN, EARTH, JUPITER]), until=MEETING)
passing = earth.x[1] - earth.x[0], earth.v[1] - earth.v[0] + [1.0, 0.8, 0.5]
orbit = kickdrift.to_elements(SUN, *passing)

random = np.random.default_rng(1)
clones = kickdrift.from_elements(
    SUN,
    a=orbit["a"],
    e=orbit["e"] + random.normal(0, 5e-5, CLONES),
    inc=orbit["inc"],
    node=orbit["node"] + random.normal(0, 0.01, CLONES),
    peri=orbit["peri"],
    mean_anomaly=orbit["mean_anomaly"] + random.normal(0, 0.03, CLONES),
    elapsed=-MEETING,
)
result = kickdrift.integrate(
    np.vstack([x, clones[0]]),
    np.vstack([v, clones[1]]),
    forces=kickdrift.force("gravity", gm=np.r_[SUN, EARTH, JUPITER, np.zeros(CLONES)]),
    until=2 * MEETING,
    track="closest:1",
    stop_within=np.r_[SUN_RADIUS, EARTH_RADIUS, JUPITER_RADIUS, np.zeros(CLONES)],
    elements=True,
)
hit, missed = result.status[3:] == "collided", result.status[3:] == "ok"
print(f"{hit.sum()} of {CLONES} clones hit the Earth")

hours, radii = (result.closest_t[3:] - MEETING) * 8766, result.closest[3:] / EARTH_RADIUS
figure, (during, after) = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
dots = {"s": 2, "linewidths": 0, "c": radii[missed], "norm": "log", "vmin": 1}
during.scatter(hours[missed], radii[missed], **dots)
during.plot(hours[hit], radii[hit], ".", color="crimson", markersize=3, label=f"{hit.sum()} hit it")
during.set(xlabel="time of the closest approach (hours)", ylabel="distance (Earth radii)", yscale="log")
during.set_title(f"{CLONES:,} clones pass the Earth")
shown = after.scatter(result.a[3:][missed], result.e[3:][missed], **dots)
after.plot(orbit["a"], orbit["e"], "k+", markersize=12, label="all of them, before")
after.set(xlabel="a (au)", ylabel="e", title="Their orbits a year later")
for axes in (during, after):
    axes.legend()
figure.colorbar(
    shown, label="closest distance (Earth radii)", ticks=[1, 3, 10, 30], format="%g"
).minorticks_off()
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "clone_cloud.png", dpi=100)

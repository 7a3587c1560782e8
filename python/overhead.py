"""Measures what `integrate` adds to the library's own stepping, for 10⁶ bodies and 1,000 steps."""

import time

import kickdrift

STEPS, ROUNDS = 1000, 5

for law, kind, dt in [("kepler", "cloud", 0.01), ("galaxy", "disc", 0.5)]:
    x, v = (part.astype("float32") for part in kickdrift.generate(kind, 10**6))
    system = kickdrift.System(x, v, forces=law, dt=dt)
    stepping, added = [], []
    # The two are timed apart, since the difference of two long runs would be mostly noise.
    for _ in range(ROUNDS):
        start = time.perf_counter()
        system.step(STEPS)
        middle = time.perf_counter()
        kickdrift.integrate(x, v, forces=law, dt=dt, steps=0)
        stepping.append(middle - start)
        added.append(time.perf_counter() - middle)
    fraction = min(added) / min(stepping)
    print(f"{law}: {min(added):.3f} s added to {min(stepping):.3f} s of stepping, {fraction:.1%}")

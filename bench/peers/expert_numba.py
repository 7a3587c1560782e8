"""The fastest rival found: a cache-blocked float32 leapfrog in numba, with fast-math and its own log.

It has one fixed force and makes no promise about bits.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import float32 as f
from numba import njit, types
from numba.extending import intrinsic

from match import Array, Match, Runner
from orbits import COMMON_LAWS, MANY_BODIES, STEPS, Orbits

BLOCK = 512
Real = Any  # a float32 inside compiled code
FAST: dict[str, Any] = {"fastmath": True, "error_model": "numpy"}


@intrinsic
def bits_of(_context: object, _value: object) -> tuple[object, Callable[..., object]]:
    return types.int32(types.float32), lambda c, b, _, a: b.bitcast(a[0], c.get_value_type(types.int32))


@intrinsic
def float_of(_context: object, _value: object) -> tuple[object, Callable[..., object]]:
    return types.float32(types.int32), lambda c, b, _, a: b.bitcast(a[0], c.get_value_type(types.float32))


@njit(inline="always", **FAST)
def log(u: Real) -> Real:
    """e ln 2 + 2 atanh((m - 1)/(m + 1)) for u = m 2^e. Unlike libm's log, it vectorises."""
    i = bits_of(u)
    e = np.int32(np.int32(i - 0x3F3504F3) >> 23)
    m = float_of(np.int32(i - (e << 23)))
    t = (m - f(1)) / (m + f(1))
    p = t * t
    return f(e) * f(math.log(2)) + t * (
        f(2) + p * (f(2 / 3) + p * (f(2 / 5) + p * (f(2 / 7) + p * f(2 / 9))))
    )


@njit(inline="always", **FAST)
def kepler(x: Real, y: Real, z: Real) -> tuple[Real, Real, Real]:
    q = f(1) / math.sqrt(x * x + y * y + z * z)
    k = -q * q * q
    return k * x, k * y, k * z


@njit(inline="always", **FAST)
def galaxy(x: Real, y: Real, z: Real) -> tuple[Real, Real, Real]:
    rho2, s2 = x * x + y * y, z * z + f(0.28 * 0.28)
    r2 = rho2 + z * z
    over_r, over_s = f(1) / math.sqrt(r2), f(1) / math.sqrt(s2)
    r, height = r2 * over_r, f(3) + s2 * over_s
    q = f(1) / math.sqrt(rho2 + height * height)
    disc = f(0.306) * q * q * q
    rb, rh = r + f(1), r + f(15.62)
    both = f(1) / (rb * rh)
    ib, ih = both * rh, both * rb
    k = over_r * (f(0.0225) * ib * ib + f(2.43) * over_r * over_r * (log(rh * f(1 / 15.62)) - r * ih))
    return -(disc + k) * x, -(disc + k) * y, -(disc * height * over_s + k) * z


def leapfrog(law: Callable[..., tuple[Real, Real, Real]]) -> Callable[[Array, Real, int], None]:
    @njit(**FAST)
    def block(x: Array, y: Array, z: Array, vx: Array, vy: Array, vz: Array, dt: Real, steps: int) -> None:
        for i in range(len(x)):
            x[i] += f(0.5) * dt * vx[i]
            y[i] += f(0.5) * dt * vy[i]
            z[i] += f(0.5) * dt * vz[i]
        for n in range(steps):
            h = dt if n < steps - 1 else f(0.5) * dt
            for i in range(len(x)):
                px, py, pz = x[i], y[i], z[i]
                ax, ay, az = law(px, py, pz)
                ux, uy, uz = vx[i] + dt * ax, vy[i] + dt * ay, vz[i] + dt * az
                x[i], y[i], z[i], vx[i], vy[i], vz[i] = px + h * ux, py + h * uy, pz + h * uz, ux, uy, uz

    @njit(**FAST)
    def run(w: Array, dt: Real, steps: int) -> None:
        for b in range(len(w)):
            block(w[b, 0], w[b, 1], w[b, 2], w[b, 3], w[b, 4], w[b, 5], dt, steps)

    return run


def aligned_blocks(rows: Array) -> Array:
    raw = np.empty(rows.size + 16, np.float32)
    blocks = raw[-raw.ctypes.data % 64 // 4 :][: rows.size].reshape(-1, 6, BLOCK)
    blocks[:] = rows.reshape(-1, BLOCK, 6).transpose(0, 2, 1)
    return blocks


def _match(orbits: Orbits) -> Match:
    step = leapfrog({"kepler": kepler, "galaxy": galaxy}[orbits.law])
    rows, dt = np.hstack([orbits.x, orbits.v]), np.float32(orbits.dt)

    def run(blocks: Array) -> Array:
        step(blocks, dt, STEPS)
        return blocks

    def positions(blocks: Array) -> Array:
        return blocks[:, :3].transpose(0, 2, 1).reshape(-1, 3)

    runner = Runner("float32", lambda: aligned_blocks(rows), run, positions)
    return orbits.match("expert_numba", runner, "position-verlet")


def matches() -> list[Match]:
    return [_match(Orbits(law, MANY_BODIES)) for law in COMMON_LAWS]

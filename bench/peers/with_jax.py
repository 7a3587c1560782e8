"""JAX in float32: the whole run as one compiled loop, with the fast-math flags that `run` sets."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from formulas import acceleration
from match import Match, Runner, fastest
from orbits import COMMON_LAWS, STEPS, Orbits

BODIES = 16384
TILES = (2048, BODIES)
Vector = Any  # three axes, as a tuple of arrays or as one array: XLA fuses the two differently


def _add(base: Vector, factor: float, change: Vector) -> Vector:
    return jax.tree.map(lambda old, rate: old + factor * rate, base, change)


def _runner(orbits: Orbits, pack: Callable[[Any], Vector], tile: int) -> Runner:
    law, dt = acceleration(orbits.law, jnp), orbits.dt

    def step(_: int, state: tuple[Vector, Vector]) -> tuple[Vector, Vector]:
        x, v = state
        v = _add(v, dt, pack(law(*x)))
        return _add(x, dt, v), v

    def run_tile(columns: jax.Array) -> jax.Array:
        x, v = pack(columns[:3]), pack(columns[3:])
        x, v = jax.lax.fori_loop(0, STEPS, step, (_add(x, dt / 2, v), v))
        return jnp.stack([*_add(x, -dt / 2, v), *v])

    run = jax.jit(lambda tiles: jax.lax.map(run_tile, tiles))
    tiles = jnp.asarray(orbits.columns("float32").reshape(6, -1, tile).transpose(1, 0, 2))
    return Runner(
        "float32",
        lambda: tiles,
        lambda start: run(start).block_until_ready(),
        lambda end: np.asarray(end)[:, :3].transpose(0, 2, 1).reshape(-1, 3),
    )


def _match(orbits: Orbits) -> Match:
    packings: list[Callable[[Any], Vector]] = [tuple, jnp.stack]
    runner = fastest([_runner(orbits, pack, tile) for pack in packings for tile in TILES])
    return orbits.match("JAX", runner, "position-verlet")


def matches() -> list[Match]:
    return [_match(Orbits(law, BODIES)) for law in COMMON_LAWS]

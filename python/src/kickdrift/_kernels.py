"""Steps in place on your own float32 or float64 arrays, with accelerations that you supply."""

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Floats, address, numbers, one_or_each, packed
from ._library import lib


def _apply(kernel: str, updated: dict[str, Floats], a: ArrayLike, dt: ArrayLike) -> None:
    accelerations, v = numbers("a", a), updated["v"]
    for name, array in updated.items():
        if not isinstance(array, np.ndarray) or not array.flags.writeable or not numbers(name, array).ndim:
            raise ValueError(f"{name} is changed in place, so it must be a writeable NumPy array")
        if array.shape != accelerations.shape:
            raise ValueError(f"{name} has the shape {array.shape}, and a has {accelerations.shape}")
    if {array.dtype for array in updated.values()} not in ({np.dtype("float32")}, {np.dtype("float64")}):
        raise ValueError(f"{' and '.join(updated)} must be all float32 or all float64")
    if "x" in updated and np.shares_memory(updated["x"], v):
        raise ValueError("x and v must not overlap")
    if any(np.may_share_memory(array, accelerations) for array in updated.values()):
        accelerations = accelerations.copy()

    steps = one_or_each("dt", dt, len(v)).astype(v.dtype)
    if steps.ndim:
        steps = np.repeat(steps, v[:1].size)
    operands = [packed(array, v.dtype) for array in (*updated.values(), accelerations)]
    function = getattr(lib, f"kdk_{kernel}_f64" if v.dtype == np.float64 else f"kdk_{kernel}")
    function(v.size, *(address(array) for array in operands), address(steps), steps.size)
    for array, result in zip(updated.values(), operands, strict=False):
        if result is not array:
            array[...] = result


def symplectic_euler(x: Floats, v: Floats, a: ArrayLike, dt: ArrayLike) -> None:
    """v += a dt; x += v dt. dt is a number, or one for each row."""
    _apply("symplectic_euler", {"x": x, "v": v}, a, dt)


def kick_drift(x: Floats, v: Floats, a: ArrayLike, dt: ArrayLike) -> None:
    """The first half of a Verlet step: v += a (0.5 dt); x += v dt."""
    _apply("kick_drift", {"x": x, "v": v}, a, dt)


def kick(v: Floats, a: ArrayLike, dt: ArrayLike) -> None:
    """The second half of a Verlet step, with the new accelerations: v += a (0.5 dt)."""
    _apply("kick", {"v": v}, a, dt)

"""A result's values by the names of their columns in a file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]


def axis_names(dimension: int) -> tuple[list[str], list[str]]:
    """Those of the position, and those of the velocity."""
    if dimension <= 3:
        return [*"xyz"[:dimension]], [f"v{axis}" for axis in "xyz"[:dimension]]
    return [f"x{axis}" for axis in range(dimension)], [f"v{axis}" for axis in range(dimension)]


def state_columns(x: NDArray[Any], v: NDArray[Any] | None) -> Columns:
    positions, velocities = axis_names(x.shape[-1])
    columns = {name: x[..., axis] for axis, name in enumerate(positions)}
    if v is not None:
        columns |= {name: v[..., axis] for axis, name in enumerate(velocities)}
    return columns


def frame_columns(t: NDArray[Any], x: NDArray[Any], v: NDArray[Any] | None) -> Columns:
    """Of the shape (frames, bodies)."""
    shape = x.shape[:2]
    snapshot, body_index = np.arange(shape[0])[:, None], np.arange(shape[1])
    columns = {"snapshot": snapshot, "body_index": body_index, **state_columns(x, v), "t": t[:, None]}
    return {name: np.broadcast_to(values, shape, subok=True) for name, values in columns.items()}

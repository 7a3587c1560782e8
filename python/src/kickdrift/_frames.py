"""Fills a trajectory from the frames of a file or of a running job."""

import numpy as np
from numpy.typing import DTypeLike

from ._table import FrameTable
from ._trajectory import Trajectory


def empty_trajectory(table: FrameTable, frames: int, dtype: DTypeLike) -> Trajectory:
    x = np.empty((frames, table.bodies, table.dimension), dtype)
    return Trajectory(np.full(frames, np.nan), x, np.empty_like(x) if table.has_velocity else None)


def copy_rows(table: FrameTable, frame: int, bodies: range, trajectory: Trajectory, place: int) -> None:
    state = table.numbers(frame, bodies, table.state_columns)
    trajectory.x[place, bodies.start : bodies.stop] = state[:, : table.dimension]
    if table.has_velocity:
        trajectory.v[place, bodies.start : bodies.stop] = state[:, table.dimension :]
    if bodies.start == 0:
        trajectory.t[place] = table.time(frame)

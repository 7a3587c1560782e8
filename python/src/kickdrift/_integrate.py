"""A whole run in one call."""

from collections.abc import Iterable
from ctypes import c_int, c_int64
from typing import Required, TypedDict, Unpack

from numpy.typing import ArrayLike

from ._arguments import doubles, number
from ._force import ForceLike
from ._library import lib
from ._progress import Progress
from ._result import Result
from ._system import System
from ._trajectory import Trajectory


class Settings(TypedDict, total=False):
    """The keywords of `System`, for type checkers."""

    dt: Required[ArrayLike]
    forces: ForceLike | Iterable[ForceLike]
    t0: ArrayLike
    method: str
    precision: str | None
    backend: str
    threads: int
    track: str | Iterable[str]
    stop_beyond: float | None
    stop_within: float | None
    box: ArrayLike | None
    boundary: str | None
    tolerance: float | None
    max_halvings: int | None


def _sample_to_the_end(system: System, at: ArrayLike, until: float | None, progress: Progress) -> Trajectory:
    times = doubles("at", at)
    if not times.size:
        raise ValueError("at holds no times")
    last = times.flat[-1]
    end = last if until is None else number("until", until)
    if ((end - last) * system.dt < 0).any():
        raise ValueError(f"the sample time {last} is past the end of the run, {end}")
    trajectory = system.record_at(times, progress=progress)
    system.step_to(end, progress=end != last and progress)
    return trajectory


def _record_to(system: System, until: float, every: int, progress: Progress) -> Trajectory:
    dt, steps = set(system.dt.tolist()), c_int64()
    if len(dt) != 1:
        raise ValueError("`every` with `until` needs bodies that share one dt; give the sample times as `at`")
    lib.kdk_steps_to(system.t, dt.pop(), number("until", until), steps, c_int())
    trajectory = system.record(steps.value, every=every, progress=progress)
    system.step_to(until)
    return trajectory


def integrate(
    x: ArrayLike,
    v: ArrayLike | None = None,
    *,
    steps: int | None = None,
    until: float | None = None,
    every: int | None = None,
    at: ArrayLike | None = None,
    progress: Progress = False,
    **settings: Unpack[Settings],
) -> Result:
    """Steps the bodies x and v, of shape (n, dim), and leaves those arrays as they are.

    steps, until: the end, as a number of steps or as a time.
    every: records the start and every so many steps in the result's trajectory.
    at: records these times instead. `until` is then the last of them, unless it is given.
    progress: True for a bar, or a function that gets the part that is done, from 0 to 1.
    settings: dt, and any of forces, t0, method, precision, backend, threads, track, stop_beyond,
        stop_within, box, boundary, tolerance and max_halvings. See `System`.
    """
    if steps is not None and (until is not None or at is not None):
        raise ValueError("give the run in `steps` or in times (`until`, `at`), not both")
    if every is not None and at is not None:
        raise ValueError("record either `every` so many steps or `at` given times, not both")
    if steps is None and until is None and at is None:
        raise ValueError("a run needs an end: give `steps` or `until`")

    system, trajectory = System(x, v, **settings), None
    if at is not None:
        trajectory = _sample_to_the_end(system, at, until, progress)
    elif until is not None and every is not None:
        trajectory = _record_to(system, until, every, progress)
    elif until is not None:
        system.step_to(until, progress=progress)
    elif steps is not None and every is not None:
        trajectory = system.record(steps, every=every, progress=progress)
    elif steps is not None:
        system.step(steps, progress=progress)
    return Result(system, trajectory)

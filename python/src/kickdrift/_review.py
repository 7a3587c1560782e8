"""The warnings that end a job, for a run that is none."""

from ctypes import byref
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT64, doubles, integer
from ._exceptions import warn
from ._io_library import io, pointer_type
from ._library import Field, decoded, listed
from ._system import System

# A review costs as much as a few hundred fixed steps.
_FEW_BODIES, _MANY_STEPS = 4096, 2000


def is_worth_reviewing(system: System, steps: int | None, end: ArrayLike) -> bool:
    if len(system) <= _FEW_BODIES or system.is_adaptive or ("set_tolerance", None) in system._calls:
        return True
    if steps is not None:
        return integer("steps", steps, INT64) >= _MANY_STEPS
    first_time, first_dt = (system._handle.get_one(field) for field in (Field.TIME, Field.DT))
    return bool(np.any(np.abs(doubles("at", end) - first_time) >= _MANY_STEPS * abs(first_dt)))


class Review:
    def __init__(self, system: System) -> None:
        self._handle, self._pointer = system._handle, pointer_type("kdk_review_destroy")()
        self._handle.run(partial(io().kdk_review_begin, byref(self._pointer)))

    def end(self) -> None:
        self._handle.run(lambda _system: io().kdk_review_end(self._pointer))
        for message in listed(partial(io().kdk_review_warning, self._pointer)):
            warn(decoded(message))

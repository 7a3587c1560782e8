"""A Python function as a force."""

from collections.abc import Callable
from ctypes import byref, c_void_p
from typing import Any

import numpy as np
from numpy.ctypeslib import as_array
from numpy.typing import ArrayLike

from ._arguments import Doubles, numbers
from ._force import Force, Law
from ._library import READS_TIME, READS_VELOCITY, Callback, ForcePointer, lib
from ._runner import Runner

Acceleration = Callable[..., ArrayLike]
CArray = Any  # a ctypes pointer, which is false if it is NULL


def _rows(axes: CArray, shape: tuple[int, int]) -> Doubles:
    return np.stack([as_array(axes[axis], shape[:1]) for axis in range(shape[1])], axis=1)


class _Function(Law):
    def __init__(self, function: Acceleration, flags: int) -> None:
        self._function, self._flags = function, flags
        self.name = self.reference = getattr(function, "__name__", type(function).__name__)

    def _evaluate(self, shape: tuple[int, int], t: CArray, x: CArray, v: CArray) -> Doubles:
        extras = {}
        if v:
            extras["v"] = _rows(v, shape)
        if t:
            extras["t"] = as_array(t, shape[:1]).reshape(-1, 1).copy()
        a = numbers(f"the result of {self.name}", self._function(_rows(x, shape), **extras))
        if a.shape != shape:
            raise ValueError(f"{self.name} must return the shape of x, {shape}, but returned {a.shape}")
        return a.astype(np.float64)

    def open_for(self, runner: Runner) -> c_void_p:
        guard = runner.guard

        def fill(
            _context: None, count: int, dimension: int, t: CArray, x: CArray, v: CArray, a: CArray
        ) -> None:
            try:
                values = self._evaluate((count, dimension), t, x, v)
            except BaseException as failure:
                guard.fail(failure)
                values = np.full((count, dimension), np.nan)  # so that these bodies cannot pass for sound
            for axis in range(dimension):
                as_array(a[axis], (count,))[:] = values[:, axis]

        name, callback, made = self.name.encode(), Callback(fill), ForcePointer()
        lib.kdk_force_create(byref(made), name, self._flags, callback, None)
        runner.callbacks.append((name, callback, made))
        return made


def callback_force(
    function: Acceleration, *, reads_time: bool = False, reads_velocity: bool = False
) -> Force:
    """Makes a force of `function(x)`, which returns the accelerations of a block of m bodies.

    x is float64, of shape (m, dim). With the flags the function also gets the keywords `v`, of that shape,
    and `t`, of shape (m, 1). This is slow and outside the bit contract; `compile_force` is neither.
    """
    if not callable(function):
        raise ValueError(f"a callback force needs a function, not {function!r}")
    return Force(_Function(function, READS_TIME * reads_time | READS_VELOCITY * reads_velocity), {})

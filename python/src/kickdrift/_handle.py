"""Owns one kdk_system: its memory, its lock, and the exceptions of the Python code that it calls."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import byref, c_int
from dataclasses import dataclass, field
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from ._arguments import Doubles, Floats, address, integer, packed, text
from ._library import VECTOR_FIELDS, Cancelled, Field, SystemPointer, lib
from ._progress import RESUME_WATCHER, Progress, Report, reporter, watcher


@dataclass
class _Guard:
    lock: threading.Lock = field(default_factory=threading.Lock)
    running: bool = False
    failures: list[BaseException] = field(default_factory=list)


@dataclass
class _Memory:
    """The base of a view, which keeps the system alive."""

    __array_interface__: dict[str, Any]
    owner: "Handle"


class Handle:
    def __init__(self, shape: tuple[int, int], precision: str) -> None:
        self.shape = shape
        self.count, self.dimension = shape
        self.precision = precision
        self.dtype = np.dtype(np.float32 if precision == "float32" else np.float64)
        self.guard = _Guard()
        self.callbacks: list[object] = []  # which must outlive the system
        self.pointer = SystemPointer()

    @classmethod
    def create(cls, count: int, dimension: int, precision: str) -> "Handle":
        code = c_int()
        lib.kdk_precision_parse(text("precision", precision), byref(code))
        handle = cls((count, dimension), precision)
        lib.kdk_system_create(byref(handle.pointer), count, integer("the dimension", dimension), code)
        return handle

    def empty_twin(self) -> "Handle":
        """A handle for the library to put a copy of this system in."""
        twin = Handle(self.shape, self.precision)
        if self.callbacks:  # a copy calls the same functions, which report to this guard
            twin.guard, twin.callbacks = self.guard, list(self.callbacks)
        return twin

    def __reduce__(self) -> NoReturn:
        raise TypeError("a System cannot be pickled: send its arguments, and the bytes of System.save()")

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
        """Calls a function of the library on the system, from one thread at a time."""
        self._refuse_if_running()
        with self.guard.lock:
            return function(self.pointer, *arguments)

    def run(self, function: Callable[..., None], *arguments: object, progress: Progress = False) -> None:
        """The same for a function that evaluates forces, which may take long and call Python code."""
        self._refuse_if_running()
        with reporter(progress) as report:
            if not self.callbacks:
                self._run(function, arguments, report, [])
                return
            # On the main thread, Ctrl-C would be raised inside a force's callback, and be lost there.
            interruptions: list[BaseException] = []
            with ThreadPoolExecutor(1) as worker:
                try:
                    worker.submit(self._run, function, arguments, report, interruptions).result()
                except BaseException as interruption:
                    interruptions.append(interruption)
                    raise

    def _refuse_if_running(self) -> None:
        if self.guard.running:
            raise RuntimeError(
                "this System is in the middle of a run: until it ends, only cancel() is allowed"
            )

    def _run(
        self,
        function: Callable[..., None],
        arguments: tuple[object, ...],
        report: Report | None,
        failures: list[BaseException],
    ) -> None:
        with self.guard.lock:
            watching = watcher(report, failures)
            next(watching)
            lib.kdk_system_observe(self.pointer, RESUME_WATCHER, watching)
            try:
                self.guard.running, self.guard.failures = True, failures
                function(self.pointer, *arguments)
            except (Cancelled, ValueError):
                if not failures:
                    raise
            finally:
                self.guard.running, self.guard.failures = False, []
            if failures:
                raise failures[0]

    def get(self, which: Field) -> Doubles:
        values = np.empty(self.shape if which in VECTOR_FIELDS else self.count)
        evaluates_forces = Field.ACCELERATION <= which <= Field.ENERGY
        (self.run if evaluates_forces else self.call)(
            lib.kdk_system_get, which, 0, self.count, address(values)
        )
        values.flags.writeable = False  # writing to this copy would look like a change to the system
        return values

    def set(self, which: Field, values: NDArray[Any]) -> None:
        self.call(lib.kdk_system_set, which, 0, self.count, address(packed(values, np.float64)))

    def state(self, which: Field) -> Floats:
        """Positions or velocities: a view, except in compensated precision, where each is a sum of two."""
        if self.precision == "compensated":
            return self.get(which)
        first, last = (self.call(lib.kdk_system_view, which, axis) for axis in (0, self.dimension - 1))
        axis_stride = (last - first) // max(self.dimension - 1, 1)
        layout = {
            "version": 3,
            "data": (first, False),
            "shape": self.shape,
            "typestr": self.dtype.str,
            "strides": (self.dtype.itemsize, axis_stride),
        }
        return np.asarray(_Memory(layout, self))

    def set_state(self, which: Field, values: NDArray[Any]) -> None:
        if self.precision != "compensated" and np.can_cast(values.dtype, self.dtype):
            self.state(which)[...] = values
        else:
            self.set(which, values)  # the library rounds, and refuses what overflows

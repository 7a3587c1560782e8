"""Owns one kdk_system, and moves arrays into it and out of it."""

from collections.abc import Callable
from ctypes import POINTER, byref, c_double, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from typing import Any
from weakref import ref

import numpy as np
from numpy.typing import NDArray

from ._arguments import Doubles, Floats, address, integer, packed, text
from ._crossings import Crossings, crossings_of
from ._library import OUTPUT_BODY, VECTOR_FIELDS, Field, SystemPointer, decoded, lib, listed
from ._progress import RESUME_WATCHER
from ._runner import Runner


@dataclass(eq=False)
class Memory:
    """The base of a view, which keeps the memory's owner alive."""

    __array_interface__: dict[str, Any]
    owner: object


class Handle(Runner):
    def __init__(self, shape: tuple[int, int], precision: str) -> None:
        super().__init__(SystemPointer())
        self.shape = shape
        self.count, self.dimension = shape
        self.precision = precision
        self.dtype = np.dtype(np.float32 if precision == "float32" else np.float64)
        self.keeps_accelerations = False
        self._views: set[ref[Memory]] = set()

    @classmethod
    def create(cls, count: int, dimension: int, precision: str) -> "Handle":
        code = c_int()
        lib.kdk_precision_parse(text("precision", precision), byref(code))
        handle = cls((count, dimension), precision)
        lib.kdk_system_create(byref(handle.pointer), count, integer("the dimension", dimension), code)
        return handle

    def empty_clone(self) -> "Handle":
        """A handle for the library to put a copy of this system in."""
        clone = Handle(self.shape, self.precision)
        clone.succeed(self)
        clone.keeps_accelerations = self.keeps_accelerations
        return clone

    def _observe(self, watching: object) -> None:
        lib.kdk_system_observe(self.pointer, RESUME_WATCHER, watching)

    def _warning(self, index: int) -> bytes | None:
        message: bytes | None = lib.kdk_system_warning(self.pointer, index)
        return message

    def output_names(self) -> list[str]:
        outputs = listed(lambda index: self.call(lib.kdk_system_output, index))
        return [decoded(output.contents.name) for output in outputs]

    def output_dimensions(self) -> dict[str, str]:
        outputs = (one.contents for one in listed(lambda index: self.call(lib.kdk_system_output, index)))
        return {decoded(output.name): decoded(output.dimension) for output in outputs if output.dimension}

    def output(self, name: str) -> NDArray[Any]:
        """Doubles, or integers if they are indices of bodies."""
        values = np.empty(self.count)
        self.call(lib.kdk_system_get_output, text("a name", name), 0, self.count, address(values))
        outputs = (one.contents for one in listed(lambda index: self.call(lib.kdk_system_output, index)))
        if any(one.kind == OUTPUT_BODY and decoded(one.name) == name for one in outputs):
            values = values.astype(np.intp)
        values.flags.writeable = False
        return values

    def crossings(self) -> Crossings:
        def copy(system: c_void_p) -> Crossings:
            count, first = c_size_t(), POINTER(c_double)()
            lib.kdk_system_crossings(system, byref(count), byref(first))
            shape = count.value, 2 + 2 * self.dimension
            rows = np.ctypeslib.as_array(first, shape) if count.value else np.empty(shape)
            return crossings_of(rows, self.dimension, not lib.kdk_system_is_first_order(system), self.dtype)

        found: Crossings = self.call(copy)
        return found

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
        strides = self.dtype.itemsize, axis_stride
        data = first, self.keeps_accelerations
        return self._view(data=data, shape=self.shape, typestr=self.dtype.str, strides=strides)

    def status_codes(self) -> NDArray[np.uint8]:
        first = self.call(lib.kdk_system_view, Field.STATUS, 0)
        return self._view(data=(first, True), shape=(self.count,), typestr="|u1")

    def _view(self, **layout: object) -> NDArray[Any]:
        memory = Memory({"version": 3, **layout}, self)
        # No WeakSet, since Ctrl-C would be lost if it landed in that one's Python code.
        self._views.add(ref(memory, self._views.discard))
        return np.asarray(memory)

    def refuse_writeable_views(self) -> None:
        views = filter(None, (view() for view in list(self._views)))
        if not all(view.__array_interface__["data"][1] for view in views):
            raise BufferError(
                "a write through a view such as `x` would go unnoticed: delete those views first"
            )

    def recount(self, needed: int, function: Callable[..., None], *arguments: object) -> None:
        """Calls a function that needs room for so many bodies, and may change their number."""

        def change(system: c_void_p) -> None:
            if needed > lib.kdk_system_room(system) and self._views:
                raise BufferError(
                    f"room for {needed} bodies would move the memory that views such as `x` still show: "
                    "delete them first, or call `reserve` before you take any"
                )
            function(system, *arguments)
            self.count = lib.kdk_system_count(system)
            self.shape = self.count, self.dimension

        self.call(change)

    def set_state(self, which: Field, values: NDArray[Any]) -> None:
        # An error estimate has to hear of it, and so do kept accelerations.
        is_unwatched = not (self.keeps_accelerations or self.call(lib.kdk_system_is_adaptive))
        if is_unwatched and self.precision != "compensated" and np.can_cast(values.dtype, self.dtype):
            self.state(which)[...] = values
        else:
            self.set(which, values)  # the library rounds, and refuses what overflows

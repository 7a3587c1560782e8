"""kickdrift.h for ctypes. A call that returns a kdk_status raises if it fails."""

import ctypes
from collections.abc import Callable, Iterator
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_uint,
    c_uint64,
    c_void_p,
)
from enum import IntEnum
from functools import partial
from itertools import count, takewhile
from types import MethodType
from typing import Any

from ._exceptions import Cancelled
from ._installation import load_library


class Field(IntEnum):
    POSITION = 0
    VELOCITY = 1
    TIME = 2
    DT = 3
    STATUS = 4
    ACCELERATION = 5
    RATE = 6
    POTENTIAL_ENERGY = 7
    ENERGY = 8


VECTOR_FIELDS = (Field.POSITION, Field.VELOCITY, Field.ACCELERATION, Field.RATE)
READS_TIME, READS_VELOCITY, PER_AXIS = 1, 2, 4
LAW_ACCELERATION = 0
ALL_AXES = -1
MAX_DIMENSION = 64
_EXCEPTIONS: dict[int, type[Exception]] = {1: Cancelled, 4: MemoryError}


def _members(kind: type, names: str) -> list[tuple[str, type]]:
    return [(name, kind) for name in names.split()]


# The library may append to these, so they are only ever reached through its pointers.
class MethodInfo(ctypes.Structure):
    _fields_ = _members(c_char_p, "name aliases description source") + _members(
        c_int, "order evaluations symplectic"
    )


class ParameterInfo(ctypes.Structure):
    _fields_ = _members(c_char_p, "name dimension description") + _members(
        c_double, "default minimum maximum"
    )


class PluginInfo(ctypes.Structure):
    _fields_ = (
        _members(ctypes.c_uint32, "abi_version size")
        + _members(c_char_p, "name description formula")
        + _members(ctypes.c_uint32, "kind flags min_dimension max_dimension")
    )


class OutputInfo(ctypes.Structure):
    _fields_ = _members(c_char_p, "name")


_AXES = POINTER(POINTER(c_double))
Callback = CFUNCTYPE(None, c_void_p, c_size_t, c_int, POINTER(c_double), _AXES, _AXES, _AXES)
Observer = CFUNCTYPE(c_int, ctypes.py_object, c_double)
NameVisitor = CFUNCTYPE(None, ctypes.py_object, c_char_p)

_STATUS = object()
_POINTER = c_void_p
_BODIES = (c_size_t, c_size_t, _POINTER)  # first, count, values
_KICK = (_STATUS, c_size_t, _POINTER, _POINTER, _POINTER, c_size_t)
_KICK_AND_DRIFT = (_STATUS, c_size_t, _POINTER, _POINTER, _POINTER, _POINTER, c_size_t)

# The result, then the arguments.
_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "error_message": (c_char_p,),
    "version": (c_char_p,),
    "steps_to": (_STATUS, c_double, c_double, c_double, POINTER(c_int64), POINTER(c_int)),
    "symplectic_euler": _KICK_AND_DRIFT,
    "symplectic_euler_f64": _KICK_AND_DRIFT,
    "kick_drift": _KICK_AND_DRIFT,
    "kick_drift_f64": _KICK_AND_DRIFT,
    "kick": _KICK,
    "kick_f64": _KICK,
    "precision_parse": (_STATUS, c_char_p, _POINTER),
    "backend_name": (c_char_p, c_size_t),
    "body_status_name": (c_char_p, c_int),
    "method_at": (POINTER(MethodInfo), c_size_t),
    "force_open": (_STATUS, _POINTER, c_char_p),
    "force_create": (_STATUS, _POINTER, c_char_p, c_uint, Callback, _POINTER),
    "force_close": (None, _POINTER),
    "force_describe": (POINTER(PluginInfo), _POINTER),
    "force_parameter": (POINTER(ParameterInfo), _POINTER, c_size_t),
    "force_path": (c_char_p, _POINTER),
    "force_check_value": (_STATUS, _POINTER, c_char_p, c_double),
    "force_list": (_STATUS, NameVisitor, ctypes.py_object),
    "system_create": (_STATUS, _POINTER, c_size_t, c_int, c_int),
    "system_copy": (_STATUS, _POINTER, _POINTER),
}
# The same, without the system that each takes first.
_SYSTEM_FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "destroy": (None,),
    "set": (_STATUS, c_int, *_BODIES),
    "get": (_STATUS, c_int, *_BODIES),
    "view": (_POINTER, c_int, c_int),
    "generate": (_STATUS, c_char_p, c_uint64, c_uint64),
    "set_column": (_STATUS, c_char_p, *_BODIES),
    "attach_force": (_STATUS, _POINTER),
    "set_parameter": (_STATUS, c_size_t, c_char_p, c_double),
    "bind_parameter": (_STATUS, c_size_t, c_char_p, c_char_p),
    "set_method": (_STATUS, c_char_p),
    "set_backend": (_STATUS, c_char_p),
    "set_threads": (_STATUS, c_int),
    "set_time": (_STATUS, c_double),
    "set_dt": (_STATUS, c_double),
    "track": (_STATUS, c_char_p),
    "stop_beyond": (_STATUS, c_double),
    "stop_within": (_STATUS, c_double),
    "set_walls": (_STATUS, c_int, c_double, c_double, c_char_p),
    "set_tolerance": (_STATUS, c_double, c_int),
    "prepare": (_STATUS,),
    "check_range": (_STATUS,),
    "step": (_STATUS, c_int64),
    "step_to": (_STATUS, c_double),
    "sample": (_STATUS, c_double, _POINTER),
    "record_size": (_STATUS, c_size_t, _POINTER),
    "record": (_STATUS, c_int64, c_int64, _POINTER, _POINTER, _POINTER),
    "record_at": (_STATUS, c_size_t, _POINTER, _POINTER, _POINTER),
    "observe": (None, Observer, ctypes.py_object),
    "cancel": (None,),
    "time": (c_double,),
    "steps": (c_int64,),
    "body_steps": (c_double,),
    "method": (c_char_p,),
    "backend": (c_char_p,),
    "force_backend": (c_char_p, c_size_t),
    "threads": (c_int,),
    "is_first_order": (c_int,),
    "conserves_energy": (c_int,),
    "source_energy": (_STATUS, _POINTER),
    "digest": (c_uint64,),
    "saved_size": (c_size_t,),
    "save": (_STATUS, *_BODIES),
    "saved_layout": (c_char_p,),
    "restore_from": (_STATUS, c_char_p, *_BODIES, c_size_t),
    "warning": (c_char_p, c_size_t),
    "output": (POINTER(OutputInfo), c_size_t),
    "get_output": (_STATUS, c_char_p, *_BODIES),
}

lib = load_library()


def decoded(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def listed(entry_at: Callable[[int], Any]) -> Iterator[Any]:
    """The entries of one of the library's lists, which end with NULL."""
    return takewhile(bool, map(entry_at, count()))


def _owning_pointer(release: Callable[[c_void_p], None]) -> type[c_void_p]:
    # __del__ is made of built-ins, because Ctrl-C would be lost if it landed in a finalizer's Python code.
    return type("OwningPointer", (c_void_p,), {"__del__": property(partial(MethodType, release))})


def _raise_failure(status: int, *_call: object) -> None:
    if status:
        raise _EXCEPTIONS.get(status, ValueError)(decoded(lib.kdk_error_message()))


def _declare(name: str, result: object, *arguments: type) -> None:
    function = getattr(lib, f"kdk_{name}")
    function.argtypes = arguments
    function.restype = c_int if result is _STATUS else result
    if result is _STATUS:
        function.errcheck = _raise_failure


for _name, _signature in _FUNCTIONS.items():
    _declare(_name, *_signature)
for _name, (_result, *_arguments) in _SYSTEM_FUNCTIONS.items():
    _declare(f"system_{_name}", _result, _POINTER, *_arguments)

SystemPointer = _owning_pointer(lib.kdk_system_destroy)
ForcePointer = _owning_pointer(lib.kdk_force_close)

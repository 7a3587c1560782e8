"""An event in the library's notation."""

import os
from ctypes import create_string_buffer
from pathlib import Path

import numpy as np

from ._arguments import text
from ._force import Force
from ._io_library import io
from ._quantities import is_quantity, split
from ._units import Units, is_measure

_EVENT_SIZE = 8192
_Surface = str | os.PathLike[str] | Force
Event = _Surface | tuple[_Surface, str]


def _value_text(name: str, value: object) -> str:
    if is_measure(value):
        return value
    number, unit = split(name, value) if is_quantity(value) else (value, "")
    if not isinstance(number, np.ndarray) or number.ndim:
        raise ValueError(f"{name} must be one number, since all bodies share an event")
    return f"{number.item()} {unit}".strip()


def _law_text(name: str, law: Force) -> str:
    head, separator = (law._law.expression, "; ") if law._law.expression else (law.path, ":")
    if head is None:
        raise ValueError(
            f"{name} cannot be a Python function: give a formula, or build a KDK_EVENT with compile_force"
        )
    pairs = ",".join(f"{key}={_value_text(f'{key} of {name}', value)}" for key, value in law.values.items())
    return f"{head}{separator}{pairs}" if pairs else str(head)


def event_text(name: str, event: Event) -> bytes:
    if isinstance(event, tuple):
        if event[1:] not in (("up",), ("down",)):
            raise ValueError(f'{name} must be an event, or a pair of one and "up" or "down", not {event!r}')
        return b"%s:%s" % (event_text(name, event[0]), event[1].encode())
    if isinstance(event, os.PathLike):
        event = str(Path(event).absolute())  # Path drops a leading "./"
    return text(name, _law_text(name, event) if isinstance(event, Force) else event)


def without_values(event: object) -> object:
    surface = event[0] if isinstance(event, tuple) else event
    if not isinstance(surface, Force):
        return event
    return None if surface._law.expression else Force(surface._law, {})  # a checkpoint holds a formula


def plain_event(units: Units | None, name: str, event: Event | None) -> bytes | None:
    """For libkickdrift, which knows no units."""
    if event is None or units is None:
        return None if event is None else event_text(name, event)
    plain = create_string_buffer(_EVENT_SIZE)
    io().kdk_units_event(text("units", units), event_text(name, event), plain)
    return plain.value

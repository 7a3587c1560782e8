"""Turns keywords into the JSON description of a job."""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from ._arguments import INT64, FileName, doubles, file_name, integer, number, numbers, text
from ._catalog import Setting, settings_of, wants_float64
from ._data import History, Table
from ._events import Event, event_text
from ._force import Force
from ._inputs import Inputs
from ._io_library import io
from ._units import has_measure

Description = dict[str, Any]
VERSION = 1
_NO_KEYWORDS = {"version", "bodies", "generate", "plot", "columns", "range", "color"}


def _text(encoded: bytes) -> str | dict[str, list[int]]:
    try:
        return encoded.decode()
    except UnicodeDecodeError:
        return {"bytes": list(encoded)}


def _name(key: str, value: str) -> object:
    return _text(text(key, value))


def _file(key: str, value: FileName) -> object:
    return _text(file_name(key, value))


def _whole(key: str, value: int) -> int:
    return integer(key, value, INT64)


def _names(key: str, value: str | list[str]) -> object:
    return [_name(key, name) for name in ([value] if isinstance(value, str) else value)] or None


def _times(key: str, value: list[float]) -> object:
    return doubles(key, value).tolist()


def _box(key: str, value: list[float]) -> object:
    """JSON has no infinity, so an open side is null."""
    walls = np.atleast_2d(doubles(key, value))
    is_open = walls == [-np.inf, np.inf] if walls.shape[-1] == 2 else False
    return np.where(is_open, np.array(None), walls).tolist()


def _event(key: str, value: Event) -> object:
    return _text(event_text(key, value))


# How a value of each kind is written. The library checks it.
_WRITERS: dict[str, Callable[[str, Any], object]] = {
    "switch": lambda _key, value: bool(value),
    "count": _whole,
    "number": number,
    "positive": number,
    "name": _name,
    "names": _names,
    "file": _file,
    "event": _event,
    "times": _times,
    "box": _box,
}


@cache
def job_keys() -> dict[str, Setting]:
    return settings_of(io().kdk_key_at)


def _written(key: str, value: Any) -> object:  # noqa: ANN401
    """The library converts a value that carries a unit."""
    if not job_keys()[key].dimension or not has_measure(value):
        return _WRITERS[job_keys()[key].kind](key, value)
    if key != "box":
        return value
    box = value if isinstance(value[0], list | tuple) else [value]
    return [
        [None if wall == (np.inf if side else -np.inf) else wall for side, wall in enumerate(walls)]
        for walls in box
    ]


def keys_of(keywords: Mapping[str, object]) -> Description:
    return {key: _written(key, value) for key, value in keywords.items() if value is not None}


def force_entry(force: Force) -> Description:
    return {"name": _name("a force's name", force._law.reference)}


def description_of(inputs: Inputs, forces: list[Force], keywords: Mapping[str, Any]) -> Description:
    """Adds to the inputs a column for each per-body array among the forces and the keywords."""

    def quantity(name: str, value: Any) -> object:  # noqa: ANN401
        written = value._reference if isinstance(value, Table | History) else inputs.quantity(name, value)
        return _name(name, written) if isinstance(written, str) else written

    entries = [
        force_entry(force)
        | {"parameters": {key: quantity(key, value) for key, value in force.values.items()}}
        for force in forces
    ]
    for key in keywords.keys() - (job_keys().keys() - _NO_KEYWORDS):
        raise TypeError(f"unexpected keyword argument {key!r}")
    others = {key: value for key, value in keywords.items() if value is not None}
    for key in others.keys() & {"dt", "t0"} if "output" not in others else ():
        others[key] = inputs.merged(key, others[key])
    quantities = {
        key: quantity(key, others.pop(key))
        for key, setting in job_keys().items()
        if setting.kind == "quantity" and key in others
    }
    if "tolerance" in others and number("tolerance", others["tolerance"]) == 0:  # as for a System
        del others["tolerance"]
    if others.get("precision") is None and not wants_float64(others.get("method")):
        others["precision"] = inputs.precision
    return {"version": VERSION, "forces": entries} | quantities | keys_of(others | {"bodies": inputs.file})


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return _file("a file's name", value)
    if isinstance(value, np.ndarray | np.generic):
        return numbers("a description", value).tolist()
    raise ValueError(f"a description cannot hold {value!r}")


def as_json(description: Mapping[str, Any]) -> bytes:
    def member(key: str) -> str:
        try:
            return f"{json.dumps(key)}: {json.dumps(description[key], allow_nan=False, default=_plain)}"
        except ValueError as reason:
            raise ValueError(f"{key}: {reason}") from None

    return f"{{{', '.join(map(member, description))}}}".encode()

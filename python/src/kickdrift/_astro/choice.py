"""Chooses the units of a run that has Quantities but no `units`, and refuses what would be ambiguous."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from .._arguments import is_column_name
from .._catalog import SETTINGS
from .._events import event_values
from .._force import Force
from .._force_units import has_quantities, own_units, unitless_values
from .._quantities import Unit, is_quantity, quantities_in, spelled
from .._read import is_from_a_file
from .._units import DIMENSIONS, Units

_CURE = 'say what bare numbers are in, as with units="kpc,Myr"'
_TIMES = ("until", "at", "dt", "t0", *(key for key, setting in SETTINGS.items() if setting.dimension == "T"))
_SCALED = re.compile(r"(^|,) *\d")


def is_in_quantities(x: object, v: object, forces: list[Force], keywords: Mapping[str, Any]) -> bool:
    among_keywords = quantities_in([*map(keywords.get, DIMENSIONS)])
    return is_quantity(x) or is_quantity(v) or bool(among_keywords) or any(map(has_quantities, forces))


def unit_of_time(keywords: Mapping[str, Any]) -> Unit | None:
    times = quantities_in([keywords.get(key) for key in _TIMES])
    return next((time.unit for time in times if time.unit.is_equivalent("s")), None)


def _is_bare(value: object) -> bool:
    """Zero and infinity are the same in any unit. Text is a column's name, or has a unit of its own."""
    if isinstance(value, list | tuple):
        return any(map(_is_bare, value))
    if value is None or isinstance(value, str) or is_quantity(value):
        return False
    array = np.asarray(value)
    return array.dtype.kind in "fiu" and bool((np.isfinite(array) & (array != 0)).any())


def _refuse_bare(values: Mapping[str, object]) -> None:
    for name, value in values.items():
        if _is_bare(value):
            raise ValueError(f"the bodies have units, but {name} has none: give it one, or {_CURE}")


def _of_the_bodies(x: Any, v: Any, keywords: Mapping[str, Any]) -> Units:  # noqa: ANN401
    si = Units("m,s")
    si.factor(spelled(x.unit), "L", "x")
    if is_quantity(v):
        si.factor(spelled(v.unit), "L/T", "v")
    time = unit_of_time(keywords)
    return Units(f"{spelled(x.unit)},{spelled(time) if time else spelled(v.unit) if is_quantity(v) else 's'}")


def _columns_read(forces: list[Force], keywords: Mapping[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Each that has a dimension, with any units that its reader declares."""
    yield from ((keywords[key][1:], None) for key in DIMENSIONS if is_column_name(keywords.get(key)))
    for force in forces:
        implicit = {name: f"@{name}" for name in list(force.parameters)[:1] if force._law.has_sources}
        for name, value in (implicit | force.values).items():
            if is_column_name(value) and force._dimension(name) != "1":
                yield value[1:], own_units(force)


def _refuse_bare_columns(units: Units, forces: list[Force], keywords: Mapping[str, Any]) -> None:
    columns = keywords.get("extra_columns") or {}
    for read, declared in _columns_read(forces, keywords):
        names = [read] if read in columns else [name for name in columns if name.lower() == read.lower()]
        if declared != units:
            _refuse_bare({f"the column {name}": columns[name] for name in names[:1]})


def _declared(forces: list[Force]) -> Units | None:
    """Those of the models, which were chosen for the run, or else of the laws. They must agree."""
    models = [force for force in forces if force._values_in]
    declared = {units: force for force in models or forces if (units := own_units(force))}
    if len(declared) > 1:
        each = " and ".join(f"{force.name} is in {units}" for units, force in declared.items())
        raise ValueError(f"{each}: choose the run's with `units`")
    return next(map(Units, declared), None)


def chosen_units(x: object, v: object, forces: list[Force], keywords: Mapping[str, Any]) -> Units:
    """Those of the forces, so that the bits are those of the run in bare numbers; or else the bodies'."""
    declared = _declared(forces)
    if is_quantity(x) or is_quantity(v):
        for name, part in (("x", x), ("v", v)):
            if part is not None and not is_quantity(part) and (name == "x" or _is_bare(part)):
                raise ValueError(f"only one of x and v has a unit: give {name} one too, or {_CURE}")
        _refuse_bare({key: keywords.get(key) for key in DIMENSIONS} | event_values(keywords))
        for force in (force for force in forces if not own_units(force)):
            if force.path is None:
                raise ValueError(f"the function {force.name} takes and gives bare numbers: {_CURE}")
            _refuse_bare(dict(unitless_values(force)))
        units = declared if declared and not _SCALED.search(declared) else _of_the_bodies(x, v, keywords)
        _refuse_bare_columns(units, forces, keywords)
        return units
    if declared:
        return declared
    if is_from_a_file(x):
        raise ValueError("an array or a table carries units, but no force declares any: give `units`")
    raise ValueError(
        f"a value carries units, but the bodies and the forces have none: give x and v some, or {_CURE}"
    )

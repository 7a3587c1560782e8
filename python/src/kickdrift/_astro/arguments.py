"""Turns the arguments of `integrate` or `System` into bare numbers in one system of units."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .._extras import package_of
from .._force import Force
from .._force_lists import as_forces
from .._force_units import has_units, in_units, own_units
from .._quantities import quantities_in, split
from .._read import is_from_a_file
from .._units import DIMENSIONS, Units, plain
from .bodies import unpacked
from .choice import chosen_units, is_in_quantities, unit_of_time
from .result_units import ResultUnits, UnitsOfResult, units_of_state
from .sky import Sky


@dataclass(frozen=True)
class Arguments:
    """x and v keep their units. Only Quantities make `result_units`."""

    x: Any
    v: Any
    forces: list[Force]
    keywords: dict[str, Any]
    result_units: UnitsOfResult | None = None


def _as_text(value: Any) -> Any:  # noqa: ANN401
    """Quantities, in lists or arrays, as a job's description has them."""
    if not quantities_in(value):
        return value
    if isinstance(value, list | tuple) or value.ndim:
        return [*map(_as_text, value)]
    number, unit = split("a Quantity", value)
    return f"{float(number)!r} {unit}" if np.isfinite(number) else float(number)


def _fits_a_description(forces: list[Force], keywords: Mapping[str, Any]) -> bool:
    """False where there is a table, or an array for the bodies, to convert."""
    single: list[Any] = [keywords.get(key) for key in DIMENSIONS.keys() - {"at", "box"}]
    single += [value for force in forces for value in force.values.values()]
    return not (
        any(quantities_in(value) and (isinstance(value, list | tuple) or value.ndim) for value in single)
        or any(table.units for force in forces for table in force._tables())
        or any(force._values_in for force in forces)
    )


def in_run_units(x: Any, v: Any, given: Mapping[str, Any]) -> Arguments:  # noqa: ANN401
    keywords = dict(given)
    orbit = x if package_of(x) == "galpy" else None
    x, v, sky = unpacked(x, v, keywords.pop("sky_frame", None))
    forces = as_forces(keywords.pop("forces", ()), right_handed=sky is not None, orbit=orbit)
    in_quantities = is_in_quantities(x, v, forces, keywords)
    wanted = units_of_state(x, v) | ({"T": time} if (time := unit_of_time(keywords)) else {})
    result_units = partial(ResultUnits, wanted=wanted, sky=sky or Sky()) if sky or in_quantities else None
    # The library cannot know that a model's values are in other units than its laws' defaults.
    if not (result_units or any(has_units(force) or force._values_in for force in forces)):
        return Arguments(x, v, forces, keywords)

    were_given = keywords.get("units") is not None
    job_can_choose = (
        is_from_a_file(x) and not were_given and (in_quantities or not any(map(own_units, forces)))
    )
    if job_can_choose and _fits_a_description(forces, keywords):
        forces = [force._with({key: _as_text(one) for key, one in force.values.items()}) for force in forces]
        keywords |= {key: _as_text(keywords[key]) for key in DIMENSIONS.keys() & keywords.keys()}
        return Arguments(x, v, forces, keywords, result_units)
    units = Units(keywords["units"]) if were_given else chosen_units(x, v, forces, keywords)
    for key, dimension in DIMENSIONS.items():
        if quantities_in(keywords.get(key)):
            keywords[key] = plain(units, key, keywords[key], dimension)
    if not were_given:  # a law that declares units then has its bare values in those
        forces = [replace(force, _values_in=own_units(force)) for force in forces]
    return Arguments(
        x, v, [in_units(force, units) for force in forces], keywords | {"units": units}, result_units
    )

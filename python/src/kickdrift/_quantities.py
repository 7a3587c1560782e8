"""Takes astropy's Quantities apart, into numbers and a unit that the library reads."""

import sys
from ctypes import create_string_buffer
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import numbers, text
from ._io_library import UNIT_SIZE, io

Quantity = Any  # astropy is optional, and has no types
Unit = Any


def is_quantity(value: object) -> bool:
    """A table's column with a unit is one too. There can be none until astropy has been imported."""
    units = sys.modules.get("astropy.units")
    return units is not None and isinstance(getattr(value, "unit", None), units.UnitBase)


def bare(value: Any) -> Any:  # noqa: ANN401
    return value.value if is_quantity(value) else value


def quantities_in(value: object) -> list[Quantity]:
    if isinstance(value, list | tuple) and "astropy.units" in sys.modules:
        return [found for item in value if type(item) is not float for found in quantities_in(item)]
    return [value] if is_quantity(value) else []


def joined(name: str, value: Any) -> Any:  # noqa: ANN401
    """One Quantity for a list of them, and anything else as it is."""
    if not isinstance(value, list | tuple) or not quantities_in(value):
        return value
    items = [joined(name, item) for item in value]
    if not all(map(is_quantity, items)):
        raise ValueError(f"{name} has a unit for some of its values, but not for all")
    try:
        return np.stack([numbers(name, item.value) * item.unit for item in items])
    except ValueError as reason:
        raise ValueError(f"{name} is no array of one kind of quantity: {reason}") from None


def _written(unit: Unit) -> str:
    """With every digit of its scale, which astropy's own formats round."""
    parts = [
        f"{base.name}{'' if power == 1 else power}"
        for base, power in zip(unit.bases, unit.powers, strict=True)
    ]
    return " ".join([repr(float(unit.scale))] * (unit.scale != 1 or not parts) + parts)


def _has_whole_powers(unit: Unit) -> bool:
    return all(power % 1 == 0 for power in unit.powers)


def _is_known(unit: str) -> bool:
    try:
        io().kdk_units_spell(b"m,s", text("a unit", unit), create_string_buffer(UNIT_SIZE))
    except ValueError:
        return False
    return True


def spelled(unit: Unit) -> str:
    """By name, so that kpc stay kpc to the bit. One that the library lacks, such as a mile, is put in SI."""
    # gala names the units of a simulation by their definitions, which are no single words.
    if not all(base.name.isidentifier() for base in unit.bases):
        bases = [
            base if base.name.isidentifier() else getattr(base, "represents", base) for base in unit.bases
        ]
        unit = sys.modules["astropy.units"].CompositeUnit(unit.scale, bases, unit.powers)
    named = _written(unit)
    if _has_whole_powers(unit) and _is_known(named):
        return named
    try:
        in_si = unit.decompose()
    except ValueError:  # a name that astropy does not know either
        return named
    if not _has_whole_powers(in_si):
        raise ValueError(f"the unit {unit} has a fractional power of a length, a time or a mass")
    return _written(in_si) if _is_known(_written(in_si)) else named


def split(name: str, value: Quantity) -> tuple[NDArray[Any], str]:
    return numbers(name, value.value), spelled(value.unit)


def powers_of(unit: Unit) -> tuple[float, float, float, float]:
    """Of L, T, M and Q. An angle is a pure number."""
    in_si = unit.decompose()
    own = {base.name: float(power) for base, power in zip(in_si.bases, in_si.powers, strict=True)}
    length, time, mass, current = (own.get(name, 0) for name in ("m", "s", "kg", "A"))
    return length, time - current, mass, current

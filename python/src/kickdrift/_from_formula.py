"""Forces from formulas, which the library parses and interprets."""

import ctypes
import re
import sys
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from ctypes import byref, c_char_p, create_string_buffer
from functools import cached_property
from pathlib import Path

from ._arguments import text
from ._compile import compile_force
from ._data import as_history
from ._force import Force, NativeLaw, ValueLike
from ._library import Dimension, ForcePointer, decoded, lib
from ._quantities import powers_of, quantities_in
from ._units import Units, is_measure


class Formula(NativeLaw):
    """given: for each value its dimension, "" if that is unknown, or None if it is a bare number."""

    expression: str

    def __init__(self, kind: str, expression: str, given: dict[str, str | None]) -> None:
        self._kind, self.expression, self._given = kind, expression, given
        declarations = (name if its is None else f"{name}[{its}]" for name, its in given.items())
        whole = text("a formula", "; ".join([expression, *declarations]))
        lib.kdk_force_parse(byref(pointer := ForcePointer()), kind.encode(), whole)
        super().__init__(pointer)
        self.reference = self.name

    def __reduce__(self) -> tuple[type["Formula"], tuple[object, ...]]:
        return Formula, (self._kind, self.expression, self._given)

    def taking(self, values: Mapping[str, object]) -> "Formula":
        found = {name: _dimension_of(values[name]) for name in values if name in self.parameters}
        given = self._given | {name: its for name, its in found.items() if its is not None}
        return self if given == self._given else Formula(self._kind, self.expression, given)

    def entry(self) -> dict[str, object]:
        """A job gets its values as bare numbers, so it has to be told what they were."""
        dimensions = {name: its for name, its in self._given.items() if its and name in self.parameters}
        return {self._kind: self.expression} | ({"dimensions": dimensions} if dimensions else {})

    @cached_property
    def path(self) -> Path | None:  # type: ignore[override]
        lib.kdk_force_source(self._pointer, byref(source := c_char_p()))
        try:
            return compile_force(decoded(source.value)).path
        finally:
            ctypes.CDLL(None).free(source)


def _as_python_reads(word: re.Match[str]) -> str:
    """Python normalizes a keyword's name, as from the micro sign to mu."""
    return unicodedata.normalize("NFKC", word[0]) if word[0].isidentifier() else word[0]


def _expression(formula: object) -> str:
    if isinstance(formula, str):
        return re.sub(r"\w+", _as_python_reads, " ".join(formula.split()))
    if isinstance(formula, list | tuple):
        return ", ".join(map(_expression, formula))
    if isinstance(formula, int | float):
        return str(formula)
    if "sympy" in sys.modules:  # which is optional, and slow to import
        from ._sympy import printed

        if written := printed(formula):
            return written
    raise ValueError(f"a formula is a string or a SymPy expression, not {type(formula).__name__}")


def _dimension_of(value: object) -> str | None:
    if not is_measure(value) and (history := as_history(value)):
        units = {name.lower(): unit for name, unit in history.table.units.items()}
        value = (unit := units.get(history.column.lower())) and f"1 {unit}"
    if is_measure(value):
        with suppress(ValueError):
            Units("m,s").value(value, "M")
            return "M"
    for quantity in quantities_in(value)[:1]:
        dimension = Dimension(*map(round, powers_of(quantity.unit)))  # its value refuses a fractional power
        return decoded(lib.kdk_dimension_format(create_string_buffer(64), dimension))
    return "" if isinstance(value, str) else None


def _parsed(kind: str, formula: object, values: Mapping[str, ValueLike]) -> Force:
    for name in values:
        if not name.isidentifier():
            raise ValueError(f"{name!r} cannot be a parameter's name: call it something else")
    return Force(Formula(kind, _expression(formula), dict.fromkeys(sorted(values))), {}).with_values(**values)


def from_potential(formula: object, /, **values: ValueLike) -> Force:
    """The force of a potential per unit mass, as in `from_potential("-gm / (r + c)", gm=1, c=2)`.

    formula: a string, which is parsed and never run, or a SymPy expression. It is in x, y, z and t, the
        spherical and cylindrical radii r and R, and parameters.
    values: one for each parameter, as for `force`.
    """
    return _parsed("potential", formula, values)


def from_acceleration(formula: object, /, **values: ValueLike) -> Force:
    """The same for an acceleration, as in `from_acceleration("-k*vx, -k*vy - g", k=0.1, g=9.8)`.

    formula: one component for each of the bodies' 1 to 3 axes, separated by commas or in a list or a matrix.
        They may use vx, vy and vz too.
    """
    return _parsed("acceleration", formula, values)

"""The C source of the law for a potential or an acceleration."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import sympy
from sympy import Expr

from .._quantities import powers_of, quantities_in
from .._units import Units, is_measure
from .dimensions import ACCELERATION, POTENTIAL, dimensions_of, of_quantities
from .helpers import helpers_of
from .lowering import pull_of
from .names import TIME, VELOCITY, Names
from .parse import components, expression
from .printing import c_string, refuse_unprintable, statements

Values = Mapping[str, Any]
_MOST_PARAMETERS = 32
_OF_ANY_FORCE = ("center", "pattern_speed")


def _parameters(names: Names, given: list[str]) -> list[sympy.Symbol]:
    for name in given:
        if name not in names.used and name not in _OF_ANY_FORCE:
            raise ValueError(f"{name} was given a value, but the formula has no such name")
    if len(names.used) > _MOST_PARAMETERS:
        raise ValueError(f"a law can have {_MOST_PARAMETERS} parameters: write the others as numbers")
    return [names.used[name] for name in sorted(names.used)]


def _powers(value: object) -> Mapping[str, float] | None:
    """Of a Quantity, or of text that is a mass."""
    if is_measure(value):
        with suppress(ValueError):
            Units("m,s").value(value, "M")
            return {"L": 0, "T": 0, "M": 1, "Q": 0}
    return next((powers_of(found.unit) for found in quantities_in(value)), None)


def _dimensions(
    parameters: list[sympy.Symbol], values: Values, pull: list[Expr], potential: Expr | None
) -> list[str] | None:
    """Quantities settle what the formula leaves open. If they do not fit it, loading them says which."""
    powers = {one: own for one in parameters if (own := _powers(values[one.name]))}
    bare = [one for one in parameters if one not in powers and not isinstance(values[one.name], str)]
    of_pull = [(part, ACCELERATION) for part in pull]
    # A potential such as log(r) is off by a constant only.
    demands = [of_pull] if potential is None else [[*of_pull, (potential, POTENTIAL)], of_pull]
    for given in of_quantities(parameters, powers, bare, of_pull):
        for known in demands:
            if (found := dimensions_of(parameters, known + given)) is not None:
                return found
    return None


def _declaration(parameters: list[sympy.Symbol], dimensions: list[str] | None) -> str:
    if dimensions is None:  # it has a bare constant, which holds in one system of units only
        return f"KDK_DIMENSIONLESS();\n{_declaration(parameters, ['1'] * len(parameters))}"
    entries = ",\n               ".join(
        f'({symbol.name}, "{dimension}", KDK_REQUIRED, KDK_ANY, "as in the formula")'
        for symbol, dimension in zip(parameters, dimensions, strict=True)
    )
    return f"KDK_PARAMETERS({entries});" if entries else "KDK_NO_PARAMETERS();"


def _source(text: str, names: Names, values: Values, pull: list[Expr], potential: Expr | None) -> str:
    parameters = _parameters(names, list(values))
    everything = sympy.Tuple(*pull, potential or 0)
    for part in everything:
        refuse_unprintable(part)
    dimensions = _dimensions(parameters, values, pull, potential)

    traits = ["KDK_SPATIAL" if len(pull) == 3 else f"KDK_DIMENSION({len(pull)})"]
    traits += ["KDK_READS_TIME"] * everything.has(TIME) + ["KDK_READS_VELOCITY"] * everything.has(*VELOCITY)
    targets = {f"a[{axis}] =": part for axis, part in enumerate(pull)}
    functions = f"KDK_ACCELERATION(a, x, v, t, p)\n{{\n{statements(targets, parameters)}}}\n"
    if potential is not None:
        functions += f"\nKDK_POTENTIAL(x, t, p)\n{{\n{statements({'return': potential}, parameters)}}}\n"
    return (
        "#include <kickdrift/law.h>\n\n"
        f'KDK_LAW("formula", {" | ".join(traits)}, "A force from a formula", {c_string(text)});\n'
        f"{_declaration(parameters, dimensions)}\n\n"
        f"{helpers_of(functions)}{functions}"
    )


def _shown(formula: object) -> str:
    if isinstance(formula, list | tuple | sympy.MatrixBase | sympy.NDimArray):
        return ", ".join(map(_shown, formula))
    return " ".join(str(formula).split())


def potential_law(formula: Any, values: Values) -> str:  # noqa: ANN401
    given, parts = list(values), components(formula)
    if len(parts) != 1:
        raise ValueError(f"a potential is one expression, not {len(parts)}: see from_acceleration")
    names = Names(3, given)
    potential = expression(parts[0], names)
    refuse_unprintable(potential)
    if potential.has(*VELOCITY):
        raise ValueError("a potential cannot depend on the velocity: use from_acceleration")
    return _source(f"Phi = {_shown(formula)}", names, values, pull_of(potential), potential)


def acceleration_law(formula: Any, values: Values) -> str:  # noqa: ANN401
    given, parts = list(values), components(formula)
    if not 1 <= len(parts) <= 3:
        raise ValueError(f"an acceleration has one component for each of 1 to 3 axes, not {len(parts)}")
    names = Names(len(parts), given)
    pull = [expression(part, names) for part in parts]
    return _source(f"a = {_shown(formula)}", names, values, pull, None)

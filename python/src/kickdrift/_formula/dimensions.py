"""Works out the dimensions of a formula's parameters, which solve a linear system."""

from collections.abc import Mapping

import sympy
from sympy import Expr, Symbol

from .lowering import SQUARES
from .names import POSITION, TIME, VELOCITY, Abs

# A dimension is written additively: a speed is LENGTH - DURATION.
_BASES = MASS, LENGTH, _CHARGE, DURATION = tuple(map(sympy.Dummy, "MLQT"))
ACCELERATION, POTENTIAL = LENGTH - 2 * DURATION, 2 * LENGTH - 2 * DURATION
_GM = LENGTH + POTENTIAL
Known = list[tuple[Expr, Expr]]  # expressions, with their dimensions
_OF_VARIABLES = {
    TIME: DURATION,
    **dict.fromkeys(POSITION, LENGTH),
    **dict.fromkeys(SQUARES, 2 * LENGTH),
    **dict.fromkeys(VELOCITY, LENGTH - DURATION),
}
_KEEPING = (sympy.Add, Abs, sympy.Abs, sympy.Min, sympy.Max)
_CANCELLING = (sympy.atan2, sympy.sign, sympy.core.relational.Relational)


def _dimension(expression: Expr, zeros: set[Expr]) -> Expr:
    """A parameter stands for its own dimension. Adds to `zeros` whatever must vanish."""

    def common(parts: list[Expr]) -> Expr:
        first, *others = (_dimension(part, zeros) for part in parts if part != 0)  # 0 has any dimension
        zeros.update(other - first for other in others)
        return first

    if not expression.free_symbols:
        return sympy.S.Zero
    if expression.is_Symbol:
        return _OF_VARIABLES.get(expression, expression)
    if expression.is_Mul:
        return sum(_dimension(factor, zeros) for factor in expression.args)
    if expression.is_Pow and expression.exp.is_number:
        return _dimension(expression.base, zeros) * sympy.Rational(float(expression.exp)).limit_denominator()
    if isinstance(expression, _KEEPING):
        return common(expression.args)
    if isinstance(expression, sympy.Piecewise):
        zeros.update([_dimension(piece.cond, zeros) for piece in expression.args])
        return common([piece.expr for piece in expression.args])
    if isinstance(expression, sympy.Heaviside):
        common(expression.args[:1])
    elif isinstance(expression, _CANCELLING):
        common(expression.args)
    else:
        zeros.update([_dimension(argument, zeros) for argument in expression.args])
    return sympy.S.Zero


def _written(dimension: Expr) -> str:
    """As laws declare it, such as L^3/T^2."""
    above: list[str] = []
    below: list[str] = []
    for unit in _BASES:
        if power := dimension.coeff(unit):
            size = str(abs(power)) if power.is_Integer else f"({abs(power)})"
            (above if power > 0 else below).append(unit.name + ("" if size == "1" else f"^{size}"))
    divisor = f"({' '.join(below)})" if len(below) > 1 else "".join(below)
    return (" ".join(above) or "1") + (f"/{divisor}" if below else "")


def _solved(parameters: list[Symbol], known: Known) -> dict[Symbol, Expr] | None:
    """The dimension of each, in terms of any later ones that are left open."""
    zeros: set[Expr] = set()
    for expression, dimension in known:
        if expression != 0:
            zeros.add(_dimension(expression, zeros) - dimension)
    unknowns = [*parameters, sympy.Dummy()]  # linsolve wants at least one, and an equation
    for solution in sympy.linsolve([*zeros, unknowns[-1]], unknowns):
        return dict(zip(parameters, solution[:-1], strict=True))
    return None


def _refuse_bare(bare: list[Symbol], masses: list[Symbol], solution: Mapping[Symbol, Expr]) -> None:
    for parameter in bare:
        for mass in filter(solution[parameter].has, masses):
            raise ValueError(
                f"{mass} is a mass with a unit, and could stand for G times it, so {parameter} needs one "
                "too: give a Quantity, such as astropy.constants.G, or one in u.one for a pure number"
            )


def of_quantities(
    parameters: list[Symbol], powers: Mapping[Symbol, Mapping[str, float]], bare: list[Symbol], known: Known
) -> list[Known]:
    """The ways to read the dimensions of the values, best first. A mass is G times it only if it must be."""
    given = {
        symbol: sum(base * sympy.Rational(own[base.name]).limit_denominator() for base in _BASES)
        for symbol, own in powers.items()
    }
    masses = [symbol for symbol, own in given.items() if own == MASS]
    others = [(symbol, own) for symbol, own in given.items() if own != MASS]
    in_order = sorted(parameters, key=lambda one: (one in masses, one in bare))
    if (solution := _solved(in_order, known + others)) is None:
        return [[]]
    _refuse_bare(bare, masses, solution)
    forced = [(mass, _GM if solution[mass] == _GM else MASS) for mass in masses]
    return [others + forced, others + [(mass, _GM) for mass in masses], []]


def dimensions_of(parameters: list[Symbol], known: Known) -> list[str] | None:
    """Those that give each expression its known dimension, or None if there are none.

    Where only a product is fixed, as in G*M, the earlier parameter takes all of it.
    """
    if (solution := _solved(parameters, known)) is None:
        return None
    return [
        _written(solution[one].xreplace(dict.fromkeys(parameters, 0)) + sympy.S.Zero) for one in parameters
    ]

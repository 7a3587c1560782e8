"""Prints lowered expressions in the vocabulary of <kickdrift/law.h>."""

import math

import sympy
from sympy import Expr

from .lowering import Narrow, Phase, lowered
from .names import POSITION, TIME, VELOCITY, unknown_function

_SAME_NAME = "sin cos asin acos atan atan2 sinh cosh tanh exp expm1 erf pow select"
_CONDITIONS = {
    "StrictLessThan": "({0} < {1})",
    "LessThan": "({0} <= {1})",
    "StrictGreaterThan": "({0} > {1})",
    "GreaterThan": "({0} >= {1})",
    "Equality": "({0} == {1})",
    "Unequality": "({0} != {1})",
    "Not": "(~{0})",
    "ITE": "(({0} & {1}) | (~{0} & {2}))",
}
_FORMS = {
    **{name: f"kdk_{name}({{all}})" for name in _SAME_NAME.split()},
    "log": "log_of_sum(0, {0})",
    "log1p": "log_of_sum(1, {0})",
    "Abs": "kdk_abs({0})",
    "Root": "kdk_sqrt({0})",
    "CubeRoot": "kdk_cbrt({0})",
    "PairedSine": "paired_sine({0})",
    "PairedCosine": "paired_cosine({0})",
    "sign": "kdk_select({0} > 0, 1, kdk_select({0} < 0, -1, 0))",
    "Heaviside": "kdk_select({0} > 0, 1, kdk_select({0} < 0, 0, {1}))",
    "Group": "{0}",
    "Times": "({0} * {1})",
    "Reciprocal": "(1 / {0})",
    **_CONDITIONS,
}
# These take any number of arguments, two at a time.
_FOLDS = {"Min": "kdk_min({}, {})", "Max": "kdk_max({}, {})", "And": "({} & {})", "Or": "({} | {})"}


def c_string(text: str) -> str:
    """A literal in which nothing can end the string or begin a trigraph."""
    plain = bytes(byte for byte in range(32, 127) if byte not in b'"\\?')
    written = text.encode(errors="replace")
    return '"' + "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in written) + '"'


def _double(number: Expr) -> str:
    try:
        value = float(number.evalf(30))
    except TypeError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"the formula has a part that is no finite real number: {number.evalf(5)}")
    return repr(value)


def _in_double(expression: Expr) -> str:
    if expression.is_number:
        return f"({_double(expression)})"
    if expression.is_Symbol:
        return "t" if expression == TIME else f"p.exact.{expression.name}"
    if expression.is_Pow:
        product = " * ".join([_in_double(expression.base)] * abs(int(expression.exp)))
        return f"({product})" if expression.exp > 0 else f"(1 / ({product}))"
    return f"({(' + ' if expression.is_Add else ' * ').join(sorted(map(_in_double, expression.args)))})"


def _sum(terms: tuple[Expr, ...]) -> str:
    taken, added = sympy.sift(terms, lambda term: term.as_coeff_Mul()[0].is_negative is True, binary=True)
    plus = " + ".join(sorted(map(_in_lanes, added)))
    return f"({' - '.join([plus, *sorted(_in_lanes(-term) for term in taken)]).lstrip()})"


def _in_lanes(expression: Expr) -> str:
    """Always bracketed, and in the order of its text, so that the rounding does not follow SymPy's order."""
    if expression.is_number:
        return f"kdk_splat({_double(expression)})"
    if expression.is_Symbol:
        return str(expression.name)
    if expression.is_Add:
        return _sum(expression.args)
    if expression.is_Mul and expression.args[0] == -1:
        return f"(-{_in_lanes(-expression)})"
    if expression.is_Mul:
        return f"({' * '.join(sorted(map(_in_lanes, expression.args)))})"
    if expression.is_Pow:  # SymPy has joined equal factors
        return f"({' * '.join([_in_lanes(expression.base)] * int(expression.exp))})"
    name, arguments = type(expression).__name__, [_in_lanes(argument) for argument in expression.args]
    if name in _FOLDS:
        folded, *others = sorted(arguments)
        for other in others:
            folded = _FOLDS[name].format(folded, other)
        return folded
    return _FORMS[name].format(*arguments, all=", ".join(arguments))


def _type_of(expression: Expr) -> str:
    """Spelt out, since a law is read as C, and for a GPU as C++."""
    return "kdk_mask" if type(expression).__name__ in {*_CONDITIONS, "And", "Or"} else "kdk_real"


def refuse_unprintable(expression: Expr) -> None:
    known = {*_FORMS, *_FOLDS, "Add", "Mul", "Pow", "tan", "Piecewise", "ExprCondPair"}
    for part in sympy.preorder_traversal(expression):
        if isinstance(part, sympy.DiracDelta):
            raise ValueError("the potential has a step, whose force is infinite: smooth it, as with tanh")
        if isinstance(part, sympy.Piecewise) and part.args[-1].cond != sympy.true:
            raise ValueError("a Piecewise needs a last piece whose condition is True")
        is_users_own = isinstance(part, sympy.core.function.AppliedUndef)
        if is_users_own or (part.args and type(part).__name__ not in known):
            raise unknown_function(type(part).__name__)


def statements(targets: dict[str, Expr], parameters: list[sympy.Symbol]) -> str:
    """The body of a function, in which each target, such as "a[0] =", is followed by its value."""
    values = sympy.Tuple(*lowered(list(targets.values())))
    leaves = {
        **{symbol: f"p.{symbol.name}" for symbol in parameters},
        **{symbol: f"x[{axis}]" for axis, symbol in enumerate(POSITION)},
        **{symbol: f"v[{axis}]" for axis, symbol in enumerate(VELOCITY)},
        **{part: f"kdk_narrow({_in_double(part.args[0])})" for part in values.atoms(Narrow)},
        **{part: f"kdk_phase(1, {_in_double(part.args[0])})" for part in values.atoms(Phase)},
    }
    values = values.xreplace({leaf: sympy.Symbol(code) for leaf, code in leaves.items()})
    shared, finals = sympy.cse(list(values), sympy.numbered_symbols("s"))
    lines = [f"{_type_of(value)} {name} = {_in_lanes(value)};" for name, value in shared]
    lines += [f"{target} {_in_lanes(value)};" for target, value in zip(targets, finals, strict=True)]
    return "".join(f"    {line}\n" for line in lines)

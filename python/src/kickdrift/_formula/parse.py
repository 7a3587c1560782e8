"""Reads a formula. SymPy's own parser would run a string as code, so this walks Python's syntax tree."""

import ast
import math
import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import sympy
from sympy import Expr

from .names import FUNCTIONS, Abs, Names, unknown_function


def _number(value: float) -> Expr:
    """Halves are exact, so that r**1.5 is a root. Other fractions would have SymPy factor huge integers."""
    if not math.isfinite(value):
        raise OverflowError
    is_exact = abs(value) < 2**53 and 2 * value == int(2 * value)
    return sympy.Rational(int(2 * value), 2) if is_exact else sympy.Float(float(value))


def _power(base: Expr, exponent: Expr) -> Expr:
    if exponent.is_number and abs(exponent) > 1024:  # SymPy would work out every digit of 9**9**9
        raise OverflowError
    return base**exponent


_OPERATORS: dict[type[ast.AST], Callable[..., Expr]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_COMPARISONS = {ast.Lt: sympy.Lt, ast.LtE: sympy.Le, ast.Gt: sympy.Gt, ast.GtE: sympy.Ge}


def _condition(node: ast.AST, names: Names) -> Expr:
    match node:
        case ast.Compare(left, tests, others) if all(type(test) in _COMPARISONS for test in tests):
            sides = pairwise(_value(side, names) for side in (left, *others))
            return sympy.And(*(_COMPARISONS[type(test)](*next(sides)) for test in tests))
        case ast.BoolOp(joint, parts):
            join = sympy.And if isinstance(joint, ast.And) else sympy.Or
            return join(*(_condition(part, names) for part in parts))
    raise ValueError(f"{ast.unparse(node)!r} is no condition: use <, <=, > or >=, joined by `and` or `or`")


def _value(node: ast.AST, names: Names) -> Expr:
    match node:
        case ast.Constant(int(value) | float(value)) if not isinstance(value, bool):
            return _number(value)
        case ast.Name(name):
            return names[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(operand, names))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_value(left, names), _value(right, names))
        case ast.IfExp(test, chosen, other):
            return sympy.Piecewise(
                (_value(chosen, names), _condition(test, names)), (_value(other, names), True)
            )
        case ast.Call(callee, arguments, []):
            if (name := ast.unparse(callee)) not in FUNCTIONS:
                raise unknown_function(name)
            function, counts = FUNCTIONS[name]
            if len(arguments) not in counts:
                raise ValueError(f"{ast.unparse(node)!r} has the wrong number of arguments for {name}")
            return function(*(_value(argument, names) for argument in arguments))
    raise ValueError(
        f"a formula cannot hold {ast.unparse(node)!r}: it has numbers, names, + - * / **, functions, "
        "and `a if condition else b`"
    )


def _trees(text: str) -> list[ast.AST]:
    if "#" in text:  # which would hide the lines after it, once they are joined
        raise ValueError(f"a formula cannot hold a comment, but {text!r} has a #")
    try:
        tree = ast.parse(" ".join(text.replace("^", "**").split()), mode="eval").body
    except (SyntaxError, ValueError) as error:
        raise ValueError(f"cannot read the formula {text!r}: {error.args[0]}") from None
    return list(tree.elts) if isinstance(tree, ast.Tuple | ast.List) else [tree]


def components(formula: Any) -> list[ast.AST | Expr]:  # noqa: ANN401
    """One for each axis that the formula gives."""
    if isinstance(formula, str):
        return list(_trees(formula))
    if isinstance(formula, list | tuple | sympy.MatrixBase | sympy.NDimArray):
        return [component for part in formula for component in components(part)]
    if isinstance(formula, int | float):
        return [ast.Constant(formula)]
    if isinstance(formula, Expr):
        return [formula]
    raise ValueError(f"a formula is a string or a SymPy expression, not {type(formula).__name__}")


def expression(component: ast.AST | Expr, names: Names) -> Expr:
    """In our own real symbols."""
    try:
        if isinstance(component, ast.AST):
            return _value(component, names)
        given = component.replace(lambda part: isinstance(part, sympy.Derivative), lambda part: part.doit())
        given = given.replace(sympy.Abs, Abs)
        ours = {symbol: names[str(symbol)] for symbol in sorted(given.free_symbols, key=str)}
        return given.xreplace(ours | {number: _number(float(number)) for number in given.atoms(sympy.Float)})
    except OverflowError:
        raise ValueError("the formula has a number or an exponent that is too large") from None
    except TypeError as error:  # SymPy's, when it compares what is not real
        raise ValueError(f"the formula is not real: {error}") from None

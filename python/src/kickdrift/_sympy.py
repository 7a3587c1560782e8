"""Prints a SymPy expression in the language of formulas."""

import math

import sympy

_INFIX = {"Add": " + ", "Mul": " * ", "Pow": "**", "And": " and ", "Or": " or "}
_FORMS = {
    "Abs": "abs({all})",
    "Min": "min({all})",
    "Max": "max({all})",
    "Not": "(not {0})",
    "ITE": "({0} and {1} or not {0} and {2})",
    "Heaviside": "(1 if {0} > 0 else 0 if {0} < 0 else {1})",
}


def _number(number: sympy.Expr) -> str:
    try:
        value = float(number.evalf(30))
    except TypeError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"the formula has a part that is no finite real number: {number.evalf(5)}")
    written = repr(value).removesuffix(".0")
    return f"({written})" if value < 0 else written


def _printed(part: sympy.Basic) -> str:
    """Every operation is bracketed. The parser refuses a function that it lacks."""
    name = type(part).__name__
    if isinstance(part, sympy.Symbol):
        if not str(part).isidentifier():
            raise ValueError(f"{str(part)!r} cannot be a parameter's name: call the symbol something else")
        return str(part)
    if isinstance(part, sympy.core.function.AppliedUndef):
        raise ValueError(f"a formula cannot use the function {name!r}, which SymPy leaves undefined")
    if isinstance(part, sympy.Expr) and part.is_number:
        return _number(part)
    if isinstance(part, sympy.Piecewise):
        *pieces, last = part.args
        if last.cond != sympy.true:
            raise ValueError("a Piecewise needs a last piece whose condition is True")
        choices = "".join(f"{_printed(piece.expr)} if {_printed(piece.cond)} else " for piece in pieces)
        return f"({choices}{_printed(last.expr)})"
    operands = [*map(_printed, part.args)]
    if part.is_Relational or name in _INFIX:
        return f"({(_INFIX.get(name) or f' {part.rel_op} ').join(operands)})"
    return _FORMS.get(name, name + "({all})").format(*operands, all=", ".join(operands))


def printed(given: object) -> str | None:
    """None for anything but an expression, or a matrix or an array of them."""
    if isinstance(given, sympy.MatrixBase | sympy.NDimArray):
        return ", ".join(str(printed(part)) for part in given)
    if not isinstance(given, sympy.Expr):
        return None
    return _printed(given.replace(lambda part: isinstance(part, sympy.Derivative), lambda part: part.doit()))

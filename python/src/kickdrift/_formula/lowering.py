"""Arranges expressions as one would write a law by hand, in forms that SymPy cannot simplify back.

A product takes one division, a half power is a power of one root, what is the same for all bodies is grouped
for the compiler to hoist, and arithmetic on the time stays in double.
"""

from itertools import permutations

import sympy
from sympy import Add, Expr, Function, Mul, Pow, Rational

from .names import POSITION, TIME, VELOCITY

Group, Times, Reciprocal, Root, CubeRoot, Narrow, Phase, PairedSine, PairedCosine = map(
    Function,
    ["Group", "Times", "Reciprocal", "Root", "CubeRoot", "Narrow", "Phase", "PairedSine", "PairedCosine"],
)
SQUARES = tuple(sympy.Dummy(f"{axis}2", nonnegative=True) for axis in POSITION)
_MOST_MULTIPLIED = 64


def _varies(expression: Expr) -> bool:
    return bool(expression.has(*POSITION, *VELOCITY, *SQUARES))


def _is_arithmetic_on_time(expression: Expr) -> bool:
    def is_arithmetic(part: Expr) -> bool:
        if part.is_Pow and not part.is_number:
            return part.exp.is_Integer and abs(part.exp) <= _MOST_MULTIPLIED and is_arithmetic(part.base)
        return part.is_number or part.is_Symbol or ((part.is_Add or part.is_Mul) and all_are(part.args))

    def all_are(parts: tuple[Expr, ...]) -> bool:
        return all(map(is_arithmetic, parts))

    return expression.has(TIME) and not _varies(expression) and is_arithmetic(expression)


def _whole_power(base: Expr, exponent: int) -> Expr:
    if exponent == 1:
        return base
    half = _whole_power(base, exponent // 2)
    return Times(Times(half, half), base) if exponent % 2 else Times(half, half)


def _quotient(factors: list[Expr]) -> Expr:
    above: list[Expr] = []
    below: list[Expr] = []
    for factor in factors:
        base, exponent = factor.as_base_exp()
        if factor.is_number or not factor.is_Pow:
            above.append(_lowered(factor))
        elif exponent.is_Rational and exponent.q <= 3 and abs(exponent.p) <= _MOST_MULTIPLIED:
            root = {1: Add, 2: Root, 3: CubeRoot}[exponent.q](_lowered(base))
            (above if exponent > 0 else below).append(_whole_power(root, abs(exponent.p)))
        else:
            above.append(Function("pow")(_lowered(base), _lowered(exponent)))
    return Mul(*above, Reciprocal(Mul(*below)) if below else 1)


def _grouped(expression: Expr) -> Expr:
    return Group(expression) if expression.is_Add or expression.is_Mul else expression


def _angle(expression: Expr) -> Expr:
    """The part that grows with time is reduced in double, as in kx - omega t."""
    terms = Add.make_args(sympy.expand_mul(expression, deep=False) if expression.has(TIME) else expression)
    growing, others = sympy.sift(terms, _is_arithmetic_on_time, binary=True)
    return Phase(Add(*growing)) + _lowered(Add(*others)) if growing else _lowered(expression)


def _lowered(expression: Expr) -> Expr:
    if isinstance(expression, Expr) and expression.is_number:
        return expression
    if _is_arithmetic_on_time(expression):
        return Narrow(expression)
    if expression.is_Add or expression.is_Mul:
        varying, shared = sympy.sift(expression.args, _varies, binary=True)
        together = _lowered(expression.func(*shared)) if varying else None
        if expression.is_Add:
            return Add(*map(_lowered, varying or shared), 0 if together is None else _grouped(together))
        return Mul(_grouped(together), _quotient(varying)) if varying else _quotient(shared)
    if expression.is_Pow:
        return _quotient([expression])
    if isinstance(expression, sympy.sin | sympy.cos | sympy.tan):
        angle = _angle(expression.args[0])
        sine, cosine = Function("sin")(angle), Function("cos")(angle)
        return {sympy.sin: sine, sympy.cos: cosine, sympy.tan: sine * Reciprocal(cosine)}[expression.func]
    if isinstance(expression, sympy.log) and 1 in Add.make_args(expression.args[0]):
        return Function("log1p")(_lowered(expression.args[0] - 1))
    if isinstance(expression, sympy.Piecewise):
        chosen = _lowered(expression.args[-1].expr)
        for value, condition in reversed(expression.args[:-1]):
            chosen = Function("select")(_lowered(condition), _lowered(value), chosen)
        return chosen
    if expression.args:
        return Function(type(expression).__name__)(*map(_lowered, expression.args))
    return expression


def _is_mild(factor: Expr) -> bool:
    """A pure number such as 1 + r/rs, by which a divisor can grow without leaving the range."""
    calls = {call.func for call in factor.atoms(Function) if _varies(call)}
    return 1 in Add.make_args(factor) and calls <= {Root}


def _match_cubes(expressions: sympy.Tuple) -> sympy.Tuple:
    """Beside 1/r³, 1/(r²b) is r/(r³b), so that the two can share a division."""
    for part in sorted(expressions.atoms(Reciprocal), key=str):
        for square in filter(_varies, Mul.make_args(part.args[0])):
            cube, rest = _whole_power(Root(square), 3), part.args[0] / square
            if rest.is_Add and _is_mild(rest) and expressions.has(Reciprocal(cube)):
                return _match_cubes(expressions.xreplace({part: Root(square) * Reciprocal(cube * rest)}))
    return expressions


def _share_divisions(expressions: sympy.Tuple) -> sympy.Tuple:
    """1/a is b·1/(ab). Not in a branch, where b may be a NaN that the condition keeps out."""
    if expressions.has(Function("select")):
        return expressions
    expressions = _match_cubes(expressions)
    divisors = sorted((part.args[0] for part in expressions.atoms(Reciprocal)), key=str)
    for small, large in permutations(filter(_varies, divisors), 2):
        extra = large / small
        if large.is_Mul and extra in large.args and (_is_mild(extra) or not extra.has(Reciprocal)):
            return _share_divisions(expressions.xreplace({Reciprocal(small): extra * Reciprocal(large)}))
    return expressions


def _pair_sines(expressions: sympy.Tuple) -> sympy.Tuple:
    sine, cosine = Function("sin"), Function("cos")
    for angle in sorted(
        {part.args[0] for part in expressions.atoms(sine)}, key=sympy.count_ops, reverse=True
    ):
        if expressions.has(cosine(angle)):
            pair = {sine(angle): PairedSine(angle), cosine(angle): PairedCosine(angle)}
            expressions = expressions.xreplace(pair)
    return expressions


def lowered(expressions: list[Expr]) -> list[Expr]:
    squares = {square: Times(axis, axis) for square, axis in zip(SQUARES, POSITION, strict=True)}
    return list(_pair_sines(_share_divisions(sympy.Tuple(*map(_lowered, expressions)))).xreplace(squares))


def pull_of(potential: Expr) -> list[Expr]:
    """-∇Φ, as x·(-2 ∂Φ/∂x²) - ∂Φ/∂x, so that axes which enter alike share the bracket."""
    squares = dict(zip(POSITION, SQUARES, strict=True))
    even = potential.replace(
        lambda part: part.is_Pow and part.base in squares and part.exp.is_Integer and part.exp.is_even,
        lambda part: Pow(squares[part.base], part.exp * Rational(1, 2)),
    )
    return [axis * (-2 * even.diff(square)) - even.diff(axis) for axis, square in squares.items()]

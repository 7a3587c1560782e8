"""The variables and functions that a formula may use."""

from collections.abc import Callable

import sympy
from sympy import Expr, Symbol
from sympy.codegen.cfunctions import expm1

POSITION: tuple[Symbol, ...] = sympy.symbols("x y z", real=True)
VELOCITY: tuple[Symbol, ...] = sympy.symbols("vx vy vz", real=True)
TIME = Symbol("t", real=True)


class Abs(sympy.Function):  # type: ignore[misc]
    """Of a real number. SymPy's own splits any argument that could be complex, such as a logarithm."""

    @classmethod
    def eval(cls, argument: Expr) -> Expr | None:
        return abs(argument) if argument.is_number else None

    def fdiff(self, argindex: int = 1) -> Expr:
        return sympy.sign(self.args[0])


# Each with the numbers of arguments that it takes.
_ONE, _TWO, _SEVERAL = range(1, 2), range(2, 3), range(2, 65)
_OWN = "sqrt cbrt exp log sin cos tan asin acos atan sinh cosh tanh erf sign"
FUNCTIONS: dict[str, tuple[Callable[..., Expr], range]] = {
    **{name: (getattr(sympy, name), _ONE) for name in _OWN.split()},
    "expm1": (expm1, _ONE),
    "log1p": (lambda u: sympy.log(1 + u), _ONE),  # which lowering finds again
    "log10": (lambda u: sympy.log(u, 10), _ONE),
    "abs": (Abs, _ONE),
    "atan2": (sympy.atan2, _TWO),
    "min": (sympy.Min, _SEVERAL),
    "max": (sympy.Max, _SEVERAL),
}

# A parameter is a member of a struct in C.
_TAKEN_IN_C = (
    "asm auto bool break case char const continue default do double else enum exact extern false float for "
    "goto if inline int linux long register restrict return short signed sizeof static struct switch true "
    "typedef typeof union unix unsigned void volatile while"
)


def unknown_function(name: str) -> ValueError:
    return ValueError(f"a formula cannot use the function {name!r}; it has {', '.join(sorted(FUNCTIONS))}")


class Names:
    """What each name stands for, in a formula of so many axes with these parameters."""

    def __init__(self, axes: int, parameters: list[str]) -> None:
        position = POSITION[:axes]
        variables = {symbol.name: symbol for symbol in (*position, *VELOCITY[:axes], TIME)}
        for name in parameters:
            if name in variables:
                raise ValueError(f"{name} is a variable of the formula, so it cannot be given a value")
            if not name.isidentifier() or name in _TAKEN_IN_C.split() or name.lower().startswith("kdk_"):
                raise ValueError(f"{name!r} cannot be a parameter's name in C: call it something else")
        radii = {
            name: sympy.sqrt(sum(axis**2 for axis in position[:count]))
            for name, count in (("r", 3), ("R", 2))
        }
        self._built_in = {**variables, **radii, "pi": sympy.pi}
        self._parameters = parameters
        self.used: dict[str, Symbol] = {}  # the parameters that have been looked up

    def __getitem__(self, name: str) -> Expr:
        if name in self._parameters:
            return self.used.setdefault(name, Symbol(name, real=True))
        if name not in self._built_in:
            raise ValueError(
                f"the formula has the unknown name {name!r}: give it a value, as in {name}=1, "
                f"or use one of {', '.join(self._built_in)}"
            )
        return self._built_in[name]

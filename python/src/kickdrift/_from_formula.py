"""Forces from formulas. SymPy takes a while to import, so that waits for the first of them."""

from ._compile import compile_force
from ._force import Force, ValueLike


def from_potential(formula: object, /, **values: ValueLike) -> Force:
    """Compiles the force of a potential per unit mass, as in `from_potential("-gm / (r + c)", gm=1, c=2)`.

    formula: a string, which is parsed and never run, or a SymPy expression. It is in x, y, z and t, the
        spherical and cylindrical radii r and R, and parameters.
    values: one for each parameter, as for `force`.
    """
    from ._formula.law import potential_law

    return compile_force(potential_law(formula, values)).with_values(**values)


def from_acceleration(formula: object, /, **values: ValueLike) -> Force:
    """The same for an acceleration, as in `from_acceleration("-k*vx, -k*vy - g", k=0.1, g=9.8)`.

    formula: one component for each of the bodies' 1 to 3 axes, separated by commas or in a list or a matrix.
        They may use vx, vy and vz too.
    """
    from ._formula.law import acceleration_law

    return compile_force(acceleration_law(formula, values)).with_values(**values)

"""Notices a state of the shape (dim, n), as gala and SciPy lay it out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ._exceptions import warn
from ._force import Force, acceleration_of
from ._library import MAX_DIMENSION
from ._units import has_measure


def _advice(shape: tuple[int, ...]) -> str:
    count, dimension = shape
    return (
        f"x has the shape {shape}, and the layout is (n, dim), so it is read as {count} bodies in "
        f"{dimension}-D; if it is {dimension} in {count}-D, pass x.T and v.T"
    )


@contextmanager
def explaining_refusals(shape: tuple[int, ...], forces: list[Force]) -> Iterator[None]:
    def fits(dimension: int) -> bool:
        return dimension <= MAX_DIMENSION and all(dimension in one._law.dimensions for one in forces)

    try:
        yield
    except ValueError as refusal:
        if min(shape) > 0 and shape[0] > 1 and fits(shape[0]) and not fits(shape[1]):
            raise ValueError(f"{refusal}. {_advice(shape)}") from None
        raise


def warn_if_transposed(shape: tuple[int, ...], forces: list[Force], *clocks: Any) -> None:  # noqa: ANN401
    """Warns of three bodies on a line or in a plane, under a law that is seldom used with so few axes."""
    if shape not in ((3, 1), (3, 2)):
        return
    values = [*clocks, *(value for one in forces for value in one.values.values())]
    if any(np.ndim(value) for value in values):  # three of anything vouch for three bodies
        return
    if has_measure(values):  # the probe below has no units
        return
    closed = (one for one in forces if one._law.is_field_in_space and not one._tables())
    if any(_wants_more_axes(one, shape[1]) for one in closed):
        warn(_advice(shape))


def _wants_more_axes(force: Force, dimension: int) -> bool:
    a = acceleration_of([force], np.eye(3))
    if (a == a[0]).all():  # a uniform pull suits any axes that hold it
        return bool(a[0, dimension:].any())
    is_central = np.allclose(a, a[0, 0] * np.eye(3), rtol=1e-12, atol=0)
    return dimension == 1 or not is_central

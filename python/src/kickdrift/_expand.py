"""A potential from particles."""

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Doubles, address, doubles, integer, one_or_each, packed
from ._data import Table
from ._force import Force, force
from ._library import lib
from ._quantities import Quantity, is_quantity, joined, spelled
from ._units import Units, plain

MAX_DEGREE = 15


def expansion_terms(x: Doubles, gm: Doubles, degree: int, radii: Doubles) -> Doubles:
    terms = np.zeros((len(radii), (degree + 1) ** 2))
    x, gm = packed(x, np.float64), packed(gm, np.float64)
    lib.kdk_expand(len(x), address(x), address(gm), degree, len(radii), address(radii), address(terms))
    return terms


def multipole(radii: Doubles, terms: Doubles) -> Force:
    return force("multipole", file=Table({"r": radii, "n": np.arange(terms.shape[1]), "term": terms}))


def _expand_quantities(x: Quantity, gm: Quantity, degree: int, radii: Quantity) -> Force:
    from astropy.units import s

    if not is_quantity(gm) or not (is_quantity(radii) or np.ndim(radii) == 0):
        raise ValueError("x has a unit, so gm and any list of radii need theirs")
    Units("m,s").factor(spelled(x.unit), "L", "x")
    units = Units(f"{spelled(x.unit)},s")
    made = expand(
        x.value, plain(units, "gm", gm, "L^3/T^2"), degree=degree, radii=plain(units, "radii", radii, "L")
    )
    table = made.values["file"]
    if "center" in made.values:
        made = made.with_values(center=[made.values["center"][axis][0] for axis in "xyz"] * x.unit)
    return made.with_values(
        file={"r": table["r"] * x.unit, "n": table["n"], "term": table["term"] * (x.unit / s) ** 2}
    )


def expand(x: ArrayLike, gm: ArrayLike, *, degree: int = 6, radii: ArrayLike = 64) -> Force:
    """The force `multipole` of point masses at x, of shape (n, 3).

    It is about the origin. But if they lie to one side of that, its `center` is their centre of mass.

    gm: G times the mass, as one number or one for each. If x is a Quantity this is one too, or a mass.
    degree: the highest harmonic, 0 to 15.
    radii: those of the table, or how many to spread evenly in the logarithm over the bodies.
    """
    if is_quantity(x := joined("x", x)):
        return _expand_quantities(x, joined("gm", gm), degree, joined("radii", radii))
    points = doubles("x", x)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(f"x must have the shape (n, 3), not {points.shape}")
    masses = np.full(len(points), one_or_each("gm", gm, len(points)))
    center, placement = np.empty(3), {}
    if lib.kdk_expand_is_off_center(len(points), address(points), address(masses), address(center)):
        points, placement = points - center, {"center": center}
    shells = doubles("radii", radii)
    if shells.ndim > 1:
        raise ValueError(f"radii must be a count or a list, but has the shape {shells.shape}")
    if not shells.ndim:
        shells = np.empty(integer("radii", radii, range(4, 10_001)))  # type: ignore[arg-type]
        lib.kdk_expand_radii(len(points), address(points), len(shells), address(shells))
    terms = expansion_terms(points, masses, integer("degree", degree, range(MAX_DEGREE + 1)), shells)
    return multipole(shells, terms).with_values(**placement)

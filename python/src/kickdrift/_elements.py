"""Orbital elements, to and from states."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Doubles, address, doubles
from ._astro.result_units import ResultUnits
from ._library import lib
from ._quantities import is_quantity, joined, quantities_in, spelled
from ._units import Units, plain

# The members of kdk_elements.
_MEMBERS = ("a", "e", "inc", "node", "peri", "mean_anomaly", "q", "elapsed")
_DIMENSIONS = dict(zip(_MEMBERS, ("L", "1", "deg", "deg", "deg", "deg", "L", "T"), strict=True))
_DIMENSIONS |= {"gm": "L^3/T^2", "x": "L", "v": "L/T"}


class Elements(TypedDict, total=False):
    """The keywords of `from_elements`, for type checkers."""

    a: ArrayLike
    q: ArrayLike
    e: ArrayLike
    inc: ArrayLike
    node: ArrayLike
    peri: ArrayLike
    mean_anomaly: ArrayLike
    elapsed: ArrayLike


def _broadcast(arrays: dict[str, Doubles]) -> list[Doubles]:
    try:
        return list(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items() if array.ndim)
        raise ValueError(f"the shapes do not go together: {shapes}") from None


def _units_of(given: Mapping[str, Any]) -> Units | None:
    """None unless a length, a time or gm is a Quantity, and then each of them must be."""
    measures = {
        name: joined(name, given[name]) for name in ("a", "q", "x", "v", "gm", "elapsed") if name in given
    }
    if not quantities_in([*measures.values()]):
        return None
    for name, value in measures.items():
        if not is_quantity(value):
            raise ValueError(f"{name} needs a unit, since another value has one")
    name, length = next(iter(measures.items()))
    Units("m,s").factor(spelled(length.unit), _DIMENSIONS[name], name)
    return Units(f"{spelled(length.unit) if _DIMENSIONS[name] == 'L' else 'm'},km/s")


def _bare(units: Units | None, name: str, value: ArrayLike) -> Doubles:
    """An angle may have a unit where nothing else does."""
    if units is None and _DIMENSIONS[name] in ("1", "deg") and quantities_in(value):
        units = Units("m,s")
    return doubles(name, plain(units, name, value, _DIMENSIONS[name]))


def _shown(units: Units | None, name: str, values: Doubles) -> Doubles:
    return ResultUnits(units).quantity(values, _DIMENSIONS[name]) if units else values


def orbits_of(elements: Elements, units: Units | None) -> Doubles:
    """An array of kdk_elements, which has at least one axis for the bodies."""
    given: dict[str, ArrayLike] = dict(elements)  # type: ignore[arg-type]
    for name in given.keys() - _MEMBERS:
        raise TypeError(f"unexpected keyword argument {name!r}; the elements are {', '.join(_MEMBERS)}")
    if ("a" in given) == ("q" in given):
        raise ValueError("give the size of the orbits as one of a and q")
    members = _broadcast({name: _bare(units, name, given.get(name, 0.0)) for name in _MEMBERS})
    return np.ascontiguousarray(np.atleast_2d(np.stack(members, axis=-1)))


def from_elements(gm: ArrayLike, **elements: Unpack[Elements]) -> tuple[Doubles, Doubles]:
    """Gives x and v, of shape (n, 3), relative to a mass of gm. Each argument is a number or one per body.

    a or q: the semi-major axis, which is negative for a hyperbola, or the distance of the pericentre.
    e, and in degrees inc, node, peri and mean_anomaly: 0 by default.
    elapsed: the time since the body had that mean anomaly, such as t - tp.

    Quantities give Quantities, with v in km/s.
    """
    units = _units_of({**elements, "gm": gm})
    orbits = orbits_of(elements, units)
    _, masses = _broadcast({"the elements": orbits[..., 0], "gm": _bare(units, "gm", gm)})
    masses = np.ascontiguousarray(masses)
    orbits = np.ascontiguousarray(np.broadcast_to(orbits, (*masses.shape, len(_MEMBERS))))
    x, v = np.empty((2, *masses.shape, 3))
    lib.kdk_elements_to_states(masses.size, address(orbits), address(masses), address(x), address(v))
    return _shown(units, "x", x), _shown(units, "v", v)


def to_elements(gm: ArrayLike, x: ArrayLike, v: ArrayLike) -> dict[str, Doubles]:
    """Gives a, e, inc, node, peri and mean_anomaly, for x and v that are relative to a mass of gm.

    x, v: of shape (..., 3) or (..., 2), so a trajectory will do. Quantities give Quantities.
    """
    units = _units_of({"x": x, "v": v, "gm": gm})
    x, v = _bare(units, "x", x), _bare(units, "v", v)
    if x.shape != v.shape or x.shape[-1:] not in ((2,), (3,)):
        raise ValueError(f"x and v must have one shape, which ends in 2 or 3, not {x.shape} and {v.shape}")
    shape = x.shape[:-1]
    state = np.zeros((2, *shape, 3))
    state[0, ..., : x.shape[-1]], state[1, ..., : x.shape[-1]] = x, v
    _, masses = _broadcast({"the bodies": state[0, ..., 0], "gm": _bare(units, "gm", gm)})
    if masses.shape != shape:
        raise ValueError(f"gm must be a number or one for each body, not of the shape {masses.shape}")
    masses, orbits = np.ascontiguousarray(masses), np.empty((*shape, len(_MEMBERS)))
    lib.kdk_states_to_elements(
        masses.size, address(state[0]), address(state[1]), address(masses), address(orbits)
    )
    return {name: _shown(units, name, orbits[..., i].copy()) for i, name in enumerate(_MEMBERS[:6])}

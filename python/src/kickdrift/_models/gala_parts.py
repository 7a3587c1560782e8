"""The parts of a gala potential."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from .._data import as_path
from .._force import Force
from .model import Part, changes_with_time
from .scales import Scales

_CHANGING = ("TimeInterpolatedPotential",)
_TIMES = (0.37, -31.0, 2930.0)

# Our law's name, and for each of its parameters gala's, or a number. Masses are multiplied by G.
_LAWS: dict[str, tuple[str, dict[str, str | float]]] = {
    "KeplerPotential": ("kepler", {"gm": "m"}),
    "PlummerPotential": ("plummer", {"gm": "m", "b": "b"}),
    "IsochronePotential": ("isochrone", {"gm": "m", "b": "b"}),
    "HernquistPotential": ("hernquist", {"gm": "m", "c": "c"}),
    "NFWPotential": ("nfw", {"gm": "m", "rs": "r_s"}),
    "MiyamotoNagaiPotential": ("miyamoto-nagai", {"gm": "m", "a": "a", "b": "b"}),
    "LogarithmicPotential": ("logarithmic", {"v0": "v_c", "rc": "r_h", "qy": "q2", "qz": "q3"}),
    "LongMuraliBarPotential": (
        "bar",
        {"gm": "m", "a": "a", "b": "b", "c": "c", "angle": "alpha", "omega": 0},
    ),
}


def _laws(one: Any, scales: Scales) -> list[Force]:  # noqa: ANN401
    kind = type(one).__name__
    if kind == "MN3ExponentialDiskPotential":
        return [law for disc in one.get_three_potentials().values() for law in _laws(disc, scales)]
    if kind not in _LAWS:
        return []

    def value(source: str | float) -> float:
        if not isinstance(source, str):
            return source
        return float(one.parameters[source].value * (one.G if source == "m" else 1))

    name, sources = _LAWS[kind]
    try:
        return [scales.law(name, **{key: value(source) for key, source in sources.items()})]
    except ValueError:  # a value is out of our range
        return []


def _part(one: Any, scales: Scales) -> Part:  # noqa: ANN401
    name = type(one).__name__
    if name in _CHANGING or (name.endswith("EXPPotential") and not one.static):
        raise changes_with_time(name)
    if one.ndim != 3:
        raise ValueError(f"{name} cannot be converted: it is no potential in three dimensions")
    origin = np.ravel(one.origin).astype(np.float64)

    def evaluator(method: Callable[..., Any], factor: float) -> Callable[..., Any]:
        return lambda points, t: factor * method((points / scales.length + origin).T, t / scales.time).value.T

    return Part(
        name,
        evaluator(one.energy, scales.potential),
        evaluator(one.acceleration, scales.acceleration),
        _laws(one, scales),
        [t * scales.time for t in _TIMES],
        center=as_path(origin * scales.length) if origin.any() else None,
    )


def gala_parts(potential: Any, scales: Scales) -> list[Part]:  # noqa: ANN401
    if isinstance(potential, Mapping):
        return [part for member in potential.values() for part in gala_parts(member, scales)]
    return [_part(potential, scales)]

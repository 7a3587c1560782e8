"""Potentials of galpy and gala as models."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._exceptions import warn
from .._extras import package_of
from .._force import Force, PotentialAt
from .._quantities import spelled
from .._units import Units, plain
from .gala_parts import gala_parts
from .galpy_parts import galpy_parts, is_handed, mirrored
from .model import USUAL_ACCURACY, Model, checked_radii, convert
from .scales import Scales, scales_of

NATURAL_LAW = "mwpotential2014"  # which is in galpy's natural units
_GALACTIC_RADII = (0.1, 500.0)  # kpc
_PLAIN_RADII = (0.01, 100.0)


def _radii(given: ArrayLike | None, units: str | None) -> tuple[float, float]:
    if given is not None or units is None:
        return checked_radii(
            _PLAIN_RADII if given is None else plain(Units(units) if units else None, "radii", given, "L")
        )
    kpc = Units(units).factor("kpc", "L")
    return _GALACTIC_RADII[0] * kpc, _GALACTIC_RADII[1] * kpc


def _in(force: Force, units: str | None, **marks: Any) -> Force:  # noqa: ANN401
    if source := force._source_potential:
        marks["_source_potential"] = replace(source, forces=tuple(_in(one, units) for one in source.forces))
    return replace(force, _values_in=units, **marks)


def _marked(model: Model, units: str | None, **marks: Any) -> Model:  # noqa: ANN401
    return replace(model, forces=tuple(_in(one, units, **marks) for one in model))


def _galpy_members(potential: Any) -> list[Any]:  # noqa: ANN401
    from galpy.potential import flatten

    members = flatten(list(potential)) if isinstance(potential, list | tuple) else [potential]
    if {package_of(member) for member in members} != {"galpy"}:
        raise ValueError(f"from_galpy takes a potential of galpy, or a list of them, not {potential!r}")
    return list(members)


def _scale(member: Any, name: str, orbit: Any) -> float:  # noqa: ANN401
    """Its ro or vo. As in galpy, a potential that has none of its own takes the Orbit's."""
    source = member if orbit is None or getattr(member, f"_{name}Set") else orbit
    scale, *others = np.unique(getattr(source, f"_{name}"))
    if others:
        raise ValueError(f"the Orbit has more than one {name}, so the potential needs its own")
    return float(scale)


def _of_galpy(
    members: list[Any],
    units: str | None,
    right_handed: bool,
    radii: ArrayLike | None = None,
    accuracy: float = USUAL_ACCURACY,
    orbit: object = None,
) -> Model:
    scales, assumed = Scales(), None
    if units is not None:
        each = [(_scale(member, "ro", orbit), _scale(member, "vo", orbit)) for member in members]
        ro, vo = each[0]
        for other, (its_ro, its_vo) in zip(members, each, strict=True):
            if (its_ro, its_vo) != (ro, vo):
                raise ValueError(
                    f"{type(other).__name__} has ro = {its_ro} and vo = {its_vo}, "
                    f"but the first part has {ro} and {vo}"
                )
        scales = scales_of(f"{ro!r} kpc,{vo!r} km/s", units)
        assumed = None if members[0]._roSet and members[0]._voSet else (ro, vo)
    parts = galpy_parts(members, scales)
    model = convert([*map(mirrored, parts)] if right_handed else parts, _radii(radii, units), accuracy)
    is_left_handed = not right_handed and any(map(is_handed, parts))
    return _marked(model, units, _is_left_handed=is_left_handed, _assumed_scales=assumed)


def from_galpy(
    potential: Any,  # noqa: ANN401
    units: str | None = "kpc,Myr",
    *,
    right_handed: bool = False,
    radii: ArrayLike | None = None,
    accuracy: float = USUAL_ACCURACY,
) -> Model:
    """Converts a galpy potential, or a list of them: to our laws where we have them, and else to tables.

    units: the length and time of the run, reached through the potential's ro and vo; None for natural units.
    right_handed: puts it on astropy's axes, whose x is galpy's -x, as a SkyCoord or an Orbit needs.
    radii, accuracy: as for `tabulate`. By default 0.1 to 500 kpc, or 0.01 to 100 in natural units.

    A part may turn evenly or follow an orbit. One that changes in another way raises ValueError.
    """
    return _of_galpy(_galpy_members(potential), units, right_handed, radii, accuracy)


def from_gala(
    potential: Any,  # noqa: ANN401
    units: str | None = None,
    *,
    radii: ArrayLike | None = None,
    accuracy: float = USUAL_ACCURACY,
) -> Model:
    """Converts a gala potential: to our laws where we have them, and else to tables.

    units: the length and time of the run, such as "kpc,Myr"; by default the potential's own.
    radii, accuracy: as for `tabulate`. By default 0.1 to 500 kpc, or 0.01 to 100 if it has no units.
    """
    from gala.potential import PotentialBase
    from gala.units import DimensionlessUnitSystem

    if not isinstance(potential, PotentialBase):
        raise ValueError(
            f"from_gala takes a potential of gala, not {type(potential).__name__}; of a Hamiltonian in a "
            "turning frame, convert the potential and give it a pattern_speed"
        )
    scales = Scales()
    if not isinstance(potential.units, DimensionlessUnitSystem):
        own = ",".join(spelled(potential.units[kind]) for kind in ("length", "time"))
        units = own if units is None else units
        scales = scales_of(own, units)
    elif units is not None:
        raise ValueError(f"the potential has no units, so it cannot be put in {units}")
    return _marked(convert(gala_parts(potential, scales), _radii(radii, units), accuracy), units)


def as_model(potentials: list[Any], *, right_handed: bool = False, orbit: object = None) -> Model:
    """For one of gala's, or several of galpy's, that were given as forces."""
    first = potentials[0]
    if package_of(first) == "gala":
        return from_gala(first)
    model = _of_galpy(_galpy_members(potentials), "kpc,Myr", right_handed, orbit=orbit)
    if orbit is None and not (first._roSet and first._voSet):
        warn(
            f"the galpy potential has no physical units, so it is put in kpc and Myr by ro = {first._ro:g} "
            f"and vo = {first._vo:g}; to choose, pass from_galpy(potential), with units=None for natural ones"
        )
    return model


def with_scales_of(orbit: Any, given: Force, *, for_bare_values: bool) -> Force:  # noqa: ANN401
    """A force for an Orbit's bodies. As in galpy, `mwpotential2014` takes the Orbit's ro and vo."""
    is_natural = given.name == NATURAL_LAW and not (given._values_in or given._source_potential)
    if not (is_natural or given._assumed_scales):
        return given
    from galpy.potential import MWPotential2014, evaluatePotentials

    ro, vo = (_scale(MWPotential2014[0], name, orbit) for name in ("ro", "vo"))
    if not is_natural:
        if given._assumed_scales != (ro, vo):
            raise ValueError(
                f"the Orbit has ro = {ro:g} and vo = {vo:g}, but the model was made with the defaults: "
                "pass the potential itself, or give it those with turn_physical_on before from_galpy"
            )
        return given
    units = Units(f"{ro!r} kpc,{vo!r} km/s")
    defaults = {name: f"{one.default!r} {units.of(one.dimension)}" for name, one in given.parameters.items()}
    law = Force(given._law, defaults, units)
    source = PotentialAt((law,), np.eye(3)[:1], evaluatePotentials(MWPotential2014, 1, 0, use_physical=False))
    return replace(
        given,
        _values=defaults | given.values,
        _values_in=units if for_bare_values else None,
        _source_potential=source,
    )

"""Between a SkyCoord and Cartesian axes."""

import sys
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._exceptions import warn
from .._extras import optional
from .._quantities import Quantity

Frame = Any
SkyCoord = Any


@dataclass(frozen=True)
class Sky:
    """The frame whose axes are the run's, and the one to give bodies back in. No axes means a guess."""

    axes: Frame = None
    shown: Frame = None

    def skycoord(self, x: Quantity, v: Quantity) -> SkyCoord:
        """x and v have their three axes last."""
        coordinates = optional("astropy.coordinates", "skycoord")
        velocity = coordinates.CartesianDifferential(v, xyz_axis=-1)
        state = coordinates.CartesianRepresentation(x, xyz_axis=-1, differentials=velocity)
        if self.axes is None:
            warn(
                "nothing says where this run's Sun is, so skycoord takes astropy's default Galactocentric(); "
                "to choose, give sky_frame to integrate or run"
            )
        axes = coordinates.Galactocentric() if self.axes is None else self.axes
        placed = coordinates.SkyCoord(axes.realize_frame(state))
        return placed if self.shown is None else placed.transform_to(self.shown, merge_attributes=False)


def checked_frame(frame: object) -> Frame:
    from astropy.coordinates import BaseCoordinateFrame

    if not isinstance(frame, BaseCoordinateFrame):
        raise ValueError(f"sky_frame must be a frame of astropy, such as Galactocentric(), not {frame!r}")
    return frame.replicate_without_data()


def galactocentric_of(coordinate: SkyCoord) -> Frame:
    """With the Sun that the coordinate carries, if it was Galactocentric once or came from galpy."""
    from astropy.coordinates import Galactocentric

    own = {name: getattr(coordinate, name, None) for name in Galactocentric.frame_attributes}
    return Galactocentric(**{name: value for name, value in own.items() if value is not None})


def positions_of(given: Any, axes: Frame) -> tuple[Any, Frame]:  # noqa: ANN401
    """Puts a SkyCoord that has no velocities on the axes, and leaves anything else as it is."""
    coordinates = sys.modules.get("astropy.coordinates")
    is_on_sky = coordinates and isinstance(given, coordinates.SkyCoord | coordinates.BaseCoordinateFrame)
    if not (coordinates and is_on_sky and given.has_data and not given.data.differentials):
        return given, axes
    if not given.data.norm().unit.is_equivalent("m"):
        raise ValueError("the SkyCoord has no distance")
    place = coordinates.SkyCoord(given, copy=False)
    axes = galactocentric_of(place) if axes is None else checked_frame(axes)
    x = place.transform_to(axes, merge_attributes=False).cartesian.get_xyz(xyz_axis=-1)
    return _with_nan_for_masked(x), axes


def _refuse_incomplete(coordinate: SkyCoord) -> None:
    """astropy would take a missing part of the velocity for zero."""
    from astropy import coordinates

    if not coordinate.has_data:
        raise ValueError("this frame holds no bodies: give it as sky_frame, and the bodies as a SkyCoord")
    motion = coordinate.data.differentials.get("s")
    across = coordinates.UnitSphericalDifferential | coordinates.UnitSphericalCosLatDifferential
    lacks = {
        "distance": not coordinate.data.norm().unit.is_equivalent("m"),
        "proper motions": motion is None or isinstance(motion, coordinates.RadialDifferential),
        "radial_velocity": motion is None or isinstance(motion, across),
    }
    if missing := [part for part, is_missing in lacks.items() if is_missing]:
        raise ValueError(
            f"an orbit needs all six coordinates, but the SkyCoord has no {' or '.join(missing)}"
        )


def _with_nan_for_masked(values: Quantity) -> Quantity:
    return values.filled(np.nan * values.unit) if hasattr(values, "filled") else values


def _warn_of_gaps(frame: Frame) -> None:
    """By the names that the catalogue has. On our axes one gap spoils a whole vector."""
    for which, data in (("base", frame.data), ("s", frame.data.differentials["s"])):
        names = {own: name for name, own in frame.get_representation_component_names(which).items()}
        for component in data.components:
            gaps = np.flatnonzero(~np.isfinite(_with_nan_for_masked(getattr(data, component))))
            if len(gaps):
                warn(
                    f"{names.get(component, component)} is missing for {len(gaps)} of {frame.size} bodies, "
                    f'first at index {gaps[0]}; they get the status "nonfinite"'
                )


def from_sky(given: SkyCoord, axes: Frame) -> tuple[Quantity, Quantity, Sky]:
    """Of any shape, which is flattened."""
    from astropy.coordinates import SkyCoord

    _refuse_incomplete(given)
    coordinate = SkyCoord(given, copy=False)
    axes = galactocentric_of(coordinate) if axes is None else axes
    # Merging would give the axes the coordinate's equinox and obstime.
    placed = coordinate.transform_to(axes, merge_attributes=False)
    x, v = placed.cartesian.get_xyz(xyz_axis=-1), placed.velocity.get_d_xyz(xyz_axis=-1)
    shown = coordinate.frame.replicate_without_data()
    x, v = (_with_nan_for_masked(part) for part in (x, v))
    _warn_of_gaps(coordinate.frame)
    return x.reshape(-1, 3), v.reshape(-1, 3).to("km/s"), Sky(axes, shown)

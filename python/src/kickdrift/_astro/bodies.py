"""A SkyCoord, gala's PhaseSpacePosition or galpy's Orbit, as x and v on astropy's right-handed axes."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from .._exceptions import warn
from .._extras import package_of
from .._quantities import Quantity, joined
from .sky import Frame, Sky, checked_frame, from_sky

_State = tuple[Any, Any, Sky | None]


def _from_gala(bodies: Any, axes: Frame) -> _State:  # noqa: ANN401
    from gala.dynamics import Orbit
    from gala.potential import StaticFrame

    if isinstance(bodies, Orbit):
        raise ValueError("an Orbit of gala holds many times: pass one of them, such as orbit[-1]")
    if not (bodies.frame is None or isinstance(bodies.frame, StaticFrame)):
        raise ValueError(
            "the PhaseSpacePosition is in a turning frame: convert it with to_frame(StaticFrame(...))"
        )
    cartesian = bodies.represent_as("cartesian") if bodies.ndim == 3 else bodies
    x, v = (part.reshape(bodies.ndim, -1).T for part in (cartesian.xyz, cartesian.v_xyz))
    return (x.value, v.value, None) if x.unit == "" else (x, v, Sky(axes))


def _galpys_sun(orbit: Any) -> Frame:  # noqa: ANN401
    from astropy import units as u
    from astropy.coordinates import Galactocentric

    inward, along, up = np.reshape(orbit._solarmotion, (3, -1))
    motion = np.squeeze(np.broadcast_arrays(-inward, along + orbit._vo, up))
    return Galactocentric(
        galcen_distance=np.hypot(orbit._ro, orbit._zo) * u.kpc,
        z_sun=orbit._zo * u.kpc,
        galcen_v_sun=motion * u.km / u.s,
    )


def _from_galpy(orbit: Any, axes: Frame) -> _State:  # noqa: ANN401
    """galpy's x points from the centre to the Sun, and astropy's the other way."""
    from astropy import units as u
    from astropy.coordinates import ICRS

    if axes is not None:
        raise ValueError(
            "an Orbit has its own place for the Sun, so leave sky_frame out, or pass orbit.SkyCoord()"
        )
    if orbit.phasedim() not in (4, 6):
        raise ValueError("the Orbit has no azimuth: add phi to its coordinates")
    if not (orbit._roSet and orbit._voSet):
        warn(
            f"the Orbit has no physical units, so it takes ro = {orbit._ro} and vo = {orbit._vo}; "
            "to choose, call its turn_physical_on"
        )

    def vectors(prefix: str, scale: float) -> Quantity:
        parts = (getattr(orbit, prefix + axis)(use_physical=False) for axis in "xyz"[: orbit.dim()])
        return (
            np.column_stack([np.ravel(part) * np.ravel(scale) for part in parts]) * [-1, 1, 1][: orbit.dim()]
        )

    return (
        vectors("", orbit._ro) * u.kpc,
        vectors("v", orbit._vo) * u.km / u.s,
        Sky(_galpys_sun(orbit), ICRS()),
    )


_READERS = {
    ("astropy", "SkyCoord"): from_sky,
    ("astropy", "BaseCoordinateFrame"): from_sky,
    ("gala", "PhaseSpacePosition"): _from_gala,
    ("galpy", "Orbit"): _from_galpy,
}


def conventions_of(x: Any, sky: Sky | None) -> dict[str, Any]:  # noqa: ANN401
    """What `as_forces` must know of the bodies."""
    scales = SimpleNamespace(_ro=x._ro, _vo=x._vo) if package_of(x) == "galpy" else None
    return {"right_handed": sky is not None, "orbit": scales}


def unpacked(x: Any, v: Any, sky_frame: object) -> _State:  # noqa: ANN401
    """Other bodies stay as they are. The Sky is None where nothing says whose axes they are on."""
    axes = None if sky_frame is None else checked_frame(sky_frame)
    for kind in type(x).__mro__:
        if reader := _READERS.get((kind.__module__.partition(".")[0], kind.__name__)):
            if v is not None:
                raise ValueError(f"the {type(x).__name__} has its own velocities: leave v out")
            return reader(x, axes)
    return joined("x", x), joined("v", v), None if axes is None else Sky(axes)

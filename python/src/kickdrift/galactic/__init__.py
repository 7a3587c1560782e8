"""Galactic dynamics on top of `integrate` and `evaluate`: see docs/galactic.md."""

from ._actions import Actions, actions
from ._catalogue import catalogue
from ._satellite import Satellite, friction, satellite
from ._stream import stream

__all__ = ["Actions", "Satellite", "actions", "catalogue", "friction", "satellite", "stream"]

"""Asteroids and comets under the force `solar-system`: catalogues, clones, and places in the sky.

Lengths are in au, and times in days or Julian dates in TDB. See docs/small-bodies.md.
"""

from ._catalogue import catalogue
from ._clones import clones
from ._observe import Observation, observe
from ._times import date, julian_date

__all__ = ["Observation", "catalogue", "clones", "date", "julian_date", "observe"]

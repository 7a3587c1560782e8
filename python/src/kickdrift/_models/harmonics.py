"""Fits the force `multipole` to a potential that changes slowly with the direction."""

import math

import numpy as np

from .._arguments import Doubles
from .._expand import MAX_DEGREE, expansion_terms, multipole
from .._force import Force
from .probe import Field, Probe

HOPELESS = 1e-2


def _degrees(degree: int) -> Doubles:
    return np.floor(np.sqrt(np.arange((degree + 1) ** 2)))


def _project(potential: Field, radii: Doubles, degree: int) -> Doubles:
    """Gauss's rule on each sphere. On their own sphere, point masses give minus their harmonics."""
    nodes, weights = np.polynomial.legendre.leggauss(degree + 2)
    sine, azimuth = np.meshgrid(nodes, np.linspace(0, 2 * np.pi, 2 * len(nodes), endpoint=False))
    cosine = np.sqrt(1 - sine**2)
    directions = np.stack([cosine * np.cos(azimuth), cosine * np.sin(azimuth), sine], -1).reshape(-1, 3)
    shares = np.tile(weights, len(sine)) / (2 * len(sine))
    values = potential((radii[:, None, None] * directions).reshape(-1, 3)).reshape(len(radii), -1)
    sums = [expansion_terms(directions, -shares * sphere, degree, np.ones(1))[0] for sphere in values]
    return np.asarray(np.array(sums) * (2 * _degrees(degree) + 1))


def _tails(potential: Field, probe: Probe) -> Doubles:
    """For each degree, the worst pull of the two above it, or of the last two."""
    radii = np.geomspace(probe.inner, probe.outer, 12)
    terms, degrees = _project(potential, radii, MAX_DEGREE), _degrees(MAX_DEGREE)
    pulls = np.abs(terms) * (degrees + 1) / (radii * probe.usual_size(radii))[:, None]
    firsts = np.minimum(np.arange(MAX_DEGREE + 1) + 1, MAX_DEGREE - 1)
    return np.array([pulls[:, degrees >= first].sum(1).max() for first in firsts])


def fit_harmonics(potential: Field, probe: Probe, accuracy: float) -> list[tuple[float, Force]]:
    """The expansions that were tried, each after its error."""
    tails = _tails(potential, probe)
    degree = next((degree for degree, tail in enumerate(tails) if tail < accuracy / 4), MAX_DEGREE)
    fits: list[tuple[float, Force]] = []
    reachable = max(accuracy, tails[degree] / 4)
    per_efold = (0.5 / reachable) ** (1 / 3)
    while tails[-1] < HOPELESS and len(fits) < 2 and not any(error <= 4 * reachable for error, _ in fits):
        first, last = probe.inner / 4, 1.5 * probe.outer
        radii = np.geomspace(first, last, min(math.ceil(per_efold * math.log(last / first)), 2000) + 4)
        expansion = multipole(radii, _project(potential, radii, degree))
        fits.append((probe.error_of([expansion]), expansion))
        per_efold, reachable = 2.5 * per_efold, max(accuracy / 4, tails[degree] / 4)
    return fits

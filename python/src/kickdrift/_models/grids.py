"""Fits the force `grid` to a potential, with each axis as fine as it must be at each place."""

import math

import numpy as np

from .._arguments import Doubles
from .._data import Table
from .._force import Force, force
from .probe import Field, Probe, length

MOST_POINTS, MOST_ON_AN_AXIS, ROUNDS = 2**21, 1500, 8
GROWTH = 0.3  # the most by which a cell is wider than its neighbour
MARGIN = 1.5  # keeps the ends of the spline, where it is poor, away from the radii that count
# A cubic spline's slope is off by 0.008 h³ f'''', and several axes add their errors.
SLOPE_ERROR = 0.012


def _spread(edges: Doubles, cells: Doubles, name: str) -> Doubles:
    """Puts so many cells between each two edges.

    A symmetric z gets a point at 0, where a disc has its kink. No other axis does, so a cusp is never hit.
    """
    counted = np.concatenate([[0], np.cumsum(cells)])
    count = 2 * math.ceil(counted[-1] / 2) + (name == "z")
    axis = np.interp(np.linspace(0, counted[-1], count), counted, edges)
    return np.where(np.abs(axis) < 1e-6 * np.diff(axis).min(), 0, axis)


def _first_axis(probe: Probe, name: str, core: float) -> Doubles:
    reach = math.asinh(MARGIN * probe.outer / core)
    edges = core * np.sinh(np.linspace(-reach, reach, 1001))
    return _spread(edges, np.full(1000, 2 * reach / 1000 / GROWTH), name)


def _points(axes: dict[str, Doubles]) -> Doubles:
    points = np.zeros((*map(len, axes.values()), 3))
    for name, mesh in zip(axes, np.meshgrid(*axes.values(), indexing="ij", sparse=True), strict=True):
        points[..., {"y": 1, "z": 2}.get(name, 0)] = mesh
    return points


def _cell_errors(axis: Doubles, values: Doubles, weights: Doubles) -> Doubles:
    """The worst error of the slope in each cell of the first axis, from fourth differences."""
    differences, weights = values.reshape(len(axis), -1), weights.reshape(len(axis), -1)[2:-2]
    rounding = 4e-15 * np.abs(differences[2:-2])
    for order in range(1, 5):
        differences = order * np.diff(differences, axis=0) / (axis[order:] - axis[:-order])[:, None]
    width = (axis[3:-1] - axis[1:-3])[:, None] / 2
    errors = ((SLOPE_ERROR * width**3 * np.abs(differences) - rounding / width) * weights).max(1)
    errors = np.pad(errors.clip(0), 2, "edge")
    return np.asarray(np.maximum(errors[:-1], errors[1:]))


def _cells_needed(axis: Doubles, errors: Doubles, target: float) -> Doubles:
    middles = (axis[1:] + axis[:-1]) / 2
    widths = np.diff(axis) / np.cbrt(errors / target).clip(1, 4)
    from_below = np.minimum.accumulate(widths - GROWTH * middles) + GROWTH * middles
    from_above = np.minimum.accumulate((widths + GROWTH * middles)[::-1])[::-1] - GROWTH * middles
    return np.diff(axis) / np.minimum(from_below, from_above)


def fit_grid(
    potential: Field, probe: Probe, accuracy: float, names: str, mirrored: str
) -> tuple[float, Force]:
    """The best grid found, after its error. `names` has a letter for each axis, and `mirrored` some."""
    axes = {name: _first_axis(probe, name, probe.inner / (1 if len(names) == 3 else 4)) for name in names}
    fits: list[tuple[float, Force]] = []
    target, is_finest = accuracy / 2, False
    for _ in range(ROUNDS):
        given = {name: axis[len(axis) // 2 :] if name in mirrored else axis for name, axis in axes.items()}
        points = _points(given)
        values = potential(points.reshape(-1, 3)).reshape(points.shape[:-1])
        grid = force("grid", file=Table(given | {"potential": values}))
        fits.append((probe.error_of([grid]), grid))
        if fits[-1][0] <= accuracy or is_finest:
            break

        r = length(points)
        weights = ((r > 0.7 * probe.inner) & (r < 1.1 * probe.outer)) / probe.usual_size(r)
        errors = {}
        for place, (name, axis) in enumerate(axes.items()):
            whole = np.abs(np.arange(len(axis)) - (len(axis) - 1) / 2).astype(int)
            rows = whole if name in mirrored else slice(None)
            errors[name] = _cell_errors(
                axis, *(np.moveaxis(one, place, 0)[rows] for one in (values, weights))
            )
        # Where the estimate proves too low, aim lower.
        estimate = max(error.max() for error in errors.values())
        target = min(target, max(accuracy / 2 * estimate / fits[-1][0], target / 8))
        cells = {name: _cells_needed(axes[name], errors[name], target) for name in names}
        counts = [cells[name].sum() / (2 if name in mirrored else 1) for name in names]
        excess = max((math.prod(counts) / MOST_POINTS) ** (1 / len(names)), max(counts) / MOST_ON_AN_AXIS, 1)
        is_finest = excess > 1
        axes = {name: _spread(axes[name], cells[name] / excess, name) for name in names}
    return min(fits, key=lambda fit: fit[0])

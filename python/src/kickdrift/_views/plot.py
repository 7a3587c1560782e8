"""Draws a result with matplotlib."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._extras import optional
from .columns import Columns
from .notebook import heading

_RADII = {"r": "xyz", "R": "xy"}
_LENGTHS = {"x", "y", "z", *_RADII}


def _column(columns: Columns, name: str) -> NDArray[Any]:
    if name in columns:
        return columns[name]
    if name in _RADII and "x" in columns:
        return np.linalg.norm(np.stack([columns[axis] for axis in _RADII[name] if axis in columns]), axis=0)  # type: ignore[no-any-return]
    choices = [*columns, *(_RADII if "x" in columns else ())]
    raise ValueError(f"this result has no {name!r} to plot; choose from {', '.join(choices)}")


def _usual_pair(state: list[str]) -> tuple[str, str]:
    return (state[0], state[1]) if len(state) > 1 else ("t", state[0])


def _jumps(columns: Columns) -> NDArray[np.bool_]:
    """Where a body came back through a periodic wall: across half the picture, against its velocity."""
    elapsed = np.diff(np.asarray(columns["t"]), axis=0)
    jumps = np.zeros(elapsed.shape, bool)
    for axis in (axis for axis in "xyz" if f"v{axis}" in columns):
        x, v = np.asarray(columns[axis]), np.asarray(columns[f"v{axis}"])
        move, before, after = np.diff(x, axis=0), v[:-1] * elapsed, v[1:] * elapsed
        extent = np.ptp(x[np.isfinite(x)]) if np.isfinite(x).any() else 0
        is_long = (abs(move) > extent / 2) & (abs(move) > abs(before + after))
        jumps |= is_long & (move * before < 0) & (move * after < 0)
    return jumps


def _tracks(points: NDArray[Any], jumps: NDArray[np.bool_]) -> list[NDArray[Any]]:
    """points: (frames, bodies, 2). A NaN breaks a line."""
    return [
        np.insert(track, np.flatnonzero(broken) + 1, np.nan, axis=0)
        for track, broken in zip(points.swapaxes(0, 1), jumps.T, strict=True)
    ]


def _colour(ax: Any, drawn: Any, name: str, values: NDArray[Any]) -> None:  # noqa: ANN401
    """Numbers get a scale, and words a legend."""
    if values.dtype.kind in "fiu":
        drawn.set_array(np.asarray(values))
        ax.figure.colorbar(drawn, ax=ax, label=heading(name, values))
        return
    words, codes = np.unique(values, return_inverse=True)
    drawn.set_color([f"C{code}" for code in codes])
    patch = optional("matplotlib.patches", "plot").Patch
    ax.legend(handles=[patch(color=f"C{code}", label=word) for code, word in enumerate(words)], title=name)


def plot(
    ends: Columns,
    frames: Columns,
    names: tuple[str | None, str | None],
    by: str | None,
    bodies: ArrayLike | slice,
    ax: Any,  # noqa: ANN401
    style: dict[str, Any],
) -> Any:  # noqa: ANN401
    """ends: each body's last values, which begin with its state and then t."""
    chosen = np.atleast_1d(np.arange(len(ends["t"]))[bodies])  # type: ignore[index]
    final = {name: values[chosen] for name, values in ends.items()}
    state = list(ends)[: list(ends).index("t")]
    x, y = (given or usual for given, usual in zip(names, _usual_pair(state), strict=True))
    has_tracks = bool(frames) and {x, y} <= {*frames, *_RADII}
    columns = {name: values[:, chosen] for name, values in frames.items()} if has_tracks else final
    across, up = _column(columns, x), _column(columns, y)
    colours = None if by is None else _column(final, by)

    if ax is None:
        ax = optional("matplotlib.pyplot", "plot").subplots()[1]
    if has_tracks:
        tracks = _tracks(np.dstack([np.asarray(across), np.asarray(up)]), _jumps(columns))
        usual = {} if by or style.keys() & {"color", "colors"} else {"colors": [f"C{i}" for i in range(10)]}
        drawn = optional("matplotlib.collections", "plot").LineCollection(tracks, linewidths=0.8, **usual)
        drawn.set(**style)
        ax.add_collection(drawn)
        ax.autoscale_view()
    else:
        size = np.clip(20_000 / max(len(chosen), 1), 0.2, 20)
        drawn = ax.scatter(np.asarray(across), np.asarray(up), **{"s": size, "linewidths": 0, **style})
    if by is not None and colours is not None:
        _colour(ax, drawn, by, colours)
    ax.set(xlabel=heading(x, across), ylabel=heading(y, up))
    if {x, y} <= _LENGTHS:
        ax.set_aspect("equal", adjustable="datalim")
    return ax

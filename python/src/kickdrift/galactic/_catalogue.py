"""The orbits of a catalogue's stars, with their errors."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._arguments import Doubles, FileName, doubles, integer
from .._astro.arguments import in_run_units
from .._astro.sky import checked_frame
from .._evaluate import _system_of
from .._exceptions import warn
from .._extras import optional
from .._force_lists import ForceLike, as_forces
from .._integrate import integrate
from .._progress import Progress, reporter
from .._units import Units
from ._actions import actions_of
from ._draws import Axes, Stars
from ._tables import Table, ecsv_writer, reader_of

DRAWS_AT_A_TIME = 1 << 17
FAR = 1e20  # times the Sun's distance, as for the actions
_TRACKED = ("rmin", "rmax", "eccentricity", "zmax", "pericenters")
_UNITS = {"rmin": "kpc", "rmax": "kpc", "eccentricity": "", "zmax": "kpc", "energy": "km2 s-2"}
_UNITS |= dict.fromkeys(("jr", "jz", "lz"), "kpc km s-1")
_NOT_KEYWORDS = {"steps", "samples", "every", "at", "checkpoint", "frame", "actions", "v"}


def _percentiles(values: Doubles, kept: NDArray[np.bool_], percentiles: Doubles) -> Doubles:
    """As NumPy's, of each row's kept values, among which a NaN ranks above all."""
    ranked, last = (
        np.sort(np.where(kept, values, np.nan), axis=1),
        np.maximum(kept.sum(axis=1, keepdims=True) - 1, 0),
    )
    place = last * (percentiles / 100)
    low, high = (
        np.take_along_axis(ranked, side(place).astype(np.intp), axis=1) for side in (np.floor, np.ceil)
    )
    return low + (high - low) * (place % 1)  # type: ignore[no-any-return]


@dataclass
class _Orbits:
    """Follows draws. `quantities` has the unit of each that gets percentiles."""

    keywords: dict[str, Any]
    percentiles: Doubles
    track: list[str]  # the user's own
    quantities: dict[str, str] = field(default_factory=_UNITS.copy)
    escape_energy: float = np.inf

    def prepare(self, axes: Axes) -> None:
        """Tries the keywords on no stars, and learns from the Sun what the model can give."""
        u = optional("astropy.units", "catalogue")
        x, v = axes.x[None] << u.kpc, axes.v[None] << u.km / u.s
        usual, every = (
            integrate(x[:0], v[:0], track=[*_TRACKED, *more], **self.keywords).outputs
            for more in ([], self.track)
        )
        for name, values in every.items():
            if name in self.track or name not in usual:
                self.quantities.setdefault(name, str(getattr(values, "unit", "")))
        if "energy" in self.today(x, v):
            self.escape_energy = self.today(FAR * x, 0 * v)["energy"][0]

    def today(self, x: Any, v: Any) -> dict[str, Doubles]:  # noqa: ANN401
        call = in_run_units(x, v, {"t0": 0} | self.keywords)
        system, units = _system_of(call, call.forces), Units(call.keywords["units"])
        system.configure(**{key: self.keywords[key] for key in self.keywords.keys() & {"backend", "threads"}})
        found = {"lz": (x[:, 0] * v[:, 1] - x[:, 1] * v[:, 0]).value}
        for names, dimension in ((["energy"], "L^2/T^2"), (["jr", "jz"], "L^2/T")):
            if names[0] not in self.quantities:
                continue
            try:
                computed = {"energy": system.energy} if "energy" in names else actions_of(system, names)
            except ValueError as reason:
                warn(f"the table has no {' or '.join(names)}: {reason}")
                self.quantities, computed = (
                    {name: unit for name, unit in self.quantities.items() if name not in names},
                    {},
                )
            found |= {name: one / units.factor(_UNITS[name], dimension) for name, one in computed.items()}
        return found

    def summary(
        self, x: Doubles, v: Doubles, progress: Progress
    ) -> tuple[dict[str, Doubles], NDArray[np.str_]]:
        """From states of the shape (stars, draws, 3): the percentiles with `complete`, and the statuses."""
        u, kept = optional("astropy.units", "catalogue"), np.isfinite(x[..., 0] + v[..., 0])
        state = x[kept] << u.kpc, v[kept] << u.km / u.s
        result = integrate(*state, track=[*_TRACKED, *self.track], progress=progress, **self.keywords)
        found = {name: np.asarray(values) for name, values in result.outputs.items()} | self.today(*state)
        # After a whole period it does not matter that an end of the run is an extreme.
        known = np.isfinite(found["eccentricity"]) | (found["pericenters"] > 1)
        found["eccentricity"] = np.where(
            known, (found["rmax"] - found["rmin"]) / (found["rmax"] + found["rmin"]), np.nan
        )
        summary, grid = {}, np.empty(kept.shape)
        for name in self.quantities:
            grid[kept] = found[name]
            summary[name] = _percentiles(grid, kept, self.percentiles)
        grid[kept] = known
        summary["complete"] = np.where(kept, grid, 0).sum(axis=1) / kept.shape[1]
        status = np.full(len(x), "ok", object)
        status[np.isnan(summary["eccentricity"]).any(axis=1)] = "incomplete"
        if "energy" in summary:
            status[(summary["energy"] >= self.escape_energy).any(axis=1)] = "unbound"
        if "jr" in summary:
            status[np.isnan(summary["jr"]).any(axis=1)] = "unbound"
        failed = np.flatnonzero(result.status != "ok")
        status[np.nonzero(kept)[0][failed]] = result.status[failed]
        return summary, status


def _rows_of(
    names: dict[str, Any],
    stars: Stars,
    orbits: _Orbits,
    draw: Callable[..., Any],
    chunk: int,
    report: Callable[[float], object],
) -> Table:
    """`names` are the columns that pass through, and `report` gets how many of the rows are done."""
    from astropy.table import Column, QTable

    count, usable, status = len(stars.status), np.flatnonzero(stars.usable), stars.status.astype(object)
    found: dict[str, Doubles] = {
        name: np.full((count, len(orbits.percentiles)), np.nan) for name in orbits.quantities
    }
    found["complete"] = np.zeros(count)

    def report_part(first: int, size: int, part: float) -> None:
        report((first + part * size) * count / len(usable))

    for first in range(0, len(usable), chunk):
        rows = usable[first : first + chunk]
        x, v = draw(rows)
        summary, marks = orbits.summary(x, v, partial(report_part, first, len(rows)))
        status[rows] = np.where(status[rows] == "ok", marks, status[rows])
        for name, values in summary.items():
            found[name][rows] = values
    table = QTable(names)
    for name, unit in orbits.quantities.items():
        for index, percentile in enumerate(orbits.percentiles):
            table[f"{name}_{percentile:g}"] = Column(found[name][:, index], unit=unit or None)
    table["complete"], table["status"] = found["complete"], status.astype(str)
    return table


def catalogue(
    table: Any,  # noqa: ANN401
    *,
    forces: ForceLike | Iterable[ForceLike],
    until: Any = "-3 Gyr",  # noqa: ANN401
    draws: int = 100,
    percentiles: ArrayLike = (16, 50, 84),
    seed: int = 0,
    distance: str | Sequence[str] | None = None,
    distance_unit: str | None = None,
    track: str | Iterable[str] = (),
    sky_frame: object = None,
    output: FileName | None = None,
    chunk: int | None = None,
    progress: Progress = True,
    **keywords: Any,  # noqa: ANN401
) -> Table:
    """Percentiles of each star's orbit over draws from its errors, as a QTable with a row for each star.

    table: astropy's, pandas' or a dictionary of columns, or a file that astropy reads. It has Gaia's ra, dec,
        parallax, pmra, pmdec and radial_velocity, with their _error and _corr columns.
    draws: for each star; 0 follows the measured values alone.
    distance: a column that stands in for the parallax where it has a value; by default `distance`, if there
        is one. Or the names of that and its error, or of that and its 16th and 84th percentiles.
    distance_unit: for such columns, if they have none.
    track: more quantities to give percentiles of, such as "closest:center".
    output: an .ecsv file that takes the rows as they come. Then nothing is returned.
    chunk: the most stars to follow at a time, which changes no result.
    forces, until, sky_frame, progress and other keywords, such as tolerance: as for `integrate`.

    The columns are rmin, rmax, eccentricity, zmax, energy, jr, jz and lz, each with its percentile, as in
    rmin_16; then `complete` and `status`. See docs/galactic.md.
    """
    coordinates, tables = optional("astropy.coordinates", "catalogue"), optional("astropy.table", "catalogue")
    draws, seed = integer("draws", draws, range(10**6 + 1)), integer("seed", seed, range(1 << 64))
    most = max(DRAWS_AT_A_TIME // max(draws, 1), 1)
    chunk = most if chunk is None else min(integer("chunk", chunk, range(1, 1 << 63)), most)
    levels = np.unique(doubles("percentiles", percentiles))
    if not (levels.size and ((levels >= 0) & (levels <= 100)).all()):
        raise ValueError(f"percentiles must be one or more numbers from 0 to 100, not {percentiles!r}")
    for key in keywords.keys() & _NOT_KEYWORDS:
        raise TypeError(f"catalogue takes no keyword {key!r}")
    if output is not None and not os.fspath(output).endswith(".ecsv"):
        raise ValueError(
            f"output must be an .ecsv file, not {output!s}; for another format, write the result"
        )
    if (
        output is not None
        and isinstance(table, str | os.PathLike)
        and os.path.realpath(table) == os.path.realpath(output)
    ):
        raise ValueError(f"the output would overwrite the catalogue {output!s}")
    frame = coordinates.Galactocentric() if sky_frame is None else checked_frame(sky_frame)
    keywords |= {"forces": as_forces(forces, right_handed=True), "until": until, "sky_frame": frame}
    orbits, axes = _Orbits(keywords, levels, [track] if isinstance(track, str) else [*track]), Axes.of(frame)
    orbits.prepare(axes)

    # A first pass finds any fault of the table before the long work.
    batches, total, has_numbers = reader_of(table), 0, True
    for columns in batches():
        with np.errstate(all="ignore"):
            exact = Stars(columns, distance, distance_unit).exact
        total += len(columns.table)
        has_numbers = has_numbers and "source_id" in columns and columns.has_whole_numbers("source_id")
    if exact and draws:
        warn(f"the table lacks {' and '.join(exact)}, so they are taken as 0")
    kinds = {"source_id": np.int64 if has_numbers else str, "designation": str, "name": str}
    parts: list[Table] = []
    statuses: Counter[str] = Counter()
    with reporter(progress) as shown, ecsv_writer(output) if output else nullcontext(parts.append) as keep:

        def report(rows: float) -> None:
            if shown:
                shown((statuses.total() + rows) / total if total else 1)

        for columns in batches():
            names = {name: columns[name].astype(kind) for name, kind in kinds.items() if name in columns}
            with np.errstate(all="ignore"):
                stars = Stars(columns, distance, distance_unit)
                draw = partial(stars.drawn, draws=draws, seed=seed, axes=axes)
                keep(rows := _rows_of(names, stars, orbits, draw, chunk, report))
            statuses.update(rows["status"].tolist())
            report(0)
    if marked := ", ".join(f"{count} {status}" for status, count in statuses.items() if status != "ok"):
        warn(f"of {total} stars the column status marks {marked}")
    return None if output else tables.vstack(parts)

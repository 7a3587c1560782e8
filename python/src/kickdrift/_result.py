"""The end of a run."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Doubles, Floats
from ._astro.result_units import ResultUnits, UnitsOfResult
from ._attributes import ReadOnly, WithOutputs
from ._dates import utc_of
from ._derivatives import Derivative, matrix_of
from ._exceptions import Absent
from ._extras import optional
from ._force_units import zero_of_energy
from ._system import System
from ._trajectory import Crossings, States, Trajectory
from ._units import DIMENSIONS, Units, rescaled
from ._views import notebook, plot
from ._views.columns import Columns, frame_columns, state_columns


class Result(WithOutputs):
    """What `integrate` gives: the attributes of the `System` at the end, and any trajectory.

    The arrays are read-only, so they always agree with the digest. A quantity that the run does not have,
    such as `rmin` without tracking, raises an error that is both a ValueError and an AttributeError.
    If the run was given Quantities, whatever has a dimension is one.
    """

    x = ReadOnly[Floats]()
    v = ReadOnly[Floats]()
    t = ReadOnly[float]()
    body_t = ReadOnly[Doubles]()
    dt = ReadOnly[Doubles]()
    status = ReadOnly[NDArray[np.str_]]()
    digest = ReadOnly[str]()
    energy = ReadOnly[Doubles]()
    outputs = ReadOnly[dict[str, Doubles]]()
    derivatives = ReadOnly[tuple[str, ...]]()
    jacobian = ReadOnly[Doubles](
        "Bare numbers. With Quantities, each is in the unit of its own output, such as dx_dgm."
    )
    time_jacobian = ReadOnly[Doubles]()
    _derivatives = ReadOnly[list[Derivative]]()
    crossings = ReadOnly[Crossings]()
    steps = ReadOnly[int | NDArray[np.int64] | None]()
    body_steps = ReadOnly[int]()
    method = ReadOnly[str]()
    precision = ReadOnly[str]()
    backend = ReadOnly[str]()
    threads_used = ReadOnly[int]()
    units = ReadOnly[Units | None]()
    dimensions = ReadOnly[dict[str, str]]()
    description = ReadOnly[dict[str, Any]]()
    summary = ReadOnly[dict[str, Any]]()
    trajectory = ReadOnly[Trajectory]("The frames of a run with `samples`, `every` or `at`.")
    frame = ReadOnly[str]('Whether the states are "inertial", or "turning" with the forces.')
    _passed = ReadOnly[Columns]("The columns that came with bodies in memory, such as their names.")
    _is_resumed = ReadOnly[bool]()
    _passed_units = ReadOnly[dict[str, str]]()

    def __init__(
        self, system: System | None, known: dict[str, Any], units: ResultUnits | None = None
    ) -> None:
        self._system, self._result_units = system, units
        self._known = known  # what only a job knows, and then whatever has been read from the system
        self._quantities: dict[str, Any] = {}

    def _with_units(self, wanted: UnitsOfResult | None) -> "Result":
        """A copy whose values are Quantities, if the run has units at all."""
        if wanted is None or not self.units:
            return self
        units = replace(wanted(self.units), is_inertial=self.frame == "inertial")
        return Result(self._system, self._known, units)

    def _add_outputs(self, columns: dict[str, Doubles], dimensions: dict[str, str]) -> None:
        """For what runs `integrate` as one of its stages, before it hands on the result."""
        self._known["dimensions"] = dimensions | self.dimensions
        self._known["outputs"] = self.outputs | columns
        self._known["_passed"] = {name: one for name, one in self._passed.items() if name not in columns}

    def _add_derivatives(self, like: "Result", end: Doubles, frames: Doubles | None = None) -> None:
        """Likewise, by the same things as those of `like`. `end` has rows for x, v and t."""
        listed = like._derivatives
        columns = zip(listed, end.reshape(len(end), -1).T, strict=True)
        self._add_outputs(
            {one.name: its for one, its in columns if one.name in like.outputs}, like.dimensions
        )
        self._known |= {"_derivatives": listed, "derivatives": like.derivatives}
        self._known |= {"jacobian": end[:, :-1], "time_jacobian": end[:, -1]}
        if frames is not None:
            changes = frames.reshape(*frames.shape[:2], -1)
            self._known["trajectory"] = replace(self.trajectory, _derivatives=listed, _changes=changes)

    def _in_quantities(self) -> "Result":
        return self if self._result_units else self._with_units(ResultUnits)

    @property
    def skycoord(self) -> Any:  # noqa: ANN401
        """The final state as a SkyCoord: in the frame that the bodies came in, or else Galactocentric."""
        result = self._in_quantities()
        if result._result_units is None:
            raise Absent('this run has no units, so no SkyCoord: give integrate some, as units="kpc,Myr"')
        if self._result_units is None and self._is_resumed:
            raise Absent("a checkpoint does not say where the run's Sun is: give sky_frame to resume")
        return result._result_units.skycoord(result.x, result.v)

    @property
    def date(self) -> NDArray[np.str_]:
        """Each body's time as UTC in ISO 8601, if the run's times are dates."""
        if self.summary.get("date") is None:
            raise Absent("this run has no dates: give `until` as one, or dates=True")
        day = self.units.factor("d", "T") if self.units else 1
        return utc_of(np.asarray(self._fetch("body_t")) / day)

    def to_table(self, *, frames: bool = False) -> Any:  # noqa: ANN401
        """An astropy QTable with a row for each body, or with `frames` for each body in each frame."""
        columns, units, facts = self._in_quantities()._table(frames)
        return optional("astropy.table", "to_table").QTable(columns, units=units, meta=facts, copy=False)

    def to_pandas(self, *, frames: bool = False) -> Any:  # noqa: ANN401
        """The same as a DataFrame of bare numbers: in `attrs["units"]`, or else in the run's `units`."""
        columns, units, facts = self._table(frames)
        table = optional("pandas", "to_pandas").DataFrame(columns, copy=False)
        table.attrs = facts | {"units": units}
        return table

    def plot(
        self,
        x: str | None = None,
        y: str | None = None,
        *,
        by: str | None = None,
        bodies: ArrayLike | slice = slice(None),
        ax: Any = None,  # noqa: ANN401
        **style: object,
    ) -> Any:  # noqa: ANN401
        """Draws the tracks, if the trajectory has x and y, and else a point for each body. Gives the Axes.

        x, y: columns of `to_table`, or the radii r and R; by default the first two.
        by: the column whose final value colours each body.
        bodies: those to draw, as indices, a slice or a mask.
        style: for matplotlib's LineCollection or scatter.
        """
        frames = self._columns(frames=True) if hasattr(self, "trajectory") else {}
        return plot.plot(self._columns(), frames, (x, y), by, bodies, ax, style)

    def _repr_html_(self) -> str:
        frames = len(self.trajectory.t) if hasattr(self, "trajectory") else None
        return notebook.as_html(self._columns(), repr(self)[1:-1], frames, self.digest)

    def _columns(self, frames: bool = False) -> Columns:
        """By their names in a file: a value for each body, or for each in each frame."""
        if frames:
            return frame_columns(self.trajectory.t, self.trajectory.x, self.trajectory._v)
        state = state_columns(self.x, getattr(self, "v", None))
        dates = {} if self.summary.get("date") is None or "date" in self._passed else {"date": self.date}
        own = {**state, "t": self.body_t, **dates, **self.outputs}
        if self.frame != "inertial":  # as in a file, which a run then refuses to start from
            own["reference_frame"] = np.full(len(self.x), self.frame)
        own["status"] = self.status
        for name, values in self._passed.items():
            free = name
            while free in own or (free != name and free in self._passed):
                free = f"input_{free}"
            own[free] = values
        return own

    def _table(self, frames: bool) -> tuple[Columns, dict[str, str], dict[str, str]]:
        """The columns as bare rows, their units, and how the run went."""
        columns = self._columns(frames)
        if frames and self.frame != "inertial":
            columns["reference_frame"] = np.full(columns["t"].shape, self.frame)
        given = {
            id(self._passed[name]): unit for name, unit in self._passed_units.items() if name in self._passed
        }
        units = {name: given[id(values)] for name, values in columns.items() if id(values) in given}
        units |= {name: str(values.unit) for name, values in columns.items() if hasattr(values, "unit")}
        facts = {"method": self.method, "precision": self.precision, "digest": self.digest}
        return {name: np.asarray(values).flatten() for name, values in columns.items()}, units, facts

    def _output_names(self) -> dict[str, Doubles]:
        return self.outputs

    def _output(self, name: str) -> Doubles:
        return self.outputs[name]

    def _converted(self, name: str, value: Any, convert: Callable[[Any, str], object]) -> Any:  # noqa: ANN401
        """Hands a value that has a dimension to `convert`, with that."""
        if name == "outputs":
            return {output: self._converted(output, values, convert) for output, values in value.items()}
        if name.endswith("jacobian"):
            return value * matrix_of(name, self._derivatives, lambda one: convert(1.0, one.dimension or "1"))
        dimension = name != "dimensions" and self.dimensions.get(name)
        return convert(value, dimension) if dimension else value

    def _fetch(self, name: str) -> object:
        """On first use, since most values cost a pass over the bodies. A job may have rescaled its system."""
        if name not in self._known:
            try:
                if name in ("x", "v") and self.frame == "turning":
                    dtype = getattr(self._system, name).dtype
                    value = getattr(self._system, f"turning_{name}").astype(dtype)
                else:
                    value = getattr(self._system, name)
                if scale := self.summary["scale"]:
                    value = self._converted(name, value, lambda *measure: rescaled(*measure, *scale))
                if name == "energy":
                    value = value + zero_of_energy(self._known["_forces"], self.units)
            except ValueError as error:
                value = Absent(f"this run has no {name}: {error}")
            self._known[name] = value
        return self._known[name]

    def _read(self, name: str) -> object:
        return self._value(name)  # which a subclass may change

    def _value(self, name: str) -> object:
        value, units = self._fetch(name), self._result_units
        if isinstance(value, ValueError):
            raise Absent(*value.args)
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        if units and name.endswith("jacobian"):
            return np.asarray(value) / matrix_of(name, self._derivatives, units.factor_of)
        if units is None or name not in {"outputs", "crossings", "trajectory", *DIMENSIONS}:
            return value
        if name not in self._quantities:
            self._quantities[name] = (
                value._with_units(units)
                if isinstance(value, States)
                else self._converted(name, value, units.quantity)
            )
            if name == "outputs" and isinstance(value, dict):
                with_units = (one for one in self._derivatives if one.dimension and one.name in value)
                self._quantities[name] |= {
                    one.name: units.derivative(value[one.name], one) for one in with_units
                }
        return self._quantities[name]

    def __reduce__(self) -> tuple[type["Result"], tuple[object, ...]]:
        """A pickle holds every value in place of the system, so that it can leave a worker process."""
        names = (name for name, attribute in vars(Result).items() if isinstance(attribute, ReadOnly))
        return Result, (None, {name: self._fetch(name) for name in names}, self._result_units)

    def __repr__(self) -> str:
        return f"<Result of {len(self.x)} bodies at t = {self.t}, {self.method}, {self.precision}>"

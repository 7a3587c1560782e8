"""The end of a run."""

from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Doubles, Floats
from ._astro.result_units import ResultUnits, UnitsOfResult
from ._crossings import Crossings
from ._exceptions import Absent
from ._state import absent_output
from ._system import System
from ._trajectory import Trajectory
from ._units import DIMENSIONS, Units, rescaled
from ._views import notebook, plot, tables
from ._views.columns import Columns, PassedColumns, frame_columns, state_columns, units_of

T = TypeVar("T")


class _Final(Generic[T]):
    """The system's attribute of that name, read on first use, since most cost a pass over the bodies."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: "Result", owner: type) -> T:
        value: T = self if result is None else result._read(self._name)
        return value

    def __set__(self, result: "Result", value: None) -> None:
        raise AttributeError("a Result cannot be changed")


class Result:
    """What `integrate` gives: the attributes of the `System` at the end, and any trajectory.

    The arrays are read-only, so they always agree with the digest. A quantity that the run does not have,
    such as `rmin` without tracking, raises an error that is both a ValueError and an AttributeError.
    If the run was given Quantities, whatever has a dimension is one.
    """

    _result_units: ResultUnits | None = None
    _quantities: dict[str, Any]
    _passed: PassedColumns = PassedColumns()

    x = _Final[Floats]()
    v = _Final[Floats]()
    t = _Final[float]()
    body_t = _Final[Doubles]()
    dt = _Final[Doubles]()
    status = _Final[NDArray[np.str_]]()
    digest = _Final[str]()
    energy = _Final[Doubles]()
    outputs = _Final[dict[str, Doubles]]()
    crossings = _Final[Crossings]()
    steps = _Final[int | NDArray[np.int64] | None]()
    body_steps = _Final[int]()
    method = _Final[str]()
    precision = _Final[str]()
    backend = _Final[str]()
    threads_used = _Final[int]()
    units = _Final[Units | None]()
    dimensions = _Final[dict[str, str]]()
    description = _Final[dict[str, Any]]()
    summary = _Final[dict[str, Any]]()

    def __init__(self, system: System, trajectory: Trajectory | None, facts: dict[str, Any]) -> None:
        self._system = system
        self._trajectory = trajectory
        self._known = dict(facts)  # what only a job knows, and then whatever has been read

    def _with_units(self, wanted: UnitsOfResult | None) -> "Result":
        """A copy whose values are Quantities, if the run has units at all."""
        if wanted is None or not (units := getattr(self, "units", None)):
            return self
        result_units, clone = (
            replace(wanted(units), is_inertial=self.frame == "inertial"),
            object.__new__(Result),
        )
        vars(clone).update(vars(self), _result_units=result_units, _quantities={})
        clone._trajectory = self._trajectory and self._trajectory._with_units(result_units)
        return clone

    def _in_quantities(self) -> "Result":
        return self if self._result_units else self._with_units(ResultUnits)

    @property
    def skycoord(self) -> Any:  # noqa: ANN401
        """The final state as a SkyCoord: in the frame that the bodies came in, or else Galactocentric."""
        result = self._in_quantities()
        if result._result_units is None:
            raise Absent('this run has no units, so no SkyCoord: give integrate some, as units="kpc,Myr"')
        return result._result_units.skycoord(result.x, result.v)

    @property
    def trajectory(self) -> Trajectory:
        """The frames of a run with `samples`, `every` or `at`."""
        if self._trajectory is None:
            raise Absent(
                "this run kept no trajectory: give integrate `every` or `at`, or `samples`; with an `output` "
                "the frames are in that file, for kickdrift.read"
            )
        return self._trajectory

    @property
    def frame(self) -> str:
        """Whether `x`, `v`, the trajectory and the crossings are "inertial" or "turning" with the forces."""
        return str(self.description.get("frame", "inertial"))

    def to_table(self, *, frames: bool = False) -> Any:  # noqa: ANN401
        """An astropy QTable with a row for each body, or with `frames` for each body in each frame."""
        return tables.to_table(*self._in_quantities()._table(frames))

    def to_pandas(self, *, frames: bool = False) -> Any:  # noqa: ANN401
        """The same as a DataFrame of bare numbers: in `attrs["units"]`, or else in the run's `units`."""
        return tables.to_pandas(*self._table(frames))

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
        frames = {} if self._trajectory is None else self._columns(frames=True)
        return plot.plot(self._columns(), frames, (x, y), by, bodies, ax, style)

    def _repr_html_(self) -> str:
        frames = None if self._trajectory is None else len(self._trajectory.t)
        return notebook.as_html(self._columns(), repr(self)[1:-1], frames, self.digest)

    def _columns(self, frames: bool = False) -> Columns:
        """By their names in a file: a value for each body, or for each in each frame."""
        if frames:
            return frame_columns(self.trajectory.t, self.trajectory.x, self.trajectory._v)
        state = state_columns(self.x, getattr(self, "v", None))
        own = {**state, "t": self.body_t, "status": self.status, **self.outputs}
        return own | {name: values for name, values in self._passed.values.items() if name not in own}

    def _table(self, frames: bool) -> tuple[Columns, dict[str, str], dict[str, str]]:
        """The columns, their units, and how the run went."""
        columns = self._columns(frames)
        if self.frame != "inertial":  # as in a file, which a run then refuses to start from
            columns["reference_frame"] = np.full(columns["t"].shape, self.frame)
        facts = {"method": self.method, "precision": self.precision, "digest": self.digest}
        return columns, units_of(columns, self._passed), facts

    def __getattr__(self, name: str) -> Doubles:
        value: Doubles
        if hasattr(Result, name) or name.startswith("_"):
            # Python comes here after an `Absent` too, whose reason this raises again.
            value = object.__getattribute__(self, name)
        elif name in self.outputs:
            value = self.outputs[name]
        else:
            raise absent_output(self, name)
        return value

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *getattr(self, "outputs", ())})

    def _at_own_scale(self, name: str, value: Any) -> object:  # noqa: ANN401
        """Takes a value of the system, which a job may have rescaled."""
        scale = self._known["summary"]["scale"]
        if scale and name == "outputs":
            return {output: self._at_own_scale(output, values) for output, values in value.items()}
        dimension = scale and self._system.dimensions.get(name)
        return rescaled(value, dimension, *scale) if scale and dimension else value

    def _fetch(self, name: str) -> object:
        if name not in self._known:
            try:
                self._known[name] = self._at_own_scale(name, getattr(self._system, name))
            except ValueError as error:
                self._known[name] = Absent(f"this run has no {name}: {error}")
        return self._known[name]

    def _read(self, name: str) -> Any:  # noqa: ANN401
        value = self._fetch(name)
        if isinstance(value, ValueError):
            raise Absent(*value.args)
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
        if self._result_units is None or name not in {"outputs", "crossings", *DIMENSIONS}:
            return value
        if name not in self._quantities:
            self._quantities[name] = self._quantity(self._result_units, name, value)
        return self._quantities[name]

    def _quantity(self, result_units: ResultUnits, name: str, value: Any) -> Any:  # noqa: ANN401
        if name == "crossings":
            return value._with_units(result_units)
        if name == "outputs":
            return {output: self._quantity(result_units, output, values) for output, values in value.items()}
        return result_units.quantity(value, self.dimensions[name])

    def __getstate__(self) -> dict[str, object]:
        """A pickle holds every value in place of the system, so that it can leave a worker process."""
        names = (name for name, attribute in vars(Result).items() if isinstance(attribute, _Final))
        known = {name: self._fetch(name) for name in names}
        kept = {name: getattr(self, name) for name in ("_trajectory", "_result_units", "_passed")}
        return kept | {"_known": known, "_quantities": {}}

    def __repr__(self) -> str:
        return f"<Result of {len(self.x)} bodies at t = {self.t}, {self.method}, {self.precision}>"

"""Bodies that are stepped a frame at a time."""

from collections.abc import Iterable
from ctypes import byref, c_bool, c_int, c_size_t
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _layout, _saved
from ._arguments import INT64, Floats, address, doubles, integer
from ._astro.arguments import in_run_units
from ._catalog import SETTINGS, backends
from ._description import as_json
from ._force_lists import ForceLike
from ._handle import Handle
from ._inputs import are_float32, state_arrays
from ._io_library import io
from ._library import Field, lib
from ._population import Population
from ._progress import Progress
from ._quantities import is_quantity
from ._settings import RADII, SYSTEMS
from ._trajectory import Trajectory
from ._units import Units, plain

_STEPS_FORESEEN = 1024  # in choosing a precision, which views then fix


class System(Population):
    """Bodies, their forces and their clock. x and v, of shape (n, dim), are copied in.

    v: left out for a first-order system, or if x is a SkyCoord, a PhaseSpacePosition or galpy's Orbit.
    forces: one or several, each a `Force`, a name, a `Model`, or a potential of galpy or gala.
        They sum in the order given.
    dt, t0: the step and the starting time, each a number or one per body. An adaptive method needs no dt.
    units: a length and a time, such as "kpc,Myr". Bare numbers are in those, the laws' defaults are
        converted to them, and a single value may be text with a unit, such as "3 Gyr". Any value may be a
        Quantity; the attributes stay bare numbers, in `units`.
    sky_frame: the frame of astropy whose axes a SkyCoord is put on; by default `Galactocentric()`.
    precision: "float32", "compensated" or "float64"; by default float32 if x and v are, the step is
        fixed and that can do the job, and else float64.
    track: quantities to follow at every step, as for the method `track`.
    box, boundary: (low, high), or one such pair for each axis; and as for `set_walls`.
    settings: those of `configure`, such as method, backend, threads, tolerance, stop_beyond and section.

    While one thread steps a system, any other use of it but `cancel` raises RuntimeError.
    """

    __slots__ = ("__weakref__",)

    def __init__(
        self,
        x: ArrayLike,
        v: ArrayLike | None = None,
        *,
        dt: ArrayLike | None = None,
        forces: ForceLike | Iterable[ForceLike] = (),
        t0: ArrayLike = 0.0,
        units: str | None = None,
        sky_frame: object = None,
        precision: str | None = None,
        track: str | Iterable[str] = (),
        box: ArrayLike | None = None,
        boundary: str | None = None,
        **settings: Any,  # noqa: ANN401
    ) -> None:
        settings = {key: value for key, value in settings.items() if value is not None or key not in SETTINGS}
        own = {"dt": dt, "t0": t0, "box": box, "boundary": boundary, "units": units, "sky_frame": sky_frame}
        given = settings | {key: value for key, value in own.items() if value is not None}
        names, float32_serves = {key: isinstance(one, str) and one for key, one in given.items()}, c_bool()
        io().kdk_keys_check(as_json(names), byref(float32_serves))
        call = in_run_units(x, v, given | {"forces": forces})
        forces, units = call.forces, call.keywords.get("units")
        x, v = state_arrays(call.x, call.v)

        def set_up(precision: str) -> None:
            with _layout.explaining_refusals(x.shape, forces):
                self._own(
                    Handle.create(x.shape[0], x.shape[1], precision), None if units is None else Units(units)
                )
                for one in forces:
                    self.add_force(one)
            self._conventions = call.conventions
            self.x = call.x if is_quantity(call.x) else x
            if v is not None:
                self.v = call.v if is_quantity(call.v) else v
            elif not self.is_first_order:
                raise ValueError("v is missing: only a first-order system does without it")
            self.t = t0
            if dt is not None:
                self.dt = dt
            self.configure(**settings)
            if box is not None:
                walls = doubles("box", plain(self._units, "box", box, "L"))
                self._set_box(walls, "periodic" if boundary is None else boundary)
            self.track(*([track] if isinstance(track, str) else track))
            self._handle.call(lib.kdk_system_prepare)

        is_narrow = precision is None and float32_serves and are_float32(x, v) and not given.get("tolerance")
        if is_narrow:
            set_up("float32")
        if not is_narrow or self._falls_short():
            set_up("float64" if precision is None else precision)
        self.check_range()
        _layout.warn_if_transposed(x.shape, forces, dt, t0)

    def _falls_short(self) -> bool:
        cause = c_int()
        self._handle.run(lib.kdk_system_find_shortfall, _STEPS_FORESEEN, 0, len(self), byref(cause))
        return bool(cause)

    def _own(self, handle: Handle, units: Units | None) -> None:
        self._units, self._conventions = units, {}
        self._handle, self._forces, self._calls, self._earlier_work = handle, [], {}, (0, 0)

    @classmethod
    def _around(cls, handle: Handle, units: Units | None) -> Self:
        """For reading a system that was set up elsewhere."""
        system = object.__new__(cls)
        system._own(handle, units)
        return system

    def __repr__(self) -> str:
        forces = list(self.forces)
        return f"<System of {len(self)} bodies in {self.dimension}-D, {self.precision}, forces {forces}>"

    def check_range(self) -> None:
        """Raises ValueError if the present units overflow or underflow float32. The constructor does this."""
        self._handle.run(lib.kdk_system_check_range)

    # ---- Stepping ----

    def step(self, steps: int = 1, *, progress: Progress = False) -> None:
        """Takes a number of steps. After Ctrl-C all bodies are at one step, and the system can go on.

        progress: True for a bar, or a function that gets the part that is done, from 0 to 1.
        """
        self._handle.run(lib.kdk_system_step, integer("steps", steps, INT64), progress=progress)

    def step_to(self, t: float | str, *, progress: Progress = False) -> None:
        """Steps to time t, ending with one shorter step unless t is a whole number of steps away."""
        end = self._number("the end time", t, "T")
        self._handle.run(lib.kdk_system_step_to, end, progress=progress)

    def step_to_end(self, *, progress: Progress = False) -> None:
        """Steps each body to the end that `set_end` gave it."""
        self._handle.run(lib.kdk_system_step_to_end, progress=progress)

    def sample(self, t: float, *, progress: Progress = False) -> Self:
        """Takes the whole steps that do not pass t, and gives a copy that has gone on to t."""
        clone = self._empty_clone()
        self._handle.run(
            lib.kdk_system_sample, self._number("t", t, "T"), byref(clone._handle.pointer), progress=progress
        )
        return clone

    def record(self, steps: int, *, every: int = 1, progress: Progress = False) -> Trajectory:
        """Takes steps, recording the start and every `every`th step."""
        steps, every = (
            integer("steps", steps, range(INT64.stop)),
            integer("every", every, range(1, INT64.stop)),
        )
        x, v = self._frames(steps // every + 1)
        t = np.empty(len(x))
        self._handle.run(
            lib.kdk_system_record, steps, every, address(t), address(x), address(v), progress=progress
        )
        return Trajectory(t, x, v)

    def record_at(self, times: ArrayLike, *, progress: Progress = False) -> Trajectory:
        """Records a frame at each of the times, as `sample` does, so that the run keeps its bits."""
        t = doubles("the sample times", plain(self._units, "the sample times", times, "T")).copy()
        if t.ndim != 1:
            raise ValueError(f"the sample times must be a sequence of numbers, but have the shape {t.shape}")
        x, v = self._frames(len(t))
        self._handle.run(
            lib.kdk_system_record_at, len(t), address(t), address(x), address(v), progress=progress
        )
        return Trajectory(t, x, v)

    def _frames(self, count: int) -> tuple[Floats, Floats | None]:
        self._handle.call(lib.kdk_system_record_size, count, byref(c_size_t()))  # refuses what would not fit
        x = np.empty((count, *self._handle.shape), self._handle.dtype)
        return x, None if self.is_first_order else np.empty_like(x)

    def cancel(self) -> None:
        """From any thread: makes the call that is stepping, or else the next one, raise `Cancelled` soon."""
        lib.kdk_system_cancel(self._handle.pointer)

    # ---- Copies ----

    def _empty_clone(self) -> Self:
        clone = self._around(self._handle.empty_clone(), self._units)
        clone._forces, clone._calls = [*self._forces], {**self._calls}
        clone._conventions, clone._earlier_work = self._conventions, self._earlier_work
        return clone

    def copy(self) -> Self:
        """An independent copy, with every setting."""
        clone = self._empty_clone()
        self._handle.call(lambda system: lib.kdk_system_copy(byref(clone._handle.pointer), system))
        return clone

    def copy_from(self, other: Self) -> None:
        """Takes the bodies, clocks, step counts and force values of a system that is set up alike."""
        if not isinstance(other, System):
            raise ValueError(f"copy_from takes a System, not {type(other).__name__}")
        if other.units != self.units:
            raise ValueError(
                f"copy_from takes a system in the same units, {self.units}, not in {other.units}"
            )
        other._handle._refuse_if_running()
        self._handle.recount(len(other), lib.kdk_system_copy_into, other._handle.pointer)
        self._forces, self._earlier_work = list(other._forces), other._earlier_work
        self._calls |= {key: call for key, call in other._calls.items() if key[0] == "set_end"}

    def __deepcopy__(self, _memo: object = None) -> Self:
        return self.copy()

    __copy__ = __deepcopy__

    def save(self) -> bytes:
        """All that stepping changes. Restored with the same settings, the run keeps its bits."""
        saved: bytes = self._handle.call(_saved.save, len(self))
        return saved

    def restore(self, saved: bytes) -> None:
        """Takes back what `save` gave, from this system or from one with the same settings."""
        self._handle.call(_saved.restore, len(self), memoryview(saved).tobytes())

    def __getstate__(self) -> dict[str, Any]:
        if ("configure", "method") not in self._calls:  # a dt may have changed the default since
            self._handle.call(lib.kdk_system_prepare)
        shared_end, *_ = self._calls.get(("set_end", None), (0,))
        return {
            "shape": self._handle.shape,
            "precision": self.precision,
            "units": self._units,
            "forces": self.forces,
            "calls": self._calls,
            "adapts_by_default": self.is_adaptive and ("configure", "method") not in self._calls,
            "conventions": self._conventions,
            "radii": self._handle.column(RADII) if ("stop_within_sources", None) in self._calls else None,
            "systems": self._handle.column(SYSTEMS) if ("configure", "systems") in self._calls else None,
            "ends": self._handle.get(Field.END_TIME) if np.isnan(shared_end) else None,
            "saved": self.save(),
            "work": (self._shared_steps(), self.body_steps),
            "warned": self._handle.warned,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        count, dimension = state["shape"]
        self._own(Handle.create(count, dimension, state["precision"]), state["units"])
        for one in state["forces"]:
            self.add_force(one)
        self._conventions = state["conventions"]
        if state["radii"] is not None:
            self._handle.set_column(RADII, state["radii"])
        if state.get("systems") is not None:
            self._handle.set_column(SYSTEMS, state["systems"])
        for (function, subject), arguments in state["calls"].items():
            # Another CPU may lack the backend, and its own gives the same bits.
            name = arguments[-1].decode() if subject == "backend" else "gpu"
            if name.startswith("gpu") or name in backends():
                self._remember(function, *arguments, subject=subject)
        if (ends := state["ends"]) is not None:
            edges = np.diff(np.isfinite(ends), prepend=False, append=False)  # an appended body has no end
            for first, last in np.flatnonzero(edges).reshape(-1, 2):
                self._handle.set(Field.END_TIME, ends[first:last], first)
        self._earlier_work, self._handle.warned = state["work"], state["warned"]
        if state["adapts_by_default"]:
            self._handle.call(lib.kdk_system_prepare)
        self.restore(state["saved"])

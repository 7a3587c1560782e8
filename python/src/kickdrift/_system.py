"""Bodies that are stepped a frame at a time."""

import os
from collections.abc import Iterable
from ctypes import byref, c_double, c_size_t, create_string_buffer
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import INT64, Doubles, Floats, address, doubles, integer, number, numbers, one_or_each, text
from ._force import Force, force
from ._handle import Handle
from ._library import ALL_AXES, Field, decoded, lib, listed
from ._progress import Progress

ForceLike = Force | str | os.PathLike[str]
_STATUS_NAMES = [decoded(name) for name in listed(lib.kdk_body_status_name)]


@dataclass(frozen=True, eq=False)
class Trajectory:
    """x and v have the shape (frames, n, dim). t has one time a frame: NaN where the bodies' times differ."""

    t: Doubles
    x: Floats
    _v: Floats | None

    @property
    def v(self) -> Floats:
        if self._v is None:
            raise ValueError(_NO_VELOCITIES)
        return self._v


_NO_VELOCITIES = "a first-order system has no velocities"


class _Reading:
    """An attribute that is a read-only copy of one of the library's per-body fields."""

    def __init__(self, field: Field, doc: str) -> None:
        self._field, self.__doc__ = field, doc

    def __get__(self, system: "System", owner: type) -> Doubles:
        return self if system is None else system._handle.get(self._field)

    def __set__(self, system: "System", value: None) -> None:
        raise AttributeError("this quantity is computed, and cannot be set")


class System:
    """Bodies, their forces and their clock. x and v, of shape (n, dim), are copied in.

    v: left out for a first-order system.
    forces: one or several, each a `Force` or a name. They sum in the order given.
    dt, t0: the step and the starting time, each a number or one per body.
    precision: "float32", "compensated" or "float64"; by default float32 if x and v are, and else float64.
    threads: the most to use; 0 is one per CPU.
    box: (low, high), or one such pair for each axis.

    The other settings are those of the methods `track`, `stop_beyond`, `stop_within`, `set_walls` and
    `set_tolerance`. While one thread steps a system, any other use of it but `cancel` raises RuntimeError.
    """

    __slots__ = ("__weakref__", "_forces", "_handle")

    def __init__(
        self,
        x: ArrayLike,
        v: ArrayLike | None = None,
        *,
        dt: ArrayLike,
        forces: ForceLike | Iterable[ForceLike] = (),
        t0: ArrayLike = 0.0,
        method: str = "verlet",
        precision: str | None = None,
        backend: str = "auto",
        threads: int = 0,
        track: str | Iterable[str] = (),
        stop_beyond: float | None = None,
        stop_within: float | None = None,
        box: ArrayLike | None = None,
        boundary: str | None = None,
        tolerance: float | None = None,
        max_halvings: int | None = None,
    ) -> None:
        x, v = numbers("x", x), None if v is None else numbers("v", v)
        if x.ndim != 2:
            raise ValueError(f"x must have the shape (n, dim), even for one body or one axis, not {x.shape}")
        if precision is None:
            narrow = all(part is None or (part.dtype.kind == "f" and part.itemsize <= 4) for part in (x, v))
            precision = "float32" if narrow else "float64"
        self._handle = Handle.create(x.shape[0], x.shape[1], precision)
        self._forces: list[Force] = []
        self.method, self.backend = method, backend
        self.set_threads(threads)
        for one in [forces] if isinstance(forces, Force | str | os.PathLike) else forces:
            self.add_force(one)
        self.x = x
        if v is not None:
            self.v = v
        elif not self.is_first_order:
            raise ValueError("v is missing: only a first-order system does without it")
        self.t, self.dt = t0, dt

        self.track(*([track] if isinstance(track, str) else track))
        if stop_beyond is not None:
            self.stop_beyond(stop_beyond)
        if stop_within is not None:
            self.stop_within(stop_within)
        if box is not None:
            self._set_box(doubles("box", box), "periodic" if boundary is None else boundary)
        elif boundary is not None:
            raise ValueError("a boundary needs a box")
        if tolerance is not None:
            self.set_tolerance(tolerance, max_halvings=max_halvings)
        elif max_halvings is not None:
            raise ValueError("max_halvings needs a tolerance")
        self._handle.call(lib.kdk_system_prepare)
        self.check_range()

    def __len__(self) -> int:
        return self._handle.count

    def __repr__(self) -> str:
        return (
            f"<System of {len(self)} bodies in {self.dimension}-D, {self.precision}, forces {self._forces}>"
        )

    # ---- State ----

    @property
    def x(self) -> Floats:
        """A writeable view of the positions. In compensated precision a read-only copy, so assign to it."""
        return self._handle.state(Field.POSITION)

    @x.setter
    def x(self, values: ArrayLike) -> None:
        self._set_state("x", Field.POSITION, values)

    @property
    def v(self) -> Floats:
        """The velocities, as `x` gives the positions."""
        self._need_velocities()
        return self._handle.state(Field.VELOCITY)

    @v.setter
    def v(self, values: ArrayLike) -> None:
        self._need_velocities()
        self._set_state("v", Field.VELOCITY, values)

    def _need_velocities(self) -> None:
        if self.is_first_order:
            raise ValueError(_NO_VELOCITIES)

    def _set_state(self, name: str, field: Field, values: ArrayLike) -> None:
        array = numbers(name, values)
        if array.shape != self._handle.shape:
            raise ValueError(f"{name} must have the shape {self._handle.shape}, not {array.shape}")
        self._handle.set_state(field, array)

    @property
    def t(self) -> float:
        """The time of the bodies that have not stopped, or NaN if it differs. It can be set per body."""
        return float(self._handle.call(lib.kdk_system_time))

    @t.setter
    def t(self, value: ArrayLike) -> None:
        self._set_clocks("the time", Field.TIME, value)

    @property
    def dt(self) -> Doubles:
        """Each body's step; after a run with a tolerance, the one that it took. One number can set all."""
        return self._handle.get(Field.DT)

    @dt.setter
    def dt(self, value: ArrayLike) -> None:
        self._set_clocks("dt", Field.DT, value)

    def _set_clocks(self, name: str, field: Field, value: ArrayLike) -> None:
        values = one_or_each(name, value, len(self))
        if values.ndim:
            self._handle.set(field, values)
        else:
            self._handle.call(
                lib.kdk_system_set_dt if field is Field.DT else lib.kdk_system_set_time, values.item()
            )

    @property
    def status(self) -> NDArray[np.str_]:
        """For each body "ok", "nonfinite", "escaped", "collided" or "unconverged". It can be assigned."""
        names: NDArray[np.str_] = np.array(_STATUS_NAMES)[self._handle.get(Field.STATUS).astype(np.intp)]
        names.flags.writeable = False
        return names

    @status.setter
    def status(self, names: ArrayLike) -> None:
        given = np.asarray(names, dtype=str)
        matches = given[..., None] == np.array(_STATUS_NAMES)
        if given.shape not in ((), (len(self),)) or not matches.any(axis=-1).all():
            raise ValueError(
                f"status must be one name, or one for each body, from {', '.join(_STATUS_NAMES)}"
            )
        # "nonfinite" follows from the state, so the library stores such a body as "ok".
        codes = np.where(given == "nonfinite", 0, matches.argmax(axis=-1))
        self._handle.set(Field.STATUS, np.broadcast_to(codes, len(self)))

    body_t = _Reading(Field.TIME, "Each body's time; for a stopped body, when it stopped.")
    acceleration = _Reading(Field.ACCELERATION, "dv/dt now.")
    rate = _Reading(Field.RATE, "dx/dt now, which differs from v under a kinetic rule.")
    potential_energy = _Reading(Field.POTENTIAL_ENERGY, "Each body's potential energy per unit mass.")
    energy = _Reading(Field.ENERGY, "Each body's kinetic plus potential energy per unit mass.")
    rmin = _Reading(Field.RMIN, "The least distance from the origin, if it is tracked.")
    rmax = _Reading(Field.RMAX, "The greatest distance from the origin, if it is tracked.")
    zmax = _Reading(Field.ZMAX, "The greatest |z|, if it is tracked.")
    energy_drift = _Reading(
        Field.ENERGY_DRIFT, 'The worst relative change of energy, if "energy" is tracked.'
    )
    error = _Reading(Field.ERROR_ESTIMATE, "The estimated relative error, after a run with a tolerance.")

    @property
    def source_energy(self) -> float:
        """The total energy of the bodies that attract others, with their strengths as masses."""
        energy = c_double()
        self._handle.run(lib.kdk_system_source_energy, byref(energy))
        return energy.value

    @property
    def digest(self) -> str:
        """A hash of every body's state bits and status, as the command prints it."""
        return f"{self._handle.call(lib.kdk_system_digest):016x}"

    @property
    def steps(self) -> int | None:
        """The steps taken so far, or None if the bodies took different numbers of them."""
        steps: int = self._handle.call(lib.kdk_system_steps)
        return steps if steps >= 0 else None

    @property
    def body_steps(self) -> int:
        """The work done so far: one for each step of each body."""
        return int(self._handle.call(lib.kdk_system_body_steps))

    @property
    def threads_used(self) -> int:
        """The most threads that have stepped the system at once."""
        return int(self._handle.call(lib.kdk_system_threads))

    # ---- Settings ----

    @property
    def dimension(self) -> int:
        return self._handle.dimension

    @property
    def precision(self) -> str:
        return self._handle.precision

    @property
    def is_first_order(self) -> bool:
        """Whether the forces are the rates of a system that has positions only."""
        return bool(self._handle.call(lib.kdk_system_is_first_order))

    @property
    def conserves_energy(self) -> bool:
        """Whether the laws keep each body's `energy` constant, so that its change measures the error."""
        return bool(self._handle.call(lib.kdk_system_conserves_energy))

    @property
    def method(self) -> str:
        return decoded(self._handle.call(lib.kdk_system_method))

    @method.setter
    def method(self, name: str) -> None:
        self._handle.call(lib.kdk_system_set_method, text("method", name))

    @property
    def backend(self) -> str:
        return decoded(self._handle.call(lib.kdk_system_backend))

    @backend.setter
    def backend(self, name: str) -> None:
        self._handle.call(lib.kdk_system_set_backend, text("backend", name))

    @property
    def forces(self) -> tuple[Force, ...]:
        return tuple(self._forces)

    @property
    def force_backends(self) -> tuple[str, ...]:
        """The backend that each force runs on: narrower than `backend` if its plugin lacks that."""
        indices = range(len(self._forces))
        return tuple(decoded(self._handle.call(lib.kdk_system_force_backend, index)) for index in indices)

    def add_force(self, added: ForceLike, /) -> None:
        """Appends a force to the sum."""
        if callable(added):
            raise ValueError("a function is no force: wrap it in kickdrift.callback_force")
        if not isinstance(added, Force):
            added = force(added)
        values = {name: one_or_each(name, value, len(self)) for name, value in added.values.items()}
        added._law.attach(self._handle)
        self._forces.append(added)
        self._send_values(len(self._forces) - 1, values)

    def set_force_values(self, index: int, /, **values: ArrayLike) -> None:
        """Changes parameters of `forces[index]`, each to a number or to an array with one per body."""
        index = range(len(self._forces))[index]
        changed = self._forces[index].with_values(**values)
        self._send_values(
            index, {name: one_or_each(name, value, len(self)) for name, value in values.items()}
        )
        self._forces[index] = changed

    def _send_values(self, index: int, values: dict[str, Doubles]) -> None:
        for name, value in values.items():
            parameter = text("a parameter's name", name)
            if value.ndim:
                column = b"%s of force %d" % (parameter, index)
                self._handle.call(lib.kdk_system_set_column, column, 0, len(self), address(value))
                self._handle.call(lib.kdk_system_bind_parameter, index, parameter, column)
            else:
                self._handle.call(lib.kdk_system_set_parameter, index, parameter, value.item())

    def set_threads(self, threads: int) -> None:
        """The most threads to use; 0 is one per CPU."""
        self._handle.call(lib.kdk_system_set_threads, integer("threads", threads))

    def track(self, *quantities: str) -> None:
        """Follows "rmin", "rmax", "zmax" or "energy" at every step from now on, starting afresh."""
        for quantity in quantities:
            self._handle.call(lib.kdk_system_track, text("a quantity to track", quantity))

    def stop_beyond(self, radius: float) -> None:
        """Freezes a body, as "escaped", at the first step that finds it further than this from the origin."""
        self._handle.call(lib.kdk_system_stop_beyond, number("stop_beyond", radius))

    def stop_within(self, radius: float) -> None:
        """Freezes a body, as "collided", at the first step that finds it nearer than this to the origin."""
        self._handle.call(lib.kdk_system_stop_within, number("stop_within", radius))

    def set_walls(
        self, low: float, high: float, boundary: str = "periodic", *, axis: int | None = None
    ) -> None:
        """Puts "periodic" or "reflect" walls on one axis, or on all."""
        self._handle.call(
            lib.kdk_system_set_walls,
            ALL_AXES if axis is None else integer("axis", axis, range(self.dimension)),
            number("low", low),
            number("high", high),
            text("boundary", boundary),
        )

    def _set_box(self, box: Doubles, boundary: str) -> None:
        if box.shape not in ((2,), (self.dimension, 2)):
            raise ValueError(
                f"box must be (low, high), or one such pair an axis, but has the shape {box.shape}"
            )
        for axis, (low, high) in enumerate(np.broadcast_to(box, (self.dimension, 2))):
            self.set_walls(low, high, boundary, axis=axis)

    def set_tolerance(self, tolerance: float, *, max_halvings: int | None = None) -> None:
        """Makes each run halve a body's dt until its estimated relative error is within this; 0 is off."""
        halvings = 0 if max_halvings is None else integer("max_halvings", max_halvings, range(1, 2**31))
        self._handle.call(lib.kdk_system_set_tolerance, number("tolerance", tolerance), halvings)

    def check_range(self) -> None:
        """Raises ValueError if the present units overflow or underflow float32. The constructor does this."""
        self._handle.run(lib.kdk_system_check_range)

    # ---- Stepping ----

    def step(self, steps: int = 1, *, progress: Progress = False) -> None:
        """Takes a number of steps. After Ctrl-C all bodies are at one step, and the system can go on.

        progress: True for a bar, or a function that gets the part that is done, from 0 to 1.
        """
        self._handle.run(lib.kdk_system_step, integer("steps", steps, INT64), progress=progress)

    def step_to(self, t: float, *, progress: Progress = False) -> None:
        """Steps to time t, ending with one shorter step unless t is a whole number of steps away."""
        self._handle.run(lib.kdk_system_step_to, number("the end time", t), progress=progress)

    def sample(self, t: float, *, progress: Progress = False) -> Self:
        """Takes the whole steps that do not pass t, and gives a copy that has gone on to t."""
        twin = self._empty_twin()
        self._handle.run(
            lib.kdk_system_sample, number("t", t), byref(twin._handle.pointer), progress=progress
        )
        return twin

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
        t = doubles("the sample times", times).copy()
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

    def _empty_twin(self) -> Self:
        twin = object.__new__(type(self))
        twin._handle, twin._forces = self._handle.empty_twin(), list(self._forces)
        return twin

    def copy(self) -> Self:
        """An independent twin, with every setting."""
        twin = self._empty_twin()
        self._handle.call(lambda system: lib.kdk_system_copy(byref(twin._handle.pointer), system))
        return twin

    def __deepcopy__(self, _memo: object = None) -> Self:
        return self.copy()

    __copy__ = __deepcopy__

    def save(self) -> bytes:
        """All that stepping changes. Restored with the same settings, the run keeps its bits."""

        def records(system: object) -> bytes:
            buffer = create_string_buffer(len(self) * lib.kdk_system_saved_size(system))
            lib.kdk_system_save(system, 0, len(self), buffer)
            return buffer.raw

        saved: bytes = self._handle.call(records)
        return saved

    def restore(self, saved: bytes) -> None:
        """Takes back what `save` gave, from this system or from one with the same settings."""
        records = memoryview(saved).tobytes()

        def restore_if_whole(system: object) -> None:
            size = len(self) * lib.kdk_system_saved_size(system)
            if len(records) != size:
                raise ValueError(f"a system with these settings saves {size} bytes, not {len(records)}")
            lib.kdk_system_restore(system, 0, len(self), records)

        self._handle.call(restore_if_whole)

"""A system's forces, method, tracking, events, stops, walls and accuracy."""

from collections.abc import Iterable
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import INT64, Doubles, address, doubles, integer, number, one_or_each, text, text_or_list
from ._catalog import SETTINGS
from ._elements import Elements, orbits_of
from ._events import Event, plain_event
from ._exceptions import Absent
from ._force import Force, ValueLike
from ._force_lists import ForceLike, as_forces
from ._force_units import in_units, zero_of_energy
from ._library import ALL_AXES, Field, decoded, lib
from ._state import State
from ._trajectory import Crossings
from ._units import DIMENSIONS, Units, plain

RADII, SYSTEMS = b"stop_within", b"systems"  # columns


class ConfiguredState(State):
    """The part of a `System` that stepping leaves alone."""

    __slots__ = ("_calls", "_conventions", "_forces")
    _conventions: dict[str, Any]  # of the bodies that it began with, for forces that are added later
    _forces: list[Force]
    _calls: dict[tuple[str, object], tuple[Any, ...]]

    def _remember(self, function: str, *arguments: object, subject: object = None) -> None:
        """Keeps the last call that set each thing, in order, for a pickle to make again."""
        self._handle.call(getattr(lib, f"kdk_system_{function}"), *arguments)
        self._calls.pop((function, subject), None)
        self._calls[function, subject] = arguments
        if function == "keep_accelerations":
            self._handle.keeps_accelerations = bool(arguments[0])

    def configure(self, **settings: Any) -> None:  # noqa: ANN401
        """Changes settings such as `tolerance`, `stop_beyond` or `section`, by their keywords."""
        for key in settings.keys() - SETTINGS.keys():
            raise TypeError(f"unexpected keyword argument {key!r}")
        for key in filter(settings.__contains__, SETTINGS):
            kind, value = SETTINGS[key].kind, settings[key]
            if dimension := SETTINGS[key].dimension:
                value = plain(self._units, key, value, dimension)
            if key == "systems":
                self._group(value)
            elif key == "stop_within" and one_or_each(key, value, len(self)).ndim:
                self._stop_within_sources(doubles(key, value))
            elif kind != "switch" or value:
                self._remember("configure", key.encode(), *self._number_and_text(key, value), subject=key)

    def _group(self, labels: ArrayLike) -> None:
        if np.shape(labels) != (len(self),):
            raise ValueError(f"systems must be a label for each of the {len(self)} bodies")
        self._handle.set_column(SYSTEMS, np.unique(labels, return_inverse=True)[1].astype(float))
        self._remember("configure", SYSTEMS, 0, SYSTEMS, subject="systems")

    def _number_and_text(self, key: str, value: Any) -> tuple[float, bytes | None]:  # noqa: ANN401
        match SETTINGS[key].kind:
            case "name":
                return 0, None if value is None and key == "derivatives" else text_or_list(key, value)
            case "event":
                return 0, plain_event(self._units, key, value)
            case "switch":
                return 1, None
            case "count":
                return integer(key, value, INT64), None
        return number(key, value), None

    @property
    def units(self) -> Units | None:
        """What all its numbers are in, or None."""
        return self._units

    @property
    def dimensions(self) -> dict[str, str]:
        """Of x, v, t and the other attributes that hold numbers, outputs included: "L", "L/T", "1", "deg"."""
        own = {name: DIMENSIONS[name] for name in ("x", "v", "t", "body_t", "dt", "energy")}
        return own | {name: one.dimension for name, one in self._output_names().items() if one.dimension}

    @property
    def method(self) -> str:
        return decoded(self._handle.call(lib.kdk_system_method))

    @method.setter
    def method(self, name: str) -> None:
        self.configure(method=name)

    @property
    def backend(self) -> str:
        return decoded(self._handle.call(lib.kdk_system_backend))

    @backend.setter
    def backend(self, name: str) -> None:
        self.configure(backend=name)

    @property
    def forces(self) -> tuple[Force, ...]:
        return tuple(force._as_in(self._handle, index) for index, force in enumerate(self._forces))

    def _get(self, field: Field) -> Doubles:
        values = super()._get(field)
        if field in (Field.POTENTIAL_ENERGY, Field.ENERGY) and (
            zero := zero_of_energy(self._forces, self._units)
        ):
            values = values + zero
            values.flags.writeable = False
        return values

    @property
    def force_backends(self) -> tuple[str, ...]:
        """The backend that each force runs on: narrower than `backend` if its plugin lacks that."""
        indices = range(len(self._forces))
        return tuple(decoded(self._handle.call(lib.kdk_system_force_backend, index)) for index in indices)

    def add_force(self, added: ForceLike | Iterable[ForceLike], /) -> None:
        """Appends a force, or those of a model, to the sum."""
        for given in as_forces(added, **self._conventions):
            force = in_units(given, self._units)
            force._attach(self._handle, len(self._forces), self._units)
            self._forces.append(force)

    def set_force_values(self, index: int, /, **values: ValueLike) -> None:
        """Changes values of `forces[index]`; see `force`."""
        index = range(len(self._forces))[integer("index", index)]
        changed = in_units(self._forces[index].with_values(**values), self._units)
        for name, value in changed._for_bodies(values, len(self)).items():
            changed._send(self._handle, index, {name: value})
            self._forces[index] = self._forces[index]._with({name: changed.values[name]})

    def set_threads(self, threads: int) -> None:
        """The most threads to use; 0 is one per CPU."""
        self.configure(threads=threads)

    def keep_accelerations(self, keep: bool = True) -> None:
        """Lets `step` begin with the accelerations that the last call ended with, which spares `verlet` one.

        Views are then read-only, so assign to `x` and `v`. While a writeable one exists, this raises.
        """
        if keep:
            self._handle.refuse_writeable_views()
        self._remember("keep_accelerations", bool(keep))

    def track(self, *quantities: str) -> None:
        """Follows quantities at every step from now on, starting afresh.

        They are "rmin", "rmax", "zmax", "rmin_t", "pericenters", "eccentricity", "energy", "jacobi", "lz",
        "lyapunov", and "closest:3" for the source with that index or "closest:center" for a force's. With
        several of those, each has its own outputs, such as `closest_3` and `closest_3_t`.
        """
        for quantity in quantities:
            self._remember("track", text("a quantity to track", quantity), subject=quantity)

    def add_elements(self) -> None:
        """Adds the outputs a, e, inc, node, peri and mean_anomaly, about the first source or `kepler`."""
        self.configure(elements=True)

    def set_elements(self, first: int = 0, /, **elements: Unpack[Elements]) -> None:
        """Puts bodies, from `first` on, on such orbits about the same; see `from_elements`."""
        orbits = orbits_of(elements, self._units)
        if orbits.ndim != 2:
            raise ValueError(f"an element is a number or one per body, not of the shape {orbits.shape[:-1]}")
        start = integer("first", first, range(len(self) + 1))
        self._handle.call(lib.kdk_system_set_elements, start, len(orbits), address(orbits))

    def stop_beyond(self, radius: float) -> None:
        """Freezes a body, as "escaped", once it is further than this from the origin."""
        self.configure(stop_beyond=radius)

    def stop_within(self, radius: ArrayLike) -> None:
        """Freezes a body, as "collided", once it is nearer than this to the origin.

        With a radius for each body, once it is within that of a source, whose index is then in `hit`.
        """
        self.configure(stop_within=radius)

    def _stop_within_sources(self, radii: Doubles) -> None:
        if not np.all(np.isfinite(radii) & (radii >= 0)):
            raise ValueError("stop_within must hold finite radii that are not negative; 0 is none")
        self._handle.set_column(RADII, radii)
        self._remember("stop_within_sources", RADII)

    def stop_when(self, event: Event | None) -> None:
        """Freezes a body, as "stopped", at an event as `set_section` takes."""
        self.configure(stop_when=event)

    def set_section(self, event: Event | None) -> None:
        """Adds to `crossings` whenever a body passes the event. None takes it back.

        event: "x=0" for any column of the state, "pericenter", "apocenter", or a KDK_EVENT from
            `compile_force` or `force`. For one direction, "x=0:up" or (plugin, "down").
        """
        self.configure(section=event)

    @property
    def crossings(self) -> Crossings:
        """A copy of those since `clear_crossings`. Neither `save` nor a pickle holds them."""
        if ("configure", "section") not in self._calls:
            raise Absent("no `section` was given")
        return self._handle.crossings()

    def clear_crossings(self) -> None:
        """Forgets the crossings so far, which bounds their memory."""
        self._handle.call(lib.kdk_system_clear_crossings)

    def set_frame(self, frame: str) -> None:
        """Has events and `crossings` in the "inertial" or the "turning" frame. `x` and `v` stay inertial."""
        self.configure(frame=frame)

    def set_walls(
        self, low: float, high: float, boundary: str = "periodic", *, axis: int | None = None
    ) -> None:
        """Puts "periodic", "reflect" or "absorb" walls on one axis, or on all. inf leaves a side open."""
        axes = ALL_AXES if axis is None else integer("axis", axis, range(self.dimension))
        walls = self._number("low", low, "L"), self._number("high", high, "L"), text("boundary", boundary)
        self._remember("set_walls", axes, *walls, subject=axes)

    def set_restitution(self, restitution: float) -> None:
        """The part, from 0 to 1, of its speed across a reflecting wall that a body keeps."""
        self.configure(restitution=restitution)

    def _set_box(self, box: Doubles, boundary: str) -> None:
        if box.shape not in ((2,), (self.dimension, 2)):
            raise ValueError(
                f"box must be (low, high), or one such pair an axis, but has the shape {box.shape}"
            )
        for axis, (low, high) in enumerate(np.broadcast_to(box, (self.dimension, 2))):
            self.set_walls(low, high, boundary, axis=axis)

    def set_tolerance(self, tolerance: float, *, max_halvings: int | None = None) -> None:
        """The relative error allowed in one adaptive step; 0 is the default.

        With a fixed step, each run halves a body's dt until its estimated error is within this; 0 is off.
        """
        self.configure(tolerance=tolerance, max_halvings=max_halvings or 0)

    def limit_steps(self, max_step: float | None = None, max_steps: int | None = None) -> None:
        """Bounds the length of adaptive steps, and their number: past it (10⁶) a body is "unconverged"."""
        self.configure(max_step=0 if max_step is None else max_step, max_steps=max_steps or 0)

    def estimate_error(self) -> None:
        """From now on a tighter run follows this adaptive one, and `error` is their relative distance."""
        self.configure(estimate_error=True)

    def set_end(self, t: ArrayLike, *, direction: int = 0) -> None:
        """Says where the run will end, for all bodies or for each, which makes adaptive samples cheap.

        direction: 1 or -1 for a run forward or back, in which a body that starts past the end is "waiting".
        """
        ends = one_or_each("the end", plain(self._units, "the end", t, "T"), len(self))
        heading = integer("direction", direction, range(-1, 2))
        self._remember("set_end", np.nan if ends.ndim else ends.item(), heading)
        if ends.ndim:
            self._handle.set(Field.END_TIME, ends)

"""Owns one kdk_job, and gives it bodies, forces and a place for its frames."""

import json
import os
from collections.abc import Callable
from ctypes import byref, c_char_p, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arguments import Doubles, address, packed, text
from ._crossings import Crossings, crossings_of
from ._description import Description
from ._exceptions import Absent, warn
from ._force import Force
from ._handle import Handle, Memory
from ._inputs import Inputs
from ._io_library import FrameSink, TrajectoryInfo, io, pointer_type
from ._progress import RESUME_WATCHER, Progress
from ._result import Result
from ._runner import Guard, Runner
from ._system import System
from ._table import FrameTable
from ._trajectory import Trajectory
from ._units import Units


class _Section:
    """Takes the blocks of crossings that a job hands over."""

    def __init__(self, guard: Guard, dtype: DTypeLike) -> None:
        self._guard, self._dtype = guard, dtype
        self.crossings: Crossings | Absent = Absent(
            "this run's crossings are in its `events` file, for kickdrift.read"
        )

    def receive(self, _context: None, pointer: int, frame: int, first: int, count: int) -> bool:
        try:
            self._take(FrameTable(c_void_p(pointer)), frame, range(first, first + count))
        except BaseException as failure:
            self._guard.fail(failure)
        return bool(self._guard.failures)

    def _take(self, table: FrameTable, frame: int, rows: range) -> None:
        columns = [table.names.index("body_index"), table.names.index("t"), *table.state_columns]
        if rows:
            self._rows[rows.start : rows.stop] = table.numbers(frame, rows, columns)
        else:
            self._rows: Doubles = np.empty((table.bodies, len(columns)))
        if rows.stop == table.bodies:
            self.crossings = crossings_of(self._rows, table.dimension, table.has_velocity, self._dtype)
            del self._rows


def _trajectory_in(pointer: c_void_p, dtype: DTypeLike) -> Trajectory:
    """Its arrays keep the kdk_trajectory alive."""
    info = TrajectoryInfo.from_address(pointer.value or 0)

    def array(data: int, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        layout = {"version": 3, "data": (data, False), "shape": shape, "typestr": np.dtype(dtype).str}
        return np.asarray(Memory(layout, pointer))

    shape = info.frames, info.bodies, info.dimension
    v = array(info.v, shape, dtype) if info.v else None
    return Trajectory(array(info.t, shape[:1], np.float64), array(info.x, shape, dtype), v)


class Job(Runner):
    def __init__(self, start: Callable[..., None], *arguments: bytes) -> None:
        """start: kdk_job_create or kdk_job_resume."""
        super().__init__(pointer_type("kdk_job_destroy")())
        start(byref(self.pointer), *arguments)
        self._lent: list[object] = []  # what the library reads during the run
        # Until the description shows where the rows go, the job must know that they have somewhere.
        self.call(io().kdk_job_receive_frames, io().kdk_trajectory_fill, None)
        self.call(io().kdk_job_receive_crossings, io().kdk_trajectory_fill, None)

    def _observe(self, watching: object) -> None:
        io().kdk_job_observe(self.pointer, RESUME_WATCHER, watching)

    def _warning(self, index: int) -> bytes | None:
        message: bytes | None = io().kdk_job_warning(self.pointer, index)
        return message

    def _lend(self, values: Any) -> c_void_p:  # noqa: ANN401
        pointer = address(None if values is None else packed(values, np.float64))
        self._lent.append(pointer)
        return pointer

    def give_bodies(self, inputs: Inputs) -> None:
        if inputs.numbered_axes:
            self.call(io().kdk_job_number_axes)
        self.call(io().kdk_job_set_bodies, *inputs.x.shape, self._lend(inputs.x), self._lend(inputs.v))
        for name, values in inputs.columns.items():
            encoded, cells = text("a column's name", name), inputs.cells(name)
            self._lent.append(encoded)
            if cells is None:
                self.call(io().kdk_job_add_column, encoded, self._lend(values))
            else:
                self._lent.append(pointers := (c_char_p * len(cells))(*cells))
                self.call(io().kdk_job_add_text_column, encoded, pointers)
        for name, unit in inputs.units.items():
            self.call(io().kdk_job_set_unit, text("a column's name", name), text("a unit", unit))

    def give_forces(self, forces: list[Force]) -> None:
        for index, force in enumerate(forces):
            self.call(io().kdk_job_attach_force, index, force._law.open_for(self))

    def give_tables(self, forces: list[Force]) -> None:
        for table in (table for force in forces for table in force._tables()):
            self._lent += [table, data := table._for_c()]
            self.call(io().kdk_job_attach_data, os.fsencode(table._reference), data)

    @property
    def description(self) -> Description:
        written = c_char_p()
        self.call(io().kdk_job_description, byref(written))
        description: Description = json.loads(written.value or b"")
        return description

    def finish(self, progress: Progress) -> Result:
        description = self.description
        if description.get("plot"):
            warn(f"only the command draws a job's `plot`, so {description['plot']} is not written")
        dtype = np.float32 if description["precision"] == "float32" else np.float64
        frames, section = pointer_type("kdk_trajectory_destroy")(), _Section(self.guard, dtype)
        if not description.get("output") and description.keys() & {"every", "at", "samples"}:
            io().kdk_trajectory_create(byref(frames), dtype is np.float32)
        self.call(io().kdk_job_receive_frames, io().kdk_trajectory_fill if frames else None, frames)
        keeps_crossings = "section" in description and "events" not in description
        sink = FrameSink(section.receive) if keeps_crossings else FrameSink()
        self.callbacks += [sink] if keeps_crossings else []
        self.call(io().kdk_job_receive_crossings, sink, None)
        self.run(io().kdk_job_run, progress=progress)
        summary = json.loads(self.call(io().kdk_job_summary))
        handle = Handle((summary["bodies"], summary["dimension"]), summary["precision"])
        handle.succeed(self)
        handle.pointer.value = self.call(io().kdk_job_take_system)
        units = Units(summary["units"]) if summary["units"] else None
        system, facts = System._around(handle, units), {"description": description, "summary": summary}
        if not system.is_adaptive:
            facts["steps"] = summary["steps"]
        if "section" in description:
            facts["crossings"] = section.crossings
        if description.get("frame") == "turning":
            facts["x"] = system.turning_x.astype(dtype)
            if not system.is_first_order:
                facts["v"] = system.turning_v.astype(dtype)
        return Result(system, _trajectory_in(frames, dtype) if frames else None, facts)

"""Owns one kdk_job, and gives it bodies, forces and a place for its frames."""

import json
import os
from collections.abc import Callable
from ctypes import byref, c_char_p, c_void_p
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._arguments import Doubles, address, packed, text
from ._description import Description
from ._exceptions import Absent, warn
from ._force import Force
from ._handle import Handle, Memory
from ._inputs import Inputs
from ._io_library import FrameSink, TrajectoryInfo, io, pointer_type
from ._progress import Progress
from ._result import Result
from ._runner import Runner
from ._system import System
from ._table import FrameTable
from ._trajectory import Trajectory
from ._units import Units

_NO_CROSSINGS = "this run's crossings are in its `events` file, for kickdrift.read"
_NO_TRAJECTORY = (
    "this run kept no trajectory: give integrate `every` or `at`, or `samples`; with an `output` "
    "the frames are in that file, for kickdrift.read"
)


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
        super().__init__(pointer_type("kdk_job_destroy")(), io().kdk_job_observe, io().kdk_job_warning)
        start(byref(self.pointer), *arguments)
        self._lent: list[object] = []  # what the library reads during the run
        # Until the description shows where the rows go, the job must know that they have somewhere.
        self.call(io().kdk_job_receive_frames, io().kdk_trajectory_fill, None)
        self.call(io().kdk_job_receive_crossings, io().kdk_trajectory_fill, None)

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

    def _crossings_into(self, blocks: list[Doubles]) -> object:
        """A sink that appends rows of the body's index, t, x and v."""
        guard = self.guard

        def receive(_context: None, pointer: int, frame: int, first: int, count: int) -> bool:
            try:
                table = FrameTable(c_void_p(pointer))
                columns = [table.names.index("body_index"), table.names.index("t"), *table.state_columns]
                blocks.append(table.numbers(frame, range(first, first + count), columns))
            except BaseException as failure:
                guard.fail(failure)
            return bool(guard.failures)

        self.callbacks.append(sink := FrameSink(receive))
        return sink

    def finish(self, progress: Progress, **facts: object) -> Result:
        description = self.description
        if description.get("plot"):
            warn(f"only the command draws a job's `plot`, so {description['plot']} is not written")
        frames, blocks = pointer_type("kdk_trajectory_destroy")(), list[Doubles]()
        if not description.get("output") and description.keys() & {"every", "at", "samples"}:
            io().kdk_trajectory_create(byref(frames), description["precision"] == "float32")
        self.call(io().kdk_job_receive_frames, io().kdk_trajectory_fill if frames else None, frames)
        keeps_crossings = "section" in description and "events" not in description
        self.call(
            io().kdk_job_receive_crossings, self._crossings_into(blocks) if keeps_crossings else None, None
        )
        self.run(io().kdk_job_run, progress=progress)

        summary = json.loads(self.call(io().kdk_job_summary))
        handle = Handle((summary["bodies"], summary["dimension"]), summary["precision"])
        handle.succeed(self)
        handle.pointer.value = self.call(io().kdk_job_take_system)
        system = System._around(handle, Units(summary["units"]) if summary["units"] else None)
        facts = {"_passed": {}, "_passed_units": {}, "description": description, "summary": summary} | facts
        facts["trajectory"] = _trajectory_in(frames, handle.dtype) if frames else Absent(_NO_TRAJECTORY)
        facts["frame"] = description.get("frame", "inertial")
        if not system.is_adaptive:
            facts["steps"] = summary["steps"]
        if keeps_crossings:
            rows, blocks[:] = np.concatenate(blocks), []  # the sink outlives the job
            facts["crossings"] = handle.crossings_of(rows)
        elif "section" in description:
            facts["crossings"] = Absent(_NO_CROSSINGS)
        if facts["frame"] == "turning":
            facts["x"] = system.turning_x.astype(handle.dtype)
            if not system.is_first_order:
                facts["v"] = system.turning_v.astype(handle.dtype)
        return Result(system, facts)

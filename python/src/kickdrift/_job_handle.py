"""Owns one kdk_job, and gives it bodies, forces and tables."""

import json
import os
from collections.abc import Callable
from ctypes import byref, c_char_p, c_void_p
from typing import Any

import numpy as np

from ._arguments import address, packed, text
from ._description import Description
from ._force import Force
from ._inputs import Inputs
from ._io_library import io, pointer_type
from ._library import ForcePointer, lib
from ._runner import Runner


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
        inputs.mark_nonfinite()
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
        for name, datatype in inputs.datatypes.items():
            self.call(io().kdk_job_set_datatype, text("a column's name", name), os.fsencode(datatype))

    def give_forces(self, forces: list[Force], *, declaring_own_units: bool = False) -> None:
        for index, force in enumerate(forces):
            law = force._law.open_for(self)
            if declaring_own_units and force._values_in:
                self._lent.append(declaring := ForcePointer())
                lib.kdk_force_convert(byref(declaring), law, text("units", force._values_in), 1, 1)
                law = declaring
            self.call(io().kdk_job_attach_force, index, law)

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

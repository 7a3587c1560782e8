"""A whole run in one call."""

from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from . import _layout
from ._astro.arguments import Arguments, in_run_units
from ._description import Description, as_json, description_of
from ._ensemble import EnsembleResult, Shape, as_rows, in_rows
from ._exceptions import warn
from ._inputs import BodiesLike, Inputs
from ._io_library import io
from ._job_handle import Job
from ._job_result import finish
from ._jobs import refuse_callbacks
from ._progress import Progress
from ._result import Result


def _call_of(x: BodiesLike, v: ArrayLike | None, given: dict[str, Any]) -> tuple[Arguments, Shape | None]:
    x, v, keywords, shape = as_rows(x, v, given)
    call = in_run_units(x, v, keywords)
    return replace(call, forces=[in_rows(force, shape) for force in call.forces]), shape


def _job_of(inputs: Inputs, call: Arguments) -> Job:
    keywords = {
        key: value for key, value in call.keywords.items() if key not in ("extra_columns", "final_frame")
    }
    if keywords.get("every") is not None or keywords.get("at") is not None:
        keywords["final_frame"] = call.keywords.get("final_frame", False)
    job = Job(io().kdk_job_create, as_json(description_of(inputs, call.forces, keywords)))
    if inputs.file is None:
        job.give_bodies(inputs)
    job.give_tables(call.forces)
    return job


def integrate(
    x: BodiesLike,
    v: ArrayLike | None = None,
    *,
    progress: Progress = False,
    **keywords: Any,  # noqa: ANN401
) -> Result:
    """Steps the bodies x and v, of shape (n, dim), and leaves those arrays as they are.

    x: or, without v, what `read` gave or the name of a file of bodies, a SkyCoord, gala's
        PhaseSpacePosition or galpy's Orbit. With those three, or any Quantity, the result has Quantities.
        The shape (systems, members, dim) makes an ensemble. Values are then broadcast to (systems, members),
        and dt, t0 and until may be one for each system.
    systems: for an ensemble in rows, a label for each body, or the name of a column that has those.
    steps, until: the end, as a number of steps or as a time, which may be one for each body. A time may be
        a date: text such as "2029-04-13", astropy's Time or a datetime. Bodies then start at their epochs.
    every: records the start and every so many steps in the result's trajectory.
    at: records these times instead, on either side of t0. `until` is the last of them, unless it is given.
    samples: records so many evenly spaced times instead, the start and the end included.
    final_frame: records the end too, if `every` or `at` misses it.
    group: the one in /particles to read, if x names an H5MD file that has several.
    header: the columns, such as "m,x,y,z,vx,vy,vz", if x names a file that has no header.
    extra_columns: more values for each body, by name, which pass through to the output.
    output: a .csv, .ecsv or .h5 file for the end, or for the frames, which then do not stay in memory.
    events: likewise for the crossings of `section`.
    defuse_formulas: False writes text to CSV as it is, even if a spreadsheet would run it as a formula.
    checkpoint, checkpoint_every: a file for `resume`, written every so many seconds (300) and on Ctrl-C.
    derivatives: what to differentiate by, such as "state,halo_gm", for the result's `jacobian`.
    progress: True for a bar, or a function that gets the part that is done, from 0 to 1.

    The other keywords are those of `System`, such as forces, and dt for a fixed step. But with
    frame="turning", the result's state and trajectory are turned too.
    """
    if isinstance(x, Result):
        raise ValueError("to go on from a result, pass its x, v and t0=result.t, or solar.catalogue(result)")
    call, shape = _call_of(x, v, keywords)
    inputs, forces = Inputs(call.x, call.v, call.keywords.get("extra_columns")), call.forces
    if has_checkpoint := keywords.get("checkpoint") is not None:
        refuse_callbacks(forces, "a checkpoint")
    passed = inputs.passed()  # before the description adds its own
    with _layout.explaining_refusals(inputs.array_shape, forces):
        job = _job_of(inputs, call)
        if keywords.get("units") is None and call.result_units is None:
            job.call(io().kdk_job_expect_bare_numbers)
        if not has_checkpoint:  # which names its plugins, for another process to load
            job.give_forces(forces)
        _layout.warn_if_transposed(inputs.array_shape, forces, *inputs.columns.values())
        result = finish(job, progress, _forces=forces, **passed)._with_units(call.result_units)
    return EnsembleResult(result, shape) if shape else result


def describe(x: BodiesLike, v: ArrayLike | None = None, **keywords: Any) -> Description:  # noqa: ANN401
    """The description of the job that `integrate` makes of these arguments, as `--print-job` gives it.

    It holds no arrays. Bodies in memory must be given to `run` again, with any column that it names.
    """
    if keywords.get("sky_frame") is not None:
        warn("a description does not hold sky_frame: give it to `run` instead")
    call, _ = _call_of(x, v, keywords)
    refuse_callbacks(call.forces, "a description")
    if any(table.path is None for force in call.forces for table in force._tables()):
        raise ValueError("a description cannot hold a table: write it to a file, and give the force its name")
    return _job_of(Inputs(call.x, call.v, call.keywords.get("extra_columns")), call).description

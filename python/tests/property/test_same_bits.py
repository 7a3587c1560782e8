"""However a job is run, it gives one digest and the same files.

Each seed draws a job of many features. KICKDRIFT_SEEDS=FIRST:END chooses other seeds than the usual ones.
"""

import json
import os
import pickle
import random
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from features import CROWD, DT, FEATURES, Case, write_tables

import kickdrift

h5py = pytest.importorskip("h5py")

CHOICE = os.environ.get("KICKDRIFT_SEEDS")
SEEDS = range(*map(int, CHOICE.split(":"))) if CHOICE else range(36)
COMMAND = os.environ["KICKDRIFT"]
LAUNCHER = shutil.which(os.environ.get("MPIEXEC", "mpiexec.mpich")) or shutil.which("mpiexec")
HAS_MPI = LAUNCHER and Path(f"{COMMAND}-mpi").exists()

pytestmark = pytest.mark.filterwarnings("ignore::kickdrift.KickdriftWarning")


def draw_case(draw, seed):
    """Takes up features in a random order, but for those that the library refuses beside the others."""
    features = []
    for feature in draw.sample(FEATURES, draw.randint(10, 40)):
        if all(feature.group != other.group for other in features):
            with suppress(ValueError):
                Case([*features, feature], 5).run()
                features.append(feature)
    [(fewest, most)] = draw.choices([(1, 2), (3, 300), (CROWD, CROWD + 300)], [1, 2, 0.7])
    return Case(features, draw.randint(fewest, most), seed)


def write_bodies(case):
    (x, v), axes = case.state(), "xyz"[: case.dimension]
    columns = dict(zip(axes, x.T, strict=True))
    if v is not None:
        columns |= {f"v{axis}": part for axis, part in zip(axes, v.T, strict=True)}
    columns |= case.columns() | {"name": np.array([f'"body, {index}"' for index in range(case.bodies)])}
    rows = zip(*(map(str, column.tolist()) for column in columns.values()), strict=True)
    Path("bodies.csv").write_text("".join(",".join(row) + "\n" for row in [columns, *rows]))


def flags(keys):
    def spelled(value, separators=",:"):
        if isinstance(value, list):
            return separators[0].join(spelled(item, separators[1:]) for item in value)
        return "inf" if value is None else str(value)

    for key, value in keys.items():
        if key == "forces":
            for force in value:
                pairs = ",".join(f"{name}={setting}" for name, setting in force["parameters"].items())
                yield f"--force={force['name']}{':' * bool(pairs)}{pairs}"
        else:
            yield f"--{key.replace('_', '-')}" + ("" if value is True else f"={spelled(value)}")


def command(*arguments, ranks=1):
    line = [COMMAND] if ranks == 1 else [LAUNCHER, "-n", str(ranks), f"{COMMAND}-mpi"]
    line += [*arguments, "--json"]
    print(shlex.join(line))
    environment = {"UCX_TLS": "self,sm", **os.environ}
    done = subprocess.run(
        line, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=environment, timeout=300
    )
    assert done.returncode == 0, done.stderr
    summary = json.loads(done.stdout)
    assert summary["ranks"] == ranks
    return summary


def contents(name):
    """An .h5 file's attributes tell how it was made, so only its datasets can be equal."""
    if name.endswith(".csv"):
        return Path(name).read_bytes().splitlines()
    found = {}

    def note(path, item):
        if isinstance(item, h5py.Dataset) and not path.startswith("parameters/"):
            values = np.asarray(item[()])
            found[path] = (values.shape, values.tolist() if values.dtype == object else values.tobytes())

    with h5py.File(name) as file:
        file.visititems(note)
    return found


def outcome(summary):
    energy = [key for key in summary if key.startswith("energy_error")]
    return {key: summary[key] for key in ("digest", "steps", "t", "status", *energy)}


class Job:
    def __init__(self, case, draw):
        self.case, self.draw = case, draw
        self.output = self.draw.choice(["out.csv", "out.h5"])
        self.files = {"output": self.output} | ({"events": "events.csv"} if "section" in case.keys else {})
        self.run = ["run", "bodies.csv", *flags(case.keys | self.files)]
        self.summary = command(*self.run, "--backend=scalar", "--threads=1")
        self.expected = {name: contents(name) for name in self.files.values()}
        for name in self.expected:
            Path(name).rename(f"first-{name}")

    def check(self, summary):
        assert outcome(summary) == outcome(self.summary)
        for name, expected in self.expected.items():
            assert contents(name) == expected
            Path(name).unlink()

    def any_backend(self):
        return self.draw.choice(kickdrift.backends())

    def any_ranks(self):
        return self.draw.choice([3, 3, 4] if self.case.bodies < 3 else [2, 3]) if HAS_MPI else 1


def on_other_backends_and_threads(job):
    for backend in kickdrift.backends()[1:] or ["scalar"]:
        threads = job.draw.randint(2, 4)
        summary = command(*job.run, f"--backend={backend}", f"--threads={threads}")
        job.check(summary)
        assert summary["threads"] > 1 or job.case.bodies < CROWD, "too little work to start a thread"


class Cut(Exception):
    pass


def cut_and_resumed(job, ranks):
    """Python runs the description to a random point, and the command goes on from there."""
    point = job.draw.uniform(0, 0.1 if job.case.bodies >= CROWD else 1)

    def cut(fraction):
        if fraction >= point:
            raise Cut(fraction)

    files = {"bodies": "bodies.csv", "checkpoint": "run.ckpt", "checkpoint_every": 1e-9}
    description = job.case.keys | job.files | files | {"backend": job.any_backend()}
    with pytest.raises(Cut) as caught:
        kickdrift.run(description, progress=cut)
    print(f"kickdrift.run({description}), cut at {caught.value} of the way")
    job.check(
        command("resume", "run.ckpt", "--checkpoint-every=100", f"--backend={job.any_backend()}", ranks=ranks)
    )


def saved_and_restored(job):
    keys, bodies = dict(job.case.keys), kickdrift.read("bodies.csv")

    def resolved(value):
        return bodies[value[1:]] if isinstance(value, str) and value.startswith("@") else value

    forces = [
        kickdrift.force(
            force["name"], **{name: resolved(value) for name, value in force["parameters"].items()}
        )
        for force in keys.pop("forces")
    ]
    steps, until = keys.pop("steps", None), keys.pop("until", None)
    settings = {key: resolved(value) for key, value in keys.items() if key not in ("every", "at", "samples")}
    if "systems" in settings:
        settings["systems"] = bodies[settings["systems"]]
    if "merge" in settings and np.ndim(settings["stop_within"]) == 0:
        return  # a System has no column of radii beside one radius for all
    if "box" in settings:
        settings["box"] = [np.inf if wall is None else wall for wall in settings["box"][0]]
    own_times = isinstance(keys.get("t0"), str) or isinstance(until, str)
    has_ends = job.case.is_adaptive or (own_times and until is not None and not job.case.halves)

    def start():
        state = bodies.x, getattr(bodies, "v", None)
        system = kickdrift.System(*state, forces=forces, backend=job.any_backend(), **settings)
        if has_ends:
            system.set_end(resolved(until), direction=job.case.direction)
        return system

    # Halving judges each call by itself. No body passes `until` in two steps.
    most = 15 if job.case.is_adaptive else 2 if steps is None else steps
    before = 0 if job.case.halves else job.draw.randint(0, most)
    print(f"System.save, and pickle, after {before} steps")
    first, second = start(), start()
    if first.is_adaptive:
        first.sample(job.case.time(before * DT))
    else:
        first.step(before)
    second.restore(first.save())
    systems = [first, second, pickle.loads(pickle.dumps(first))]
    for system in systems:
        if has_ends:
            system.step_to_end()
        elif steps is None:
            system.step_to(until)
        else:
            system.step(steps - before)
        assert system.digest == job.summary["digest"]
        np.testing.assert_equal((system.body_t, system.outputs), (first.body_t, first.outputs))


@pytest.mark.parametrize("seed", SEEDS)
def test_one_digest_and_equal_files(seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tables(tmp_path)
    draw = random.Random(seed)
    case = draw_case(draw, seed)
    print(f"KICKDRIFT_SEEDS={seed}:{seed + 1}, {case.bodies} bodies in {tmp_path}: {', '.join(case.names)}")
    write_bodies(case)
    job = Job(case, draw)
    on_other_backends_and_threads(job)
    # Ranks are slow to start, so a case gives them either the whole run or its resumed part.
    # Resumed ranks do not count the steps to a time that bodies reach with a dt of their own.
    ranks_can_meet = not case.halves and (
        case.keys.get("dt") != "@h" or "steps" in case.keys or case.is_adaptive
    )
    ranks_resume = ranks_can_meet and draw.random() < 0.5
    if not ranks_resume:
        job.check(command(*job.run, "--threads=1", ranks=job.any_ranks()))
    if not case.halves:
        cut_and_resumed(job, job.any_ranks() if ranks_resume else 1)
    saved_and_restored(job)


@pytest.mark.skipif(not HAS_MPI, reason="built without MPI, so the property test ran on one rank")
def test_ranks_took_part():
    assert command("run", "--generate=disc:n=1", "--dt=1", "--steps=1", ranks=3)["bodies"] == 1

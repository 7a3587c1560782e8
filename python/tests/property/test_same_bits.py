"""However a job is run, it gives one digest and the same files.

Each seed draws a job from options.py. KICKDRIFT_SEEDS=FIRST:END chooses other seeds than the usual ones.
"""

import json
import os
import pickle
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from options import COLUMNS, CROWD, adapts, draw_case, usual_seeds

import kickdrift

h5py = pytest.importorskip("h5py")

CHOICE = os.environ.get("KICKDRIFT_SEEDS")
SEEDS = range(*map(int, CHOICE.split(":"))) if CHOICE else usual_seeds()
COMMAND = os.environ["KICKDRIFT"]
LAUNCHER = shutil.which(os.environ.get("MPIEXEC", "mpiexec.mpich")) or shutil.which("mpiexec")
HAS_MPI = LAUNCHER and Path(f"{COMMAND}-mpi").exists()

pytestmark = pytest.mark.filterwarnings("ignore::kickdrift.KickdriftWarning")


def write_bodies(case, seed):
    """Some bodies start beyond a stop or a wall, and others get there."""
    draw = np.random.default_rng(seed)
    x, v = (part[:, : case.dimension] for part in kickdrift.generate("cloud", case.bodies, seed=seed))
    axes = "xyz"[: case.dimension]
    columns = dict(zip(axes, x.T, strict=True))
    if "first-order" not in case.traits:
        columns |= {f"v{axis}": 2 * part for axis, part in zip(axes, v.T, strict=True)}
    columns |= {name: draw.uniform(*limits, case.bodies) for name, limits in COLUMNS.items()}
    columns["gm"] = np.where(draw.random(case.bodies) < 3 / (case.bodies + 2), 0.05, 0)
    columns["name"] = np.array([f'"body, {index}"' for index in range(case.bodies)])
    rows = zip(*(map(str, column.tolist()) for column in columns.values()), strict=True)
    Path("bodies.csv").write_text("".join(",".join(row) + "\n" for row in [columns, *rows]))


def write_tables():
    """The path reaches both starts, and bodies get beyond the grids."""
    t = np.concatenate([np.linspace(-9, 9, 30), np.linspace(-9, 9, 30) + 2460000])
    wave = np.sin(np.linspace(0, 20, len(t)))
    kickdrift.Table({"t": t, "x": wave / 4, "y": wave**2 / 4, "z": 0 * t, "k": 1 + wave / 4}).write(
        "path.csv"
    )
    radius, z = np.linspace(0, 1.5, 9), np.linspace(-1.5, 1.5, 12)
    bowl = -1 / np.sqrt(1 + radius[:, None] ** 2 + 2 * z**2)
    kickdrift.Table({"R": radius, "z": z, "potential": bowl}).write("potential.csv")
    kickdrift.Table({"R": radius, "z": z, "bz": bowl, "eR": bowl * radius[:, None]}).write("fields.csv")


def flags(keys):
    def spelled(value, separators=",:"):
        if isinstance(value, list):
            return separators[0].join(spelled(item, separators[1:]) for item in value)
        return str(value)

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
    def __init__(self, case):
        self.case, self.draw = case, case.draw
        self.run = ["run", "bodies.csv", *flags(case.keys)]
        self.output = self.draw.choice(["out.csv", "out.h5"])
        self.summary = command(*self.run, "--backend=scalar", "--threads=1", "-o", self.output)
        self.expected = contents(self.output)
        Path(self.output).rename(f"first-{self.output}")

    def check(self, summary):
        assert outcome(summary) == outcome(self.summary)
        assert contents(self.output) == self.expected
        Path(self.output).unlink()

    def any_backend(self):
        return self.draw.choice(kickdrift.backends())

    def any_ranks(self):
        return self.draw.choice([3, 3, 4] if self.case.bodies < 3 else [2, 3]) if HAS_MPI else 1


def on_other_backends_and_threads(job):
    for backend in kickdrift.backends()[1:] or ["scalar"]:
        threads = job.draw.randint(2, 4)
        summary = command(*job.run, f"--backend={backend}", f"--threads={threads}", "-o", job.output)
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

    files = {"bodies": "bodies.csv", "output": job.output, "checkpoint": "run.ckpt", "checkpoint_every": 1e-9}
    description = job.case.keys | files | {"backend": job.any_backend()}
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
    if "box" in settings:
        settings["box"] = np.broadcast_to(settings["box"], (job.case.dimension, 2))

    def start():
        state = bodies.x, getattr(bodies, "v", None)
        system = kickdrift.System(*state, forces=forces, backend=job.any_backend(), **settings)
        if system.is_adaptive:
            system.set_end(resolved(until), direction=-1 if "backward" in job.case.traits else 1)
        return system

    # Halving judges each call by itself. No body passes `until` in two steps.
    most = 50 if "adaptive" in job.case.traits else 2 if steps is None else steps
    before = 0 if "halving" in job.case.traits else job.draw.randint(0, most)
    print(f"System.save, and pickle, after {before} steps")
    first, second = start(), start()
    if first.is_adaptive:
        first.sample(job.case.time(before))
    else:
        first.step(before)
    second.restore(first.save())
    systems = [first, second, pickle.loads(pickle.dumps(first))]
    for system in systems:
        if system.is_adaptive:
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
    case = draw_case(seed)
    print(f"KICKDRIFT_SEEDS={seed}:{seed + 1}, {case.bodies} bodies in {tmp_path}: {', '.join(case.chosen)}")
    write_bodies(case, seed)
    write_tables()
    job = Job(case)
    on_other_backends_and_threads(job)
    # Ranks are slow to start, so a case gives them either the whole run or its resumed part.
    ranks_can_meet = case.lacks("halving") and (case.lacks("own dt") or case.lacks("until") or adapts(case))
    ranks_resume = ranks_can_meet and job.draw.random() < 0.5
    if not ranks_resume:
        job.check(command(*job.run, "--threads=1", "-o", job.output, ranks=job.any_ranks()))
    if case.lacks("halving"):
        cut_and_resumed(job, job.any_ranks() if ranks_resume else 1)
    saved_and_restored(job)


@pytest.mark.skipif(not HAS_MPI, reason="built without MPI, so the property test ran on one rank")
def test_ranks_took_part():
    assert command("run", "--generate=disc:n=1", "--dt=1", "--steps=1", ranks=3)["bodies"] == 1

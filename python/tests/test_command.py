"""The package and the command give the same bits."""

import csv
import json
import os
import subprocess

import numpy as np
import pytest

import kickdrift

AXES = ("x", "y", "z", "vx", "vy", "vz")
GM = np.linspace(0.8, 1.3, 37)
DT = np.linspace(0.005, 0.02, 37)


def command(*arguments):
    done = subprocess.run([os.environ["KICKDRIFT"], *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def run_command(cloud, tmp_path):
    def run(flags):
        bodies, output = tmp_path / "in.csv", tmp_path / "out.csv"
        header = ",".join([*AXES, "mass", "step"])
        np.savetxt(bodies, np.column_stack([*cloud, GM, DT]), "%.17g", ",", header=header, comments="")
        summary = json.loads(command("run", bodies, *flags.split(), "-o", output, "--json"))
        with output.open() as file:
            rows = list(csv.DictReader(file))
        return summary, {name: np.array([row[name] for row in rows]) for name in rows[0]}

    return run


@pytest.mark.parametrize("precision", ["float32", "compensated", "float64"])
@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("--steps 300", {"steps": 300}),
        ("--t0 2 --until 3.337 --method yoshida4", {"t0": 2, "until": 3.337, "method": "yoshida4"}),
        (
            "--steps 300 --stop-beyond 1.9 --stop-within 1",
            {"steps": 300, "stop_beyond": 1.9, "stop_within": 1},
        ),
        ("--steps 300 --box -2:2 --boundary reflect", {"steps": 300, "box": (-2, 2), "boundary": "reflect"}),
    ],
)
def test_state_and_digest(cloud, run_command, precision, flags, settings):
    summary, columns = run_command(
        f"--force kepler:gm=@mass --force nfw --dt 0.01 --precision {precision} {flags}"
    )
    forces = [kickdrift.force("kepler", gm=GM), "nfw"]
    result = kickdrift.integrate(*cloud, forces=forces, dt=0.01, precision=precision, **settings)
    assert (result.digest, result.t) == (summary["digest"], summary["t"])
    state = np.column_stack([columns[name] for name in AXES]).astype(result.x.dtype)
    assert np.array_equal(np.hstack([result.x, result.v]), state)
    assert np.array_equal(result.status, columns["status"])


def test_tolerance_and_tracking_with_a_step_per_body(cloud, run_command):
    summary, columns = run_command(
        "--force kepler --dt @step --until 5 --precision float64 --tolerance 1e-5 --track rmin,rmax,zmax"
    )
    tracked = ["rmin", "rmax", "zmax"]
    result = kickdrift.integrate(*cloud, forces="kepler", dt=DT, until=5, tolerance=1e-5, track=tracked)
    assert result.digest == summary["digest"]
    for name in ["dt", "error", *tracked]:
        assert np.array_equal(getattr(result, name), columns[name].astype(float)), name


def test_generated_bodies():
    summary = json.loads(
        command(
            "run", "--generate", "disc:n=1000", "--force", "galaxy", "--dt", "0.5", "--steps", "50", "--json"
        )
    )
    bodies = kickdrift.generate("disc", 1000)
    result = kickdrift.integrate(*bodies, forces="galaxy", dt=0.5, steps=50, precision="float32")
    assert result.digest == summary["digest"]


def test_release():
    assert kickdrift.library_version() in command("--version").split()

"""read, output=, checkpoint=, resume, describe and run, against the command."""

import errno
import json
import pickle
import shutil
import signal
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal
from test_command import command

import kickdrift
from kickdrift import KickdriftWarning, callback_force, describe, force, integrate, read, resume

BODIES = """x,y,vx,vy,gm,id,code,name
1,0,0,1,1.50,9007199254740993,007,"a, b"
0,1.5,-0.7,0,0.80000000000000004,-2,8,Ørsted
"""
FLAGS = "--force kepler:gm=@gm --dt 0.01 --steps 40 --every 10 --track rmin,energy --precision float64"
KEYWORDS = {
    "forces": force("kepler", gm="@gm"),
    "dt": 0.01,
    "steps": 40,
    "every": 10,
    "track": ["rmin", "energy"],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(BODIES)


def run_command(flags):
    return json.loads(command(*flags.split(), "--json"))


def same_files(first, second):
    assert Path(first).read_text() == Path(second).read_text()


def interrupt(fraction):
    if fraction > 0.3:
        signal.raise_signal(signal.SIGINT)


def test_read_gives_typed_columns():
    bodies = pickle.loads(pickle.dumps(read(Path("in.csv"))))
    assert (bodies.x.tolist(), bodies.v.tolist(), len(bodies)) == ([[1, 0], [0, 1.5]], [[0, 1], [-0.7, 0]], 2)
    assert {name: column.tolist() for name, column in bodies.columns.items()} == {
        "gm": [1.5, 0.8],
        "id": [9007199254740993, -2],
        "code": ["007", "8"],
        "name": ["a, b", "Ørsted"],
    }
    with pytest.raises(KeyError, match=r"mass.*gm"):
        bodies["mass"]


def test_read_takes_what_the_command_takes():
    Path("odd.csv").write_bytes(b"\xef\xbb\xbfA title\r\nX0;X1;name\r\n1,5;-2,25;caf\xe9\r\n")
    bodies = read("odd.csv")
    assert (bodies.x.tolist(), hasattr(bodies, "v"), np.isnan(bodies.t)) == ([[1.5, -2.25]], False, True)
    integrate(bodies, forces="decay", method="rk4", dt=1, steps=0, output="out.csv")
    assert Path("out.csv").read_bytes() == b"x0,x1,status,name\n1.5,-2.25,ok,caf\xe9\n"


def test_bad_files_are_refused():
    with pytest.raises(FileNotFoundError, match=r"missing\.csv"):
        read("missing.csv")
    Path("bad.csv").write_text("x,vx\n1,one\n")
    with pytest.raises(ValueError, match=r"bad\.csv.*one"):
        read("bad.csv")
    with pytest.raises(ValueError, match="the file has 1"):
        read("in.csv", frames=1)
    with pytest.raises(OSError, match="nowhere") as caught:
        integrate("in.csv", **KEYWORDS, output="nowhere/out.csv")
    assert caught.value.errno == errno.ENOENT
    with pytest.raises(ValueError, match=r"in\.csv"):
        resume("in.csv")


@pytest.mark.parametrize("output", ["out.csv", "out.h5"])
@pytest.mark.parametrize(
    "ending", [{"steps": 5, "every": 2}, {"until": 0.055, "every": 5}, {"at": [0.015, 0.03]}]
)
def test_a_file_has_the_frames_of_a_run_in_memory(output, ending):
    start = kickdrift.generate("cloud", 5000)
    settings = {"forces": "kepler", "dt": 0.01, "track": "rmax", **ending}
    kept, written = integrate(*start, **settings), integrate(*start, **settings, output=output)
    for name in ("x", "v", "t", "digest", "steps", "body_steps", "rmax", "energy", "status"):
        assert_equal(getattr(written, name), getattr(kept, name))
    assert not hasattr(written, "trajectory")
    for trajectory in (read(output).trajectory, integrate(*start, **settings, checkpoint="c").trajectory):
        assert_equal(vars(trajectory), vars(kept.trajectory))
    assert_array_equal(read(output, frames=-1).trajectory.x, kept.trajectory.x[-1:])
    assert_array_equal(read(output, frames=[1, 0]).x, kept.trajectory.x[0])


def test_the_final_frame_is_a_choice(cloud):
    narrow = [part.astype("float32") for part in cloud]
    result = integrate(*narrow, dt=1, steps=5, every=2, final_frame=True)
    assert (result.trajectory.t.tolist(), result.trajectory.x.dtype) == ([0, 2, 4, 5], np.float32)
    assert_array_equal(result.trajectory.x[-1], result.x)


def test_the_output_is_the_commands():
    summary = run_command(f"run in.csv {FLAGS} -o command.csv")
    bodies = read("in.csv")
    for given, gm in [("in.csv", "@gm"), (bodies, "@gm"), (bodies, bodies["gm"].copy())]:
        result = integrate(given, **KEYWORDS | {"forces": force("kepler", gm=gm)}, output="python.csv")
        same_files("python.csv", "command.csv")
        assert result.digest == result.summary["digest"] == summary["digest"]
    assert_array_equal(read("python.csv")["energy"], result.energy_drift)


def test_arrays_become_columns():
    forces = [force("kepler", gm=[1, 2]), force("plummer", gm=[3, 4])]
    columns = {"id": [2**62 + 1, 0], "name": ["é", 'a "b"'], "mass": [0.1, np.nan]}
    settings = {"x": [[1], [2]], "v": [[0], [0]], "forces": forces, "dt": [0.1, 0.01], "steps": 3}
    assert (
        integrate(**settings, extra_columns=columns, output="out.h5").digest == integrate(**settings).digest
    )
    written = read("out.h5")
    for name, values in (columns | {"gm": [1, 2], "gm_2": [3, 4], "dt": [0.1, 0.01]}).items():
        assert_array_equal(written[name], values)


def test_an_output_goes_on_as_in_the_command():
    run_command(f"run in.csv {FLAGS} -o frames.csv")
    run_command(f"run in.csv {FLAGS} -o frames.h5")
    for name in ("frames.csv", "frames.h5"):
        run_command(f"run {name} --dt 1 --steps 1 --precision float64 -o command.csv")
        integrate(read(name), dt=1, steps=1, output="python.csv")
        same_files("python.csv", "command.csv")


@pytest.mark.parametrize("name", ["half.csv", "half.h5"])
def test_a_result_goes_on_with_its_time_its_stops_and_the_users_columns(name):
    settings = {"stop_within": 0.5, "track": "rmin", "extra_columns": {"t": [300, 40]}, "output": name}
    integrate([[1.0, 0], [1, 0]], [[0.0, 0], [0, 1]], forces="kepler", until=2, **settings)
    end = integrate(read(name), forces="kepler", until=3)
    assert end.status.tolist() == ["collided", "ok"]
    np.testing.assert_allclose(end.x, [[0.5, 0], [np.cos(3), np.sin(3)]], atol=1e-9)
    pytest.importorskip("pandas")
    columns = end.to_pandas()
    assert columns["input_t"].tolist() == [300, 40]
    assert "rmin" not in columns


def test_formulas_are_defused_and_read_back():
    settings = {"dt": 1, "steps": 0, "extra_columns": {"name": ["=1+1"]}, "output": "out.csv"}
    for wish, written in (({}, "'=1+1"), ({"defuse_formulas": False}, "=1+1")):
        integrate([[1]], [[0]], **settings, **wish)
        assert Path("out.csv").read_text().endswith(f",{written}\n")
        assert read("out.csv")["name"].tolist() == ["=1+1"]


def test_keywords_and_flags_give_one_description():
    flags = f"run in.csv {FLAGS} --box -3:3 --stop-beyond 2.5 --t0 0.1 --method rk4 -o o.h5 --checkpoint c"
    settings = {"box": (-3, 3), "stop_beyond": 2.5, "t0": 0.1, "method": "rk4", "final_frame": True}
    description = describe("in.csv", **KEYWORDS, **settings, output=Path("o.h5"), checkpoint="c")
    assert description == json.loads(command(*flags.split(), "--print-job"))
    assert description["version"] == 1


def test_a_description_runs_in_both(cloud):
    description = describe("in.csv", **KEYWORDS, output="out.csv")
    Path("job.json").write_text(json.dumps(description))
    digest = run_command("run --job job.json")["digest"]
    assert kickdrift.run("job.json").digest == kickdrift.run(description).digest == digest
    assert kickdrift.run(description).description == description

    settings = {"forces": force("kepler", gm=(gm := np.linspace(1, 2, 37))), "dt": 0.01, "steps": 9}
    ran = kickdrift.run(describe(*cloud, **settings), *cloud, extra_columns={"gm": gm})
    assert ran.digest == integrate(*cloud, **settings).digest


@pytest.mark.parametrize("output", ["out.csv", None])
def test_ctrl_c_leaves_a_checkpoint_for_either_front_end(output):
    summary = run_command(f"run in.csv {FLAGS} -o unbroken.csv")
    with pytest.raises(KeyboardInterrupt):
        integrate(read("in.csv"), **KEYWORDS, output=output, checkpoint="c", progress=interrupt)
    assert not Path("out.csv").exists()
    for name in Path().glob("c*"):
        shutil.copy(name, f"d{name.suffix}")

    assert run_command("resume c -o command.csv")["digest"] == summary["digest"]
    same_files("command.csv", "unbroken.csv")
    seen = []
    result = resume("d", progress=seen.append)
    assert (result.digest, result.steps, result.t) == (summary["digest"], 40, 0.4)
    assert seen[0] > 0.3
    if output:
        same_files(output, "unbroken.csv")
    else:
        assert_equal(vars(result.trajectory), vars(read("unbroken.csv").trajectory))


def test_python_resumes_the_commands_checkpoint():
    flags = f"run in.csv {FLAGS.replace('--every 10', '--every 1')}"
    summary = run_command(f"{flags} -o unbroken.csv")
    # The snapshots pass this limit on a file's size part of the way.
    cut = f'ulimit -f 4 && exec "$KICKDRIFT" {flags} -o out.csv --checkpoint c --checkpoint-every 1e-9'
    assert subprocess.run(["bash", "-c", cut], capture_output=True, check=False).returncode == 1
    Path("in.csv").unlink()
    seen = []
    assert resume("c", checkpoint_every=100, threads=1, progress=seen.append).digest == summary["digest"]
    assert 0 < seen[0] < 1
    same_files("out.csv", "unbroken.csv")


def test_a_checkpoint_loads_no_plugin_by_itself(cloud):
    forces = ["kepler", force(shutil.copy(force("spring").path, "./mine.so"), omega=2)]
    digest = integrate(*cloud, forces=forces, dt=0.1, steps=5, checkpoint="c").digest
    with pytest.raises(ValueError, match=r"mine\.so"):
        resume("c")
    assert resume("c", forces=forces).digest == resume("c", forces="./mine.so").digest == digest


def test_a_python_function_writes_a_file_but_no_checkpoint(cloud):
    settings = {"forces": callback_force(np.negative), "dt": 0.1, "steps": 5}
    integrate(*cloud, **settings, output="out.csv")
    assert_array_equal(read("out.csv").x, integrate(*cloud, **settings).x)
    with pytest.raises(ValueError, match="compile_force"):
        integrate(*cloud, **settings, checkpoint="c")
    with pytest.raises(ZeroDivisionError):
        integrate(*cloud, **settings | {"forces": callback_force(lambda _: 1 / 0)}, output="failed.csv")
    assert not list(Path().glob("failed*"))


def test_a_jobs_warning_comes_once():
    with warnings.catch_warnings(record=True, action="always") as caught:
        result = integrate([[1.0]], [[3.0]], forces="kepler", units="au,yr", until=1, output="out.ecsv")
        assert result.energy[0] > 0
    assert [(warning.category, warning.filename) for warning in caught] == [(KickdriftWarning, __file__)]


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"v": [[1, 1]] * 2}, ValueError, "leave v out"),
        ({"dt": [1, 2]}, ValueError, "@column"),
        ({"dt": "@step"}, ValueError, "step"),
        ({"stop_beyond": np.nan}, ValueError, "stop_beyond"),
        ({"colour": 1}, TypeError, "colour"),
        ({"checkpoint_every": 1}, ValueError, "checkpoint"),
        ({"output": 5}, ValueError, "output"),
        ({"x": [[1]], "v": [[1]], "extra_columns": {"gm": [1, 2]}}, ValueError, "each of the 1 bodies"),
        ({"x": [[1]], "v": [[1]], "extra_columns": {"gm": np.ma.masked_all(1)}}, ValueError, "masked"),
    ],
)
def test_bad_argument(change, error, message):
    with pytest.raises(error, match=message):
        integrate(**{"x": "in.csv", **KEYWORDS} | change)

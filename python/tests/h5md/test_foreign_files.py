"""H5MD as other programs may write it."""

import json
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kickdrift import KickdriftWarning, integrate, read

h5py = pytest.importorskip("h5py")
X = np.arange(18.0).reshape(3, 3, 2)
V = 100 + X


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("error", KickdriftWarning)


@pytest.fixture
def bodies():
    with h5py.File("in.h5", "w", locking=False) as file:
        yield file.create_group("particles/all")


def sample(group, name, values, step, time=None, **storage):
    group.create_dataset(f"{name}/value", data=values, **storage)
    group[f"{name}/step"] = step
    if time is not None:
        group[f"{name}/time"] = time


def moving(bodies):
    sample(bodies, "position", X, [0, 50, 100], [0, 5, 10])
    sample(bodies, "velocity", V, [0, 50, 100])


def needs_a_start(cause):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", KickdriftWarning)
        with pytest.raises(ValueError, match=f"{cause}.*t0"):
            integrate("in.h5", dt=1, steps=1)
        assert integrate("in.h5", dt=1, steps=1, t0=2).t == 3


def saved(group):
    group.file.close()
    return "in.h5"


def command(*arguments):
    return subprocess.run(
        [os.environ["KICKDRIFT"], *arguments], capture_output=True, text=True, check=False, timeout=60
    )


def test_frames_are_the_steps_with_position_and_velocity(bodies):
    sample(bodies, "position", X, [0, 50, 100], [0, 5, 10])
    sample(bodies, "velocity", V[:2], [0, 100])
    frames = read(saved(bodies)).trajectory
    assert_array_equal(frames.t, [0, 10])
    assert_array_equal(frames.x, X[[0, 2]])
    assert_array_equal(frames.v, V[:2])


def test_positions_past_the_last_velocity_are_left(bodies):
    sample(bodies, "position", X[:2], [0, 100])
    sample(bodies, "velocity", V[:2], [0, 10])
    with pytest.warns(KickdriftWarning, match="up to step 0"):
        result = integrate(saved(bodies), dt=1, steps=1)
    assert_array_equal(result.x, X[0] + V[0])


def test_steps_may_be_given_by_their_spacing(bodies):
    sample(bodies, "position", X, 10, 0.5)
    bodies["position/step"].attrs["offset"], bodies["position/time"].attrs["offset"] = 20, 1.0
    sample(bodies, "velocity", V, 20)
    frames = read(saved(bodies)).trajectory
    assert_array_equal(frames.t, [1, 2])
    assert_array_equal(frames.v, V[1:])


@pytest.mark.parametrize("steps", [[1, 2], [100, 0]])
def test_no_common_step(bodies, steps):
    sample(bodies, "position", X, [0, 50, 100])
    sample(bodies, "velocity", V[:2], steps)
    with pytest.raises(ValueError, match="no step in common"):
        read(saved(bodies))


def test_velocities_half_a_step_away(bodies):
    sample(bodies, "position", X, 1, [0, 1, 2])
    sample(bodies, "velocity", V, 1, [-0.5, 0.5, 1.5])
    with pytest.warns(KickdriftWarning, match="t = 2, but its velocity at 1.5"):
        read(saved(bodies))
    needs_a_start("at different times")


def test_bodies_are_followed_by_id_and_placeholders_are_none(bodies):
    moving(bodies)
    sample(bodies, "id", [[-1, -1, 7], [7, 0, 3], [0, -1, 7]], [0, 50, 100], fillvalue=-1)
    bodies["mass"] = [1, 2, 3]
    found = read(saved(bodies))
    assert_array_equal(found["id"], [0, 7])
    assert_array_equal(found["mass"], [1, 3])
    assert_array_equal(found.trajectory.x, [[[np.nan] * 2, X[0, 2]], X[1, [1, 0]], X[2, [0, 2]]])
    assert_array_equal(read("in.h5", frames=0)["id"], [0, 7])
    assert_array_equal(integrate("in.h5", dt=1, steps=1).x, (X + V)[2, [0, 2]])


@pytest.mark.parametrize(
    ("fill", "ids"), [(None, [0, 1, 2**64 - 1]), (0, [1, 2**64 - 1]), (2**64 - 1, [0, 1])]
)
def test_only_a_chosen_fill_value_is_a_placeholder(bodies, fill, ids):
    moving(bodies)
    bodies.create_dataset("id", data=np.array([0, 1, 2**64 - 1], "u8"), fillvalue=fill)
    assert [int(cell) for cell in read(saved(bodies))["id"]] == ids


@pytest.mark.parametrize(
    ("boundary", "edges", "shift"),
    [
        (np.array([b"periodic"] * 2), [20, 30], [40, -30]),
        (["none", "periodic"], [20, 30], [0, -30]),
        (["periodic"] * 2, [[20, 0], [5, 30]], [35, -30]),
        (["none"] * 2, [20, 30], [0, 0]),
    ],
)
def test_images_unwrap(bodies, boundary, edges, shift):
    moving(bodies)
    sample(bodies, "image", np.tile([2, -1], (3, 3, 1)), bodies["position/step"])
    sample(bodies, "box/edges", np.multiply.outer([3, 2, 1], edges), bodies["position/step"])
    bodies["box"].attrs["boundary"] = boundary
    assert_array_equal(read(saved(bodies)).trajectory.x, X + np.multiply.outer([3, 2, 1], [shift]))


def test_columns_with_their_own_steps_or_behind_links(bodies):
    moving(bodies)
    sample(bodies, "mass", [[1, 1, 1], [2, 3, 4], [9, 9, 9], [9, 9, 9]], [0, 100, 200, 300])
    sample(bodies, "species", [[5, 6, 7]], [0])
    bodies.file["shared/q"] = [-1, 0, 1]
    bodies["charge"] = h5py.SoftLink("/shared/q")
    columns = {name: list(cells) for name, cells in read(saved(bodies)).columns.items()}
    assert columns == {"charge": [-1, 0, 1], "mass": [2, 3, 4], "species": [5, 6, 7]}


def test_columns_in_doubt(bodies):
    moving(bodies)
    sample(bodies, "mass", [[1, 1, 1], [2, 3, 4]], [0, 60])
    bodies["lost"], bodies["pairs"] = h5py.SoftLink("/nowhere"), np.zeros(3, "i4,i4")
    with h5py.File("other.h5", "w") as other:
        other["secret"] = [1, 2, 3]
    bodies["outside"] = h5py.ExternalLink("other.h5", "secret")
    with pytest.warns(KickdriftWarning) as doubts:
        columns = read(saved(bodies)).columns
    assert {name: list(cells) for name, cells in columns.items()} == {"mass": [2, 3, 4]}
    for doubt, name in zip(doubts, ["lost", "mass", "outside", "pairs"], strict=True):
        assert name in str(doubt.message)


def test_momentum_over_mass(bodies):
    sample(bodies, "position", X, 1)
    bodies["mass"] = [2.0, 4, 0.5]
    sample(bodies, "momentum", V * [[2], [4], [0.5]], 1)
    assert_array_equal(read(saved(bodies)).trajectory.v, V)


def test_a_group_can_be_named(bodies):
    moving(bodies)
    for name, sign in ("particles/gas", -1), ("second/particles/all", 2):
        bodies.file[f"{name}/position"], bodies.file[f"{name}/velocity"] = sign * X[0], V[0]
    with pytest.raises(ValueError, match="name one with `group`: all, gas"):
        read(saved(bodies))
    assert_array_equal(read("in.h5", group="/second/particles/all").x, 2 * X[0])
    result = integrate("in.h5", group="gas", dt=1, steps=1)
    assert_array_equal(result.x, V[0] - X[0])
    run = ["run", "in.h5", "--dt=1", "--steps=1", "--precision=float64", "--json"]
    assert json.loads(command(*run, "--group=gas").stdout)["digest"] == result.summary["digest"]
    assert "no --group 'dust'; in /particles it has all, gas" in command(*run, "--group=dust").stderr
    assert command("plot", "in.h5", "--group=gas", "-o", "gas.svg").returncode == 0


def virtual(group, name, file, source="x"):
    layout = h5py.VirtualLayout(X.shape, X.dtype)
    layout[:] = h5py.VirtualSource(file, source, X.shape)
    group.create_virtual_dataset(name, layout)


def test_a_virtual_dataset_needs_its_source(bodies, monkeypatch):
    virtual(bodies, "position/value", "part.h5")
    path = Path(saved(bodies)).resolve()
    with pytest.raises(ValueError, match=r"source x in part\.h5 is missing"):
        read(path)
    for name, values in ("y", X), ("x", X[:1]):
        with h5py.File("part.h5", "w") as part:
            part[name] = values
        with pytest.raises(ValueError, match="missing or too short"):
            read(path)
    with h5py.File("part.h5", "w") as part:
        part.create_dataset("x", data=X, compression="gzip")
    monkeypatch.chdir("/")
    assert_array_equal(read(path).trajectory.x, X)


def test_a_virtual_dataset_of_itself(bodies):
    virtual(bodies, "position/value", ".", "/particles/all/position/value")
    with pytest.raises(ValueError, match="circle"):
        read(saved(bodies))


@pytest.mark.parametrize("name", ["velocity/value", "mass", "position/time", "behind a virtual dataset"])
def test_external_storage_is_refused(bodies, name):
    Path("private").write_bytes(X.tobytes())
    bodies["position/value"] = X
    if " " in name:
        virtual(bodies, "velocity/value", ".", name := "/raw")
    shape = (3,) if name in ("mass", "position/time") else X.shape
    bodies.create_dataset(name, shape, "f8", external=[("private", 0, X.nbytes)])
    with pytest.raises(ValueError, match="external storage"):
        read(saved(bodies))


def test_the_latest_format_is_read_or_refused_as_newer():
    with h5py.File("in.h5", "w", libver="latest") as file:
        sample(file.create_group("particles/all"), "position", X, [0, 1, 2], compression="gzip")
    try:
        outcome = read("in.h5").x.tolist()
    except ValueError as error:
        outcome = str(error)
    assert outcome == X[-1].tolist() or "newer than this HDF5" in outcome


def test_a_run_does_not_start_from_fill_values(bodies):
    sample(bodies, "position", X, 1)
    bodies.create_dataset("velocity/value", X.shape, "f8", chunks=(1, 3, 2))[:2] = V[:2]
    bodies["velocity/step"] = 1
    assert "never written; write it" in command("run", saved(bodies), "--until", "1").stderr


def test_a_frame_that_was_never_written(bodies):
    bodies.create_dataset("position/value", X.shape, "f8", chunks=(1, 2, 2))[:, :2] = X[:, :2]
    with pytest.warns(KickdriftWarning, match="position was never written"):
        read(saved(bodies))


@pytest.mark.parametrize("shape", [(1, 10**12, 3), (1, 10**9, 3), (10**12, 1, 3)])
@pytest.mark.parametrize("chunks", [None, (1, 1, 3)])
def test_a_vast_hollow_file_is_refused_at_once(bodies, shape, chunks):
    bodies.create_dataset("position/value", shape, "f4", chunks=chunks)
    assert "never written" in command("plot", saved(bodies), "-o", "p.png").stderr


def bytes_read():
    return int(Path("/proc/self/io").read_text().split()[1])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel does not count reads")
@pytest.mark.parametrize("chunks", [(1, 100_000, 3), (2, 100_000, 1), (2, 1000, 3)])
def test_each_compressed_chunk_is_read_once(bodies, chunks):
    x = np.random.default_rng(1).normal(size=(2, 100_000, 3))
    sample(bodies, "position", x, 1, chunks=chunks, compression="gzip", compression_opts=1)
    read(saved(bodies), frames=0)  # loads the library
    before = bytes_read()
    assert_array_equal(read("in.h5").trajectory.x, x)
    assert bytes_read() - before < 1.1 * Path("in.h5").stat().st_size


def test_values_from_before_bodies_changed_places_go_to_no_body(bodies):
    moving(bodies)
    sample(bodies, "id", [[0, 1, 2], [0, 1, 2], [1, 0, 2]], [0, 50, 100])
    sample(bodies, "mass", [[1.0, 1000, 1]], [0])
    with pytest.warns(KickdriftWarning, match="mass is left out, since bodies change places"):
        read(saved(bodies))
    with h5py.File("in.h5", "a", locking=False) as file:
        file.move("particles/all/velocity", "particles/all/momentum")
    with pytest.raises(ValueError, match="change places between the samples of its mass"):
        read("in.h5")


@pytest.mark.parametrize("steps", [[0, 50, 0], [0, 50]])
def test_a_last_frame_without_its_step(bodies, steps):
    sample(bodies, "position", X, steps)
    sample(bodies, "velocity", V, steps)
    with pytest.warns(KickdriftWarning, match="may never have been written"):
        read(saved(bodies))
    needs_a_start("missing or out of order")


def test_a_column_that_was_never_written(bodies):
    moving(bodies)
    bodies.create_dataset("mass", (3,), "f8")
    with pytest.warns(KickdriftWarning, match="mass was never written"):
        read(saved(bodies))


def test_a_box_that_is_older_than_the_last_frame(bodies):
    moving(bodies)
    sample(bodies, "image", np.ones(X.shape, int), [0, 50, 100])
    sample(bodies, "box/edges", [[100.0, 100], [200, 200]], [0, 50])
    bodies["box"].attrs["boundary"] = ["periodic", "periodic"]
    with pytest.warns(KickdriftWarning, match="sample 2 of 2 unwraps it"):
        read(saved(bodies))
    needs_a_start("no box/edges")

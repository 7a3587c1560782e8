"""Stepping a frame at a time."""

import copy
import gc
import mmap
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kickdrift import System, force, generate, integrate


def test_frames_have_the_bits_of_one_run(cloud, system):
    for _ in range(30):
        system.step()
    assert system.digest == integrate(*cloud, forces="kepler", dt=0.01, steps=30).digest
    assert (system.steps, system.body_steps, len(system)) == (30, 30 * 37, 37)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("dimension", [1, 3, 64])
def test_views_are_live(dtype, dimension):
    zeros = np.zeros((5, dimension), dtype)
    system = System(zeros, zeros, dt=0.5)
    x, speeds = system.x, np.arange(zeros.size).reshape(zeros.shape)
    system.v[...] = speeds
    system.step(4)
    assert_array_equal(x, 2 * speeds)


def test_a_view_keeps_its_memory_and_then_frees_it():
    system = System(np.ones((10**6, 3)), np.ones((10**6, 3)), dt=1)
    view, memory = system.x[::2, 1], weakref.ref(system._handle)
    system.step()
    del system
    gc.collect()
    assert memory() is not None
    assert (view == 2).all()
    del view
    assert memory() is None


def test_dropped_systems_give_their_memory_back():
    def resident_bytes():
        return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE

    ones = np.ones((10**6, 3))
    before = resident_bytes()
    for _ in range(8):
        System(ones, ones, dt=1)
    assert resident_bytes() - before < 4 * ones.nbytes


def test_compensated_state_changes_only_by_assignment(cloud):
    system = System(*cloud, dt=1, precision="compensated")
    with pytest.raises(ValueError, match="read-only"):
        system.x[0] = 0
    system.x = system.x / 3
    assert_allclose(system.x, cloud[0] / 3, rtol=1e-13)


def test_settings_change_between_frames():
    system = System([[0], [0]], [[0], [0]], forces=force("uniform", ax=1), dt=1)
    system.step()
    system.set_force_values(0, ax=[2, 3])
    system.step()
    system.set_force_values(-1, ax=0)
    system.add_force(force("uniform", ax=8))
    system.dt, system.method = 0.5, "leapfrog"
    system.step()
    assert (system.v.tolist(), system.t, system.method) == ([[7], [8]], 2.5, "verlet")
    assert [one.values for one in system.forces] == [{"ax": 0}, {"ax": 8}]


def test_a_refused_change_changes_nothing(system):
    before = system.acceleration
    with pytest.raises(ValueError, match="gm must be"):
        system.add_force(force("nfw", gm=[1, 2]))
    with pytest.raises(ValueError, match="mass"):
        system.set_force_values(0, gm=2, mass=1)
    with pytest.raises(AttributeError):
        system.forse = "nfw"
    assert len(system.forces) == 1
    assert_array_equal(system.acceleration, before)


def test_a_status_stops_and_revives():
    system = System([[0], [0]], [[1], [1]], dt=1)
    system.status = ["collided", "ok"]
    system.step()
    system.status = "ok"
    system.step()
    assert system.x.tolist() == [[1], [2]]
    with pytest.raises(ValueError, match="escaped"):
        system.status = "lost"


def test_evaluated_quantities(cloud, system):
    x, v = cloud
    r = np.linalg.norm(x, axis=1)
    assert_allclose(system.acceleration, -x / r[:, None] ** 3)
    assert_array_equal(system.rate, v)
    assert_allclose(system.potential_energy, -1 / r)
    assert_allclose(system.energy, 0.5 * (v * v).sum(axis=1) - 1 / r)
    assert system.conserves_energy
    assert system.force_backends == (system.backend,)


def test_source_energy():
    binary = System([[0, 0], [2, 0]], [[0, 0], [0, 1]], forces=force("gravity", gm=[3, 1]), dt=0.1)
    assert binary.source_energy == pytest.approx(0.5 - 3 / 2)


def test_a_sample_is_a_side_step(system):
    twin = system.copy()
    sample = system.sample(0.035)
    twin.step_to(0.035)
    assert (sample.t, sample.digest, system.steps) == (0.035, twin.digest, 3)


@pytest.mark.parametrize("duplicate", [System.copy, copy.copy, copy.deepcopy])
def test_a_copy_is_independent(system, duplicate):
    start, twin = system.digest, duplicate(system)
    twin.step(5)
    assert system.digest == start != twin.digest


@pytest.mark.parametrize("precision", ["float32", "compensated", "float64"])
def test_save_and_restore(cloud, precision):
    first, second = (System(*cloud, forces="kepler", dt=0.01, precision=precision) for _ in range(2))
    first.step(7)
    second.restore(first.save())
    first.step(7)
    second.step(7)
    assert (second.digest, second.t) == (first.digest, first.t)
    with pytest.raises(ValueError, match="bytes"):
        second.restore(first.save()[:-1])


def test_saved_bytes_know_what_they_hold(cloud):
    inner, outer = (System(*cloud, dt=1, track=name) for name in ("rmin", "rmax"))
    with pytest.raises(ValueError, match=r"rm(in|ax)"):
        outer.restore(inner.save())


def test_what_a_run_lacks_is_no_attribute():
    settings = {"x": [[1, 2, 3]], "forces": "lorenz", "method": "rk4", "dt": 0.01}
    system, result = System(**settings), integrate(**settings, steps=1)
    lacking = ["v", "energy", "rmin", "rmax", "zmax", "energy_drift", "error"]
    for owner, names in [
        (system, [*lacking, "acceleration", "potential_energy", "source_energy"]),
        (result, [*lacking, "trajectory"]),
        (pickle.loads(pickle.dumps(result)), [*lacking, "trajectory"]),
        (system.record(1), ["v"]),
    ]:
        for name in names:
            assert not hasattr(owner, name)
            with pytest.raises(ValueError, match="velocities" if name == "v" else None):
                getattr(owner, name)


def test_outputs_are_those_of_the_library(cloud):
    result = integrate(*cloud, forces="kepler", dt=0.1, steps=5, track=["energy", "rmax"], tolerance=1e-4)
    assert list(result.outputs) == ["dt", "error", "rmax", "energy_drift"]
    for name, values in result.outputs.items():
        assert name in dir(result)
        assert_array_equal(getattr(result, name), values)


def test_generated_bodies_depend_on_their_index_only():
    assert_array_equal(generate("disc", 3, seed=9, first_index=7)[0], generate("disc", 10, seed=9)[0][7:])


def test_a_system_needs_no_step_to_be_evaluated_or_to_run():
    system = System(np.float32([[2, 0]]), np.float32([[0, 0.5**0.5]]), forces="kepler")
    assert (system.acceleration.tolist(), system.precision) == ([[-0.25, 0]], "float64")
    system.step_to(np.pi * 8**0.5)
    np.testing.assert_allclose(system.x, [[-2, 0]], atol=1e-6)

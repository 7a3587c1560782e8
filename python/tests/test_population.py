import pickle

import numpy as np
import pytest

import kickdrift


def test_values_for_each_body_follow_it_through_removal_and_pickling(cloud):
    omega = np.linspace(1, 2, 37)
    system = kickdrift.System(
        *cloud, forces=kickdrift.force("spring", omega=omega), dt=0.001, precision="float64"
    )
    names = np.arange(37)
    moves = system.remove(names % 3 == 0)
    names[moves[:, 1]] = names[moves[:, 0]]
    names = names[: len(system)]
    assert sorted(names) == [name for name in range(37) if name % 3]
    system.append([[1, 2, 3]], [[1, 0, 0]])
    system = pickle.loads(pickle.dumps(system))
    system.step(1000)
    w, (x, v) = omega[names, None], (part[names] for part in cloud)
    np.testing.assert_allclose(system.x[:-1], x * np.cos(w) + v / w * np.sin(w), atol=1e-5)
    np.testing.assert_allclose(system.x[-1], [2, 2, 3])


def test_no_view_dangles(system):
    column = system.x[:, 0]
    with pytest.raises(BufferError, match="reserve"):
        system.resize(1000)
    assert len(system) == 37
    del column
    system.reserve(1000)
    x, codes = system.x, system.status_codes
    system.resize(1000)
    system.status = "escaped"
    x[0] = 7
    assert (system.x[0] == 7).all()
    assert (codes == 2).all()


def test_a_rollback_replays(system):
    system.step(3)
    earlier = system.copy()
    system.step(5)
    expected = system.digest
    system.remove([0, 5])
    system.set_force_values(0, gm=2)
    system.copy_from(earlier)
    system.step(5)
    assert (system.digest, system.steps, len(system)) == (expected, 8, 37)
    assert "gm" not in system.forces[0].values


def test_kept_accelerations_hear_of_assignments(system):
    keeper = system.copy()
    keeper.keep_accelerations()
    keeper = pickle.loads(pickle.dumps(keeper))
    with pytest.raises(ValueError, match="read-only"):
        keeper.x[0] = 1
    for one in system, keeper:
        one.step()
        one.x = 2 * one.x
        one.step()
    assert keeper.digest == system.digest


@pytest.mark.parametrize("bodies", [[-1], [37], [0.5], [0, 0, 2], [True, False]])
def test_a_bad_removal_changes_nothing(system, bodies):
    with pytest.raises(ValueError, match="bod"):
        system.remove(bodies)
    assert len(system) == 37


def test_accelerations_are_not_kept_while_a_view_could_write(system):
    x = system.x
    with pytest.raises(BufferError, match="delete"):
        system.keep_accelerations()
    assert x.flags.writeable


def test_a_system_that_starts_empty_still_needs_a_dt():
    system = kickdrift.System(np.empty((0, 1)), np.empty((0, 1)), forces="spring", method="adaptive")
    system.reserve(5)
    system.method = "verlet"
    system.step(0)
    system.resize(1)
    with pytest.raises(ValueError, match="dt"):
        system.step()


def test_ends_for_each_body_survive_a_rollback_and_a_pickle(cloud):
    first, second = (kickdrift.System(*cloud, forces="spring", method="adaptive") for _ in range(2))
    first.set_end(np.linspace(1, 2, 37))
    first.resize(38)
    second.copy_from(first)
    second = pickle.loads(pickle.dumps(second))
    second.resize(37)
    second.step_to_end()
    np.testing.assert_array_equal(second.body_t, np.linspace(1, 2, 37))

"""Sources that stop, bounce and merge, against closed forms."""

import pickle

import numpy as np
import pytest

import kickdrift

pytestmark = pytest.mark.filterwarnings("ignore:.*ended with the status")
RUNS = {
    "adaptive": ("gravity", {}),
    "verlet": ("gravity", {"dt": 2**-12}),
    "fourth order": ("gravity", {"dt": 2**-11, "method": "rk4"}),
    "tree": ("tree-gravity", {"dt": 2**-12}),
}
every_run = pytest.mark.parametrize(("law", "steps"), RUNS.values(), ids=RUNS)


def run(x, v, gm, law, steps, **keywords):
    return kickdrift.integrate(x, v, forces=kickdrift.force(law, gm=np.array(gm, float)), **steps, **keywords)


def stops_of(result):
    return [name.split("+")[0] for name in result.status]


def time_to_fall(gm, start, end):
    part = end / start
    return np.sqrt(start**3 / (2 * gm)) * (np.sqrt(part * (1 - part)) + np.arccos(np.sqrt(part)))


@every_run
def test_two_that_fall_together_become_one(law, steps):
    x, v = [[1, 0, 0], [0, 0, 0], [0, 500, 0]], [[0, 0, 0.5]] * 3
    end = run(x, v, [1, 3, 0], law, steps, until=1, merge=True, stop_within=[0.1, 0.2, 0])
    assert stops_of(end)[0] == "collided"
    assert end.body_t[0] == pytest.approx(time_to_fall(4, 1, 0.3), abs=2e-6)
    assert (list(end.gm), list(end.hit)) == ([0, 4, 0], [1, -1, -1])
    assert end.radius[1] == pytest.approx(0.009 ** (1 / 3))
    assert [*end.x[1], *end.v[1]] == pytest.approx([0.25, 0, 0.5, 0, 0, 0.5], abs=1e-9)
    assert end.v[2, 1] == pytest.approx(-4 / 500**2, rel=1e-4)


@every_run
def test_a_source_that_has_escaped_pulls_no_more(law, steps):
    """It leaves along a line, so the pull on a far body behind it has a closed form."""
    x, v = [[0, 0, 0], [-1, 0, 0]], [[4, 0, 0], [0, 0, 0]]
    end = run(x, v, [1e-6, 0], law, steps, until=1, stop_beyond=2.1)
    assert stops_of(end) == ["escaped", "ok"]
    assert (end.x[0, 0], end.body_t[0]) == pytest.approx((2.1, 0.525))
    assert end.v[1, 0] == pytest.approx(1e-6 / 4 * (1 - 1 / 3.1), rel=3e-4)


@every_run
@pytest.mark.parametrize(("boundary", "last"), [("reflect", [-0.5, -1]), ("periodic", [0.5, 1])])
def test_a_source_meets_walls(law, steps, boundary, last):
    end = run([[0.0]], [[2.5]], [1], law, steps, until=1, box=(-1, 1), boundary=boundary)
    assert [end.x[0, 0], end.v[0, 0] / 2.5] == pytest.approx(last)


@every_run
def test_a_body_that_enters_a_radius_names_its_source_after_others_have_gone(law, steps):
    x = [[5, 0, 0], [5.3, 0, 0], [0, 0, 0], [0, 1, 0], [0, -2, 0]]
    v = [[1, 0, 0], [0, 0, 0], [0, 0, 0], [0, -2, 0], [0, 2, 0]]
    gm = [1e-12, 2e-12, 1e-12, 0, 0]
    for merge in (True, False):
        end = run(x, v, gm, law, steps, until=1, merge=merge, stop_within=[0.1, 0.2 - 0.1 * merge, 0.2, 0, 0])
        assert list(end.hit) == [1, -1, -1, 2, 2]
        assert end.body_t[[0, 3, 4]] == pytest.approx([0.1, 0.4, 0.9])
        assert end.x[[0, 3]].ravel() == pytest.approx([5.1, 0, 0, 0, 0.2, 0])


def test_the_star_is_not_stopped_by_the_radius_that_stands_for_it():
    speed = 1.01**0.5 / 1.01
    x, v = [[0, 0], [1, 0]], [[0, -0.01 * speed], [0, speed]]
    for steps in {}, {"dt": 0.01}:
        assert stops_of(run(x, v, [1, 0.01], "gravity", steps, until=20, stop_within=0.005)) == ["ok", "ok"]


@every_run
def test_no_other_source_is_spared(law, steps):
    """One is left as the heaviest when another escapes, and one falls into a host."""
    end = run(
        [[-1.9], [1]], [[-1], [-1]], [3e-12, 1e-12], law, steps, until=1, stop_beyond=2, stop_within=0.5
    )
    assert list(end.body_t) == pytest.approx([0.1, 0.5])
    forces = [kickdrift.force(law, gm=1e-3), kickdrift.force("kepler", gm=4)]
    end = kickdrift.integrate([[1, 0]], [[0, 0]], forces=forces, until=1, stop_within=0.3, **steps)
    assert end.body_t[0] == pytest.approx(time_to_fall(4, 1, 0.3), abs=2e-6)


one_long_step = pytest.mark.parametrize(
    ("law", "steps"), [("gravity", {}), ("gravity", {"dt": 0.25}), ("tree-gravity", {"dt": 0.25})]
)


@one_long_step
@pytest.mark.parametrize(
    ("x", "events", "time", "last"),
    [
        ([0.7, 0.95], {"box": (-1, 1), "boundary": "periodic"}, 0.0525, [-0.675, 2]),
        ([0.7, -0.7], {"box": (-1, 1), "boundary": "periodic"}, 0.14, [-0.5, 2]),
        ([0.7, 0.95], {"box": (-1, 1), "boundary": "reflect"}, 0.0525, [0.675, -2]),
        ([0.9, 0.5], {"box": (-1, 1), "boundary": "reflect"}, 0.14, [0.3, -2]),
        ([0, 0.3], {"stop_beyond": 0.9}, 0.065, [0.65, 2]),
    ],
)
def test_a_touch_and_an_event_in_one_step_act_in_their_order(law, steps, x, events, time, last):
    keywords = {"until": 0.25, "merge": True, "precision": "float64"} | events
    end = run(np.c_[x], [[4], [0]], [1e-12] * 2, law, steps, stop_within=[0.02] * 2, **keywords)
    assert stops_of(end) == ["ok", "collided"]
    assert [end.body_t[1], end.x[0, 0], end.v[0, 0]] == pytest.approx([time, *last])
    end = run(np.c_[x], [[4], [0]], [0, 1e-12], law, steps, stop_within=[0, 0.04], **keywords)
    assert stops_of(end) == ["collided", "ok"]
    assert end.body_t[0] == pytest.approx(time)


@one_long_step
@pytest.mark.parametrize(("speed", "gm"), [(-4, 1e-12), (0, 1e-9)])
def test_nothing_is_touched_on_a_path_that_a_merger_has_ended(law, steps, speed, gm):
    x, v = [[0], [0.3], [0.93]], [[4], [speed], [0]]
    end = run(x, v, [1e-12, gm, 1e-12], law, steps, until=0.25, merge=True, stop_within=[0.05] * 3)
    assert (stops_of(end)[2], np.count_nonzero(end.gm)) == ("ok", 2)


@every_run
@pytest.mark.parametrize("gap", [0, 1e-30, 0.1])
def test_sources_that_overlap_are_joined_before_the_first_step(law, steps, gap):
    end = run([[0], [gap]], [[3], [0]], [1, 2], law, steps, until=0.1, merge=True, stop_within=[0.1] * 2)
    assert list(end.status) == ["collided", "ok"]
    assert [end.body_t[0], end.x[1, 0], end.v[1, 0]] == pytest.approx([0, 0.1 + gap * 2 / 3, 1])


def test_the_jump_in_the_force_at_a_merger_is_not_blamed_on_the_step():
    x, keywords = [[0, 0], [1, 0], [0, 9]], {"until": 1, "merge": True, "stop_within": [0.2, 0.1, 0]}
    end = run(x, np.zeros((3, 2)), [3, 1, 0], "tree-gravity", {"dt": 1e-3}, **keywords)
    assert list(end.status) == ["ok", "collided", "ok"]


@pytest.mark.parametrize(("dt", "status"), [(1e-3, "encounter"), (2e-5, "ok")])
def test_a_body_that_a_collided_source_has_flung_away_is_marked(dt, status):
    x, v, radii = [[0, 0], [1, 0]], [[0, 0], [0, 0.01]], [0.005, 0.01]
    end = run(x, v, [1, 1e-6], "tree-gravity", {"dt": dt}, until=1.2, stop_within=radii)
    assert end.status[1] == status
    assert (np.hypot(*end.v[1]) == pytest.approx((2 / 0.01 - 2) ** 0.5, rel=0.02)) == (status == "ok")


def test_planets_merge_under_wisdom_holman():
    x, v = [[0, 0], [1, 0], [-1, 0], [3, 0]], [[0, 0], [0, 1], [0, 1], [0, 3**-0.5]]
    steps = {"dt": 0.01, "method": "wisdom-holman"}
    end = run(x, v, [1, 1e-9, 1e-14, 0], "gravity", steps, until=3, merge=True, stop_within=[0, 0.01, 0, 0])
    assert end.body_t[2] == pytest.approx(np.pi / 2 - np.arcsin(0.005), abs=1e-6)
    assert end.x[1] == pytest.approx([np.cos(3), np.sin(3)], abs=1e-4)
    assert end.x[3] == pytest.approx(3 * np.array([np.cos(3**-0.5), np.sin(3**-0.5)]), abs=1e-7)


def swarm(law):
    x, v = kickdrift.generate("plummer", 40)
    force = kickdrift.force(law, gm=np.where(np.arange(40) % 5, 1 / 32, 0))
    return x, v, {"forces": force, "merge": True, "stop_within": np.full(40, 0.15)}


@pytest.mark.parametrize(("law", "dt"), [("gravity", None), ("gravity", 2**-6), ("tree-gravity", 2**-6)])
def test_a_swarm_keeps_its_mass_and_momentum_and_samples_change_no_bit(law, dt):
    x, v, keywords = swarm(law)
    end = kickdrift.integrate(x, v, dt=dt, until=3, **keywords)
    assert 5 < np.count_nonzero(end.gm) < 28
    assert end.gm.sum() == 1
    assert end.gm @ end.v == pytest.approx(v[np.arange(40) % 5 > 0].mean(0), abs=1e-12)

    walled = keywords | {"dt": dt, "stop_beyond": 4, "box": (-50, 1.5), "boundary": "reflect"}
    sampled = kickdrift.integrate(x, v, samples=31, until=3, **walled)
    assert sampled.digest == kickdrift.integrate(x, v, until=3, **walled).digest
    halfway = kickdrift.integrate(x, v, until=sampled.trajectory.t[13], **walled)
    assert sampled.trajectory.x[13] == pytest.approx(halfway.x, abs=1e-6)


def test_a_system_that_has_merged_survives_a_pickle():
    x, v, keywords = swarm("gravity")
    system = kickdrift.System(x, v, dt=2**-6, **keywords)
    system.step(100)
    copy = pickle.loads(pickle.dumps(system))
    for each in system, copy:
        each.step(100)
    assert copy.digest == system.digest
    assert np.array_equal(copy.gm, system.gm)
    assert np.array_equal(copy.hit, system.hit)

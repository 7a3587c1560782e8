"""Many small systems in one call, against REBOUND, SciPy and closed forms."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.integrate import solve_ivp

import kickdrift
from kickdrift import force, integrate

REFERENCE = Path(__file__).parents[2] / "tests" / "reference"
START, END = (kickdrift.read(REFERENCE / f"systems.{when}.csv") for when in ("initial", "final"))
LABELS, GM = START.columns["system"], START.columns["gm"]
METHODS = [
    ({"tolerance": 1e-11}, 1e-9),
    ({"method": "dop853", "tolerance": 1e-11}, 1e-8),
    ({"method": "wisdom-holman", "dt": 0.07}, 3e-6),
    ({"method": "blanes-moan6", "dt": 0.07}, 1e-8),
    ({"method": "rk4", "dt": 0.01}, 1e-6),
    ({"method": "verlet", "dt": 0.01}, 7e-3),
]


def run(rows=slice(None), **keywords):
    return integrate(
        START.x[rows], START.v[rows], forces=force("gravity", gm=GM[rows]), systems=LABELS[rows], **keywords
    )


def by_scipy(x, v, gm, times, extra=None, **keywords):
    """x and v of one system at the end, and the solution."""
    gm = np.asarray(gm, float)

    def slopes(_t, y):
        x, v = y.reshape(2, len(gm), -1)
        way = x[None] - x[:, None]
        r = np.linalg.norm(way, axis=-1) + np.diag(np.full(len(gm), np.inf))
        a = ((gm / r**3)[..., None] * way).sum(1)
        return np.concatenate([v, a + extra(x, v) if extra else a]).ravel()

    found = solve_ivp(slopes, times, np.ravel([x, v]), "DOP853", rtol=1e-12, atol=1e-13, **keywords)
    return *found.y[:, -1].reshape(2, len(gm), -1), found


def planets(label="s2"):
    rows = label == LABELS
    return START.x[rows], START.v[rows], GM[rows]


@pytest.mark.parametrize(("method", "bound"), METHODS)
def test_systems_of_unequal_size_end_where_rebound_has_them(method, bound):
    result = run(until=60, **method)
    assert set(result.status) == {"ok"}
    assert np.abs(result.x - END.x).max() < bound
    assert np.abs(result.v - END.v).max() < bound


@pytest.mark.parametrize(
    "method", [method for method, _ in METHODS[::2]] + [{"dt": 0.01, "precision": "float32"}]
)
@pytest.mark.filterwarnings("ignore:.*unresolved")  # as megno can be in float32
def test_a_system_has_the_bits_that_it_has_alone_on_any_backend_and_among_mixed_rows(method):
    keywords = {"until": 5.5, "track": "megno"} | method
    labels = LABELS[:21]
    together = run(np.s_[:21], **keywords)
    for label in ("s0", "s2", "s3"):
        alone = run(label == LABELS, backend="scalar", **keywords)
        assert alone.x.tobytes() == together.x[label == labels].tobytes()
        assert alone.megno.tobytes() == together.megno[label == labels].tobytes()
    by_member = np.argsort([list(labels[:i]).count(one) for i, one in enumerate(labels)], kind="stable")
    assert run(by_member, threads=2, samples=4, **keywords).x.tobytes() == together.x[by_member].tobytes()


def test_the_pythagorean_problem_ends_with_its_lightest_body_thrown_out():
    """Szebehely & Peters 1967, AJ 72, 876. The figures are REBOUND's; its close passages magnify rounding."""
    x = np.array([[[1.0, 3], [-2, -1], [1, -1]]])
    result = integrate(x, 0 * x, forces=force("gravity", gm=[3, 4, 5]), until=70)
    (thrown, *pair), (_, *speeds) = result.x[0], result.v[0]
    binary = kickdrift.to_elements(9, [[*(pair[0] - pair[1]), 0]], [[*(speeds[0] - speeds[1]), 0]])
    assert np.degrees(np.arctan2(*thrown[::-1])) == pytest.approx(71.1, abs=0.3)
    assert np.linalg.norm(thrown) == pytest.approx(21.4, rel=0.05)
    assert binary["a"] == pytest.approx(0.552, rel=0.02)
    assert binary["e"] == pytest.approx(0.9887, abs=0.0005)


def test_the_figure_of_eight_has_its_period_at_every_size():
    """Chenciner & Montgomery 2000, Ann. Math. 152, 881."""
    place, speed = np.array([0.97000436, -0.24308753]), np.array([-0.93240737, -0.86473146])
    size = np.linspace(0.5, 4, 37)
    x = np.array([place, -place, 0 * place]) * size[:, None, None]
    v = np.array([-speed / 2, -speed / 2, speed]) / np.sqrt(size)[:, None, None]
    result = integrate(x, v, forces=force("gravity", gm=1), until=6.32591398 * size**1.5, track="energy")
    assert np.abs((result.x - x) / size[:, None, None]).max() < 2e-7
    assert result.body_t[:, 2] == pytest.approx(6.32591398 * size**1.5)
    assert 0 < result.energy_drift.max() < 1e-10


STEPPINGS = [{}, {"method": "yoshida6", "dt": 0.01}, {"method": "wisdom-holman", "dt": 0.05}]


@pytest.mark.parametrize("method", STEPPINGS)
@pytest.mark.parametrize("stop", ["distance", "radii", "ejection"])
def test_a_system_stops_at_its_first_event_and_names_the_members(method, stop):
    x = np.array([[0, 0, 0], [3, 0, 0], [1, 0, 0], [1.1 * np.cos(0.5), 1.1 * np.sin(0.5), 0]])
    v = np.array([[0, 0, 0], [0, 0.9, 0], [0, 1, 0], [-np.sin(0.5) / 1.1**0.5, np.cos(0.5) / 1.1**0.5, 0.01]])
    gm = [1, 1e-5, 1e-6, 2e-6]
    keywords = {
        "distance": {"stop_within": 0.15},
        "radii": {"stop_within": [0.01, 0, 0.1, 0.05]},
        "ejection": {"stop_beyond": 4},
    }[stop]

    def event(_t, y):
        return np.linalg.norm(y[3:6]) - 4 if stop == "ejection" else np.linalg.norm(y[6:9] - y[9:12]) - 0.15

    event.terminal = True
    end, _, found = by_scipy(x, v, gm, (0, 9), events=event)
    calm = [[0, 0, 0], [0, 3, 0], [1, 0, 0], [-2, 0, 0]], [[0, 0, 0], [-0.57, 0, 0], [0, 1, 0], [0, -0.7, 0]]
    result = integrate(
        [calm[0], x], [calm[1], v], forces=force("gravity", gm=gm), until=9, **keywords, **method
    )
    ejected = ["stopped", "escaped", "stopped", "stopped"]
    assert result.status.tolist() == [
        ["ok"] * 4,
        ejected if stop == "ejection" else ["stopped"] * 2 + ["collided"] * 2,
    ]
    assert result.body_t == pytest.approx(np.repeat([[9], found.t_events[0]], 4, 1), abs=2e-5)
    assert result.x[1] == pytest.approx(end, abs=2e-5)
    assert stop == "ejection" or result.hit.tolist() == [[-1] * 4, [-1, -1, 3, 2]]


@pytest.mark.parametrize(
    "method", [{}, {"method": "yoshida6", "dt": 0.001}, {"method": "wisdom-holman", "dt": 0.003}]
)
def test_members_that_touch_merge_and_go_on(method):
    x, v, gm = (
        [[0, 0], [1, 0], [-1.02, 0], [0, 3]],
        [[0, 0], [0, 1], [0, 0.99], [-0.57, 0]],
        [1, 1e-5, 2e-5, 1e-4],
    )

    def touch(_t, y):
        return np.linalg.norm(y[2:4] - y[4:6]) - 0.07

    touch.terminal = True
    *before, found = by_scipy(x, v, gm, (0, 5), events=touch, max_step=0.02)
    after = [[one[0], (one[1] + 2 * one[2]) / 3, one[3]] for one in before]
    end, _, _ = by_scipy(*after, [1, 3e-5, 1e-4], (found.t[-1], 3))
    keywords = {
        "extra_columns": {"gm": gm, "radius": [0.01, 0.03, 0.04, 0]},
        "merge": True,
        "until": 3,
    } | method
    result = integrate([x] * 5, [v] * 5, forces="gravity", **keywords)
    assert result.x[4, [0, 2, 3]] == pytest.approx(end, abs=1e-6)
    assert result.status[4, 1].startswith("collided")
    assert result.hit[4].tolist() == [-1, 2, -1, -1]
    assert result.body_t[4] == pytest.approx([3, found.t[-1], 3, 3])
    assert result.gm[4] == pytest.approx([1, 0, 3e-5, 1e-4])
    assert integrate([x], [v], forces="gravity", track="energy", **keywords).energy_drift.max() < 1e-5
    assert result.radius[4, 2] == pytest.approx(np.cbrt(0.03**3 + 0.04**3))
    assert integrate([x], [v], forces="gravity", samples=40, **keywords).x.tobytes() == result.x[0].tobytes()


@pytest.mark.parametrize("method", [{"tolerance": 1e-11}, {"method": "wisdom-holman", "dt": 0.004}])
def test_other_forces_act_on_each_member_or_about_its_star(method):
    x, v, gm = planets()
    pull = np.array([0, 1e-4, 2e-4, 0])

    def extra(x, v):
        r, u = x[1:] - x[0], v[1:] - v[0]
        d, speed2, radial = (np.linalg.norm(r, axis=1)[:, None], *((u * w).sum(1)[:, None] for w in (u, r)))
        relativity = gm[0] * ((4 * gm[0] / d - speed2) * r + 4 * radial * u) / (300**2 * d**3)
        return np.vstack([[0, 0, 0], relativity]) + np.outer(pull, [1, 0, 0]) - 1e-4 * x

    forces = [force("spring", omega=0.01), force("gravity", gm=gm), force("uniform", ax=pull, ay=0, az=0)]
    result = integrate(
        [x], [v], forces=[*forces, force("post-newtonian", star_gm=gm[0], c=300)], until=9, **method
    )
    assert result.x[0] == pytest.approx(by_scipy(x, v, gm, (0, 9), extra)[0], abs=1e-6)


@pytest.mark.parametrize(
    "method", [{}, {"method": "yoshida6", "dt": 0.02}, {"method": "wisdom-holman", "dt": 0.01}]
)
def test_derivatives_by_any_member_agree_with_differences(method):
    x, v, gm = planets("s1")
    start = np.append(np.hstack([x, v]), gm)

    def end_of(values):
        state = values[:18].reshape(3, 2, 3)
        return np.hstack(by_scipy(state[:, 0], state[:, 1], values[18:], (0, 2))[:2])

    slopes = np.stack([(end_of(start + h) - end_of(start - h)) / 2e-6 for h in 1e-6 * np.eye(21)], -1)
    keywords = {"forces": force("gravity", gm=gm), "until": 2} | method
    result = integrate([x], [v], derivatives="state,gm", **keywords)
    assert result.derivatives[5:7] + result.derivatives[-1:] == ("vz0_0", "x0_1", "gm_2")
    assert result.jacobian[0] == pytest.approx(slopes, abs=2e-5)
    assert result.x.tobytes() == integrate([x], [v], **keywords).x.tobytes()
    mixed = run(np.isin(LABELS, ["s0", "s1"]), derivatives="vx0_2", until=2, **method)
    assert mixed.dy_dvx0_2 == pytest.approx([0, 0, *slopes[:, 1, 15]], abs=2e-5)


def test_the_time_of_a_stop_has_its_derivative():
    """Two light bodies close at a speed of 2 from 3 apart."""
    x, v = [[[0.0], [3]]], [[[1.0], [-1]]]
    result = integrate(x, v, forces=force("gravity", gm=1e-14), until=5, stop_within=1, derivatives="state")
    assert result.time_jacobian[0, 0] == pytest.approx([-0.5, -0.5, 0.5, 0.5])


@pytest.mark.parametrize("method", [{"tolerance": 1e-6}, {"method": "wisdom-holman", "dt": 0.15}])
@pytest.mark.filterwarnings("ignore:.*encounter")
def test_megno_tells_a_chaotic_pair_of_planets_from_a_regular_one(method):
    """Resonances overlap within 1.46 (m₁ + m₂)^(2/7): Deck, Payne & Holman 2013, ApJ 774, 129."""
    a = np.array([1.5, 1.115])
    x = np.array([[[0, 0], [1, 0], [-one, 0]] for one in a])
    v = np.array([[[0, 0], [0, 1], [0, -(one**-0.5)]] for one in a * 1.0])
    result = integrate(
        x * 1.0, v, forces=force("gravity", gm=[1, 8e-5, 8e-5]), until=3000, track="megno", **method
    )
    assert result.megno[0] == pytest.approx(2, abs=0.3)
    assert result.megno[1, 0] > 5


def test_elements_are_about_each_systems_own_star():
    result = run(until=0, elements=True)
    x, v, gm = planets("s5")
    r, speed = np.linalg.norm(x[1:] - x[0], axis=1), np.linalg.norm(v[1:] - v[0], axis=1)
    assert result.a[LABELS == "s5"][1:] == pytest.approx(1 / (2 / r - speed**2 / (gm[0] + gm[1:])))
    assert result.energy[LABELS == "s0"][1] == pytest.approx(
        (START.v[1] ** 2).sum() / 2 - GM[0] / np.linalg.norm(START.x[1] - START.x[0])
    )


@pytest.mark.parametrize(
    ("method", "second", "status"),
    [
        ({"method": "wisdom-holman", "dt": 0.1}, ([1.02, 0.05], [-0.05, 0.98]), "encounter"),
        ({"method": "verlet", "dt": 0.02}, ([1.02, 0.05], [-0.05, 0.98]), "encounter"),
        ({"method": "verlet", "dt": 0.02, "softening": 1e-3}, ([-2, 0], [0, 0.03]), "unresolved"),
        ({}, ([np.nan, 0], [0, 1]), "unconverged"),
    ],
)
def test_a_system_in_trouble_says_so_and_leaves_the_others_alone(method, second, status):
    x = [[[0, 0], [1, 0], [0, 3]], [[0, 0], [1, 0], second[0]]]
    v = [[[0, 0], [0, 1], [-0.57, 0]], [[0, 0], [0, 1], second[1]]]
    gravity = force("gravity", gm=[1, 1e-5, 1e-5], softening=method.pop("softening", 0))
    with pytest.warns(Warning, match="ended with the status"):
        result = integrate(x, v, forces=gravity, until=6, **method)
    assert result.status[:, :2].tolist() == [["ok"] * 2, [status] * 2]


def test_massless_members_neither_pull_nor_meet_each_other():
    x, v = [[[0.0, 0], [1, 0], [1, 0]]], [[[0.0, 0], [0, 1], [0, -1]]]
    result = integrate(
        x, v, forces=force("gravity", gm=[1, 0, 0]), until=4, stop_within=0.1, estimate_error=True
    )
    assert result.x[0] == pytest.approx(np.array([[0, 0], [np.cos(4), np.sin(4)], [np.cos(4), -np.sin(4)]]))
    assert result.error.max() < 1e-9


def test_a_system_object_and_a_result_survive_a_pickle():
    system = kickdrift.System(
        START.x, START.v, forces=force("gravity", gm=GM), systems=LABELS, dt=0.1, method="wisdom-holman"
    )
    system.step(7)
    system = pickle.loads(pickle.dumps(system))
    system.step(13)
    assert system.digest == run(dt=0.1, steps=20, method="wisdom-holman").digest
    x, v, gm = planets()
    result = pickle.loads(
        pickle.dumps(integrate([x, x], [v, v], forces=force("gravity", gm=gm), until=1, samples=3))
    )
    assert result.trajectory.x.shape == (3, 2, 4, 3)
    assert result.to_table()["system"].tolist() == [0] * 4 + [1] * 4


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"systems": ["big"] * 17 + ["small"] * (len(GM) - 17)}, "the system 'big' has more than 16 members"),
        ({"forces": "kepler"}, "needs a force between bodies"),
        ({"until": np.arange(len(GM))}, "must share their start, dt and end"),
        ({"track": "rmin"}, "but not rmin"),
        ({"section": "x=0"}, "a `section`"),
        ({"derivatives": "state"}, "systems of 96 variables can have them by at most 9"),
        (
            {"method": "wisdom-holman", "dt": 0.1, "forces": force("gravity", gm=GM[::-1])},
            "put the star first",
        ),
    ],
)
def test_what_an_ensemble_cannot_do_is_refused(keywords, message):
    with pytest.raises(ValueError, match=message):
        integrate(
            START.x, START.v, **{"forces": force("gravity", gm=GM), "systems": LABELS, "until": 1} | keywords
        )


def test_an_encounter_is_seen_wherever_the_star_stands():
    x, v = [[[1, 0], [1.02, 0.05], [0, 0]]], [[[0, 1], [-0.05, 0.98], [0, 0]]]
    with pytest.warns(Warning, match="status encounter"):
        integrate(x, v, forces=force("gravity", gm=[1e-5, 1e-5, 1]), until=6, dt=0.02)


def test_the_map_starts_afresh_when_a_shared_parameter_changes():
    x, v, gm = planets()

    def system_at(x, v, omega):
        forces = [force("gravity", gm=gm), force("spring", omega=omega)]
        return kickdrift.System(x, v, forces=forces, systems=[0] * 4, method="wisdom-holman", dt=0.05)

    changed = system_at(x, v, 0.1)
    changed.step(20)
    fresh = system_at(changed.x, changed.v, 0.3)
    changed.set_force_values(1, omega=0.3)
    changed.step(3)
    fresh.step(3)
    assert changed.v.tobytes() == fresh.v.tobytes()


def test_the_energys_error_is_of_the_motion_about_the_centre_of_mass_even_if_it_is_zero():
    x, v = [[[-0.5, 0], [0.5, 0]]] * 3, np.array([[[0, -speed], [0, speed]] for speed in (0.6, 0.6, 1)])
    v[1] += 5
    errors = integrate(x, v, forces=force("gravity", gm=1), dt=0.01, steps=200, track="energy").energy_drift[
        :, 0
    ]
    assert errors[1] == pytest.approx(errors[0], rel=1e-3)
    assert 1e-6 < errors.min() < errors.max() < 1e-3


def test_three_bodies_merge_within_one_step_and_keep_their_momentum():
    x, v = [[[-0.1], [1], [2.1]]], [[[1.0], [0], [-2]]]
    gravity = force("gravity", gm=[1e-20, 2e-20, 1e-20])
    result = integrate(x, v, forces=gravity, stop_within=[0.1] * 3, merge=True, dt=1, steps=2)
    assert result.hit.tolist() == [[1, -1, 1]]
    assert result.body_t[0, 2] == pytest.approx(0.45)
    assert result.x[0, 1] == pytest.approx(4 / 4 - 2 / 4)


def test_the_error_of_a_system_that_stops_is_estimated():
    x = np.array([[[0.0], [1]]])
    result = integrate(
        x, 0 * x, forces=force("gravity", gm=0.5), until=2, stop_within=0.5, estimate_error=True
    )
    assert result.body_t[0] == pytest.approx((np.pi / 2 + 1) / 8**0.5)
    assert result.error.max() < 1e-9


@pytest.mark.parametrize("method", [{}, {"method": "wisdom-holman", "dt": 0.5}])
def test_more_systems_than_are_joined_at_a_time_all_arrive(method):
    radius = np.linspace(1, 2, 40_000)
    x, v = np.zeros((2, len(radius), 2, 2))
    x[:, 1, 0], v[:, 1, 1] = radius, radius**-0.5
    result = integrate(x, v, forces=force("gravity", gm=[1, 0]), until=2, threads=1, **method)
    assert np.abs(result.x[:, 1, 1] - radius * np.sin(2 * radius**-1.5)).max() < 1e-9


def test_a_pair_law_of_the_users_may_read_a_table_and_a_column():
    law = kickdrift.compile_force("""
        #include <kickdrift/law.h>
        KDK_LAW("screened", KDK_SPATIAL, "", "");
        KDK_PARAMETERS((charge, "1", 0, KDK_ANY, ""), (per_mass, "1", 0, KDK_ANY, ""));
        KDK_TABLES((screen, "r: part", ""));
        KDK_PAIR(a, d, t, p)
        {
            const kdk_real r = kdk_sqrt(kdk_dot(d, d));
            kdk_real part;
            kdk_linear(KDK_TABLE(p, screen), &r, &part);
            kdk_scale(a, -p.charge * p.per_mass * part / (r * r * r), d);
        }""")
    x, v, _ = planets()
    charge, per_mass = np.array([1, -0.1, 0.2, 0]), np.array([0.01, -1, -0.5, -1])

    def pull(x, _v):
        way = x[None] - x[:, None]
        r = np.linalg.norm(way, axis=-1) + np.eye(4)
        return -per_mass[:, None] * ((charge * (1 - r / 20) / r**3)[..., None] * way).sum(1)

    screen = kickdrift.Table({"r": [0, 5, 10, 20], "part": [1, 0.75, 0.5, 0]})
    result = integrate(
        [x], [v], forces=law.with_values(charge=charge, per_mass=per_mass, screen=screen), until=3
    )
    assert result.x[0] == pytest.approx(by_scipy(x, v, [0] * 4, (0, 3), pull)[0], abs=1e-8)

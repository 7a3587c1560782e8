"""The laws about a star, against the closed forms of what they do to an orbit."""

import numpy as np
import pytest

import kickdrift
from kickdrift import force

GM, C = 39.476926408897626, 63241.07708426628  # the Sun and light, in au and years


def change(law, name, orbits, gm=GM, **elements):
    """The mean rate of an element over whole orbits, about a fixed Sun."""
    until = orbits * 2 * np.pi * np.sqrt(elements["a"] ** 3 / gm)
    x, v = kickdrift.from_elements(gm, inc=20, node=50, peri=30, mean_anomaly=180, **elements)
    end = kickdrift.integrate(
        x, v, forces=[force("kepler", gm=GM), law], method="adaptive", tolerance=1e-14, until=until
    )
    return (
        kickdrift.to_elements(gm, end.x, end.v)[name][0] - kickdrift.to_elements(gm, x, v)[name][0]
    ) / until


def test_mercury_turns_by_43_seconds_a_century():
    degrees_a_year = change("post-newtonian", "peri", 415, a=0.38709893, e=0.20563069)
    assert degrees_a_year * 3600 * 100 == pytest.approx(42.98, abs=0.005)


@pytest.mark.parametrize("e", [0.0, 0.6])
def test_a_grain_spirals_in_at_the_poynting_robertson_rate(e):
    beta, a = 0.02, 2.0
    rate = change(force("radiation", beta=beta), "a", 2, gm=GM * (1 - beta), a=a, e=e)
    assert rate == pytest.approx(-beta * GM / C * (2 + 3 * e**2) / (a * (1 - e**2) ** 1.5), rel=1e-4)


@pytest.mark.parametrize("e", [0.0, 0.6])
def test_a_transverse_push_moves_the_semi_major_axis(e):
    push, a, r0 = -6e-9, 1.126, 1.5
    rate = change(force("yarkovsky", transverse=push, r0=r0), "a", 20, a=a, e=e)
    assert rate == pytest.approx(2 * push * r0**2 / (np.sqrt(GM * a) * (1 - e**2)), rel=1e-4)


def laws(mask):
    return ["post-newtonian", force("radiation", beta=0.1 * mask), force("yarkovsky", transverse=1e-3 * mask)]


@pytest.mark.parametrize(
    "method",
    [
        {"method": "rk4", "dt": 1e-3},
        {"method": "adaptive", "tolerance": 1e-13},
        {"method": "wisdom-holman", "dt": 1e-4},
    ],
)
def test_they_act_about_a_star_that_moves(method):
    x, v = kickdrift.from_elements(GM, a=1, e=0.3, inc=10)
    fixed = kickdrift.integrate(
        x, v, forces=[force("kepler", gm=GM), *laws(1)], method="adaptive", tolerance=1e-13, until=2
    )
    star_x, star_v = np.array([[5.0, -3, 2]]), np.array([[30.0, 10, -20]])
    forces = [force("gravity", gm=[0, GM]), *laws(np.array([1, 0]))]
    moving = kickdrift.integrate(
        np.vstack([x + star_x, star_x]), np.vstack([v + star_v, star_v]), forces=forces, until=2, **method
    )
    np.testing.assert_allclose(moving.x[1:], star_x + 2 * star_v, atol=1e-9)
    np.testing.assert_allclose(moving.x[:1] - moving.x[1], fixed.x, atol=2e-7)


PATH = kickdrift.Table({"t": [0, 2], "x": [10, 16], "y": [0, -2], "z": [1, 1]})
PEBBLE = force("kepler", gm=1e-12)


@pytest.mark.parametrize(
    "method", [{"method": "rk4", "dt": 1e-3}, {"method": "adaptive", "tolerance": 1e-13}]
)
@pytest.mark.parametrize(
    "stars",
    [
        [force("kepler", gm=GM, center=PATH)],
        [force("j2", gm=GM, center=PATH, pattern_speed=3), force("gravity", gm=[1e-12, 0, 0])],
        [force("plummer", gm=GM, b=1e-9, center=PATH)],
        [PEBBLE, force("kepler", gm=GM, center=PATH)],
        [PEBBLE, force("gravity", gm=[1e-12, 0, GM])],
    ],
)
def test_they_find_the_star_wherever_it_is(stars, method):
    x, v = kickdrift.from_elements(GM, a=[3, 1, 2], e=0.3, inc=10)
    own = laws(np.array([0, 1, 0]))
    fixed = kickdrift.integrate(
        x, v, forces=[force("kepler", gm=GM), *own], method="adaptive", tolerance=1e-13, until=2
    )
    if stars[-1].name == "gravity" and stars[0] is PEBBLE:
        x[2] = v[2] = 0
    moving = kickdrift.integrate(
        x + np.array([10, 0, 1]), v + np.array([3, -1, 0]), forces=[*stars, *own], until=2, **method
    )
    np.testing.assert_allclose(moving.x[1] - [16, -2, 1], fixed.x[1], atol=2e-7)


def test_they_act_about_a_fixed_star_and_not_its_planet():
    x, v = kickdrift.from_elements(GM, a=[5, 1])
    forces = [force("kepler", gm=GM), *laws(np.array([0, 1]))]
    alone = kickdrift.integrate(x, v, forces=forces, method="rk4", dt=1e-3, until=1)
    beside = kickdrift.integrate(
        x, v, forces=[*forces, force("gravity", gm=[1e-12, 0])], method="rk4", dt=1e-3, until=1
    )
    np.testing.assert_allclose(beside.x, alone.x, atol=1e-10)


def test_their_defaults_follow_the_units():
    x, v = kickdrift.from_elements(GM, a=0.1, e=0.5)
    years = kickdrift.System(x, v, forces="post-newtonian", method="adaptive")
    days = kickdrift.System(x, v / 365.25, forces="post-newtonian", method="adaptive", units="au,d")
    np.testing.assert_allclose(days.acceleration * 365.25**2, years.acceleration, rtol=1e-13)


@pytest.mark.parametrize("star", [force("kepler", gm=2.959e-4), force("gravity", gm=[0, 20.0])])
def test_another_star_than_the_laws_is_refused(star):
    x, v = kickdrift.from_elements(1, a=[1, 2])
    with pytest.raises(ValueError, match=r"post-newtonian has star_gm = 39\.4769.*gm = (0\.0002959|20)"):
        kickdrift.System(x, v, forces=[star, "post-newtonian"], method="rk4", dt=1)


@pytest.mark.parametrize("method", [{"method": "adaptive"}, {"method": "wisdom-holman", "dt": 0.01}])
def test_one_beta_for_all_spares_the_planets(method):
    x, v = kickdrift.from_elements(GM, a=[1, 1, 2])
    x[0] = v[0] = 0
    one, each = (
        kickdrift.integrate(
            x, v, forces=[force("gravity", gm=[GM, 0.01, 0]), *others], until=1, track="rmin", **method
        )
        for others in (laws(1), laws(np.array([0, 0, 1])))
    )
    assert one.digest == each.digest


def test_the_speed_of_light_of_other_units_is_refused():
    x, v = kickdrift.from_elements(2.959e-4, a=1)
    star, law = force("kepler", gm=2.959e-4), force("post-newtonian", star_gm=2.959e-4)
    with pytest.raises(ValueError, match="has its default c"):
        kickdrift.integrate(x, v, forces=[star, law], method="adaptive", until=1)
    kickdrift.integrate(x, v, forces=[star, law.with_values(c=173.14)], method="adaptive", until=1)
    kickdrift.integrate(x, v, forces=[star, law], method="adaptive", until=1, units="au,yr")

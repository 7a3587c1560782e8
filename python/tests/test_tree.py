"""tree-gravity, against the direct sum and Plummer's closed forms."""

import numpy as np
import pytest

import kickdrift


def tree(count, **values):
    return kickdrift.force("tree-gravity", **{"gm": 1 / count} | values)


def sum_of(x, force, precision="float64", **settings):
    return kickdrift.System(x, np.zeros_like(x), forces=force, dt=1, precision=precision, **settings)


def direct(x, gm, bodies, softening=0):
    """The accelerations and potentials of some bodies."""
    pulls, potentials = [], []
    for body in bodies:
        d = x - x[body]
        r = np.sqrt(np.einsum("ij,ij->i", d, d) + softening**2)
        r[body] = np.inf
        pulls.append(gm / r**3 @ d)
        potentials.append(-(gm / r).sum())
    return np.array(pulls), np.array(potentials)


def rms_error(found, exact):
    return np.sqrt(np.mean(((found - exact) ** 2).sum(1) / (exact**2).sum(1)))


def shaped(shape, count):
    random, sphere = np.random.default_rng(1), kickdrift.generate("plummer", count)[0]
    if shape == "disc":
        radius, angle = random.gamma(2, size=count), random.uniform(0, 2 * np.pi, count)
        return np.c_[radius * np.cos(angle), radius * np.sin(angle), random.normal(0, 0.05, count)]
    if shape == "clumps":
        clump = (64 * random.random(count) ** 2).astype(int)
        return random.normal(size=(64, 3))[clump] + sphere * 0.003 * 50 ** random.random((64, 1))[clump]
    return np.c_[random.random(count), np.zeros((count, 2))] if shape == "line" else sphere


@pytest.mark.parametrize(
    ("shape", "softening"), [("sphere", 0), ("sphere", 0.05), ("disc", 0), ("clumps", 0), ("line", 0)]
)
def test_the_error_is_as_asked(shape, softening):
    count, some = 10_000, range(500)
    x = shaped(shape, count).astype("f4").astype("f8")
    x = x[np.sort(np.unique(x, axis=0, return_index=True)[1])]
    exact, potentials = direct(x, 1 / count, some, softening)
    for accuracy, precision in (1e-2, "float32"), (1e-3, "float32"), (1e-4, "float64"), (1e-5, "float64"):
        system = sum_of(x, tree(count, accuracy=accuracy, softening=softening), precision)
        error = rms_error(system.acceleration[some], exact)
        assert error < 1.5 * accuracy
        assert error > 0.03 * accuracy or accuracy == 1e-2, "it works harder than it was asked to"
    assert system.potential_energy[some] == pytest.approx(potentials, rel=1e-3)


def test_the_generated_sphere_is_plummers():
    x, v = kickdrift.generate("plummer", 40_000)
    assert np.median(np.linalg.norm(x, axis=1)) == pytest.approx((2 ** (2 / 3) - 1) ** -0.5, rel=0.015)
    assert np.mean(np.sum(v**2, axis=1)) / 2 == pytest.approx(3 * np.pi / 64, rel=0.015)
    system = kickdrift.System(x, v, forces=tree(len(x)), dt=1)
    assert system.source_energy == pytest.approx(-3 * np.pi / 64, rel=0.03)


def test_a_sphere_keeps_its_size_and_energy_for_20_crossings():
    count, crossing = 1000, (32 / (3 * np.pi)) ** 1.5  # G M^(5/2) / (-2 E)^(3/2)
    x, v = kickdrift.generate("plummer", count)
    system = kickdrift.System(x, v, forces=tree(count, softening=0.15), dt=0.1, precision="float32")

    def half_mass_radius():
        return np.median(np.linalg.norm(system.x - np.median(system.x, axis=0), axis=1))

    radius, energy = half_mass_radius(), system.source_energy
    system.step_to(20 * crossing)
    assert half_mass_radius() == pytest.approx(radius, rel=0.08)
    assert system.source_energy == pytest.approx(energy, rel=1e-3)
    assert set(system.status) == {"ok"}


def test_a_step_that_is_too_long_is_marked():
    x, v = kickdrift.generate("plummer", 1000)
    with pytest.warns(match="1000 of 1000 bodies ended with the status unresolved"):
        kickdrift.integrate(x, v, forces=tree(1000, softening=0.1), dt=1.5, steps=30)


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_the_bits_are_the_same_everywhere(precision):
    x, v = kickdrift.generate("plummer", 5001)
    force = tree(5001, gm=(np.arange(5001) % 7) / 15_000, softening=0.02)

    def digest(calls, **settings):
        system = kickdrift.System(x, v, forces=[force, "spring"], dt=0.01, precision=precision, **settings)
        for steps in calls:
            system.step(steps)
        return system.digest

    found = {digest([2], backend=backend, threads=1) for backend in kickdrift.backends()}
    assert found | {digest([1, 1], threads=3)} == {digest([2])}


def test_massless_bodies_feel_the_sources_and_change_nothing():
    x = kickdrift.generate("plummer", 30_000)[0]
    gm = np.where(np.arange(30_000) % 10 == 1, 1 / 3000, 0)
    a = sum_of(x, tree(3000, gm=gm)).acceleration
    assert np.array_equal(a[gm > 0], sum_of(x[gm > 0], tree(3000)).acceleration)
    assert rms_error(a[:900:3], direct(x, gm, range(0, 900, 3))[0]) < 1.5e-3


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize("odd", ["one point", "outliers", "nan"])
def test_odd_bodies_spoil_no_others(odd, precision):
    x = kickdrift.generate("plummer", 4000)[0].astype("f4").astype("f8")
    x[1000:] = {
        "one point": 0.25,
        "outliers": 1.02 ** np.arange(3000)[:, None] * [1e3, -1e3, 0],
        "nan": [np.nan, 0, np.inf],
    }[odd]
    system = sum_of(x[:1000].repeat(4, axis=0), tree(4000), precision)
    system.x = x
    a = system.acceleration
    assert rms_error(a[:300], direct(x[:1000] if odd == "nan" else x, 1 / 4000, range(300))[0]) < 1.5e-3
    assert np.isnan(a[1000:]).all() if odd == "nan" else np.isfinite(a).all()


@pytest.mark.filterwarnings("ignore:.*ended with the status")
def test_a_nan_is_left_out_of_the_steps_and_the_energy():
    x, v = kickdrift.generate("plummer", 300)
    x[-1] = np.nan
    system = kickdrift.System(x, v, forces=tree(300, softening=0.1), dt=0.01)
    exact = (v[:-1] ** 2).sum() + direct(x[:-1], 1 / 300, range(299), 0.1)[1].sum()
    system.step(5)
    assert system.source_energy == pytest.approx(exact / 600, rel=1e-3)
    assert list(system.status) == ["ok"] * 299 + ["nonfinite"]


def test_a_light_binary_that_the_step_tears_is_marked():
    """Its period is 0.07."""
    x, v = [[0, 0], [50, 0.005], [50, -0.005]], [[0, 0], [0.2**0.5, 0], [-(0.2**0.5), 0]]
    with pytest.warns(match="2 of 3 bodies ended with the status unresolved.*shorten"):
        kickdrift.integrate(x, v, forces=tree(3, gm=np.array([1, 0.004, 0.004])), dt=0.05, steps=20)


def test_a_plane_of_bodies():
    x = kickdrift.generate("plummer", 2000)[0] * [1, 1, 0]
    a = sum_of(x[:, :2], tree(2000)).acceleration
    assert rms_error(a[:300], direct(x, 1 / 2000, range(300))[0][:, :2]) < 1.5e-3


@pytest.mark.parametrize(
    ("values", "settings", "reason"),
    [
        ({}, {}, "needs a fixed step"),
        ({}, {"dt": 1, "derivatives": "state"}, "no derivatives"),
        ({"softening": np.ones(9)}, {"dt": 1}, "share one softening"),
    ],
)
def test_what_a_tree_cannot_do_is_refused(values, settings, reason):
    with pytest.raises(ValueError, match=reason):
        kickdrift.System(*kickdrift.generate("plummer", 9), forces=tree(9, **values), **settings)


def test_a_small_cluster_far_away_moves_as_it_does_at_the_origin_or_is_marked():
    x, v = (each.astype("f4") for each in kickdrift.generate("plummer", 300))
    x, v = np.round(1024 * x) / 1024, np.round(1024 * v) / 1024  # which float32 can hold far away too
    job = {"forces": tree(300, softening=0.1), "dt": 0.02, "steps": 50}
    near, far = kickdrift.integrate(x, v, **job), kickdrift.integrate(x + 1e4, v + 100, **job)
    assert (near.x.dtype, far.x.dtype) == (np.float32, np.float64)
    assert np.median(abs(far.x - 1.01e4 - near.x)) < 1e-4
    with pytest.warns(kickdrift.KickdriftWarning, match="unresolved"):
        named = kickdrift.integrate(x + 1e5, v + 1e4, precision="float32", **job)
    assert set(named.status) == {"unresolved"}

"""A pickled System goes on as the original does."""

import multiprocessing
import pickle

import numpy as np
import pytest
from numpy.testing import assert_equal

from kickdrift import System, callback_force, force, integrate

EACH = np.linspace(1, 1.5, 37)


def facts(system):
    names = "digest t body_t dt status outputs steps body_steps method precision backend"
    return {name: getattr(system, name) for name in names.split()}


@pytest.mark.parametrize("precision", ["compensated", "float64"])
@pytest.mark.parametrize(
    "settings",
    [
        {"forces": force("kepler", gm=EACH), "method": "yoshida4", "backend": "scalar"},
        {"dt": EACH / 50, "t0": -EACH},
        {"track": ["rmax", "energy", "rmin"], "stop_beyond": 1.6, "stop_within": 0.9},
        {"box": [(-1, 1), (-2, 1), (-1, 3)], "boundary": "reflect"},
        {"tolerance": 1e-5, "max_halvings": 3},
        {"forces": force("gravity", gm=np.where(EACH > 1.4, 0.1, 0))},
        {"forces": callback_force(np.negative)},
    ],
)
def test_a_pickle_has_every_setting(cloud, precision, settings):
    system = System(*cloud, **{"forces": "kepler", "dt": 0.02} | settings, precision=precision)
    twin = system.copy()
    for end in (0.313, 1, 2):
        twin = pickle.loads(pickle.dumps(twin))
        assert_equal(facts(twin), facts(system))
        system.step_to(end)
        twin.step_to(end)
        assert_equal(facts(twin.copy()), facts(system))


def test_a_pickle_has_the_latest_settings(cloud, system):
    system.set_walls(-1, 1, axis=0)
    system.set_walls(-2, 2)
    system.set_walls(-1, 1.5, "reflect", axis=0)
    system.set_force_values(0, gm=EACH)
    system.step(5)
    system.dt, system.method, system.status = -0.05, "rk4", ["escaped"] + ["ok"] * 36
    twin = pickle.loads(pickle.dumps(system))
    for each in (system, twin):
        each.step(60)
    assert_equal(facts(twin), facts(system))
    assert twin.steps == 65


def test_a_first_order_system_pickles():
    system = System([[1, 2, 3]], forces="lorenz", method="rk4", dt=0.01)
    assert pickle.loads(pickle.dumps(system)).x.tolist() == [[1, 2, 3]]


def test_a_backend_that_this_cpu_lacks_is_replaced(system):
    system.backend = "scalar"
    assert pickle.loads(pickle.dumps(system).replace(b"scalar", b"abacus")).digest == system.digest


def test_a_function_that_cannot_be_pickled_says_so(cloud):
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(System(*cloud, forces=callback_force(lambda x: -x), dt=1))


def test_a_system_crosses_to_a_new_process(cloud, system):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        sample = pool.apply(System.sample, (system, 0.505))
    assert sample.digest == integrate(*cloud, forces="kepler", dt=0.01, until=0.505).digest


@pytest.mark.parametrize("dt", [None, 0.01])
def test_a_system_that_names_no_method_goes_on_as_it_would(dt):
    system = System([[1.0, 0]], [[0, 0.7]], forces="kepler", track="rmin")
    system.step_to(1)
    if dt:
        system.dt = dt
    other = pickle.loads(pickle.dumps(system))
    for one in (system, other):
        one.step_to(3)
    assert (other.digest, other.method, other.rmin) == (system.digest, system.method, system.rmin)
    assert system.is_adaptive == (dt is None)

"""Bad input raises an error that names the cause."""

from collections import deque

import numpy as np
import pytest

from kickdrift import System, callback_force, force, generate, integrate, kick

X = np.ones((4, 3))
GOOD = {"x": X, "v": X, "forces": "kepler", "dt": 0.1, "steps": 2}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": X[0]}, r"x must have the shape \(n, dim\)"),
        ({"v": X[:1]}, r"v must have the shape \(4, 3\)"),
        ({"v": None}, "needs a velocity"),
        ({"x": [[1, 2], [3]]}, "x is no array of numbers"),
        ({"x": X * 1j}, "real numbers"),
        ({"x": X.astype(str)}, "real numbers"),
        ({"x": np.ma.masked_equal(X, 1)}, "masked"),
        ({"x": np.ones((4, 65)), "v": np.ones((4, 65))}, "1 to 64 axes"),
        ({"x": X * 1e40, "precision": "float32"}, "too large for float32"),
        (
            {
                "x": X * 1.5e13,
                "forces": [force("kepler", gm=1.327e20), force("pendulum", omega=0)],
                "precision": "float32",
            },
            "rescale",
        ),
        ({"forces": "keplr"}, "keplr"),
        ({"forces": "kepler\0x"}, "NUL"),
        ({"forces": [np.negative]}, "callback_force"),
        ({"forces": force("kepler", gm=[1, 2])}, "gm must be one number, or one for each of the 4"),
        ({"forces": "gravity"}, "no column 'gm'"),
        ({"forces": "drag"}, "reads the velocity.*rk4"),
        ({"forces": "lorenz", "method": "rk4"}, "positions only"),
        ({"method": "rk5"}, "unknown method 'rk5'.*verlet"),
        ({"precision": "half"}, "half.*float64"),
        ({"backend": "tpu"}, "tpu"),
        ({"backend": "gpu:99"}, "no gpu:99|a GPU needs OpenCL|finds no device"),
        ({"track": "speed"}, "speed.*rmin"),
        ({"threads": -1}, "threads.* -1 is not"),
        ({"threads": 2**32 + 1}, "threads.* from 0 to 1024"),
        ({"dt": 0}, "dt.* other than zero"),
        ({"dt": [1, 2]}, "dt must be one number"),
        ({"steps": -1}, "steps.* from 0"),
        ({"steps": 2.5}, "steps must be an integer"),
        ({"steps": 2**64 + 1}, "steps must be from"),
        ({"steps": None}, "needs an end"),
        ({"until": 1}, "not both"),
        ({"every": 0}, "every.* from 1"),
        ({"steps": None, "at": [1], "every": 2}, "not both"),
        ({"steps": None, "until": -1}, "dt.* must be negative"),
        ({"steps": None, "at": [2, 1, 3]}, "order of the run"),
        ({"steps": None, "at": []}, "one or more times"),
        ({"steps": None, "at": [1.05], "until": 1.02}, "outside the run"),
        ({"box": [0, 1, 2]}, "box.* must be"),
        ({"boundary": "reflect"}, "needs `box`"),
        ({"max_halvings": 4}, "needs `tolerance`"),
        ({"tolerance": 1e-4, "precision": "float32"}, "compensated or float64"),
        ({"tolerance": 1e-4, "every": 1}, "cannot be combined with `every`"),
    ],
)
def test_bad_argument(change, message):
    with pytest.raises(ValueError, match=message):
        integrate(**GOOD | change)


@pytest.mark.parametrize(
    ("values", "message"),
    [({"mass": 1}, "mass.*rs"), ({"rs": -1}, "rs"), ({"rs": [1, -1]}, "rs"), ({"gm": [1, np.nan]}, "gm")],
)
def test_bad_parameter(values, message):
    with pytest.raises(ValueError, match=message):
        force("nfw", **values)


@pytest.mark.parametrize("keyword", ["step", "plot", "bodies", "version"])
def test_an_unknown_keyword(keyword):
    with pytest.raises(TypeError, match=keyword):
        integrate(**GOOD | {keyword: None})
    with pytest.raises(TypeError, match=keyword):
        System(X, X, dt=1, **{keyword: None})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"v": None}, "v is missing"),
        ({"dt": None, "method": "verlet"}, "dt has not been set"),
        ({"threads": -1}, "threads.* from 0 to 1024"),
        ({"stop_beyond": 0}, "positive"),
        ({"boundary": "reflect"}, "needs `box`"),
        ({"box": (0, 2), "restitution": 0.5}, "needs `boundary` reflect"),
        ({"max_halvings": 4}, "needs `tolerance`"),
        ({"method": "adaptive", "tolerance": 1e-6, "max_halvings": 4}, "for a fixed step"),
        ({"max_step": 1}, "needs an adaptive method"),
    ],
)
def test_bad_setting_of_a_system(settings, message):
    with pytest.raises(ValueError, match=message):
        System(**{"x": X, "v": X, "dt": 0.1} | settings)


def test_too_large_for_memory():
    with pytest.raises(MemoryError, match=r"trajectory need 200000\.0 GB"):
        integrate(**GOOD | {"steps": 10**12, "every": 1})
    with pytest.raises(MemoryError, match="GB"):
        generate("disc", 10**14)


class WithUnit(np.ndarray):
    unit = "kpc"


def attach(value):
    return np.asarray(value).view(WithUnit)


def test_units_of_other_packages_are_not_stripped():
    changes = [
        {"x": attach(X)},
        {"v": list(attach(X))},
        {"dt": attach(0.1)},
        {"stop_beyond": attach(5.0)},
        {"box": (attach(0.0), attach(5.0))},
        {"steps": None, "until": attach(1.0)},
        {"steps": None, "at": attach([1.0])},
    ]
    for change in changes:
        with pytest.raises(ValueError, match="carries units"):
            integrate(**GOOD | change)
    with pytest.raises(ValueError, match="rs carries units"):
        force("nfw", rs=attach(1.0))


class Variable:
    """Turns into a masked array, as netCDF's do."""

    def __init__(self, values):
        self.values = values

    def __array__(self, *_arguments, **_keywords):
        return self.values


def astropy_masked(values, mask):
    return pytest.importorskip("astropy.utils.masked").Masked(values, mask)


@pytest.mark.parametrize("masked", [np.ma.MaskedArray, astropy_masked])
def test_a_masked_value_is_never_used(masked):
    def hide(values):
        values = np.array(values)
        return masked(values, np.arange(values.size).reshape(values.shape) == 0)

    for change in [
        {"x": hide(X)},
        {"v": list(hide(X))},
        {"v": deque(hide(X))},
        {"v": Variable(hide(X))},
        {"dt": hide([0.1] * 4)},
        {"t0": hide(0.0)},
        {"steps": hide(2)},
        {"box": (hide(0.0), 5)},
        {"steps": None, "at": hide([1.0, 2.0])},
        {"forces": callback_force(hide)},
    ]:
        with pytest.raises(ValueError, match="masked"):
            integrate(**GOOD | change)
    system = System(X, X, forces="kepler", dt=1)
    for use in [
        lambda: force("kepler", gm=hide([1.0, 2.0])),
        lambda: setattr(system, "status", hide(["ok"] * 4)),
        lambda: system.set_force_values(hide(0), gm=1),
        lambda: kick(hide(X), X, 1),
    ]:
        with pytest.raises(ValueError, match="masked"):
            use()
    assert integrate(**GOOD | {"x": masked(X, False)}).digest == integrate(**GOOD).digest

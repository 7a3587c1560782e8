"""Doubtful input gets one warning at the user's line, and ordinary input none."""

import pickle
import warnings

import numpy as np
import pytest

from kickdrift import KickdriftWarning, System, force, integrate

X, V = np.array([[8.0, 9], [0.5, 1], [0.1, 0.2]]), np.array([[0.0, 0], [0.2, 0.2], [0.01, 0]])


@pytest.mark.parametrize(
    ("forces", "bodies"), [("galaxy", 1), ("galaxy", 2), ("kepler", 1), (force("uniform", az=-1), 1)]
)
def test_a_transposed_state_is_doubted(forces, bodies):
    with pytest.warns(
        KickdriftWarning, match=rf"layout is \(n, dim\).*3 bodies in {bodies}-D.*x\.T"
    ) as caught:
        integrate(X[:, :bodies], V[:, :bodies], forces=forces, dt=1e-4, steps=1)
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize(
    ("forces", "dimension"),
    [
        ((), 1),
        ("spring", 1),
        (["spring", "relativistic"], 1),
        (force("uniform", ax=-1), 1),
        (force("kepler", gm=[1, 2, 3]), 1),
        ("kepler", 2),
        ("nfw", 2),
        ("henon-heiles", 2),
        (force("gravity", gm=1), 2),
    ],
)
def test_three_ordinary_bodies_are_not(forces, dimension):
    with warnings.catch_warnings(action="error"):
        integrate(X[:, :dimension], V[:, :dimension], forces=forces, dt=0.001, steps=1)


@pytest.mark.parametrize(
    ("shape", "forces"), [((3, 1000), "spring"), ((3, 10), "galaxy"), ((2, 1), "henon-heiles")]
)
def test_a_refusal_names_the_layout(shape, forces):
    with pytest.raises(ValueError, match=r"layout is \(n, dim\)"):
        System(np.ones(shape), np.ones(shape), forces=forces, dt=1)


def test_the_librarys_warning_comes_once():
    with warnings.catch_warnings(record=True, action="always") as caught:
        uneven = force("gravity", gm=1, softening=[1, 2])
        system = System([[0.0], [1.0]], [[0.0], [0.0]], forces=uneven, dt=0.01)
        system.step(1000)
        system.step(1000)
        system.copy().step(1000)
        pickle.loads(pickle.dumps(system)).step(1000)
    assert [(warning.category, warning.filename) for warning in caught] == [(KickdriftWarning, __file__)]
    assert "differs between sources" in str(caught[0].message)


def test_float32_arrays_widen_where_they_fall_short():
    result = integrate(np.float32([[45]]), np.float32([[5e-7]]), dt=1, steps=100_000, samples=2)
    assert result.x[0, 0] == result.trajectory.x[-1, 0, 0] == pytest.approx(45.05)


@pytest.mark.parametrize(
    ("x", "v", "settings", "precision"),
    [
        (1, 1, {"forces": "kepler"}, "float32"),
        (1, 1, {"forces": "kepler", "track": "lyapunov"}, "float64"),
        (1, 1, {"forces": "kepler", "tolerance": 1e-6}, "float64"),
        (1.5e13, 2974, {"forces": force("kepler", gm=1.327e20), "dt": 1e6}, "float64"),
        (45, 5e-5, {}, "float64"),
    ],
)
def test_a_system_of_float32_arrays_widens_as_it_is_made(x, v, settings, precision):
    system = System(np.float32([[x, x]]), np.float32([[-v, v]]) / 2, **{"dt": 0.01} | settings)
    assert system.precision == precision

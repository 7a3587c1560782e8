"""Prints mathematicskit.csv: the end states of that package's fixed-step integrators."""

import numpy as np
from mathematicskit import integrators
from numba import njit
from numpy.typing import NDArray

Vector = NDArray[np.float64]
DT, STEPS = 0.01, 100
X, V, NO_PARAMETERS = np.array([1.0, 0.25, -0.5]), np.array([0.125, 0.75, 0.25]), np.zeros(0)


@njit
def spring(x: Vector, _t: float, _parameters: Vector) -> Vector:
    return -4 * x


@njit
def kepler(x: Vector, _t: float, _parameters: Vector) -> Vector:
    return -x / np.sum(x * x) ** 1.5


@njit
def lorenz(y: Vector, _t: float, _parameters: Vector) -> Vector:
    return np.array([10 * (y[1] - y[0]), y[0] * (28 - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]])


def as_first_order(force):
    return njit(lambda y, t, parameters: np.concatenate((y[3:], force(y[:3], t, parameters))))


def show(method: int, problem: int, *states: Vector) -> None:
    print(method, problem, DT, STEPS, *np.concatenate(states).tolist(), sep=",")


print("method,problem,dt,steps,x0,y0,z0,vx0,vy0,vz0,x,y,z,vx,vy,vz")
for method, integrate in enumerate([integrators.euler_integrate, integrators.rk4_integrate]):
    for problem, force in enumerate([spring, kepler]):
        _, states = integrate(as_first_order(force), np.concatenate([X, V]), 0.0, DT, STEPS, NO_PARAMETERS)
        show(method, problem, X, V, states[-1])
    _, states = integrate(lorenz, X, 0.0, DT, STEPS, NO_PARAMETERS)
    show(method, 2, X, 0 * V, states[-1], 0 * V)
for method, integrate in enumerate(
    [integrators.velocity_verlet_integrate, integrators.yoshida4_integrate], 2
):
    for problem, force in enumerate([spring, kepler]):
        _, positions, velocities = integrate(force, X, V, 0.0, DT, STEPS, NO_PARAMETERS)
        show(method, problem, X, V, positions[-1], velocities[-1])

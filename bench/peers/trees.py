"""One sum over a Plummer sphere, the building of the tree included, against REBOUND's tree and pytreegrav.

The errors are the rms of the relative error of the force, over a sample. kickdrift takes the loosest
`accuracy` that is no worse than its peer.
"""

import time
from dataclasses import dataclass

import numpy as np
import pytreegrav
import rebound

import kickdrift
from match import Array, Match, Runner

SAMPLE, OPENING_ANGLE = 400, 0.7


@dataclass
class _Slow(Runner):
    """Is timed just once, while it gives its answer."""

    def answer(self) -> Array:
        state, began = self.start(), time.perf_counter()
        result = self.run(state)
        self.seconds = time.perf_counter() - began
        return self.read(result)

    def take_turn(self) -> None:
        pass


def _rebound(x: Array) -> Runner:
    """The bodies start at rest, so their velocities after one step show the sum."""
    simulation, particle = rebound.Simulation(), rebound.Particle(m=1 / len(x))
    simulation.root_size, simulation.opening_angle2 = 128, OPENING_ANGLE**2
    simulation.integrator, simulation.gravity, simulation.dt = "leapfrog", "tree", 1e-6
    for particle.x, particle.y, particle.z in x.tolist():
        simulation.add(particle)

    def read(_: None) -> Array:
        v = np.empty_like(x)
        simulation.serialize_particle_data(vxvyvz=v)
        return v / float(simulation.dt)

    return _Slow("float64", lambda: None, lambda _: simulation.steps(1), read)


def _pytreegrav(x: Array, *, quadrupole: bool) -> Runner:
    gm = np.full(len(x), 1 / len(x))
    return Runner(
        "float64",
        lambda: None,
        lambda _: pytreegrav.Accel(x, gm, method="tree", theta=OPENING_ANGLE, quadrupole=quadrupole),
        lambda a: a,
    )


def _kickdrift(x: Array, precision: str, accuracy: float) -> Runner:
    tree = kickdrift.force("tree-gravity", gm=1 / len(x), accuracy=accuracy)
    system = kickdrift.System(
        x, 0 * x, forces=tree, dt=1, method="symplectic-euler", precision=precision, threads=1
    )
    mirrors = [1, -1]

    def start() -> None:
        mirrors.reverse()  # or the last sum would serve again
        system.x, system.v = mirrors[0] * x, 0 * x

    return Runner(precision, start, lambda _: system.step(), lambda _: mirrors[0] * system.v)


def _direct_sum(x: Array) -> Array:
    def pull(body: int) -> Array:
        d = x - x[body]
        r2 = np.einsum("ij,ij->i", d, d)
        r2[body] = np.inf
        total: Array = 1 / (r2 * np.sqrt(r2) * len(x)) @ d
        return total

    return np.array([pull(body) for body in range(SAMPLE)])


def _matches_of(count: int, power: str) -> list[Match]:
    x = kickdrift.generate("plummer", count)[0].astype("f4").astype("f8")
    exact = _direct_sum(x)

    def error_of(runner: Runner) -> float:
        return float(np.sqrt(np.mean(((runner.answer()[:SAMPLE] - exact) ** 2).sum(1) / (exact**2).sum(1))))

    def as_good_as(bound: float, precision: str) -> tuple[Runner, float]:
        accuracy = min(8 * bound, 0.1)
        while (error := error_of(runner := _kickdrift(x, precision, accuracy))) > bound:
            accuracy *= 0.95 * bound / error
        return runner, error

    peers = {"REBOUND's tree": _rebound(x)}
    if count < 10**6:
        peers["pytreegrav"] = _pytreegrav(x, quadrupole=False)
        peers["pytreegrav, quadrupoles"] = _pytreegrav(x, quadrupole=True)
    found = []
    for name, peer in peers.items():
        bound = error_of(peer)
        ours, errors = zip(*(as_good_as(bound, width) for width in ("float64", "float32")), strict=True)
        task = f"a tree of 10{power} bodies"
        found.append(Match(task, name, peer, [*ours], count, "bodies", [bound, *errors], rounds_per_turn=8))
    return found


def matches() -> list[Match]:
    return _matches_of(10**5, "⁵")


def million() -> list[Match]:
    return _matches_of(10**6, "⁶")

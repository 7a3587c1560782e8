"""Many small systems in one call, against loops over REBOUND and against heyoka's batch mode."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import heyoka
import numpy as np
import rebound

import kickdrift
from match import Array, Match, Runner, fastest

PLANETARY, ORBITS, STEPS_IN_AN_ORBIT = 1000, 100, 20
TRIPLES, EXACT_ORDER = 1024, 24


@dataclass(eq=False)
class Ensemble:
    name: str
    gm: Array  # of each member
    state: Array  # of the shape (systems, members, 6)
    end: float
    expected: Array = field(default_factory=lambda: np.empty(0))

    def errors_of(self, runner: Runner) -> Array:
        """Of each system's worst member. The most chaotic tenth is lost to any method."""
        misses = np.linalg.norm(runner.answer() - self.expected, axis=-1).max(axis=1)
        return np.asarray(np.percentile(np.nan_to_num(misses, nan=1e300), (50, 90)))

    def ours(self, **method: Any) -> Runner:  # noqa: ANN401
        x, v = np.split(self.state, 2, axis=-1)
        gravity = kickdrift.force("gravity", gm=self.gm)
        return Runner(
            "float64",
            lambda: None,
            lambda _: kickdrift.integrate(x, v, forces=gravity, until=self.end, threads=1, **method),
            lambda result: result.x,
        )

    def match(self, name: str, peer: Runner, ways: Iterable[Iterable[dict[str, Any]]]) -> Match:
        """Each way is methods from loose to tight; the first that is as accurate as the peer counts."""
        errors = self.errors_of(peer)
        runners = ((self.ours(**method) for method in way) for way in ways)
        enough = [next((one for one in way if all(self.errors_of(one) <= errors)), None) for way in runners]
        if not any(enough):
            raise SystemExit(f"kickdrift does not reach {name}'s error of {errors[0]:.1e} on {self.name}")
        ours = fastest([*filter(None, enough)], turns=2)
        both = [float(errors[0]), float(self.errors_of(ours)[0])]
        return Match(
            self.name,
            f"{name}, {peer.setting}",
            peer,
            [ours],
            len(self.state),
            "systems",
            both,
            rounds_per_turn=4,
        )


def _planetary() -> Ensemble:
    """Three planets of ten Earths, 12 to 25 mutual Hill radii apart."""
    random, gm = np.random.default_rng(1), np.array([1, 3e-5, 3e-5, 3e-5])
    half_gap = random.uniform(12, 25, (PLANETARY, 1)) * np.cbrt(2 * gm[1] / 3) / 2
    node, peri, mean_anomaly = random.uniform(0, 360, (3, PLANETARY, 3))
    e, inc = random.uniform(0, 1, (2, PLANETARY, 3)) * [[[0.05]], [[2]]]
    a = ((1 + half_gap) / (1 - half_gap)) ** np.arange(3)
    planets = kickdrift.from_elements(
        1 + gm[1], a=a, e=e, inc=inc, node=node, peri=peri, mean_anomaly=mean_anomaly
    )
    state = np.concatenate([np.zeros((PLANETARY, 1, 6)), np.concatenate(planets, axis=-1)], axis=1)
    return Ensemble("three planets", gm, state - np.average(state, 1, gm)[:, None], 2 * np.pi * ORBITS)


def _scattering() -> Ensemble:
    """A star comes from 15 away at half of the critical speed, and meets a binary of its equals."""
    random = np.random.default_rng(2)
    node, peri, mean_anomaly = random.uniform(0, 360, (3, TRIPLES))
    inc, e = np.degrees(np.arccos(random.uniform(-1, 1, TRIPLES))), random.uniform(0, 0.7, TRIPLES)
    pair = np.hstack(
        kickdrift.from_elements(2, a=1, e=e, inc=inc, node=node, peri=peri, mean_anomaly=mean_anomaly)
    )
    third = np.zeros((TRIPLES, 6))
    third[:, 0], third[:, 1], third[:, 3] = (
        -15,
        5 * np.sqrt(random.uniform(0, 1, TRIPLES)),
        np.sqrt(1.5 / 4 + 6 / 15),
    )
    state = np.stack([pair / 2, -pair / 2, third], axis=1)
    return Ensemble("three-body scattering", np.ones(3), state - state.mean(axis=1, keepdims=True), 50)


def _rebound(task: Ensemble, integrator: str, steps: int = 0, **options: Any) -> Runner:  # noqa: ANN401
    """Making the simulations is not timed."""

    def simulation(state: Array) -> rebound.Simulation:
        made = rebound.Simulation()
        for mass in task.gm:
            made.add(m=mass)
        made.set_serialized_particle_data(xyzvxvyvz=np.ascontiguousarray(state))
        made.integrator, made.dt = integrator, task.end / steps if steps else 0.01
        for name, value in options.items():
            setattr(made.integrator, name, value)
        return made

    def run(simulations: list[rebound.Simulation]) -> list[rebound.Simulation]:
        for one in simulations:
            one.steps(steps) if steps else one.integrate(task.end)
            one.synchronize()
        return simulations

    setting = ", ".join(
        [
            integrator,
            *(f"{name} {value}" for name, value in options.items()),
            *[f"{steps} steps"] * bool(steps),
        ]
    )
    return Runner(
        "float64",
        lambda: [*map(simulation, task.state)],
        run,
        lambda all_: np.array([[p.xyz for p in one.particles] for one in all_]),
        setting,
    )


def _heyoka(task: Ensemble, order: int, vectors: int, *, compile_quickly: bool = False) -> Runner:
    batch, members = vectors * heyoka.recommended_simd_size(), len(task.gm)
    integrator = heyoka.taylor_adaptive_batch(
        heyoka.model.nbody(members, masses=list(task.gm)),
        np.resize(task.state, (batch, 6 * members)).T.copy(),
        tol=math.exp(3 - 2 * order),
        fast_math=True,
        compact_mode=compile_quickly,
    )
    state = integrator.state

    def run(batches: Array) -> Array:
        for systems in batches:
            state[:] = systems
            integrator.set_time(0.0)
            integrator.propagate_until(task.end)
            systems[:] = state
        return batches

    return Runner(
        "float64",
        lambda: task.state.reshape(-1, batch, 6 * members).transpose(0, 2, 1).copy(),
        run,
        lambda batches: batches.transpose(0, 2, 1).reshape(task.state.shape)[..., :3],
        f"order {order}, batch {batch}",
    )


def _step_counts(fewest: int) -> Iterator[int]:
    return (round(fewest * 2 ** (k / 6)) for k in count())


def planets() -> list[Match]:
    """WHFast with correctors, and then with its kernel of higher order at the fewest steps for that error."""
    task, steps = _planetary(), ORBITS * STEPS_IN_AN_ORBIT
    task.expected = _heyoka(task, EXACT_ORDER, 1, compile_quickly=True).answer()
    usual = _rebound(task, "whfast", steps, safe_mode=0, corrector=11)
    target = task.errors_of(usual)
    higher = (
        _rebound(task, "whfast", n, safe_mode=0, corrector=17, kernel="lazy")
        for n in _step_counts(steps // 2)
    )
    peers = [usual, next(one for one in higher if all(task.errors_of(one) <= target))]
    ways = ({"method": "wisdom-holman", "dt": task.end / n} for n in _step_counts(steps // 2))
    methods = [next(ways) for _ in range(24)]
    return [task.match("REBOUND", peer, [methods]) for peer in peers]


def scattering() -> list[Match]:
    task = _scattering()
    task.expected = _heyoka(task, EXACT_ORDER, 1, compile_quickly=True).answer()
    ways = [
        [{"method": name, "tolerance": 10 ** (-k / 4)} for k in range(8, 53)] for name in ("rkn8", "dop853")
    ]
    peers = [("REBOUND", _rebound(task, "ias15", epsilon=epsilon)) for epsilon in (1e-5, 1e-6)]
    for order in (9, 13):
        peers.append(("heyoka", fastest([_heyoka(task, order, vectors) for vectors in (1, 2, 4)], turns=2)))
    return [task.match(name, peer, ways) for name, peer in peers]

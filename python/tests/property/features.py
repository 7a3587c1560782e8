"""The features that the property tests combine, as keys of a job's description.

Those of the system's settings come from the library's table. Nothing here says which ones go together: the
library is asked.
"""

import ctypes
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import kickdrift
from kickdrift._catalog import SETTINGS
from kickdrift._library import lib, listed

Keys = dict[str, Any]
DT = 0.01
# Enough work, between two frames, for a second thread to start.
CROWD, CROWD_LENGTH = 4200, 8


@dataclass(frozen=True)
class Feature:
    """A case has at most one of a group. `needs` are the others that it brings, if their groups are free.

    Beside a job's keys, `keys` may have "dimension", and "change" for parameters of the first force, where
    "*" is its first one. Times count from the start of the run, in its direction.
    """

    group: str
    name: str
    keys: Keys = field(default_factory=dict)
    needs: tuple[str, ...] = ()


def law(name: str, *needs: str, group: str = "law", **parameters: object) -> Feature:
    return Feature(group, name, {"forces": [{"name": name, "parameters": parameters}]}, needs)


def key(group: str, name: str, value: object, *needs: str) -> Feature:
    return Feature(group, f"{name}={value}", {name: value}, needs)


def walls(name: str, sides: list[float | None], boundary: str) -> Feature:
    return Feature("walls", name, {"box": [sides], "boundary": boundary})


ADAPTIVE, RK4, TURNS, SOURCES = "method=adaptive", "method=rk4", "pattern_speed=0.7", "gravity"
# For each setting that is no switch and lists no choices: its values, each with what it needs.
VALUES: dict[str, list[tuple[Any, ...]]] = {
    "method": [(name,) for name in kickdrift.methods()],
    "backend": [],  # every case is run on each
    "threads": [],
    "tolerance": [(1e-4,)],
    "max_halvings": [(4,)],
    "max_step": [(0.05, ADAPTIVE)],
    "max_steps": [(3, ADAPTIVE)],
    "stop_beyond": [(1.6,)],
    "stop_within": [(0.9,), ("@radius", SOURCES)],
    "stop_when": [("x=0.5",), ("apocenter",)],
    "section": [("x=0:up",), ("pericenter",)],
    "restitution": [(0.5,)],
    "derivatives": [("state",)],
    "systems": [("system", SOURCES)],
}
NEEDS = {
    "estimate_error=True": (ADAPTIVE,),
    "frame=turning": (TURNS,),
    "merge=True": ("stop_within=@radius", SOURCES),
    "track=jacobi": (TURNS,),
    "track=closest": (SOURCES,),
}
# What the table's own `needs` mean here.
PROVIDERS = {"": (), "tolerance": ("tolerance=0.0001",)}


def _of_settings() -> list[Feature]:
    features = []
    for name, setting in SETTINGS.items():
        choices = [True] if setting.kind == "switch" else setting.choices
        assert choices or name in VALUES, f"add values of the setting {name} to VALUES in {__file__}"
        for value, *needs in [(choice,) for choice in choices] or VALUES[name]:
            needs += [*PROVIDERS.get(setting.needs, [setting.needs]), *NEEDS.get(f"{name}={value}", ())]
            features.append(key(name, name, value, *needs))
    return features


def _of_tracking() -> list[Feature]:
    lib.kdk_tracked_name.restype = ctypes.c_char_p
    names = (name.decode() for name in listed(lambda index: lib.kdk_tracked_name(ctypes.c_size_t(index))))
    return [
        Feature(
            f"track={name}",
            f"track={name}",
            {"track": ["closest:0" if name == "closest" else name]},
            NEEDS.get(f"track={name}", ()),
        )
        for name in names
        if name != "closest_t"  # which comes with closest
    ]


FEATURES = [
    law("kepler", gm=1.1),
    law("spring", omega=2),
    law("nfw", gm=3, rs=1),
    law("bar", gm=1),
    law("duffing", RK4, delta=0.2, gamma=0.3),
    law("dipole", "method=boris", qm=2),
    law("grid", scale=1.5, file="potential.csv"),
    law("field-grid", "method=boris", qm=2, file="fields.csv"),
    law("decay", RK4, rate=-0.5),
    law("lorenz", RK4, sigma=2),
    law("plummer", group="sum"),
    law("relativistic", group="kinetic rule", c=3),
    law(SOURCES, group="sources", gm="@gm", softening=0.1),
    law("tree-gravity", group="sources", gm="@gm", softening=0.1),
    Feature("parameter", "a value per body", {"change": {"*": "@k"}}),
    Feature("parameter", "a history", {"change": {"*": "path.csv@k"}}),
    Feature("center", "a moving centre", {"change": {"center": "path.csv"}}),
    *(
        Feature("pattern_speed", f"pattern_speed={speed}", {"change": {"pattern_speed": speed}})
        for speed in (0.7, "@k", "path.csv@k")
    ),
    key("dimension", "dimension", 1),
    key("dimension", "dimension", 2),
    key("precision", "precision", "float32"),
    key("precision", "precision", "compensated"),
    key("t0", "t0", 2460000.5),
    key("t0", "t0", "@begin"),
    key("dt", "dt", -DT),
    key("dt", "dt", "@h"),
    key("end", "steps", 30),
    key("end", "until", "@finish"),
    *_of_settings(),
    *(walls(f"boundary={kind}", [-1.3, 1.4], kind) for kind in ("periodic", "reflect", "absorb")),
    walls("a floor", [-1.1, None], "reflect"),
    *_of_tracking(),
    key("frames", "every", 7),
    key("frames", "at", [0, 0.02, 0.0537]),
    key("frames", "at", [-0.075, -0.02, 0.0537]),
    key("frames", "samples", 2),
    key("frames", "samples", 4),
]
BY_NAME = {feature.name: feature for feature in FEATURES}


class Case:
    """Some features, with those that they need, on so many bodies."""

    def __init__(self, features: list[Feature], bodies: int, seed: int = 0) -> None:
        chosen = {feature.group: feature for feature in features}
        wanted = [name for feature in features for name in feature.needs] + ["kepler"]
        for name in wanted:
            chosen.setdefault(BY_NAME[name].group, BY_NAME[name])
        self.names = [feature.name for feature in chosen.values()]
        keys: Keys = {"precision": "float64", "dt": DT, "until": 0.3037}
        for feature in (feature for feature in FEATURES if feature.name in self.names):
            for name, value in feature.keys.items():
                if name in ("forces", "track"):
                    value = keys.get(name, []) + value
                keys[name] = keys.get(name, {}) | value if name == "change" else value
        self.dimension, self.bodies, self.seed = keys.pop("dimension", 3), bodies, seed
        self.length = CROWD_LENGTH if bodies >= CROWD else 1
        self.is_adaptive = kickdrift.methods()[keys.get("method", "verlet")].adaptive
        self.halves = "tolerance" in keys and not self.is_adaptive
        self.direction = -1 if keys["dt"] == -DT else 1
        self.start = keys["t0"] if isinstance(keys.get("t0"), float) else 0
        self.keys = self._with_times(_with_changes(keys))

    def time(self, elapsed: Any) -> Any:
        return self.start + self.direction * self.length * elapsed

    def _with_times(self, keys: Keys) -> Keys:
        if "steps" in keys:
            del keys["until"]
        if self.is_adaptive and keys["dt"] == DT:
            del keys["dt"]
        keys |= {name: self.length * keys[name] for name in keys.keys() & {"steps", "every"}}
        if isinstance(keys.get("until"), float):
            keys["until"] = self.time(keys["until"])
        if "at" in keys:
            keys["at"] = [self.time(elapsed) for elapsed in keys["at"]]
        return keys

    def state(self) -> tuple[np.ndarray, np.ndarray | None]:
        """Some bodies start beyond a stop or a wall, and others get there."""
        x, v = (
            part[:, : self.dimension] for part in kickdrift.generate("cloud", self.bodies, seed=self.seed)
        )
        return x, None if {"decay", "lorenz"} & {*self.names} else 2 * v

    def columns(self) -> dict[str, np.ndarray]:
        """The first few bodies, or all of an ensemble's, are the sources, which have to share their times."""
        draw, rows = np.random.default_rng(self.seed), np.arange(self.bodies)
        is_source = (rows < 3) | ("systems" in self.keys)

        def between(low: float, high: float) -> np.ndarray:
            return np.where(is_source, low, draw.uniform(low, high, self.bodies))

        return {
            "k": draw.uniform(0.7, 1.4, self.bodies),
            "h": between(0.006, 0.02),
            "begin": self.time(between(0, 0.1)),
            "finish": self.time(0.6 - between(0.2, 0.4)),
            "gm": 0.05 * is_source,
            "radius": 0.4 * is_source,
            "system": rows // 3,
        }

    def run(self, progress: Any = False, **keys: object) -> kickdrift.Result:
        return kickdrift.run(self.keys | keys, *self.state(), extra_columns=self.columns(), progress=progress)


def _with_changes(keys: Keys) -> Keys:
    first, *others = keys["forces"]
    own = first["parameters"]
    changes = {
        next(iter(own)) if name == "*" else name: value for name, value in keys.pop("change", {}).items()
    }
    return keys | {"forces": [first | {"parameters": own | changes}, *others]}


def write_tables(folder: Path) -> None:
    """The path reaches both starts, and bodies get beyond the grids."""
    t = np.concatenate([np.linspace(-9, 9, 30), np.linspace(-9, 9, 30) + 2460000])
    wave = np.sin(np.linspace(0, 20, len(t)))
    path = {"t": t, "x": wave / 4, "y": wave**2 / 4, "z": 0 * t, "k": 1 + wave / 4}
    kickdrift.Table(path).write(folder / "path.csv")
    radius, z = np.linspace(0, 1.5, 9), np.linspace(-1.5, 1.5, 12)
    bowl = -1 / np.sqrt(1 + radius[:, None] ** 2 + 2 * z**2)
    kickdrift.Table({"R": radius, "z": z, "potential": bowl}).write(folder / "potential.csv")
    kickdrift.Table({"R": radius, "z": z, "bz": bowl, "eR": bowl * radius[:, None]}).write(
        folder / "fields.csv"
    )

"""Builds expert_loop.c for this CPU, and for Haswell to set against kickdrift's avx2 backend."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import kickdrift
from match import Array, Match, Runner
from orbits import MANY_BODIES, SETUPS, STEPS, Orbits


def build(name: str, *target: str) -> ctypes.CDLL:
    source = Path(__file__).with_name(name)
    with tempfile.TemporaryDirectory() as scratch:
        compiled, library = Path(scratch, "loop.o"), Path(scratch, "loop.so")
        subprocess.run(
            ["cc", "-O3", "-ffast-math", *target, "-fPIC", "-c", source, "-o", compiled], check=True
        )
        # Linked without -ffast-math, which would turn subnormals off for every other peer too.
        subprocess.run(["cc", "-shared", compiled, "-lm", "-o", library], check=True)
        return ctypes.CDLL(str(library))


def _match(name: str, library: ctypes.CDLL, orbits: Orbits, backend: str) -> Match:
    def run(state: Array) -> Array:
        library.expert_loop(
            orbits.law.encode(), ctypes.c_long(orbits.count), ctypes.c_long(STEPS), state.ctypes
        )
        return state

    runner = Runner("float32", lambda: orbits.columns("float32"), run, lambda state: state[:3].T)
    return orbits.match(name, runner, "symplectic-euler", backend)


def matches() -> list[Match]:
    backends = kickdrift.backends()
    widest = ["-mprefer-vector-width=512"] if "avx512" in backends else []
    builds = [("expert_loop", build("expert_loop.c", "-march=native", *widest), "auto")]
    if "avx2" in backends:
        builds.append(
            ("expert_loop for Haswell, against avx2", build("expert_loop.c", "-march=haswell"), "avx2")
        )
    return [
        _match(name, library, Orbits(law, MANY_BODIES), backend)
        for law in SETUPS
        for name, library, backend in builds
    ]

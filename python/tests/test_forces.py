"""Bundled forces, compiled laws and Python functions."""

import os
import pickle
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kickdrift
from kickdrift import CompileError, System, callback_force, compile_force, force, integrate

SPRING = """#include <kickdrift/law.h>
KDK_LAW("mine", KDK_PER_AXIS, "A spring", "a = -omega^2 x");
KDK_PARAMETERS((omega, "1/T", 1, KDK_ANY, "frequency"));
KDK_ACCELERATION(a, x, v, t, p) { a[0] = (-p.omega * p.omega) * x[0]; }
"""
QUICK = ["--backends=scalar"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache; $(false)"))
    return Path(os.environ["XDG_CACHE_HOME"], "kickdrift")


def digest(cloud, forces):
    return integrate(*cloud, forces=forces, dt=0.01, steps=20).digest


def test_catalog():
    assert {"kepler", "nfw"} < set(kickdrift.force_names())
    verlet = kickdrift.methods()["verlet"]
    assert (verlet.order, verlet.symplectic, verlet.aliases) == (2, True, ("velocity-verlet", "leapfrog"))
    parameters = force("gravity").parameters
    assert (parameters["gm"].default, parameters["gm"].dimension) == (None, "L^3/T^2")
    assert (parameters["softening"].minimum, parameters["softening"].maximum) == (0, np.inf)


def test_a_force_keeps_its_values(cloud):
    gm = np.linspace(1, 2, 37)
    original = force("kepler", gm=gm)
    expected = digest(cloud, original)
    gm[:] = 5
    assert digest(cloud, original.with_values(gm=3)) != expected
    assert digest(cloud, original) == digest(cloud, pickle.loads(pickle.dumps(original))) == expected


def test_a_path_object_is_never_a_name(tmp_path, monkeypatch):
    shutil.copy(force("spring").path, tmp_path / "kepler")
    monkeypatch.chdir(tmp_path)
    assert (force(Path("./kepler")).name, force("kepler").name) == ("spring", "kepler")


def test_a_rebuilt_plugin_runs_its_new_code(cloud, tmp_path):
    def build(factor):
        source, plugin = tmp_path / "law.c", tmp_path / "law.so"
        source.write_text(SPRING.replace("(-p.omega", f"(-{factor} * p.omega"))
        subprocess.run([os.environ["KICKDRIFT_CC"], *QUICK, source, "-o", plugin], check=True)
        return force(plugin)

    old, new = build(1), build(4)
    assert [digest(cloud, law) for law in (old, new)] == [
        digest(cloud, force("spring", omega=w)) for w in (1, 2)
    ]


def test_a_compiled_law_has_the_bundled_bits_and_backend(cloud, cache):
    mine = compile_force(SPRING, omega=3)
    assert digest(cloud, mine) == digest(cloud, force("spring", omega=3))
    assert System(*cloud, forces=mine, dt=1).force_backends == (kickdrift.backends()[-1],)

    built = mine.path.stat()
    assert compile_force(SPRING).path.stat().st_ino == built.st_ino
    assert list(cache.iterdir()) == [mine.path]


def test_the_cache_tells_builds_apart(cache, monkeypatch):
    compile_force(SPRING, flags=QUICK)
    with pytest.raises(CompileError):
        compile_force(SPRING + "?", flags=QUICK)
    with pytest.raises(CompileError, match="no-such-flag"):
        compile_force(SPRING, flags=[*QUICK, "--no-such-flag"])
    for variable in ("CC", "KICKDRIFT_CC"):
        with monkeypatch.context() as patch:
            patch.setenv(variable, "false")
            with pytest.raises(CompileError, match="failed"):
                compile_force(SPRING, flags=QUICK)
    monkeypatch.setattr("kickdrift._compile.library_version", lambda: "another release")
    compile_force(SPRING, flags=QUICK)
    assert len(list(cache.iterdir())) == 2


def test_two_builds_at_once(cache):
    with ThreadPoolExecutor(2) as pool:
        paths = set(pool.map(lambda _: compile_force(SPRING, flags=QUICK).path, range(2)))
    assert paths == set(cache.iterdir())


def test_the_compiler_is_heard(cache):
    with pytest.raises(CompileError, match=r"law\.c:4:.*omegga"):
        compile_force(SPRING.replace("-p.omega", "-p.omegga"))
    assert not list(cache.iterdir())
    with pytest.warns(UserWarning, match="forgotten"):
        compile_force(SPRING.replace("{ a", "{ int forgotten; a"), flags=QUICK)


def test_a_python_function_on_several_threads():
    def duffing(x, v, t):
        return x - x**3 - 0.3 * v + 0.4 * np.cos(1.2 * t)

    x, v = kickdrift.generate("cloud", 20000)
    settings = {"method": "rk4", "dt": 0.05, "steps": 20, "threads": 2}
    mine = integrate(x, v, forces=callback_force(duffing, reads_time=True, reads_velocity=True), **settings)
    bundled = integrate(x, v, forces=force("duffing", delta=0.3, gamma=0.4, omega=1.2), **settings)
    assert_allclose(mine.x, bundled.x, atol=1e-12)


def test_a_copy_keeps_the_function_alive():
    twin = System([[1]], [[0]], forces=callback_force(lambda x: -x), dt=0.01).copy()
    twin.step_to(1)
    assert twin.x[0, 0] == pytest.approx(np.cos(1), abs=1e-4)


@pytest.mark.parametrize("precision", ["float32", "float64"])
@pytest.mark.parametrize(
    ("function", "error", "message"),
    [(lambda x: 1 / 0, ZeroDivisionError, "zero"), (lambda x: x[0], ValueError, "must return the shape")],
)
def test_a_failing_function_ends_the_run(cloud, precision, function, error, message):
    with pytest.raises(error, match=message):
        integrate(*cloud, forces=callback_force(function), dt=1, steps=10**12, precision=precision)

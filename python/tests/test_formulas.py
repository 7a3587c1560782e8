"""Forces from formulas, against mpmath's derivatives and the laws that are written by hand."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kickdrift
from kickdrift import System, evaluate, force, from_acceleration, from_potential, integrate

sympy = pytest.importorskip("sympy")
mpmath = pytest.importorskip("mpmath")

REFERENCE = Path(__file__).resolve().parents[2] / "tests" / "reference"
PLUMMER = "-gm / sqrt(x**2 + y**2 + z**2 + b**2)"
GALAXY = "-disc / sqrt(R^2 + (a + sqrt(z^2 + b^2))^2) - bulge / (r + c) - halo * log(1 + r/rs) / r"
MILKY_WAY = {"disc": 0.306, "a": 3, "b": 0.28, "bulge": 0.0225, "c": 1, "halo": 2.43, "rs": 15.62}
EVERY_FUNCTION = (
    "-sin(w*t - x) * cos(w*t - x) - t*tan(y) + asin(tanh(x)) + acos(erf(y)) + atan(x) * atan2(y, x),"
    "sinh(x) / cosh(y) + exp(-r) + expm1(-R) + log(r) + log1p(R) + cbrt(r) + r^w + abs(x) * sign(y),"
    "(min(x, y) if 0 < r <= 1 or z > 1 else max(x, y)) + (vz if 0 < r <= 1 or z > 1 else 0)"
)


@pytest.fixture(autouse=True)
def _no_compiler(monkeypatch):
    monkeypatch.setattr(kickdrift._compile, "find_law_compiler", lambda: pytest.fail("a compiler was needed"))


def test_a_potential_is_the_bundled_law(cloud):
    ours, bundled = (
        System(*cloud, forces=one, dt=1)
        for one in (from_potential(PLUMMER, gm=1, b=0.3), force("plummer", gm=1, b=0.3))
    )
    assert_allclose(ours.acceleration, bundled.acceleration, rtol=2e-15)
    assert_allclose(ours.potential_energy, bundled.potential_energy, rtol=1e-15)


def test_the_bit_contract_holds(cloud):
    plummer = from_potential(PLUMMER, gm=np.linspace(1, 2, 37), b=0.3)
    for precision in ("float32", "float64"):
        digests = {
            integrate(*cloud, forces=plummer, dt=0.01, steps=100, precision=precision, backend=name).digest
            for name in kickdrift.backends()
        }
        assert len(digests) == 1


@pytest.mark.filterwarnings("error::kickdrift.KickdriftWarning")
def test_its_path_is_a_plugin_with_the_same_bits(cloud, monkeypatch, tmp_path):
    monkeypatch.undo()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    law = from_acceleration(EVERY_FUNCTION.replace("w", "ω"), ω=1.5)
    assert not any(tmp_path.iterdir())
    built = force(law.path, ω=1.5)
    assert (built.formula, built.parameters) == (law.formula, law.parameters)
    assert (
        len({integrate(*cloud, forces=one, dt=0.001, steps=9, method="rk4").digest for one in (law, built)})
        == 1
    )
    assert law.with_values(ω=2).path == from_acceleration(law.formula[4:], ω=3).path == built.path
    subprocess.run([os.environ["KICKDRIFT"], "check", law.path], check=True)


def test_another_process_has_the_same_bits_without_sympy_or_a_compiler():
    script = (
        "import sys, kickdrift as k\n"
        f"law = k.from_potential({GALAXY!r}, **{MILKY_WAY})\n"
        "print(k.integrate(*k.generate('disc', 9), forces=law, until=9).digest, 'sympy' in sys.modules)"
    )
    printed = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"KICKDRIFT_CC": "no-such-program"}, text=True
    )
    here = integrate(*kickdrift.generate("disc", 9), forces=from_potential(GALAXY, **MILKY_WAY), until=9)
    assert printed == f"{here.digest} False\n"


def test_pickles_and_descriptions_hold_the_formula(cloud):
    law = from_potential(PLUMMER, gm=1, b=0.3, pattern_speed=0.5)
    system = System(*cloud, forces=law, dt=0.01)
    system.step(5)
    system = pickle.loads(pickle.dumps(system))
    system.step(5)
    result = integrate(*cloud, forces=pickle.loads(pickle.dumps(law)), dt=0.01, steps=10)
    job = json.loads(json.dumps(kickdrift.describe(*cloud, forces=law, dt=0.01, steps=10)))
    assert job["forces"] == [{"potential": PLUMMER, "parameters": {"gm": 1, "b": 0.3, "pattern_speed": 0.5}}]
    assert system.digest == pickle.loads(pickle.dumps(result)).digest == kickdrift.run(job, *cloud).digest


def interrupted(path, x, v, **keywords):
    """Leaves a checkpoint from the middle of the run, and gives the whole run."""
    with pytest.raises(ZeroDivisionError):
        integrate(x, v, **keywords, checkpoint=path, progress=lambda done: 1 / (done < 0.3))
    return integrate(x, v, **keywords)


@pytest.mark.parametrize("are_given_again", [False, True])
def test_a_checkpoint_holds_the_formulas(cloud, tmp_path, are_given_again):
    laws = {
        "forces": [
            from_potential(PLUMMER, gm=np.linspace(1, 2, 37), b=0.3),
            from_acceleration("-k*vx, 0, 0", k=0.1),
        ],
        "stop_when": (from_potential("x/a - y", a=2), "up"),
    }
    path = tmp_path / "run.ckpt"
    whole = interrupted(
        path, *cloud, **laws, method="rk4", dt=0.01, steps=100, every=10, output=tmp_path / "out.csv"
    )
    assert "stopped" in whole.status
    assert kickdrift.resume(path, **laws if are_given_again else {}).digest == whole.digest


def test_a_checkpoint_keeps_the_dimensions_that_quantities_settled(cloud, tmp_path):
    u = pytest.importorskip("astropy.units")
    from astropy.constants import G

    law = from_potential("-G*M / sqrt(r^2 + b^2)", G=G, M=1e11 * u.solMass, b=300 * u.pc)
    x, v, path = cloud[0] * u.kpc, cloud[1] * u.kpc / u.Myr, tmp_path / "run.ckpt"
    whole = interrupted(
        path, x, v, forces=law, dt=0.01 * u.Myr, steps=100, every=10, output=tmp_path / "o.csv"
    )
    assert kickdrift.resume(path).digest == whole.digest
    assert whole.description["forces"][0]["dimensions"] == {"G": "L^3/(M T^2)", "M": "M", "b": "L"}


@pytest.mark.parametrize(
    "event", ["x^2 + y^2 = 25:up", "R - R0; R0=5", (from_potential("R/R0 - 1", R0=5), "up")], ids=str
)
@pytest.mark.parametrize("units", [None, "kpc,Myr"])
def test_a_formula_as_an_event(event, units):
    x, v = [[0, 3, 0]], [[2, 0, 1]]
    system = System(x, v, section=event, units=units)
    system.step_to(9)
    assert_allclose(system.crossings.t, [2], rtol=1e-12)
    assert_allclose(integrate(x, v, stop_when=event, until=9, units=units).x, [[4, 3, 2]], rtol=1e-12)


def test_a_value_may_be_whatever_a_force_takes():
    x, growth = np.eye(3), kickdrift.Table({"t": [0, 2], "k": [0, 4]})
    spring = from_acceleration("-k*x, -k*y, -k*z", k=growth @ "k", center=[0, 0, 1])
    assert_allclose(evaluate(spring, x, t=1).acceleration, -2 * (x - [0, 0, 1]), atol=1e-15)
    falling = from_acceleration([0, "-g", 0.0], g="@g")
    result = integrate(0 * x, 0 * x, forces=falling, until=2, extra_columns={"g": [1, 2, 3]})
    assert_allclose(result.x[:, 1], [-2, -4, -6], rtol=1e-12)


def test_keywords_are_matched_as_python_reads_them_and_win_over_built_in_names():
    micro = "\N{MICRO SIGN}"  # which Python turns into mu, in a keyword
    law = eval(f"from_potential('{micro} * x\\n + r*y + pi*z + R*exact', {micro}=1, r=2, pi=3, R=4, exact=5)")
    found = evaluate(law, [0, 0, 0])
    assert (found.potential, *found.acceleration) == (20, -1, -2, -3)


def test_orbits_in_a_galaxy_match_the_reference():
    galaxy = from_potential(GALAXY, **MILKY_WAY)
    start, end = (kickdrift.read(REFERENCE / f"galaxy.{name}.csv") for name in ("initial", "final"))
    result = integrate(start.x, start.v, forces=galaxy, method="adaptive", tolerance=1e-12, until=1000)
    assert np.max(np.linalg.norm(result.x - end.x, axis=1) / np.linalg.norm(end.x, axis=1)) < 1e-8


# Each is Python as well, for mpmath to differentiate numerically.
TERMS = [
    "sin(x*y) * cos(x*y) + tan(z/3) - cos(2*(atan2(y, x) - k*t))",
    "asin(x/3) * acos(y/3) + atan(k*z)",
    "sinh(x) / cosh(y) + tanh(z) * erf(x)",
    "exp(-(t - k)**2 / k**2) * expm1(x) + log(1 + r/k) + log1p(z*z) * log10(R)",
    "r**1.8 + R**-1.5 + cbrt(r) + r**(-2/3) + r**k + k**x + (x/3)**11 + (1 + x/99)**99",
    "abs(log(r/k)) + min(x, y, z/k) * max(x*x, 0.3) + sqrt(z*z)",
    "y*(r - 0.3)*(0.9 - r)*(x - 1) - 1/r if 0.3 < r <= 0.9 or x > 1 and t < 5 else -1/r",
    "x/(k*y) - y/3 + 1e-3*pi*z - sqrt(2)*k/t",
]
EVERYTHING = " + ".join(f"c{index} * ({term})" for index, term in enumerate(TERMS))
VALUES = {"k": 0.7} | {f"c{index}": 0 for index in range(len(TERMS))}


@pytest.fixture(scope="module")
def everything():
    return from_potential(EVERYTHING, **VALUES)


@pytest.mark.parametrize("index", range(len(TERMS)))
def test_every_function_and_its_derivative(everything, index):
    def exact(x, y, z):
        place = {"x": x, "y": y, "z": z, "r": mpmath.norm([x, y, z]), "R": mpmath.hypot(x, y)}
        return eval(TERMS[index], vars(mpmath) | place | {"t": 1.25, "k": 0.7})

    x = np.random.default_rng(index).uniform(-1.2, 1.2, (24, 3))
    system = System(x, 0 * x, forces=everything.with_values(**{f"c{index}": 1}), dt=1, t0=1.25)
    with mpmath.workdps(30):
        potential = [float(exact(*map(mpmath.mpf, point))) for point in x]
        pull = [[-float(mpmath.diff(exact, point, axis)) for axis in np.eye(3, dtype=int)] for point in x]
    assert_allclose(system.potential_energy, potential, rtol=1e-13, atol=1e-13)
    assert_allclose(system.acceleration, pull, rtol=1e-13, atol=1e-13)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_logarithms_are_good_to_three_ulps_over_their_whole_range(dtype):
    limits, random = np.finfo(dtype), np.random.default_rng(0)
    everywhere = np.exp2(random.uniform(np.log2(limits.smallest_subnormal), limits.maxexp - 0.01, 20_000))
    near = random.uniform(-1, 3, 20_000)
    u = np.concatenate([everywhere, -everywhere, near, [0, -1, 1, limits.max]]).astype(dtype)
    law = from_acceleration("log(x), log1p(y)")
    system = kickdrift.System(np.ones((len(u), 2), dtype), np.ones((len(u), 2), dtype), forces=law, dt=1)
    system.x = np.column_stack([u, u])
    with np.errstate(all="ignore"):
        expected = np.column_stack([np.log(u.astype(np.longdouble)), np.log1p(u.astype(np.longdouble))])
    found, finite = system.acceleration, np.isfinite(expected)
    np.testing.assert_array_equal(found[~finite], expected[~finite])
    ulps = abs(found[finite] - expected[finite]) / np.spacing(abs(expected[finite]).astype(dtype))
    assert ulps.max() < 3


def test_an_acceleration_with_drag_and_a_drive_matches_the_reference():
    start, end = (kickdrift.read(REFERENCE / f"duffing.{name}.csv") for name in ("initial", "final"))
    formula = "x - x^3 - delta*vx + gamma*cos(omega*t)"
    duffing = from_acceleration(formula, delta=0.3, omega=1.2, gamma=start["gamma"])
    x, v = start.x[:, :1], start.v[:, :1]
    result = integrate(x, v, forces=duffing, method="adaptive", tolerance=1e-13, until=20)
    assert_allclose(result.x[:, 0], end.x[:, 0], rtol=0, atol=1e-8)


def test_a_wave_keeps_its_phase_at_a_late_time_in_float32():
    wave = from_acceleration(["cos(k*(x - c*t))", "exp(late - t)"], k=2, c=1.1, late=1e7)
    x = np.float32([[0.25, 0]])
    pull = System(x, x, forces=wave, dt=1, t0=1e7 + 0.3, method="rk4").acceleration[0]
    assert_allclose(pull, [np.cos(2 * (0.25 - 1.1 * (1e7 + 0.3))), np.exp(-0.3)], atol=1e-6)


X, Y, Z, K = sympy.symbols("x y z k")


@pytest.mark.parametrize(
    "expression",
    [
        -K * (X**2 + Y**2 + Z**2 + sympy.Rational(1, 3)) ** -0.5,
        sympy.pi * (-2) * Y / (K * X) - sympy.sqrt(2) * sympy.E**Z + (X + 2) ** K + K ** (-(X**2)),
        sympy.Abs(sympy.log(X**2)) * sympy.sign(Y) + sympy.Min(X, Y, K) / sympy.Max(Z, 2),
        sympy.Piecewise((X, (X > 0) & (Y <= K)), (Y, (Z >= 0) | ~((Y < 0) & (X < Y))), (-K, True)),
        sympy.Piecewise(
            (X, sympy.ITE(X > 0, Y > 0, Z > 0)), (K, sympy.Eq(X, 0)), (Z, sympy.Ne(Y, 0)), (1, True)
        ),
        sympy.Heaviside(X) + K * sympy.Heaviside(Y, 0.25),
        sympy.Derivative(sympy.erf(K * X) * sympy.atan2(Y, Z + 9), X),
    ],
    ids=str,
)
def test_a_sympy_expression_has_the_value_that_sympy_gives(expression):
    x = np.vstack([np.random.default_rng(0).uniform(-1, 1, (16, 3)), [[-1, 0, -1]]])
    expected = [float(expression.doit().subs(dict(zip((X, Y, Z, K), (*at, 0.7), strict=True)))) for at in x]
    found = evaluate(from_acceleration([expression, 0, 0], k=0.7), x)
    assert_allclose(found.acceleration[:, 0], expected, rtol=1e-13)


def test_sympy_potentials_and_matrices_whose_symbols_are_matched_by_name():
    r, gm = sympy.symbols("r gm", positive=True)
    assert_allclose(
        evaluate(from_potential(-gm / r, gm=125), [3, 0, 4]).acceleration, [-3, 0, -4], rtol=1e-15
    )
    for kind in (sympy.Matrix, sympy.Array, list):
        law = from_acceleration(kind([sympy.Derivative(X * Y**2, Y), -gm * sympy.Symbol("vy")]), gm=3)
        assert_array_equal(evaluate(law, [2, 5], [0, 7]).acceleration, [20, -21])


@pytest.mark.parametrize(
    ("formula", "dimensions"),
    [
        (PLUMMER, {"gm": "L^3/T^2", "b": "L"}),
        ("v0^2/2 * log(rc^2 + x^2 + (y/q)^2)", {"v0": "L/T", "rc": "L", "q": "1"}),
        ("k * x^4 * cos(w*t) + g * max(z, 0)", {"k": "1/(L^2 T^2)", "w": "1/T", "g": "L/T^2"}),
    ],
)
def test_dimensions_follow_from_the_formula(formula, dimensions):
    law = from_potential(formula, **dict.fromkeys(dimensions, 1))
    assert {name: one.dimension for name, one in law.parameters.items()} == dimensions


def test_a_constant_that_needs_a_dimension_makes_the_law_dimensionless(cloud):
    law = from_potential("-gm / sqrt(r^2 + 0.3)", gm=1)
    assert (law.units, from_potential(PLUMMER, gm=1, b=1).units) == ("1", None)
    with pytest.raises(ValueError, match="at character 16"):
        integrate(*cloud, forces=law, until=1, units="kpc,Myr")


def test_a_string_is_never_run(tmp_path):
    witness = tmp_path / "ran"
    for formula in (f"__import__('pathlib').Path('{witness}').touch()", f"sin(open('{witness}', 'w'))"):
        with pytest.raises(ValueError, match="cannot use the function"):
            from_potential(formula)
    assert not witness.exists()


@pytest.mark.parametrize(
    ("formula", "values", "message"),
    [
        ("-gm / r", {}, "unknown name 'gm': give it a value"),
        ("-gm / r", {"gm": 1, "mg": 2}, "no parameter 'mg'"),
        ("besselj(0, x)", {}, "function 'besselj'; it has abs, acos"),
        ("np.sqrt(x)", {}, "and not np.sqrt"),
        (sympy.gamma(sympy.Symbol("x")), {}, "function 'gamma'"),
        (sympy.Function("sin")(sympy.Symbol("x")), {}, "function 'sin'"),
        (sympy.Symbol("r_{s}"), {"r_{s}": 1}, "cannot be a parameter's name"),
        (sympy.Piecewise((1, sympy.Symbol("x") > 0)), {}, "last piece"),
        (sympy.Symbol("x + y"), {}, "cannot be a parameter's name"),
        ("a * b * x", {"a=1, b": 1}, "cannot be a parameter's name"),
        (sympy.I * X, {}, "no finite real number"),
        (sympy.Integral(X, (X, 0, Y)), {}, "function 'Integral'"),
        (X > 0, {}, "a string or a SymPy expression"),
        ("x\0", {}, "NUL"),
        ("x\N{SUPERSCRIPT TWO}", {"x2": 1}, "expected an operator"),
        ("x", {"x": 1}, "x is a variable"),
        ("x.real", {}, "cannot hold a point"),
        ("'x'", {}, "expected a number"),
        ("x % 2", {}, "character 3 .* expected an operator"),
        ("2j * x", {}, "character 2 .* expected an operator"),
        ("x if y else z", {}, "character 6 .* no condition"),
        ("2 x", {}, "character 3 .* expected an operator"),
        ("", {}, "at the end of the formula"),
        ("x # the rest\n + y", {}, "comment"),
        ("sin(x, y)", {}, "wrong number of arguments"),
        ("x * 9**9**9", {}, "too large"),
        ("x * 1e999", {}, "too large"),
        ("x / 0", {}, "no finite real number"),
        ("x * sqrt(-1)", {}, "no finite real number"),
        ("sign(x)", {}, "has a step"),
        ("1 if r < a else 0", {"a": 1}, "has a step"),
        ("x * vx", {}, "cannot depend on the velocity"),
        ("x, y", {}, "one expression"),
        (np.sin, {}, "a string or a SymPy expression"),
    ],
)
def test_refusals(formula, values, message):
    with pytest.raises(ValueError, match=message):
        System([[1, 2, 3]], [[0, 0, 0]], forces=from_potential(formula, **values))


def test_an_acceleration_has_only_its_own_axes():
    with pytest.raises(ValueError, match="unknown name 'z'"):
        from_acceleration("-x, -z")
    with pytest.raises(ValueError, match="1 to 3 axes, not 4"):
        from_acceleration("1, 2, 3, 4")

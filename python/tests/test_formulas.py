"""Forces from formulas, against mpmath's derivatives and the laws that are written by hand."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import kickdrift
from kickdrift import System, compile_force, force, from_acceleration, from_potential, integrate

sympy = pytest.importorskip("sympy")
mpmath = pytest.importorskip("mpmath")

from kickdrift._formula.law import acceleration_law, potential_law  # noqa: E402

REFERENCE = Path(__file__).resolve().parents[2] / "tests" / "reference"
PLUMMER = "-gm / sqrt(x**2 + y**2 + z**2 + b**2)"
GALAXY = "-disc / sqrt(R^2 + (a + sqrt(z^2 + b^2))^2) - bulge / (r + c) - halo * log(1 + r/rs) / r"


@pytest.fixture(scope="module", autouse=True)
def _cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


def quickly(law, formula, **values):
    return compile_force(law(formula, values), flags=["--backends=scalar"]).with_values(**values)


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
    subprocess.run([os.environ["KICKDRIFT"], "check", plummer.path], check=True)


def test_the_law_is_the_same_in_every_process():
    script = f"from kickdrift._formula.law import *; print(potential_law({EVERYTHING!r}, {VALUES}))"
    for seed in "12":
        printed = subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        assert printed == potential_law(EVERYTHING, VALUES) + "\n"


def test_orbits_in_a_galaxy_match_the_reference():
    galaxy = quickly(potential_law, GALAXY, disc=0.306, a=3, b=0.28, bulge=0.0225, c=1, halo=2.43, rs=15.62)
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
    "x*y*z if 0.3 < r <= 0.9 or x > 1 and t < 5 else -1/x**2",
    "x/(k*y) - y/3 + 1e-3*pi*z - sqrt(2)*k/t",
]
EVERYTHING = " + ".join(f"c{index} * ({term})" for index, term in enumerate(TERMS))
VALUES = {"k": 0.7} | {f"c{index}": 0 for index in range(len(TERMS))}


@pytest.fixture(scope="module")
def everything():
    return quickly(potential_law, EVERYTHING, **VALUES)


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
    wave = quickly(acceleration_law, ["cos(k*(x - c*t))", "exp(late - t)"], k=2, c=1.1, late=1e7)
    x = np.float32([[0.25, 0]])
    pull = System(x, x, forces=wave, dt=1, t0=1e7 + 0.3, method="rk4").acceleration[0]
    assert_allclose(pull, [np.cos(2 * (0.25 - 1.1 * (1e7 + 0.3))), np.exp(-0.3)], atol=1e-6)


def test_sympy_expressions_give_the_law_of_the_string():
    x, y, z, gm, b = sympy.symbols("x y z gm b", positive=True)
    potential = -gm * (x**2 + y**2 + z**2 + b**2) ** -0.5

    def body(source):
        return source[source.index("KDK_PARAMETERS") :]

    assert body(potential_law(potential, {"b": 1, "gm": 1})) == body(
        potential_law(PLUMMER, {"gm": 1, "b": 1})
    )
    matrix = sympy.Matrix([sympy.Derivative(x * y**2, y), -gm * sympy.Symbol("vy")])
    assert body(acceleration_law(matrix, {"gm": 1})) == body(acceleration_law("2*x*y, -gm*vy", {"gm": 1}))


@pytest.mark.parametrize(
    ("formula", "dimensions"),
    [
        (PLUMMER, {"gm": "L^3/T^2", "b": "L"}),
        ("v0^2/2 * log(rc^2 + x^2 + (y/q)^2)", {"v0": "L/T", "rc": "L", "q": "1"}),
        ("k * x^4 * cos(w*t) + g * max(z, 0)", {"k": "1/(L^2 T^2)", "w": "1/T", "g": "L/T^2"}),
    ],
)
def test_dimensions_follow_from_the_formula(formula, dimensions):
    source = potential_law(formula, dimensions)
    for name, dimension in dimensions.items():
        assert f'({name}, "{dimension}",' in source


def test_a_constant_that_needs_a_dimension_makes_the_law_dimensionless():
    assert "KDK_DIMENSIONLESS" in potential_law("-gm / sqrt(r^2 + 0.3)", {"gm": 1})
    assert "KDK_DIMENSIONLESS" not in potential_law(PLUMMER, {"gm": 1, "b": 1})


def test_a_formula_stays_text_in_the_law():
    name = 'ω"); */ ??/ \\'
    source = potential_law("ω * x", {"ω": 1}).replace('"Phi = \\317\\211 * x"', "FORMULA")
    from kickdrift._formula.printing import c_string

    law = compile_force(source.replace("FORMULA", c_string(name)), flags=["--backends=scalar"], ω=2)
    assert law.formula == name
    assert System([[1.0]], [[0.0]], forces=law, dt=1).acceleration[0, 0] == -2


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
        ("-gm / r", {"gm": 1, "mg": 2}, "mg was given a value"),
        ("besselj(0, x)", {}, "function 'besselj'; it has abs, acos"),
        ("np.sqrt(x)", {}, "function 'np.sqrt'"),
        (sympy.gamma(sympy.Symbol("x")), {}, "function 'gamma'"),
        (sympy.Function("sin")(sympy.Symbol("x")), {}, "function 'sin'"),
        (sympy.Symbol("r_{s}"), {"r_{s}": 1}, "cannot be a parameter's name"),
        (sympy.Piecewise((1, sympy.Symbol("x") > 0)), {}, "last piece"),
        ("exact * x", {"exact": 1}, "cannot be a parameter's name"),
        ("x", {"x": 1}, "x is a variable"),
        ("x.real", {}, "cannot hold 'x.real'"),
        ("'x'", {}, "cannot hold"),
        ("x % 2", {}, "cannot hold 'x % 2'"),
        ("2j * x", {}, "cannot hold '2j'"),
        ("x if y else z", {}, "'y' is no condition"),
        ("2 x", {}, "cannot read the formula '2 x'"),
        ("", {}, "cannot read the formula"),
        ("x # the rest\n + y", {}, "comment"),
        ("sin(x, y)", {}, "wrong number of arguments"),
        ("x * 9**9**9", {}, "too large"),
        ("x * 1e999", {}, "too large"),
        ("x / 0", {}, "no finite real number"),
        ("x * sqrt(-1)", {}, "no finite real number"),
        ("sign(x)", {}, "has a step"),
        ("x * vx", {}, "use from_acceleration"),
        ("x, y", {}, "one expression"),
        (np.sin, {}, "a string or a SymPy expression"),
    ],
)
def test_refusals(formula, values, message):
    with pytest.raises(ValueError, match=message):
        from_potential(formula, **values)


def test_an_acceleration_has_only_its_own_axes():
    with pytest.raises(ValueError, match="unknown name 'z'"):
        from_acceleration("-x, -z")
    with pytest.raises(ValueError, match="1 to 3 axes, not 4"):
        from_acceleration("1, 2, 3, 4")


EVERY_FUNCTION = (
    "-sin(w*t - x) * cos(w*t - x) - t*tan(y) + asin(tanh(x)) + acos(erf(y)) + atan(x) * atan2(y, x),"
    "sinh(x) / cosh(y) + exp(-r) + expm1(-R) + log(r) + log1p(R) + cbrt(r) + r^w + abs(x) * sign(y),"
    "(min(x, y) if 0 < r <= 1 or z > 1 else max(x, y)) + (vz if 0 < r <= 1 or z > 1 else 0)"
)


@pytest.mark.filterwarnings("error::kickdrift.KickdriftWarning")
def test_a_printed_law_compiles_without_a_word_so_that_it_has_a_part_for_a_gpu():
    assert compile_force(acceleration_law(EVERY_FUNCTION, {"w": 1.5}), flags=["--backends=gpu"]).path.exists()
    assert from_potential("-gm * (1 + sin(w*t) / 9) * log(1 + r/rs) / r", gm=1, w=2, rs=2).path.exists()


def test_the_terms_of_a_dark_halo_share_a_division():
    source = potential_law("-gm * log(1 + r/rs) / r", {"gm": 1, "rs": 2})
    pull = source[source.index("KDK_ACCELERATION") : source.index("KDK_POTENTIAL")]
    assert pull.replace("1 / p.rs", "").count("/") == 1

"""WebGPU, on Chromium's own device in software."""

import math

import pytest

from browser import chromium, evaluate

ON_GPU = "float32, WebGPU"
HELPERS = """window.kickdrift = await (await import("./kickdrift.js")).load();
window.pose = (x, v, dt, dimension = 3, precision = "float32") => {
    const system = kickdrift.system({count: x.length / dimension, dimension, precision});
    system.set("position", x);
    system.set("velocity", v);
    system.setDt(dt);
    return system;
};
window.stateOf = (system) => [...system.get("position"), ...system.get("velocity")];
window.onGpu = async (system, ...steps) => {
    const bodies = await system.toGpu();
    for (const each of steps) bodies.step(each);
    await bodies.copyTo(system);
    bodies.destroy();
    return stateOf(system);
};
window.onBoth = async (steps, dt, setUp) => {
    const [x, v] = [[0.5, 0.1, 0.2, -0.2, 0.4, -0.1], [0.1, 0.3, 0, -0.3, 0.1, 0.2]];
    const [gpu, cpu] = ["float32", "float64"].map((precision) => pose(x, v, dt, 3, precision));
    [gpu, cpu].forEach(setUp);
    const found = await onGpu(gpu, 1, steps - 1);
    cpu.step(steps);
    return [[...found, gpu.time], [...stateOf(cpu), cpu.time]];
};"""


@pytest.fixture(scope="module")
def driver():
    with chromium(webgpu=True) as driver:
        yield driver


@pytest.fixture
def js(driver, site):
    driver.get(f"{site}/kickdrift/")
    evaluate(driver, HELPERS)
    driver.get_log("browser")  # a listing has no icon
    return lambda body, *values: evaluate(driver, body, *values)


def test_ellipses_reach_their_other_apsis_in_half_a_period(js):
    eccentricities = [i / 400 for i in range(200)]  # more than a workgroup
    script = """const system = pose(...given, Math.PI / 2500, 2);
    system.addForce("kepler");
    return onGpu(system, 2500);"""
    x = [each for e in eccentricities for each in (1 - e, 0)]
    v = [each for e in eccentricities for each in (0, math.sqrt((1 + e) / (1 - e)))]
    there = [each for e in eccentricities for each in (-1 - e, 0)]
    assert js(script, x, v)[:400] == pytest.approx(there, abs=1e-4)


def test_a_drive_keeps_its_phase_at_a_time_that_float32_cannot_count(js):
    script = """const system = pose([given[1]], [given[2]], 0.0005, 1);
    system.addAcceleration("9*cos(3*t)");
    system.setTime(given[0]);
    return onGpu(system, 4001);"""
    start, end = 1e8, 1e8 + 2.0005
    found = js(script, start, -math.cos(3 * start), 3 * math.sin(3 * start))
    assert found == pytest.approx([-math.cos(3 * end), 3 * math.sin(3 * end)], abs=1e-4)


def test_each_splitting_method_takes_the_cpus_steps(js):
    script = """const found = {};
    for (const {name, symplectic} of kickdrift.methods)
        if (symplectic && name !== "wisdom-holman")
            found[name] = await onBoth(4, 0.6, (system) => {
                system.addAcceleration("-x + sin(4*t), -2*y*z, -3*z");
                system.setMethod(name);
            });
    return found;"""
    found = js(script)
    assert len(found) == 9
    for name, (gpu, cpu) in found.items():
        assert gpu == pytest.approx(cpu, abs=1e-5), name


def test_each_bundled_force_gives_the_cpus_orbits_or_a_reason(js):
    script = """const found = {};
    for (const {name} of kickdrift.forces)
        found[name] = await onBoth(20, 0.01, (system) => {
            system.addForce(name, name === "gravity" ? {gm: 1} : {});
            system.setMethod(name === "dipole" ? "boris" : "symplectic-euler");
        }).catch(({message}) => message);
    return found;"""
    found = js(script)
    refused = {name: found.pop(name) for name in list(found) if isinstance(found[name], str)}
    assert refused["gravity"] == "WebGPU cannot step bodies that feel each other"
    assert refused["dipole"] == "WebGPU cannot step a magnetic force"
    assert refused["mcmillan17"] == "WebGPU cannot step a force that reads a table"
    assert len(found) >= 17, refused
    for name, (gpu, cpu) in found.items():
        assert gpu == pytest.approx(cpu, rel=1e-5, abs=1e-6), name


def test_forces_add_up_and_move_turn_and_tilt(js):
    script = """return onBoth(100, 0.02, (system) => {
        system.addForce("relativistic");
        system.addForce("miyamoto-nagai", {center: [0.1, 0.2, -0.1], tilt: 0.4});
        system.addPotential("k*x^2; k=1", {k: 0.7, pattern_speed: 1.3});
    });"""
    gpu, cpu = js(script)
    assert gpu == pytest.approx(cpu, abs=1e-5)


FUNCTIONS = {
    "sin(9*x)": lambda x: math.sin(9 * x),
    "cos(9*x)": lambda x: math.cos(9 * x),
    "sin(x) + 2*cos(x)": lambda x: math.sin(x) + 2 * math.cos(x),
    "asin(x/4)": lambda x: math.asin(x / 4),
    "acos(x/4)": lambda x: math.acos(x / 4),
    "atan(8*x)": lambda x: math.atan(8 * x),
    "atan2(x, 1 - abs(x))": lambda x: math.atan2(x, 1 - abs(x)),
    "sinh(x)": math.sinh,
    "cosh(x)": math.cosh,
    "tanh(32*x)": lambda x: math.tanh(32 * x),
    "exp(x)": math.exp,
    "expm1(x)": math.expm1,
    "log(x + 5)": lambda x: math.log(x + 5),
    "log1p(x/8)": lambda x: math.log1p(x / 8),
    "erf(2*x)": lambda x: math.erf(2 * x),
    "cbrt(x)": lambda x: math.copysign(abs(x) ** (1 / 3), x),
    "abs(x)^0.7": lambda x: abs(x) ** 0.7,
    "(x + 5)^floor(x)": lambda x: (x + 5) ** math.floor(x),
    "min(x, 1) + max(x, 2)": lambda x: min(x, 1) + max(x, 2),
    "sqrt(x) if x > 0 and not x >= 2 else x": lambda x: math.sqrt(x) if 0 < x < 2 else x,
    "1 if x < 0 or t > 5 else 2": lambda x: 1 if x < 0 else 2,
    "tan(x/4)": lambda x: math.tan(x / 4),
    "x if x == 1 else -x": lambda x: x if x == 1 else -x,
    "x^n; n=3": lambda x: x**3,
}


def test_the_functions_have_six_digits(js):
    script = """const [formulas, grid] = given, found = [];
    for (let first = 0; first < formulas.length; first += 3) {
        const system = pose(grid.flatMap((x) => [x, 0, 0]), grid.flatMap(() => [0, 0, 0]), 1);
        system.addAcceleration(formulas.slice(first, first + 3).join());
        system.setMethod("symplectic-euler");
        await onGpu(system, 1);
        found.push(...[0, 1, 2].map((axis) => [...system.view("velocity", axis)]));
    }
    return found;"""
    grid = [i / 16 for i in range(-64, 65)] + [2**-20, -(2**-10)]
    for (formula, function), found in zip(FUNCTIONS.items(), js(script, list(FUNCTIONS), grid), strict=True):
        near_zero = 1e-6 if "sin(" in formula[:4] or "cos(" in formula[:4] else 0
        assert found == pytest.approx([function(x) for x in grid], rel=5e-6, abs=near_zero), formula


def test_outside_a_functions_domain_a_body_is_nonfinite(js):
    script = """const system = pose([-2, 1, 1, 1, -2, 1, 1, 1, -2, 1, 1, 1], Array(12).fill(0), 0.1);
    system.addAcceleration("log(x), log1p(y), sqrt(z)");
    await onGpu(system, 1);
    return system.statuses;"""
    assert js(script) == ["nonfinite", "nonfinite", "nonfinite", "ok"]


def test_no_word_or_number_of_a_formula_is_in_the_shader(js):
    script = """const found = [];
    for (const formula of given) {
        const system = pose([1], [0], 0.5, 1);
        system.addAcceleration(formula);
        const bodies = await system.toGpu();
        found.push([bodies.shader, (await bodies.record(1)).map((part) => part[1])]);
    }
    return found;"""
    plain, odd = js(
        script,
        "-k*x if x < 7 else x + 3/c; k=2, c=5",
        "-workgroup*x if x < 1e30 else x + 3e30/fn; workgroup=2, fn=1e-30",
    )
    assert plain == odd
    assert plain[1] == [0.75, -0.875]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("system.setMethod('rk4')", "a splitting method"),
        ("system.stopBeyond(9)", "a stop"),
        ("system.set('status', [2])", "some have stopped"),
        ("system.set('dt', [0.1, 0.2])", "their own time or dt"),
        ("system.setParameter(0, 'omega', [1, 2])", "a parameter for each body"),
        ("system = pose([1], [0], 1, 1, 'float64'); system.addForce('spring')", "float32"),
        ("system = pose([1, 2, 3, 4], [0, 0, 0, 0], 1, 4); system.addForce('spring')", "three dimensions"),
        (
            "system.setMethod('yoshida8'); "
            "system.addAcceleration(Array.from({length: 400}, (_, i) => `sin(${i}.5*x)`).join('+'))",
            "more than 20000 operations",
        ),
        ("system.resize(5e6)", "not 5000000"),
    ],
)
def test_what_a_gpu_cannot_step_is_refused_and_the_cpu_goes_on(js, change, cause):
    script = f"""let system = pose([1, 2], [0, 0], 0.1, 1);
    system.addForce("spring");
    {change};
    const message = await system.toGpu().catch(String);
    system.step();
    return [message, system.steps];"""
    message, steps = js(script)
    assert message.startswith("KickdriftError")
    assert cause in message
    assert steps == 1


def test_a_lost_device_is_an_error_and_the_next_system_gets_another(js):
    script = """const system = pose([1], [0], 0.5, 1);
    system.addForce("spring");
    const bodies = await system.toGpu();
    bodies.step();
    bodies.device.destroy();
    return [await bodies.copyTo(system).catch(String), system.time, await onGpu(system, 1)];"""
    assert js(script) == ["KickdriftError: WebGPU has lost its device", 0, [0.875, -0.46875]]


def test_its_strip_is_green_until_a_step_breaks_a_check(page):
    page.pause()
    page.until(lambda: page.strip(name="gpu-checks") != "starting")
    assert page.strip(name="gpu-checks") == "pass", page["gpu-checks"].text
    findings = page["gpu-findings"].text
    assert findings.count("ok\n") == 7
    for figure in ("2.022 2.01", "0.03243", "-0.04903", "0.016"):  # those of the CPU's float32
        assert figure in findings
    page.enter("spring-dt", "0.2")
    page.until(lambda: page.strip(name="gpu-checks") == "fail")
    assert "order 1" in page["gpu-checks"].text


def test_a_million_stars_are_drawn_and_have_no_digest(page):
    page.pause()
    few = page.lit_pixels()
    page.until(lambda: "Million" in page["presets"].text)
    page.preset("Million")
    page.until(lambda: page["count"].text == "1,000,000" and page.lit_pixels() != few)
    assert page["digest"].text == "none"
    assert not page["warnings"].text
    assert page.lit_pixels() > 100000
    assert page.lit_pixels(330, 330, 60, 60) == page.lit_pixels(0, 0, 60, 60) == 0  # from 3 to 16 kpc


def test_a_typed_formula_runs_there_and_the_cpu_takes_over_where_it_must(page, native, tmp_path):
    (tmp_path / "in.csv").write_text("x,y,vx,vy,k\n1,0,0,1,1\n2,0,0,1,3\n")
    page.pause()
    page["file"].send_keys(str(tmp_path / "in.csv"))
    page.until(lambda: "in.csv" in page["command"].text and ON_GPU in page["precision"].text)
    page.choose("precision", ON_GPU)
    page.choose("force", "potential")
    page.until(lambda: "--potential" in page["command"].text)
    page.enter("formula", "k*r^2/2; k=0.5")
    page["pause"].click()
    command, digest = page.pause_at("k*r^2")
    assert digest == "none"
    assert page.lit_pixels() == 8
    page.download("download", "result.csv")
    native(f"{command} -o native.csv")
    gpu, cpu = (
        [float(each) for row in (tmp_path / name).read_text().splitlines()[1:] for each in row.split(",")[:4]]
        for name in ("result.csv", "native.csv")
    )
    assert gpu == pytest.approx(cpu, abs=1e-4)

    page.enter("formula", "k*r^2/2; k=@k")
    page.until(lambda: "a parameter for each body, so the CPU goes on" in page["warnings"].text)
    assert page["digest"].text != "none"
    page.enter("formula", "r^2/2")
    page.until(lambda: page["digest"].text == "none")
    page["pause"].click()
    page.driver.execute_cdp_cmd("Browser.crashGpuProcess", {})
    page.until(lambda: "The GPU has failed, so the CPU goes on" in page["warnings"].text)
    (tmp_path / "start.csv").unlink()
    command, digest = page.pause_at("r^2/2")
    assert native(command)["digest"] == digest

"""The page, used as a reader would use it."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By


def test_the_download_is_under_a_megabyte(folder):
    sizes = {path.name: path.stat().st_size for path in folder.rglob("*") if path.is_file()}
    modules = [sizes.pop("kickdrift.wasm"), sizes.pop("kickdrift-fused.wasm")]
    assert sum(sizes.values()) + max(modules) < 1e6


def test_without_webgpu_none_of_it_is_offered(page):
    assert not page["gpu-checks"].is_displayed()
    assert "WebGPU" not in page["precision"].text
    assert "Million" not in page["presets"].text


def test_the_strip_is_green_until_a_method_breaks_a_check_and_then_stays_red(page):
    assert page.strip() == "pass"
    for method in ("position-verlet", "symplectic-euler-drift-first"):
        page.choose("spring-method", method)
        page.until(lambda method=method: f"{method}: fall" in page["findings"].text)
    page.enter("omega", "4")
    page.until(lambda: "0.02041" in page["findings"].text)  # the band is h/(2 - h), with h = ω·dt
    assert page.strip() == "pass"
    page.choose("spring-method", "euler")
    page.until(lambda: page.strip() == "fail")
    assert "euler: energy band" in page["checks"].text
    page.choose("spring-method", "symplectic-euler")
    page.until(lambda: "FAIL" not in page["findings"].text)
    assert page.strip() == "fail"


def test_the_springs_run_for_ten_seconds_and_restart(page):
    def explicit_error():
        return float(page["legend"].text.split("● euler")[1])

    page.preset("Dipole")
    page.driver.execute_script("arguments[0].scrollIntoView()", page["chart"])
    assert (
        page.until(lambda: (error := explicit_error()) > 10 and error) < 51
    )  # (1 + (ω·dt)²)¹⁰⁰⁰ - 1 is 50.4
    page.until(lambda: explicit_error() < 10)


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("Galaxy", "n=100000"),
        ("Planets", "gravity"),
        ("Section", "henon-heiles"),
        ("Dipole", "dipole"),
        ("Formula", "--potential"),
    ],
)
def test_a_preset_is_drawn_and_its_command_gives_its_digest(page, native, preset, words):
    page.preset(preset)
    command, digest = page.pause_at(words)
    assert native(command)["digest"] == digest
    assert not page["warnings"].text
    assert page.lit_pixels() > 50


@pytest.mark.parametrize(
    ("preset", "control", "value", "words"),
    [
        ("Galaxy", "halo_gm", "1.5", "halo_gm=1.5"),
        ("Planets", "dt", "-0.002", "--dt -0.002"),
        ("Planets", "method", "wisdom-holman", "wisdom-holman"),
        ("Section", "method", "adaptive", "--until"),
        ("Dipole", "precision", "compensated", "compensated"),
        ("Dipole", "force", "lorenz", "lorenz --method rk4"),
        ("Section", "force", "acceleration", "--acceleration"),
    ],
)
def test_after_a_change_the_run_goes_on_and_the_command_still_holds(
    page, native, preset, control, value, words
):
    page.pause()  # or the time that is shown could still be that of the run before
    page.preset(preset)
    page.until(lambda: page["time"].text == "0")
    page["pause"].click()
    page.until(lambda: page["time"].text != "0")
    (page.choose if page[control].tag_name == "select" else page.enter)(control, value)
    command, digest = page.pause_at(words)
    assert "--t0" in command
    assert native(command)["digest"] == digest


def test_a_step_that_is_too_long_is_shown_and_outlasts_its_cure(page, tmp_path):
    page.preset("Dipole")
    page.enter("dt", "0.2")
    page.until(lambda: "bodies have the status unresolved" in page["warnings"].text)
    page.enter("dt", "0.001")
    page.pause_at("--dt 0.001")
    assert "unresolved" in page["warnings"].text
    assert "unresolved" in (tmp_path / "start.csv").read_text()


def test_a_typed_formula_runs_and_a_bad_one_is_shown_as_text_with_its_place(page, native, tmp_path):
    (tmp_path / "in.csv").write_text("x,y,vx,vy,k\n1,0,0,1,1\n2,0,0,1,3\n")
    page["file"].send_keys(str(tmp_path / "in.csv"))
    page.until(lambda: "in.csv" in page["command"].text)
    page.choose("force", "potential")
    page.until(lambda: "--potential" in page["command"].text)
    for formula, message in [
        ("x^2 + <img src=x>", "at character 7 of the formula, '<img src=x>'"),
        ("k*x^2; k=@k, <img>", "at character 14 of the formula, '<img>'"),
    ]:
        page.enter("formula", formula)
        page.until(lambda message=message: message in page["problem"].text)
    assert not page.driver.find_elements(By.TAG_NAME, "img")
    time = page["time"].text
    page.until(lambda: page["time"].text != time)
    page.enter("formula", "-c + k*r^2/2; k=@k, c=2")
    command, digest = page.pause_at("k*r^2")
    assert not page["problem"].text
    assert native(command)["digest"] == digest


def test_a_body_that_a_file_had_stopped_stays_so_after_a_change(page, native, tmp_path):
    (tmp_path / "in.csv").write_text(
        "x,y,z,vx,vy,vz,t,status\n8,0,0,0,0.25,0,7,ok\n4,0,0,0,0.25,0,3,escaped\n"
    )
    page["file"].send_keys(str(tmp_path / "in.csv"))
    page.until(lambda: "in.csv" in page["command"].text)
    page.enter("dt", "0.125")
    command, digest = page.pause_at("--dt 0.125")
    page.download("download", "result.csv")
    assert (tmp_path / "result.csv").read_text().splitlines()[2] == "4,0,0,0,0.25,0,3,escaped"
    assert native(command)["digest"] == digest


def test_a_file_goes_in_and_comes_out_with_its_text_as_text(page, native, tmp_path):
    path = tmp_path / "-<img src=x> it's $(touch ran).csv"
    path.write_text("x,y,z,vx,vy,vz,name\n8,0,0,0,0.22,0,<b>Sun</b>\n4,0,1,0,0.2,0,=cmd()\n")
    page["file"].send_keys(str(path))
    command, digest = page.pause_at("touch ran")
    page.download("download", "result.csv")
    assert native(f"{command} --defuse-formulas -o native.csv")["digest"] == digest
    assert (tmp_path / "result.csv").read_text() == (tmp_path / "native.csv").read_text()
    assert path.name in page["caption"].text
    assert not page.driver.find_elements(By.TAG_NAME, "img")
    assert not (tmp_path / "ran").exists()


def test_a_bad_file_or_value_gets_a_message_and_the_run_goes_on(page):
    page.driver.execute_script(
        """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["x,vx\\n1,<i>fast</i>\\n"], "bad.csv"));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));"""
    )
    page.until(
        lambda: "bad.csv, line 2, column 2 (vx): '<i>fast</i>' is not a number" in page["problem"].text
    )
    for control, value, place, cause in [
        ("disc_b", "-1", "problem", "disc_b"),
        ("dt", "0,5", "problem", "'0,5' is not a number"),
        ("spring-dt", "0", "spring-problem", "dt is 0"),
    ]:
        page.enter(control, value)
        page.until(lambda place=place, cause=cause: cause in page[place].text)
    command, _ = page.pause_at("--generate disc:n=100000")
    assert "--dt 0.25" in command
    assert page.strip() == "pass"


def test_it_fits_a_phone_and_the_tab_key_reaches_every_control(page):
    phone = {"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    page.preset("Dipole")
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    overflow = page.driver.execute_script(
        "const all = document.documentElement; return all.scrollWidth - all.clientWidth"
    )
    page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert overflow == 0
    controls = page.driver.find_elements(By.CSS_SELECTOR, ":is(button, input, select):not([hidden])")
    page.driver.execute_script(
        "window.reached = []; document.onkeyup = ({target}) => reached.push(target); arguments[0].focus()",
        page["checks"],
    )
    ActionChains(page.driver).send_keys(Keys.TAB * (len(controls) + 1)).perform()
    assert set(controls) <= set(page.driver.execute_script("return reached"))

"""KICKDRIFT names the native command, and KICKDRIFT_SITE the folder that `make web` built."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from browser import chromium, serving


@pytest.fixture(scope="session")
def folder():
    return Path(os.environ["KICKDRIFT_SITE"])


@pytest.fixture(scope="session")
def site(folder):
    with serving(folder) as url:
        yield url


@pytest.fixture(scope="session")
def driver():
    with chromium() as driver:
        yield driver


@pytest.fixture(autouse=True)
def the_console_has_no_errors(driver):
    yield
    assert [entry["message"] for entry in driver.get_log("browser") if entry["level"] == "SEVERE"] == []


@pytest.fixture
def native(tmp_path):
    """Runs a line of shell in which `kickdrift` is the native command, and gives its summary."""

    def run(line):
        script = f'kickdrift() {{ "$KICKDRIFT" "$@" --json; }}; {line}'
        done = subprocess.run(
            ["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        if not done.stdout:
            raise RuntimeError(done.stderr)
        return json.loads(done.stdout)

    return run


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def __getitem__(self, name):
        return self.driver.find_element(By.CSS_SELECTOR, f"#{name}, [name={name}]")

    def until(self, holds):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: holds(), self["problem"].text)

    def strip(self, name="checks"):
        return self[name].get_attribute("data-state")

    def lit_pixels(self, left=0, top=0, width=720, height=720):
        script = """const {data} = arguments[0].getContext("2d").getImageData(...arguments[1]);
        return data.filter((value, i) => i % 4 === 0 && value > 20).length;"""
        return self.driver.execute_script(script, self["sky"], [left, top, width, height])

    def choose(self, name, option):
        Select(self[name]).select_by_visible_text(option)

    def enter(self, name, text):
        self[name].send_keys(Keys.CONTROL, "a", Keys.NULL, text, Keys.ENTER)

    def preset(self, name):
        button = self.driver.find_element(By.XPATH, f"//button[.='{name}']")
        button.send_keys(Keys.ENTER)
        self.until(lambda: button.get_attribute("aria-pressed") == "true")

    def download(self, button, name):
        self[button].click()
        self.until((self.downloads / name).exists)

    def pause(self):
        self["pause"].click()
        self.until(lambda: self["rate"].text == "paused")

    def pause_at(self, words):
        """Runs on until the command has the words and has moved, and gives it with its digest."""
        first = self.until(lambda: words in (command := self["command"].text) and command)
        self.until(lambda: self["command"].text != first)
        self.pause()
        if self["start"].is_displayed():
            self.download("start", "start.csv")
        return self["command"].text, self["digest"].text


@pytest.fixture
def page(driver, site, tmp_path):
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    driver.get(site)
    page = Page(driver, tmp_path)
    page.until(lambda: page["command"].text and page.strip() != "starting")
    yield page
    driver.get("about:blank")

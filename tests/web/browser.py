"""Headless Chromium, and a server for it on loopback. The benchmark uses these too."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any) -> None:
        pass


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def chromium(webgpu: bool = False) -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    # Its sandbox refuses to start as root. No name resolves, so a page that needs the network fails.
    for flag in ("headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1280,900"):
        options.add_argument(f"--{flag}")
    for flag in ("enable-unsafe-webgpu", "use-webgpu-adapter=swiftshader") if webgpu else ("disable-gpu",):
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    driver = webdriver.Chrome(service=Service("/usr/bin/chromedriver"), options=options)
    driver.set_script_timeout(300)
    return driver


def evaluate(driver: webdriver.Chrome, body: str, *values: Any) -> Any:
    """Runs the body of an async function, which has the values as `given`."""
    answer = driver.execute_async_script(
        f"""const given = [...arguments], done = given.pop();
        (async () => {{ {body} }})()
            .then((result) => done({{result}}), (error) => done({{error: `${{error}}`}}));""",
        *values,
    )
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer.get("result")

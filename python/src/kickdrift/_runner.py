"""Calls the library on a system or a job, and carries exceptions and warnings out of it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import c_void_p
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ._exceptions import Cancelled, warn
from ._library import decoded, listed
from ._progress import RESUME_WATCHER, Progress, Report, reporter, watcher


@dataclass
class Guard:
    lock: threading.Lock = field(default_factory=threading.Lock)
    running: bool = False
    failures: list[BaseException] = field(default_factory=list)

    def fail(self, failure: BaseException) -> None:
        """For Python code that the library calls: ends the run, which then raises the first such failure."""
        if not self.failures:
            self.failures.append(failure)


class Runner:
    def __init__(
        self, pointer: c_void_p, observe: Callable[..., None], warning: Callable[..., bytes]
    ) -> None:
        """observe, warning: the library's functions of those names, for what the pointer owns."""
        self.pointer, self._observe, self._warning = pointer, observe, warning
        self.guard = Guard()
        self.callbacks: list[object] = []  # which must outlive what the pointer owns
        self.warned: set[bytes] = set()

    def succeed(self, earlier: "Runner") -> None:
        """Prepares to own a system that comes from `earlier`."""
        self.warned = set(earlier.warned)
        if earlier.callbacks:  # it calls the same functions, which report to that guard
            self.guard, self.callbacks = earlier.guard, list(earlier.callbacks)

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:  # noqa: ANN401
        """Calls a function of the library on the pointer, from one thread at a time."""
        self._refuse_if_running()
        with self.guard.lock:
            return function(self.pointer, *arguments)

    def run(self, function: Callable[..., None], *arguments: object, progress: Progress = False) -> None:
        """The same for a function that evaluates forces, which may take long and call Python code."""
        self._refuse_if_running()
        with reporter(progress) as report:
            if self.callbacks:
                messages = self._run_on_a_thread(function, arguments, report)
            else:
                messages = self._run(function, arguments, report, [])
        for message in messages:
            if message not in self.warned:
                self.warned.add(message)
                warn(decoded(message))

    def _refuse_if_running(self) -> None:
        if self.guard.running:
            raise RuntimeError(
                "this System is in the middle of a run: until it ends, only cancel() is allowed"
            )

    def _run_on_a_thread(
        self, function: Callable[..., None], arguments: tuple[object, ...], report: Report | None
    ) -> list[bytes]:
        """On the main thread, Ctrl-C would be raised inside a callback, and be lost there."""
        interruptions: list[BaseException] = []
        with ThreadPoolExecutor(1) as worker:
            try:
                return worker.submit(self._run, function, arguments, report, interruptions).result()
            except BaseException as interruption:
                interruptions.append(interruption)
                raise

    def _run(
        self,
        function: Callable[..., None],
        arguments: tuple[object, ...],
        report: Report | None,
        failures: list[BaseException],
    ) -> list[bytes]:
        """Gives the library's warnings so far."""
        with self.guard.lock:
            watching = watcher(report, failures)
            next(watching)
            self._observe(self.pointer, RESUME_WATCHER, watching)
            try:
                self.guard.running, self.guard.failures = True, failures
                function(self.pointer, *arguments)
            except (Cancelled, ValueError):
                if not failures:
                    raise
            finally:
                self.guard.running, self.guard.failures = False, []
            if failures:
                raise failures[0]
            return (
                list(listed(partial(self._warning, self.pointer))) if self._warning(self.pointer, 0) else []
            )

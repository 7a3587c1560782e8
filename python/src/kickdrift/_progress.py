"""Reports a run's progress, and carries exceptions out of the library's observer."""

import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from types import GeneratorType

from ._library import BuildObserver, Observer, decoded, lib

Report = Callable[[float], object]
Progress = bool | Report

# ctypes swallows an exception in a callback, and Python raises KeyboardInterrupt on entering a function,
# before any `try` in it. A generator resumes inside its `try`, so the observer is `send` and the context
# is a generator.
RESUME_WATCHER = Observer(GeneratorType.send)


def _show_build(device: bytes, seconds: int) -> None:
    line = f"\rbuilding a kernel for {decoded(device)}: {seconds} s" if seconds else "\n"
    print(line, end="", file=sys.stderr, flush=True)


_BUILD_OBSERVER = BuildObserver(_show_build)  # the library keeps a pointer to it
lib.kdk_observe_builds(_BUILD_OBSERVER)


def watcher(report: Report | None, failures: list[BaseException]) -> Generator[bool, float, None]:
    """Takes the part of the run that is done, and yields whether to cancel."""
    try:
        while True:
            fraction = yield bool(failures)
            if report:
                report(fraction)
    except GeneratorExit:
        return
    except BaseException as failure:
        failures.append(failure)
    while True:
        yield True


@contextmanager
def reporter(progress: Progress) -> Iterator[Report | None]:
    if callable(progress):
        yield progress
    elif progress:
        from tqdm.auto import tqdm  # slow to import, and most runs show no bar

        with tqdm(total=1.0, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
            yield lambda fraction: bar.update(min(fraction, 1.0) - bar.n)
    else:
        yield None

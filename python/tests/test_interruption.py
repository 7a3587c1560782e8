"""Signals, progress, threads and fork. An endless run here fails by the watchdog, rather than hanging."""

import faulthandler
import gc
import multiprocessing
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kickdrift
from kickdrift import Cancelled, System, callback_force, integrate

FOREVER = 10**14
PATIENCE = 120


@pytest.fixture(autouse=True)
def watchdog():
    faulthandler.dump_traceback_later(PATIENCE, exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


@pytest.fixture
def interrupt_after():
    """Raises KeyboardInterrupt from a signal handler, as Ctrl-C does."""
    # Python itself drops an interrupt that lands in a callback of the collector, and JAX installs one.
    callbacks, gc.callbacks[:] = gc.callbacks[:], []
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield lambda seconds: signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)
    gc.callbacks[:] = callbacks


@pytest.mark.parametrize("forces", ["kepler", callback_force(np.negative)])
def test_ctrl_c_leaves_a_system_that_can_go_on(cloud, interrupt_after, forces):
    system = System(*cloud, forces=forces, dt=0.01)
    delays = [0.02]  # once, after the first report shows that the run is under way
    with pytest.raises(KeyboardInterrupt):
        system.step(FOREVER, progress=lambda _: delays and interrupt_after(delays.pop()))
    system.step(3)
    assert system.digest == integrate(*cloud, forces=forces, dt=0.01, steps=system.steps).digest


@pytest.mark.parametrize("progress", [False, abs])
def test_no_interrupt_is_lost_wherever_it_lands(cloud, interrupt_after, progress):
    def step_until_interrupted(delay):
        interrupt_after(delay)
        for _ in range(10**4):
            integrate(*cloud, forces="kepler", dt=0.01, steps=300, every=1, progress=progress)

    gc.collect()  # other tests' garbage has finalizers, in which Python itself drops an interrupt
    for delay in np.linspace(1e-4, 2e-3, 300):
        with pytest.raises(KeyboardInterrupt):
            step_until_interrupted(delay)


def test_an_exception_in_the_last_report_is_raised(system):
    with pytest.raises(ZeroDivisionError):
        system.step(1, progress=lambda _: 1 / 0)


def test_progress_rises_to_one(system, capsys):
    seen = []
    system.record(40, every=10, progress=seen.append)
    assert seen == [0.25, 0.5, 0.75, 1]
    system.step(10, progress=True)
    assert "100%" in capsys.readouterr().err


def test_another_thread_runs_and_may_only_cancel(system):
    started = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(system.step, FOREVER, progress=lambda _: started.set())
        started.wait()
        try:
            for use in (system.step, system.copy, lambda: system.digest):
                with pytest.raises(RuntimeError, match="middle of a run"):
                    use()
        finally:
            system.cancel()
        assert isinstance(run.exception(), Cancelled)
    steps = system.steps
    system.step()
    assert system.steps == steps + 1 > 1


def threaded_run(forces):
    return integrate(*kickdrift.generate("cloud", 20000), forces=forces, dt=0.01, steps=200, threads=2)


def test_a_pool_of_forked_workers():
    kepler = kickdrift.force("kepler", gm=1.1)
    expected = threaded_run(kepler)
    assert expected.threads_used == 2
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert [result.digest for result in pool.map(threaded_run, [kepler] * 2)] == [expected.digest] * 2


def test_a_system_that_had_threads_steps_in_a_forked_child():
    system = System(*kickdrift.generate("cloud", 20000), forces="kepler", dt=0.01, threads=2)
    system.step(200)
    context = multiprocessing.get_context("fork")
    answers = context.SimpleQueue()
    child = context.Process(target=lambda: (system.step(200), answers.put(system.digest)))
    child.start()
    child.join()
    assert child.exitcode == 0
    system.step(200)
    assert answers.get() == system.digest

import signal

import pytest

import kickdrift

# A shell's background job ignores SIGINT, and Python then leaves out its handler.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cloud():
    """37 bodies, which fill no whole number of lanes."""
    return kickdrift.generate("cloud", 37, seed=5)


@pytest.fixture
def system(cloud):
    return kickdrift.System(*cloud, forces="kepler", dt=0.01)

"""The kernels round as NumPy does, one operation at a time."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from kickdrift import kick, kick_drift, symplectic_euler


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("dt", [0.1, np.linspace(0.1, 0.2, 37)])
def test_against_numpy(cloud, dtype, order, dt):
    x, v = (part.astype(dtype, order) for part in cloud)
    a, h = -x, np.asarray(dt, dtype).reshape(-1, 1)
    expected_v = v + a * h
    expected_x = x + expected_v * h
    symplectic_euler(x, v, a, dt)
    assert_array_equal([x, v], [expected_x, expected_v])

    expected_v += a * (h / 2)
    expected_x += expected_v * h
    kick_drift(x, v, a, dt)
    kick(v, a, dt)
    assert_array_equal([x, v], [expected_x, expected_v + a * (h / 2)])


def test_refusals(cloud):
    x, v = cloud
    for arguments, message in [
        ((x.tolist(), v, x, 1), "in place"),
        ((np.broadcast_to(x, x.shape), v, x, 1), "writeable"),
        ((x, v, x[1:], 1), "shape"),
        ((x.astype("f4"), v, x, 1), "all float32 or all float64"),
        ((x, x, v, 1), "overlap"),
        ((x, v, -x, [1, 2]), "dt must be"),
    ]:
        with pytest.raises(ValueError, match=message):
            kick_drift(*arguments)

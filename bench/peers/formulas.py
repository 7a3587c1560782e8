"""The forces as a user writes them, for the peers that compile Python: JAX and numba."""

from collections.abc import Callable
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T", bound=Any)

DISC_GM, DISC_A, DISC_B = 0.306, 3.0, 0.28
BULGE_GM, BULGE_C = 0.0225, 1.0
HALO_GM, HALO_RS = 2.43, 15.62


def acceleration(law: str, maths: ModuleType) -> Callable[[T, T, T], tuple[T, T, T]]:
    """`maths` supplies sqrt and log."""
    sqrt, log = maths.sqrt, maths.log

    def kepler(x: T, y: T, z: T) -> tuple[T, T, T]:
        q = 1 / sqrt(x * x + y * y + z * z)
        k = -q * q * q
        return k * x, k * y, k * z

    def galaxy(x: T, y: T, z: T) -> tuple[T, T, T]:
        rho2, s = x * x + y * y, sqrt(z * z + DISC_B * DISC_B)
        r2, height = rho2 + z * z, DISC_A + s
        q, d = 1 / sqrt(r2), 1 / sqrt(rho2 + height * height)
        r, disc = r2 * q, DISC_GM * d * d * d
        halo = HALO_GM * q * q * (log(1 + r * (1 / HALO_RS)) - r / (r + HALO_RS))
        k = q * (BULGE_GM / ((r + BULGE_C) * (r + BULGE_C)) + halo)
        return -(disc + k) * x, -(disc + k) * y, -(disc * height / s + k) * z

    return {"kepler": kepler, "galaxy": galaxy}[law]

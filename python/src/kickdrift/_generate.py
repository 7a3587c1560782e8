"""Bodies to try things on."""

from ._arguments import UINT64, Floats, integer, text
from ._handle import Handle
from ._library import Field, lib


def generate(kind: str, n: int, *, seed: int = 1, first_index: int = 0) -> tuple[Floats, Floats]:
    """Gives x and v, float64 of shape (n, 3): a "disc" for `galaxy`, a "cloud" for `kepler` with gm = 1,
    or a "plummer" sphere with b = 1, which is in equilibrium if each body has gm = 1/n.

    Body i depends only on the seed and on first_index + i, on every machine.
    """
    bodies = Handle.create(integer("n", n, UINT64), 3, "float64")
    bodies.call(
        lib.kdk_system_generate,
        text("kind", kind),
        integer("seed", seed, UINT64),
        integer("first_index", first_index, UINT64),
    )
    return bodies.state(Field.POSITION).copy(), bodies.state(Field.VELOCITY).copy()

"""Steps many bodies through x'' = a(x, v, t), with the same bits on every machine.

`integrate` does a whole run; a `System` is stepped a frame at a time. libkickdrift does all the arithmetic,
and libkickdrift-io reads and writes the files.
"""

from ._callback import callback_force
from ._catalog import Method, backends, force_names, library_version, methods
from ._compile import CompileError, compile_force
from ._exceptions import Cancelled, KickdriftWarning
from ._force import Force, Parameter, force
from ._generate import generate
from ._integrate import describe, integrate
from ._jobs import resume, run
from ._kernels import kick, kick_drift, symplectic_euler
from ._read import Bodies, read
from ._result import Result
from ._system import System
from ._trajectory import Trajectory

__all__ = [
    "Bodies",
    "Cancelled",
    "CompileError",
    "Force",
    "KickdriftWarning",
    "Method",
    "Parameter",
    "Result",
    "System",
    "Trajectory",
    "backends",
    "callback_force",
    "compile_force",
    "describe",
    "force",
    "force_names",
    "generate",
    "integrate",
    "kick",
    "kick_drift",
    "library_version",
    "methods",
    "read",
    "resume",
    "run",
    "symplectic_euler",
]

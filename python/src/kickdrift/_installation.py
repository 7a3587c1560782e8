"""Finds the libraries and the law compiler: the wheel's own, or for a source tree the installed ones."""

import ctypes
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

HOW_TO_INSTALL = (
    "In the kickdrift source tree, run `pip install ./python`, which carries it, or `autoreconf -i && "
    "./configure && make && sudo make install`. If it is under a prefix of your own, add "
    "PREFIX/lib/pkgconfig to PKG_CONFIG_PATH."
)


def _bundle() -> Path | None:
    spec = importlib.util.find_spec("kickdrift_native")
    return Path(spec.origin).parent if spec and spec.origin else None


def _pkg_config_folder(variable: str) -> Path:
    command = ["pkg-config", f"--variable={variable}", "kickdrift"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode:
        raise FileNotFoundError("pkg-config does not know kickdrift")
    return Path(answer.stdout.rstrip("\n"))


def load_library(name: str, *, use_errno: bool = False) -> ctypes.CDLL:
    soname = f"{name}.1.dylib" if sys.platform == "darwin" else f"{name}.so.1"
    if bundle := _bundle():
        return ctypes.CDLL(str(bundle / "lib" / soname), use_errno=use_errno)
    try:
        return ctypes.CDLL(soname, use_errno=use_errno)
    except OSError as loader_error:
        try:
            return ctypes.CDLL(str(_pkg_config_folder("libdir") / soname), use_errno=use_errno)
        except OSError as error:
            raise ImportError(
                f"kickdrift needs the C library {name} ({loader_error}; {error}). {HOW_TO_INSTALL}"
            ) from None


def find_law_compiler() -> Path:
    bundle = _bundle()
    name = os.environ.get("KICKDRIFT_CC") or (str(bundle / "bin/kickdrift-cc") if bundle else "kickdrift-cc")
    if found := shutil.which(name):
        return Path(found)
    if name != "kickdrift-cc":
        raise FileNotFoundError(f"KICKDRIFT_CC is {name!r}, which is no program")
    try:
        return (_pkg_config_folder("bindir") / name).resolve(strict=True)
    except OSError as error:
        raise FileNotFoundError(f"kickdrift-cc is not on PATH ({error}). {HOW_TO_INSTALL}") from None

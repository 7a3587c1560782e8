"""Finds the installed libraries and the law compiler."""

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

HOW_TO_INSTALL = (
    "Install it from the kickdrift source tree with `autoreconf -i && ./configure && make && sudo make "
    "install`. If it is under a prefix of your own, add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH."
)


def _pkg_config_folder(variable: str) -> Path:
    command = ["pkg-config", f"--variable={variable}", "kickdrift"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode:
        raise FileNotFoundError("pkg-config does not know kickdrift")
    return Path(answer.stdout.rstrip("\n"))


def load_library(name: str, *, use_errno: bool = False) -> ctypes.CDLL:
    soname = f"{name}.so.1"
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
    name = os.environ.get("KICKDRIFT_CC") or "kickdrift-cc"
    if found := shutil.which(name):
        return Path(found)
    if name != "kickdrift-cc":
        raise FileNotFoundError(f"KICKDRIFT_CC is {name!r}, which is no program")
    try:
        return (_pkg_config_folder("bindir") / name).resolve(strict=True)
    except OSError as error:
        raise FileNotFoundError(f"kickdrift-cc is not on PATH ({error}). {HOW_TO_INSTALL}") from None

"""Finding the library and the law compiler."""

import ctypes
from pathlib import Path

import pytest

import kickdrift
from kickdrift import _installation


@pytest.fixture
def prefix(tmp_path, monkeypatch):
    """An empty prefix that only pkg-config could know, and a library name that the loader does not."""
    monkeypatch.setenv("PKG_CONFIG_LIBDIR", str(tmp_path))
    monkeypatch.delenv("PKG_CONFIG_PATH", raising=False)
    return tmp_path


def test_a_missing_library_says_how_to_install_it(prefix):
    with pytest.raises(ImportError, match=r"libkickdrift.*make install.*PKG_CONFIG_PATH"):
        _installation.load_library("libkickdrift-elsewhere")


def test_pkg_config_finds_what_the_loader_cannot(prefix):
    loaded = next(
        line for line in Path("/proc/self/maps").read_text().splitlines() if "libkickdrift.so" in line
    )
    (prefix / "libkickdrift-elsewhere.so.1").symlink_to(loaded.split(maxsplit=5)[5])
    (prefix / "kickdrift.pc").write_text(f"libdir={prefix}\nName: kickdrift\nDescription: -\nVersion: 1\n")
    version = _installation.load_library("libkickdrift-elsewhere").kdk_version
    version.restype = ctypes.c_char_p
    assert version().decode() == kickdrift.library_version()


def test_a_missing_compiler_is_named(monkeypatch):
    monkeypatch.setenv("KICKDRIFT_CC", "/nowhere/cc")
    with pytest.raises(FileNotFoundError, match="KICKDRIFT_CC is '/nowhere/cc'"):
        kickdrift.compile_force("")

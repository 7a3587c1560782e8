"""Hatchling's build hook. An sdist gets the C source, and a wheel what autotools builds of it."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ARCHIVE = "c-source.tar"  # whose times, unlike an sdist's own, keep make from running automake
IS_MACOS = sys.platform == "darwin"
PREFIX = "/a-prefix-with-room-to-spare"  # on macOS, the names that replace it must fit in its place
OPTIONS = [
    "--quiet",
    "--disable-static",
    "--with-hdf5",
    "--without-mpi",
    "--without-check",
    "--without-benchmark",
]


def need(packages: dict[str, str]) -> None:
    """Each program with its package. configure names the missing libraries."""
    missing = {program: package for program, package in packages.items() if not shutil.which(program)}
    if missing:
        cure = "run xcode-select --install, and brew install" if IS_MACOS else "on Debian, install"
        raise SystemExit(
            f"building kickdrift needs {', '.join(missing)}; {cure} {' '.join(missing.values())}"
        )


def run(*command: str | Path, folder: Path) -> None:
    if subprocess.run(command, cwd=folder, check=False).returncode:
        raise SystemExit(f"building kickdrift stopped at `{Path(command[0]).name}`, whose reason is above")


def make(*goals: str, folder: Path) -> None:
    jobs = (os.cpu_count() or 1) if IS_MACOS else len(os.sched_getaffinity(0))
    run("make", "-s", f"-j{jobs}", "V=0", "LIBTOOLFLAGS=--silent", *goals, folder=folder)


def copy_source(project: Path, scratch: Path) -> Path:
    """A clean tree, whatever has been built in the user's."""
    source, checkout = scratch / "source", project.parent
    if (project / ARCHIVE).exists():
        run("tar", "-xf", project / ARCHIVE, "--no-same-owner", folder=scratch)
        return source
    if not (checkout / "configure.ac").exists():
        raise SystemExit(f"{project} is not in kickdrift's source tree, whose C library the package carries")
    if not (checkout / "configure").exists():
        libtoolize = os.environ.setdefault("LIBTOOLIZE", "glibtoolize" if IS_MACOS else "libtoolize")
        need({"autoreconf": "autoconf", "automake": "automake", libtoolize: "libtool"})
        run("autoreconf", "--install", folder=checkout)
    configured = checkout if (checkout / "config.status").exists() else scratch
    if configured is scratch:
        run(checkout / "configure", *OPTIONS, folder=scratch)
    make("distdir", f"distdir={source}", folder=configured)
    return source


def sleef_library() -> Path:
    folder = subprocess.check_output(["pkg-config", "--variable=libdir", "sleef"], text=True)
    return Path(folder.strip(), "libsleef.3.dylib" if IS_MACOS else "libsleef.so.3")


def relocate(binary: Path, libraries: Path) -> None:
    """Strips it, and makes it find the bundle's libraries from its own place."""
    way = os.path.relpath(libraries, binary.parent)
    if not IS_MACOS:
        run("strip", "--strip-unneeded", binary, folder=libraries)
        run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{way}", binary, folder=libraries)
    elif not binary.name.startswith("libsleef"):  # which is there to link plugins with: Homebrew's is loaded
        run("strip", "-x", binary, folder=libraries)
        for name in (library.name for library in libraries.glob("libkickdrift*")):
            change = ("-change", f"{PREFIX}/lib/{name}", f"@loader_path/{way}/{name}")
            run("install_name_tool", *change, binary, folder=libraries)


def fill_bundle(build: Path, bundle: Path) -> None:
    """SLEEF keeps its name, which auditwheel would change, so that a plugin loads in any installation."""
    make("install", "relocatable/kickdrift-cc", f"DESTDIR={build}/stage", folder=build)
    installed, libraries = Path(f"{build}/stage{PREFIX}"), bundle / "lib"
    for folder in ("bin", "include", "lib/kickdrift-forces"):
        shutil.copytree(installed / folder, bundle / folder)
    for library in (*installed.glob("lib/*.1.dylib" if IS_MACOS else "lib/*.so.1"), sleef_library()):
        shutil.copy(library, libraries)
    shutil.copy(build / "relocatable" / "kickdrift-cc", bundle / "bin")
    for binary in (bundle / "bin" / "kickdrift", *filter(Path.is_file, libraries.rglob("*"))):
        relocate(binary, libraries)


class Bundle(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        need({"make": "make", "pkg-config": "pkg-config", "strip": "binutils"})
        if not (os.environ.get("CC") and os.environ.get("CXX")):
            need({"cc": "gcc", "c++": "g++"})
        self._scratch = tempfile.TemporaryDirectory()
        project, scratch = Path(self.root), Path(self._scratch.name)
        source = copy_source(project, scratch)
        if self.target_name == "sdist":
            run("tar", "-cf", ARCHIVE, source.name, folder=scratch)
            build_data["force_include"][str(scratch / ARCHIVE)] = ARCHIVE
            return
        build, bundle = source / "build", scratch / "kickdrift_native"
        build.mkdir()
        run("../configure", *OPTIONS, f"--prefix={PREFIX}", f"--libdir={PREFIX}/lib", folder=build)
        fill_bundle(build, bundle)
        shutil.copy(project / "bundle" / "kickdrift_native.py", bundle / "__init__.py")
        build_data["force_include"][str(bundle)] = bundle.name
        build_data["pure_python"] = False
        build_data["tag"] = f"py3-none-{re.sub('[-.]', '_', sysconfig.get_platform())}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()

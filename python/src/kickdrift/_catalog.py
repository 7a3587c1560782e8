"""What there is to choose from."""

import os
from dataclasses import dataclass

from ._library import NameVisitor, decoded, described, lib, listed


@dataclass(frozen=True)
class Method:
    """A way of stepping. `evaluations` counts those of the forces in one step.

    With an `adaptive` method each body chooses its own steps.
    """

    name: str
    aliases: tuple[str, ...]
    description: str
    source: str
    order: int
    evaluations: int
    symplectic: bool
    adaptive: bool = False


def methods() -> dict[str, Method]:
    """Every method, by name."""
    found = described(
        Method, lib.kdk_method_at, aliases=lambda names: tuple(decoded(names).replace(",", "").split())
    )
    return {method.name: method for method in found}


@dataclass(frozen=True)
class Setting:
    """A kdk_setting. What it lacks is empty."""

    key: str
    kind: str
    dimension: str
    needs: str
    value: str

    @property
    def choices(self) -> list[str]:
        return self.value.split("|") if "|" in self.value else []


# A system's, in the order in which they are applied.
SETTINGS = {setting.key: setting for setting in described(Setting, lib.kdk_setting_at)}


def backends() -> list[str]:
    """The backends that this CPU runs, from "scalar" to the widest."""
    return [decoded(name) for name in listed(lib.kdk_backend_name)]


@dataclass(frozen=True)
class Device:
    """An OpenCL device. `backend` is what selects it, and `unfit` is None or says why it cannot be used."""

    backend: str
    name: str
    platform: str
    unfit: str | None
    memory: int
    is_cpu: bool


def devices() -> list[Device]:
    """The OpenCL devices of this machine, GPUs first."""
    return described(Device, lib.kdk_device_at, unfit=lambda reason: reason and decoded(reason))


def force_names() -> list[str]:
    """The names that `force` can find, in alphabetical order."""
    found: list[bytes] = []
    # A built-in as the callback, since an exception in Python code there, such as Ctrl-C, would be lost.
    lib.kdk_force_list(NameVisitor(list.append), found)
    return [os.fsdecode(name) for name in found]


def library_version() -> str:
    """The release of libkickdrift, on which the bits depend."""
    return decoded(lib.kdk_version())

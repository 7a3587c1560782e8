"""Attributes that are worked out when they are read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from ._arguments import Doubles
from ._exceptions import Absent

T = TypeVar("T")


class ReadOnly(Generic[T]):
    """Its value is `read(owner, name)`, or by default `owner._read(name)`."""

    def __init__(self, doc: str | None = None, read: Callable[[Any, str], T] | None = None) -> None:
        self.__doc__, self._read = doc, read

    def __set_name__(self, kind: Any, name: str) -> None:  # noqa: ANN401
        self._name, self._value = name, self._read or kind._read

    def __get__(self, owner: object, kind: type) -> T:
        value: T = self if owner is None else self._value(owner, self._name)  # type: ignore[assignment]
        return value

    def __set__(self, owner: object, value: None) -> None:
        raise AttributeError(f"the {self._name} of a {type(owner).__name__} cannot be set")


class WithOutputs:
    """Makes an attribute of each output, such as `rmin`."""

    __slots__ = ()
    _output_names: Callable[[], Any]
    _output: Callable[[str], Doubles]

    def __getattr__(self, name: str) -> Doubles:
        if hasattr(type(self), name) or name.startswith("_"):
            # Python comes here after an `Absent` too, whose reason this raises again.
            absent: Doubles = object.__getattribute__(self, name)
            return absent
        if name in self._output_names():
            return self._output(name)
        raise Absent(
            f"this {type(self).__name__} has no {name}: beside its usual attributes it has only what is "
            "being tracked, and `error` after step halving or with `estimate_error`"
        )

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._output_names()})

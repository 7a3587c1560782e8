"""Arrays of the shape (systems, members, ...), which a job takes as one row for each member."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._arguments import plain_array
from ._force import Force
from ._quantities import joined
from ._read import is_from_a_file
from ._result import Result
from ._trajectory import Trajectory

Shape = tuple[int, int]
_OF_A_SYSTEM = ("dt", "t0", "until")
_PER_BODY = {"x", "v", "body_t", "dt", "status", "energy", "jacobian", "time_jacobian", "steps"}


def _in_rows(name: str, value: Any, shape: Shape) -> Any:  # noqa: ANN401
    value = joined(name, value)
    if not isinstance(value, np.ndarray | list | tuple) or not np.ndim(value):
        return value
    try:
        values = np.asanyarray(value)
        return np.broadcast_to(
            values[:, None] if name in _OF_A_SYSTEM and values.ndim == 1 else values, shape, subok=True
        ).ravel()
    except ValueError:
        raise ValueError(
            f"{name} has the shape {np.shape(value)}, and there are {shape[0]} systems of {shape[1]} members"
        ) from None


def _depth(x: object) -> int:
    """Of the first element alone, so that a ragged list gets its usual refusal."""
    return 1 + _depth(x[0]) if isinstance(x, list | tuple) and x else getattr(x, "ndim", 0)


def as_rows(x: Any, v: Any, given: dict[str, Any]) -> tuple[Any, Any, dict[str, Any], Shape | None]:  # noqa: ANN401
    """x, v and the keywords, with the systems' labels as a column; and the ensemble's shape, if x has one."""
    keywords, shape = dict(given), None
    columns = dict(keywords.get("extra_columns") or {})
    if (
        isinstance(x, np.ndarray | list | tuple)
        and not is_from_a_file(x)
        and _depth(x := joined("x", x)) == 3
    ):
        x = x if isinstance(x, np.ndarray) else plain_array("x", x)
        shape = x.shape[0], x.shape[1]
        if keywords.get("systems") is not None:
            raise ValueError("x has the shape (systems, members, dim) already, so leave `systems` out")
        if v is not None and np.shape(v := joined("v", v)) != x.shape:
            raise ValueError(f"v must have the shape {x.shape}, not {np.shape(v)}")
        x, v = (None if part is None else np.asanyarray(part).reshape(-1, x.shape[2]) for part in (x, v))
        columns = {name: _in_rows(f"the column {name}", values, shape) for name, values in columns.items()}
        keywords |= {
            key: _in_rows(key, keywords[key], shape)
            for key in (*_OF_A_SYSTEM, "stop_within")
            if key in keywords
        }
        keywords["systems"] = np.repeat(np.arange(shape[0]), shape[1])
    if not isinstance(keywords.get("systems"), str | None):
        if "system" in columns:
            raise ValueError(
                'the systems\' labels go into the column "system", so rename the one that you gave'
            )
        keywords |= {"systems": "system", "extra_columns": columns | {"system": keywords["systems"]}}
    return x, v, keywords, shape


def in_rows(force: Force, shape: Shape | None) -> Force:
    return (
        force._with({key: _in_rows(key, one, shape) for key, one in force.values.items()}) if shape else force
    )


class EnsembleResult(Result):
    """Its arrays start with the axes (systems, members), and `hit` counts members. Its tables have rows."""

    def __init__(self, rows: Result, shape: Shape) -> None:
        super().__init__(rows._system, rows._known, rows._result_units)
        self._rows, self._shape = rows, shape
        self._columns, self._table, self.plot = rows._columns, rows._table, rows.plot  # type: ignore[method-assign]

    def _shaped(self, values: Any, axis: int = 0) -> Any:  # noqa: ANN401
        if not isinstance(values, np.ndarray):
            return values
        return values.reshape(*values.shape[:axis], *self._shape, *values.shape[axis + 1 :])

    def _value(self, name: str) -> object:
        value: Any = self._rows._read(name)
        if name == "outputs":
            members = (
                {}
                if (hit := value.get("hit")) is None
                else {"hit": np.where(hit < 0, hit, hit % self._shape[1])}
            )
            return {key: self._shaped(one) for key, one in (value | members).items()}
        if isinstance(value, Trajectory):
            return replace(
                value,
                x=self._shaped(value.x, 1),
                _v=self._shaped(value._v, 1),
                _changes=self._shaped(value._changes, 1),
            )
        return self._shaped(value) if name in _PER_BODY else value

    def __reduce__(self) -> tuple[type[Result], tuple[object, ...]]:
        return EnsembleResult, (self._rows, self._shape)

    def __repr__(self) -> str:
        return repr(self._rows).replace(
            f"{len(self._rows.x)} bodies", "{} systems of {}".format(*self._shape)
        )

"""A result's columns as a table of astropy or pandas."""

from typing import Any

import numpy as np

from .._extras import optional
from .columns import Columns


def _flat(columns: Columns) -> Columns:
    return {name: np.asarray(values).flatten() for name, values in columns.items()}


def to_table(columns: Columns, units: dict[str, str], facts: dict[str, str]) -> Any:  # noqa: ANN401
    return optional("astropy.table", "to_table").QTable(_flat(columns), units=units, meta=facts, copy=False)


def to_pandas(columns: Columns, units: dict[str, str], facts: dict[str, str]) -> Any:  # noqa: ANN401
    table = optional("pandas", "to_pandas").DataFrame(_flat(columns), copy=False)
    table.attrs = facts | {"units": units}
    return table

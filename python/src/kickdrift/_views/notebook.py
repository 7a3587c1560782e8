"""A result in a few lines of HTML."""

from html import escape
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .columns import Columns

_MOST_ROWS = 10


def heading(name: str, values: NDArray[Any]) -> str:
    unit = str(getattr(values, "unit", ""))
    return f"{name} [{unit}]" if unit else name


def _row(tag: str, cells: list[object]) -> str:
    texts = (f"{cell:.6g}" if isinstance(cell, np.floating) else str(cell) for cell in cells)
    return f"<tr>{''.join(f'<{tag}>{escape(text)}</{tag}>' for text in texts)}</tr>"


def as_html(columns: Columns, title: str, frames: int | None, digest: str) -> str:
    count = len(columns["status"])
    half = _MOST_ROWS // 2
    bodies = range(count) if count <= _MOST_ROWS else [*range(half), *range(count - half, count)]
    rows = [_row("td", [body, *(np.asarray(values)[body] for values in columns.values())]) for body in bodies]
    if count > _MOST_ROWS:
        rows.insert(half, _row("td", ["…"] * (len(columns) + 1)))
    statuses = zip(*np.unique(columns["status"], return_counts=True), strict=True)
    facts = [title, ", ".join(f"{number} {status}" for status, number in statuses)]
    if frames is not None:
        facts.append(f"{frames} frames")
    header = _row("th", ["", *(heading(name, values) for name, values in columns.items())])
    return (
        f"<p>{escape('; '.join(facts))}; digest <code>{digest}</code></p>\n"
        f"<table><thead>{header}</thead><tbody>{''.join(rows)}</tbody></table>"
    )

"""The ratios as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from report import Row, ratio_text

COLOURS = {"float32": "#0072b2", "float64": "#e69f00", "compensated": "#009e73"}


def draw(rows: Sequence[Row], title: str, path: Path) -> None:
    figure = Figure(figsize=(9, 1.4 + 0.21 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for precision, colour in COLOURS.items():
        ratios = {place: row.ratio for place, row in enumerate(rows) if row.kickdrift_precision == precision}
        if ratios:
            lengths = [ratio - 1 for ratio in ratios.values()]
            bars = axes.barh(list(ratios), lengths, left=1, color=colour, label=f"kickdrift in {precision}")
            axes.bar_label(bars, list(map(ratio_text, ratios.values())), padding=3, fontsize=8)
    axes.set_yticks(
        range(len(rows)), [f"{row.task}: {row.peer} ({row.peer_precision})" for row in rows], fontsize=8
    )
    axes.axvline(1, color="black", linewidth=0.8)
    ends = [1, *(row.ratio for row in rows)]
    axes.set(xscale="log", xlim=(min(ends) / 2, max(ends) * 2), ylim=(len(rows), -1))
    axes.set_xlabel("kickdrift's speed over the peer's")
    figure.suptitle(title, fontsize=10)
    figure.legend(loc="outside lower center", ncols=len(COLOURS), frameon=False)
    figure.savefig(path, dpi=100)

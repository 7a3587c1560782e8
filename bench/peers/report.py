"""The results as rows, and as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from match import Match

LEGEND = """\
A ratio above 1 means that kickdrift is faster. The errors are the peer's, then kickdrift's: the worst body's
distance from kickdrift's float64 run of the same leapfrog, over the typical radius (for gravity, the same in
velocity). With adaptive steps they are the 99th percentile of the distance from the reference answer,
relative but for duffing and for the times of a section.
For a tree they are the rms relative error of the force.
Among planets and in the main belt, kickdrift's median is no larger either. For ensembles they are the median
over the systems, and kickdrift's 90th percentile is no larger either."""


@dataclass
class Row:
    task: str
    unit: str
    peer: str
    peer_precision: str
    peer_per_second: float
    peer_error: float
    kickdrift_precision: str
    kickdrift_per_second: float
    kickdrift_error: float
    ratio: float  # above 1 where kickdrift is faster


def rows_of(matches: Sequence[Match]) -> list[Row]:
    tasks = [match.task for match in matches]
    return [
        Row(
            match.task,
            match.unit,
            match.peer_name,
            match.peer.precision,
            match.work / match.peer.seconds,
            match.errors[0],
            ours.precision,
            match.work / ours.seconds,
            error,
            match.peer.seconds / ours.seconds,
        )
        for match in sorted(matches, key=lambda match: tasks.index(match.task))
        for ours, error in zip(match.ours, match.errors[1:], strict=True)
    ]


def ratio_text(ratio: float) -> str:
    return f"{ratio:.{2 if ratio < 10 else 0}f}\N{MULTIPLICATION SIGN}"


def _speed(per_second: float, unit: str) -> str:
    one = {"orbits": "an orbit", "body-years": "a body-year", "systems": "a system"}.get(unit)
    return f"{1e6 / per_second:.1f} µs {one}" if one else f"{per_second:.2e} {unit}/s"


def markdown(rows: Sequence[Row]) -> str:
    header = ["task", "peer", "its precision", "its speed", "kickdrift in", "its speed", "ratio", "errors"]
    lines = [header, ["---"] * len(header)] + [
        [
            row.task,
            row.peer,
            row.peer_precision,
            _speed(row.peer_per_second, row.unit),
            row.kickdrift_precision,
            _speed(row.kickdrift_per_second, row.unit),
            ratio_text(row.ratio),
            f"{row.peer_error:.1e}, {row.kickdrift_error:.1e}",
        ]
        for row in rows
    ]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    table = "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
    return f"{table}\n\n{LEGEND}"

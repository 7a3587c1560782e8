"""Times kickdrift in turn with its peers, on the same bodies. Start it through `run`."""

import argparse
import dataclasses
import importlib
import json
import platform
import re
import sys
from pathlib import Path

import kickdrift
from match import Match, pin, play
from report import markdown, rows_of

# Each module has a function `matches`, unless another is named, and is imported only if it is chosen.
MODULES = {
    "expert_loop": "expert_loop",
    "expert_numba": "expert_numba",
    "jax": "with_jax",
    "numba": "with_numba",
    "mathematicskit": "with_mathematicskit",
    "rebound": "with_rebound",
    "galpy": "with_galpy",
    "gala": "with_gala",
    "gravity": "gravity",
    "tree": "trees",
    "large_tree": "trees.million",
    "heyoka": "with_heyoka",
    "duffing": "with_heyoka.duffing",
    "dipole": "with_heyoka.dipole",
    "taylor": "taylor",
    "sections": "sections",
    "planets": "planets",
    "systems": "ensembles.planets",
    "scattering": "ensembles.scattering",
    "dop853": "dop853",
    "derivatives": "derivatives",
    "models": "models",
    "actions": "actions",
    "streams": "streams",
    "assist": "with_assist",
    "million": "million",
    "pyarrow": "with_pyarrow",
}


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="run BUILD_DIR", description="Times kickdrift in turn with its peers."
    )
    parser.add_argument(
        "--only",
        metavar="NAME,...",
        type=lambda names: names.split(","),
        default=list(MODULES),
        help=", ".join(MODULES),
    )
    parser.add_argument(
        "--rounds", metavar="N", type=int, default=16, help="turns for each program (default 16)"
    )
    parser.add_argument("--json", metavar="FILE", type=Path, help="write the figures here too")
    parser.add_argument("--chart", metavar="FILE.png", type=Path, help="draw the ratios")
    options = parser.parse_args()
    for name in options.only:
        if name not in MODULES:
            parser.error(f"unknown name {name!r}; choose from {', '.join(MODULES)}")
    if options.rounds < 1:
        parser.error("--rounds must be 1 or more")
    for path in filter(None, (options.json, options.chart)):
        if not path.parent.is_dir():
            parser.error(f"cannot write {path}: there is no folder {path.parent}")
    return options


def _machine() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    cpu = model[1] if model else platform.machine()
    release, backend = kickdrift.library_version(), kickdrift.backends()[-1]
    return f"kickdrift {release} with {backend} on {cpu}, one core unless said"


def main() -> None:
    options = _options()
    matches: list[Match] = []
    for name in dict.fromkeys(options.only):
        print(f"compiling and checking {name}", file=sys.stderr)
        pin()
        module, _, function = MODULES[name].partition(".")
        matches += getattr(importlib.import_module(module), function or "matches")()
    play(matches, options.rounds)

    rows = rows_of(matches)
    print(f"{_machine()}:\n\n{markdown(rows)}")
    if options.json:
        figures = {
            "machine": _machine(),
            "rounds": options.rounds,
            "rows": list(map(dataclasses.asdict, rows)),
        }
        options.json.write_text(json.dumps(figures, indent=2) + "\n")
    if options.chart:
        from chart import draw  # matplotlib is slow to import

        draw(rows, _machine(), options.chart)


if __name__ == "__main__":
    main()

"""What the parts of the benchmark share."""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from speed.measure import BUILD, SOURCE

HOME = BUILD / "bench-times"
CRULLER = BUILD / "bin" / "cruller"

Command = Sequence[str | Path]


class Ratio(NamedTuple):
    what: str
    value: float


class Outcome(NamedTuple):
    table: str
    summary: list[Ratio]  # For the page, which gets the table only where this is empty.


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float
    mebibytes: float


def choose(names: Iterable[str], patterns: list[str]) -> list[str]:
    """Those that start with one of the patterns, or all if there is none."""
    names = list(names)
    for pattern in patterns:
        if not any(name.startswith(pattern) for name in names):
            sys.exit(f"nothing starts with '{pattern}'; the names are: {' '.join(names)}")
    return [name for name in names if name.startswith(tuple(patterns) or "")]


def new_folder(name: str) -> Path:
    print(f"Measuring {name}", file=sys.stderr)
    folder = HOME / name
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "results").mkdir(parents=True)
    return folder


def run(command: Command, folder: Path, **settings: str) -> None:
    """Its standard error goes to `log` in the folder."""
    paths = {"PYTHONPATH": str(SOURCE / "bench"), "CRULLER_CACHE_DIR": str(folder / "cache")}
    environment = os.environ | paths | {"PYOPENCL_NO_CACHE": "1"} | settings
    with (folder / "log").open("w") as log:
        status = subprocess.call(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=log)
    if status:
        sys.exit(f"{(folder / 'log').read_text()}failed, in {folder}: {' '.join(map(str, command))}")


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cost_of(
    command: Command, folder: Path, runs: int, summarise: Callable[[list[float]], float] = statistics.median
) -> Cost:
    """GNU time starts the first run, which would otherwise inherit this process's peak memory."""
    walls, cpus = [], []
    for starter in [["time", "-f%M", "-o", "memory"]] + [[]] * (runs - 1):
        wall, cpu = time.perf_counter(), cpu_seconds()
        run([*starter, *command], folder)
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (cpu_seconds() - cpu))
    return Cost(summarise(walls), summarise(cpus), int((folder / "memory").read_text()) / 1024)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:.{1 if value >= 9.95 else 2}f}"


def least(what: str, gains: dict[str, float]) -> list[Ratio]:
    return [Ratio(f"{what} ({name})", gains[name]) for name in sorted(gains, key=gains.__getitem__)[:1]]


def mean(what: str, gains: dict[str, float]) -> list[Ratio]:
    return [Ratio(what, statistics.geometric_mean(gains.values()))] if gains else []

"""Runs a job under one driver, and reads what it cost."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Any

from .jobs import Job

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ["BUILD_DIR"]).resolve()
DEVICE = os.environ["DEVICE"]
HOME = BUILD / "bench-speed"
PEERS = HOME / "peers"
OWN_KERNELS = "(the driver's own)"
TIME_LIMIT_SECONDS = 1800

Counts = dict[str, Any]  # A line of the simulator's counts.


class JobError(Exception):
    pass


@dataclass(frozen=True)
class Launch:
    program: str  # The name of its source and options in the run's folder.
    pieces: list[Counts]  # A driver may split a launch.


def total(launches: list[Launch], count: str = "nanoseconds") -> int:
    return sum(piece[count] for launch in launches for piece in launch.pieces)


def parse_counts(lines: str) -> list[Counts]:
    return [json.loads(line) for line in lines.splitlines()]


class Run:
    """Everything that the GPU did for a job, by kernel. layer.c describes the files."""

    def __init__(self, job: Job, folder: Path) -> None:
        self.folder = folder
        self.kernels: dict[str, list[Launch]] = {}
        counts = (folder / "counts.jsonl").read_text()
        lines = [line.split("\t") for line in (folder / "launches.tsv").read_text().splitlines()]
        lines = list(dropwhile(lambda line: not re.match(job.first_kernel, line[0]), lines))
        position = int(lines[0][2]) if job.first_kernel else 0
        unclaimed = ""
        for name, program, start, end in lines:
            name = re.sub(r"_\d{3,}_.*", "", name)  # OpenVINO appends a number for each layer.
            pieces = parse_counts(counts[int(start) : int(end)])
            self.kernels.setdefault(name, []).append(Launch(program, pieces))
            unclaimed += counts[position : int(start)]
            position = int(end)
        for piece in parse_counts(unclaimed + counts[position:]):
            self.kernels.setdefault(OWN_KERNELS, []).append(Launch("", [piece]))

    def total(self, count: str = "nanoseconds") -> int:
        return sum(total(launches, count) for launches in self.kernels.values())


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def simulate(job: Job, tuning: str, driver: str, folder: Path, cache: Path) -> None:
    """`cache` is for the application and for the driver."""
    remove(folder)
    (folder / "results").mkdir(parents=True)
    (PEERS / "intel-cache").mkdir(parents=True, exist_ok=True)
    command = [str(BUILD / "bin" / "cruller"), "sim", "--device", DEVICE]
    command += [] if driver == "cruller" else ["--icd", f"{driver}.icd"]
    command += ["--counts", "counts.jsonl", "--profile", "profile.txt", "--"]
    command += [sys.executable, "-m", f"{__package__}.hosts.{job.host}", job.case, *tuning.split()]
    environment = os.environ | {
        "BUILD_DIR": str(BUILD),
        "OPENCL_LAYERS": str(BUILD / "lib" / "libspeed-layer.so"),
        "PYTHONPATH": str(SOURCE / "bench"),
        "XDG_CACHE_HOME": str(cache),
        "cl_cache_dir": str(PEERS / "intel-cache"),  # It saves IGC's time, and changes no code.
    }
    with (folder / "log").open("w") as log:
        try:
            subprocess.run(
                command, cwd=folder, env=environment, stdout=log, stderr=log, timeout=TIME_LIMIT_SECONDS, check=True
            )
        except subprocess.SubprocessError as error:
            raise JobError(f"it fails under the driver '{driver}': see {log.name}") from error
    if not (folder / "launches.tsv").exists():
        raise JobError(f"it launches nothing under the driver '{driver}': see {log.name}")


def conditions_of(job: Job) -> str:
    """A hash of what, besides the driver, decides the job's counts."""
    patterns = ["sim/timing/*.[ch]", "hw/timing.[ch]", "bench/speed/hosts/common.py", f"bench/speed/hosts/{job.host}.*"]
    patterns.append(f"bench/speed/{job.application}/*.cl")
    sources = b"".join(path.read_bytes() for pattern in patterns for path in sorted(SOURCE.glob(pattern)))
    return hashlib.sha256(sources).hexdigest()[:8]


def run_peer(job: Job, tuning: str, driver: str) -> Run:
    """A peer's run is kept, and so is its failure."""
    folder = PEERS / DEVICE / job.name / conditions_of(job) / driver / tuning
    outcome = folder / "outcome"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Several builds may share the folder.
        if not outcome.exists():
            try:
                simulate(job, tuning, driver, folder, folder / "cache")
                outcome.write_text("")
            except JobError as error:
                outcome.write_text(str(error))
    if failure := outcome.read_text():
        raise JobError(failure)
    return Run(job, folder)


def run_cruller(job: Job, tuning: str, is_first: bool) -> Run:
    """The first run starts with empty caches, and a later one with what the first has left."""
    home = HOME / DEVICE / job.name / tuning
    if is_first:
        remove(home)
    folder = home / ("first" if is_first else "warm")
    simulate(job, tuning, "cruller", folder, home / "cache")
    return Run(job, folder)

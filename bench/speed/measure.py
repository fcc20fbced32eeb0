"""Runs a job under one driver, and reads what it cost."""

import fcntl
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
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

Walker = dict[str, Any]  # A line of the simulator's counts.


class JobError(Exception):
    pass


def total(walkers: list[Walker], count: str = "nanoseconds") -> int:
    return sum(walker[count] for walker in walkers)


def read_launches(folder: Path) -> list[list[str]]:
    """layer.c describes the file."""
    return [line.split("\t") for line in (folder / "launches.tsv").read_text().splitlines()]


def read_walkers(folder: Path) -> list[Walker]:
    return [json.loads(line) for line in (folder / "counts.jsonl").read_text().splitlines()]


class Run:
    """Everything that the GPU did for a job, by kernel. A fused kernel has its parts' names, joined by '+'."""

    def __init__(self, job: Job, folder: Path) -> None:
        self.folder = folder
        self.kernels: dict[str, list[Walker]] = {}
        self.programs: dict[str, set[str]] = {}  # The names of a kernel's sources and options in the folder.
        for name, program, *_ in read_launches(folder):
            self.programs.setdefault(name, set()).add(program)
        has_begun = not job.first_kernel
        for line, walker in enumerate(read_walkers(folder)):
            parts = walker.get("kernel", "").split("+")
            is_own = not self.programs.keys() & parts
            has_begun |= not is_own and bool(re.match(job.first_kernel, parts[0]))
            # OpenVINO appends a number for each layer.
            name = OWN_KERNELS if is_own else "+".join(re.sub(r"_\d{3,}_.*", "", part) for part in parts)
            if has_begun:
                self.kernels.setdefault(name, []).append(walker | {"line": line})

    def total(self, count: str = "nanoseconds") -> int:
        return sum(total(walkers, count) for walkers in self.kernels.values())


def remove(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)


def simulate(job: Job, tuning: str, driver: str, folder: Path, cache: Path, settings: dict[str, str]) -> None:
    """`cache` is for the application and for the driver. `settings` go into the environment."""
    remove(folder)
    (folder / "results").mkdir(parents=True)
    (PEERS / "intel-cache").mkdir(parents=True, exist_ok=True)
    command = [str(BUILD / "bin" / "cruller"), "sim", "--device", DEVICE]
    command += [] if driver == "cruller" else ["--icd", f"{driver}.icd"]
    command += ["--", sys.executable, "-m", f"{__package__}.hosts.{job.host}", job.case, *tuning.split()]
    environment = (
        os.environ
        | settings
        | {
            "BUILD_DIR": str(BUILD),
            "OPENCL_LAYERS": str(BUILD / "lib" / "libspeed-layer.so"),
            "PYTHONPATH": str(SOURCE / "bench"),
            "XDG_CACHE_HOME": str(cache),
            "cl_cache_dir": str(PEERS / "intel-cache"),  # It saves IGC's time, and changes no code.
        }
    )
    with (folder / "log").open("w") as log:
        try:
            subprocess.run(
                command, cwd=folder, env=environment, stdout=log, stderr=log, timeout=TIME_LIMIT_SECONDS, check=True
            )
        except subprocess.SubprocessError as error:
            raise JobError(f"it fails under the driver '{driver}': see {log.name}") from error
    if not (folder / "launches.tsv").exists():
        raise JobError(f"it launches nothing under the driver '{driver}': see {log.name}")


def timed(folder: Path, with_profile: bool) -> dict[str, str]:
    profile = {"CRULLER_SIM_PROFILE": str(folder / "profile.txt")} if with_profile else {}
    return {"CRULLER_SIM_COUNTS": str(folder / "counts.jsonl")} | profile


def learn_names(job: Job, tuning: str, driver: str, folder: Path) -> dict[str, str]:
    """A peer does not name a walker's kernel. An untimed run of one launch at a time shows whose each code is."""
    log = folder / "codes"
    simulate(job, tuning, driver, folder, folder / "cache", {"CRULLER_SIM_CODES": str(log)})
    codes = log.read_text()
    launches = reversed(read_launches(folder))
    return {code: name for name, _, start, end in launches for code in codes[int(start) : int(end)].split()}


def time_peer(job: Job, tuning: str, driver: str, folder: Path) -> None:
    names = learn_names(job, tuning, driver, folder)
    simulate(job, tuning, driver, folder, folder / "cache", timed(folder, with_profile=driver == "intel"))
    walkers = [walker | {"kernel": names.get(walker["code_hash"], "")} for walker in read_walkers(folder)]
    if names.keys() - {walker["code_hash"] for walker in walkers}:
        raise JobError(f"its code under the driver '{driver}' differs from run to run")
    (folder / "counts.jsonl").write_text("".join(json.dumps(walker) + "\n" for walker in walkers))


def without_comments(source: Path) -> str:
    return "".join(re.sub(r"(?s)/\*.*?\*/", "", source.read_text()).split())


def conditions_of(job: Job) -> str:
    """A hash of what, besides the driver, decides the job's counts."""
    patterns = ["sim/timing/*.[ch]", "hw/timing.[ch]", "bench/speed/hosts/common.py", f"bench/speed/hosts/{job.host}.*"]
    patterns.append(f"bench/speed/{job.application}/*.cl")
    sources = "".join(without_comments(path) for pattern in patterns for path in sorted(SOURCE.glob(pattern)))
    return hashlib.sha256(sources.encode()).hexdigest()[:8]


def run_peer(job: Job, tuning: str, driver: str) -> Run:
    """A peer's run is kept, and so is its failure."""
    folder = PEERS / DEVICE / job.name / conditions_of(job) / driver / tuning
    outcome = folder / "outcome"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Several builds may share the folder.
        if not outcome.exists():
            try:
                time_peer(job, tuning, driver, folder)
                outcome.write_text("")
            except JobError as error:
                outcome.write_text(str(error))
    if failure := outcome.read_text():
        raise JobError(failure)
    return Run(job, folder)


def run_cruller(job: Job, tuning: str, kind: str, with_profile: bool) -> Run:
    """The run "first" starts with empty caches. "warm" and "unplanned" have what the ones before have left."""
    home = HOME / DEVICE / job.name / tuning
    if kind == "first":
        remove(home)
    folder = home / kind
    planning = {"CRULLER_PLANNING": "off"} if kind == "unplanned" else {}
    simulate(job, tuning, "cruller", folder, home / "cache", timed(folder, with_profile) | planning)
    return Run(job, folder)

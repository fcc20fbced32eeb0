"""Runs a workload under one driver, and reads what its kernels cost."""

import hashlib
import json
import os
import shutil
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from .workloads import Workload

SOURCE = Path(__file__).parents[2]
BUILD = Path(os.environ["BUILD_DIR"]).resolve()
HOME = BUILD / "bench-speed"
DRIVERS: dict[str, list[str]] = {"cruller": [], "intel": ["--icd", "intel.icd"]}
COUNTS = ("cycles", "nanoseconds", "instructions", "messages", "spill_bytes", "dram_bytes")
DRAM_BYTES_PER_CYCLE = 25
TIME_LIMIT_SECONDS = 1200


class WorkloadError(Exception):
    pass


class Launch(NamedTuple):
    work_items: int
    program: str
    counts: str  # Lines of JSON: a driver may split a launch.


class Cost:
    """The sum over all launches of one kernel."""

    def __init__(self, launches: list[Launch]) -> None:
        self.largest = max(launches, key=lambda launch: launch.work_items)
        self.programs = {launch.program for launch in launches}
        records = [json.loads(line) for launch in launches for line in launch.counts.splitlines()]
        self.widths = sorted({record["simd"] for record in records})
        self.counts: dict[str, int] = {count: sum(record[count] for record in records) for count in COUNTS}
        self.dram_use = self.counts["dram_bytes"] / (DRAM_BYTES_PER_CYCLE * self.counts["cycles"])
        self.stalls: Counter[str] = Counter()
        for record in records:
            self.stalls.update(record["stalls"])


def folder_of(workload: Workload, driver: str) -> Path:
    return HOME / driver / workload.name


def conditions_of(workload: Workload) -> str:
    """A hash of what, besides the driver, decides the workload's counts."""
    patterns = ("sim/timing/*.[ch]", "hw/timing.[ch]", "bench/speed/hosts/*.py", "bench/speed/plain/*.cl")
    sources = [path.read_bytes() for pattern in patterns for path in sorted(SOURCE.glob(pattern))]
    return hashlib.sha256(repr((workload.command, workload.environment, sources)).encode()).hexdigest()


def is_up_to_date(workload: Workload, driver: str) -> bool:
    stamp = folder_of(workload, driver) / "finished"
    return stamp.exists() and stamp.read_text() == conditions_of(workload)


def environment_of(workload: Workload) -> dict[str, str]:
    intel_cache = HOME / "intel-cache"
    intel_cache.mkdir(parents=True, exist_ok=True)
    return {
        **os.environ,
        **workload.environment,
        "OPENCL_LAYERS": str(BUILD / "lib" / "libspeed-layer.so"),
        "PYTHONPATH": str(SOURCE / "bench"),
        "PYOPENCL_NO_CACHE": "1",  # The layer needs each program's source.
        "CRULLER_CACHE_DIR": str(HOME / "cruller-cache"),
        "cl_cache_dir": str(intel_cache),
    }


def run(workload: Workload, driver: str) -> None:
    folder = folder_of(workload, driver)
    if folder.exists():
        shutil.rmtree(folder)
    (folder / "results").mkdir(parents=True)
    simulator = [
        str(BUILD / "bin" / "cruller"),
        "sim",
        "--timing",
        "--counts",
        "counts.jsonl",
        "--profile",
        "profile.txt",
    ]
    with (folder / "log").open("w") as log:
        try:
            subprocess.run(
                [*simulator, *DRIVERS[driver], "--", *workload.command],
                cwd=folder,
                env=environment_of(workload),
                stdout=log,
                stderr=log,
                timeout=TIME_LIMIT_SECONDS,
                check=True,
            )
        except subprocess.SubprocessError as error:
            raise WorkloadError(f"it fails under the driver '{driver}': see {log.name}") from error
    if not (folder / "launches.tsv").exists():
        raise WorkloadError(f"it launches nothing under the driver '{driver}': see {log.name}")
    (folder / "finished").write_text(conditions_of(workload))


def read_costs(workload: Workload, driver: str) -> dict[str, Cost]:
    """layer.c describes the files."""
    folder = folder_of(workload, driver)
    counts = (folder / "counts.jsonl").read_text()
    launches = defaultdict(list)
    for line in (folder / "launches.tsv").read_text().splitlines():
        name, program, work_items, start, end = line.split("\t")
        if start == end:
            raise WorkloadError(f"the simulator counted nothing for {name} under the driver '{driver}'")
        launches[name].append(Launch(int(work_items), program, counts[int(start) : int(end)]))
    return {name: Cost(each) for name, each in launches.items()}


def read_profiles(workload: Workload, driver: str) -> dict[str, str]:
    """Each launch's code with its stalls, by its first line, which is the launch's counts."""
    profiles = (folder_of(workload, driver) / "profile.txt").read_text().split("\n\n")
    return {profile.partition("\n")[0]: f"{profile}\n" for profile in profiles}

"""What OpenCL calls cost under Cruller and under Intel's driver. The operations are in host/."""

import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from speed.measure import BUILD
from speed.report import table

from .common import CRULLER, Outcome, Ratio, choose, figure, least, new_folder, run

DRIVERS: dict[str, list[str]] = {"cruller": [], "intel": ["--icd", "intel.icd"]}
PROGRAM = BUILD / "bench" / "times" / "host" / "host-cost"
TENFOLD = "-tenfold"
IN_SUMMARY = {"start", "build-first", "build-second", "cached-small", "launch-flush"}


class Operation(NamedTuple):
    name: str
    method: str
    description: str


class Sample(NamedTuple):
    host_ns: float
    mebibytes: float


def sample(operation: Operation, driver: str, folder: Path, *options: str) -> Sample:
    settings = {"CRULLER_SELFTEST": "on", "cl_cache_dir": str(folder / "results")}
    if operation.method == "once":
        settings = {"CRULLER_CACHE_MIB": "0"}
    run([CRULLER, "sim", *DRIVERS[driver], *options, "--", PROGRAM, operation.name], folder, **settings)
    nanoseconds, kibibytes = map(float, (folder / "log").read_text().split())
    return Sample(nanoseconds, kibibytes / 1024)


def median(samples: tuple[Sample, ...]) -> Sample:
    return Sample(*(statistics.median(column) for column in zip(*samples, strict=True)))


def warm_up(operation: Operation, driver: str, folder: Path) -> float:
    """Fills the caches, and returns the modelled nanoseconds of the GPU's part."""
    counts = folder / f"{driver}.counts"
    counts.touch()
    sample(operation, driver, folder, *(["--counts", str(counts)] if operation.method == "with-gpu" else []))
    return float(sum(json.loads(line)["nanoseconds"] for line in counts.read_text().splitlines()))


def duration(nanoseconds: float) -> str:
    unit = sum(nanoseconds >= limit for limit in (1e3, 1e6, 1e9))
    return f"{figure(nanoseconds / 1000**unit)} {('ns', 'µs', 'ms', 's')[unit]}"


def list_operations(are_growing: bool) -> dict[str, Operation]:
    listed = [Operation(*line.split(" ", 2)) for line in subprocess.check_output([PROGRAM], text=True).splitlines()]
    return {operation.name: operation for operation in listed if (operation.method == "growing") == are_growing}


def measure_crowds(patterns: list[str], runs: int) -> Outcome:
    """How the driver's time grows with the number of objects that are alive at once."""
    operations = list_operations(are_growing=True)
    rows = []
    for name in choose((name for name in operations if not name.endswith(TENFOLD)), patterns):
        folder = new_folder(f"crowds/{name}")
        few, many = (
            median(tuple(sample(operations[each], "cruller", folder) for _ in range(runs)))
            for each in (name, name + TENFOLD)
        )
        cells = (f"{duration(each.host_ns)}, {each.mebibytes:.0f} MiB" for each in (few, many))
        rows.append([operations[name].description, *cells, figure(many.host_ns / few.host_ns)])
    return Outcome(table(["Made, and then ended", "10,000", "100,000", "Ratio of times"], rows), [])


def measure(patterns: list[str], runs: int) -> Outcome:
    operations = list_operations(are_growing=False)
    if not warm_up(operations["launch-finish"]._replace(method="with-gpu"), "cruller", new_folder("calls")):
        sys.exit("the timing model gives a launch no time")
    rows, summary, others = [], [], {}
    for operation in map(operations.__getitem__, choose(operations, patterns)):
        folder = new_folder(f"calls/{operation.name}")
        gpu = [warm_up(operation, driver, folder) for driver in DRIVERS]
        is_repeated = operation.method in ("repeated", "with-gpu")
        turns = [[sample(operation, each, folder) for each in DRIVERS] for _ in range(runs * (1 if is_repeated else 3))]
        ours, intels = map(median, zip(*turns, strict=True))

        gain = (intels.host_ns + gpu[1]) / (ours.host_ns + gpu[0])
        cells = [
            duration(host.host_ns) + (f" + {duration(modelled)}" if modelled else "")
            for host, modelled in zip((ours, intels), gpu, strict=True)
        ]
        rows.append([operation.description, figure(gain), *cells])
        if operation.name in IN_SUMMARY:
            summary.append(Ratio(operation.description, gain))
        else:
            others[operation.description] = gain
        if operation.name == "start":
            summary.append(Ratio("The same: peak memory", intels.mebibytes / ours.mebibytes))
            sizes = (f"{figure(each.mebibytes)} MiB" for each in (ours, intels))
            rows.append([summary[-1].what, figure(summary[-1].value), *sizes])
    return Outcome(
        table(["Operation", "Gain", "Cruller", "Intel"], rows),
        summary + least(f"{len(others)} other calls: the least gain", others),
    )

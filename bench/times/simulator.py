"""Kernels on the simulator, without its timing model, and under Oclgrind: plainly, and with the checks of both."""

import os
import sys
from pathlib import Path

from speed.compare import Tolerance, differences
from speed.jobs import JOBS
from speed.report import table

from .common import CRULLER, Command, Outcome, choose, figure, least, mean, new_folder, run

# These are made to strain the compiler, and are no ordinary work for a simulator.
STRAINS = ("functions", "large_state")
TOLERANCES = {job.case: job.tolerance for job in JOBS if job.application == "plain" and job.case not in STRAINS}

# Hardware weighs texels in steps of 1/256, and Oclgrind exactly.
TOLERANCES["images"] = Tolerance(0.01)


def launch_all(runner: Command, file: str, folder: Path) -> dict[str, float]:
    one_core = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    run([*one_core, *runner, sys.executable, "-m", "times.launches", file], folder)
    lines = (folder / "seconds.tsv").read_text().splitlines()
    return {name: 1000 * float(seconds) for name, seconds in map(str.split, lines)}


def compare(
    part: str, patterns: list[str], our_options: Command, their_options: Command
) -> tuple[str, dict[str, float]]:
    rows, gains = [], {}
    for file in choose(TOLERANCES, patterns):
        folders = [new_folder(f"{part}/{file}/{runner}") for runner in ("cruller", "oclgrind")]
        ours = launch_all([CRULLER, "sim", *our_options, "--"], file, folders[0])
        theirs = launch_all(["oclgrind", "--num-threads", "1", *their_options], file, folders[1])
        if problems := differences(folders[0] / "results", folders[1] / "results", "", TOLERANCES[file]):
            sys.exit("\n".join(f"{file}: {problem}" for problem in problems))
        for name in ours:
            gains[name] = theirs[name] / ours[name]
            rows.append([f"{file}/{name}", *map(figure, (gains[name], ours[name], theirs[name]))])
    return table(["Kernel", "Gain", "Simulator, ms", "Oclgrind, ms"], rows), gains


def measure(patterns: list[str], _runs: int) -> Outcome:
    rows, gains = compare("simulator", patterns, [], [])
    return Outcome(
        rows,
        mean(f"Simulate {len(gains)} kernels, beside Oclgrind: the mean", gains) + least("The least gain", gains),
    )


def measure_checks(patterns: list[str], _runs: int) -> Outcome:
    os.environ["LEFT_OUT"] = "trace_spheres nbody"  # Oclgrind's checks crash on them.
    rows, gains = compare("checker", patterns, ["--check"], ["--data-races", "--uninitialized"])
    return Outcome(
        rows,
        mean(f"Check {len(gains)} kernels, beside Oclgrind: the mean", gains) + least("The least gain", gains),
    )

"""Compares the modelled GPU time of whole jobs under Cruller and under Intel's driver."""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from .jobs import JOBS, Job
from .measure import DEVICE, HOME, OWN_KERNELS, SOURCE, JobError, Run, remove
from .outcome import Outcome, run_job
from .report import application_table, job_table, kernel_table, rewrite_sections

KERNELS = HOME / "kernels"


def parse_arguments() -> argparse.Namespace:
    names = ", ".join(job.name for job in JOBS)
    parser = argparse.ArgumentParser("bench/speed/run", description=__doc__, epilog=f"Jobs: {names}.")
    parser.add_argument("patterns", nargs="*", metavar="JOB", help="run those whose name holds this text")
    parser.add_argument("--once", action="store_true", help="leave out Cruller's warm and unplanned runs")
    parser.add_argument("--report", action="store_true", help="also run rusticl, and update docs/speed.md")
    arguments = parser.parse_args()
    if arguments.report and (arguments.patterns or arguments.once or DEVICE != "skl"):
        parser.error("--report is for all runs of all jobs on skl")
    for pattern in arguments.patterns:
        if not any(pattern in job.name for job in JOBS):
            parser.error(f"no job has '{pattern}' in its name; they are {names}")
    return arguments


def choose(patterns: list[str]) -> list[Job]:
    if not patterns:
        return [job for job in JOBS if job.is_third_party]
    return [job for job in JOBS if any(pattern in job.name for pattern in patterns)]


def keep_code(outcome: Outcome, driver: str, run: Run) -> None:
    """For each chief kernel, the profile of its longest walker, and its sources unless it came as a binary."""
    profiles = (run.folder / "profile.txt").read_text().split("\n\n")
    for name in set(outcome.chief_kernels()) & run.kernels.keys() - {OWN_KERNELS}:
        folder = KERNELS / outcome.job.name / name
        folder.mkdir(parents=True, exist_ok=True)
        longest = max(run.kernels[name], key=lambda walker: int(walker["nanoseconds"]))
        (folder / f"{driver}.txt").write_text(profiles[longest["line"]] + "\n")
        for number, program in enumerate(sorted(run.programs.get(longest["kernel"], ()))):
            if (run.folder / f"{program}.cl").stat().st_size:
                for suffix in ("cl", "options"):
                    shutil.copy(run.folder / f"{program}.{suffix}", folder / f"program{number or ''}.{suffix}")


def benchmark(job: Job, arguments: argparse.Namespace) -> Outcome | None:
    try:
        outcome = run_job(job, is_once=arguments.once, with_rusticl=arguments.report)
    except JobError as error:
        print(f"FAILED {job.name}: {error}\n", end="", file=sys.stderr)
        return None
    print(f"{job.name}: {outcome.ratio():.2f}\n", end="", file=sys.stderr)
    remove(KERNELS / job.name)
    for driver, run in ("intel", outcome.intels), ("cruller", outcome.by_kernel):
        keep_code(outcome, driver, run)
    return outcome


def main() -> None:
    arguments = parse_arguments()
    jobs = choose(arguments.patterns)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = [outcome for outcome in pool.map(lambda job: benchmark(job, arguments), jobs) if outcome]
    if outcomes:
        model = "The model" if outcomes[0].ours.total("calibrated") else "An uncalibrated model"
        print(f"{model} of {DEVICE}. A pair is Cruller / Intel. A ratio is the peer's figure over Cruller's.")
        print(kernel_table(outcomes), job_table(outcomes), application_table(outcomes), sep="\n\n", end="\n\n")
        print(f"Source, options and both compilers' code: {KERNELS}/JOB/KERNEL/")
    if len(outcomes) < len(jobs):
        sys.exit(f"{len(jobs) - len(outcomes)} of {len(jobs)} jobs failed, and are in no figure")
    if arguments.report:
        sections = {"applications": application_table(outcomes), "jobs": job_table(outcomes)}
        rewrite_sections(SOURCE / "docs" / "speed.md", sections)


main()

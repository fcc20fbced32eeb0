"""Compares the speed of Cruller's code and Intel's on the simulator's timing model."""

import argparse
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from .chart import chart
from .compare import differences
from .kernels import Kernel, kernels_of
from .measure import HOME, SOURCE, WorkloadError, folder_of, is_up_to_date, read_profiles, run
from .report import kernel_table, rewrite_sections, summary_table
from .workloads import WORKLOADS, Workload


def parse_arguments() -> argparse.Namespace:
    names = ", ".join(workload.name for workload in WORKLOADS)
    parser = argparse.ArgumentParser("bench/speed/run", description=__doc__, epilog=f"Workloads: {names}.")
    parser.add_argument("patterns", nargs="*", metavar="WORKLOAD", help="run those whose name holds this text")
    parser.add_argument("-k", "--keep-intel", action="store_true", help="reuse Intel's runs if up to date")
    parser.add_argument("--report", action="store_true", help="also show the kernels set aside; update docs/speed.*")
    arguments = parser.parse_args()
    if arguments.report and arguments.patterns:
        parser.error("--report needs all workloads")
    for pattern in arguments.patterns:
        if not any(pattern in workload.name for workload in WORKLOADS):
            parser.error(f"no workload has '{pattern}' in its name; they are {names}")
    return arguments


def keep_code(workload: Workload, kernels: list[Kernel]) -> None:
    """Each kernel's source, and the code of its largest launch from both compilers."""
    our_profiles, intels_profiles = read_profiles(workload, "cruller"), read_profiles(workload, "intel")
    for kernel in kernels:
        folder = HOME / "kernels" / kernel.name
        folder.mkdir(parents=True, exist_ok=True)
        for suffix in ("cl", "options"):
            source = folder_of(workload, "cruller") / f"{kernel.ours.largest.program}.{suffix}"
            shutil.copy(source, folder / f"program.{suffix}")
        (folder / "cruller.txt").write_text(our_profiles[kernel.ours.largest.counts.splitlines()[0]])
        (folder / "intel.txt").write_text(intels_profiles[kernel.intels.largest.counts.splitlines()[0]])


def benchmark(workload: Workload, keep_intel: bool) -> tuple[list[Kernel], list[str]]:
    """Returns the workload's kernels, and what went wrong. Wrong results have no speed."""
    print(f"Running {workload.name}\n", end="", file=sys.stderr)
    try:
        if not (keep_intel and is_up_to_date(workload, "intel")):
            run(workload, "intel")
        run(workload, "cruller")
        kernels = kernels_of(workload)
    except WorkloadError as error:
        return [], [f"{workload.name}: {error}"]
    keep_code(workload, [kernel for kernel in kernels if not kernel.is_set_aside])
    ours, intels = (folder_of(workload, driver) / "results" for driver in ("cruller", "intel"))
    problems = [
        f"{workload.name}: {line}" for line in differences(ours, intels, workload.kernel_prefix, workload.tolerance)
    ]
    return [] if problems else kernels, problems


def write_docs(kernels: list[Kernel]) -> None:
    page = SOURCE / "docs" / "speed.md"
    rewrite_sections(page, {"summary": summary_table(kernels), "kernels": kernel_table(kernels)})
    page.with_suffix(".svg").write_text(chart(kernels))


def main() -> None:
    arguments = parse_arguments()
    chosen = [each for each in WORKLOADS if any(pattern in each.name for pattern in arguments.patterns or [""])]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda workload: benchmark(workload, arguments.keep_intel), chosen))

    shown = [kernel for kernels, _ in outcomes for kernel in kernels if arguments.report or not kernel.is_set_aside]
    if shown:
        print("Each pair is Cruller / Intel. A ratio is Intel's figure over Cruller's.\n")
        print(kernel_table(sorted(shown, key=Kernel.ratio, reverse=True), with_stalls=True), end="\n\n")
        print(summary_table(shown))
        print(f"\nSource, options and both compilers' code: {HOME}/kernels/WORKLOAD/KERNEL/")
    if problems := [problem for _, problems in outcomes for problem in problems]:
        sys.exit("\n".join(f"FAILED {problem}" for problem in problems))
    if not shown:
        print("All kernels of these workloads are set aside. Their results agree.")
    if arguments.report:
        write_docs(shown)


main()

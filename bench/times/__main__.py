"""Times the compiler, the driver and the simulator beside Intel's and Oclgrind."""

import argparse
import os
import re
from pathlib import Path

from speed.measure import SOURCE
from speed.report import rewrite_sections, table

from . import calls, compiling, growth, layers, simulator
from .common import Ratio, figure

PARTS = {
    "compiling": compiling.measure,
    "layers": layers.measure,
    "calls": calls.measure,
    "crowds": calls.measure_crowds,
    "growth": growth.measure,
    "simulator": simulator.measure,
    "checker": simulator.measure_checks,
}
ON_REQUEST = {"checker"}  # Oclgrind takes minutes over it.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("bench/times/run", description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS, help=f"default: all but {', '.join(ON_REQUEST)}")
    parser.add_argument("patterns", nargs="*", metavar="NAME", help="only the rows whose names start so")
    parser.add_argument("--runs", type=int, default=3, help="how many runs a figure is taken from (default: 3)")
    parser.add_argument("--report", action="store_true", help="also rewrite the tables of docs/benchmarks.md")
    arguments = parser.parse_args()
    if arguments.report and arguments.patterns:
        parser.error("--report needs all rows of a part")
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    return arguments


def machine() -> str:
    model = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    return f"Measured on {len(os.sched_getaffinity(0))} cores of an {model}."


def summary_table(ratios: list[Ratio]) -> str:
    return table(["What", "Ratio"], [[what, figure(value)] for what, value in ratios])


def main() -> None:
    arguments = parse_arguments()
    for part in [arguments.part] if arguments.part else [part for part in PARTS if part not in ON_REQUEST]:
        outcome = PARTS[part](arguments.patterns, arguments.runs)
        tables = [outcome.table, *([summary_table(outcome.summary)] if outcome.summary else [])]
        print("", *tables, machine(), sep="\n\n", flush=True)
        if arguments.report:
            rewrite_sections(SOURCE / "docs" / "benchmarks.md", {part: f"{tables[-1]}\n\n{machine()}"})


main()

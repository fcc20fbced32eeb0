"""Times kernels on the simulator, without its timing model, and under Oclgrind."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

from speed.compare import Tolerance, differences
from speed.measure import BUILD, SOURCE
from speed.workloads import WORKLOADS

HOME = BUILD / "bench-simulator"
RUNNERS = {"cruller": [str(BUILD / "bin" / "cruller"), "sim", "--"], "oclgrind": ["oclgrind", "--num-threads", "1"]}

# Hardware weighs texels in steps of 1/256, and Oclgrind exactly.
TOLERANCES = {each.name.removeprefix("plain-"): each.tolerance for each in WORKLOADS if each.name.startswith("plain-")}
TOLERANCES["images"] = Tolerance(0.01)


def run(runner: str, file: str) -> None:
    folder = HOME / runner / file
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "results").mkdir(parents=True)
    environment = {**os.environ, "PYTHONPATH": str(SOURCE / "bench"), "PYOPENCL_NO_CACHE": "1"}
    command = [*RUNNERS[runner], sys.executable, "-m", "simulator.host", file]
    if subprocess.run(command, cwd=folder, env=environment, check=False).returncode:
        sys.exit(f"{file} fails under {runner}")
    (folder / "finished").touch()


def read_seconds(folder: Path) -> dict[str, float]:
    return {name: float(seconds) for name, seconds in map(str.split, (folder / "seconds.tsv").read_text().splitlines())}


def main() -> None:
    parser = argparse.ArgumentParser("bench/simulator/run", description=__doc__)
    parser.add_argument("files", nargs="*", metavar="FILE", help=f"some of: {', '.join(TOLERANCES)}")
    parser.add_argument("-k", "--keep-oclgrind", action="store_true", help="reuse Oclgrind's runs, which take minutes")
    arguments = parser.parse_args()
    if unknown := set(arguments.files) - TOLERANCES.keys():
        parser.error(f"there is no file '{unknown.pop()}'")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})

    ratios: dict[str, float] = {}
    print(f"{'Kernel':28}{'Oclgrind, ms':>14}{'Simulator, ms':>15}{'Ratio':>8}")
    for file in arguments.files or TOLERANCES:
        ours, theirs = HOME / "cruller" / file, HOME / "oclgrind" / file
        if not (arguments.keep_oclgrind and (theirs / "finished").exists()):
            run("oclgrind", file)
        run("cruller", file)
        if problems := differences(ours / "results", theirs / "results", "", TOLERANCES[file]):
            sys.exit("\n".join(f"{file}: {problem}" for problem in problems))
        slow = read_seconds(theirs)
        for name, seconds in read_seconds(ours).items():
            ratio = ratios[name] = slow[name] / seconds
            print(f"{file + '/' + name:28}{1000 * slow[name]:14.0f}{1000 * seconds:15.2f}{ratio:8.0f}", flush=True)
    worst = min(ratios, key=ratios.__getitem__)
    mean = statistics.geometric_mean(ratios.values())
    print(f"\n{len(ratios)} kernels: {mean:.0f} times as fast (geometric mean); least {ratios[worst]:.0f}, {worst}")


main()

"""The layers that examples/network generates, compiled by Cruller and by Intel's `ocloc`."""

import re
import statistics
from pathlib import Path

from speed.measure import BUILD, SOURCE
from speed.report import table

from .common import CRULLER, Outcome, choose, cost_of, figure, least, new_folder, run

# The programs are short, so it takes more runs to steady a median.
REPEATS = 5


def build_example() -> Path:
    folder = new_folder("layers")
    script = 'source "$1" && build_network_example "$PWD" && cd network && ./network --save'
    run(["bash", "-ec", script, "-", SOURCE / "scripts/lib/network.sh"], folder, BUILD_DIR=str(BUILD))
    return folder / "network"


def call_times(folder: Path, runs: int) -> dict[str, float]:
    """As the example prints them. After its first run the driver has a cache, and leaves the compiler cold."""
    times: dict[str, list[float]] = {}
    for _ in range(runs + 1):
        run([CRULLER, "sim", "--", "sh", "-c", "./network >&2"], folder, LD_LIBRARY_PATH=str(BUILD / "lib"))
        for name, milliseconds in re.findall(r"(?m)^(\w+)\(.* compiled in (\S+) ms", (folder / "log").read_text()):
            times.setdefault(name, []).append(float(milliseconds))
    return {name: statistics.median(values[1:]) for name, values in times.items()}


def translate(name: str, folder: Path) -> None:
    """Intel's compiler is on an older LLVM, so it gets the same instructions as SPIR-V, by way of LLVM 15."""
    text = folder / f"{name}.ll"
    run(["llvm-dis-19", f"{name}.bc"], folder)
    text.write_text(re.sub(r"(?m) memory\(none\)|^target datalayout.*", "", text.read_text()))
    run(["clang-15", "-target", "spir64", "-Xclang", "-opaque-pointers", "-c", "-emit-llvm", text, "-o15.bc"], folder)
    run(["llvm-spirv-15", "15.bc", "-o", f"{name}.spv"], folder)


def measure(patterns: list[str], runs: int) -> Outcome:
    folder, runs = build_example(), runs * REPEATS
    calls = call_times(folder, runs)
    rows, call_gains, command_gains = [], {}, {}
    for name in choose(calls, patterns):
        translate(name, folder)
        ours = cost_of([CRULLER, "compile", "-d", "skl", f"{name}.bc"], folder, runs).wall_ms
        intels = cost_of(
            ["ocloc", "-q", "-device", "skl", "-spirv_input", "-file", f"{name}.spv"], folder, runs
        ).wall_ms
        call_gains[name], command_gains[name] = intels / calls[name], intels / ours
        rows.append([name, *map(figure, [calls[name], ours, intels])])
    return Outcome(
        table(["Layer", "`cruller_compile`, ms", "`cruller compile`, ms", "`ocloc`, ms"], rows),
        [
            *least("Compile a layer through the C API: the least gain", call_gains),
            *least("The same with the command", command_gains),
        ],
    )

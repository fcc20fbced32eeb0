"""Compiles generated programs of growing size. docs/benchmarks.md has the method."""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

CRULLER = Path(os.environ.get("BUILD_DIR", "build")) / "bin" / "cruller"
RUNS = 3


def kernel(statements: Iterable[str], name: str = "k") -> str:
    body = "\n".join(statements)
    return f"""kernel void {name}(global float *p, int n) {{
        int i = get_global_id(0); float a = p[i], b = p[i + n];
        {body}
        p[i] = a + b; }}\n"""


def instructions(count: int) -> str:
    return kernel(f"a = a * b + {j}.5f; b = fmin(b, a) - p[i + {j % 61} * n];" for j in range(count // 4))


def blocks(count: int) -> str:
    return kernel(f"if (a > {j}.5f) {{ p[i + {j} * n] = b; a = a * b + p[{j}]; }} b += a;" for j in range(count // 2))


def loops(count: int) -> str:
    return kernel(f"for (int j = {j}; j < n; j++) a = a * b + p[i + j]; b += a;" for j in range(count))


def live_values(count: int) -> str:
    """Each value is needed again after the last has been made."""
    made = [f"float v{j} = a = a * b + {j}.5f;" for j in range(count)]
    return kernel(made + [f"a = a * v{j} + b;" for j in range(count)])


def kernels(count: int) -> str:
    return "".join(kernel([f"for (int j = 0; j < n; j++) a += sin(b * p[j] + {j});"], f"k{j}") for j in range(count))


def call_depth(count: int) -> str:
    calls = [f"float f{j + 1}(float a, float b) {{ return f{j}(a * b + {j}.5f, a) - b; }}\n" for j in range(count)]
    return "float f0(float a, float b) { return a * b; }\n" + "".join(calls) + kernel([f"a = f{count}(a, b);"])


def constant_data(count: int) -> str:
    values = ",\n".join(f"{j * 7919 % 100003}.5f" for j in range(count))
    return f"constant float table[] = {{{values}}};\n" + kernel(["a *= table[i];"])


# The size of each in a large real program.
USUAL_SIZES: dict[Callable[[int], str], int] = {
    instructions: 1000,
    blocks: 100,
    loops: 20,
    live_values: 40,
    kernels: 20,
    call_depth: 10,
    constant_data: 10000,
}


class Cost(NamedTuple):
    milliseconds: float
    mebibytes: float
    spills: int


def compile_once(path: Path) -> Cost:
    """GNU time starts the compiler, which would otherwise inherit this process's peak memory."""
    memory, before = path.with_suffix(".memory"), resource.getrusage(resource.RUSAGE_CHILDREN)
    command: list[str | Path] = ["time", "-f%M", "-o", memory, CRULLER, "compile", "--stats=json"]
    rows = json.loads(subprocess.check_output([*command, "-o", path.with_suffix(".bin"), path]))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Cost(seconds * 1000, int(memory.read_text()) / 1024, sum(row["spills"] for row in rows))


def measure(source: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "program.cl"
        path.write_text(source)
        return min(compile_once(path) for _ in range(RUNS))


def cell(size: int, cost: Cost) -> str:
    return f"{size:,}: {cost.milliseconds:,.0f} ms, {cost.mebibytes:.0f} MiB{', spills' if cost.spills else ''}"


def main() -> None:
    by_name = {generate.__name__: generate for generate in USUAL_SIZES}
    parser = argparse.ArgumentParser("bench/compile/growth", description=__doc__)
    parser.add_argument("--only", choices=by_name, action="append", help="what grows (default: each in turn)")
    parser.add_argument("--factors", type=int, nargs="+", default=[1, 10, 100], help="times the usual size")
    parser.add_argument("--print", action="store_true", help="print the programs instead")
    arguments = parser.parse_args()

    if not arguments.print:
        print(f"| What grows | {' | '.join(f'{factor}x' for factor in arguments.factors)} |")
        print("|---" * (len(arguments.factors) + 1) + "|")
    for name in arguments.only or by_name:
        sizes = [USUAL_SIZES[by_name[name]] * factor for factor in arguments.factors]
        if arguments.print:
            print(*map(by_name[name], sizes))
        else:
            cells = [cell(size, measure(by_name[name](size))) for size in sizes]
            print(f"| {name.replace('_', ' ').capitalize()} | {' | '.join(cells)} |", flush=True)


main()

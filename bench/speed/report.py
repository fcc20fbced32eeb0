"""The tables, in Markdown that also reads well in a terminal."""

import re
import statistics
from collections.abc import Callable
from pathlib import Path

from .kernels import Kernel, by_group, mean_ratio
from .measure import Cost

SLOWER = 0.95
DRAM_BOUND = 0.9

COLUMNS: dict[str, Callable[[Cost], str]] = {
    "Time, µs": lambda cost: f"{cost.counts['nanoseconds'] / 1000:.1f}",
    "SIMD": lambda cost: "+".join(map(str, cost.widths)),
    "Instructions, 1000s": lambda cost: f"{cost.counts['instructions'] / 1000:.0f}",
    "Messages, 1000s": lambda cost: f"{cost.counts['messages'] / 1000:.1f}",
    "DRAM, %": lambda cost: f"{100 * cost.dram_use:.0f}",
    "Spill KiB": lambda cost: f"{cost.counts['spill_bytes'] / 1024:.0f}",
}


def table(heading: list[str], rows: list[list[str]]) -> str:
    """The first column is flush left, and the others flush right."""
    widths = [max(map(len, column)) for column in zip(heading, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    lines = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in (heading, rule, *rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def rewrite_sections(page: Path, sections: dict[str, str]) -> None:
    text = page.read_text()
    for name, content in sections.items():
        text = re.sub(f"(?s)(<!-- {name} -->).*?(<!-- end -->)", rf"\1\n{content}\n\2", text)
    page.write_text(text)


def main_stall(cost: Cost) -> str:
    return "".join(f"{cause} {cycles / cost.stalls.total():.0%}" for cause, cycles in (+cost.stalls).most_common(1))


def kernel_table(kernels: list[Kernel], with_stalls: bool = False) -> str:
    """A cell has Cruller's figure, then Intel's."""
    columns = COLUMNS | {"Main stall": main_stall} if with_stalls else COLUMNS
    rows = [
        [
            kernel.label,
            f"{kernel.ratio():.2f}",
            *(f"{cell(kernel.ours)} / {cell(kernel.intels)}" for cell in columns.values()),
        ]
        for kernel in kernels
    ]
    return table(["Kernel", "Speed-up", *columns], rows)


def is_bound_by_dram(group: list[Kernel]) -> bool:
    return statistics.mean(kernel.intels.dram_use for kernel in group) >= DRAM_BOUND


def summary_table(kernels: list[Kernel]) -> str:
    sets = {
        "For tuning": [kernel for kernel in kernels if not kernel.is_set_aside],
        "Set aside †": [kernel for kernel in kernels if kernel.is_set_aside],
    }
    if all(sets.values()):
        sets = {"All": kernels} | sets
    sets["Bound by DRAM"] = [kernel for group in by_group(kernels) if is_bound_by_dram(group) for kernel in group]
    sets["Not bound by it"] = [kernel for kernel in kernels if kernel not in sets["Bound by DRAM"]]
    for kernel in kernels:
        sets.setdefault(kernel.program, []).append(kernel)
    rows = [
        [
            name,
            str(len(by_group(members))),
            *(f"{mean_ratio(members, count):.3f}" for count in ("cycles", "instructions", "messages")),
            f"{statistics.median(map(mean_ratio, by_group(members))):.2f}",
            f"{min(kernel.ratio() for kernel in members):.2f}",
            str(sum(any(kernel.ratio() < SLOWER for kernel in group) for group in by_group(members))),
        ]
        for name, members in sets.items()
        if members
    ]
    heading = [
        "Kernels",
        "Count",
        "Speed-up",
        "Instructions",
        "Messages",
        "Median speed-up",
        "Least",
        f"Below {SLOWER}",
    ]
    return table(heading, rows)

"""The tables, in Markdown that also reads well in a terminal."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from .measure import OWN_KERNELS, Run, Walker, total
from .outcome import Outcome, by_application, mean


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


def time_without_own_kernels(run: Run) -> int:
    return run.total() - total(run.kernels.get(OWN_KERNELS, []))


RATIOS: dict[str, Callable[[Outcome], float]] = {
    "Speed-up": Outcome.ratio,
    "First run": lambda outcome: outcome.intels.total() / outcome.first.total(),
    "Without copies": lambda outcome: time_without_own_kernels(outcome.intels) / time_without_own_kernels(outcome.ours),
    "Planning": lambda outcome: outcome.by_kernel.total() / outcome.ours.total(),
    "Instructions": lambda outcome: outcome.ratio("instructions"),
    "Messages": lambda outcome: outcome.ratio("messages"),
}


def ratios(outcomes: list[Outcome]) -> list[str]:
    missing = "" if outcomes[0].unplanned else "Planning"
    return ["" if name == missing else f"{mean(outcomes, ratio):.2f}" for name, ratio in RATIOS.items()]


def application_table(outcomes: list[Outcome]) -> str:
    groups = by_application(outcomes)
    if third_party := [outcome for outcome in outcomes if outcome.job.is_third_party]:
        groups[f"**Mean of {len(by_application(third_party))}**"] = third_party
    return table(["Application", *RATIOS], [[name, *ratios(group)] for name, group in groups.items()])


def job_table(outcomes: list[Outcome]) -> str:
    rows = [
        [
            outcome.job.name,
            f"{outcome.ours.total() / 1e6:.2f}",
            *ratios([outcome]),
            f"{outcome.rusticls.total() / outcome.ours.total():.2f}" if outcome.rusticls else "",
        ]
        for outcome in outcomes
    ]
    return table(["Job", "Time, ms", *RATIOS, "Over rusticl"], rows)


def widths(walkers: list[Walker]) -> str:
    return "+".join(map(str, sorted({walker["simd"] for walker in walkers})))


def main_stall(walkers: list[Walker]) -> str:
    stalls: Counter[str] = Counter()
    for walker in walkers:
        stalls.update(walker["stalls"])
    return "".join(f"{cause} {cycles / stalls.total():.0%}" for cause, cycles in (+stalls).most_common(1))


KERNEL_COLUMNS: dict[str, Callable[[list[Walker]], str]] = {
    "Walkers": lambda walkers: str(len(walkers)),
    "Time, µs": lambda walkers: f"{total(walkers) / 1000:.0f}",
    "SIMD": widths,
    "Instructions, 1000s": lambda walkers: f"{total(walkers, 'instructions') / 1000:.0f}",
    "Messages, 1000s": lambda walkers: f"{total(walkers, 'messages') / 1000:.0f}",
    "Spill KiB": lambda walkers: f"{total(walkers, 'spill_bytes') / 1024:.0f}",
    "DRAM KiB": lambda walkers: f"{total(walkers, 'dram_bytes') / 1024:.0f}",
    "Main stall": main_stall,
}


def kernel_row(outcome: Outcome, name: str) -> list[str]:
    """An application may choose other kernels for each driver."""
    ours, intels = (run.kernels.get(name, []) for run in (outcome.by_kernel, outcome.intels))
    return [
        f"{outcome.job.name}/{name}",
        f"{total(ours) / outcome.by_kernel.total():.0%}",
        f"{total(intels) / total(ours):.2f}" if ours and intels else "",
        *(f"{cell(ours)} / {cell(intels)}" for cell in KERNEL_COLUMNS.values()),
    ]


def kernel_table(outcomes: list[Outcome]) -> str:
    """A pair is Cruller's figure, then Intel's."""
    rows = [kernel_row(outcome, name) for outcome in outcomes for name in outcome.chief_kernels()]
    return table(["Kernel", "Share", "Speed-up", *KERNEL_COLUMNS], rows)

"""The tables, in Markdown that also reads well in a terminal."""

import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from .measure import OWN_KERNELS, Launch, Run, total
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
    "Instructions": lambda outcome: outcome.ratio("instructions"),
    "Messages": lambda outcome: outcome.ratio("messages"),
}


def ratios(outcomes: list[Outcome]) -> list[str]:
    return [f"{mean(outcomes, ratio):.2f}" for ratio in RATIOS.values()]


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


def widths(launches: list[Launch]) -> str:
    return "+".join(map(str, sorted({piece["simd"] for launch in launches for piece in launch.pieces})))


def main_stall(launches: list[Launch]) -> str:
    stalls: Counter[str] = Counter()
    for launch in launches:
        for piece in launch.pieces:
            stalls.update(piece["stalls"])
    return "".join(f"{cause} {cycles / stalls.total():.0%}" for cause, cycles in (+stalls).most_common(1))


KERNEL_COLUMNS: dict[str, Callable[[list[Launch]], str]] = {
    "Launches": lambda launches: str(len(launches)),
    "Time, µs": lambda launches: f"{total(launches) / 1000:.0f}",
    "SIMD": widths,
    "Instructions, 1000s": lambda launches: f"{total(launches, 'instructions') / 1000:.0f}",
    "Messages, 1000s": lambda launches: f"{total(launches, 'messages') / 1000:.0f}",
    "Spill KiB": lambda launches: f"{total(launches, 'spill_bytes') / 1024:.0f}",
    "DRAM KiB": lambda launches: f"{total(launches, 'dram_bytes') / 1024:.0f}",
    "Main stall": main_stall,
}


def kernel_row(outcome: Outcome, name: str) -> list[str]:
    """An application may choose other kernels for each driver."""
    ours, intels = (run.kernels.get(name, []) for run in (outcome.ours, outcome.intels))
    return [
        f"{outcome.job.name}/{name}",
        f"{total(ours) / outcome.ours.total():.0%}",
        f"{total(intels) / total(ours):.2f}" if ours and intels else "",
        *(f"{cell(ours)} / {cell(intels)}" for cell in KERNEL_COLUMNS.values()),
    ]


def kernel_table(outcomes: list[Outcome]) -> str:
    """A pair is Cruller's figure, then Intel's."""
    rows = [kernel_row(outcome, name) for outcome in outcomes for name in outcome.chief_kernels()]
    return table(["Kernel", "Share", "Speed-up", *KERNEL_COLUMNS], rows)

"""How the time and memory of a compilation grow with the program."""

from itertools import pairwise

from speed.report import table

from .common import CRULLER, Cost, Outcome, Ratio, choose, cost_of, figure, mean, new_folder
from .shapes import USUAL_SIZES, Shape

FACTORS = (1, 10, 100)


def compile_shape(shape: Shape, size: int, runs: int) -> tuple[Cost, bool]:
    """Also says whether registers spill. Other processes only ever add time, so the least is the steadiest."""
    folder = new_folder(f"growth/{shape.__name__}/{size}")
    (folder / "program.cl").write_text(shape(size))
    cost = cost_of([CRULLER, "compile", "program.cl"], folder, runs, summarise=min)
    return cost, "spills" in (folder / "log").read_text()


def steepest(values: list[float]) -> float:
    return max(larger / smaller for smaller, larger in pairwise(values))


def greatest(what: str, ratios: dict[str, float]) -> Ratio:
    name = max(ratios, key=ratios.__getitem__)
    return Ratio(f"{what} ({name})", ratios[name])


def measure(patterns: list[str], runs: int) -> Outcome:
    shapes = {shape.__name__: shape for shape in USUAL_SIZES}
    rows, times, memories = [], {}, {}
    for name in choose(shapes, patterns):
        size = USUAL_SIZES[shapes[name]]
        results = [compile_shape(shapes[name], size * factor, runs) for factor in FACTORS]
        cells = (f"{figure(cost.cpu_ms)} ms, {cost.mebibytes:.0f} MiB{' †' * spills}" for cost, spills in results)
        label = name.replace("_", " ").capitalize()
        times[label] = steepest([cost.cpu_ms for cost, _ in results])
        memories[label] = steepest([cost.mebibytes for cost, _ in results])
        rows.append([label, f"{size:,}", *cells, figure(times[label]), figure(memories[label])])
    columns = ["What grows", "Usual size", *(f"{factor}x" for factor in FACTORS), "Time", "Memory"]
    summary = [
        *mean(f"Time, {len(times)} shapes: the mean", times),
        greatest("Time: the most", times),
        greatest("Memory: the most", memories),
    ]
    return Outcome(table(columns, rows), summary)

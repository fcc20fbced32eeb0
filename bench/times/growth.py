"""How the time and memory of a compilation grow with the program."""

from itertools import pairwise

from speed.report import table

from .common import CRULLER, Cost, Outcome, choose, cost_of, figure, new_folder
from .shapes import USUAL_SIZES, Shape

FACTORS = (1, 10, 100)
MOST_GROWTH = 15  # For ten times the size.


def compile_shape(shape: Shape, size: int, runs: int) -> tuple[Cost, bool]:
    """Also says whether registers spill. Other processes only ever add time, so the least is the steadiest."""
    folder = new_folder(f"growth/{shape.__name__}/{size}")
    (folder / "program.cl").write_text(shape(size))
    cost = cost_of([CRULLER, "compile", "program.cl"], folder, runs, summarise=min)
    return cost, "spills" in (folder / "log").read_text()


def steepest(values: list[float]) -> str:
    ratio = max(larger / smaller for smaller, larger in pairwise(values))
    return f"{ratio:.1f}" if ratio <= MOST_GROWTH else f"**{ratio:.1f}**"


def measure(patterns: list[str], runs: int) -> Outcome:
    shapes = {shape.__name__: shape for shape in USUAL_SIZES}
    rows = []
    for name in choose(shapes, patterns):
        size = USUAL_SIZES[shapes[name]]
        results = [compile_shape(shapes[name], size * factor, runs) for factor in FACTORS]
        cells = (f"{figure(cost.cpu_ms)} ms, {cost.mebibytes:.0f} MiB{' †' * spills}" for cost, spills in results)
        time = steepest([cost.cpu_ms for cost, _ in results])
        memory = steepest([cost.mebibytes for cost, _ in results])
        rows.append([name.replace("_", " ").capitalize(), f"{size:,}", *cells, time, memory])
    columns = ["What grows", "Usual size", *(f"{factor}x" for factor in FACTORS), "Time", "Memory"]
    return Outcome(table(columns, rows), [])

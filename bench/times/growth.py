"""How the time and memory of a compilation grow with the program."""

from collections.abc import Callable, Iterable

from speed.report import table

from .common import CRULLER, Cost, Outcome, choose, cost_of, figure, new_folder

FACTORS = (1, 10, 100)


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


def compile_generated(generate: Callable[[int], str], size: int, runs: int) -> tuple[Cost, bool]:
    """Also says whether registers spill."""
    folder = new_folder(f"growth/{generate.__name__}/{size}")
    (folder / "program.cl").write_text(generate(size))
    cost = cost_of([CRULLER, "compile", "program.cl"], folder, runs)
    return cost, "spills" in (folder / "log").read_text()


def measure(patterns: list[str], runs: int) -> Outcome:
    generators = {generate.__name__: generate for generate in USUAL_SIZES}
    rows = []
    for name in choose(generators, patterns):
        size = USUAL_SIZES[generators[name]]
        results = [compile_generated(generators[name], size * factor, runs) for factor in FACTORS]
        small, middle, large = (cost.cpu_ms for cost, _ in results)
        cells = (f"{figure(cost.cpu_ms)} ms, {cost.mebibytes:.0f} MiB{' †' * spills}" for cost, spills in results)
        steepness = (large - middle) / max(middle - small, 1) / 10
        rows.append([name.replace("_", " ").capitalize(), f"{size:,}", *cells, f"{steepness:.1f}"])
    return Outcome(table(["What grows", "Usual size", *(f"{factor}x" for factor in FACTORS), "Steepness"], rows), [])

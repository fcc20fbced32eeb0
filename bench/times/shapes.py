"""Programs in which one thing grows. Each function gives the source for a count of that thing."""

from collections.abc import Callable, Iterable

Shape = Callable[[int], str]

# The count of each in a large real program.
USUAL_SIZES: dict[Shape, int] = {}


def usually(size: int) -> Callable[[Shape], Shape]:
    def register(shape: Shape) -> Shape:
        USUAL_SIZES[shape] = size
        return shape

    return register


def kernel(statements: Iterable[str], name: str = "k", arguments: str = "") -> str:
    body = "\n".join(statements)
    return f"""kernel void {name}(global float *p, int n{arguments}) {{
        int i = get_global_id(0); float a = p[i], b = p[i + n];
        {body}
        p[i] = a + b; }}\n"""


def around_variables(count: int, statements: Iterable[str]) -> str:
    """The statements have v0, v1 and so on to work on."""
    made = [f"float v{j} = a + {j};" for j in range(count)]
    return kernel([*made, *statements, *(f"b = b * a + v{j};" for j in range(count))])


@usually(1000)
def instructions(count: int) -> str:
    return kernel(f"a = a * b + {j}.5f; b = fmin(b, a) - p[i + {j % 61} * n];" for j in range(count // 4))


@usually(100)
def blocks(count: int) -> str:
    return kernel(f"if (a > {j}.5f) {{ p[i + {j} * n] = b; a = a * b + p[{j}]; }} b += a;" for j in range(count // 2))


@usually(20)
def loops(count: int) -> str:
    return kernel(f"for (int j = {j}; j < n; j++) a = a * b + p[i + j]; b += a;" for j in range(count))


@usually(40)
def live_values(count: int) -> str:
    """Each value is needed again after the last has been made."""
    made = [f"float v{j} = a = a * b + {j}.5f;" for j in range(count)]
    return kernel(made + [f"a = a * v{j} + b;" for j in range(count)])


@usually(20)
def kernels(count: int) -> str:
    return "".join(kernel([f"for (int j = 0; j < n; j++) a += sin(b * p[j] + {j});"], f"k{j}") for j in range(count))


@usually(10)
def call_depth(count: int) -> str:
    functions = [f"float f{j + 1}(float a, float b) {{ return f{j}(a * b + {j}.5f, a) - b; }}\n" for j in range(count)]
    return "float f0(float a, float b) { return a * b; }\n" + "".join(functions) + kernel([f"a = f{count}(a, b);"])


@usually(10000)
def constant_data(count: int) -> str:
    values = ",\n".join(f"{j * 7919 % 100003}.5f" for j in range(count))
    return f"constant float table[] = {{{values}}};\n" + kernel(["a *= table[i];"])


@usually(20)
def guarded_variables(count: int) -> str:
    """Each is updated under an `if` of its own, all in one loop."""
    updates = (f"if (p[i + t + {j}] > {j}.5f) v{j} += v{(j + 1) % count} * b;" for j in range(count))
    return around_variables(count, ["for (int t = 0; t < n; t++) {", *updates, "}"])


@usually(20)
def guarded_variables_without_a_loop(count: int) -> str:
    """All the guards test one integer."""
    updates = (f"if (x > {j}) {{ v{j} += v{(j + 1) % count}; p[{j}] = v{j}; }}" for j in range(count))
    return around_variables(count, ["int x = p[i + 1];", *updates])


@usually(20)
def guarded_elements(count: int) -> str:
    """Elements of an array, each updated under an `if` of its own, all in one loop."""
    updates = (f"if (p[i + t] > {j}.5f) v[{j}] += b;" for j in range(count))
    uses = (f"b = b * a + v[{j}];" for j in range(count))
    return kernel([f"float v[{count}] = {{0}};", "for (int t = 0; t < n; t++) {", *updates, "}", *uses])


@usually(20)
def variables_across_branches(count: int) -> str:
    """A store under each `if` makes it stay a branch."""
    updates = (f"if (p[i + t] > {j}.5f) {{ v{j} += b; p[i + {j}] = v{j}; }}" for j in range(count))
    return around_variables(count, ["for (int t = 0; t < n; t++) {", *updates, "}"])


@usually(25)
def irreducible_gotos(count: int) -> str:
    """Each label may jump to one far away, so that all form one cycle with many ways in."""
    return kernel(f"l{j}: a = a * b + {j}; if (a > p[{j}]) goto l{(j * 7919 + 13) % count};" for j in range(count))


@usually(25)
def gotos_over_several_variables(count: int) -> str:
    """As above, with four variables that take turns, and a way out at each label."""
    steps = (
        f"l{j}: v{j % 4} += as_int(p[{j}]) ^ v{(j + 1) % 4}; if (--n < 0) goto end;"
        f" if (v{j % 4} & 1) goto l{(j * 37 + 11) % count};"
        for j in range(count)
    )
    return kernel(["int v0 = i, v1 = 1, v2 = 2, v3 = 3;", *steps, "end: a += v0 + v1 + v2 + v3;"])


@usually(25)
def ladder_of_gotos(count: int) -> str:
    """Each label may jump to the one before, and the last is a second way in."""
    rungs = (f"l{j}: a = a * b + p[{j}]; if (a < {j}) goto l{max(j - 1, 0)};" for j in range(count))
    return kernel([f"if (a > b) goto l{count - 1};", *rungs])


@usually(25)
def gotos_that_nest_loops(count: int) -> str:
    """All the labels come first, and then a jump back to each."""
    labels = (f"l{j}: a = a * b + p[{j}];" for j in range(count))
    return kernel([*labels, *(f"if (a < p[{j}]) goto l{j}; b += a;" for j in range(count))])


@usually(25)
def entries_to_a_loop(count: int) -> str:
    jumps = (f"if (n == {j}) goto l{j};" for j in range(count))
    return kernel([*jumps, *(f"l{j}: a = a * b + p[{j}];" for j in range(count)), "if (a < b) goto l0;"])


@usually(25)
def irreducible_loops(count: int) -> str:
    return kernel(
        f"if (a > {j}) goto m{j}; l{j}: a = a * b + {j}; m{j}: b += p[{j}]; if (b < a) goto l{j};" for j in range(count)
    )


@usually(20)
def image_reads(count: int) -> str:
    reads = (f"a += b * read_imagef(image, sampler, (int2)(i + {j % 45}, n + {j // 45})).x;" for j in range(count))
    return kernel(reads, arguments=", read_only image2d_t image, sampler_t sampler")


@usually(20)
def integer_image_reads(count: int) -> str:
    """With a sampler that is not known, each is a branch."""
    return image_reads(count).replace("read_imagef", "read_imageui")


@usually(20)
def image_writes(count: int) -> str:
    writes = (f"a = a * b + {j}; write_imagef(image, (int2)(i, n + {j}), a);" for j in range(count))
    return kernel(writes, arguments=", write_only image2d_t image")


@usually(250)
def early_returns(count: int) -> str:
    return kernel(f"if (p[i + {j}] > a) {{ p[i] = {j}; return; }}" for j in range(count))


@usually(20)
def branches_on_one_condition(count: int) -> str:
    return kernel(f"if (n > 5) p[i + {j}] = a; else a += p[{j}];" for j in range(count))


@usually(50)
def switch_in_a_loop(count: int) -> str:
    cases = (f"case {j}: a = a * b + {j}; b += p[{j}]; break;" for j in range(count))
    return kernel(["for (int t = 0; t < n; t++) switch ((int)p[t]) {", *cases, "}"])


@usually(3)
def nested_loops(count: int) -> str:
    return kernel([*(f"for (int t{j} = 0; t{j} < n; t{j}++) {{ a += p[t{j}];" for j in range(count)), "}" * count])


@usually(50)
def switch_cases(count: int) -> str:
    cases = (f"case {3 * j}: a = a * b + p[{j}]; {'break;' if j % 4 else ''}" for j in range(count))
    return kernel(["switch ((int)b) {", *cases, "}"])


@usually(10)
def nested_ifs(count: int) -> str:
    opened = (f"if (a > {j}.5f) {{ a = a * b + p[i + {j}];" for j in range(count))
    return kernel([*opened, *(f"p[i + {j} * n] = a; }}" for j in range(count))])


@usually(20)
def else_ifs(count: int) -> str:
    return kernel([*(f"if (p[i + {j}] > b) a = a * p[{j}] + {j}; else" for j in range(count)), "a = 0;"])


@usually(50)
def breaks_and_continues(count: int) -> str:
    exits = (f"a = a * b + p[t + {j}]; if (a > {j}.5f) {'break' if j % 2 else 'continue'};" for j in range(count))
    return kernel(["for (int t = 0; t < n; t++) {", *exits, "}"])


@usually(50)
def short_circuits(count: int) -> str:
    return kernel(["if (" + " && ".join(f"(p[i + {j}] > a || p[{j}] < b)" for j in range(count)) + ") a = 1;"])


@usually(40)
def phis(count: int) -> str:
    """Variables that pass their values on in each round of a loop."""
    moves = (f"v{j} = v{j + 1};" for j in range(count - 1))
    return around_variables(count, ["for (int t = 0; t < n; t++) {", *moves, f"v{count - 1} = p[t]; }}"])


@usually(50)
def barriers(count: int) -> str:
    steps = (f"s[(i + {j}) % 64] = a; barrier(CLK_LOCAL_MEM_FENCE); a = a * b + s[{j % 64}];" for j in range(count))
    return kernel(["local float s[64];", *steps])


@usually(200)
def loads(count: int) -> str:
    return kernel(f"a = a * b + p[i + {j} * n + {j % 7}];" for j in range(count))


@usually(200)
def stores(count: int) -> str:
    return kernel(f"p[i * n + {j}] = a = a * b + {j};" for j in range(count))


@usually(100)
def accesses_in_a_loop(count: int) -> str:
    updates = (f"p[i * n + {j}] += q[t + {j}] * b;" for j in range(count))
    return kernel(["for (int t = 0; t < n; t++) {", *updates, "}"], arguments=", global float *restrict q")


@usually(50)
def atomics(count: int) -> str:
    updates = (f"a += atomic_add(q + {j}, i); atomic_max(q + i + {j}, (int)a);" for j in range(count // 2))
    return kernel(updates, arguments=", global int *q")


@usually(20)
def printfs(count: int) -> str:
    return kernel(f'printf("{j}: %d %f\\n", i, a); a *= b;' for j in range(count))


@usually(10)
def calls(count: int) -> str:
    function = "float f(float a, float b) { for (int j = 0; j < b; j++) a = pow(a, b) + tan(a); return a; }\n"
    return function + kernel(f"a = f(a, b + {j}); b += sin(a);" for j in range(count))


@usually(20)
def private_arrays(count: int) -> str:
    return kernel(
        f"float s{j}[8] = {{a, b, {j}}}; s{j}[(i + {j}) & 7] = b; a += s{j}[(int)a & 7];" for j in range(count)
    )

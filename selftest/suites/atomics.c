/* Every atomic operation, with and without its result, on cells of each work-item's own and on shared ones.
 */
#include "selftest/suites/spaces.h"

/* The cells: one for each work-item with a result, one without, and a few that all share. */
enum { SILENT = ITEMS, SHARED = 2 * ITEMS, SHARED_CELLS = 3, UNIFORM_CELL = SHARED + SHARED_CELLS, CELLS };

static const struct atomic {
    const char *name, *operands;
    enum operation operation;
    bool commutes;
} atomics[] = {
    {"add", ", x", OP_ADD, true},
    {"sub", ", x", OP_SUB, true},
    {"inc", "", OP_ADD, true},
    {"dec", "", OP_SUB, true},
    {"and", ", x", OP_AND, true},
    {"or", ", x", OP_OR, true},
    {"xor", ", x", OP_XOR, true},
    {"min", ", x", OP_MIN, true},
    {"max", ", x", OP_MAX, true},
    {"xchg", ", x", OP_EXCHANGE, false},
    {"cmpxchg", ", x, y", OP_COMPARE_EXCHANGE, false},
};

static cl_kernel atomic_kernel(const struct atomic *atomic, const struct type *type, enum reach reach)
{
    const char *start =
        arena_printf(&case_arena, "    global T *%scells = memory;\n", pointer_qualifier(reach));

    if (reach == IN_LOCAL)
        start = "    local T cells[CELLS];\n"
                "    for (uint i = id; i < CELLS; i += ITEMS)\n"
                "        cells[i] = memory[i];\n"
                "    barrier(CLK_LOCAL_MEM_FENCE);\n";
    return build_kernel("typedef %s T;\n"
                        "enum { ITEMS = %d, SILENT = %d, SHARED = %d, SHARED_CELLS = %d, CELLS = %d };\n"
                        "#define ATOMIC(i) atom_%s(&cells[i]%s)\n"
                        "kernel void test(global T *memory, global T *old, global T *operands)\n{\n"
                        "    uint id = get_global_id(0);\n"
                        "    T x = operands[id], y = operands[ITEMS + id];\n%s"
                        "    old[id] = ATOMIC(id);\n"
                        "    ATOMIC(SILENT + id);\n%s%s}\n",
                        type->name, ITEMS, SILENT, SHARED, SHARED_CELLS, CELLS, atomic->name,
                        atomic->operands, start,
                        atomic->commutes ? "    if (id % 2)\n        ATOMIC(CELLS - 1);\n"
                                           "    x = operands[0] * 3;\n"
                                           "    for (uint i = 0; i <= get_num_groups(0); i++)\n        "
                                           "ATOMIC(SHARED + (id + i) % SHARED_CELLS);\n"
                                         : "",
                        reach == IN_LOCAL ? "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                            "    for (uint i = id; i < CELLS; i += ITEMS)\n"
                                            "        memory[i] = cells[i];\n"
                                          : "");
}

static void apply(const struct atomic *atomic, struct array *cells, unsigned index,
                  const struct array *operands, unsigned id)
{
    union lane x = *atomic->operands ? element(operands, id) : (union lane){1};
    unsigned remarks = 0;

    set_element(cells, index,
                operate(atomic->operation, cells->type,
                        (union lane[]){element(cells, index), x, element(operands, ITEMS + id)}, &remarks));
}

static void test_atomic(const struct atomic *atomic, const struct type *type, enum reach reach)
{
    struct array *cells = random_array(type, CELLS), *old = random_array(type, ITEMS);
    struct array *operands = random_array(type, 2 * ITEMS);

    /* Some compares must find their cell equal. */
    for (unsigned id = 0; id < ITEMS; id += 3) {
        set_element(cells, id, element(operands, id));
        set_element(cells, SILENT + id, element(operands, id));
    }
    RUN(atomic_kernel(atomic, type, reach), buffer_of(cells), buffer_of(old), buffer_of(operands));
    for (unsigned id = 0; id < ITEMS; id++) {
        set_element(old, id, element(cells, id));
        apply(atomic, cells, id, operands, id);
        apply(atomic, cells, SILENT + id, operands, id);
        if (atomic->commutes && id % 2)
            apply(atomic, cells, UNIFORM_CELL, operands, id);
    }
    set_element(operands, 0, (union lane){element(operands, 0).bits * 3});
    for (unsigned i = 0; i < 2 * ITEMS && atomic->commutes; i++)
        apply(atomic, cells, SHARED + (i / 2 + i % 2) % SHARED_CELLS, operands, 0);
    expect(old);
    expect(cells);
}

static void walk_types(const struct atomic *atomic, enum reach reach)
{
    bool minds_sign = atomic->operation == OP_MIN || atomic->operation == OP_MAX;

    for (unsigned bits = 32; bits <= (host.chip->has_int64_atomics ? 64 : 32); bits *= 2) {
        for (enum kind kind = minds_sign ? SIGNED : UNSIGNED; kind <= UNSIGNED; kind++) {
            const struct type *type = number_type(kind, bits, 1);

            foreach_width (width)
                if (begin_case(mode_of_width(width), "%s/%s/%s/simd%u", reach_names[reach], atomic->name,
                               type->name, width))
                    test_atomic(atomic, type, reach);
        }
    }
}

static void walk(void)
{
    for (enum reach reach = 0; reach <= IN_LOCAL; reach++)
        for (size_t i = 0; i < ARRAY_SIZE(atomics); i++)
            walk_types(&atomics[i], reach);
}

const struct suite atomics_suite = {"atomics", .walk = walk};

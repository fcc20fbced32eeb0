/* Loads and stores of every size and alignment, in every space. */
#include "selftest/suites/spaces.h"

enum { SLOTS = 16, UNIFORM_SLOT = 5, PADDING = 1024 };

struct access {
    enum reach reach;
    const struct type *type;
    unsigned alignment; /* The data starts so many bytes into its buffer. */
};

/* X(the slot that is written, the slot that is read, whether work-item `id` does so) */
#define COPIES(X)                                    \
    X(id, id % SLOTS, true)                          \
    X(ITEMS + id * 5 % ITEMS, id * 7 % SLOTS, true)  \
    X(2 * ITEMS + id, uniform, true)                 \
    X(3 * ITEMS + id, (id + 3) % SLOTS, id % 3 == 1) \
    X(4 * ITEMS, uniform + 1, true)                  \
    X(4 * ITEMS + 1 + id, uniform + 2, id % 2 == 0)

enum { WRITTEN_SLOTS = 5 * ITEMS + 1 };

static unsigned slot_size(const struct type *type)
{
    return type->lanes * type->bits / 8;
}

static const char *accessors(const struct access *access)
{
    const struct type *type = access->type;

    if (type->lanes == 3)
        return arena_printf(&case_arena,
                            "#define LOAD(space, p, i) vload3(i, (space %1$s *)(p + START))\n"
                            "#define STORE(space, p, i, x) vstore3(x, i, (space %1$s *)(p + START))\n",
                            with_lanes(type, 1)->name);
    return arena_printf(&case_arena,
                        "typedef %s slot __attribute__((aligned(START)));\n"
                        "#define LOAD(space, p, i) ((space slot *)(p + START))[i]\n"
                        "#define STORE(space, p, i, x) (((space slot *)(p + START))[i] = x)\n",
                        type->name);
}

/* Makes `from`. Local and private memory are first filled from the input. */
static const char *prologue(enum reach reach)
{
    switch (reach) {
    case IN_LOCAL:
        return "    local uchar from[BYTES] __attribute__((aligned(128)));\n"
               "    if (id < SLOTS)\n"
               "        STORE(local, from, id, LOAD(global, in, id));\n"
               "    barrier(CLK_LOCAL_MEM_FENCE);\n";
    case IN_PRIVATE:
    case IN_SCRATCH:
        return "    uchar from[BYTES] __attribute__((aligned(128)));\n"
               "    for (uint i = id; i < id + SLOTS; i++)\n"
               "        STORE(private, from, i % SLOTS, LOAD(global, in, i % SLOTS));\n";
    case IN_CONSTANT:
        return "    constant uchar *from = in;\n";
    default:
        return arena_printf(&case_arena, "    global uchar *%sfrom = in;\n", pointer_qualifier(reach));
    }
}

static void test_access(const struct access *access)
{
    enum reach reach = access->reach;
    unsigned size = slot_size(access->type), start = access->alignment, uniform = UNIFORM_SLOT;
    struct array *in = random_array(UCHAR, start + SLOTS * size);
    struct array *out = random_array(UCHAR, start + WRITTEN_SLOTS * size);

#define X(written, read, holds) \
    "    if (" #holds ")\n        STORE(global, target, " #written ", LOAD(SPACE, from, " #read "));\n"
    cl_kernel kernel = build_kernel("#define SPACE %s\n"
                                    "enum { ITEMS = %d, SLOTS = %d, START = %u, BYTES = %zu };\n%s"
                                    "kernel void test(global uchar *out, %s uchar *in)\n{\n"
                                    "    uint id = get_global_id(0), uniform = get_num_groups(0) * %u;\n"
                                    "    global uchar *%starget = out;\n%s%s}\n",
                                    reach_names[reach == BY_ADDRESS ? BY_SURFACE : MIN(reach, IN_PRIVATE)],
                                    ITEMS, SLOTS, start, in->count + (reach == IN_SCRATCH ? PADDING : 0),
                                    accessors(access), reach == IN_CONSTANT ? "constant" : "global", uniform,
                                    pointer_qualifier(reach), prologue(reach), COPIES(X));
#undef X
    RUN(kernel, buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++) {
#define X(to, from, holds) \
    if (holds)             \
        memcpy(out->bytes + start + (to) * size, in->bytes + start + (from) * size, size);
        COPIES(X)
#undef X
    }
    expect(out);
}

static void walk_widths(struct access access)
{
    foreach_width (width)
        if (begin_case(mode_of_width(width), "%s/%s/aligned-%u/simd%u", reach_names[access.reach],
                       access.type->name, access.alignment, width))
            test_access(&access);
}

static void walk_alignments(enum reach reach, const struct type *type)
{
    unsigned element_size = type->bits / 8;

    walk_widths((struct access){reach, type, element_size});
    if (type->lanes != 1 && type->lanes != 3)
        walk_widths((struct access){reach, type, type->size});
    if (type->lanes == 1 && element_size > 1)
        walk_widths((struct access){reach, type, 1});
}

static void walk(void)
{
    static const unsigned lane_counts[] = {1, 2, 3, 4, 8, 16};

    for (enum reach reach = 0; reach < REACH_COUNT; reach++)
        for (unsigned bits = 8; bits <= 64; bits *= 2)
            for (size_t i = 0; i < ARRAY_SIZE(lane_counts) && bits * lane_counts[i] <= 512; i++)
                walk_alignments(reach, number_type(UNSIGNED, bits, lane_counts[i]));
}

const struct suite memory_suite = {"memory", .walk = walk};

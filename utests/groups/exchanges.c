/* Random programs that exchange values through local memory, without a race. Between two barriers, each of
 * four arrays is either read by anyone, or has an owner for each element. The variant for the group's size,
 * which skips barriers and forwards stores, must compute what the general code does. */
#include "support/map.h"
#include "utests/variants/pair.h"

enum { SEEDS = 48, ARRAYS = 4, ITEMS = 64, GROUPS = 2, PHASES = 10 };

#define PICK(p, list) (list)[below(p, ARRAY_SIZE(list))]

static const char *const permutations[] = {
    "id", "id", "id", "(id ^ 1)", "(id ^ 8)", "(id ^ 16)", "(id ^ 32)", "((id + 1) % 64)", "(63 - id)"};
static const char *const other_places[] = {"(id / 2)", "(id & ~7)", "0", "(x % 64)"};
static const char *const conditions[] = {"id > 0", "id < 8", "id < 32",
                                         "id & 4", "x & 1",  "id < 48 && x & 2"};
static const char *const arrays[ARRAYS] = {"own", "(own + 64)", "given", "second"};

struct program {
    uint64_t state;
    struct text source;
    const char *owners[ARRAYS]; /* The place of each work-item's element, or NULL while all may read. */
};

static uint32_t below(struct program *p, uint32_t limit)
{
    p->state = hash_mix(p->state, 1) + 1;
    return (p->state >> 20) % limit;
}

static void add_access(struct program *p)
{
    unsigned array = below(p, ARRAYS);
    const char *place = p->owners[array];

    if (!place)
        place = below(p, 4) ? PICK(p, permutations) : PICK(p, other_places);
    if (p->owners[array] && below(p, 2))
        text_printf(&p->source, "%s[%s] %s x;", arrays[array], place, below(p, 2) ? "=" : "+=");
    else
        text_printf(&p->source, "x = x * 5 + %s[%s];", arrays[array], place);
}

static void add_accesses(struct program *p)
{
    for (unsigned count = 1 + below(p, 4); count; count--)
        add_access(p);
}

static void add_phase(struct program *p)
{
    for (unsigned array = 0; array < ARRAYS; array++)
        if (!below(p, 3))
            p->owners[array] = below(p, 4) ? PICK(p, permutations) : NULL;
    for (unsigned count = below(p, 3); count; count--) {
        unsigned form = below(p, 4);

        if (form < 2)
            text_printf(&p->source, "if (%s)", PICK(p, conditions));
        text_printf(&p->source, "{");
        add_accesses(p);
        if (!form) {
            text_printf(&p->source, "} else {");
            add_accesses(p);
        }
        text_printf(&p->source, "}");
    }
    text_printf(&p->source, "barrier(CLK_LOCAL_MEM_FENCE);\n");
}

static void write_program(struct program *p)
{
    text_printf(&p->source, "kernel void f(global uint *out, local uint *given, local uint *second,"
                            "int n) { local uint own[128];"
                            "int id = get_local_id(1) * get_local_size(0) + get_local_id(0);"
                            "out += get_group_id(0) * 64 + id; uint x = id * 2654435761u + get_group_id(0);"
                            "own[id] = x >> 3; own[id + 64] = x >> 7; given[id] = x >> 11;"
                            "second[id] = x >> 13; barrier(CLK_LOCAL_MEM_FENCE);\n");
    for (unsigned array = 0; array < ARRAYS; array++)
        p->owners[array] = "id";
    for (unsigned phase = 0; phase < PHASES; phase += 2) {
        static const char *const heads[] = {"", "", "", "for (int i = 0; i < n; i++)",
                                            "if (get_group_id(0))"};

        text_printf(&p->source, "%s {", PICK(p, heads));
        add_phase(p);
        add_phase(p);
        text_printf(&p->source, "}");
    }
    text_printf(&p->source,
                "*out = x + own[id] * 3 + own[id + 64] * 7 + given[id] * 11 + second[id] * 13; }");
}

static void run(cl_kernel kernel, size_t width, uint32_t *results)
{
    const size_t global[] = {GROUPS * width, ITEMS / width}, local[] = {width, ITEMS / width};
    cl_mem out = gpu_buffer(NULL, GROUPS * ITEMS * sizeof(*results));

    GPU_SET_ARGS(kernel, GPU_MEM(out), GPU_LOCAL(ITEMS * sizeof(*results)),
                 GPU_LOCAL(ITEMS * sizeof(*results)), GPU_VALUE(int, 2));
    ck_assert_cl(clEnqueueNDRangeKernel(gpu()->queue, kernel, 2, NULL, global, local, NO_EVENTS));
    gpu_read(out, results, GROUPS * ITEMS * sizeof(*results));
}

LOOP_TEST(a_variant_for_the_group_exchanges_the_same_values, SEEDS)
{
    static const char *const modes[] = {"validate,simd8", "validate,simd16", "validate,simd32"};
    struct program p = {.state = _i};
    uint32_t expected[GROUPS * ITEMS], got[GROUPS * ITEMS];
    size_t width = _i % 2 ? ITEMS : ITEMS / 4;

    write_program(&p);
    setenv("CRULLER_DEBUG", modes[_i % ARRAY_SIZE(modes)], true);

    struct pair pair = PAIR(text_string(&p.source), NULL, NUMBER(LOCAL_SIZE, 0, width),
                            NUMBER(LOCAL_SIZE, 1, ITEMS / width), NUMBER(LOCAL_SIZE, 2, 1));
    run(pair.general, width, expected);
    run(pair.variant, width, got);
    ck_assert_msg(memcmp(got, expected, sizeof(got)) == 0, "%.3000s", text_string(&p.source));
    text_free(&p.source);
}

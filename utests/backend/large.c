/* Functions so large that the compiler takes other ways with them. */
#include "support/text.h"
#include "utests/gpu.h"

enum { ITEMS = 40, COUNT = 600, FUEL = 200 };

/* The body has `x`, the work-item's number, and leaves its result in `a`. */
static void expect_results(struct text *body, uint32_t (*on_host)(uint32_t x))
{
    struct text source = {0};
    uint32_t out[ITEMS], table[COUNT];

    for (uint32_t i = 0; i < COUNT; i++)
        table[i] = i * i;
    text_printf(&source,
                "uint f(uint x, global const uint *table) { uint a = x; %s return a; }"
                "kernel void k(global uint *out, global const uint *table) {"
                "    out[get_global_id(0)] = f(get_global_id(0), table); }",
                text_string(body));
    GPU_RUN(gpu_kernel(text_string(&source), NULL), GPU_RANGE(ITEMS), GPU_OUT(out), GPU_IN(table));
    for (uint32_t x = 0; x < ITEMS; x++)
        ck_assert_uint_eq(out[x], on_host(x));
    text_free(&source);
    text_free(body);
}

static uint32_t after_guarded_updates(uint32_t x)
{
    uint32_t v[COUNT], a = x;

    for (uint32_t i = 0; i < COUNT; i++)
        v[i] = x + i;
    for (uint32_t iteration = 0; iteration < x % 3; iteration++)
        for (uint32_t i = 0; i < COUNT; i++)
            for (uint32_t left = (v[(i + 1) % COUNT] >> 1) % 3; left; left--)
                v[i] = v[i] * 3 + 1;
    for (uint32_t i = 0; i < COUNT; i++)
        a = a * 5 + v[i];
    return a;
}

TEST(many_variables_cross_many_blocks_of_a_loop)
{
    struct text body = {0};

    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "uint v%u = x + %u;", i, i);
    text_printf(&body, "for (uint iteration = 0; iteration < x %% 3; iteration++) {");
    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "for (uint left = (v%u >> 1) %% 3; left; left--) v%u = v%u * 3 + 1;\n",
                    (i + 1) % COUNT, i, i);
    text_printf(&body, "}");
    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "a = a * 5 + v%u;", i);
    expect_results(&body, after_guarded_updates);
}

static unsigned target_of(unsigned label)
{
    return (label * 7919 + 13) % COUNT;
}

static uint32_t after_gotos(uint32_t x)
{
    uint32_t a = x, fuel = FUEL;

    for (uint32_t label = 0; label < COUNT;) {
        a = a * 5 + label * label;

        bool jumps = a & 4 && fuel;
        fuel -= jumps;
        label = jumps ? target_of(label) : label + 1;
    }
    return a;
}

TEST(gotos_enter_a_cycle_everywhere)
{
    struct text body = {0};

    text_printf(&body, "uint fuel = %u;", FUEL);
    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "l%u: a = a * 5 + table[%u]; if (a & 4 && fuel && fuel--) goto l%u;\n", i, i,
                    target_of(i));
    expect_results(&body, after_gotos);
}

static uint32_t after_returns(uint32_t x)
{
    for (uint32_t i = 0; i < COUNT; i++)
        if (i * i >= x * x * x * 7)
            return i + x;
    return x;
}

TEST(a_function_returns_from_many_places)
{
    struct text body = {0};

    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "if (table[%u] >= x * x * x * 7) return %u + x;\n", i, i);
    expect_results(&body, after_returns);
}

static uint32_t after_jumps_back(uint32_t x)
{
    uint32_t a = x, fuel = x % 4;

    for (uint32_t first = 0; first < COUNT;) {
        for (uint32_t i = first; i < COUNT; i++)
            a = a * 5 + i * i;
        for (first = 0; first < COUNT && !(fuel && (a >> 4) % COUNT == first); first++)
            continue;
        fuel--;
    }
    return a;
}

TEST(gotos_nest_many_loops_and_leave_many_at_once)
{
    struct text body = {0};

    text_printf(&body, "uint fuel = x %% 4;");
    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "l%u: a = a * 5 + table[%u];\n", i, i);
    for (unsigned i = 0; i < COUNT; i++)
        text_printf(&body, "if (fuel && (a >> 4) %% %u == %u) { fuel--; goto l%u; }\n", COUNT, i, i);
    expect_results(&body, after_jumps_back);
}

static uint32_t after_tests(uint32_t x)
{
    uint32_t a = x;

    for (uint32_t i = 0; i < 2 * COUNT; i++)
        if (x * x > i)
            a = a * 5 + (i / 2) * (i / 2);
    return a;
}

TEST(many_branches_test_one_integer)
{
    struct text body = {0};

    text_printf(&body, "uint square = x * x;");
    for (unsigned i = 0; i < 2 * COUNT; i++)
        text_printf(&body, "if (square > %u) a = a * 5 + table[%u];\n", i, i / 2);
    expect_results(&body, after_tests);
}

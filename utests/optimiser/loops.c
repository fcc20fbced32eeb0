#include "support/text.h"
#include "utests/optimiser/optimised.h"

/* A barrier keeps the loop from being unrolled in part, and counts the copies of the body. */
static void optimise_loop(const char *head)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *p, int n, uint u) { %s { p[0] += (int)i; barrier(0); } }",
                head);
    optimise(text_string(&source), NULL);
    text_free(&source);
}

static const struct {
    const char *head;
    unsigned copies;
} loops[] = {
    {"for (int i = 0; i < 5; i++)", 5},
    {"for (size_t i = 7; i > 1; i -= 2)", 3},
    {"for (int i = 64; i > 0; i >>= 1)", 7},
    {"for (uchar i = 250; i != 2; i++)", 8},
    {"for (float i = 0; i < 1; i += 0.25f)", 4},
    {"for (int i = n - 1; i <= n + 1; i++)", 3},
    {"for (uint i = u; i != u + 4; i++)", 4},
    {"for (uint i = u; i < u + 4; i++)", 1}, /* The bound may wrap. */
    {"for (int i = 0; i < n; i++)", 1},
    {"for (int i = 0; i < 500; i++)", 1},
    {"_Pragma(\"unroll\") for (int i = 0; i < 500; i++)", 500},
    {"_Pragma(\"unroll 500\") for (int i = 0; i < 500; i++)", 500},
    {"_Pragma(\"unroll 4\") for (int i = 0; i < 1000; i++)", 4},
    {"_Pragma(\"unroll 4\") for (int i = 0; i < n; i++)", 4 + 1},
    {"_Pragma(\"unroll\") for (int i = 0; i < n; i++)", 1},
    {"_Pragma(\"clang loop unroll(full)\") for (int i = 0; i < 900000; i++)", 1},
    {"for (int j = 0; j < 3; j++) _Pragma(\"unroll\") for (int i = 0; i < 2; i++)", 6},
    {"_Pragma(\"unroll\") for (int j = 0; j < 4; j++) for (int i = 0; i <= j; i++)", 1 + 2 + 3 + 4},
};

TEST(a_loop_gets_its_copies)
{
    for (size_t i = 0; i < ARRAY_SIZE(loops); i++) {
        optimise_loop(loops[i].head);
        ck_assert_msg(occurrences("barrier") == loops[i].copies, "%s has %u", loops[i].head,
                      occurrences("barrier"));
    }
}

TEST(no_hint_unrolls_without_bound)
{
    optimise("kernel void k(global int *p) { _Pragma(\"unroll 900000\") for (int i = 0; i < 900000; i++)"
             "    _Pragma(\"unroll 64\") for (int j = 0; j < 64; j++) p[i] += p[j]; }",
             NULL);
    ck_assert_uint_lt(occurrences("\n"), 40000);
}

TEST(a_loop_is_tested_at_its_end)
{
    optimise_loop("for (int i = 0; i < n; i++)");
    expect_count("slt.bool", 2);
    expect_count("jump", 1);
}

TEST(values_leave_an_unrolled_loop_by_any_exit)
{
    optimise("kernel void k(global int *p) { int i, x = 0;"
             "    for (i = 0; i < 4; i++) { x = atomic_inc(p + i); if (x < 0) break; } p[9] = x + i; }",
             NULL);
    expect_count("atomic", 4);
}

TEST(a_sum_in_memory_leaves_each_of_many_loops)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *restrict p, global int *restrict q, int n) {");
    for (unsigned i = 0; i < 200; i++)
        text_printf(&source, "for (int i = 0; i < n; i++) *p += q[i];");
    text_printf(&source, "}");
    optimise(text_string(&source), NULL);
    text_free(&source);
    expect_count("store", 200);
}

TEST(tests_that_unrolling_repeats_become_one)
{
    optimise("kernel void k(global int *p, uint n) { uint first = 4 * n;"
             "    for (uint i = 0; i < 4; i++) if (first + i < 1000) atomic_inc(p + i); }",
             NULL);
    expect_count("atomic", 4);
    expect_count("branch", 1);
}

#include "utests/passes/harness.h"

/* Each loop adds to the same word, which LICM keeps in a register. */
static void compile_loops(unsigned count)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *restrict p, global int *restrict q, int n) {");
    for (unsigned i = 0; i < count; i++)
        text_printf(&source, "for (int i = 0; i < n; i++) *p += q[i];");
    text_printf(&source, "}");
    compile(text_string(&source), NULL);
    text_free(&source);
    expect_no_text("optnone");
}

TEST(a_sum_in_memory_leaves_its_loop)
{
    compile_loops(1);
    expect_count("phi i32", 2);
}

TEST(very_many_loops_are_only_rotated)
{
    compile_loops(200);
    expect_count("phi i32", 200);
}

static void compile_sum(const char *options)
{
    compile("kernel void k(global float *p, int n) { float sum = 0;\n"
            "    _Pragma(HINT) for (int i = 0; i < END; i++) sum = sum / p[i * n]; *p = sum; }",
            options);
}

TEST(a_count_unrolls_in_part)
{
    compile_sum("-DEND=1000 \"-DHINT=\\\"unroll 4\\\"\"");
    expect_count("fdiv", 4);
    compile_sum("-DEND=n \"-DHINT=\\\"unroll 4\\\"\"");
    expect_count("fdiv", 4 + 1);
    compile_sum("-DEND=3 \"-DHINT=\\\"unroll 4\\\"\"");
    expect_no_text("phi");
}

TEST(without_a_count_a_loop_of_unknown_length_stays)
{
    compile_sum("-DEND=n -DHINT=\\\"unroll\\\"");
    expect_count("fdiv", 1);
}

TEST(no_hint_unrolls_without_bound)
{
    compile_sum("-DEND=900000 \"-DHINT=\\\"clang loop unroll(full)\\\"\"");
    expect_count("fdiv", 1);

    const struct outcome *outcome =
        compile("kernel void k(global int *p) { _Pragma(\"unroll 900000\") for (int i = 0; i < 900000; i++)"
                "    _Pragma(\"unroll 64\") for (int j = 0; j < 64; j++) p[i] += p[j]; }",
                NULL);
    ck_assert(outcome->ok);
    ck_assert_uint_lt(strlen(outcome->text), 4 << 20);
}

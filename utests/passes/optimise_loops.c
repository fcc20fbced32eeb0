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

#include "utests/passes/harness.h"

static void fold_stores(unsigned count)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *p) { struct { int x, y[2]; } t[400];");
    for (unsigned i = 0; i < count; i++)
        text_printf(&source, "t[%u].y[1] = 1;", i);
    text_printf(&source, "*p = t[*p].y[1] + t[350].y[*p]; }");
    run_passes_on_source(PASSES(fold_array_offsets), text_string(&source), NULL);
    text_free(&source);
}

TEST(constant_indices_into_a_much_used_array_become_offsets)
{
    fold_stores(301);
    expect_text("i64 3608");     /* t[300].y[1] */
    expect_count("i64 4204", 1); /* t[350].y */
    expect_count("getelementptr inbounds [400 x", 1);
}

TEST(but_not_those_into_another)
{
    fold_stores(10);
    expect_no_text("inbounds i8");
}

#include "utests/passes/harness.h"

static void promote_in_loops(unsigned count, const char *counter)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *p) {");
    for (unsigned i = 0; i < count; i++)
        text_printf(&source, "for (%s; i < 9; i++) p[i] = 0;", i ? "int i = 0" : counter);
    text_printf(&source, "}");
    run_passes_on_source(PASSES(promote_variables), text_string(&source), NULL);
    text_free(&source);
}

TEST(the_counters_of_many_loops_become_phis)
{
    promote_in_loops(200, "int i = 0");
    expect_count("phi i32", 200);
    promote_in_loops(2, "int i = 0");
    expect_count("phi i32", 2);
}

TEST(a_variable_of_an_inner_scope_gets_no_phi_where_nothing_reads_it)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *p) {");
    for (unsigned i = 0; i < 200; i++)
        text_printf(&source, "{ int t = 1; if (p[%u]) t = 2; if (t == p[0]) return; }", i);
    text_printf(&source, "}");
    run_passes_on_source(PASSES(promote_variables), text_string(&source), NULL);
    text_free(&source);
    expect_count("phi i32", 200);
}

TEST(the_elements_of_an_array_become_phis)
{
    struct text source = {0};

    text_printf(&source, "kernel void k(global int *p) { float v[300] = {0};");
    for (unsigned i = 0; i < 300; i++)
        text_printf(&source, "if (p[%u]) v[%u]++; p[1] = v[%u];", i, i, i);
    text_printf(&source, "}");
    run_passes_on_source(PASSES(promote_variables), text_string(&source), NULL);
    text_free(&source);
    expect_count("phi float", 300);
    expect_no_text("volatile");
}

TEST(but_for_one_that_is_volatile_or_whose_address_escapes)
{
    promote_in_loops(200, "volatile int i = 0");
    expect_count("phi i32", 199);
    promote_in_loops(200, "int i = 0, *volatile j = &i");
    expect_count("phi i32", 199);
}

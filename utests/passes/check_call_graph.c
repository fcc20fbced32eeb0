#include "utests/passes/harness.h"

TEST(recursion_is_refused_with_its_cycle)
{
    compile("int even(int); int odd(int n) { return n ? even(n - 1) : 0; }"
            "int even(int n) { return n ? odd(n - 1) : 1; }"
            "kernel void k(global int *p) { *p = even(*p); }",
            NULL);
    expect_error("recursion: even -> odd -> even");
}

TEST(two_paths_to_one_function_are_no_cycle)
{
    compile("int f(int x) { return x + 1; } int g(int x) { return f(x) * f(x + 2); }"
            "kernel void k(global int *p) { *p = g(f(*p)); }",
            NULL);
    expect_no_text("call ");
}

TEST(exponential_growth_is_refused)
{
    struct text source = {0};

    text_printf(&source, "int f0(int x) { return x * x + 1; }");
    for (int i = 1; i <= 70; i++)
        text_printf(&source, "int f%d(int x) { return f%d(f%d(x)); }", i, i - 1, i - 1);
    text_printf(&source, "kernel void k(global int *p) { *p = f70(*p); }");
    compile(text_string(&source), NULL);
    text_free(&source);
    expect_error("instructions once its calls are inlined");
}

#include "utests/passes/harness.h"

TEST(recursion_is_refused_with_its_cycle)
{
    compile("int even(int); int odd(int n) { return n ? even(n - 1) / n : 0; }"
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
    expect_count("define ", 1);
}

/* Each level calls the one below twice. */
static void compile_tree(const char *parameters, const char *arguments)
{
    struct text source = {0};

    text_printf(&source, "int f0(int x%s) { return x * x + 1; }", parameters);
    for (int i = 1; i <= 70; i++)
        text_printf(&source, "int f%d(int x%s) { return f%d(f%d(x%s)%s); }", i, parameters, i - 1, i - 1,
                    arguments, arguments);
    text_printf(&source, "kernel void k(global int *p%s) { *p = f70(*p%s); }", parameters, arguments);
    compile(text_string(&source), NULL);
    text_free(&source);
}

TEST(a_tree_of_calls_does_not_multiply)
{
    compile_tree("", "");
    expect_text("define internal i32 @f");
}

TEST(or_is_refused_if_it_cannot_be_called)
{
    compile_tree(", image2d_t image", ", image");
    expect_error("instructions once its calls are inlined");
}

#define LONG_FUNCTION                      \
    "#define TEN(x) x x x x x x x x x x\n" \
    "__attribute__((noinline)) float16 f(float16 x) { TEN(TEN(x = x * x + 1;)) return x; }"

TEST(many_calls_in_one_kernel_make_a_subroutine)
{
    compile(LONG_FUNCTION "kernel void k(global float16 *p) { TEN(*p = f(*p);) }", NULL);
    expect_count("} @f(float %", 11);
}

TEST(one_call_in_each_of_many_kernels_does_not)
{
    compile(LONG_FUNCTION
            "\n#define K(n) kernel void n(global float16 *p) { *p = f(*p); }\n K(a) K(b) K(c) K(d) K(e)",
            NULL);
    expect_no_text("@f(");
}

TEST(long_builtins_become_subroutines_too)
{
    compile("kernel void k(global double16 *p) { *p = pow(pow(p[0], p[1]), pow(p[2], p[3])); }", NULL);
    expect_count("define internal double @_Z3powdd", 1);
}

TEST(the_kernels_together_have_a_limit_too)
{
    struct text source = {0};

    text_printf(&source, "int f0(int x, image2d_t m) { return x * x + 1; }");
    for (int i = 1; i <= 17; i++)
        text_printf(&source, "int f%d(int x, image2d_t m) { return f%d(f%d(x, m), m); }", i, i - 1, i - 1);
    for (int i = 0; i < 100; i++)
        text_printf(&source, "kernel void k%d(global int *p, image2d_t m) { *p = f17(*p, m); }", i);
    compile(text_string(&source), NULL);
    text_free(&source);
    expect_error("the program has more than");
}

TEST(a_function_that_only_fills_a_vector_is_short)
{
    compile("#define SIX(x) x x x x x x\n"
            "kernel void k(global float16 *p, global uchar16 *q) { SIX(SIX(*p++ = convert_float16(*q++);)) }",
            NULL);
    expect_count("define ", 1);
}

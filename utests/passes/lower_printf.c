#include "utests/passes/harness.h"

TEST(a_record_is_reserved_and_written)
{
    const struct outcome *outcome = run_passes_on_source(
        PASSES(lower_printf), "kernel void k(float x) { printf(\"%f\", x); } kernel void quiet() {}", NULL);

    expect_no_text("@printf");
    expect_text(", i32 24)"); /* The size, the format with its tag, and the float with its tag. */
    expect_no_text("store double");
    ck_assert(outcome->program.kernels[0].uses_printf);
    ck_assert(!outcome->program.kernels[1].uses_printf);
}

TEST(arguments_that_the_format_leaves_are_dropped)
{
    run_passes_on_source(PASSES(lower_printf), "kernel void k() { printf(\"100%%\", 12345); }", "-w");
    expect_no_text("12345");
}

TEST(formats_may_be_empty_or_chosen_at_run_time)
{
    const struct outcome *outcome =
        compile("kernel void k(int c) { printf(\"\"); printf(c ? \"%s\" : \"[%s]\", \"text\"); }", "-w");

    expect_count("__gen_atomic_add", 2);
    ck_assert(memmem(outcome->program.data, outcome->program.data_size, "[%s]", 5));
}

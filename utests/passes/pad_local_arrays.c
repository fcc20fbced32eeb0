#include "utests/passes/harness.h"

#define WITH_ARRAY(count, fields, uses)                                                              \
    "%T = type {[" #fields " x float]}\n"                                                            \
    "@other = internal addrspace(3) global [40 x i32] undef, align 4\n"                              \
    "@array = internal addrspace(3) global [" #count " x %T] undef, align 16\n"                      \
    "define spir_kernel float @k(i64 %n) {\n"                                                        \
    "store i32 0, " LOCAL " @other\n"                                                                \
    "%field = getelementptr [" #count " x %T], " LOCAL " @array, i64 0, i64 %n, i32 0, i64 4\n" uses \
    "\n%r = load float, " LOCAL " %field, align 16\nret float %r }"

TEST(each_element_gets_a_dword_more)
{
    run_passes(PASSES(describe_kernels, pad_local_arrays),
               WITH_ARRAY(32, 16,
                          "%third = getelementptr i8, " LOCAL " @array, i64 132\n"
                          "store float 1.0, " LOCAL " %third"));
    expect_text("[32 x [68 x i8]]");
    expect_text("getelementptr [68 x i8]");
    expect_text("i64 16\n");
    expect_text("i64 140\n");
    expect_count("align 16", 1);
}

static const char *const kept[] = {
    WITH_ARRAY(32, 12, ""), /* Its lanes have several banks already. */
    WITH_ARRAY(60, 16, ""), /* The group would need twice the memory. */
    WITH_ARRAY(32, 16, "%number = ptrtoint " LOCAL " %field to i64"),
    WITH_ARRAY(32, 16, "%flat = getelementptr float, " LOCAL " @array, i64 %n\nstore i32 0, " LOCAL " %flat"),
    WITH_ARRAY(32, 16, "%across = load <16 x float>, " LOCAL " %field"),
};

LOOP_TEST(an_array_stays_if_its_layout_could_show_or_would_not_gain, ARRAY_SIZE(kept))
{
    run_passes(PASSES(describe_kernels, pad_local_arrays), kept[_i]);
    expect_no_text("x i8]");
}

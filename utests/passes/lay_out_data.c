#include "utests/passes/harness.h"

TEST(initial_values_and_pointers_are_written)
{
    const struct outcome *outcome = compile("constant short numbers[] = {1, -2, 3, 4};"
                                            "constant struct { float f; char3 v; constant short *p; } "
                                            "table[] = {{1.0f, (char3)(7, 8, 9), numbers + 2}, {0}};"
                                            "constant int unused[100] = {1};"
                                            "kernel void k(global int *out) { *out = *table[*out].p; }",
                                            NULL);
    const uint8_t expected[40] = {1, 0, 0xfe, 0xff, 3, 0, 4, 0, 0, 0, 0x80, 0x3f, 7, 8, 9, 0, 4};

    expect_text("addrspace(254)");
    ck_assert_uint_eq(outcome->program.data_size, sizeof(expected));
    ck_assert_mem_eq(outcome->program.data, expected, sizeof(expected));
    ck_assert_uint_eq(outcome->program.relocation_count, 1);
    ck_assert_uint_eq(outcome->program.relocations[0], 16);
}

TEST(kernels_share_a_variable)
{
    const struct outcome *outcome =
        run_passes(PASSES(lay_out_data),
                   "@n = addrspace(1) global i32 5\n" KERNEL "() { load i32, " GLOBAL " @n\n ret void }"
                   "define spir_kernel void @other() { store i32 1, " GLOBAL " @n\n ret void }");

    expect_count("inttoptr i32 0 to ptr addrspace(254)", 2);
    ck_assert_uint_eq(outcome->program.data_size, 4);
}

TEST(an_undefined_variable_is_named)
{
    compile("extern constant int absent; kernel void k(global int *p) { *p = absent; }", NULL);
    expect_error("undefined variable 'absent'");
}

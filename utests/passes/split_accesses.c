#include "utests/passes/harness.h"

#define COPY(space, type, modifier, alignment)                                         \
    KERNEL "(" space " %p, " GLOBAL " %q) {\n %v = load " modifier " " type ", " space \
           " %p, align " #alignment "\n"                                               \
           "store " type " %v, " GLOBAL " %q\n ret void }"

TEST(dwords_keep_what_alignment_they_have)
{
    run_passes(PASSES(split_accesses), COPY(GLOBAL, "<2 x double>", "volatile", 16));
    expect_count("load volatile i32", 4);
    expect_count("align 16", 2);
    expect_count("align 8", 2);
    expect_no_text("invariant");
}

TEST(odd_sizes_touch_no_byte_more)
{
    run_passes(PASSES(split_accesses), COPY(GLOBAL, "<3 x i8>", "", 4));
    expect_count("store i8", 3);
    run_passes(PASSES(split_accesses), COPY(GLOBAL, "i48", "", 2));
    expect_count("store i16", 3);
    run_passes(PASSES(split_accesses), COPY(GLOBAL, "i1", "", 1));
    expect_count("store i8", 1);
}

TEST(structs_go_member_by_member)
{
    run_passes(PASSES(split_accesses), COPY(GLOBAL, "{i8, ptr, [2 x half]}", "", 8));
    expect_count("load i8", 1);
    expect_count("load i32", 2);
    expect_count("load i16", 2);
}

TEST(constant_memory_is_invariant)
{
    run_passes(PASSES(split_accesses), COPY(CONSTANT, "i64", "", 8));
    expect_count("!invariant.load", 2);
}

TEST(a_constant_is_stored_as_plain_dwords)
{
    compile("kernel void k(global long *p) { *p = -5000000000L; }", NULL);
    expect_text("store <2 x i32> <i32 -705032704, i32 -2>");
}

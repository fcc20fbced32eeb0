#include "utests/passes/harness.h"

#define WITH_TABLE(length, uses)                                                                      \
    "@values = internal addrspace(2) constant [4 x i32] [i32 1, i32 2, i32 3, i32 4], align 4\n"      \
    "declare void @use(ptr)\n"                                                                        \
    "define spir_kernel i32 @k(i64 %n, " GLOBAL " %p) {\n"                                            \
    "%table = alloca [4 x i32], align 16\n"                                                           \
    "call void @llvm.memcpy.p0.p2.i64(ptr %table, " CONSTANT " @values, i64 " #length ", i1 false)\n" \
    "%element = getelementptr i32, ptr %table, i64 %n\n" uses "\n%r = load i32, ptr %element\nret i32 %r }"

TEST(loads_and_copies_go_to_the_constant)
{
    run_passes(PASSES(read_constants_in_place),
               WITH_TABLE(16,
                          "%generic = addrspacecast ptr %element to " GENERIC "\n"
                          "%other = load i32, " GENERIC " %generic\n"
                          "call void @llvm.memcpy.p1.p0.i64(" GLOBAL " %p, ptr %table, i64 8, i1 false)"));
    expect_no_text("alloca");
    expect_count("load i32, " CONSTANT, 2);
    expect_count("@llvm.memcpy.p1.p2", 1);
    expect_text("i32 4], align 16");
}

static const char *const kept[] = {
    WITH_TABLE(16, "store i32 0, ptr %element"),
    WITH_TABLE(16, "call void @llvm.memcpy.p0.p0.i64(ptr %element, ptr %table, i64 4, i1 false)"),
    WITH_TABLE(16, "call void @use(ptr %element)"),
    WITH_TABLE(16, "%number = ptrtoint ptr %element to i64"),
    WITH_TABLE(16, "%other = load volatile i32, ptr %element"),
    WITH_TABLE(12, ""),
};

LOOP_TEST(any_other_use_keeps_the_copy, ARRAY_SIZE(kept))
{
    run_passes(PASSES(read_constants_in_place), kept[_i]);
    expect_text("load i32, ptr %element");
    expect_count("@llvm.memcpy.p0.p2", 1);
}

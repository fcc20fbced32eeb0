#include "utests/passes/harness.h"

#define VECTORS "%v = bitcast i64 %a to <4 x i16>\n %w = bitcast i64 %b to <4 x i16>\n"
#define RESULT "\n %r = bitcast <4 x i16> %x to i64"

static const char *const bodies[] = {
    VECTORS "%x = mul <4 x i16> %v, %w" RESULT,
    VECTORS "%x = shufflevector <4 x i16> %v, <4 x i16> %w, <4 x i32> <i32 7, i32 0, i32 4, i32 2>" RESULT,
    VECTORS "%c = icmp slt <4 x i16> %v, %w\n %x = select <4 x i1> %c, <4 x i16> %v, <4 x i16> <i16 1, i16 "
            "2, i16 3, i16 4>" RESULT,
    VECTORS "%x = call <4 x i16> @llvm.abs.v4i16(<4 x i16> %v, i1 false)" RESULT,
    VECTORS "%i = and i64 %b, 3\n %x = insertelement <4 x i16> %v, i16 77, i64 %i" RESULT,
    VECTORS "%i = and i64 %b, 3\n %e = extractelement <4 x i16> %v, i64 %i\n %r = sext i16 %e to i64",
    VECTORS "%y = bitcast <4 x i16> %v to <2 x float>\n %n = fneg <2 x float> %y\n %x = bitcast <2 x float> "
            "%n to <4 x i16>" RESULT,
    "%l = sext i64 %a to i96\n %m = mul i96 %l, 1000003\n %v = bitcast i96 %m to <3 x i32>\n"
    "%e = extractelement <3 x i32> %v, i32 2\n %r = zext i32 %e to i64",
    "%s = insertvalue {i8, [2 x i64]} zeroinitializer, i64 %a, 1, 1\n %t = insertvalue {i8, [2 x i64]} %s, "
    "i64 %b, 1, 0\n"
    "%u = extractvalue {i8, [2 x i64]} %t, 1\n %r = extractvalue [2 x i64] %u, 1",
};

LOOP_TEST(values_stay_the_same, ARRAY_SIZE(bodies))
{
    expect_same_values(PASSES(scalarize), bodies[_i]);
    expect_no_text(" x ");
}

TEST(a_loop_carries_each_lane_with_its_flags)
{
    run_passes(PASSES(scalarize), KERNEL
               "(i1 %c) { entry: br label %loop\n"
               "loop: %v = phi <2 x float> [zeroinitializer, %entry], [%w, %loop]\n"
               "%w = fadd nnan <2 x float> %v, %v\n br i1 %c, label %loop, label %end\n end: ret void }");
    expect_count("phi float", 2);
    expect_count("fadd nnan float", 2);
}

TEST(a_texel_stays_a_vector)
{
    run_passes(PASSES(scalarize),
               "declare <4 x i32> @__gen_image_fetch()\n" KERNEL
               "() { %t = call <4 x i32> @__gen_image_fetch()\n add <4 x i32> %t, %t\n ret void }");
    expect_count("extractelement <4 x i32> %t", 4);
    expect_count("add i32", 4);
}

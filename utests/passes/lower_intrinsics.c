#include "utests/passes/harness.h"

#include <stdio.h>

#define OVERFLOW(name)                                                                                 \
    "%p = call {i64, i1} @llvm." name ".with.overflow.i64(i64 %a, i64 %b)\n"                           \
    "%v = extractvalue {i64, i1} %p, 0\n %o = extractvalue {i64, i1} %p, 1\n %w = sext i1 %o to i64\n" \
    "%r = xor i64 %v, %w"
#define REDUCE(name)                                                             \
    "%v = bitcast i64 %a to <4 x i16>\n %s = call i16 @llvm.vector.reduce." name \
    ".v4i16(<4 x i16> %v)\n %r = zext i16 %s to i64"

static const char *const bodies[] = {
    "%r = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 %b)",
    "%r = call i64 @llvm.fshr.i64(i64 %a, i64 %b, i64 %a)",
    "%r = call i64 @llvm.fshl.i64(i64 %a, i64 %b, i64 7)",
    "%r = call i64 @llvm.fshr.i64(i64 %a, i64 %b, i64 64)",
    "%v = bitcast i64 %a to <2 x i32>\n"
    "%s = call <2 x i32> @llvm.fshl.v2i32(<2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 3>)\n"
    "%r = bitcast <2 x i32> %s to i64",
    "%r = call i64 @llvm.bswap.i64(i64 %a)",
    "%r = call i64 @llvm.bitreverse.i64(i64 %a)",
    "%r = call i64 @llvm.scmp.i64.i64(i64 %a, i64 %b)",
    "%r = call i64 @llvm.ucmp.i64.i64(i64 %a, i64 %b)",
    "%x = bitcast i64 %a to double\n %y = bitcast i64 %b to double\n"
    "%s = call double @llvm.copysign.f64(double %x, double %y)\n %r = bitcast double %s to i64",
    OVERFLOW("sadd"),
    OVERFLOW("uadd"),
    OVERFLOW("ssub"),
    OVERFLOW("usub"),
    OVERFLOW("smul"),
    OVERFLOW("umul"),
    REDUCE("add"),
    REDUCE("mul"),
    REDUCE("and"),
    REDUCE("or"),
    REDUCE("xor"),
    REDUCE("smin"),
    REDUCE("umin"),
    REDUCE("smax"),
    REDUCE("umax"),
};

LOOP_TEST(values_stay_the_same, ARRAY_SIZE(bodies))
{
    expect_same_values(PASSES(lower_intrinsics), bodies[_i]);
    expect_no_text("call ");
}

static const unsigned class_masks[] = {1,   2,   3,   4,   8,   16,  32,    64,   128,
                                       256, 512, 516, 504, 264, 144, 0x155, 0x2aa};

LOOP_TEST(float_classes_stay_the_same, ARRAY_SIZE(class_masks))
{
    char body[300];

    snprintf(body, sizeof(body),
             "%%x = xor i64 %%a, %%b\n %%i = trunc i64 %%x to i32\n %%f = bitcast i32 %%i to float\n"
             "%%c = call i1 @llvm.is.fpclass.f32(float %%f, i32 %u)\n %%r = zext i1 %%c to i64",
             class_masks[_i]);
    expect_same_values(PASSES(lower_intrinsics), body);
    expect_no_text("call ");
}

TEST(hints_go_and_legal_intrinsics_stay)
{
    run_passes(PASSES(lower_intrinsics),
               KERNEL "(ptr %p, i1 %c, i32 %i) {\n call void @llvm.assume(i1 %c)\n"
                      "call void @llvm.lifetime.start.p0(i64 4, ptr %p)\n call void @llvm.trap()\n"
                      "call i32 @llvm.ctpop.i32(i32 %i)\n ret void }");
    expect_count("call ", 1);
}

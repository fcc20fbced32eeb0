#include "utests/passes/harness.h"

#include "utests/passes/integer_cases.h"

static const char *const operations[] = {COMMON_CASES,
                                         "%z = shl T %x, 33",
                                         "%z = ashr T %x, 64",
                                         "%z = udiv T %x, 3",
                                         "%z = udiv T %x, 5000000001",
                                         "%z = udiv T %x, 9223372036854775807",
                                         "%z = urem T %x, 5000000001",
                                         CALL("sadd.sat"),
                                         CALL("ssub.sat"),
                                         CALL("uadd.sat"),
                                         CALL("usub.sat"),
                                         COUNT("abs"),
                                         COUNT("ctlz"),
                                         COUNT("cttz"),
                                         "%z = call T @llvm.ctpop.T(T %x)"};

LOOP_TEST(values_stay_the_same, ARRAY_SIZE(operations))
{
    expect_legal_integers(operations[_i], 72);
    expect_legal_integers(operations[_i], 128);
}

TEST(division_is_refused_by_name)
{
    run_passes(PASSES(expand_large_integers),
               KERNEL "(i64 %a) { %x = sext i64 %a to i128\n udiv i128 %x, %x\n ret void }");
    expect_error("division, of type 128-bit integer");
}

#include "utests/passes/harness.h"

#include "utests/passes/integer_cases.h"

static const char *const operations[] = {
    COMMON_CASES,
    BINARY("udiv"),
    BINARY("srem"),
    CALL("smin"),
    CALL("umax"),
    CALL("sadd.sat"),
    CALL("usub.sat"),
    COUNT("abs"),
    COUNT("ctlz"),
    COUNT("cttz"),
    "%z = call T @llvm.ctpop.T(T %x)",
    "%real = sitofp T %x to double\n %z = fptosi double %real to T",
};

LOOP_TEST(values_stay_the_same, ARRAY_SIZE(operations))
{
    expect_legal_integers(operations[_i], 1);
    expect_legal_integers(operations[_i], 24);
}

TEST(logic_on_booleans_stays)
{
    run_passes(PASSES(promote_odd_integers),
               KERNEL "(i1 %a, i1 %b) { xor i1 %a, %b\n add i1 %a, %b\n ret void }");
    expect_text("xor i1 %a, %b");
    expect_no_text("add i1");
}

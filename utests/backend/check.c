/* The checker must notice an allocation that is wrong. */
#include "backend/regalloc/regalloc.h"
#include "backend/select/select.h"
#include "utests/ir/expect.h"

static struct mir_function *allocated(const char *source)
{
    struct text log = {0};
    struct mir_function *function =
        select_instructions(optimised_unit(source), (struct select_options){.width = 16}, &log)->functions;

    function->scratch = function->arena;
    allocate_flags(function);
    coalesce_phis(function);
    ck_assert(allocate_registers(function, 0));
    ck_assert(check_allocation(function, &log));
    return function;
}

static struct mir_vreg *result_of(const struct mir_function *function, enum gen_opcode op)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block)
            if (inst->op == op)
                return mir_vreg(function, inst->dst->vreg);
    }
    ck_abort();
    return NULL;
}

static void expect_complaint(const char *source, enum gen_opcode victim, enum gen_opcode culprit,
                             const char *complaint)
{
    struct mir_function *function = allocated(source);
    struct text log = {0};

    result_of(function, culprit)->location = result_of(function, victim)->location;
    ck_assert(!check_allocation(function, &log));
    ck_assert_msg(strstr(text_string(&log), complaint), "%s", text_string(&log));
    text_free(&log);
}

TEST(two_live_values_in_one_place)
{
    expect_complaint(VALUES "%a = clz.32 %i; %b = popcount.32 %i; store %a, %b space=1 bytes=4; return",
                     GEN_LZD, GEN_CBIT, "overwrites v");
}

TEST(a_scalar_on_top_of_lanes_that_wait)
{
    expect_complaint(
        VALUES "%t = atomic.32 %i, %i space=1; %a = clz.32 %t; %c = eq.bool %a, 0:32; branch %c, b1, b2;"
               "b1: from b0; %b = popcount.32 %x; store 0:32, %b space=1 bytes=4; fence memory=1; jump b3;"
               "b2: from b0; store %i, %a space=1 bytes=4; jump b3; b3: from b1, b2; return",
        GEN_LZD, GEN_CBIT, "waiting lanes");
}

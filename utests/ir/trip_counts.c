#include "ir/analysis/trip_counts.h"

#include "utests/ir/expect.h"

#define LOADED VALUES "%t = load.tuple %x space=1 bytes=4; %v = extract.32 %t index=0;"

#define LOOP(from, end)                                                                                     \
    "b1: from " from                                                                                        \
    ", b1; %n = phi.32 0:32, %m; %m = add.32 %n, 1:32; store %m, %v space=1 bytes=4; %c = eq.bool %m, " end \
    "; branch %c, b2, b1;"

#define COUNT_TO(end) LOADED "jump b1;" LOOP("b0", end) "b2: from b1; return"

#define GUARDED_BY(condition) \
    LOADED "%g = " condition "; branch %g, b1, b2;" LOOP("b0", "%y") "b2: from b0, b1; return"

TEST(a_loop_depends_on_data_through_its_exit_or_its_guard)
{
    ck_assert(ir_loops_depend_on_data(parse_ir(COUNT_TO("%v"))));
    ck_assert(ir_loops_depend_on_data(parse_ir(GUARDED_BY("eq.bool %v, 0:32"))));
    ck_assert(ir_loops_depend_on_data(parse_ir(GUARDED_BY("flt.bool %x, %y"))));
}

TEST(arguments_and_branches_that_skip_no_loop_do_not_count)
{
    ck_assert(!ir_loops_depend_on_data(parse_ir(COUNT_TO("%y"))));
    ck_assert(!ir_loops_depend_on_data(parse_ir(GUARDED_BY("ult.bool %i, %x"))));
    ck_assert(!ir_loops_depend_on_data(
        parse_ir(LOADED "%g = eq.bool %v, 0:32; branch %g, b3, b4; b3: from b0; barrier; jump b4; b4: from "
                        "b0, b3; jump b1;" LOOP("b4", "%y") "b2: from b1; return")));
}

#include "utests/ir/expect.h"

#define START "%lane = lane.16; %l = zext.32 %lane bits=16; %o = shl.32 %l, 1:32; %s = first_lane.32 %x;"
#define ROW(name, offset)                                                                        \
    "%a" name " = add.32 %a, " offset ":32; %t" name " = load.tuple %a" name " space=5 bytes=2;" \
    "%" name " = extract.32 %t" name " index=0;"
#define SUM "%r = add.32 %first, %second" KEEP_32

static const struct {
    const char *source;
    unsigned messages;
} cases[] = {
    {VALUES START "%a = add.32 %s, %o;" ROW("first", "32") ROW("second", "64") SUM, 1},
    {VALUES START "%a = add.32 %s, %o;" ROW("first", "32") ROW("second", "96") SUM, 2},
    {VALUES START "%a = add.32 %s, %o;" ROW("first", "32") "barrier;" ROW("second", "64") SUM, 2},

    /* Not at a multiple of four bytes, no element for each lane, and no block read. */
    {VALUES START "%a = add.32 %s, %o;" ROW("first", "34") ROW("second", "66") SUM, 0},
    {VALUES START "%a = add.32 %s, %l;" ROW("first", "32") ROW("second", "64") SUM, 0},
    {VALUES START "%a = add.32 %x, %o;" ROW("first", "32") ROW("second", "64") SUM, 0},
};

LOOP_TEST(rows_that_follow_each_other_share_a_message, ARRAY_SIZE(cases))
{
    struct ir_function *function = parse_ir(cases[_i].source);

    function->unit = &(struct ir_unit){.width = 16};
    function->device = gen_device_by_name("skl");
    run_pass(ir_merge_row_loads, function);
    ck_assert_uint_eq(count_ops(function, IR_LOAD_ROWS, IR_TUPLE), cases[_i].messages);
}

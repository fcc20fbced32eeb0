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

#define ROWS(name, offset, height)                                                \
    "%a" name " = add.32 %x, " offset ":32; %t" name " = load_rows.tuple %a" name \
    " space=5 bytes=4 height=" height "; %" name " = extract.32 %t" name ";"

static const struct {
    const char *source;
    unsigned messages, rows;
} joined_rows[] = {
    {VALUES ROWS("first", "64", "1") ROWS("second", "128", "1") SUM, 1, 2},
    {VALUES ROWS("first", "64", "2") ROWS("second", "128", "1") SUM, 1, 2},
    {VALUES ROWS("first", "64", "2") ROWS("second", "64", "1") SUM, 1, 1},

    /* Too long for a message, across the rows of the first, and with a store between. */
    {VALUES ROWS("first", "64", "2") ROWS("second", "192", "2") SUM, 2, 2},
    {VALUES ROWS("first", "64", "2") ROWS("second", "96", "1") SUM, 2, 2},
    {VALUES ROWS("first", "64", "2") "store %i, %y space=5 bytes=4;" ROWS("second", "64", "1") SUM, 2, 2},
};

LOOP_TEST(block_reads_share_their_rows, ARRAY_SIZE(joined_rows))
{
    struct ir_function *function = parse_ir(joined_rows[_i].source);

    function->unit = &(struct ir_unit){.width = 16};
    run_pass(ir_widen_block_loads, function);
    ck_assert_uint_eq(count_ops(function, IR_LOAD_ROWS, IR_TUPLE), joined_rows[_i].messages);
    ck_assert_uint_eq(count_ops(function, IR_EXTRACT, IR_B32), joined_rows[_i].rows);
}

#define OWORD(name, offset)                                                                       \
    "%a" name " = add.32 %a, " offset ":32; %t" name " = load.tuple %a" name " space=1 bytes=16;" \
    "%" name " = extract.32 %t" name " index=1;"
#define SHARED VALUES "%a = shl.32 %x, 4:32;"

static const struct {
    const char *source;
    unsigned messages, last_dword;
} blocks[] = {
    {SHARED OWORD("first", "16") OWORD("second", "32") SUM, 1, 5},
    {SHARED OWORD("first", "16") OWORD("b", "32") OWORD("c", "48")
         OWORD("d", "64") "%e = add.32 %b, %c; %second = add.32 %e, %d;" SUM,
     1, 13},

    /* A gap, a store between, and a place for each lane. */
    {SHARED OWORD("first", "16") OWORD("second", "48") SUM, 2, 1},
    {SHARED OWORD("first", "16") "store %i, %y space=1 bytes=4;" OWORD("second", "32") SUM, 2, 1},
    {VALUES "%a = shl.32 %i, 4:32;" OWORD("first", "16") OWORD("second", "32") SUM, 2, 1},
};

LOOP_TEST(shared_loads_that_follow_each_other_share_a_message, ARRAY_SIZE(blocks))
{
    struct ir_function *function = parse_ir(blocks[_i].source);
    unsigned last_dword = 0;

    run_pass(ir_widen_block_loads, function);
    ir_foreach_inst (inst, function->blocks.items[0])
        if (inst->op == IR_EXTRACT)
            last_dword = inst->index;
    ck_assert_uint_eq(count_ops(function, IR_LOAD, IR_TUPLE), blocks[_i].messages);
    ck_assert_uint_eq(last_dword, blocks[_i].last_dword);
}

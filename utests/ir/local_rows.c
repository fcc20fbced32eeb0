#include "utests/ir/expect.h"

#define ROW "%l = local_id.16 limit=8; %j = zext.32 %l bits=16; %o = shl.32 %j, 2:32; %a = add.32 %o, 64:32;"
#define STORE "store %a, %j space=1 bytes=4;"
#define LOAD(address) \
    "%t = load.tuple " address " space=1 bytes=8; %r = extract.32 %t index=1; store %o, %r space=5 bytes=4;"

static const struct {
    const char *source;
    uint32_t lanes;
    unsigned shuffles, local_stores;
} cases[] = {
    {VALUES ROW STORE LOAD("72:32") "return", 8, 2, 0},
    {VALUES ROW STORE "store %o, %x space=1 bytes=4;" LOAD("72:32") "return", 8, 2, 0},
    {VALUES ROW STORE LOAD("72:32") "%u = load.tuple %x space=1 bytes=4; %s = extract.32 %u; store %a, %s "
                                    "space=5 bytes=4; return",
     8, 2, 1},

    /* Past the row's end, a store between, several threads, and lanes that wait. */
    {VALUES ROW STORE LOAD("92:32") "return", 8, 0, 1},
    {VALUES ROW STORE "store %y, %x space=1 bytes=4;" LOAD("72:32") "return", 8, 0, 2},
    {VALUES ROW STORE LOAD("72:32") "return", 16, 0, 1},
    {VALUES ROW "%c = ult.bool %j, %x; branch %c, b1, b2; b1: from b0;" STORE LOAD(
         "72:32") "jump b2; b2: from b0, b1; return",
     8, 0, 1},
};

LOOP_TEST(a_place_in_a_stored_row_is_a_lane, ARRAY_SIZE(cases))
{
    struct ir_unit *unit = parse_unit(cases[_i].source);
    struct ir_function *function = unit->functions.items[0];
    unsigned local_stores = 0;

    memcpy(unit->kernel->required_group_size, (uint32_t[]){cases[_i].lanes, 1, 1}, sizeof(uint32_t[3]));
    unit->knows_launch = true;
    function->unit = unit;
    run_pass(ir_shuffle_local_rows, function);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            local_stores += inst->op == IR_STORE && inst->space == IR_SPACE_LOCAL;
    }
    ck_assert_uint_eq(count_ops(function, IR_SHUFFLE, IR_B32), cases[_i].shuffles);
    ck_assert_uint_eq(local_stores, cases[_i].local_stores);
}

#include "ir/analysis/divergence.h"
#include "ir/build/rewrite.h"
#include "utests/ir/expect.h"

static const uint64_t interesting[] = {
    1,
    2,
    3,
    5,
    6,
    7,
    10,
    14,
    19,
    641,
    1000,
    65535,
    65536,
    0x7fffffff,
    0x80000000,
    0x80000001,
    0xfffffffe,
    0xffffffff,
    0x100000001,
    0x123456789abcdef,
    INT64_MAX,
    INT64_MIN,
    INT64_MIN + 1,
    -1000,
    -7,
    -3,
    -2,
    -1,
    0,
};

/* Lowers the operation on an unknown value, and only then lets it be `x`. */
static uint64_t lowered_result(const char *op, unsigned bits, uint64_t x, uint64_t y)
{
    struct ir_function *function = parse_ir(arena_printf(
        test_arena(), "%%x = payload.%u; %%r = %s.%u %%x, %#lx:%u; %%a = atomic.%u 0:64, %%r; return", bits,
        op, bits, y, bits, bits));
    struct ir_block *block = function->blocks.items[0];

    ir_lower_arithmetic(function);
    ir_foreach_inst (inst, block) {
        ck_assert(!ir_has(inst, IR_SLOW) && (inst->op != IR_MUL || inst->type != IR_B64));
        if (inst->op == IR_PAYLOAD)
            ir_replace(inst, ir_const(function, inst->type, x));
    }
    ir_simplify(function);
    ck_assert_int_eq(block->last->prev->src[1]->op, IR_CONST);
    return block->last->prev->src[1]->value;
}

LOOP_TEST(division_and_products_by_constants_are_exact, 2)
{
    unsigned bits = 32 << _i;
    uint64_t mask = low_mask(bits);

    for (size_t i = 0; i < ARRAY_SIZE(interesting) * ARRAY_SIZE(interesting); i++) {
        uint64_t x = interesting[i % ARRAY_SIZE(interesting)] & mask,
                 y = interesting[i / ARRAY_SIZE(interesting)] & mask;
        __int128 sx = sign_extend(x, bits), sy = sign_extend(y, bits);

        ck_assert_uint_eq(lowered_result("mul", bits, x, y), x * y & mask);
        if (!y)
            continue;
        ck_assert_uint_eq(lowered_result("udiv", bits, x, y), x / y);
        ck_assert_uint_eq(lowered_result("urem", bits, x, y), x % y);
        ck_assert_uint_eq(lowered_result("sdiv", bits, x, y), (uint64_t)(sx / sy) & mask);
        ck_assert_uint_eq(lowered_result("srem", bits, x, y), (uint64_t)(sx % sy) & mask);
    }
}

/* The product that stands for `x & mask` over `divisor`, for all such x. Returns whether there is one. */
static bool divides_by_one_product(uint32_t mask, uint32_t divisor)
{
    struct ir_function *function =
        parse_ir(arena_printf(test_arena(), "%s %%a = and.32 %%x, %u:32; %%r = udiv.32 %%a, %u:32 %s", VALUES,
                              mask, divisor, KEEP_32));

    ir_lower_arithmetic(function);

    const struct ir_inst *shift = ir_resolve(function->blocks.items[0]->last->prev->src[1]);
    if (shift->op != IR_SHR || shift->src[0]->op != IR_MUL)
        return false;
    for (uint32_t x = 0; x <= mask; x++)
        if (x * (uint32_t)shift->src[0]->src[1]->value >> shift->src[1]->value != x / divisor)
            ck_abort_msg("%u / %u is wrong", x, divisor);
    return true;
}

TEST(a_small_dividend_needs_no_high_product)
{
    for (uint32_t divisor = 3; divisor < 300; divisor += 2) {
        ck_assert(divides_by_one_product(0x7fff, divisor));
        divides_by_one_product(0xffff, 7 * divisor);
    }
    ck_assert(!divides_by_one_product(0xffff, 7));
    ck_assert(!divides_by_one_product(0x1ffff, 3));
}

TEST(a_bool_crosses_a_phi_as_a_dword)
{
    expect_ir(ir_lower_bools,
              VALUES "%c = eq.bool %x, %y; branch %c, b1, b2; b1: from b0; barrier; jump b2;"
                     "b2: from b0, b1; %r = phi.bool %c, 1:bool" KEEP_BOOL,
              VALUES "%c = eq.bool %x, %y; %w = select.32 %c, 0xffffffff:32, 0:32; branch %c, b1, b2;"
                     "b1: from b0; barrier; jump b2;"
                     "b2: from b0, b1; %v = phi.32 %w, 0xffffffff:32; %r = slt.bool %v, 0:32" KEEP_BOOL);
}

/* The dividend is the lanes' own until the pass has run. */
static uint32_t with_shared_divisor(const char *op, uint32_t x, uint32_t y)
{
    struct ir_function *function = parse_ir(arena_printf(
        test_arena(),
        "%%x = parameter.32; %%y = payload.32; %%r = %s.32 %%x, %%y; %%a = atomic.32 0:64, %%r; return", op));
    struct ir_block *block = function->blocks.items[0];

    ir_estimate_divergence(function);
    ir_share_divisors(function);
    ck_assert_uint_eq(count_ops(function, IR_UMUL_HIGH, IR_B32), 1);
    ir_foreach_inst (inst, block)
        if (inst->op == IR_PARAMETER || inst->op == IR_PAYLOAD)
            ir_replace(inst, ir_const(function, IR_B32, inst->op == IR_PAYLOAD ? y : x));
    ir_simplify(function);
    return block->last->prev->src[1]->value;
}

TEST(division_by_what_all_lanes_share_is_exact)
{
    for (size_t i = 0; i < ARRAY_SIZE(interesting) * ARRAY_SIZE(interesting); i++) {
        uint32_t x = interesting[i % ARRAY_SIZE(interesting)], y = interesting[i / ARRAY_SIZE(interesting)];

        if (!y)
            continue;
        ck_assert_uint_eq(with_shared_divisor("udiv", x, y), x / y);
        ck_assert_uint_eq(with_shared_divisor("urem", x, y), x % y);
        ck_assert_uint_eq(with_shared_divisor("sdiv", x, y), (uint32_t)((int64_t)(int32_t)x / (int32_t)y));
        ck_assert_uint_eq(with_shared_divisor("srem", x, y), (uint32_t)((int64_t)(int32_t)x % (int32_t)y));
    }
}

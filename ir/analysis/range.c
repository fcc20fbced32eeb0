#include "ir/analysis/range.h"

enum { DEPTH = 5, MAX_LOCAL_ID = 1023 };

static uint64_t ones_through(uint64_t value)
{
    return value ? low_mask(log2_floor(value) + 1) : 0;
}

static uint64_t bound(const struct ir_inst *value, unsigned depth);

static uint64_t bound_of_binary(const struct ir_inst *value, unsigned depth)
{
    uint64_t x = bound(value->src[0], depth), y = bound(value->src[1], depth), result;
    bool constant = value->src[1]->op == IR_CONST;
    unsigned shift = y % ir_bits(value->type);

    switch (value->op) {
    case IR_AND:
    case IR_UMIN:
        return MIN(x, y);
    case IR_OR:
    case IR_XOR:
    case IR_UMAX:
        return ones_through(x | y);
    case IR_ADD:
        return __builtin_add_overflow(x, y, &result) ? UINT64_MAX : result;
    case IR_SHL:
        return !constant || __builtin_mul_overflow(x, UINT64_C(1) << shift, &result) ? UINT64_MAX : result;
    case IR_SAR:
    case IR_SHR:
        if (value->op == IR_SAR && x >> (ir_bits(value->type) - 1))
            return UINT64_MAX;
        return constant ? x >> shift : x;
    case IR_SMIN:
        return (x | y) >> (ir_bits(value->type) - 1) ? MAX(x, y) : MIN(x, y);
    case IR_SMAX:
        return MIN(x, y) >> (ir_bits(value->type) - 1) ? UINT64_MAX
                                                       : MIN(MAX(x, y), low_mask(ir_bits(value->type) - 1));
    case IR_UMUL_HIGH:
        return x * y >> 32;
    default:
        return __builtin_mul_overflow(x, y, &result) ? UINT64_MAX : result;
    }
}

/* For a counter that goes up: what the test on its way back lets through. `start` bounds its first value. */
static uint64_t bound_of_counter(const struct ir_inst *phi, unsigned back, uint64_t start, unsigned depth)
{
    const struct ir_inst *next = ir_resolve(phi->src[back]);
    const struct ir_block *latch = phi->block->preds.items[back];
    uint64_t largest = low_mask(ir_bits(phi->type) - 1);

    if (next->op != IR_ADD || ir_resolve(next->src[0]) != phi || next->src[1]->op != IR_CONST ||
        latch->succ[0] != phi->block || !latch->succ[1])
        return UINT64_MAX;

    const struct ir_inst *test = ir_resolve(latch->last->src[0]);
    if (test->op != IR_ULT && test->op != IR_SLT)
        return UINT64_MAX;

    const struct ir_inst *tested = ir_resolve(test->src[0]);
    uint64_t step = next->src[1]->value, limit = bound(test->src[1], depth);
    limit = test->op == IR_SLT ? MIN(limit, largest) : limit;
    if ((tested != next && tested != phi) || !limit || limit > largest || step > largest || start > largest)
        return UINT64_MAX;

    uint64_t found = MAX(start, limit - 1 + (tested == phi ? step : 0));
    return found <= largest - step ? found : UINT64_MAX;
}

/* A loop that only halves it cannot make it larger. During translation its sources are not known yet. */
static uint64_t bound_of_phi(const struct ir_inst *phi, unsigned depth)
{
    if (phi->src_count != 2 || !phi->src[0] || !phi->src[1] || !phi->block)
        return UINT64_MAX;

    unsigned back = phi->block->preds.items[1]->index > phi->block->preds.items[0]->index ? 1 : 0;
    const struct ir_inst *next = phi->src[back];
    uint64_t start = bound(ir_other_source(phi, back), depth);
    if (start == low_mask(ir_bits(phi->type)) || (next->op == IR_SHR && next->src[0] == phi))
        return start;

    uint64_t found = bound_of_counter(phi, back, start, depth);
    if (found == UINT64_MAX && start <= INT32_MAX && ir_is_with_const(next, IR_ADD) && next->no_wrap &&
        next->src[0] == phi && next->src[1]->value <= INT32_MAX)
        found = INT32_MAX;
    if (found == UINT64_MAX)
        found = bound(next, depth);
    return MAX(start, found);
}

static uint64_t bound_of_inst(const struct ir_inst *value, unsigned depth)
{
    uint64_t x, y;

    switch (value->op) {
    case IR_LOCAL_ID:
    case IR_FIRST_ID:
        return value->limit ? value->limit - 1U : MAX_LOCAL_ID;
    case IR_GROUP_ID:
        return value->limit ? value->limit - 1U : UINT64_MAX;
    case IR_PAYLOAD:
        return value->field.kind == CRULLER_FIELD_LOCAL_SIZE ||
                       value->field.kind == CRULLER_FIELD_ENQUEUED_LOCAL_SIZE
                   ? MAX_LOCAL_ID + 1
                   : UINT64_MAX;
    case IR_PHI:
        return bound_of_phi(value, depth);
    case IR_LANE:
        return 31;
    case IR_CLZ:
    case IR_POPCOUNT:
        return 32;
    case IR_ZEXT:
        x = bound(value->src[0], depth);
        return MIN(x, low_mask(value->bits));
    case IR_SUB:
        x = value->src[0]->value;
        return value->src[0]->op == IR_CONST && bound(value->src[1], depth) <= x ? x : UINT64_MAX;
    case IR_UDIV:
        x = bound(value->src[0], depth);
        return value->src[1]->op == IR_CONST && value->src[1]->value ? x / value->src[1]->value : UINT64_MAX;
    case IR_UREM:
        return value->src[1]->op == IR_CONST ? value->src[1]->value - 1 : UINT64_MAX;
    case IR_LOW:
        return bound(value->src[0], depth);
    case IR_SELECT:
        x = bound(value->src[1], depth);
        y = bound(value->src[2], depth);
        return MAX(x, y);
    case IR_AND:
    case IR_UMIN:
    case IR_OR:
    case IR_XOR:
    case IR_UMAX:
    case IR_ADD:
    case IR_SHL:
    case IR_SHR:
    case IR_SAR:
    case IR_SMIN:
    case IR_SMAX:
    case IR_MUL:
    case IR_UMUL_WIDE:
    case IR_UMUL_HIGH:
        return bound_of_binary(value, depth);
    default:
        return UINT64_MAX;
    }
}

static uint64_t bound(const struct ir_inst *value, unsigned depth)
{
    if (value->op == IR_CONST)
        return value->value;

    uint64_t found = depth ? bound_of_inst(value, depth - 1) : UINT64_MAX;
    return MIN(found, low_mask(ir_bits(value->type)));
}

uint64_t ir_upper_bound(const struct ir_inst *value)
{
    return bound(value, DEPTH);
}

static unsigned low_zeros(const struct ir_inst *value, unsigned depth)
{
    unsigned bits = ir_bits(value->type), x, y;

    if (value->op == IR_CONST)
        return value->value ? (unsigned)__builtin_ctzll(value->value) : bits;
    if (ir_is_bias(value))
        return value->field.offset;
    if (!depth || (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_OR && value->op != IR_AND &&
                   value->op != IR_MUL && value->op != IR_SHL))
        return 0;
    if (value->op != IR_SHL)
        y = low_zeros(value->src[1], depth - 1);
    else
        y = value->src[1]->op == IR_CONST ? value->src[1]->value % bits : 0;
    if (!y && value->op != IR_AND && value->op != IR_MUL && value->op != IR_SHL)
        return 0;
    x = low_zeros(value->src[0], depth - 1);
    if (value->op == IR_MUL || value->op == IR_SHL)
        return MIN(x + y, bits);
    return value->op == IR_AND ? MAX(x, y) : MIN(x, y);
}

unsigned ir_low_zeros(const struct ir_inst *value)
{
    return low_zeros(value, DEPTH);
}

/* Takes a small constant off `value`. Returns the rest, or NULL if there is none. */
static const struct ir_inst *split_offset(const struct ir_inst *value, bool may_wrap, int64_t *offset)
{
    bool is_sum = value->op == IR_ADD && (may_wrap || value->no_wrap || ir_is_near_variable(value));
    const struct ir_inst *constant = is_sum ? value->src[1] : value;

    *offset = 0;
    if (!ir_is_small_const(constant))
        return value;
    *offset = sign_extend(constant->value, ir_bits(constant->type));
    return is_sum ? value->src[0] : NULL;
}

bool ir_find_difference(const struct ir_inst *x, const struct ir_inst *y, bool may_wrap, int64_t *difference)
{
    int64_t x_offset, y_offset;
    bool is_known = split_offset(x, may_wrap, &x_offset) == split_offset(y, may_wrap, &y_offset);

    *difference = x_offset - y_offset;
    return is_known;
}

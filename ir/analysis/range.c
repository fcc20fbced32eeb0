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
    case IR_SHR:
        return constant ? x >> shift : x;
    case IR_UMUL_HIGH:
        return x * y >> 32;
    default:
        return __builtin_mul_overflow(x, y, &result) ? UINT64_MAX : result;
    }
}

/* A loop that only halves it cannot make it larger. During translation its sources are not known yet. */
static uint64_t bound_of_phi(const struct ir_inst *phi, unsigned depth)
{
    uint64_t largest = 0;

    ir_foreach_src (source, phi) {
        if (!*source || phi->src_count > 2)
            return UINT64_MAX;

        uint64_t found = (*source)->op == IR_SHR && (*source)->src[0] == phi ? 0 : bound(*source, depth);
        largest = MAX(largest, found);
    }
    return largest;
}

static uint64_t bound_of_inst(const struct ir_inst *value, unsigned depth)
{
    uint64_t x, y;

    switch (value->op) {
    case IR_LOCAL_ID:
        return MAX_LOCAL_ID;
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
    if (!depth || (value->op != IR_ADD && value->op != IR_SUB && value->op != IR_OR && value->op != IR_AND &&
                   value->op != IR_MUL && value->op != IR_SHL))
        return 0;
    y = value->op != IR_SHL             ? low_zeros(value->src[1], depth - 1)
        : value->src[1]->op == IR_CONST ? value->src[1]->value % bits
                                        : 0;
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

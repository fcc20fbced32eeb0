#include "ir/analysis/alias.h"

#include "ir/analysis/range.h"

struct ir_place ir_place_of(const struct ir_inst *access)
{
    struct ir_inst *address = access->src[0];

    if (address->op == IR_CONST && address->type == IR_B32)
        return (struct ir_place){NULL, (int32_t)address->value};
    if (ir_is_with_const(address, IR_ADD) && (address->type == IR_B32 || ir_is_signed_dword(address->src[1])))
        return (struct ir_place){address->src[0], (int32_t)address->src[1]->value};
    return (struct ir_place){address, 0};
}

bool ir_are_apart(const struct ir_inst *a, const struct ir_inst *b)
{
    struct ir_place x = ir_place_of(a), y = ir_place_of(b);

    return a->space == b->space && x.base == y.base && (uint32_t)y.offset - x.offset >= a->bytes &&
           (uint32_t)x.offset - y.offset >= b->bytes;
}

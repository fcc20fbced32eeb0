#include "ir/analysis/alias.h"

#include "ir/analysis/range.h"

enum { MAX_DEPTH = 4 };

/* The start of a local argument that is one of the terms of `address`, or NULL. */
static const struct ir_inst *find_start(const struct ir_inst *address, unsigned depth)
{
    if (address->op == IR_PAYLOAD && address->field.kind == CRULLER_FIELD_LOCAL_OFFSET)
        return address;
    if (address->op != IR_ADD || !depth)
        return NULL;
    return find_start(address->src[0], depth - 1) ?: find_start(address->src[1], depth - 1);
}

bool ir_reach_different_arguments(const struct ir_inst *a, const struct ir_inst *b)
{
    if (a->space != IR_SPACE_LOCAL || b->space != IR_SPACE_LOCAL || !(a->flags & b->flags & IR_RESTRICT))
        return false;

    const struct ir_inst *x = find_start(a->src[0], MAX_DEPTH), *y = find_start(b->src[0], MAX_DEPTH);
    return x && y && x->field.index != y->field.index;
}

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

    if (ir_reach_different_arguments(a, b))
        return true;
    return a->space == b->space && x.base == y.base && (uint32_t)y.offset - x.offset >= a->bytes &&
           (uint32_t)x.offset - y.offset >= b->bytes;
}

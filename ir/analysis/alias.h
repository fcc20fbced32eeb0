/* Whether two accesses could reach the same memory, as far as their spaces tell. */
#pragma once

#include "ir/ir.h"

static inline bool ir_is_access(const struct ir_inst *inst)
{
    return ir_is(inst, IR_ACCESS);
}

static inline bool ir_is_local_access(const struct ir_inst *inst)
{
    return ir_is_access(inst) && inst->space == IR_SPACE_LOCAL;
}

/* A load of an oword or more that all lanes share. Its dwords arrive side by side. */
static inline bool ir_is_block_load(const struct ir_inst *inst)
{
    return inst->op == IR_LOAD && !inst->divergent && inst->bytes >= IR_MAX_ACCESS_BYTES &&
           (inst->space >= IR_SPACE_DATA || inst->space == IR_SPACE_LOCAL) &&
           !(inst->flags & (IR_VOLATILE | IR_GUARDED));
}

/* An address as a value and a constant. `base` is NULL if it is all constant. */
struct ir_place {
    struct ir_inst *base;
    int32_t offset;
};

struct ir_place ir_place_of(const struct ir_inst *access);

/* Whether two accesses stay within different `local` arguments, which never overlap. */
bool ir_reach_different_arguments(const struct ir_inst *a, const struct ir_inst *b);

/* Whether two loads or stores are known to have no byte in common. */
bool ir_are_apart(const struct ir_inst *a, const struct ir_inst *b);

/* Whether the load or store `access` must keep its order with `other`, which may be any instruction. */
static inline bool ir_conflicts(const struct ir_inst *access, const struct ir_inst *other)
{
    if (!ir_is_access(other))
        return !(access->flags & IR_INVARIANT) && ir_has(other, IR_EFFECT) && !ir_has(other, IR_ENDS_BLOCK);
    if ((access->flags | other->flags) & IR_INVARIANT)
        return false;
    if (other->op == IR_ATOMIC || other->flags & IR_VOLATILE)
        return true;
    return (access->op == IR_STORE || other->op == IR_STORE) &&
           ir_spaces_overlap(access->space, other->space, (access->flags | other->flags) & IR_RESTRICT) &&
           !ir_reach_different_arguments(access, other);
}

/* The same, unless their addresses tell them apart. */
static inline bool ir_must_keep_order(const struct ir_inst *access, const struct ir_inst *other)
{
    return ir_conflicts(access, other) && ((other->op != IR_LOAD && other->op != IR_STORE) ||
                                           other->flags & IR_VOLATILE || !ir_are_apart(access, other));
}

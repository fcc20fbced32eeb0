/* Accesses are compared by their bases, and two addresses that were summed in different orders have different
 * ones. So each address is multiplied out, and one with the terms of an earlier one in its block becomes that
 * one's base plus a constant. It takes too long for a first build. */
#include "ir/analysis/alias.h"
#include "ir/build/sums.h"
#include "ir/passes.h"
#include "support/map.h"

struct base {
    struct ir_inst *value;
    const struct ir_block *block; /* Of its access. */
    struct ir_sum sum;
};

static const void *hash_terms(const struct ir_sum *sum)
{
    uint64_t hash = 0;

    for (unsigned i = 0; i < sum->count; i++)
        hash = hash_mix(hash, (uint64_t)sum->terms[i].value->id << 32 | sum->terms[i].factor);
    return (const void *)(uintptr_t)(hash | 1);
}

/* Returns whether the address has changed. */
static bool visit_access(struct ir_function *function, struct map *bases, struct ir_inst *access)
{
    struct ir_place place = ir_place_of(access);

    if (!place.base || place.base->type != IR_B32)
        return false;

    struct base own = {place.base, access->block, ir_sum_of(place.base)};
    const struct base *earlier = map_get(bases, hash_terms(&own.sum));
    if (!earlier || earlier->block != access->block || !ir_have_same_terms(&earlier->sum, &own.sum)) {
        map_set(function->scratch, bases, hash_terms(&own.sum),
                arena_copy(function->scratch, &own, sizeof(own)));
        return false;
    }
    if (earlier->value == own.value)
        return false;

    struct ir_builder b = ir_builder_before(function, access);
    uint32_t offset = (uint32_t)place.offset + (uint32_t)own.sum.constant - (uint32_t)earlier->sum.constant;
    access->src[0] = ir_binary_imm(&b, IR_ADD, earlier->value, offset);
    return true;
}

bool ir_equate_addresses(struct ir_function *function)
{
    struct map bases = {0};
    bool progress = false;

    if (!function->unit->knows_launch)
        return false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (inst->op == IR_LOAD || inst->op == IR_STORE)
                progress |= visit_access(function, &bases, inst);
    }
    return progress;
}

/* Phi coalescing by value interference (Boissinot et al., 2009), the copies in the deepest loops first. */
#include <stdlib.h>

#include "backend/regalloc/ranges.h"
#include "backend/regalloc/regalloc.h"

struct copy {
    uint32_t dst, src;
    uint32_t loop_depth, order;
};

static int by_urgency(const void *left, const void *right)
{
    const struct copy *a = left, *b = right;

    return a->loop_depth != b->loop_depth ? (int)(b->loop_depth - a->loop_depth) : (int)(a->order - b->order);
}

static void rename_to_leaders(struct mir_function *function, const struct classes *classes)
{
    uint32_t *names = arena_array(function->scratch, uint32_t, function->vregs.count);

    for (uint32_t vreg = 0; vreg < function->vregs.count; vreg++)
        names[vreg] = class_leader(classes, vreg);
    mir_rename_liveness(function, names);
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            mir_foreach_operand (operand, inst)
                operand->vreg = names[operand->vreg];
            if (mir_is_copy(function, inst) && inst->dst->vreg == inst->src->vreg)
                mir_remove(block, inst);
        }
    }
}

void coalesce_phis(struct mir_function *function)
{
    VEC(struct copy) copies = {0};

    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (inst->is_fixed && mir_is_copy(function, inst) &&
                !mir_vreg(function, inst->src->vreg)->pinned && !mir_vreg(function, inst->dst->vreg)->pinned)
                vec_push(function->arena, &copies,
                         (struct copy){.dst = inst->dst->vreg,
                                       .src = inst->src->vreg,
                                       .loop_depth = block->ir->loop_depth,
                                       .order = copies.count});
        }
    }
    if (!copies.count)
        return;

    bool *wanted = arena_array(function->arena, bool, function->vregs.count);
    vec_foreach (copy, &copies)
        wanted[copy->dst] = wanted[copy->src] = true;

    struct classes classes = classes_new(function, find_ranges_of_running_lanes(function, wanted));
    qsort(copies.items, copies.count, sizeof(*copies.items), by_urgency);
    vec_foreach (copy, &copies) {
        uint32_t a = class_leader(&classes, copy->src), b = class_leader(&classes, copy->dst);

        if (a != b && !classes_interfere(&classes, a, b))
            classes_merge(&classes, a, b);
    }
    rename_to_leaders(function, &classes);
}

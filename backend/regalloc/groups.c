#include "backend/regalloc/groups.h"

static void add_group(struct mir_function *function, struct groups *groups, const struct mir_operand *parts,
                      unsigned count)
{
    if (count < 2)
        return;

    struct group *group = arena_new(function->scratch, struct group);
    for (; group->count < count; group->count++) {
        group->members[group->count] = parts[group->count].vreg;
        groups->of[parts[group->count].vreg] = group;
    }
}

static uint32_t place_in(const struct group *group, uint32_t leader)
{
    uint32_t place = 0;

    while (group->members[place] != leader)
        place++;
    return place;
}

/* Lays the smaller group over the larger so that `a` and `b` meet, if it lies within it and nothing clashes.
 */
static void try_to_merge(const struct mir_function *function, struct groups *groups, uint32_t a, uint32_t b)
{
    struct group alone_a = {1, {a}}, alone_b = {1, {b}};
    const struct group *outer = groups->of[a] ? groups->of[a] : &alone_a,
                       *inner = groups->of[b] ? groups->of[b] : &alone_b;

    if (a == b || outer == inner)
        return;
    if (inner->count > outer->count) {
        SWAP(inner, outer);
        SWAP(a, b);
    }

    int shift = (int)place_in(outer, a) - (int)place_in(inner, b);
    if (shift < 0 || shift + inner->count > outer->count)
        return;
    for (uint32_t i = 0; i < inner->count; i++)
        if (!mir_same_shape(mir_vreg(function, outer->members[shift + i]),
                            mir_vreg(function, inner->members[i])) ||
            classes_interfere(&groups->classes, outer->members[shift + i], inner->members[i]))
            return;
    for (uint32_t i = 0; i < inner->count; i++)
        classes_merge(&groups->classes, outer->members[shift + i], inner->members[i]);
}

static void coalesce_copies(struct mir_function *function, struct groups *groups)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (!mir_is_copy(function, inst))
                continue;

            const struct mir_vreg *dst = mir_vreg(function, inst->dst->vreg),
                                  *src = mir_vreg(function, inst->src->vreg);
            if ((dst->is_part || src->is_part) && !dst->pinned && !src->pinned)
                try_to_merge(function, groups, class_leader(&groups->classes, inst->dst->vreg),
                             class_leader(&groups->classes, inst->src->vreg));
        }
    }
}

struct groups find_groups(struct mir_function *function, struct ranges ranges, bool coalesce)
{
    struct groups groups = {classes_new(function, ranges),
                            arena_array(function->scratch, struct group *, function->vregs.count)};

    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            if (inst->op != GEN_SEND)
                continue;

            unsigned first = inst->message.first_payload;
            add_group(function, &groups, inst->dst, inst->dst_count);
            add_group(function, &groups, inst->src, first);
            add_group(function, &groups, inst->src + first, inst->src_count - first);
        }
    }
    if (coalesce)
        coalesce_copies(function, &groups);
    return groups;
}

bool payloads_overlap(const struct mir_function *function, const struct groups *groups)
{
    mir_foreach_block (block, function) {
        mir_foreach_inst (inst, block) {
            unsigned first = inst->message.first_payload;

            for (unsigned i = first; i < inst->src_count; i++)
                for (unsigned j = 0; j < first; j++)
                    if (class_leader(&groups->classes, inst->src[i].vreg) ==
                        class_leader(&groups->classes, inst->src[j].vreg))
                        return true;
        }
    }
    return false;
}

/* Phi coalescing by value interference (Boissinot et al., 2009), the copies in the deepest loops first.
 *
 * Then an answer of several registers goes straight to the classes of the phis that it feeds, if it can.
 * Those must from then on be neighbours, so a class takes part in only one such arrangement. The later
 * coalescing of groups could not do this: it counts a phi as live wherever lanes wait with it. */
#include "backend/regalloc/coalesce.h"

#include <stdlib.h>

#include "backend/regalloc/groups.h"
#include "backend/regalloc/regalloc.h"

struct copy {
    uint32_t dst, src;
    uint32_t loop_depth, order;
};

struct answers {
    VEC(const struct mir_inst *) sends;
    uint32_t *phi_source_of; /* By part of an answer: the register that gets a copy of it, and feeds a phi. */
    const struct group **group_of; /* By leader. */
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

static bool has_answer_in_parts(const struct mir_inst *inst)
{
    return inst->op == GEN_SEND && inst->dst_count > 1 && !inst->no_mask;
}

static bool feeds_phi(const struct answers *answers, const struct mir_inst *send)
{
    mir_foreach_def (part, send)
        if (answers->phi_source_of[part->vreg])
            return true;
    return false;
}

/* `wanted` has the registers of the phis' copies, and gets the parts of these answers too. */
static struct answers find_answers(struct mir_function *function, bool *wanted)
{
    struct answers answers = {.phi_source_of = arena_array(function->arena, uint32_t, function->vregs.count)};

    mir_foreach_block (block, function) {
        mir_foreach_inst_reverse (inst, block) {
            if (mir_is_copy(function, inst) && !inst->is_fixed && wanted[inst->dst->vreg])
                answers.phi_source_of[inst->src->vreg] = inst->dst->vreg;
            if (!has_answer_in_parts(inst) || !feeds_phi(&answers, inst))
                continue;
            vec_push(function->arena, &answers.sends, inst);
            mir_foreach_def (part, inst)
                wanted[part->vreg] = true;
        }
    }
    return answers;
}

/* Where the parts would go: to an earlier answer's classes, or to those of their phis. */
static struct group choose_classes(const struct classes *classes, const struct answers *answers,
                                   const struct mir_inst *send)
{
    struct group group = {.count = send->dst_count};

    for (uint32_t i = 0; i < group.count; i++) {
        group.members[i] =
            class_leader(classes, answers->phi_source_of[send->dst[i].vreg] ?: send->dst[i].vreg);
        if (answers->group_of[group.members[i]])
            return *answers->group_of[group.members[i]];
    }
    return group;
}

static bool answer_fits(const struct classes *classes, const struct answers *answers,
                        const struct mir_inst *send, const struct group *group)
{
    if (group->count != send->dst_count)
        return false;
    for (uint32_t i = 0; i < group->count; i++) {
        uint32_t part = send->dst[i].vreg, member = group->members[i], source = answers->phi_source_of[part];

        if (source && class_leader(classes, source) != member)
            return false;
        if (part != member && classes_interfere(classes, member, part))
            return false;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (group->members[earlier] == member)
                return false;
    }
    return true;
}

static void coalesce_answers(struct mir_function *function, struct classes *classes, struct answers *answers)
{
    answers->group_of = arena_array(function->scratch, const struct group *, function->vregs.count);
    vec_foreach (send, &answers->sends) {
        struct group group = choose_classes(classes, answers, *send);

        if (!answer_fits(classes, answers, *send, &group))
            continue;

        const struct group *kept = arena_copy(function->scratch, &group, sizeof(group));
        for (uint32_t i = 0; i < group.count; i++) {
            if (group.members[i] != (*send)->dst[i].vreg)
                classes_merge(classes, group.members[i], (*send)->dst[i].vreg);
            answers->group_of[group.members[i]] = kept;
        }
    }
}

static void coalesce(struct mir_function *function, bool with_answers)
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

    struct answers answers = with_answers ? find_answers(function, wanted) : (struct answers){0};
    struct classes classes = classes_new(function, find_ranges_of_running_lanes(function, wanted));
    qsort(copies.items, copies.count, sizeof(*copies.items), by_urgency);
    vec_foreach (copy, &copies) {
        uint32_t a = class_leader(&classes, copy->src), b = class_leader(&classes, copy->dst);

        if (a != b && !classes_interfere(&classes, a, b))
            classes_merge(&classes, a, b);
    }
    if (answers.sends.count)
        coalesce_answers(function, &classes, &answers);
    rename_to_leaders(function, &classes);
}

void coalesce_phis(struct mir_function *function)
{
    coalesce(function, false);
}

void coalesce_phis_and_answers(struct mir_function *function)
{
    coalesce(function, true);
}

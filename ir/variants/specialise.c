/* Turns guards into IR. A property sets a flag that later passes read. A number refines the leaves that read
 * it: known bits are masked in, and a bound becomes a minimum. Each is an identity while the guard holds, and
 * the passes then fold what they can, as for any other code. */
#include "ir/build/builder.h"
#include "ir/build/copy.h"
#include "ir/passes.h"
#include "ir/variants/variants.h"
#include "program/guards.h"

static struct ir_inst *refine_payload(const struct ir_facts *facts, struct ir_function *function,
                                      struct ir_inst *leaf)
{
    struct cruller_field read = ir_field_of(leaf);
    struct ir_knowledge found = ir_knowledge_of(facts, &read);
    uint64_t all = low_mask(ir_bits(leaf->type));

    if (ir_is_bias(leaf) && facts->unit->has_no_bias)
        return ir_const(function, leaf->type, 0);
    if ((found.known & all) == all)
        return ir_const(function, leaf->type, found.bits);
    if (leaf->type == IR_B16) /* It is a half. */
        return leaf;

    struct ir_builder b = ir_builder_after(function, leaf);
    struct ir_inst *value = leaf;
    if (found.largest < all)
        value = ir_binary_imm(&b, IR_UMIN, value, found.largest);
    if (found.known)
        value = ir_binary_imm(&b, IR_OR, ir_binary_imm(&b, IR_AND, value, ~found.known), found.bits);
    return value;
}

static struct ir_inst *refine(const struct ir_facts *facts, struct ir_function *function,
                              struct ir_inst *leaf)
{
    if (leaf->op == IR_PAYLOAD)
        return refine_payload(facts, function, leaf);

    if (leaf->op != IR_LOCAL_ID && leaf->op != IR_FIRST_ID && leaf->op != IR_GROUP_ID)
        return leaf;

    struct cruller_field count = {leaf->op == IR_GROUP_ID ? CRULLER_FIELD_GROUP_COUNT
                                                          : CRULLER_FIELD_LOCAL_SIZE,
                                  leaf->axis, .size = sizeof(uint32_t)};
    uint64_t limit = ir_knowledge_of(facts, &count).largest;
    if (limit == 1)
        return ir_const(function, leaf->type, 0);
    if (!limit || limit > UINT16_MAX)
        return leaf;
    return ir_leaf(function,
                   &(struct ir_inst){.op = leaf->op, .type = leaf->type, .attributes = {leaf->axis, limit}});
}

/* The instructions that refine a leaf are new, and go on reading the leaf itself. */
static void refine_leaves(const struct ir_facts *facts, struct ir_function *function)
{
    uint32_t old_count = function->id_count;
    struct ir_inst **refined = arena_array(function->arena, struct ir_inst *, old_count);

    ir_foreach_inst (inst, function->blocks.items[0])
        if (ir_has(inst, IR_LEAF) && inst->id < old_count)
            refined[inst->id] = refine(facts, function, inst);
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            if (inst->id >= old_count)
                continue;
            ir_foreach_src (source, inst)
                *source = refined[(*source)->id] ?: *source;
        }
    }
    function->valid = 0;
}

/* The translation gave all pointers of a group the bias of its first. */
static void give_own_bias(const struct cruller_kernel *kernel, struct ir_function *function,
                          struct ir_inst *access)
{
    enum { DWORD_ZEROS = 2 }; /* Only pointers to whole dwords share. */
    uint32_t arg = access->space - (uint32_t)IR_SPACE_ARG;

    if (arg >= kernel->arg_count || !kernel->args[arg].bias_group || kernel->args[arg].bias_group == arg + 1)
        return;

    struct ir_builder b = ir_builder_before(function, access);
    struct ir_inst *shared =
        ir_payload(&b, IR_B32, CRULLER_FIELD_BIAS, kernel->args[arg].bias_group - 1, DWORD_ZEROS);
    struct ir_inst *own = ir_payload(&b, IR_B32, CRULLER_FIELD_BIAS, arg, DWORD_ZEROS);
    access->src[0] = ir_binary(&b, IR_ADD, access->src[0], ir_binary(&b, IR_SUB, own, shared));
}

static void separate_biases(const struct cruller_kernel *kernel, struct ir_function *function)
{
    ir_foreach_block (block, function)
        ir_foreach_inst (inst, block)
            if (ir_is(inst, IR_ACCESS))
                give_own_bias(kernel, function, inst);
}

void ir_specialise(struct ir_unit *unit, const struct cruller_guard *guards, size_t guard_count)
{
    const struct ir_facts facts = {unit, guards, guard_count};
    bool has_far_pointers = guards_include(guards, guard_count, CRULLER_GUARD_FAR_POINTERS);

    unit->has_distinct_buffers |= guards_include(guards, guard_count, CRULLER_GUARD_DISTINCT_BUFFERS);
    unit->has_no_bias |= guards_include(guards, guard_count, CRULLER_GUARD_NO_INNER_POINTERS);
    vec_last(&unit->functions)->in_rows |= guards_include(guards, guard_count, CRULLER_GUARD_ROWS);
    ir_note_launch_size(&facts);
    vec_foreach (function, &unit->functions) {
        if (has_far_pointers)
            separate_biases(unit->kernel, *function);
        refine_leaves(&facts, *function);
    }
    ir_mark_invariant_loads(unit);
}

struct ir_unit *ir_copy_unit(const struct ir_unit *unit)
{
    struct ir_unit *copy = arena_copy(unit->arena, unit, sizeof(*unit));

    copy->kernel = arena_copy(unit->arena, unit->kernel, sizeof(*unit->kernel));
    memset(&copy->functions, 0, sizeof(copy->functions));
    vec_foreach (function, &unit->functions)
        vec_push(unit->arena, &copy->functions, ir_copy_function(*function));
    return copy;
}

/* Turns guards into IR. A property sets a flag that later passes read. A number refines the leaves that read
 * it: known bits are masked in, and a bound becomes a minimum. Each is an identity while the guard holds, and
 * the passes then fold what they can, as for any other code. */
#include "ir/build/builder.h"
#include "ir/build/copy.h"
#include "ir/passes.h"
#include "ir/variants/variants.h"
#include "program/guards.h"

enum { AXES = 3 };

struct facts {
    struct ir_unit *unit;
    const struct cruller_guard *guards;
    size_t count;
};

struct knowledge {
    uint64_t known; /* A mask. */
    uint64_t bits;  /* Zero where they are not known. */
    uint64_t largest;
};

/* `bytes` may be negative, or move all bits out. */
static uint64_t shift_up(uint64_t bits, int64_t bytes)
{
    if (bytes <= -8 || bytes >= 8)
        return 0;
    return bytes < 0 ? bits >> -8 * bytes : bits << 8 * bytes;
}

/* A value is read with zeros past its end. */
static uint64_t bits_past_end(const struct facts *facts, const struct cruller_field *read)
{
    uint32_t size =
        read->kind == CRULLER_FIELD_VALUE ? facts->unit->kernel->args[read->index].size : read->size;

    return size <= read->source_offset ? UINT64_MAX : shift_up(UINT64_MAX, size - read->source_offset);
}

static bool is_about(const struct cruller_guard *guard, const struct cruller_field *read)
{
    enum cruller_field_kind kind = read->kind;

    /* Under that guard, all groups have the enqueued size. */
    if (kind == CRULLER_FIELD_ENQUEUED_LOCAL_SIZE)
        kind = CRULLER_FIELD_LOCAL_SIZE;
    return guard_info(guard)->subject != GUARD_OF_PROPERTY && guard_info(guard)->field == kind &&
           guard->index == read->index;
}

static struct knowledge knowledge_of(const struct facts *facts, const struct cruller_field *read)
{
    uint64_t all = low_mask(8 * read->size);
    struct knowledge found = {.largest = all};

    for (const struct cruller_guard *guard = facts->guards; guard < facts->guards + facts->count; guard++) {
        if (!is_about(guard, read))
            continue;

        struct cruller_field tested = guard_field(guard);
        int64_t distance = (int64_t)tested.source_offset - read->source_offset;
        uint64_t covered = shift_up(low_mask(8 * tested.size), distance) & all;
        if (guard->relation == CRULLER_EQUALS) {
            found.known |= covered;
            found.bits |= shift_up(guard->value, distance) & all;
        } else if (guard->relation == CRULLER_MULTIPLE_OF) {
            found.known |= shift_up(guard->value - 1, distance) & all;
        } else if (!distance && ((covered | bits_past_end(facts, read)) & all) == all) {
            found.largest = MIN(found.largest, guard->value);
        }
    }
    if (found.known)
        found.known |= bits_past_end(facts, read) & all;
    return found;
}

/* Zero if it is not known. */
static uint32_t known_size(const struct facts *facts, enum cruller_field_kind kind, unsigned axis)
{
    struct knowledge found =
        knowledge_of(facts, &(struct cruller_field){kind, axis, .size = sizeof(uint32_t)});

    return found.known == UINT32_MAX ? found.bits : 0;
}

static struct ir_inst *refine_payload(const struct facts *facts, struct ir_function *function,
                                      struct ir_inst *leaf)
{
    struct cruller_field read = ir_field_of(leaf);
    struct knowledge found = knowledge_of(facts, &read);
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

static struct ir_inst *refine(const struct facts *facts, struct ir_function *function, struct ir_inst *leaf)
{
    if (leaf->op == IR_PAYLOAD)
        return refine_payload(facts, function, leaf);

    bool is_local_id = leaf->op == IR_LOCAL_ID || leaf->op == IR_FIRST_ID;
    if ((is_local_id && known_size(facts, CRULLER_FIELD_LOCAL_SIZE, leaf->axis) == 1) ||
        (leaf->op == IR_GROUP_ID && known_size(facts, CRULLER_FIELD_GROUP_COUNT, leaf->axis) == 1))
        return ir_const(function, leaf->type, 0);
    return leaf;
}

/* The instructions that refine a leaf are new, and go on reading the leaf itself. */
static void refine_leaves(const struct facts *facts, struct ir_function *function)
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

/* Only invariant loads go there. */
static void keep_arguments_from_sampler(const struct ir_unit *unit)
{
    vec_foreach (function, &unit->functions)
        ir_foreach_block (block, *function)
            ir_foreach_inst (inst, block)
                if (inst->op == IR_LOAD && inst->space >= IR_SPACE_ARG)
                    inst->flags &= ~IR_INVARIANT;
}

/* The choices of lanes and of the width go by the requirement. */
static void require_local_size(const struct facts *facts)
{
    struct cruller_kernel *kernel = facts->unit->kernel;
    uint32_t size[AXES];

    for (unsigned axis = 0; axis < AXES; axis++) {
        size[axis] = known_size(facts, CRULLER_FIELD_LOCAL_SIZE, axis);
        if (!size[axis])
            return;
    }
    memcpy(kernel->required_group_size, size, sizeof(size));
    kernel->allows_uneven_groups = false;
}

void ir_specialise(struct ir_unit *unit, const struct cruller_guard *guards, size_t guard_count)
{
    const struct facts facts = {unit, guards, guard_count};
    bool has_far_pointers = guards_include(guards, guard_count, CRULLER_GUARD_FAR_POINTERS);

    unit->has_distinct_buffers |= guards_include(guards, guard_count, CRULLER_GUARD_DISTINCT_BUFFERS);
    unit->has_no_bias |= guards_include(guards, guard_count, CRULLER_GUARD_NO_INNER_POINTERS);
    vec_last(&unit->functions)->in_rows |= guards_include(guards, guard_count, CRULLER_GUARD_ROWS);
    require_local_size(&facts);
    vec_foreach (function, &unit->functions) {
        if (has_far_pointers)
            separate_biases(unit->kernel, *function);
        refine_leaves(&facts, *function);
    }
    ir_mark_invariant_loads(unit);
    if (has_far_pointers)
        keep_arguments_from_sampler(unit);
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

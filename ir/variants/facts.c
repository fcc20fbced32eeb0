/* What a list of guards says about the numbers that a kernel reads. */
#include "ir/variants/variants.h"
#include "program/guards.h"

enum { AXES = 3 };

/* `bytes` may be negative, or move all bits out. */
static uint64_t shift_up(uint64_t bits, int64_t bytes)
{
    if (bytes <= -8 || bytes >= 8)
        return 0;
    return bytes < 0 ? bits >> -8 * bytes : bits << 8 * bytes;
}

/* A value is read with zeros past its end. */
static uint64_t bits_past_end(const struct ir_facts *facts, const struct cruller_field *read)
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

struct ir_knowledge ir_knowledge_of(const struct ir_facts *facts, const struct cruller_field *read)
{
    uint64_t all = low_mask(8 * read->size);
    struct ir_knowledge found = {.largest = all};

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
            if (guard->relation == CRULLER_AT_MOST)
                found.largest = MIN(found.largest, guard->value);
            else if (tested.size <= read->size)
                found.least = MAX(found.least, guard->value);
        }
    }
    if (found.known)
        found.known |= bits_past_end(facts, read) & all;
    found.least = MAX(found.least, found.bits);
    if (found.known == all)
        found.largest = found.bits;
    return found;
}

uint32_t ir_known_size(const struct ir_facts *facts, enum cruller_field_kind kind, unsigned axis)
{
    struct ir_knowledge found =
        ir_knowledge_of(facts, &(struct cruller_field){kind, axis, .size = sizeof(uint32_t)});

    return found.known == UINT32_MAX ? found.bits : 0;
}

bool ir_guard_is_about(const struct cruller_guard *guard, const struct ir_inst *payload)
{
    struct cruller_field read = ir_field_of(payload);

    if (!is_about(guard, &read))
        return false;

    struct cruller_field tested = guard_field(guard);
    return tested.source_offset < read.source_offset + read.size &&
           read.source_offset < tested.source_offset + tested.size;
}

/* Those that the GPU gets; zero if it is not known. */
static uint32_t count_groups(const struct ir_facts *facts, unsigned axis)
{
    const struct cruller_kernel *code = facts->unit->kernel;

    if (!code->items_per_lane[0])
        return ir_known_size(facts, CRULLER_FIELD_GROUP_COUNT, axis);
    return div_round_up(ir_known_size(facts, CRULLER_FIELD_GLOBAL_SIZE, axis),
                        program_group_span(code, axis));
}

bool ir_typical_value(const struct ir_facts *facts, const struct ir_inst *leaf, uint64_t *value)
{
    *value = 0;
    if (leaf->op == IR_CONST)
        *value = leaf->value;
    if (leaf->op == IR_GROUP_ID)
        *value = count_groups(facts, leaf->axis) / 2;
    if (leaf->op == IR_PARAMETER) {
        bool is_global_index = facts->unit->functions.count == 1; /* See ir_forget_groups. */

        *value = is_global_index ? ir_known_size(facts, CRULLER_FIELD_GLOBAL_SIZE, leaf->index) / 2 : 0;
        return *value;
    }
    if (leaf->op != IR_PAYLOAD)
        return true;

    struct cruller_field read = ir_field_of(leaf);
    struct ir_knowledge found = ir_knowledge_of(facts, &read);
    uint64_t all = low_mask(ir_bits(leaf->type));
    *value = found.bits & all;
    return (found.known & all) == all || ir_is_bias(leaf);
}

static void note_own_groups(const struct ir_facts *facts)
{
    struct cruller_kernel *kernel = facts->unit->kernel;
    uint64_t groups = 1;

    for (unsigned axis = 0; axis < AXES; axis++)
        groups = MIN(groups * count_groups(facts, axis), UINT32_MAX);
    memcpy(kernel->required_group_size, kernel->lanes_per_group, sizeof(kernel->lanes_per_group));
    kernel->allows_uneven_groups = false;
    facts->unit->group_count = groups;
    facts->unit->knows_launch = true;
}

void ir_note_launch_size(const struct ir_facts *facts)
{
    struct cruller_kernel *kernel = facts->unit->kernel;
    uint32_t size[AXES];
    uint64_t groups = 1;

    kernel->local_bytes = MAX(kernel->local_bytes, ir_known_size(facts, CRULLER_FIELD_LOCAL_BYTES, 0));
    if (kernel->items_per_lane[0]) {
        note_own_groups(facts);
        return;
    }
    for (unsigned axis = 0; axis < AXES; axis++) {
        size[axis] = ir_known_size(facts, CRULLER_FIELD_LOCAL_SIZE, axis);
        groups = MIN(groups * ir_known_size(facts, CRULLER_FIELD_GROUP_COUNT, axis), UINT32_MAX);
        if (!size[axis] || size[axis] > facts->unit->device->max_group_size)
            return;
    }
    memcpy(kernel->required_group_size, size, sizeof(size));
    kernel->allows_uneven_groups = false;
    facts->unit->group_count = groups;
    facts->unit->knows_launch = true;
}

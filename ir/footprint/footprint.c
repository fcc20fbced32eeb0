/* Sets the kernel's `reach` and `footprint` (program/footprint.h), and how it uses each argument.
 *
 * The accesses of all functions say how each argument is used. Unless one of them is beyond the analysis, the
 * addresses of the kernel's own are then sliced (slice.c); a subroutine's can lie anywhere in their argument.
 * Accesses at constant distances from one address share a step. */
#include "ir/analysis/alias.h"
#include "ir/footprint/conditions.h"
#include "ir/footprint/slice.h"
#include "ir/passes.h"
#include "program/binary.h"

enum { NO_ARGUMENT = -1 };

static bool is_on_image(const struct ir_inst *inst)
{
    return inst->op == IR_SAMPLE || inst->op == IR_FETCH || inst->op == IR_IMAGE_WRITE ||
           inst->op == IR_BLOCK_READ || inst->op == IR_BLOCK_WRITE;
}

static bool has_space(const struct ir_inst *inst)
{
    return ir_is_access(inst) || inst->op == IR_LOAD_ROWS;
}

static bool writes(const struct ir_inst *inst)
{
    return inst->op == IR_STORE || inst->op == IR_ATOMIC || inst->op == IR_IMAGE_WRITE ||
           inst->op == IR_BLOCK_WRITE;
}

static int argument_of(const struct ir_inst *inst)
{
    if (is_on_image(inst))
        return inst->image;
    return has_space(inst) && inst->space >= IR_SPACE_ARG ? inst->space - IR_SPACE_ARG : NO_ARGUMENT;
}

static enum cruller_reach reach_of(const struct cruller_kernel *kernel, const struct ir_inst *inst)
{
    if (inst->op == IR_TIMESTAMP)
        return CRULLER_REACH_UNKNOWN;
    if (!has_space(inst))
        return CRULLER_REACH_BY_GROUP;
    if (inst->space == IR_SPACE_GLOBAL || inst->space == IR_SPACE_PRINTF ||
        (inst->space == IR_SPACE_DATA && writes(inst)) || argument_of(inst) >= (int)kernel->arg_count)
        return CRULLER_REACH_UNKNOWN;

    /* Groups that talk to each other may count on the order in which they start. */
    if (inst->space >= IR_SPACE_ARG && (inst->op == IR_ATOMIC || inst->flags & IR_VOLATILE))
        return CRULLER_REACH_ARGUMENTS;
    return CRULLER_REACH_BY_GROUP;
}

typedef VEC(const struct ir_inst *) access_list;

static void note_access(struct cruller_kernel *kernel, const struct ir_inst *inst)
{
    struct cruller_arg *arg = &kernel->args[argument_of(inst)];

    arg->is_written |= writes(inst);
    arg->is_read |= !writes(inst) || inst->op == IR_ATOMIC;
}

static access_list survey_accesses(const struct ir_unit *unit, struct arena *arena)
{
    struct cruller_kernel *kernel = unit->kernel;
    access_list accesses = {0};

    kernel->reach = CRULLER_REACH_BY_GROUP;
    vec_foreach (function, &unit->functions) {
        ir_foreach_block (block, *function) {
            ir_foreach_inst (inst, block) {
                kernel->reach = MIN(kernel->reach, reach_of(kernel, inst));
                if (kernel->reach == CRULLER_REACH_UNKNOWN)
                    return accesses;
                if (argument_of(inst) == NO_ARGUMENT)
                    continue;
                note_access(kernel, inst);
                vec_push(arena, &accesses, inst);
            }
        }
    }
    return accesses;
}

static uint16_t slice_coordinate(struct slicer *s, const struct ir_inst *access, unsigned axis,
                                 const struct assumption *known)
{
    const struct ir_inst *coordinate = access->src[axis];

    if (access->op != IR_SAMPLE)
        return slice_value(s, coordinate, known);
    if (coordinate->op == IR_S2F && coordinate->src[0]->type == IR_B32)
        return slice_value(s, coordinate->src[0], known);
    return ANY_STEP;
}

static uint16_t slice_sampler(struct slicer *s, const struct ir_inst *access)
{
    if (access->op != IR_SAMPLE)
        return slice_constant(s, 0);
    if (access->sampler_is_literal)
        return slice_constant(s, access->sampler);
    return slice_field(s, (struct cruller_field){CRULLER_FIELD_SAMPLER_BITS, access->sampler, .size = 4});
}

static bool has_x_and_y(const struct ir_inst *access)
{
    unsigned coordinates = access->src_count - (access->op == IR_IMAGE_WRITE ? IR_MAX_TUPLE : 0);

    return access->op != IR_BLOCK_READ && access->op != IR_BLOCK_WRITE && coordinates == 2;
}

/* Unrolled code has long runs of these. Returns how many of the accesses from `first` on are alike but for a
 * greater offset, and how many bytes they span. */
static uint32_t count_neighbours(const access_list *accesses, uint32_t first, int32_t *bytes)
{
    enum { MAX_SPAN = 256 };
    const struct ir_inst *model = accesses->items[first];
    struct ir_place start = ir_place_of(model);
    uint32_t count = 1;

    *bytes = model->bytes;
    for (; first + count < accesses->count && !(model->flags & IR_GUARDED); count++) {
        const struct ir_inst *next = accesses->items[first + count];

        if (next->op != model->op || next->space != model->space || next->block != model->block)
            break;

        struct ir_place place = ir_place_of(next);
        int64_t distance = (int64_t)place.offset - start.offset;
        if (place.base != start.base || distance < 0 || distance > MAX_SPAN)
            break;
        *bytes = MAX(*bytes, (int32_t)distance + next->bytes);
    }
    return count;
}

/* Returns how many of the accesses the step stands for. */
static uint32_t slice_access(struct slicer *s, const struct ir_function *function,
                             const access_list *accesses, uint32_t index)
{
    const struct ir_inst *access = accesses->items[index];
    struct cruller_footprint_step step = {.op = is_on_image(access) ? FOOTPRINT_TEXELS : FOOTPRINT_BYTES,
                                          .flags = writes(access) ? FOOTPRINT_WRITES : 0,
                                          .number = argument_of(access)};
    uint32_t block = access->block->index, count = 1;
    bool is_kernels_own = block < function->blocks.count && function->blocks.items[block] == access->block;
    bool is_dense = true;

    if (is_kernels_own && ir_is_access(access)) {
        int32_t bytes;

        count = count_neighbours(accesses, index, &bytes);
        is_dense = count == 1;
        step.src[0] = slice_value(s, access->src[0], assumptions_at(s, access));
        step.src[1] = slice_constant(s, bytes);
    } else if (is_kernels_own && is_on_image(access) && has_x_and_y(access)) {
        const struct assumption *known = assumptions_at(s, access);

        step.src[0] = slice_coordinate(s, access, 0, known);
        step.src[1] = slice_coordinate(s, access, 1, known);
        step.src[2] = slice_sampler(s, access);
    }

    int conditions =
        is_kernels_own && is_dense && writes(access) ? count_conditions(function, access) : UNCERTAIN;
    if (conditions != UNCERTAIN) {
        step.flags |= FOOTPRINT_CERTAIN;
        step.conditions = conditions;
    }
    add_step(s, step);
    return count;
}

/* Keeps the steps that an access needs, and returns their number. */
static uint32_t remove_unused_steps(struct slicer *s)
{
    struct cruller_footprint_step *steps = s->steps.items;
    bool *is_used = arena_array(s->arena, bool, s->steps.count);
    uint16_t *new_number = arena_array(s->arena, uint16_t, s->steps.count);
    uint32_t count = 0;

    for (uint32_t i = s->steps.count; i--;) {
        is_used[i] |= footprint_is_access(&steps[i]);
        for (unsigned j = 0; is_used[i] && j < footprint_source_count(&steps[i]); j++)
            is_used[steps[i].src[j]] = true;
    }
    for (uint32_t i = 0; i < s->steps.count; i++) {
        if (!is_used[i])
            continue;
        for (unsigned j = 0; j < footprint_source_count(&steps[i]); j++)
            steps[i].src[j] = new_number[steps[i].src[j]];
        new_number[i] = count;
        steps[count++] = steps[i];
    }
    return count;
}

static void find_footprint(const struct ir_unit *unit)
{
    const struct ir_function *function = vec_last(&unit->functions);
    struct arena *arena = unit->scratch ?: unit->arena;
    struct cruller_kernel *kernel = unit->kernel;
    access_list accesses = survey_accesses(unit, arena);
    struct slicer s;

    if (kernel->reach != CRULLER_REACH_BY_GROUP)
        return;
    slicer_init(&s, arena, function);

    uint32_t done = 0;
    while (done < accesses.count && s.steps.count < 2 * FOOTPRINT_MAX_STEPS)
        done += slice_access(&s, function, &accesses, done);

    uint32_t count = remove_unused_steps(&s);
    if (done < accesses.count || count > FOOTPRINT_MAX_STEPS) {
        kernel->reach = CRULLER_REACH_ARGUMENTS;
        return;
    }
    kernel->footprint = arena_copy(unit->footprint_arena, s.steps.items, count * sizeof(*s.steps.items));
    kernel->footprint_step_count = count;
}

bool ir_find_footprint(struct ir_function *function)
{
    const struct ir_unit *unit = function->unit;

    if (unit && unit->footprint_arena && function == vec_last(&unit->functions))
        find_footprint(unit);
    return false;
}

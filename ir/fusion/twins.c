/* Fusing takes away the order between a work-item and those of other indices in the other stages. So an
 * object that one stage writes and another reaches must be parted into cells, one for each index, with every
 * access in the work-item's own. That holds if all the accesses are linear with the same strides, lie within
 * the object, and the strides keep the cells apart.
 *
 * The same goes for an object that is written while its copy is read, since those reads go to the object
 * itself; for one that the iterations of a loop wrote in order; and for an image that is both read and
 * written. */
#include <stdlib.h>

#include "ir/build/rewrite.h"
#include "ir/fusion/fusion.h"
#include "program/sampler_bits.h"

/* Floats hold every half of a texel up to here. */
enum { MAX_FLOAT_COORDINATE = 1 << 22 };

static bool is_copy(const struct ir_chain *chain, unsigned object)
{
    return object == chain->shape->copy_to;
}

static bool is_used_by_later_launch(const struct ir_chain *chain, unsigned object)
{
    for (uint32_t i = chain->stage_count; i < chain->shape->launch_count; i++)
        if (memchr(chain->shape->args_of[i], (int)object, FUSION_MAX_ARGS))
            return true;
    return false;
}

static void note_uses(struct ir_chain *chain, uint32_t number)
{
    const struct ir_stage *stage = &chain->stages[number];

    ir_foreach_block (block, vec_last(&stage->unit->functions)) {
        ir_foreach_inst (inst, block) {
            if (!ir_reaches_object(inst))
                continue;

            struct ir_object *object = &chain->objects[ir_object_of(stage, inst)];
            object->is_image = !ir_is(inst, IR_ACCESS);
            if (ir_writes_object(inst))
                object->writers |= 1U << number;
            else
                object->readers |= 1U << number;
        }
    }
}

static bool needs_cells(const struct ir_object *object, unsigned loops)
{
    if (!object->writers)
        return false;
    return !is_pow2(object->readers | object->writers) || object->copy_readers || object->writers & loops ||
           (object->is_image && object->readers);
}

static double volume(const uint32_t *size)
{
    return (double)size[0] * size[1] * size[2];
}

/* Its groups are those of the first stage that fills a thread, or else the largest. Returns false if most of
 * it could be idle, as around a row and a column. */
static bool find_domain(struct ir_chain *chain)
{
    struct ir_grid *domain = &chain->domain;
    double items = 0;

    *domain = chain->stages->domain;
    for (const struct ir_stage *stage = chain->stages; stage < chain->stages + chain->stage_count; stage++) {
        for (unsigned axis = 0; axis < FUSION_AXES; axis++)
            domain->end[axis] = MAX(domain->end[axis], stage->domain.end[axis]);
        if (volume(domain->local) < MIN(volume(stage->domain.local), GEN_WIDEST_SIMD))
            memcpy(domain->local, stage->domain.local, sizeof(domain->local));
        items += volume(stage->domain.end);
    }
    return volume(domain->end) <= items;
}

static void survey_objects(struct ir_chain *chain)
{
    const struct fusion_shape *shape = chain->shape;
    unsigned loops = 0;

    memset(chain->objects, 0, sizeof(chain->objects));
    for (uint32_t i = 0; i < chain->stage_count; i++) {
        note_uses(chain, i);
        loops |= (unsigned)chain->stages[i].was_loop << i;
    }
    if (shape->copy_to != FUSION_NO_ARG)
        chain->objects[shape->copy_from].copy_readers = chain->objects[shape->copy_to].readers;
    for (uint32_t i = 0; i < shape->arg_count; i++) {
        chain->objects[i].is_dead = shape->args[i].is_dead && !is_used_by_later_launch(chain, i);
        chain->objects[i].has_cells = needs_cells(&chain->objects[i], loops);
    }
}

/* The integer whose texel a sampler takes at this coordinate, or NULL. */
static const struct ir_inst *texel_of_float(const struct ir_inst *coordinate)
{
    if (ir_is_with_const(coordinate, IR_FADD) && ir_real_value(coordinate->src[1]) == 0.5)
        coordinate = coordinate->src[0];
    return coordinate->op == IR_S2F || coordinate->op == IR_U2F ? coordinate->src[0] : NULL;
}

static bool takes_one_texel(const struct ir_chain *chain, const struct ir_stage *stage,
                            const struct ir_inst *sample)
{
    uint32_t bits = sample->sampler_is_literal
                        ? sample->sampler
                        : chain->shape->args[stage->args[sample->sampler]].sampler_bits;

    return !(bits & (SAMPLER_NORMALIZED | SAMPLER_FILTER_LINEAR));
}

static bool find_place(const struct ir_linear_values *values, const struct ir_inst *access,
                       struct ir_linear *place)
{
    for (uint32_t i = 0; i < ir_place_source_count(access); i++) {
        const struct ir_inst *source =
            access->op == IR_SAMPLE ? texel_of_float(access->src[i]) : access->src[i];

        if (!source || !ir_is_linear(values, source, &place[i]))
            return false;
    }
    return true;
}

static bool add_texel(struct ir_object *image, const struct ir_linear *place)
{
    image->cell_bytes = image->piece_bytes = IR_MAX_ACCESS_BYTES;
    return memcmp(image->place, place, sizeof(image->place)) == 0;
}

/* A piece is as large as the least alignment of any access, up to a dword. */
static bool add_bytes(struct ir_object *buffer, const struct ir_linear *address, const struct ir_inst *access)
{
    struct ir_linear *start = buffer->place;
    int64_t end = MAX(start->offset + buffer->cell_bytes, address->offset + access->bytes);
    uint32_t alignment = access->flags & IR_UNALIGNED ? 1 : MIN(access->bytes, sizeof(uint32_t));

    if (address->offset % alignment || memcmp(start->stride, address->stride, sizeof(start->stride)) != 0)
        return false;
    start->offset = MIN(start->offset, address->offset);
    if (end - start->offset > IR_MAX_CELL_BYTES)
        return false;
    buffer->cell_bytes = end - start->offset;
    buffer->piece_bytes = MIN(buffer->piece_bytes ?: alignment, alignment);
    return true;
}

static bool add_access(struct ir_chain *chain, const struct ir_stage *stage,
                       const struct ir_linear_values *values, const struct ir_inst *access)
{
    unsigned number = ir_object_of(stage, access);
    struct ir_object *object = &chain->objects[is_copy(chain, number) ? chain->shape->copy_from : number];
    struct ir_linear place[FUSION_AXES] = {0};

    if (!object->has_cells)
        return true;
    if (!find_place(values, access, place) ||
        (access->op == IR_SAMPLE && !takes_one_texel(chain, stage, access)))
        return false;
    if (!object->place_count) {
        object->place_count = ir_place_source_count(access);
        memcpy(object->place, place, sizeof(place));
    }
    return object->is_image ? add_texel(object, place) : add_bytes(object, place, access);
}

static bool add_accesses(struct ir_chain *chain, const struct ir_stage *stage, struct text *log)
{
    const struct ir_function *function = vec_last(&stage->unit->functions);
    struct ir_linear_values values = ir_find_linear_values(function, &stage->domain);

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if (ir_reaches_object(inst) && !add_access(chain, stage, &values, inst))
                return log_error(log, "a work-item of '%s' may reach what another one writes",
                                 stage->unit->kernel->name);
    }
    return true;
}

/* Along each axis, some coordinate follows that index alone. */
static bool texels_are_apart(const struct ir_object *image, const struct ir_grid *domain)
{
    unsigned followed = 0;

    for (uint32_t i = 0; i < image->place_count; i++) {
        unsigned axes = 0;

        for (unsigned axis = 0; axis < FUSION_AXES; axis++)
            axes |= (unsigned)(image->place[i].stride[axis] != 0) << axis;
        followed |= is_pow2(axes) ? axes : 0;
    }
    for (unsigned axis = 0; axis < FUSION_AXES; axis++)
        if (domain->end[axis] > 1 && !(followed >> axis & 1))
            return false;
    return true;
}

/* A step along each axis clears all that the axes with strides no longer than its own can cover. */
static bool bytes_are_apart(const struct ir_object *buffer, const struct ir_grid *domain)
{
    const int64_t *stride = buffer->place->stride;

    for (unsigned axis = 0; axis < FUSION_AXES; axis++) {
        uint64_t covered = buffer->cell_bytes;

        for (unsigned other = 0; other < FUSION_AXES; other++)
            if (other != axis && llabs(stride[other]) <= llabs(stride[axis]))
                covered += llabs(stride[other]) * (domain->end[other] - 1);
        if (domain->end[axis] > 1 && (uint64_t)llabs(stride[axis]) < covered)
            return false;
    }
    return true;
}

static bool cells_lie_within(const struct ir_object *object, const struct ir_grid *domain,
                             const uint32_t *size)
{
    int64_t extent = object->is_image ? 1 : object->cell_bytes;

    for (uint32_t i = 0; i < object->place_count; i++) {
        int64_t limit = MIN(size[i], object->is_image ? MAX_FLOAT_COORDINATE : INT32_MAX);

        if (ir_linear_extreme(&object->place[i], domain, false) < 0 ||
            ir_linear_extreme(&object->place[i], domain, true) + extent > limit)
            return false;
    }
    return true;
}

/* Whether a stage may read what it or an earlier one wrote. */
static bool is_passed_on(const struct ir_object *object)
{
    return object->writers && object->readers >= (object->writers & -object->writers);
}

static bool check_cells(const struct ir_chain *chain, unsigned number, struct text *log)
{
    const struct ir_object *object = &chain->objects[number];
    const struct fusion_arg *arg = &chain->shape->args[number];

    if (!(object->is_image ? texels_are_apart : bytes_are_apart)(object, &chain->domain))
        return log_error(log, "several work-items may reach one place");
    if (!cells_lie_within(object, &chain->domain, arg->size))
        return log_error(log, "a work-item may reach past the end of an object");
    if (object->is_image && is_passed_on(object) && !arg->exact_channels)
        return log_error(log, "the format of an image between them converts its texels");
    return true;
}

/* The stages that are spared a read or a write, and those whose writes spare one. */
static unsigned find_gaining_stages(const struct ir_chain *chain)
{
    unsigned stages = 0;

    for (uint32_t i = 0; i < chain->shape->arg_count; i++) {
        const struct ir_object *object = &chain->objects[i];
        unsigned first_writer = object->writers & -object->writers;
        unsigned from_then_on = (object->readers | object->writers) & -first_writer;

        stages |= object->copy_readers | (from_then_on != first_writer ? from_then_on : 0);
    }
    return stages;
}

static unsigned count_long_stages(const struct ir_chain *chain)
{
    unsigned count = 0;

    for (uint32_t i = 0; i < chain->stage_count; i++)
        count += chain->stages[i].may_run_long;
    return count;
}

bool ir_find_twins(struct ir_chain *chain, struct text *log)
{
    const struct fusion_shape *shape = chain->shape;
    bool has_copy = shape->copy_to != FUSION_NO_ARG;

    /* Nothing can interrupt a work-group, and i915 resets the GPU if one takes too long. */
    if (count_long_stages(chain) > 1)
        return log_error(log, "several of them have loops that may be long");
    if (!find_domain(chain))
        return log_error(log, "their ranges differ too much in shape");
    survey_objects(chain);
    if (has_copy && (!chain->objects[shape->copy_to].is_dead || chain->objects[shape->copy_to].writers))
        return log_error(log, "the copy is written, or is needed later");

    unsigned gaining = find_gaining_stages(chain);
    if (!(gaining >> (chain->stage_count - 1)) || !(has_copy || gaining & 1))
        return log_error(log, "the first or the last passes nothing on");
    for (uint32_t i = 0; i < chain->stage_count; i++)
        if (!add_accesses(chain, &chain->stages[i], log))
            return false;
    for (uint32_t i = 0; i < shape->arg_count; i++)
        if (chain->objects[i].has_cells && !check_cells(chain, i, log))
            return false;
    return true;
}

/* Texels of one or two channels that lie side by side are written as one of four channels, through a view of
 * the image with the same type of channel. So the same unit converts them, in a quarter or a half of the
 * messages.
 *
 * A run is a series of writes to one image in one block, with no other effect between them, whose places
 * differ by constants that are not zero. Their order does not matter, so each wide write stands where its
 * last part did. The width of the image is whole wide texels, so that parts are inside or outside it
 * together. */
#include "ir/build/sums.h"
#include "ir/variants/images.h"

enum { AXES = 2, MAX_RUN = 64 };

struct write {
    struct ir_inst *inst;
    struct ir_sum x, y;
};

struct run {
    struct write writes[MAX_RUN];
    unsigned count;
};

/* Of a wide texel; zero if the write cannot be part of one. */
static unsigned count_parts(const struct ir_facts *facts, const struct ir_inst *inst)
{
    if (inst->op != IR_IMAGE_WRITE || inst->src_count != AXES + IR_MAX_TUPLE)
        return 0;

    unsigned channels = ir_narrow_format_of(facts, inst->image).channels;
    if (!channels)
        return 0;

    struct cruller_field field = {CRULLER_FIELD_IMAGE_WIDTH, inst->image, .size = sizeof(uint32_t)};
    struct ir_knowledge width = ir_knowledge_of(facts, &field);
    unsigned parts = IR_MAX_TUPLE / channels;
    return (~width.known | width.bits) & (parts - 1) ? 0 : parts;
}

static const struct write *find_write(const struct run *run, uint32_t x, int32_t y)
{
    for (const struct write *write = run->writes; write < run->writes + run->count; write++)
        if ((uint32_t)write->x.constant == x && write->y.constant == y)
            return write;
    return NULL;
}

static bool continues_run(const struct run *run, const struct write *write)
{
    const struct write *first = run->writes;

    return run->count && run->count < MAX_RUN && first->inst->image == write->inst->image &&
           ir_have_same_terms(&first->x, &write->x) && ir_have_same_terms(&first->y, &write->y) &&
           !find_write(run, write->x.constant, write->y.constant);
}

/* Returns whether the run's last write has completed a wide texel. */
static bool join_parts(struct ir_function *function, const struct run *run, unsigned part_count)
{
    const struct write *last = &run->writes[run->count - 1], *parts[IR_MAX_TUPLE];
    uint32_t left = last->x.constant & -part_count;
    unsigned channels = IR_MAX_TUPLE / part_count;

    if (ir_low_zeros_of_terms(&last->x) < log2_floor(part_count))
        return false;
    for (unsigned i = 0; i < part_count; i++) {
        parts[i] = find_write(run, left + i, last->y.constant);
        if (!parts[i])
            return false;
    }

    struct ir_builder b = ir_builder_before(function, last->inst);
    struct ir_inst *sources[AXES + IR_MAX_TUPLE] = {
        ir_binary_imm(&b, IR_SAR, parts[0]->inst->src[0], log2_floor(part_count)), parts[0]->inst->src[1]};
    for (unsigned i = 0; i < IR_MAX_TUPLE; i++)
        sources[AXES + i] = parts[i / channels]->inst->src[AXES + i % channels];

    struct ir_inst model = *last->inst;
    model.op = IR_WIDE_WRITE;
    model.src = sources;
    ir_build(&b, &model);
    for (unsigned i = 0; i < part_count; i++)
        ir_remove(parts[i]->inst);
    return true;
}

static bool may_see_writes(const struct ir_inst *inst)
{
    return ir_has(inst, IR_EFFECT) || (inst->type == IR_TUPLE && !(inst->flags & IR_INVARIANT));
}

bool ir_widen_writes(const struct ir_facts *facts, struct ir_function *function)
{
    struct run *run = arena_new(function->arena, struct run);
    bool progress = false;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            unsigned part_count = count_parts(facts, inst);

            if (!part_count) {
                run->count = may_see_writes(inst) ? 0 : run->count;
                continue;
            }

            struct write write = {inst, ir_sum_of(inst->src[0]), ir_sum_of(inst->src[1])};
            run->count = continues_run(run, &write) ? run->count : 0;
            run->writes[run->count++] = write;
            progress |= join_parts(function, run, part_count);
        }
    }
    return progress;
}

#include "backend/select/select.h"

#include "backend/select/selector.h"
#include "hw/messages.h"
#include "ir/analysis/divergence.h"

static void start_bundle(struct selector *s, bool is_fixed)
{
    s->before = s->block->first;
    s->in_bundle = false;
    s->is_fixed = is_fixed;
}

static bool is_needed(const struct selector *s, const struct ir_inst *inst)
{
    const struct selected *value = &s->values[inst->id];

    return value->place.file || value->extract || ir_has(inst, IR_EFFECT) || inst->flags & IR_VOLATILE;
}

static void select_arithmetic(struct selector *s, const struct ir_inst *inst)
{
    if (inst->op == IR_OR && select_dword_of_bytes(s, inst, select_result(s, inst, UNSIGNED)))
        return;
    if (inst->op == IR_OR && select_joined_fields(s, inst))
        return;
    select_alu(s, inst, select_result(s, inst, SIGNED));
}

static void select_inst(struct selector *s, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_PHI:
        select_phi(s, inst);
        break;
    case IR_LANE:
        emit(s, GEN_MOV, select_result(s, inst, UNSIGNED), select_lane_numbers(s));
        break;
    case IR_PARAMETER:
        break;
    case IR_CALL:
        select_call(s, inst);
        break;
    case IR_BALLOT:
    case IR_SHUFFLE:
    case IR_REDUCE:
    case IR_SCAN:
        select_lanes_op(s, inst);
        break;
    case IR_BLOCK_READ:
    case IR_BLOCK_WRITE:
        select_media_block(s, inst);
        break;
    case IR_LOAD_ROWS:
        select_rows(s, inst);
        break;
    case IR_EXTRACT:
        s->values[inst->id].extract = s->values[inst->src[0]->id].extract;
        s->values[inst->src[0]->id].extract = inst;
        break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
        if (inst->space == IR_SPACE_PRIVATE)
            select_private(s, inst);
        else
            select_memory(s, inst);
        break;
    case IR_SAMPLE:
    case IR_FETCH:
    case IR_GATHER:
    case IR_IMAGE_WRITE:
    case IR_WIDE_WRITE:
        select_image(s, inst);
        break;
    case IR_FENCE:
        select_fence(s, inst);
        break;
    case IR_TIMESTAMP:
        select_timestamp(s, inst);
        break;
    case IR_BARRIER:
        if (!(inst->needless_widths & s->function->width))
            select_barrier(s);
        break;
    default:
        if (inst->type == IR_BOOL)
            select_bool(s, inst);
        else if (!select_is_view(inst))
            select_arithmetic(s, inst);
    }
}

static void select_block(struct selector *s, const struct ir_block *block)
{
    s->block = &s->function->blocks[block->index];
    s->block->ir = block;
    start_bundle(s, true);
    s->position = block->last->position;
    select_block_end(s, block);
    for (const struct ir_inst *inst = block->last->prev; inst; inst = inst->prev) {
        start_bundle(s, inst->op == IR_PHI);
        s->position = inst->position;
        if (is_needed(s, inst))
            select_inst(s, inst);
    }
    if (ir_is_join(block))
        s->waiting_from = MIN(s->waiting_from, block->waiting_from);
}

static bool uses_floats(const struct ir_function *source, enum ir_type least)
{
    ir_foreach_block (block, source) {
        ir_foreach_inst (inst, block)
            if (ir_is(inst, IR_FLOAT) && MAX(inst->type, inst->src[0]->type) >= least)
                return true;
    }
    return false;
}

static uint32_t float_mode_for(const struct ir_unit *unit, const struct ir_function *function)
{
    uint32_t doubles = gen_pack(GEN_CR0_DOUBLE_DENORMALS, 1);

    if (!unit->device->has_float_denormals)
        return uses_floats(function, IR_B64) ? doubles : 0;
    if (!uses_floats(function, IR_B16))
        return 0;
    return doubles | gen_pack(GEN_CR0_HALF_DENORMALS, 1) |
           gen_pack(GEN_CR0_FLOAT_DENORMALS, !unit->flush_denormals);
}

static void select_function(struct selector *s)
{
    struct mir_function *function = s->function;

    function->block_count = s->source->blocks.count;
    function->blocks = arena_array(function->arena, struct mir_block, function->block_count);
    s->values = arena_array(function->arena, struct selected, s->source->id_count);
    mir_add_vreg(function, (struct mir_vreg){0});
    function->r0 = select_pinned(s, MIR_FROM_R0, 0, (struct mir_vreg){.bytes = GEN_GRF_BYTES}).vreg;

    s->waiting_from = UINT32_MAX;
    select_plan_conditions(s);
    for (uint32_t i = function->block_count; i-- > 0;)
        select_block(s, s->source->blocks.items[i]);
    start_bundle(s, false);
    select_sampler_headers(s);
    select_frame_start(s);
    start_bundle(s, true);
    if (function->is_subroutine)
        select_subroutine_start(s);
    select_type_mixes(s);
}

struct mir_unit *select_instructions(const struct ir_unit *source, struct select_options options,
                                     struct text *log)
{
    struct mir_unit *unit = arena_new(source->arena, struct mir_unit);
    struct payload payload = {0};

    unit->kernel = *source->kernel;
    unit->kernel.simd_width = options.width;
    unit->private_granule = options.private_in_registers ? 4 : select_private_granule(source);
    unit->function_count = source->functions.count;
    unit->functions = arena_array(source->arena, struct mir_function, unit->function_count);
    for (uint32_t i = 0; i < unit->function_count; i++) {
        struct selector s = {.options = options,
                             .unit = unit,
                             .payload = &payload,
                             .function = &unit->functions[i],
                             .source = source->functions.items[i]};

        *s.function = (struct mir_function){.arena = source->arena,
                                            .kernel = &unit->kernel,
                                            .device = source->device,
                                            .is_subroutine = i + 1 < unit->function_count,
                                            .width = options.width};

        s.flushes_denormals = source->flush_denormals;
        select_function(&s);
        unit->float_mode |= float_mode_for(source, s.source);
    }
    return select_finish_payload(unit, &payload, log) ? unit : NULL;
}

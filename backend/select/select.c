#include "backend/select/select.h"

#include "backend/select/selector.h"
#include "hw/messages.h"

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

static void select_inst(struct selector *s, const struct ir_inst *inst)
{
    switch (inst->op) {
    case IR_PHI:
        select_phi(s, inst);
        break;
    case IR_PRIVATE_BASE:
        select_private_base(s, inst);
        break;
    case IR_EXTRACT:
        s->values[inst->id].extract = s->values[inst->src[0]->id].extract;
        s->values[inst->src[0]->id].extract = inst;
        break;
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC:
        select_memory(s, inst);
        break;
    case IR_SAMPLE:
    case IR_FETCH:
    case IR_IMAGE_WRITE:
        select_image(s, inst);
        break;
    case IR_FENCE:
        select_fence(s, inst);
        break;
    case IR_BARRIER:
        select_barrier(s);
        break;
    default:
        if (inst->type == IR_BOOL)
            select_bool(s, inst);
        else if (!select_is_view(inst))
            select_alu(s, inst);
    }
}

static void select_block(struct selector *s, const struct ir_block *block)
{
    s->block = &s->function->blocks[block->index];
    s->block->ir = block;
    start_bundle(s, true);
    select_block_end(s, block);
    for (const struct ir_inst *inst = block->last->prev; inst; inst = inst->prev) {
        start_bundle(s, inst->op == IR_PHI);
        if (is_needed(s, inst))
            select_inst(s, inst);
    }
}

static uint32_t float_mode(const struct ir_function *source)
{
    ir_foreach_block (block, source) {
        ir_foreach_inst (inst, block) {
            if (inst->op >= IR_FEQ && inst->op <= IR_S2F)
                return gen_pack(GEN_CR0_HALF_DENORMALS, 1) | gen_pack(GEN_CR0_DOUBLE_DENORMALS, 1) |
                       gen_pack(GEN_CR0_FLOAT_DENORMALS, !source->flush_denormals);
        }
    }
    return 0;
}

struct mir_function *select_instructions(const struct ir_function *source, unsigned width,
                                         struct arena *arena, struct text *log)
{
    struct mir_function *function = arena_new(arena, struct mir_function);
    struct selector s = {.function = function,
                         .source = source,
                         .values = arena_array(arena, struct selected, source->id_count)};

    *function = (struct mir_function){
        .arena = arena,
        .kernel = *source->kernel,
        .width = width,
        .blocks = arena_array(arena, struct mir_block, source->blocks.count),
        .block_count = source->blocks.count,
        .float_mode = float_mode(source),
    };
    mir_add_vreg(function, (struct mir_vreg){0});
    function->r0 = mir_add_vreg(function, (struct mir_vreg){.bytes = GEN_GRF_BYTES, .is_pinned = true});

    select_plan_conditions(&s);
    for (uint32_t i = source->blocks.count; i-- > 0;)
        select_block(&s, source->blocks.items[i]);
    start_bundle(&s, false);
    select_sampler_headers(&s);
    return select_finish_payload(&s, log) ? function : NULL;
}

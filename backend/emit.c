/* Emission: the functions of a unit, each with its prologue, and the description of the code. */
#include "backend/emit.h"

#include "backend/emit/emitter.h"
#include "hw/messages.h"
#include "program/binary.h"

static bool describe_kernel(struct emitter *e)
{
    struct cruller_kernel *kernel = e->function->kernel;
    uint64_t scratch = kernel->spill_bytes + mir_frame_bytes(e->unit);

    if (e->unit->private_offset)
        e->unit->private_offset->index = e->device->has_small_scratch ? scratch : kernel->spill_bytes;
    kernel->scratch_bytes = scratch;
    kernel->code = (const uint8_t *)e->code.items;
    kernel->code_size = code_size(e);
    kernel->lines = e->lines.items;
    kernel->line_count = e->lines.count;
    for (size_t i = 0; i < ARRAY_SIZE(e->used_registers); i++)
        kernel->register_count += __builtin_popcountll(e->used_registers[i]);
    return scratch <= PROGRAM_MAX_SCRATCH_BYTES ||
           log_error(e->log,
                     "kernel '%s' needs %u bytes of private memory for each work-item; the limit is %u",
                     kernel->name, kernel->private_bytes,
                     (PROGRAM_MAX_SCRATCH_BYTES - kernel->spill_bytes) / e->function->width);
}

static void set_float_mode(struct emitter *e)
{
    enum gen_type type = e->device->has_few_known_forms ? GEN_UD : GEN_UW;

    emit_gen(e, &(struct gen_inst){.op = GEN_OR,
                                   .exec_size = 1,
                                   .no_mask = true,
                                   .thread_control = GEN_THREAD_SWITCH,
                                   .dst = as_destination(special(GEN_ARF_CONTROL)),
                                   .src = {special(GEN_ARF_CONTROL), immediate(type, e->unit->float_mode)}});
}

/* From bits 27:24 of r0.0 to bits 11:8 of sr0.1. */
static void set_local_offset(struct emitter *e)
{
    struct gen_inst shift = {.op = GEN_SHR,
                             .exec_size = 1,
                             .no_mask = true,
                             .dst = as_destination(special(GEN_ARF_STATE)),
                             .src = {{.file = GEN_GRF, .type = GEN_UD, .width = 1}, immediate(GEN_UD, 16)}};

    shift.dst.byte = sizeof(uint32_t);
    emit_gen(e, &shift);
}

static void emit_kernel_prologue(struct emitter *e)
{
    if (e->unit->float_mode)
        set_float_mode(e);
    if (e->unit->uses_local_memory && e->device->needs_local_offset)
        set_local_offset(e);
    if (e->unit->gathers_registers)
        emit_valid_addresses(e);
}

static void emit_function(struct emitter *e)
{
    struct mir_function *function = e->function;

    e->is_named = arena_array(function->arena, bool, function->vregs.count);
    e->function_offset[function - e->unit->functions] = code_size(e);
    if (function->is_subroutine)
        emit_thread_switch(e);
    else
        emit_kernel_prologue(e);
    if (e->device->has_goto)
        emit_blocks_with_gotos(e);
    else
        emit_nested_blocks(e);
    for (uint32_t vreg = 1; vreg < function->vregs.count; vreg++)
        if (e->is_named[vreg])
            mir_add_registers(function, vreg, e->used_registers);

    struct cruller_kernel *kernel = &e->unit->kernel;
    kernel->live_register_count =
        MAX(kernel->live_register_count, div_round_up(function->peak_bytes, GEN_GRF_BYTES));
}

bool emit_code(struct mir_unit *unit, const struct gen_device *device, struct text *log)
{
    struct emitter e = {
        .unit = unit,
        .device = device,
        .log = log,
        .function_offset = arena_array(unit->functions->arena, uint32_t, unit->function_count),
    };

    for (uint32_t i = unit->function_count; i-- > 0;) {
        e.function = &unit->functions[i];
        emit_function(&e);
    }
    emit_finish(&e);
    return !e.failed && describe_kernel(&e);
}

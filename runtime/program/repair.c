/* Stored binaries may hold two kinds of message that go wrong on their chips. Each has an equal that is right
 * and has the same length, so the code is mended where it lies. */
#include "runtime/program/repair.h"

#include "hw/isa/tables.h"
#include "hw/messages.h"

static uint32_t with_field(uint32_t descriptor, unsigned field, uint32_t value)
{
    return (descriptor & ~gen_field_mask(field)) | gen_pack(field, value);
}

/* Gen11 takes part of a header that is a copy of r0 for the choice of another heap of samplers. The header
 * only leaves out the last channels, which the length of the response does too. */
static bool drop_sampler_header(const struct gen_device *chip, struct gen_inst *send)
{
    if (!chip->has_bindless_samplers || send->op != GEN_SENDS ||
        (send->ex_desc & GEN_EX_DESC_SFID) != GEN_SFID_SAMPLER || !gen_unpack(GEN_DESC_HEADER, send->desc))
        return false;
    if (gen_unpack(GEN_SAMPLER_TYPE, send->desc) == GEN_SAMPLE_GATHER4) /* They are newer than the fault. */
        return false;
    send->op = GEN_SEND;
    send->src[0] = send->src[1];
    send->src[1] = (struct gen_operand){0};
    send->desc = with_field(send->desc, GEN_DESC_HEADER, 0);
    send->desc =
        with_field(send->desc, GEN_DESC_MESSAGE_LENGTH, gen_unpack(GEN_EX_DESC_LENGTH, send->ex_desc));
    send->ex_desc = GEN_SFID_SAMPLER;
    send->thread_control = gen_send_thread_control(chip, send);
    return true;
}

/* Gen8 cannot scatter bytes at stateless addresses. They mean the same in the surface over the scratch. */
static bool aim_at_scratch_surface(const struct gen_device *chip, struct gen_inst *send, unsigned surface)
{
    unsigned type = gen_unpack(GEN_DATA_TYPE, send->desc);

    if (chip->has_stateless_bytes || (send->ex_desc & GEN_EX_DESC_SFID) != GEN_SFID_DATA0 ||
        (type != GEN_DATA0_BYTE_READ && type != GEN_DATA0_BYTE_WRITE) ||
        gen_unpack(GEN_DESC_SURFACE, send->desc) != GEN_SURFACE_STATELESS)
        return false;
    send->desc = with_field(send->desc, GEN_DESC_SURFACE, surface);
    return true;
}

static void add_scratch_surface(struct cruller_kernel *kernel, struct arena *arena)
{
    struct cruller_surface *surfaces = arena_array(arena, struct cruller_surface, kernel->surface_count + 1);

    for (uint32_t i = 0; i < kernel->surface_count; i++)
        surfaces[i] = kernel->surfaces[i];
    surfaces[kernel->surface_count++] = (struct cruller_surface){.kind = CRULLER_SURFACE_SCRATCH};
    kernel->surfaces = surfaces;
}

static bool repair_kernel(struct cruller_kernel *kernel, const struct gen_device *chip, struct arena *arena,
                          struct text *log)
{
    /* A kernel with more samplers is newer than the fault, and needs its headers. */
    bool may_choose_heap = chip->has_bindless_samplers && kernel->sampler_count &&
                           kernel->sampler_count <= GEN_SAMPLERS_PER_TABLE;
    bool may_scatter_bytes = !chip->has_stateless_bytes && kernel->scratch_bytes;

    if (!may_choose_heap && !may_scatter_bytes)
        return true;

    uint8_t *code = arena_copy(arena, kernel->code, kernel->code_size);
    bool needs_surface = false;
    struct gen_inst inst;

    for (size_t at = 0, size; (size = gen_decode(chip, code + at, kernel->code_size - at, &inst));
         at += size) {
        if (!is_send(&inst) || size != GEN_INST_BYTES)
            continue;

        bool is_aimed = aim_at_scratch_surface(chip, &inst, kernel->surface_count);
        if ((is_aimed || drop_sampler_header(chip, &inst)) && !gen_validate(chip, &inst))
            gen_encode(chip, &inst, false, code + at);
        needs_surface |= is_aimed;
    }
    kernel->code = code;
    if (!needs_surface)
        return true;
    add_scratch_surface(kernel, arena);
    return kernel->surface_count <= PROGRAM_MAX_SURFACES ||
           log_error(log, "kernel '%s' leaves no surface for its private memory; build it again from source",
                     kernel->name);
}

bool repair_program(struct cruller_program *program, const struct gen_device *chip, struct arena *arena,
                    struct text *log)
{
    for (uint32_t i = 0; i < program->kernel_count; i++)
        for (uint32_t number = 0; number <= program->kernels[i].variant_count; number++)
            if (!repair_kernel(program_code(&program->kernels[i], number), chip, arena, log))
                return false;
    return true;
}

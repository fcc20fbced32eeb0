/* The rules that a program's description must keep. */
#include "hw/isa.h"
#include "program/description.h"
#include "program/guards.h"
#include "program/queue_format.h"

#define KIND(name) (1U << CRULLER_ARG_##name)
#define BUFFER_KINDS (KIND(GLOBAL) | KIND(CONSTANT) | KIND(PIPE) | KIND(QUEUE))

enum { AXES = 3 };

static bool arg_is(const struct cruller_kernel *kernel, uint32_t index, unsigned kinds)
{
    return index < kernel->arg_count && kinds >> kernel->args[index].kind & 1;
}

static bool arg_is_valid(const struct cruller_arg *arg)
{
    if (arg->bias_group && arg->kind != CRULLER_ARG_GLOBAL && arg->kind != CRULLER_ARG_CONSTANT)
        return false;
    return arg->kind <= CRULLER_ARG_QUEUE && (!arg->alignment || is_pow2(arg->alignment));
}

bool field_suits_kernel(const struct cruller_kernel *kernel, const struct cruller_field *field)
{
    switch (field->kind) {
    case CRULLER_FIELD_VALUE:
        return arg_is(kernel, field->index, KIND(VALUE));
    case CRULLER_FIELD_BUFFER_ADDRESS:
        return field->size == 8 && arg_is(kernel, field->index, BUFFER_KINDS);
    case CRULLER_FIELD_LOCAL_OFFSET:
        return field->size == 4 && arg_is(kernel, field->index, KIND(LOCAL));
    case CRULLER_FIELD_DATA_ADDRESS:
        return field->size == 8;
    case CRULLER_FIELD_WORK_DIM ... CRULLER_FIELD_GROUP_COUNT:
    case CRULLER_FIELD_LAUNCH:
    case CRULLER_FIELD_FIRST_GROUP:
        return field->size == 4 && field->index < AXES;
    case CRULLER_FIELD_IMAGE_WIDTH ... CRULLER_FIELD_IMAGE_CHANNEL_ORDER:
        return field->size == 4 && arg_is(kernel, field->index, KIND(IMAGE));
    case CRULLER_FIELD_BIAS:
        return field->size == 4 && field->index < kernel->arg_count && kernel->args[field->index].bias_group;
    case CRULLER_FIELD_LITERAL:
    case CRULLER_FIELD_LOCAL_BYTES:
        return field->size == 4;
    case CRULLER_FIELD_SAMPLER_BITS:
        return field->size == 4 && arg_is(kernel, field->index, KIND(SAMPLER));
    default:
        return false;
    }
}

static bool field_is_valid(const struct cruller_kernel *kernel, const struct cruller_field *field,
                           uint32_t room)
{
    return (uint64_t)field->offset + field->size <= room && field_suits_kernel(kernel, field);
}

static bool surface_is_valid(const struct cruller_kernel *kernel, const struct cruller_surface *surface)
{
    if (surface->kind == CRULLER_SURFACE_ARG)
        return arg_is(kernel, surface->arg, BUFFER_KINDS | KIND(IMAGE));
    if (surface->kind == CRULLER_SURFACE_ARG_WORDS)
        return arg_is(kernel, surface->arg, BUFFER_KINDS);
    if (surface->kind == CRULLER_SURFACE_ARG_BLOCKS || surface->kind == CRULLER_SURFACE_ARG_WIDE)
        return arg_is(kernel, surface->arg, KIND(IMAGE));
    if (surface->kind == CRULLER_SURFACE_SCRATCH)
        return kernel->scratch_bytes;
    if (surface->kind == CRULLER_SURFACE_FAR_FIELDS)
        return kernel->far_bytes;
    return surface->kind == CRULLER_SURFACE_DATA || surface->kind == CRULLER_SURFACE_DATA_WORDS ||
           surface->kind == CRULLER_SURFACE_ADDRESS_SPACE ||
           (surface->kind == CRULLER_SURFACE_PRINTF && kernel->uses_printf);
}

static bool lines_are_valid(const struct cruller_program *program, const struct cruller_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->line_count; i++) {
        const struct cruller_line *line = &kernel->lines[i];

        if (line->offset > kernel->code_size || (i && line->offset < line[-1].offset) ||
            (line->line && line->source >= program->source_count))
            return false;
    }
    return true;
}

static bool coarsening_is_valid(const struct cruller_kernel *code)
{
    enum { MAX_LANES = 256 };
    uint64_t lanes = 1;

    for (unsigned axis = 0; axis < AXES && code->items_per_lane[0]; axis++) {
        lanes *= code->lanes_per_group[axis];
        if (!lanes || lanes > MAX_LANES || !code->items_per_lane[axis] ||
            code->items_per_lane[axis] > PROGRAM_MAX_ITEMS_PER_LANE)
            return false;
    }
    return true;
}

/* These give the part that breaks a rule, or NULL. */
static const char *invalid_code_part(const struct cruller_program *program,
                                     const struct cruller_kernel *kernel)
{
    if (!kernel->code_size || kernel->code_size % GEN_COMPACT_BYTES)
        return "code size";
    if (kernel->simd_width != 8 && kernel->simd_width != 16 && kernel->simd_width != 32)
        return "SIMD width";
    /* The hardware delivers a cross-thread payload only along with a thread's own. */
    if (!kernel->local_id_axes || kernel->local_id_axes > AXES)
        return "number of local ids";
    if (!coarsening_is_valid(kernel))
        return "number of work-items to a lane";
    if (kernel->payload_bytes % GEN_GRF_BYTES || kernel->payload_bytes > PROGRAM_MAX_PAYLOAD_BYTES ||
        kernel->far_bytes > PROGRAM_MAX_FAR_BYTES)
        return "payload size";
    if (kernel->scratch_bytes > PROGRAM_MAX_SCRATCH_BYTES)
        return "scratch size";
    if (kernel->surface_count > PROGRAM_MAX_SURFACES || kernel->sampler_count > PROGRAM_MAX_SAMPLERS)
        return "number of surfaces or samplers";

    for (uint32_t i = 0; i < kernel->field_count; i++)
        if (!field_is_valid(kernel, &kernel->fields[i], kernel->payload_bytes))
            return "payload field";
    for (uint32_t i = 0; i < kernel->far_field_count; i++)
        if (!field_is_valid(kernel, &kernel->far_fields[i], kernel->far_bytes))
            return "far field";
    for (uint32_t i = 0; i < kernel->surface_count; i++)
        if (!surface_is_valid(kernel, &kernel->surfaces[i]))
            return "surface";
    for (uint32_t i = 0; i < kernel->sampler_count; i++)
        if (kernel->samplers[i].is_arg && !arg_is(kernel, kernel->samplers[i].value, KIND(SAMPLER)))
            return "sampler";
    return lines_are_valid(program, kernel) ? NULL : "line table";
}

static const char *invalid_variant_part(const struct cruller_program *program,
                                        const struct cruller_variant *variant)
{
    if (variant->guard_count > PROGRAM_MAX_GUARDS)
        return "number of guards";
    for (uint32_t i = 0; i < variant->guard_count; i++)
        if (guard_info(&variant->guards[i]) && !guard_is_valid(&variant->code, &variant->guards[i]))
            return "guard";
    return invalid_code_part(program, &variant->code);
}

static const char *invalid_part(const struct cruller_program *program, const struct cruller_kernel *kernel)
{
    const uint32_t *group = kernel->required_group_size;

    if (!group[0] != !group[1] || !group[0] != !group[2])
        return "work-group size";
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (!arg_is_valid(&kernel->args[i]))
            return "argument";
    if (kernel->variant_count > PROGRAM_MAX_VARIANTS)
        return "number of variants";

    const char *part = program->kind == CRULLER_PROGRAM_VARIANT ? NULL : invalid_code_part(program, kernel);
    for (uint32_t i = 0; !part && i < kernel->variant_count; i++)
        part = invalid_variant_part(program, &kernel->variants[i]);
    return part;
}

static bool is_one_variant(const struct cruller_program *program)
{
    return program->kernel_count == 1 && program->kernels->variant_count == 1 && !program->kernels->code_size;
}

bool description_check(const struct cruller_program *program, struct text *log)
{
    if (program->kind > CRULLER_PROGRAM_VARIANT)
        return log_error(log, "the binary holds an unknown kind of program");
    if (program->kind == CRULLER_PROGRAM_VARIANT && !is_one_variant(program))
        return log_error(log, "the binary of a variant must hold that alone");
    if (program->block_count > MIN(program->kernel_count, MAX_BLOCKS))
        return log_error(log, "the program has too many blocks");
    for (uint32_t i = 0; i < program->relocation_count; i++)
        if ((uint64_t)program->relocations[i] + sizeof(uint64_t) > program->data_size)
            return log_error(log, "a relocation lies outside the program's data");

    for (uint32_t i = 0; i < program->kernel_count; i++) {
        const char *part = invalid_part(program, &program->kernels[i]);

        if (part)
            return log_error(log, "kernel '%s' has an invalid %s", program->kernels[i].name, part);
    }
    return true;
}

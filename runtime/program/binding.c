/* Handing a kernel's arguments to a launch: its payload, surfaces and samplers. */
#include <string.h>

#include "program/printf_format.h"
#include "runtime/i915/relocations.h"
#include "runtime/memory/memory.h"
#include "runtime/program/kernel.h"
#include "runtime/program/wide_view.h"

/* The least that lets each pointer of the group reach the start of its allocation. False if one of them could
 * then not reach the end of its own. */
static bool find_shared_bias(const struct _cl_kernel *kernel, uint32_t group, uint32_t *bias)
{
    const struct cruller_kernel *description = kernel->description;
    uint64_t before = 0, after = 0;

    for (uint32_t i = 0; i < description->arg_count; i++) {
        const struct argument *argument = &kernel->arguments[i];

        if (description->args[i].bias_group == group && argument->mem) {
            before = MAX(before, argument->mem_offset);
            after = MAX(after, argument->mem->storage.size - argument->mem_offset);
        }
    }
    *bias = before;
    return before + after <= max_buffer_bytes(kernel->context->device->node.chip);
}

bool kernel_biases_fit(const struct _cl_kernel *kernel)
{
    for (uint32_t i = 0; kernel->had_inner_pointer && i < kernel->description->arg_count; i++) {
        uint32_t bias;

        if (kernel->description->args[i].bias_group == i + 1 && !find_shared_bias(kernel, i + 1, &bias))
            return false;
    }
    return true;
}

static uint32_t bias_of(const struct _cl_kernel *kernel, uint32_t arg)
{
    uint32_t group = kernel->description->args[arg].bias_group, bias;

    if (!group || !kernel->had_inner_pointer)
        return 0;
    return find_shared_bias(kernel, group, &bias) ? bias : kernel->arguments[arg].mem_offset;
}

/* How far the surface of a buffer starts before its memory. */
static uint32_t surface_lead(const struct _cl_kernel *kernel, uint32_t arg)
{
    return bias_of(kernel, arg) - kernel->arguments[arg].mem_offset;
}

static uint64_t range_field(const struct ndrange *range, const struct cruller_field *field)
{
    switch (field->kind) {
    case CRULLER_FIELD_WORK_DIM:
        return range->dimensions;
    case CRULLER_FIELD_GLOBAL_OFFSET:
        return range->offset[field->index];
    case CRULLER_FIELD_GLOBAL_SIZE:
        return range->global[field->index];
    case CRULLER_FIELD_GROUP_COUNT:
        return div_round_up(range->global[field->index], range->local[field->index]);
    default:
        return range->local[field->index];
    }
}

static uint64_t argument_field(const struct _cl_kernel *kernel, const struct cruller_field *field)
{
    const struct argument *argument = &kernel->arguments[field->index];

    switch (field->kind) {
    case CRULLER_FIELD_BIAS:
        return bias_of(kernel, field->index);
    case CRULLER_FIELD_LOCAL_OFFSET:
        return kernel_local_offset(kernel, field->index);
    case CRULLER_FIELD_IMAGE_WIDTH:
        return argument->mem->layout.size[0];
    case CRULLER_FIELD_IMAGE_HEIGHT:
        return argument->mem->layout.size[1];
    case CRULLER_FIELD_IMAGE_DEPTH:
    case CRULLER_FIELD_IMAGE_ARRAY_SIZE:
        return argument->mem->layout.size[2];
    case CRULLER_FIELD_IMAGE_CHANNEL_TYPE:
        return argument->mem->format.image_channel_data_type;
    case CRULLER_FIELD_IMAGE_CHANNEL_ORDER:
        return argument->mem->format.image_channel_order;
    default:
        return argument->sampler_bits;
    }
}

static bool is_pointer(const struct cruller_field *field)
{
    return field->kind == CRULLER_FIELD_BUFFER_ADDRESS || field->kind == CRULLER_FIELD_DATA_ADDRESS;
}

static struct location pointer_field(const struct _cl_kernel *kernel, const struct cruller_field *field)
{
    if (field->kind == CRULLER_FIELD_DATA_ADDRESS)
        return (struct location){.bo = kernel->module->data};

    const struct argument *argument = &kernel->arguments[field->index];
    if (!argument->mem)
        return (struct location){0};

    struct location location = mem_location(argument->mem);
    location.offset += (int64_t)argument->mem_offset;
    return location;
}

/* Those past the argument's end stay as they are. */
static void copy_value_bytes(const struct _cl_kernel *kernel, const struct cruller_field *field, void *place)
{
    uint32_t size = kernel->description->args[field->index].size;
    const uint8_t *value = kernel->values + kernel->arguments[field->index].value_offset;

    if (field->source_offset < size)
        memcpy(place, value + field->source_offset, MIN(field->size, size - field->source_offset));
}

uint64_t kernel_field_number(const struct _cl_kernel *kernel, const struct ndrange *range,
                             const struct cruller_field *field)
{
    uint64_t number = 0;

    switch (field->kind) {
    case CRULLER_FIELD_VALUE:
        copy_value_bytes(kernel, field, &number);
        return number;
    case CRULLER_FIELD_FIRST_GROUP: /* Each piece writes its own. */
        return 0;
    case CRULLER_FIELD_LITERAL:
        return field->index;
    case CRULLER_FIELD_LOCAL_BYTES:
        return kernel_local_offset(kernel, kernel->description->arg_count);
    case CRULLER_FIELD_LAUNCH:
        return kernel->tree_bindings->dwords[field->index];
    case CRULLER_FIELD_BUFFER_ADDRESS:
    case CRULLER_FIELD_DATA_ADDRESS:
        return location_address(pointer_field(kernel, field));
    case CRULLER_FIELD_WORK_DIM ... CRULLER_FIELD_GROUP_COUNT:
        return range_field(range, field);
    default:
        return argument_field(kernel, field);
    }
}

static void write_field(const struct _cl_kernel *kernel, const struct cruller_field *field,
                        const struct launch *launch, uint8_t *memory)
{
    if (field->kind == CRULLER_FIELD_VALUE) {
        copy_value_bytes(kernel, field, memory + field->offset);
        return;
    }

    uint64_t number = kernel_field_number(kernel, &launch->range, field);
    memcpy(memory + field->offset, &number, field->size);
}

/* The memory behind a surface that is not an image. Only the batch knows where scratch is. */
static struct location buffer_range(const struct _cl_kernel *kernel, const struct cruller_surface *surface,
                                    const struct launch_buffers *buffers, uint64_t *size)
{
    switch (surface->kind) {
    case CRULLER_SURFACE_DATA:
    case CRULLER_SURFACE_DATA_WORDS:
        *size = kernel->module->program.data_size;
        return (struct location){.bo = kernel->module->data};
    case CRULLER_SURFACE_PRINTF:
        *size = PRINTF_BUFFER_BYTES;
        return (struct location){.bo = buffers->printf_output};
    case CRULLER_SURFACE_FAR_FIELDS:
        *size = buffers->far_fields->storage.size;
        return mem_location(buffers->far_fields);
    default:
        break;
    }

    cl_mem mem = surface->kind == CRULLER_SURFACE_SCRATCH ? NULL : kernel->arguments[surface->arg].mem;
    *size = 0;
    if (!mem)
        return (struct location){0};

    uint32_t lead = surface_lead(kernel, surface->arg);
    struct location start = mem_location(mem);
    start.offset -= lead;
    *size = lead + mem->storage.size;
    return start;
}

uint64_t kernel_surface_bytes(const struct _cl_kernel *kernel, const struct cruller_surface *surface)
{
    uint64_t size;

    buffer_range(kernel, surface, &(struct launch_buffers){0}, &size);
    return size;
}

static struct surface_state surface_state(const struct _cl_kernel *kernel,
                                          const struct cruller_surface *surface,
                                          const struct launch_buffers *buffers)
{
    const struct gen_device *chip = kernel->context->device->node.chip;

    if (surface->kind == CRULLER_SURFACE_ADDRESS_SPACE)
        return address_space_surface(chip);
    if (surface->kind == CRULLER_SURFACE_ARG_BLOCKS) {
        cl_mem image = kernel->arguments[surface->arg].mem;

        return blocks_surface(chip, mem_location(image), &image->layout);
    }
    if (surface->kind == CRULLER_SURFACE_ARG_WIDE) {
        cl_mem image = kernel->arguments[surface->arg].mem;
        struct image_layout view;

        find_wide_view(image, &view);
        return image_surface(chip, mem_location(image), &view);
    }
    if (surface->kind == CRULLER_SURFACE_ARG &&
        kernel->description->args[surface->arg].kind == CRULLER_ARG_IMAGE)
        return kernel->arguments[surface->arg].mem->surface;

    uint64_t size;
    struct location start = buffer_range(kernel, surface, buffers, &size);
    if (program_surface_is_sampled(surface))
        return dwords_surface(chip, start, size);
    return buffer_surface(chip, start, size);
}

static uint32_t tiles_in_row(const struct _cl_kernel *kernel, const struct cruller_surface *surface)
{
    cl_mem mem = surface->kind == CRULLER_SURFACE_ARG ? kernel->arguments[surface->arg].mem : NULL;

    if (!mem || mem->layout.tiling == GEN_LINEAR)
        return 0;
    return mem->layout.row_pitch * gen_tile_height(mem->layout.tiling) / GEN_PAGE_BYTES;
}

bool kernel_write_far_fields(const struct _cl_kernel *kernel, const struct launch *launch, cl_mem far_fields)
{
    for (uint32_t i = 0; i < launch->kernel->far_field_count; i++) {
        const struct cruller_field *field = &launch->kernel->far_fields[i];

        if (!is_pointer(field))
            write_field(kernel, field, launch, mem_host_pointer(far_fields));
        else if (!bo_write_pointer(far_fields->storage.bo, field->offset, pointer_field(kernel, field)))
            return false;
    }
    return true;
}

void kernel_bind(const struct _cl_kernel *kernel, struct launch *launch, const struct launch_buffers *buffers)
{
    const struct cruller_kernel *description = launch->kernel;

    for (uint32_t i = 0; i < description->field_count; i++) {
        const struct cruller_field *field = &description->fields[i];

        if (is_pointer(field))
            launch->pointers[launch->pointer_count++] =
                (struct launch_pointer){field->offset, pointer_field(kernel, field)};
        else
            write_field(kernel, field, launch, launch->payload);
    }
    for (uint32_t i = 0; i < description->surface_count; i++) {
        launch->surfaces[i] = surface_state(kernel, &description->surfaces[i], buffers);
        launch->tiles_in_row += tiles_in_row(kernel, &description->surfaces[i]);
    }
    for (uint32_t i = 0; i < description->sampler_count; i++) {
        const struct cruller_sampler *sampler = &description->samplers[i];

        launch->sampler_bits[i] =
            sampler->is_arg ? kernel->arguments[sampler->value].sampler_bits : sampler->value;
    }
}

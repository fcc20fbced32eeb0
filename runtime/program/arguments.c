/* Setting the arguments of a kernel, and handing them to a launch. */
#include <stdlib.h>
#include <string.h>

#include "program/printf_format.h"
#include "runtime/memory/memory.h"
#include "runtime/memory/sampler.h"
#include "runtime/program/kernel.h"

static void *handle_at(const void *value)
{
    void *handle = NULL;

    if (value)
        memcpy(&handle, value, sizeof(handle));
    return handle;
}

static cl_int check_image(const struct cruller_arg *arg, cl_mem image)
{
    cl_mem_flags forbidding = (arg->access != CL_KERNEL_ARG_ACCESS_READ_ONLY ? CL_MEM_READ_ONLY : 0) |
                              (arg->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_WRITE_ONLY : 0);

    if (!mem_is_image(image) || image->type != arg->image_type)
        return CL_INVALID_MEM_OBJECT;
    return image->flags & forbidding ? CL_INVALID_ARG_VALUE : CL_SUCCESS;
}

static cl_int set_mem(cl_kernel kernel, cl_uint index, const void *value)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    cl_mem mem = handle_at(value);
    cl_int status;

    if (arg->kind == CRULLER_ARG_IMAGE)
        status = value ? check_image(arg, mem) : CL_INVALID_ARG_VALUE;
    else if (arg->kind == CRULLER_ARG_PIPE)
        status = mem_is_pipe(mem) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
    else
        status = !mem || mem_is_buffer(mem) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
    if (!status && mem && mem->context != kernel->context)
        status = CL_INVALID_MEM_OBJECT;
    if (!status)
        kernel->arguments[index] = (struct argument){.mem = mem};
    return status;
}

static cl_int set_queue(cl_kernel kernel, cl_uint index, cl_command_queue queue)
{
    if (!queue_is_on_device(queue) || queue->context != kernel->context)
        return CL_INVALID_DEVICE_QUEUE;
    kernel->arguments[index] = (struct argument){.mem = queue->records};
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    struct argument *argument = &kernel->arguments[index];

    if (arg->kind == CRULLER_ARG_LOCAL) {
        if (value)
            return CL_INVALID_ARG_VALUE;
        if (!size)
            return CL_INVALID_ARG_SIZE;
        argument->local_bytes = MIN(size, UINT32_MAX);
        return CL_SUCCESS;
    }
    if (size != (arg->kind == CRULLER_ARG_VALUE ? arg->size : sizeof(void *)))
        return CL_INVALID_ARG_SIZE;
    if (arg->kind == CRULLER_ARG_QUEUE)
        return set_queue(kernel, index, handle_at(value));
    if (arg->kind != CRULLER_ARG_VALUE && arg->kind != CRULLER_ARG_SAMPLER)
        return set_mem(kernel, index, value);
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (arg->kind == CRULLER_ARG_VALUE) {
        memcpy(kernel->values + argument->value_offset, value, size);
        return CL_SUCCESS;
    }

    cl_sampler sampler = handle_at(value);
    if (!object_is(sampler, &sampler_class))
        return CL_INVALID_SAMPLER;
    argument->sampler_bits = sampler->bits;
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (arg_index >= kernel->description->arg_count)
        return CL_INVALID_ARG_INDEX;

    cl_int status = set_argument(kernel, arg_index, arg_size, arg_value);
    if (!status)
        kernel->arguments[arg_index].is_set = true;
    return status;
}

static bool has_surface(const struct cruller_kernel *code, enum cruller_surface_kind kind, uint32_t arg)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == kind && code->surfaces[i].arg == arg)
            return true;
    return false;
}

static bool is_in_binding_table(const struct cruller_kernel *code, uint32_t arg)
{
    return has_surface(code, CRULLER_SURFACE_ARG, arg) || has_surface(code, CRULLER_SURFACE_ARG_WORDS, arg);
}

/* Code that uses a surface for an argument cannot reach the memory before it, nor start inside a dword. */
static cl_int accept_inner_pointer(cl_kernel kernel, uint32_t arg)
{
    struct module *variant;

    if (!is_in_binding_table(kernel->description, arg))
        return CL_SUCCESS;

    cl_int status = program_build_for_any_pointers(kernel->program, &variant);
    if (!status)
        kernel_choose_code(kernel, variant);
    return status;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (arg_index >= kernel->description->arg_count)
        return CL_INVALID_ARG_INDEX;

    enum cruller_arg_kind kind = kernel->description->args[arg_index].kind;
    cl_mem allocation = svm_hold(kernel->context, arg_value);
    size_t offset = allocation ? (const uint8_t *)arg_value - allocation->storage.base : 0;
    cl_int status = CL_INVALID_ARG_VALUE;

    if ((kind == CRULLER_ARG_GLOBAL || kind == CRULLER_ARG_CONSTANT) && (allocation || !arg_value))
        status = offset ? accept_inner_pointer(kernel, arg_index) : CL_SUCCESS;
    if (!status)
        kernel->arguments[arg_index] = (struct argument){true, allocation, .mem_offset = offset};
    object_drop(allocation);
    return status;
}

cl_int kernel_set_indirect(cl_kernel kernel, const void *pointers, size_t count)
{
    void **copy = count ? calloc(count, sizeof(*copy)) : NULL;

    if (count && !copy)
        return CL_OUT_OF_HOST_MEMORY;
    free(kernel->indirect_pointers);
    kernel->indirect_pointers = count ? memcpy(copy, pointers, count * sizeof(*copy)) : NULL;
    kernel->indirect_count = count;
    return CL_SUCCESS;
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name, size_t param_value_size,
                           const void *param_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (param_value_size && !param_value)
        return CL_INVALID_VALUE;
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS && param_value_size % sizeof(void *) == 0)
        return kernel_set_indirect(kernel, param_value, param_value_size / sizeof(void *));
    if (param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM && param_value_size == sizeof(cl_bool))
        return *(const cl_bool *)param_value ? CL_INVALID_OPERATION : CL_SUCCESS;
    return CL_INVALID_VALUE;
}

uint64_t kernel_local_offset(const struct _cl_kernel *kernel, uint32_t index)
{
    const struct cruller_kernel *description = kernel->description;
    uint64_t offset = description->local_bytes;

    for (uint32_t i = 0; i < description->arg_count; i++) {
        if (description->args[i].kind != CRULLER_ARG_LOCAL)
            continue;
        offset = align_up(offset, MAX(description->args[i].alignment, sizeof(uint32_t)));
        if (i == index)
            break;
        offset += kernel->arguments[i].local_bytes;
    }
    return offset;
}

static bool shares_memory(const struct _cl_kernel *kernel, uint32_t arg)
{
    const struct _cl_mem *mem = kernel->arguments[arg].mem;

    for (uint32_t i = 0; i < kernel->description->arg_count; i++) {
        const struct _cl_mem *other = kernel->arguments[i].mem;

        if (other && i != arg && mem->storage.base < other->storage.base + other->storage_size &&
            other->storage.base < mem->storage.base + mem->storage_size)
            return true;
    }
    return false;
}

static bool surface_suits(const struct _cl_kernel *kernel, const struct cruller_kernel *code,
                          const struct cruller_surface *surface)
{
    bool is_words = surface->kind == CRULLER_SURFACE_ARG_WORDS;

    if (surface->kind == CRULLER_SURFACE_DATA_WORDS)
        return kernel->module->program.data_size <= PROGRAM_MAX_WORDS_BYTES;
    if (!is_words && surface->kind != CRULLER_SURFACE_ARG)
        return true;

    const struct argument *argument = &kernel->arguments[surface->arg];
    if (!argument->mem)
        return true;
    if (argument->mem_offset || (is_words && argument->mem->storage_size > PROGRAM_MAX_WORDS_BYTES))
        return false;
    return !code->needs_distinct_buffers || !surface->is_written || !shares_memory(kernel, surface->arg);
}

bool kernel_arguments_suit(const struct _cl_kernel *kernel, const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (!surface_suits(kernel, code, &code->surfaces[i]))
            return false;
    return true;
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
    case CRULLER_FIELD_BUFFER_ADDRESS:
        return argument->mem ? mem_address(argument->mem) + argument->mem_offset : 0;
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

static void write_field(const struct _cl_kernel *kernel, const struct cruller_field *field,
                        struct launch *launch)
{
    uint8_t *place = launch->payload + field->offset;
    uint64_t number;

    switch (field->kind) {
    case CRULLER_FIELD_VALUE: {
        uint32_t size = kernel->description->args[field->index].size;
        const uint8_t *value = kernel->values + kernel->arguments[field->index].value_offset;

        if (field->source_offset < size)
            memcpy(place, value + field->source_offset, MIN(field->size, size - field->source_offset));
        return;
    }
    case CRULLER_FIELD_LITERAL:
        number = field->index;
        break;
    case CRULLER_FIELD_LAUNCH:
        number = kernel->lineage->words[field->index];
        break;
    case CRULLER_FIELD_DATA_ADDRESS:
        number = kernel->module->data.address;
        break;
    case CRULLER_FIELD_WORK_DIM ... CRULLER_FIELD_GROUP_COUNT:
        number = range_field(&launch->range, field);
        break;
    default:
        number = argument_field(kernel, field);
        break;
    }
    memcpy(place, &number, field->size);
}

static struct surface_state surface_state(const struct _cl_kernel *kernel,
                                          const struct cruller_surface *surface,
                                          const struct bo *printf_buffer)
{
    const struct gen_device *chip = kernel->context->device->node.chip;
    const struct module *module = kernel->module;
    bool is_words = surface->kind == CRULLER_SURFACE_ARG_WORDS || surface->kind == CRULLER_SURFACE_DATA_WORDS;
    __auto_type describe = is_words ? words_surface : buffer_surface;

    if (surface->kind == CRULLER_SURFACE_DATA || surface->kind == CRULLER_SURFACE_DATA_WORDS)
        return describe(chip, module->data.address, module->program.data_size);
    if (surface->kind == CRULLER_SURFACE_PRINTF)
        return describe(chip, printf_buffer->address, PRINTF_BUFFER_BYTES);

    cl_mem mem = kernel->arguments[surface->arg].mem;
    if (kernel->description->args[surface->arg].kind == CRULLER_ARG_IMAGE)
        return mem->surface;
    return mem ? describe(chip, mem_address(mem), mem->storage_size) : describe(chip, 0, 0);
}

void kernel_bind(const struct _cl_kernel *kernel, struct launch *launch, const struct bo *printf_buffer)
{
    const struct cruller_kernel *description = launch->kernel;

    for (uint32_t i = 0; i < description->field_count; i++)
        write_field(kernel, &description->fields[i], launch);
    for (uint32_t i = 0; i < description->surface_count; i++)
        launch->surfaces[i] = surface_state(kernel, &description->surfaces[i], printf_buffer);
    for (uint32_t i = 0; i < description->sampler_count; i++) {
        const struct cruller_sampler *sampler = &description->samplers[i];

        launch->sampler_bits[i] =
            sampler->is_arg ? kernel->arguments[sampler->value].sampler_bits : sampler->value;
    }
}

/* Setting the arguments of a kernel. */
#include <stdlib.h>
#include <string.h>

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

/* The host's compiler may pad a vector of three or a struct otherwise. Intel's driver and PoCL let that pass.
 * Between scalars, another size is another type. */
static bool differ_by_padding(size_t size, size_t other)
{
    return MIN(size, other) > sizeof(cl_ulong) &&
           align_up(size, sizeof(cl_uint4)) == align_up(other, sizeof(cl_uint4));
}

static cl_int set_value(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    uint8_t *place = kernel->values + kernel->arguments[index].value_offset;

    if (size != arg->size && !differ_by_padding(size, arg->size))
        return context_report(kernel->context, CL_INVALID_ARG_SIZE,
                              "argument %u (%s %s) of kernel '%s' has %u bytes, not %zu", index,
                              arg->type_name, arg->name, kernel->description->name, arg->size, size);
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (size < arg->size)
        memset(place + size, 0, arg->size - size);
    memcpy(place, value, MIN(size, arg->size));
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
    if (arg->kind == CRULLER_ARG_VALUE)
        return set_value(kernel, index, size, value);
    if (size != sizeof(void *))
        return CL_INVALID_ARG_SIZE;
    if (arg->kind == CRULLER_ARG_QUEUE)
        return set_queue(kernel, index, handle_at(value));
    if (arg->kind != CRULLER_ARG_SAMPLER)
        return set_mem(kernel, index, value);
    if (!value)
        return CL_INVALID_ARG_VALUE;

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

static bool has_aligned_bias(const struct cruller_kernel *code, uint32_t arg)
{
    for (const struct cruller_field *field = code->fields; field < code->fields + code->field_count; field++)
        if (field->kind == CRULLER_FIELD_BIAS &&
            code->args[field->index].bias_group == code->args[arg].bias_group)
            return field->source_offset;
    return false;
}

static cl_int check_inner_pointer(cl_kernel kernel, uint32_t arg, size_t offset)
{
    const struct cruller_kernel *code = kernel->description;

    if (!is_in_binding_table(code, arg))
        return CL_SUCCESS;
    if (!code->args[arg].bias_group)
        return context_report(
            kernel->context, CL_INVALID_ARG_VALUE,
            "the binary of kernel '%s' is from a Cruller that took no pointer into the middle of "
            "an allocation: build it again from its source",
            code->name);
    if (offset % sizeof(uint32_t) && has_aligned_bias(code, arg))
        return context_report(kernel->context, CL_INVALID_ARG_VALUE,
                              "the pointer for argument '%s' is not aligned as its type, %s, requires",
                              code->args[arg].name, code->args[arg].type_name);
    return CL_SUCCESS;
}

/* As in C, a pointer may lie just past the end. */
static cl_mem hold_allocation_of(cl_context context, const uint8_t *pointer)
{
    return pointer ? svm_hold(context, pointer) ?: svm_hold(context, pointer - 1) : NULL;
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (arg_index >= kernel->description->arg_count)
        return CL_INVALID_ARG_INDEX;

    enum cruller_arg_kind kind = kernel->description->args[arg_index].kind;
    cl_mem allocation = hold_allocation_of(kernel->context, arg_value);
    size_t offset = allocation ? (const uint8_t *)arg_value - allocation->storage.base : 0;
    cl_int status = CL_INVALID_ARG_VALUE;

    if ((kind == CRULLER_ARG_GLOBAL || kind == CRULLER_ARG_CONSTANT) && (allocation || !arg_value))
        status = offset ? check_inner_pointer(kernel, arg_index, offset) : CL_SUCCESS;
    if (!status) {
        kernel->arguments[arg_index] = (struct argument){true, allocation, .mem_offset = offset};
        kernel->had_inner_pointer |= offset != 0;
    }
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

    /* These are about Intel's unified shared memory, of which there is none. */
    if (param_name >= CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL &&
        param_name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL)
        return CL_SUCCESS;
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

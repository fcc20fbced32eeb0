/* Setting the arguments of a kernel. */
#include <string.h>

#include "runtime/base/log.h"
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

/* Only the sampler and media block messages know the YUV formats. */
static bool needs_typed_messages(const struct cruller_kernel *kernel, cl_uint index)
{
    if (kernel->args[index].access == CL_KERNEL_ARG_ACCESS_READ_ONLY)
        return false;
    for (uint32_t i = 0; i < kernel->surface_count; i++)
        if (kernel->surfaces[i].kind == CRULLER_SURFACE_ARG && kernel->surfaces[i].arg == index)
            return true;
    return false;
}

static cl_int check_image(const struct cruller_kernel *kernel, cl_uint index, cl_mem image)
{
    const struct cruller_arg *arg = &kernel->args[index];
    cl_mem_flags forbidding = (arg->access != CL_KERNEL_ARG_ACCESS_READ_ONLY ? CL_MEM_READ_ONLY : 0) |
                              (arg->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY ? CL_MEM_WRITE_ONLY : 0);

    if (!mem_is_image(image) || image->type != arg->image_type)
        return CL_INVALID_MEM_OBJECT;
    if (arg->access == CL_KERNEL_ARG_ACCESS_READ_WRITE && !platform_chip()->has_sampler_flush)
        return context_report(image->context, CL_INVALID_ARG_VALUE,
                              "argument '%s' is a read_write image, and the device has none", arg->name);
    if (image->layout.format->yuv_layout && needs_typed_messages(kernel, index))
        return context_report(image->context, CL_INVALID_ARG_VALUE,
                              "a YUV image can only be read_only: write to an image over it instead");
    return image->flags & forbidding
               ? failure(CL_INVALID_ARG_VALUE, "the image's flags forbid the kernel's access")
               : CL_SUCCESS;
}

static cl_int set_mem(cl_kernel kernel, cl_uint index, const void *value)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    cl_mem mem = handle_at(value);
    cl_int status;

    if (arg->kind == CRULLER_ARG_IMAGE)
        status = value ? check_image(kernel->description, index, mem) : CL_INVALID_ARG_VALUE;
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
            return failure(CL_INVALID_ARG_VALUE, "local memory takes a size and no value");
        if (!size)
            return failure(CL_INVALID_ARG_SIZE, "local memory needs a size");
        argument->local_bytes = MIN(size, UINT32_MAX);
        return CL_SUCCESS;
    }
    if (arg->kind == CRULLER_ARG_VALUE)
        return set_value(kernel, index, size, value);
    if (size != sizeof(void *))
        return failure(CL_INVALID_ARG_SIZE, "a handle has %zu bytes, not %zu", sizeof(void *), size);
    if (arg->kind == CRULLER_ARG_QUEUE)
        return set_queue(kernel, index, handle_at(value));
    if (arg->kind != CRULLER_ARG_SAMPLER)
        return set_mem(kernel, index, value);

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

    const struct cruller_kernel *description = kernel->description;
    if (arg_index >= description->arg_count)
        return failure(CL_INVALID_ARG_INDEX, "kernel '%s' has %u arguments, and so no argument %u",
                       description->name, description->arg_count, arg_index);

    const struct cruller_arg *arg = &description->args[arg_index];
    cl_int status = set_argument(kernel, arg_index, arg_size, arg_value);
    if (status)
        return failure(status, "argument %u (%s %s) of kernel '%s' was given %zu bytes%s", arg_index,
                       arg->type_name, arg->name, description->name, arg_size, arg_value ? "" : " at NULL");
    kernel->arguments[arg_index].is_set = true;
    return CL_SUCCESS;
}

uint64_t kernel_local_offset(const struct _cl_kernel *kernel, uint32_t index)
{
    const struct cruller_kernel *description = kernel->description;
    uint64_t offset = description->local_bytes;

    for (uint32_t i = 0; i < description->arg_count; i++) {
        if (description->args[i].kind != CRULLER_ARG_LOCAL || kernel->arguments[i].is_unused)
            continue;
        offset = align_up(offset, MAX(description->args[i].alignment, sizeof(uint32_t)));
        if (i == index)
            break;
        offset += kernel->arguments[i].local_bytes;
    }
    return offset;
}

/* Creating buffers. */
#include "runtime/memory/svm.h"

/* The GPU writes whole cache lines, and loses writes to a line that it reaches by two addresses. So it uses
 * the application's memory only when the buffer shares no line with a neighbour. */
static struct bo *wrap_host_memory(cl_mem buffer)
{
    if ((uintptr_t)buffer->host_ptr % DEVICE_CACHE_LINE_BYTES || buffer->size % DEVICE_CACHE_LINE_BYTES)
        return NULL;
    return bo_wrap(&buffer->context->device->node, buffer->host_ptr, buffer->size);
}

/* A surface must start on a dword. */
static struct bo *borrow_svm(cl_mem buffer, cl_mem allocation)
{
    size_t offset = svm_offset(allocation, buffer->host_ptr);

    if (offset % sizeof(uint32_t) || !range_fits(offset, buffer->size, allocation->size))
        return NULL;
    return bo_hold(allocation->storage.bo);
}

static void try_to_use_in_place(cl_mem buffer)
{
    cl_mem allocation = svm_hold(buffer->context, buffer->host_ptr);
    struct bo *bo = allocation ? borrow_svm(buffer, allocation) : wrap_host_memory(buffer);

    buffer->uses_svm_pointer = allocation;
    object_drop(allocation);
    if (bo)
        buffer->storage = (struct storage){bo, (uint8_t *)buffer->host_ptr - bo->map, buffer->size};
}

static cl_int give_storage(cl_mem buffer, void *host_ptr)
{
    if (buffer->flags & CL_MEM_USE_HOST_PTR) {
        buffer->host_ptr = host_ptr;
        try_to_use_in_place(buffer);
    }
    if (!buffer->storage.bo) {
        cl_int status = mem_allocate(buffer, buffer->size, BO_ZONE_DATA);

        if (status)
            return status;
        if (host_ptr) {
            mem_prepare(buffer, buffer->size);
            copy_box(&(struct place){.view.base = mem_host_pointer(buffer)},
                     &(struct place){.view.base = host_ptr}, (struct extent){buffer->size, 1, 1});
        }
    }
    buffer->mirror.base = buffer->host_ptr ? buffer->host_ptr : mem_host_pointer(buffer);
    return CL_SUCCESS;
}

cl_mem buffer_create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags, size_t size,
                     void *host_ptr, cl_int *errcode_ret)
{
    cl_int status = mem_check_creation(context, properties, flags, host_ptr);

    if (!status)
        status = mem_check_size(context, flags, size);
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem buffer = mem_new(context, CL_MEM_OBJECT_BUFFER, flags, properties);
    if (!buffer)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    buffer->size = size;
    return object_result(buffer, give_storage(buffer, host_ptr), errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret)
{
    return buffer_create(context, NULL, flags, size, host_ptr, errcode_ret);
}

static cl_int check_sub_buffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                               const cl_buffer_region *region)
{
    if (!mem_is_buffer(parent) || parent->parent)
        return CL_INVALID_MEM_OBJECT;
    if (!mem_flags_are_valid(flags))
        return failure(CL_INVALID_VALUE, "the flags %#x are unknown, or exclude each other", (unsigned)flags);
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return failure(CL_INVALID_VALUE, "there is no region");
    if (!range_fits(region->origin, region->size, parent->size))
        return failure(CL_INVALID_VALUE, "%zu bytes at offset %zu leave a buffer of %zu", region->size,
                       region->origin, parent->size);
    if (!region->size)
        return CL_INVALID_BUFFER_SIZE;
    return region->origin % DEVICE_BASE_ALIGNMENT ? CL_MISALIGNED_SUB_BUFFER_OFFSET : CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type buffer_create_type,
                         const void *buffer_create_info, cl_int *errcode_ret)
{
    const cl_buffer_region *region = buffer_create_info;
    cl_int status = check_sub_buffer(buffer, flags, buffer_create_type, region);

    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem part = mem_new(buffer->context, CL_MEM_OBJECT_BUFFER, flags, NULL);
    if (!part)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    part->size = region->size;
    return object_result(part, mem_share(part, buffer, region->origin), errcode_ret);
}

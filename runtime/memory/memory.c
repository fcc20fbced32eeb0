/* What buffers and images have in common. */
#include "runtime/memory/memory.h"

#include <stdlib.h>

#include "runtime/base/query.h"

static void destroy_mem(void *object)
{
    cl_mem mem = object;

    mem_forget_mappings(mem);
    bo_destroy(&mem->own_bo);
    if (mem->own_mirror)
        clReleaseMemObject(mem->own_mirror);
    free(mem->properties.items);
    object_drop(mem->parent);
    object_drop(mem->svm_allocation);
    object_drop(mem->context);
}

const struct object_class mem_class = {CL_INVALID_MEM_OBJECT, destroy_mem};

static bool has_at_most_one(cl_mem_flags flags)
{
    return !flags || is_pow2(flags);
}

bool mem_flags_are_valid(cl_mem_flags flags)
{
    return !(flags & ~(MEM_KERNEL_ACCESS | MEM_HOST_ACCESS | MEM_HOST_POINTER | MEM_INTEL_HINTS)) &&
           has_at_most_one(flags & MEM_KERNEL_ACCESS) && has_at_most_one(flags & MEM_HOST_ACCESS) &&
           (!(flags & CL_MEM_USE_HOST_PTR) || has_at_most_one(flags & MEM_HOST_POINTER));
}

cl_int mem_check_creation(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                          const void *host_ptr)
{
    if (!object_is(context, &context_class))
        return CL_INVALID_CONTEXT;
    if (properties && properties[0])
        return CL_INVALID_PROPERTY;
    if (!mem_flags_are_valid(flags))
        return CL_INVALID_VALUE;
    return !host_ptr == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) ? CL_SUCCESS
                                                                                : CL_INVALID_HOST_PTR;
}

cl_mem mem_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
               const cl_mem_properties *properties)
{
    cl_mem mem = object_new(&mem_class, sizeof(*mem));

    if (!mem)
        return NULL;
    mem->context = object_hold(context);
    mem->type = type;
    mem->flags = flags;
    mem->bo = &mem->own_bo;
    pthread_mutex_init(&mem->mapping_lock, NULL);
    return object_result(mem, property_list_copy(&mem->properties, properties), NULL);
}

cl_int mem_allocate(cl_mem mem, size_t bytes, enum bo_zone zone)
{
    if (!bo_create(mem->bo, &mem->context->device->node, bytes, zone))
        return context_report(mem->context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate %zu bytes",
                              bytes);

    mem->is_stale = mem->bo->is_recycled;
    mem->storage.base = mem->bo->map;
    mem->storage_size = bytes;
    return CL_SUCCESS;
}

void mem_prepare(cl_mem mem, size_t written_bytes)
{
    if (!mem || !mem->is_stale)
        return;
    pthread_mutex_lock(&mem->mapping_lock);
    if (mem->is_stale && written_bytes < (mem_is_image(mem) ? extent_bytes(whole_image(mem)) : mem->size))
        memset(mem->storage.base, 0, mem->storage_size);
    mem->is_stale = false;
    pthread_mutex_unlock(&mem->mapping_lock);
}

/* Takes over the parent's choice within `group`, unless the child narrows it. False if it widens it. */
static bool inherit_flags(cl_mem_flags *flags, cl_mem_flags parent, cl_mem_flags group)
{
    cl_mem_flags own = *flags & group;

    parent &= group;
    if (!own)
        *flags |= parent;
    return !own || !parent || own == parent || parent == CL_MEM_READ_WRITE || own == CL_MEM_HOST_NO_ACCESS;
}

cl_int mem_share(cl_mem mem, cl_mem parent, size_t offset)
{
    if (mem->flags & MEM_HOST_POINTER || !inherit_flags(&mem->flags, parent->flags, MEM_KERNEL_ACCESS) ||
        !inherit_flags(&mem->flags, parent->flags, MEM_HOST_ACCESS))
        return CL_INVALID_VALUE;
    mem_prepare(parent, 0);
    mem->flags |= parent->flags & MEM_HOST_POINTER;
    mem->parent = object_hold(parent);
    mem->offset = offset;
    mem->host_ptr = parent->host_ptr ? (char *)parent->host_ptr + offset : NULL;
    mem->bo = parent->bo;
    mem->storage.base = parent->storage.base + offset;
    mem->storage_size = mem_is_image(parent) ? parent->storage_size : mem->size;
    if (mem_is_buffer(parent) || parent->host_ptr)
        mem->mirror.base = parent->mirror.base + offset;
    return CL_SUCCESS;
}

static cl_int check_command(const struct enqueue *request, cl_mem mem, bool is_right_kind,
                            cl_map_flags host_use)
{
    cl_mem_flags forbidding = 0;
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    if (!is_right_kind)
        return CL_INVALID_MEM_OBJECT;
    if (mem->context != request->queue->context)
        return CL_INVALID_CONTEXT;
    if (host_use & CL_MAP_READ)
        forbidding |= CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
    if (host_use & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION))
        forbidding |= CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
    return mem->flags & forbidding ? CL_INVALID_OPERATION : CL_SUCCESS;
}

cl_int check_buffer_command(const struct enqueue *request, cl_mem buffer, cl_map_flags host_use)
{
    return check_command(request, buffer, mem_is_buffer(buffer), host_use);
}

cl_int check_image_command(const struct enqueue *request, cl_mem image, cl_map_flags host_use)
{
    return check_command(request, image, mem_is_image(image), host_use);
}

/* The host and the GPU share their memory, so nothing has to move. */
cl_int clEnqueueMigrateMemObjects(cl_command_queue command_queue, cl_uint num_mem_objects,
                                  const cl_mem *mem_objects, cl_mem_migration_flags flags, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_MIGRATE_MEM_OBJECTS, false);
    cl_int status = enqueue_check(request);

    if (!status && (!num_mem_objects || !mem_objects || flags & ~MEM_MIGRATION_FLAGS))
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < num_mem_objects; i++)
        status = check_command(request, mem_objects[i], object_is(mem_objects[i], &mem_class), 0);
    return status ? status : enqueue_submit(request, NULL);
}

cl_int clRetainMemObject(cl_mem memobj)
{
    return object_retain(memobj, &mem_class);
}

cl_int clReleaseMemObject(cl_mem memobj)
{
    return object_release(memobj, &mem_class);
}

cl_int clSetMemObjectDestructorCallback(cl_mem memobj, void(CL_CALLBACK *pfn_notify)(cl_mem, void *),
                                        void *user_data)
{
    return object_add_destructor(memobj, &mem_class, (destructor_function)pfn_notify, user_data);
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(memobj, &mem_class))
        return CL_INVALID_MEM_OBJECT;

    switch (param_name) {
    case CL_MEM_TYPE:
        return answer_as(QUERY, cl_mem_object_type, memobj->type);
    case CL_MEM_FLAGS:
        return answer_as(QUERY, cl_mem_flags, memobj->flags);
    case CL_MEM_SIZE:
        return answer_as(QUERY, size_t, memobj->size);
    case CL_MEM_HOST_PTR:
        return answer_as(QUERY, void *, memobj->host_ptr);
    case CL_MEM_MAP_COUNT:
        return answer_as(QUERY, cl_uint, memobj->map_count);
    case CL_MEM_REFERENCE_COUNT:
        return answer_as(QUERY, cl_uint, memobj->object.references);
    case CL_MEM_CONTEXT:
        return answer_as(QUERY, cl_context, memobj->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT:
        return answer_as(QUERY, cl_mem, memobj->parent);
    case CL_MEM_OFFSET:
        return answer_as(QUERY, size_t, memobj->offset);
    case CL_MEM_USES_SVM_POINTER:
        return answer_as(QUERY, cl_bool, (memobj->parent ? memobj->parent : memobj)->svm_allocation != NULL);
    case CL_MEM_PROPERTIES:
        return answer(QUERY, memobj->properties.items, memobj->properties.bytes);
    default:
        return CL_INVALID_VALUE;
    }
}

/* What buffers and images have in common. */
#include "runtime/memory/memory.h"

#include <stdlib.h>

#include "runtime/base/log.h"
#include "runtime/memory/import.h"
#include "runtime/memory/mappings.h"
#include "runtime/platform/extension.h"

static void destroy_mem(void *object)
{
    cl_mem mem = object;

    mem_forget_mappings(mem);
    if (mem->sharing && !mem->parent)
        mem->sharing->class->destroy(mem->sharing);
    bo_drop(mem->storage.bo);
    if (mem->own_mirror)
        clReleaseMemObject(mem->own_mirror);
    free(mem->properties.items);
    object_drop(mem->parent);
    object_drop(mem->context);
}

const struct object_class mem_class = {CL_INVALID_MEM_OBJECT, destroy_mem};

static bool has_at_most_one(cl_mem_flags flags)
{
    return !flags || is_pow2(flags);
}

bool mem_flags_are_valid(cl_mem_flags flags)
{
    cl_mem_flags known = MEM_KERNEL_ACCESS | MEM_HOST_ACCESS | MEM_HOST_POINTER | MEM_INTEL_HINTS |
                         CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL;

    return !(flags & ~known) && has_at_most_one(flags & MEM_KERNEL_ACCESS) &&
           has_at_most_one(flags & MEM_HOST_ACCESS) &&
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
        return failure(CL_INVALID_VALUE, "the flags %#x are unknown, or exclude each other", (unsigned)flags);
    return !host_ptr == !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) ? CL_SUCCESS
                                                                                : CL_INVALID_HOST_PTR;
}

cl_int mem_check_size(cl_context context, cl_mem_flags flags, size_t size)
{
    cl_device_id device = context->device;
    uint64_t limit = flags & MEM_ALLOW_UNRESTRICTED_SIZE ? max_buffer_bytes(device->node.chip)
                                                         : device->max_allocation_bytes;

    if (!size || size > limit)
        return failure(CL_INVALID_BUFFER_SIZE, "the size is %zu, and must be from 1 to %zu", size,
                       (size_t)limit);
    return CL_SUCCESS;
}

void mem_init(cl_mem mem, cl_context context, cl_mem_object_type type, cl_mem_flags flags)
{
    mem->context = object_hold(context);
    mem->type = type;
    mem->flags = flags;
    pthread_mutex_init(&mem->mapping_lock, NULL);
}

cl_mem mem_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags,
               const cl_mem_properties *properties)
{
    cl_mem mem = object_new(&mem_class, sizeof(*mem));

    if (!mem)
        return NULL;
    mem_init(mem, context, type, flags);
    return object_result(mem, property_list_copy(&mem->properties, properties), NULL);
}

cl_int mem_allocate(cl_mem mem, size_t bytes, enum bo_zone zone)
{
    struct bo *bo = bo_create(&mem->context->device->node, bytes, zone);

    if (!bo)
        return context_report(mem->context, CL_MEM_OBJECT_ALLOCATION_FAILURE, "cannot allocate %zu bytes",
                              bytes);

    mem->is_stale = bo->is_recycled;
    mem->storage = (struct storage){.bo = bo, .size = bytes};
    return CL_SUCCESS;
}

void mem_prepare(cl_mem mem, size_t written_bytes)
{
    if (!mem || !mem->is_stale)
        return;
    pthread_mutex_lock(&mem->mapping_lock);
    if (mem->is_stale && written_bytes < (mem_is_image(mem) ? extent_bytes(whole_image(mem)) : mem->size))
        memset(mem_host_pointer(mem), 0, mem->storage.size);
    mem->is_stale = false;
    pthread_mutex_unlock(&mem->mapping_lock);
}

/* Takes over the parent's choice within `group`, unless the child narrows it. False if it widens it. */
static bool inherit_flags(cl_mem_flags *flags, cl_mem_flags parent, cl_mem_flags group)
{
    cl_mem_flags own = *flags & group;

    if (parent & CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL)
        return true;
    parent &= group;
    if (!own)
        *flags |= parent;
    return !own || !parent || own == parent || parent == CL_MEM_READ_WRITE || own == CL_MEM_HOST_NO_ACCESS ||
           own == CL_MEM_NO_ACCESS_INTEL;
}

cl_int mem_share(cl_mem mem, cl_mem parent, size_t offset)
{
    if (mem->flags & MEM_HOST_POINTER || !inherit_flags(&mem->flags, parent->flags, MEM_KERNEL_ACCESS) ||
        !inherit_flags(&mem->flags, parent->flags, MEM_HOST_ACCESS))
        return failure(CL_INVALID_VALUE, "the flags name a host pointer, or allow more than the parent's");
    mem_prepare(parent, 0);
    mem->flags |= parent->flags & MEM_HOST_POINTER;
    mem->parent = object_hold(parent);
    mem->offset = offset;
    mem->host_ptr = parent->host_ptr ? (char *)parent->host_ptr + offset : NULL;
    mem->sharing = parent->sharing;
    mem->uses_svm_pointer = parent->uses_svm_pointer;
    mem->storage = (struct storage){
        .bo = bo_hold(parent->storage.bo),
        .offset = parent->storage.offset + offset,
        .size = mem_is_image(parent) ? parent->storage.size : mem->size,
    };
    if (parent->mirror.base && (mem_is_buffer(parent) || parent->host_ptr))
        mem->mirror.base = parent->mirror.base + offset;
    return CL_SUCCESS;
}

cl_int mem_check_acquired(cl_mem mem)
{
    const struct sharing *sharing = mem->sharing;

    if (!sharing || sharing->is_acquired || !sharing->class->not_acquired)
        return CL_SUCCESS;
    return context_report(mem->context, sharing->class->not_acquired,
                          "a memory object that is shared with %s is used without being acquired",
                          sharing->class->name);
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
        return answer_as(QUERY, cl_bool, memobj->uses_svm_pointer);
    case CL_MEM_PROPERTIES:
        return answer(QUERY, memobj->properties.items, memobj->properties.bytes);
    default:
        return extensions_get_info(SUBJECT_MEM, memobj, param_name, QUERY);
    }
}

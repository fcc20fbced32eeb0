/* Coarse-grained shared virtual memory. An allocation is a hidden buffer that the GPU sees at its address on
 * the host. */
#include <search.h>

#include "hw/commands.h"
#include "runtime/memory/memory.h"

static int compare_ranges(const void *first, const void *second)
{
    const struct _cl_mem *a = first, *b = second;
    uintptr_t a_start = (uintptr_t)a->mirror.base, b_start = (uintptr_t)b->mirror.base;

    return (a_start >= b_start + b->size) - (b_start >= a_start + a->size);
}

cl_mem svm_hold(cl_context context, const void *pointer)
{
    const struct _cl_mem wanted = {.mirror.base = (uint8_t *)pointer, .size = 1};

    pthread_mutex_lock(&context->lock);
    cl_mem *found = tfind(&wanted, &context->svm_allocations, compare_ranges);
    cl_mem allocation = found ? object_hold(*found) : NULL;
    pthread_mutex_unlock(&context->lock);
    return allocation;
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment)
{
    if (!object_is(context, &context_class) || flags & ~(MEM_KERNEL_ACCESS | MEM_INTEL_HINTS) ||
        !mem_flags_are_valid(flags) || !size || size > context->device->max_allocation_bytes ||
        alignment > GEN_PAGE_BYTES || (alignment && !is_pow2(alignment)))
        return NULL;

    cl_mem allocation = mem_new(context, CL_MEM_OBJECT_BUFFER, flags, NULL);
    void *pointer = NULL;
    if (allocation && mem_allocate(allocation, size, BO_ZONE_SHARED) == CL_SUCCESS) {
        allocation->size = size;
        if (allocation->is_stale && bo_discard_pages(allocation->storage.bo))
            allocation->is_stale = false;
        mem_prepare(allocation, 0);
        allocation->mirror.base = mem_host_pointer(allocation);
        pthread_mutex_lock(&context->lock);
        if (tsearch(allocation, &context->svm_allocations, compare_ranges))
            pointer = mem_host_pointer(allocation);
        pthread_mutex_unlock(&context->lock);
    }
    if (!pointer)
        object_drop(allocation);
    return pointer;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    cl_mem allocation = object_is(context, &context_class) ? svm_hold(context, svm_pointer) : NULL;

    if (allocation && mem_host_pointer(allocation) == svm_pointer) {
        pthread_mutex_lock(&context->lock);
        bool was_listed = tdelete(allocation, &context->svm_allocations, compare_ranges);
        pthread_mutex_unlock(&context->lock);
        if (was_listed)
            object_drop(allocation);
    }
    object_drop(allocation);
}

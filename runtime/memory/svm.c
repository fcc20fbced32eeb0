/* Coarse-grained shared virtual memory. An allocation is a hidden buffer that the GPU sees at its address on
 * the host. */
#include <search.h>
#include <string.h>

#include "hw/commands.h"
#include "runtime/base/callbacks.h"
#include "runtime/memory/memory.h"

static int compare_ranges(const void *first, const void *second)
{
    const struct _cl_mem *a = first, *b = second;
    uintptr_t a_start = (uintptr_t)a->storage.base, b_start = (uintptr_t)b->storage.base;

    return (a_start >= b_start + b->size) - (b_start >= a_start + a->size);
}

cl_mem svm_hold(cl_context context, const void *pointer)
{
    const struct _cl_mem wanted = {.storage.base = (uint8_t *)pointer, .size = 1};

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
        if (allocation->is_stale && bo_discard_pages(allocation->bo))
            allocation->is_stale = false;
        mem_prepare(allocation, 0);
        allocation->mirror = allocation->storage;
        pthread_mutex_lock(&context->lock);
        if (tsearch(allocation, &context->svm_allocations, compare_ranges))
            pointer = allocation->storage.base;
        pthread_mutex_unlock(&context->lock);
    }
    if (!pointer)
        object_drop(allocation);
    return pointer;
}

void clSVMFree(cl_context context, void *svm_pointer)
{
    cl_mem allocation = object_is(context, &context_class) ? svm_hold(context, svm_pointer) : NULL;

    if (allocation && allocation->storage.base == svm_pointer) {
        pthread_mutex_lock(&context->lock);
        bool was_listed = tdelete(allocation, &context->svm_allocations, compare_ranges);
        pthread_mutex_unlock(&context->lock);
        if (was_listed)
            object_drop(allocation);
    }
    object_drop(allocation);
}

typedef void(CL_CALLBACK *free_function)(cl_command_queue queue, cl_uint count, void *pointers[],
                                         void *user_data);

struct free_work {
    struct work work;
    cl_command_queue queue;
    free_function function;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static void call_free_function(void *arguments)
{
    struct free_work *job = arguments;

    job->function(job->queue, job->count, job->pointers, job->user_data);
}

static void run_free(struct work *work)
{
    struct free_work *job = (struct free_work *)work;

    if (job->function)
        callback_call_with(call_free_function, job, sizeof(*job) + job->count * sizeof(void *), job->queue);
    for (cl_uint i = 0; !job->function && i < job->count; i++)
        clSVMFree(job->queue->context, job->pointers[i]);
}

cl_int clEnqueueSVMFree(cl_command_queue command_queue, cl_uint num_svm_pointers, void *svm_pointers[],
                        free_function pfn_free_func, void *user_data, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_FREE, false);
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    if (!num_svm_pointers != !svm_pointers)
        return CL_INVALID_VALUE;

    struct free_work *job = work_new(sizeof(*job) + num_svm_pointers * sizeof(void *), 0);
    if (!job)
        return CL_OUT_OF_HOST_MEMORY;
    *job = (struct free_work){{.run = run_free}, command_queue, pfn_free_func, user_data, num_svm_pointers};
    for (cl_uint i = 0; i < num_svm_pointers; i++)
        job->pointers[i] = svm_pointers[i];
    return enqueue_submit(request, &job->work);
}

/* Any memory of the host will do, but a range must not run past the end of an allocation that it starts in.
 */
static bool locate(cl_context context, const void *pointer, size_t size, cl_mem *held, struct place *place)
{
    *held = svm_hold(context, pointer);
    *place = (struct place){.view.base = *held ? (*held)->storage.base : (uint8_t *)pointer};
    place->origin.x = (const uint8_t *)pointer - place->view.base;
    return pointer && (!*held || range_fits(place->origin.x, size, (*held)->size));
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_MEMCPY, blocking_copy);
    struct copy copy = {.size = {size, 1, 1}};
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    if (!locate(command_queue->context, dst_ptr, size, &copy.to_mem, &copy.to) ||
        !locate(command_queue->context, src_ptr, size, &copy.from_mem, &copy.from))
        status = CL_INVALID_VALUE;
    else if (ranges_meet((uintptr_t)dst_ptr, (uintptr_t)src_ptr, size))
        status = CL_MEM_COPY_OVERLAP;
    else
        status = enqueue_copy(request, &copy);
    object_drop(copy.to_mem);
    object_drop(copy.from_mem);
    return status;
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_MEMFILL, false);
    struct fill fill = {.size = {size, 1, 1}};
    cl_int status = enqueue_check(request);

    if (status)
        return status;
    if (locate(command_queue->context, svm_ptr, size, &fill.mem, &fill.to) &&
        fill_set_pattern(&fill, pattern, pattern_size))
        status = enqueue_fill(request, &fill);
    else
        status = CL_INVALID_VALUE;
    object_drop(fill.mem);
    return status;
}

static bool is_shared(cl_context context, const void *pointer, size_t size)
{
    struct place place;
    cl_mem allocation;
    bool fits = locate(context, pointer, size, &allocation, &place) && allocation;

    object_drop(allocation);
    return fits;
}

/* The host sees the GPU's writes once their batch has ended, so the remaining commands only wait. */
cl_int clEnqueueSVMMap(cl_command_queue command_queue, cl_bool blocking_map, cl_map_flags flags,
                       void *svm_ptr, size_t size, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_MAP, blocking_map);
    cl_int status = enqueue_check(request);

    if (!status && (!size || !map_flags_are_valid(flags) || !is_shared(command_queue->context, svm_ptr, 0)))
        status = CL_INVALID_VALUE;
    return status ? status : enqueue_submit(request, NULL);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_UNMAP, false);
    cl_int status = enqueue_check(request);

    if (!status && !is_shared(command_queue->context, svm_ptr, 0))
        status = CL_INVALID_VALUE;
    return status ? status : enqueue_submit(request, NULL);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
                              EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_MIGRATE_MEM, false);
    cl_int status = enqueue_check(request);

    if (!status && (!num_svm_pointers || !svm_pointers || flags & ~MEM_MIGRATION_FLAGS))
        status = CL_INVALID_VALUE;
    for (cl_uint i = 0; !status && i < num_svm_pointers; i++)
        if (!is_shared(command_queue->context, svm_pointers[i], sizes ? sizes[i] : 0))
            status = CL_INVALID_VALUE;
    return status ? status : enqueue_submit(request, NULL);
}

/* The commands on shared virtual memory. */
#include "runtime/base/callbacks.h"
#include "runtime/base/log.h"
#include "runtime/memory/svm.h"
#include "runtime/transfer/transfer.h"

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
        return failure(CL_INVALID_VALUE, "the list of pointers disagrees with its length");

    struct free_work *job = work_new(sizeof(*job) + num_svm_pointers * sizeof(void *), 0);
    if (!job)
        return CL_OUT_OF_HOST_MEMORY;
    *job = (struct free_work){.work.run = run_free,
                              .queue = command_queue,
                              .function = pfn_free_func,
                              .user_data = user_data,
                              .count = num_svm_pointers};
    for (cl_uint i = 0; i < num_svm_pointers; i++)
        job->pointers[i] = svm_pointers[i];
    return enqueue_submit(request, &job->work);
}

/* Any memory of the host will do, but a range must not run past the end of an allocation that it starts in.
 */
static bool locate(cl_context context, const void *pointer, size_t size, cl_mem *held, struct place *place)
{
    *held = svm_hold(context, pointer);
    if (!*held) {
        *place = (struct place){.view.base = (uint8_t *)pointer};
        return pointer;
    }
    *place = (struct place){.origin.x = svm_offset(*held, pointer)};
    return range_fits(place->origin.x, size, (*held)->size);
}

cl_int enqueue_pointer_copy(const struct enqueue *request, void *to, const void *from, size_t size)
{
    struct copy copy = {.size = {size, 1, 1}};
    cl_int status = enqueue_check(request);

    if (status)
        return status;

    cl_context context = request->queue->context;
    if (!locate(context, to, size, &copy.to_mem, &copy.to) ||
        !locate(context, from, size, &copy.from_mem, &copy.from))
        status = failure(CL_INVALID_VALUE,
                         "a pointer is NULL, or %zu bytes run past the end of its allocation", size);
    else if (ranges_meet((uintptr_t)to, (uintptr_t)from, size))
        status = CL_MEM_COPY_OVERLAP;
    else
        status = enqueue_copy(request, &copy);
    object_drop(copy.to_mem);
    object_drop(copy.from_mem);
    return status;
}

cl_int enqueue_pointer_fill(const struct enqueue *request, void *to, const void *pattern, size_t pattern_size,
                            size_t size)
{
    struct fill fill = {.size = {size, 1, 1}};
    cl_int status = enqueue_check(request);

    if (status)
        return status;

    /* Intel's driver lets a pattern start at any address, so the place is found only after this. */
    bool has_pattern = fill_set_pattern(&fill, pattern, pattern_size);
    if (!locate(request->queue->context, to, size, &fill.mem, &fill.to))
        status = failure(CL_INVALID_VALUE,
                         "the pointer is NULL, or %zu bytes run past the end of its allocation", size);
    else if (!has_pattern)
        status =
            failure(CL_INVALID_VALUE, "a pattern of %zu bytes does not fit the range evenly", pattern_size);
    else
        status = enqueue_fill(request, &fill);
    object_drop(fill.mem);
    return status;
}

cl_int clEnqueueSVMMemcpy(cl_command_queue command_queue, cl_bool blocking_copy, void *dst_ptr,
                          const void *src_ptr, size_t size, EVENT_PARAMETERS)
{
    return enqueue_pointer_copy(ENQUEUE(CL_COMMAND_SVM_MEMCPY, blocking_copy), dst_ptr, src_ptr, size);
}

cl_int clEnqueueSVMMemFill(cl_command_queue command_queue, void *svm_ptr, const void *pattern,
                           size_t pattern_size, size_t size, EVENT_PARAMETERS)
{
    return enqueue_pointer_fill(ENQUEUE(CL_COMMAND_SVM_MEMFILL, false), svm_ptr, pattern, pattern_size, size);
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
        status = failure(CL_INVALID_VALUE, "the size is zero, a flag is unknown, or %p is in no allocation",
                         svm_ptr);
    return status ? status : enqueue_submit(request, NULL);
}

cl_int clEnqueueSVMUnmap(cl_command_queue command_queue, void *svm_ptr, EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_UNMAP, false);
    cl_int status = enqueue_check(request);

    if (!status && !is_shared(command_queue->context, svm_ptr, 0))
        status = failure(CL_INVALID_VALUE, "%p is in no allocation", svm_ptr);
    return status ? status : enqueue_submit(request, NULL);
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue command_queue, cl_uint num_svm_pointers,
                              const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
                              EVENT_PARAMETERS)
{
    const struct enqueue *request = ENQUEUE(CL_COMMAND_SVM_MIGRATE_MEM, false);
    cl_int status = enqueue_check(request);

    if (!status && (!num_svm_pointers || !svm_pointers || flags & ~MEM_MIGRATION_FLAGS))
        status = failure(CL_INVALID_VALUE, "the list of pointers is empty, or a flag is unknown");
    for (cl_uint i = 0; !status && i < num_svm_pointers; i++)
        if (!is_shared(command_queue->context, svm_pointers[i], sizes ? sizes[i] : 0))
            status = failure(CL_INVALID_VALUE, "range %u is not inside an allocation", i);
    return status ? status : enqueue_submit(request, NULL);
}

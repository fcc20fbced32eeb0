/* The work of copies and fills. The host shares the GPU's memory, and does what is not worth a launch. */
#include <string.h>

#include "runtime/builtin/builtin.h"

struct transfer_work {
    struct work work;
    union {
        struct copy copy;
        struct fill fill;
    };
};

static void run_copy(struct work *work)
{
    const struct copy *copy = &((struct transfer_work *)work)->copy;

    copy_box(&copy->to, &copy->from, copy->size);
}

/* OpenCL lets a program read an object into the place that it has in the object's own host memory. */
static bool reads_into_own_host(const struct copy *copy)
{
    cl_mem mem = copy->from_mem;

    if (copy->to_mem || !mem || !mem->host_ptr)
        return false;

    struct place home = copy->from;
    if (mem_is_image(mem))
        home.view = mem->mirror;
    home.view.base = mem->host_ptr;
    return place_address(&copy->to) == place_address(&home);
}

cl_int enqueue_copy(const struct enqueue *request, const struct copy *copy)
{
    cl_int status;

    if (reads_into_own_host(copy) && mem_has_read_only_host(copy->from_mem)) {
        if (mem_was_written(copy->from_mem))
            return context_report(request->queue->context, CL_INVALID_VALUE,
                                  "cannot read an object into its host memory, which is read-only");
        return enqueue_submit(request, NULL);
    }
    mem_note_write(copy->to_mem);
    mem_prepare(copy->from_mem, 0);
    mem_prepare(copy->to_mem, extent_bytes(copy->size));
    if (try_copy_on_gpu(request, copy, &status))
        return status;

    struct transfer_work *work = work_new(sizeof(*work), 2);
    if (!work)
        return CL_OUT_OF_HOST_MEMORY;
    work->work.run = run_copy;
    work->copy = *copy;
    work_hold(&work->work, copy->to_mem);
    work_hold(&work->work, copy->from_mem);
    return enqueue_submit(request, &work->work);
}

bool fill_set_pattern(struct fill *fill, const void *pattern, size_t size)
{
    if (!pattern || !is_pow2(size) || size > MAX_PATTERN_BYTES || fill->to.origin.x % size ||
        fill->size.x % size)
        return false;
    fill->pattern_size = size;
    for (size_t offset = 0; offset < MAX_PATTERN_BYTES; offset += size)
        memcpy(fill->pattern + offset, pattern, size);
    return true;
}

static void run_fill(struct work *work)
{
    const struct fill *fill = &((struct transfer_work *)work)->fill;

    fill_box(&fill->to, fill->size, fill->pattern);
}

cl_int enqueue_fill(const struct enqueue *request, const struct fill *fill)
{
    cl_int status;

    mem_note_write(fill->mem);
    mem_prepare(fill->mem, extent_bytes(fill->size));
    if (try_fill_on_gpu(request, fill, &status))
        return status;

    struct transfer_work *work = work_new(sizeof(*work), 1);
    if (!work)
        return CL_OUT_OF_HOST_MEMORY;
    work->work.run = run_fill;
    work->fill = *fill;
    work_hold(&work->work, fill->mem);
    return enqueue_submit(request, &work->work);
}

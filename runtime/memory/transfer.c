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

cl_int enqueue_copy(const struct enqueue *request, const struct copy *copy)
{
    cl_int status;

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

/* The work of copies and fills. The host shares the GPU's memory, and does it. */
#include <string.h>

#include "runtime/memory/memory.h"

struct copy_work {
    struct work work;
    struct copy copy;
};

static void run_copy(struct work *work)
{
    const struct copy *copy = &((struct copy_work *)work)->copy;

    copy_box(&copy->to, &copy->from, copy->size);
}

cl_int enqueue_copy(const struct enqueue *request, const struct copy *copy)
{
    struct copy_work *work = work_new(sizeof(*work), 2);

    if (!work)
        return CL_OUT_OF_HOST_MEMORY;
    work->work.run = run_copy;
    work->copy = *copy;
    work_hold(&work->work, copy->to_mem);
    work_hold(&work->work, copy->from_mem);
    return enqueue_submit(request, &work->work);
}

struct fill_work {
    struct work work;
    struct place to;
    struct extent size;
    uint8_t pattern[MAX_PATTERN_BYTES];
    size_t pattern_size;
};

static void run_fill(struct work *work)
{
    const struct fill_work *fill = (struct fill_work *)work;

    fill_box(&fill->to, fill->size, fill->pattern, fill->pattern_size);
}

cl_int enqueue_fill(const struct enqueue *request, cl_mem mem, struct extent origin, struct extent size,
                    const void *pattern, size_t pattern_size)
{
    struct fill_work *work = work_new(sizeof(*work), 1);

    if (!work)
        return CL_OUT_OF_HOST_MEMORY;
    work->work.run = run_fill;
    work->to = (struct place){mem->storage, origin};
    work->size = size;
    work->pattern_size = pattern_size;
    memcpy(work->pattern, pattern, pattern_size);
    work_hold(&work->work, mem);
    return enqueue_submit(request, &work->work);
}

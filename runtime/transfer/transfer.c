/* The work of copies and fills. The host shares the GPU's memory, and does what is not worth a launch. */
#include <poll.h>
#include <string.h>

#include "runtime/builtin/builtin.h"
#include "runtime/transfer/transfer.h"

struct transfer_work {
    struct work work;
    union {
        struct copy copy;
        struct fill fill;
    };
};

/* The dma-bufs whose other users a transfer must wait for. Waiting when it runs would hold up the thread. */
struct shared_sides {
    struct pollfd fences[2];
    unsigned count;
};

/* Gives a place in an object its base. `mem` may be NULL. */
static inline cl_int map_place(cl_mem mem, enum access access, struct place *place,
                               struct shared_sides *shared)
{
    if (!mem)
        return CL_SUCCESS;
    if (!mem_is_imported(mem)) {
        place->view.base = mem_host_pointer(mem);
        return CL_SUCCESS;
    }

    uint8_t *map = access == ACCESS_WRITE ? bo_map(mem->storage.bo) : bo_map_for_reading(mem->storage.bo);
    if (!map)
        return context_report(mem->context, CL_OUT_OF_RESOURCES,
                              "the exporter of a dma-buf does not let the host %s it",
                              access == ACCESS_WRITE ? "write" : "read");
    place->view.base = map + mem->storage.offset;
    shared->fences[shared->count++] =
        (struct pollfd){.fd = mem->storage.bo->dma_buf, .events = access == ACCESS_WRITE ? POLLOUT : POLLIN};
    return CL_SUCCESS;
}

/* Takes over the work. */
static cl_int submit_unless_failed(const struct enqueue *request, struct work *work,
                                   const struct shared_sides *shared, cl_int status)
{
    if (status) {
        work_free(work);
        return status;
    }
    if (!shared->count)
        return enqueue_submit(request, work);

    struct enqueue fenced = *request;
    fenced.fences = shared->fences;
    fenced.fence_count = shared->count;
    return enqueue_submit(&fenced, work);
}

static void begin_access(cl_mem mem, enum access access)
{
    if (mem && mem_is_imported(mem))
        bo_begin_host_access(mem->storage.bo, access, mem->storage.offset, mem->storage.size);
}

static void end_access(cl_mem mem, enum access access)
{
    if (mem && mem_is_imported(mem))
        bo_end_host_access(mem->storage.bo, access);
}

static void run_copy(struct work *work)
{
    const struct copy *copy = &((struct transfer_work *)work)->copy;

    begin_access(copy->from_mem, ACCESS_READ);
    begin_access(copy->to_mem, ACCESS_WRITE);
    copy_box(&copy->to, &copy->from, copy->size);
    end_access(copy->to_mem, ACCESS_WRITE);
    end_access(copy->from_mem, ACCESS_READ);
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

    struct shared_sides shared = {0};
    status = map_place(copy->to_mem, ACCESS_WRITE, &work->copy.to, &shared);
    if (!status)
        status = map_place(copy->from_mem, ACCESS_READ, &work->copy.from, &shared);
    return submit_unless_failed(request, &work->work, &shared, status);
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

    begin_access(fill->mem, ACCESS_WRITE);
    fill_box(&fill->to, fill->size, fill->pattern);
    end_access(fill->mem, ACCESS_WRITE);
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

    struct shared_sides shared = {0};
    status = map_place(fill->mem, ACCESS_WRITE, &work->fill.to, &shared);
    return submit_unless_failed(request, &work->work, &shared, status);
}

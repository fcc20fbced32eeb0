/* Copies and fills as launches: large ones, and those for which the host would have to drain the GPU. */
#include <string.h>

#include "runtime/builtin/builtin.h"
#include "runtime/program/outline.h"
#include "runtime/queue/scheduler.h"

EMBED_SOURCE(transfer_source, "transfer.cl");

/* Below these, the host is done before a launch would be. */
enum { MIN_BYTES = 1 << 20, MIN_ROW_BYTES = 256 };

/* Beyond this, the host's wait costs less than a launch of bytes or of short rows. */
enum { MAX_CLUMSY_ITEMS = 1 << 18 };

enum { GROUP_SIZE = 64, TALL_GROUP_ROWS = 16, SMALL_UNIT = sizeof(cl_uint), LARGE_UNIT = sizeof(cl_uint4) };

/* The arguments of the kernels. */
enum { ARG_SIZE, ARG_TO, ARG_FROM = ARG_TO + 3, ARG_PATTERN = ARG_FROM, MEMORY_ARGS_END };

/* Padding can make an image larger than a surface. The kernels know no X tiles. */
static bool is_reachable(cl_mem mem)
{
    return mem && mem->layout.tiling != GEN_TILED_X &&
           mem->storage.size <= max_buffer_bytes(mem->context->device->node.chip);
}

/* Its lowest set bit is the alignment of every row of the box. */
static size_t alignment_bits(cl_mem mem, const struct place *place, struct extent size)
{
    size_t y = place->origin.y + size.y - 1, z = place->origin.z + size.z - 1;

    return mem_address(mem) | place->origin.x | size.x | (y ? place->view.row_pitch : 0) |
           (z ? place->view.slice_pitch : 0);
}

/* The bytes that each work-item moves. */
static size_t choose_unit(size_t alignment)
{
    if (alignment % SMALL_UNIT)
        return 1;
    return alignment % LARGE_UNIT ? SMALL_UNIT : LARGE_UNIT;
}

static size_t items_in_row(struct extent size, size_t unit)
{
    return align_up(size.x / unit, GROUP_SIZE);
}

static bool suits_gpu(const struct enqueue *request, struct extent size, size_t unit)
{
    if (unit > 1 && size.x >= MIN_ROW_BYTES && extent_bytes(size) >= MIN_BYTES)
        return true;
    return extent_bytes(size) && items_in_row(size, unit) * size.y * size.z <= MAX_CLUMSY_ITEMS &&
           !request->blocking && scheduler_follows_launch(request);
}

/* The kernels for each number of bytes that a work-item moves. */
static const struct kernel_names {
    const char *copy, *fill, *repeat;
} kernels_by_unit[] = {
    [1] = {"copy_1", "fill_1", "repeat_1"},
    [SMALL_UNIT] = {"copy_4", "fill_4", "repeat_4"},
    [LARGE_UNIT] = {"copy_16", "fill_16", "repeat_16"},
};

static cl_kernel create_kernel(cl_context context, const char *name)
{
    pthread_mutex_lock(&context->lock);
    if (!context->has_tried_transfers) {
        struct cruller_request request = {.source = transfer_source,
                                          .source_size = strlen(transfer_source),
                                          .options =
                                              context->device->node.swizzles_tiles ? "-DSWIZZLED" : NULL};
        struct text log = {0};

        module_build(context->device, request, CRULLER_PROGRAM_EXECUTABLE, &log, &context->transfers);
        context->has_tried_transfers = true;
        text_free(&log);
    }
    pthread_mutex_unlock(&context->lock);

    struct module *module = context->transfers;
    return module ? kernel_new(context, NULL, module, module_find_kernel(module, name)) : NULL;
}

static bool is_tiled(const struct place *place)
{
    return place->view.tiling != GEN_LINEAR;
}

static void set_side(cl_kernel kernel, cl_uint first_arg, cl_mem mem, const struct place *place)
{
    const struct view *view = &place->view;
    cl_uint4 side = {{place_offset(place), 0, view->row_pitch, view->slice_pitch}};

    if (is_tiled(place)) {
        size_t rows = view->slice_pitch / view->row_pitch;

        side = (cl_uint4){{place->origin.x, place->origin.z * rows + place->origin.y, view->row_pitch, rows}};
    }

    /* Images are passed as plain memory too. */
    kernel->arguments[first_arg].mem = mem;
    clSetKernelArg(kernel, first_arg + 1, sizeof(side), &side);
    clSetKernelArg(kernel, first_arg + 2, sizeof(cl_uint), &(cl_uint){is_tiled(place)});
}

static struct grid grid_of_place(const struct place *place, struct extent size, size_t unit)
{
    struct place untiled = *place;

    untiled.view.tiling = GEN_LINEAR;
    return (struct grid){.element_bytes = unit,
                         .size = {size.x / unit, size.y, size.z},
                         .offset = (int64_t)place_offset(&untiled),
                         .row_pitch = (int64_t)place->view.row_pitch,
                         .slice_pitch = (int64_t)place->view.slice_pitch};
}

/* Takes over the kernel. In tiles, a cache line lies across four rows, and a page across 32. */
static cl_int launch(const struct enqueue *request, cl_kernel kernel, struct extent size, size_t unit,
                     bool meets_tiles)
{
    bool is_tall = meets_tiles && size.y >= TALL_GROUP_ROWS;
    size_t width = is_tall ? MIN(GEN_CACHE_LINE_BYTES / unit, TALL_GROUP_ROWS) : GROUP_SIZE;
    size_t height = is_tall ? TALL_GROUP_ROWS : 1;
    struct ndrange range = {3, .global = {align_up(size.x / unit, width), align_up(size.y, height), size.z},
                            .local = {width, height, 1}};

    clSetKernelArg(kernel, ARG_SIZE, sizeof(cl_uint2), &(cl_uint2){{size.x, size.y}});

    cl_int status = kernel_enqueue(request, kernel, &range);
    object_drop(kernel);
    return status;
}

bool try_copy_on_gpu(const struct enqueue *request, const struct copy *copy, cl_int *status)
{
    if (!is_reachable(copy->to_mem) || !is_reachable(copy->from_mem))
        return false;

    size_t unit = choose_unit(alignment_bits(copy->to_mem, &copy->to, copy->size) |
                              alignment_bits(copy->from_mem, &copy->from, copy->size));
    if (!suits_gpu(request, copy->size, unit))
        return false;

    cl_kernel kernel = create_kernel(request->queue->context, kernels_by_unit[unit].copy);
    if (!kernel)
        return false;

    const struct grid grids[MEMORY_ARGS_END] = {[ARG_TO] = grid_of_place(&copy->to, copy->size, unit),
                                                [ARG_FROM] = grid_of_place(&copy->from, copy->size, unit)};
    kernel->grids = grids;
    set_side(kernel, ARG_TO, copy->to_mem, &copy->to);
    set_side(kernel, ARG_FROM, copy->from_mem, &copy->from);
    *status = launch(request, kernel, copy->size, unit, is_tiled(&copy->to) || is_tiled(&copy->from));
    return true;
}

bool try_fill_on_gpu(const struct enqueue *request, const struct fill *fill, cl_int *status)
{
    if (!is_reachable(fill->mem))
        return false;

    size_t unit = choose_unit(alignment_bits(fill->mem, &fill->to, fill->size));
    if (!suits_gpu(request, fill->size, unit))
        return false;

    const struct kernel_names *names = &kernels_by_unit[unit];
    bool is_long = fill->pattern_size > unit;
    cl_kernel kernel = create_kernel(request->queue->context, is_long ? names->repeat : names->fill);
    if (!kernel)
        return false;

    const struct grid grids[MEMORY_ARGS_END] = {[ARG_TO] = grid_of_place(&fill->to, fill->size, unit)};
    kernel->grids = grids;
    set_side(kernel, ARG_TO, fill->mem, &fill->to);
    clSetKernelArg(kernel, ARG_PATTERN, is_long ? MAX_PATTERN_BYTES : unit, fill->pattern);
    *status = launch(request, kernel, fill->size, unit, is_tiled(&fill->to));
    return true;
}

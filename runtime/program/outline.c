/* A small launch gets the whole of each argument as its region, which costs next to nothing. A large one is
 * worth evaluating its footprint, and keeps what is needed to do so again for any of its parts. */
#include "runtime/program/outline.h"

#include <stdlib.h>

#include "program/guards.h"

enum { LEAST_OUTLINED_ITEMS = 1 << 11, LEAST_TILED_BYTES = 1 << 19 };

/* The host or another device may look at such memory at any time. */
static bool is_shared(cl_mem mem)
{
    return mem_is_imported(mem) || mem->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER || mem->uses_svm_pointer ||
           mem->map_count || (mem->parent && mem->parent->map_count);
}

static bool reaches_only_arguments(const struct _cl_kernel *kernel, const struct launch *launch)
{
    return kernel->description->reach != CRULLER_REACH_UNKNOWN && !kernel->tree_bindings &&
           !launch->has_read_write_images && !launch->checks && !launch->kernel->uses_printf;
}

static const void *sampled_format(const struct cruller_kernel *code, uint32_t arg, cl_mem mem)
{
    static const char dwords;

    if (code->args[arg].kind == CRULLER_ARG_IMAGE)
        return code->args[arg].is_read ? mem->layout.format : NULL;
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == CRULLER_SURFACE_ARG_WORDS && code->surfaces[i].arg == arg)
            return &dwords;
    return NULL;
}

static struct use use_of(const struct _cl_kernel *kernel, const struct cruller_kernel *code, uint32_t index)
{
    const struct cruller_arg *arg = &kernel->description->args[index];
    cl_mem mem = kernel->arguments[index].mem;

    return (struct use){.arg = index,
                        .start = (intptr_t)mem_host_pointer(mem),
                        .size = (int64_t)mem->storage.size,
                        .is_written = arg->is_written,
                        .sampled_as = sampled_format(code, index, mem),
                        .tiling = mem->layout.tiling,
                        .row_pitch = mem->layout.row_pitch,
                        .is_swizzled = kernel->context->device->node.swizzles_tiles};
}

static bool is_used(const struct _cl_kernel *kernel, uint32_t index)
{
    const struct cruller_arg *arg = &kernel->description->args[index];

    return kernel->arguments[index].mem && (arg->is_read || arg->is_written);
}

/* The planes of an image are tiled from different starts, so their bytes have no common order. */
static struct grid grid_of(const struct _cl_kernel *kernel, uint32_t index)
{
    cl_mem mem = kernel->arguments[index].mem;
    const struct image_layout *layout = &mem->layout;

    if (mem_is_image(mem) && (layout->format->yuv_layout || (mem->parent && layout->tiling != GEN_LINEAR)))
        return (struct grid){0};
    if (kernel->grids)
        return kernel->grids[index];
    if (mem->type != CL_MEM_OBJECT_IMAGE2D)
        return (struct grid){0};
    return (struct grid){.element_bytes = layout->format->texel_bytes,
                         .size = {layout->size[0], layout->size[1], 1},
                         .row_pitch = layout->row_pitch};
}

static bool has_overlapping_arguments(const struct launch *launch)
{
    for (uint32_t i = 0; i < launch->region_count; i++)
        if (regions_conflict(&launch->regions[i], 1, launch->regions, i))
            return true;
    return false;
}

static bool may_be_divided(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (range->global[axis] % range->local[axis])
            return false;
    return kernel->description->reach == CRULLER_REACH_BY_GROUP && !kernel->had_inner_pointer;
}

static bool has_many_items(const struct ndrange *range)
{
    return (uint64_t)range->global[0] * range->global[1] >=
           div_round_up(LEAST_OUTLINED_ITEMS, range->global[2]);
}

static uint64_t bytes_reached(const struct launch *launch)
{
    uint64_t bytes = 0;

    for (uint32_t i = 0; i < launch->region_count; i++)
        bytes += set_size(launch->regions[i].bytes);
    return bytes;
}

/* Without memory for it, the launch stays as it is. */
static void add_outline(const struct _cl_kernel *kernel, const struct ndrange *range, struct launch *launch)
{
    const struct cruller_kernel *description = kernel->description;
    size_t steps = description->footprint_step_count;
    struct outline *outline =
        malloc(sizeof(*outline) + steps * (sizeof(*outline->sets) + sizeof(*outline->fields)));

    if (!outline)
        return;
    outline->kernel = kernel->grids ? NULL : description;
    outline->use_count = 0;
    outline->keeps_order = has_overlapping_arguments(launch);
    outline->fields = (uint64_t *)(outline->sets + steps);
    for (unsigned axis = 0; axis < 3; axis++) {
        outline->global[axis] = range->global[axis];
        outline->local[axis] = range->local[axis];
        outline->group_extent[axis] = program_group_span(launch->kernel, axis) ?: range->local[axis];
    }
    for (uint32_t i = 0; i < description->arg_count; i++) {
        if (is_used(kernel, i)) {
            outline->uses[outline->use_count] = use_of(kernel, launch->kernel, i);
            outline->uses[outline->use_count++].grid = grid_of(kernel, i);
        }
    }

    uint64_t *value = outline->fields;
    for (uint32_t i = 0; i < description->footprint_step_count; i++) {
        struct cruller_field field = footprint_field(&description->footprint[i]);

        if (description->footprint[i].op == FOOTPRINT_FIELD)
            *value++ = kernel_field_number(kernel, range, &field);
    }

    struct group_box all = launch_groups(launch);
    launch->outline = outline;
    launch->regions = outline->regions;
    launch->region_count = find_regions(outline, &all, outline->regions);
    outline->is_large =
        kernel->context->planning == PLANNING_ALWAYS || bytes_reached(launch) >= LEAST_TILED_BYTES;
}

void kernel_find_regions(const struct _cl_kernel *kernel, const struct ndrange *range, struct launch *launch,
                         struct region *room)
{
    enum planning setting = kernel->context->planning;
    uint32_t count = 0;

    if (setting == PLANNING_OFF || !reaches_only_arguments(kernel, launch))
        return;
    for (uint32_t i = 0; i < kernel->description->arg_count; i++) {
        if (!is_used(kernel, i))
            continue;
        if (count == MAX_USES || is_shared(kernel->arguments[i].mem))
            return;

        struct use use = use_of(kernel, launch->kernel, i);
        room[count++] = whole_region(&use);
    }
    launch->regions = room;
    launch->region_count = count;
    if ((setting == PLANNING_ALWAYS || has_many_items(range)) && may_be_divided(kernel, range))
        add_outline(kernel, range, launch);
}

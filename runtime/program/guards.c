#include "runtime/program/guards.h"

#include "program/guards.h"
#include "runtime/memory/memory.h"
#include "runtime/program/groups.h"
#include "runtime/program/wide_view.h"

static bool has_inner_pointer(const struct _cl_kernel *kernel)
{
    for (uint32_t i = 0; kernel->had_inner_pointer && i < kernel->description->arg_count; i++)
        if (kernel->arguments[i].mem && kernel->arguments[i].mem_offset)
            return true;
    return false;
}

static bool shares_memory(const struct _cl_kernel *kernel, uint32_t arg, bool only_with_images)
{
    const struct _cl_mem *mem = kernel->arguments[arg].mem;

    for (uint32_t i = 0; mem && i < kernel->description->arg_count; i++) {
        const struct _cl_mem *other = kernel->arguments[i].mem;

        if (only_with_images && kernel->description->args[i].kind != CRULLER_ARG_IMAGE)
            continue;
        if (other && i != arg && mems_overlap(mem, other))
            return true;
    }
    return false;
}

static bool buffers_are_distinct(const struct _cl_kernel *kernel, const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->surface_count; i++) {
        const struct cruller_surface *surface = &code->surfaces[i];
        bool is_of_argument = surface->kind == CRULLER_SURFACE_ARG ||
                              surface->kind == CRULLER_SURFACE_ARG_BLOCKS ||
                              surface->kind == CRULLER_SURFACE_ARG_WIDE;

        if (is_of_argument && surface->is_written && shares_memory(kernel, surface->arg, false))
            return false;
    }
    return true;
}

static bool sampled_buffers_fit(const struct _cl_kernel *kernel, const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (program_surface_is_sampled(&code->surfaces[i]) &&
            kernel_surface_bytes(kernel, &code->surfaces[i]) > PROGRAM_MAX_SAMPLED_BYTES)
            return false;
    return true;
}

bool needs_far_variant(const struct _cl_kernel *kernel)
{
    return !kernel_biases_fit(kernel) || !sampled_buffers_fit(kernel, kernel->description);
}

/* The sampler's cache cannot hold one address in two formats. */
static bool samples_an_images_memory(const struct _cl_kernel *kernel, const struct cruller_kernel *code)
{
    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == CRULLER_SURFACE_ARG_WORDS &&
            shares_memory(kernel, code->surfaces[i].arg, true))
            return true;
    return false;
}

static bool images_have_wide_views(const struct _cl_kernel *kernel, const struct cruller_kernel *code)
{
    struct image_layout view;

    for (uint32_t i = 0; i < code->surface_count; i++)
        if (code->surfaces[i].kind == CRULLER_SURFACE_ARG_WIDE &&
            !find_wide_view(kernel->arguments[code->surfaces[i].arg].mem, &view))
            return false;
    return true;
}

/* The checker knows a work-item by its lane. */
static bool may_walk_own_groups(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    const uint32_t *global = range->global;

    return !kernel->context->device->node.check_register &&
           MAX(MAX(global[0], global[1]), global[2]) <= PROGRAM_MAX_COARSENED_SIZE;
}

static bool rows_hold(const struct ndrange *range, const struct cruller_kernel *code)
{
    struct ndrange walked = range_to_walk(code, range);

    return threads_lie_in_rows(&walked, code->simd_width);
}

static bool number_holds(const struct _cl_kernel *kernel, const struct ndrange *range,
                         const struct cruller_guard *guard)
{
    struct cruller_field field = guard_field(guard);

    if (guard->kind == CRULLER_GUARD_LOCAL_SIZE && range->global[guard->index] % range->local[guard->index])
        return false;
    return guard_admits(guard, kernel_field_number(kernel, range, &field));
}

bool guard_holds(const struct _cl_kernel *kernel, const struct ndrange *range,
                 const struct cruller_kernel *code, const struct cruller_guard *guard)
{
    if (!guard_info(guard))
        return false;

    switch (guard->kind) {
    case CRULLER_GUARD_NO_INNER_POINTERS:
        return !has_inner_pointer(kernel);
    case CRULLER_GUARD_DISTINCT_BUFFERS:
        return buffers_are_distinct(kernel, code);
    case CRULLER_GUARD_FAR_POINTERS:
        return needs_far_variant(kernel);
    case CRULLER_GUARD_ROWS:
        return rows_hold(range, code);
    case CRULLER_GUARD_SAMPLER_REACH:
        return sampled_buffers_fit(kernel, code) && !samples_an_images_memory(kernel, code);
    case CRULLER_GUARD_OWN_GROUPS:
        return may_walk_own_groups(kernel, range);
    case CRULLER_GUARD_WIDE_VIEWS:
        return images_have_wide_views(kernel, code);
    default:
        return number_holds(kernel, range, guard);
    }
}

static bool guards_hold(const struct _cl_kernel *kernel, const struct ndrange *range,
                        const struct variant *variant)
{
    for (uint32_t i = 0; i < variant->guard_count; i++)
        if (!guard_holds(kernel, range, variant->code, &variant->guards[i]))
            return false;
    return true;
}

struct variant *choose_variant(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    struct variant *variant = atomic_load_explicit(&kernel_variants(kernel)->first, memory_order_acquire);

    while (!guards_hold(kernel, range, variant))
        variant = variant->next;
    return variant;
}

struct variant *find_far_variant(const struct _cl_kernel *kernel, const struct ndrange *range)
{
    struct variant *variant = atomic_load_explicit(&kernel_variants(kernel)->first, memory_order_acquire);

    for (; variant; variant = variant->next)
        if (guards_include(variant->guards, variant->guard_count, CRULLER_GUARD_FAR_POINTERS) &&
            guards_hold(kernel, range, variant))
            break;
    return variant;
}

static bool tests_only_properties(const struct variant *variant)
{
    for (uint32_t i = 0; i < variant->guard_count; i++) {
        const struct guard_info *info = guard_info(&variant->guards[i]);

        if (!info || info->subject != GUARD_OF_PROPERTY)
            return false;
    }
    return true;
}

const struct cruller_variant *variant_to_plan_for(const struct _cl_kernel *kernel)
{
    /* Any property of a range holds for a single work-item. */
    static const struct ndrange one_item = {.dimensions = 1, .global = {1, 1, 1}, .local = {1, 1, 1}};

    for (const struct variant *variant = kernel_variants(kernel)->stored; variant->number;
         variant = variant->next)
        if (tests_only_properties(variant) && guards_hold(kernel, &one_item, variant))
            return &kernel->description->variants[variant->number - 1];
    return NULL;
}

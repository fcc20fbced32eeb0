/* A launch that might be fused keeps its arguments until it starts. If it then heads a chain for which there
 * is code, that code is launched in its place, as a kernel of the driver's own with the arguments of all the
 * parts.
 */
#include "runtime/program/fusion.h"

#include <stdlib.h>

#include "runtime/base/threads.h"
#include "runtime/plan/regions.h"
#include "runtime/program/guards.h"

/* Smaller launches are over before the host has looked for their chain. */
enum { LEAST_BYTES = 1 << 19, MAX_IR_BYTES = 64 << 10 };

/* The GPU may be idle while a launch waits for its consumer. So after a few long waits in a row that brought
 * none, a kernel's launches wait no longer than others. */
enum { LONG_WAIT_NS = 5 * MILLISECOND_NS, MAX_VAIN_WAITS = 2 };

static uint64_t bytes_reached(const struct _cl_kernel *kernel)
{
    uint64_t bytes = 0;

    for (uint32_t i = 0; i < kernel->description->arg_count; i++)
        if (kernel->arguments[i].mem)
            bytes += kernel->arguments[i].mem->storage.size;
    return bytes;
}

/* The compiler has the last word. */
static bool may_be_stage(const struct _cl_kernel *kernel, const struct launch *launch)
{
    const struct cruller_kernel *description = kernel->description;

    return kernel->program && description->reach == CRULLER_REACH_BY_GROUP && description->ir_size &&
           description->ir_size <= MAX_IR_BYTES && description->arg_count < FUSION_MAX_ARGS &&
           !description->uses_barrier && !launch->local_bytes && !description->required_simd_width &&
           !kernel->had_inner_pointer;
}

static bool is_all_of(const struct grid *grid, cl_mem mem)
{
    uint64_t bytes = (uint64_t)grid->element_bytes * grid->size[0] * grid->size[1] * grid->size[2];

    return bytes == (mem_is_image(mem) ? extent_bytes(whole_image(mem)) : mem->size);
}

static bool are_alike(cl_mem a, cl_mem b)
{
    return a->type == b->type && a->layout.format == b->layout.format &&
           memcmp(&a->format, &b->format, sizeof(a->format)) == 0 &&
           memcmp(a->layout.size, b->layout.size, sizeof(a->layout.size)) == 0;
}

static bool find_whole_copy(const struct _cl_kernel *kernel, struct fusion_part *part)
{
    for (uint32_t i = 0; i < kernel->description->arg_count; i++) {
        cl_mem mem = kernel->arguments[i].mem;

        if (!mem)
            continue;
        if (!is_all_of(&kernel->grids[i], mem))
            return false;
        if (kernel->description->args[i].is_written)
            part->copy_to = mem;
        else
            part->copy_from = mem;
    }
    return part->copy_from && part->copy_to && are_alike(part->copy_from, part->copy_to);
}

/* A buffer over the program's data, or NULL. */
static cl_mem wrap_data(const struct _cl_kernel *kernel)
{
    const struct module *module = kernel->module;
    cl_mem mem = mem_new(kernel->context, CL_MEM_OBJECT_BUFFER, CL_MEM_READ_ONLY, NULL);

    if (mem) {
        mem->size = module->program.data_size;
        mem->storage = (struct storage){bo_hold(module->data), 0, mem->size};
    }
    return mem;
}

static bool is_data(const struct fusion_source *source)
{
    return source->kernel && source->index == source->kernel->description->arg_count;
}

static bool set_argument(cl_kernel fused, uint32_t index, const struct fusion_source *source)
{
    const struct cruller_arg *arg = &fused->description->args[index];
    struct argument *argument = &fused->arguments[index];

    argument->mem = is_data(source) ? wrap_data(source->kernel) : source->mem;
    if (arg->kind == CRULLER_ARG_SAMPLER)
        argument->sampler_bits = source->kernel->arguments[source->index].sampler_bits;
    if (arg->kind == CRULLER_ARG_VALUE)
        memcpy(fused->values + argument->value_offset,
               source->kernel->values + source->kernel->arguments[source->index].value_offset, arg->size);
    return argument->mem || !is_data(source);
}

static struct ndrange range_of(const struct variant *variant)
{
    struct ndrange range = {.dimensions = FUSION_AXES};

    for (const struct cruller_guard *guard = variant->guards; guard < variant->guards + variant->guard_count;
         guard++) {
        if (guard->kind == CRULLER_GUARD_GLOBAL_SIZE && guard->relation == CRULLER_EQUALS)
            range.global[guard->index] = guard->value;
        if (guard->kind == CRULLER_GUARD_LOCAL_SIZE)
            range.local[guard->index] = guard->value;
    }
    return range;
}

static unsigned count_parts(const char *name)
{
    unsigned count = 1;

    for (; *name; name++)
        count += *name == FUSION_SEPARATOR;
    return count;
}

static bool take_module(const struct fusion_chain *chain, struct module *module, void *data)
{
    struct fusable *head = data;
    cl_kernel fused = kernel_new(chain->head->kernel->context, NULL, module, 0);
    bool is_complete = true;

    if (!fused)
        return false;
    for (uint32_t i = 0; i < fused->description->arg_count; i++)
        is_complete &= set_argument(fused, i, &chain->sources[i]);

    struct variant *variant = kernel_variants(fused)->stored;
    struct ndrange range = range_of(variant);
    if (is_complete && choose_variant(fused, &range) == variant &&
        kernel_make_work(fused, variant, &range, &head->fused) == CL_SUCCESS)
        head->fused_count = count_parts(fused->description->name);

    for (uint32_t i = 0; i < fused->description->arg_count; i++)
        if (is_data(&chain->sources[i]))
            object_drop(fused->arguments[i].mem);
    object_drop(fused);
    return head->fused;
}

/* `next` is NULL if no launch that could be fused has followed. */
static void judge_wait(const struct fusion_part *part, const struct fusion_part *next, bool has_consumer)
{
    _Atomic uint32_t *vain_waits = &kernel_variants(part->kernel)->vain_waits;
    uint64_t end = next ? next->enqueue_time : monotonic_ns();

    if (!part->fusable.awaits_consumer || end < part->enqueue_time + LONG_WAIT_NS)
        return;
    if (has_consumer)
        *vain_waits = 0;
    else
        ++*vain_waits;
}

/* The launches of a chain that is pending head none of their own meanwhile. */
static void examine(struct work *const *works, unsigned first, unsigned count)
{
    struct fusable *head = works[first]->fusable;
    enum fusion_answer answer = FUSION_REFUSED;
    struct fusion_chain chain;

    if (fusion_find_chain(works, first, count, &chain))
        answer = fusion_look_up(&chain, take_module, head);

    unsigned end =
        first + (answer == FUSION_PENDING ? fusion_chain_length(&chain) : MAX(head->fused_count, 1));
    for (unsigned i = first; i < end; i++) {
        works[i]->fusable->was_examined = true;
        judge_wait(fusion_part_of(works[i]), i + 1 < count ? fusion_part_of(works[i + 1]) : NULL,
                   i + 1 < end);
    }
}

/* Without memory for it, the launch stays as it is. */
void fusion_note_launch(const struct _cl_kernel *kernel, const struct ndrange *range, struct work *work)
{
    struct fusion_part model = {.range = *range};

    if (!work->launch->regions ||
        (kernel->context->planning != PLANNING_ALWAYS && bytes_reached(kernel) < LEAST_BYTES))
        return;
    if (kernel->grids ? !find_whole_copy(kernel, &model) : !may_be_stage(kernel, work->launch))
        return;

    size_t values_offset = kernel->values - (const uint8_t *)kernel;
    struct fusion_part *part = malloc(sizeof(*part) + values_offset + kernel->values_size);
    if (!part)
        return;
    *part = model;
    part->enqueue_time = monotonic_ns();
    part->fusable.examine = examine;
    part->fusable.awaits_consumer = kernel_variants(kernel)->vain_waits < MAX_VAIN_WAITS;
    part->kernel = memcpy(part + 1, kernel, values_offset + kernel->values_size);
    part->kernel->values = (uint8_t *)part->kernel + values_offset;
    work->fusable = &part->fusable;
}

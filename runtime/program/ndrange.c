/* Enqueueing kernels. */
#include <stdio.h>
#include <string.h>

#include "program/printf_format.h"
#include "runtime/base/log.h"
#include "runtime/batch/cost.h"
#include "runtime/memory/memory.h"
#include "runtime/program/checking.h"
#include "runtime/program/fusion.h"
#include "runtime/program/groups.h"
#include "runtime/program/guards.h"
#include "runtime/program/outline.h"
#include "runtime/program/policy.h"
#include "runtime/program/reach.h"
#include "runtime/program/record.h"
#include "runtime/program/specialise.h"
#include "runtime/queue/scheduler.h"

struct kernel_work {
    struct work work;
    struct launch launch;
    struct module *module;
    struct bo *printf_buffer;
    struct launch_object
        objects[]; /* Then the regions, the pointers, the surfaces, the samplers and the payload. */
};

/* Threads that meet here do the same work, which is harmless. */
static void prepare_first_launch(const struct gen_device *chip, struct variant *variant)
{
    static _Atomic uint32_t last_serial;

    variant->serial = ++last_serial;
    record_code(variant);
    variant->thread_cost = estimate_thread_cost(chip, variant->code);
}

bool range_is_empty(const struct ndrange *range)
{
    return !range->global[0] || !range->global[1] || !range->global[2];
}

static cl_int set_local_size(struct ndrange *range, cl_kernel kernel, const size_t *given)
{
    const struct cruller_kernel *description = kernel->description;
    cl_context context = kernel->context;
    uint32_t limit = context->device->node.chip->max_group_size;
    const uint32_t *required = description->required_group_size;
    size_t items = 1;

    if (!given && !required[0]) {
        if (!range_is_empty(range))
            choose_groups(range, description, variant_to_plan_for(kernel), limit);
        return CL_SUCCESS;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t size = axis >= range->dimensions ? 1 : given ? given[axis] : required[axis];

        if (required[0] && size != required[axis])
            return context_report(context, CL_INVALID_WORK_GROUP_SIZE,
                                  "kernel '%s' requires a local size of %ux%ux%u", description->name,
                                  required[0], required[1], required[2]);
        if (size > limit || items * size > limit)
            return context_report(context,
                                  size > limit ? CL_INVALID_WORK_ITEM_SIZE : CL_INVALID_WORK_GROUP_SIZE,
                                  "a work-group can have at most %u work-items", limit);
        if (!size || (range->global[axis] % size && !description->allows_uneven_groups))
            return context_report(context, CL_INVALID_WORK_GROUP_SIZE,
                                  "the local size %zu does not divide the global size %u", size,
                                  range->global[axis]);
        range->local[axis] = size;
        items *= size;
    }
    return CL_SUCCESS;
}

/* Kernels compute their ids in 32 bits. */
static cl_int set_global_size(struct ndrange *range, cl_uint dimensions, const size_t *offset,
                              const size_t *size)
{
    if (dimensions < 1 || dimensions > 3)
        return failure(CL_INVALID_WORK_DIMENSION, "a range has 1 to 3 dimensions, not %u", dimensions);
    *range = (struct ndrange){.dimensions = dimensions, .global = {1, 1, 1}};
    for (unsigned axis = 0; axis < dimensions; axis++) {
        if (size && size[axis] > UINT32_MAX)
            return failure(CL_INVALID_GLOBAL_WORK_SIZE, "the global size %zu does not fit 32 bits",
                           size[axis]);
        range->global[axis] = size ? size[axis] : 0;
        if (offset && !range_fits(offset[axis], range->global[axis], UINT32_MAX))
            return failure(CL_INVALID_GLOBAL_OFFSET, "with the offset %zu, ids do not fit 32 bits",
                           offset[axis]);
        range->offset[axis] = offset ? offset[axis] : 0;
    }
    return CL_SUCCESS;
}

cl_int kernel_set_range(cl_kernel kernel, struct ndrange *range, cl_uint dimensions, const size_t *offset,
                        const size_t *global_size, const size_t *local_size)
{
    cl_int status = set_global_size(range, dimensions, offset, global_size);

    return status ? status : set_local_size(range, kernel, local_size);
}

cl_int kernel_check(cl_kernel kernel, cl_context context)
{
    if (!object_is(kernel, &kernel_class))
        return CL_INVALID_KERNEL;
    if (kernel->context != context)
        return failure(CL_INVALID_CONTEXT, "kernel '%s' is of another context than the queue",
                       kernel->description->name);

    const struct cruller_kernel *description = kernel->description;
    for (uint32_t i = 0; i < description->arg_count; i++)
        if (!kernel->arguments[i].is_set)
            return context_report(context, CL_INVALID_KERNEL_ARGS,
                                  "argument %u (%s) of kernel '%s' is not set", i, description->args[i].name,
                                  description->name);

    size_t local_bytes = kernel_local_offset(kernel, description->arg_count);
    uint32_t limit = context->device->node.chip->local_memory_bytes;
    if (local_bytes > limit)
        return context_report(context, CL_OUT_OF_RESOURCES,
                              "kernel '%s' needs %zu bytes of local memory, and the device has %u",
                              description->name, local_bytes, limit);
    return CL_SUCCESS;
}

static void print_output(struct work *work)
{
    const struct kernel_work *printing = (struct kernel_work *)work;
    const struct module *module = printing->module;
    struct text output = {0};
    uint64_t data_address = location_address((struct location){.bo = module->data});

    printf_render(printing->printf_buffer->map, &module->program, data_address, &output);
    memset(printing->printf_buffer->map, 0, PRINTF_HEADER_BYTES);
    fwrite(text_string(&output), 1, output.length, stdout);
    fflush(stdout);
    text_free(&output);
}

static cl_int get_buffers(cl_context context, const struct cruller_kernel *code,
                          struct launch_buffers *buffers)
{
    if (code->uses_printf) {
        buffers->printf_output = scheduler_printf_buffer(context->scheduler);
        if (!buffers->printf_output)
            return CL_OUT_OF_RESOURCES;
    }
    if (!code->far_bytes)
        return CL_SUCCESS;
    buffers->far_fields = mem_new(context, CL_MEM_OBJECT_BUFFER, 0, NULL);
    if (!buffers->far_fields)
        return CL_OUT_OF_HOST_MEMORY;
    return mem_allocate(buffers->far_fields, code->far_bytes, BO_ZONE_DATA);
}

static cl_int make_work(cl_kernel kernel, const struct variant *variant, const struct ndrange *range,
                        const struct launch_buffers *buffers, struct work **made)
{
    const struct cruller_kernel *description = variant->code;
    size_t max_objects = kernel_max_objects(kernel);
    size_t max_regions = MIN(description->arg_count, MAX_USES);
    size_t size = sizeof(struct kernel_work) + max_objects * sizeof(struct launch_object) +
                  max_regions * sizeof(struct region) +
                  description->field_count * sizeof(struct launch_pointer) +
                  description->surface_count * sizeof(struct surface_state) +
                  description->sampler_count * sizeof(uint32_t) + description->payload_bytes;
    bool is_checked = kernel->context->device->node.check_register;
    size_t check_bytes = is_checked ? check_launch_bytes(description->arg_count) : 0;
    struct kernel_work *work = work_new(align_up(size, sizeof(uint64_t)) + check_bytes, max_objects);
    if (!work)
        return CL_OUT_OF_HOST_MEMORY;

    struct region *regions = (struct region *)(work->objects + max_objects);
    struct launch_pointer *pointers = (struct launch_pointer *)(regions + max_regions);
    struct surface_state *surfaces = (struct surface_state *)(pointers + description->field_count);
    uint32_t *sampler_bits = (uint32_t *)(surfaces + description->surface_count);
    work->launch = (struct launch){
        .kernel = description,
        .code = variant->location,
        .code_serial = variant->serial,
        .thread_cost = variant->thread_cost,
        .loops_depend_on_data = description->loops_depend_on_data,
        .range = *range,
        .local_bytes =
            MAX(kernel_local_offset(kernel, description->arg_count),
                MIN(description->least_local_bytes, kernel->context->device->node.chip->local_memory_bytes)),
        .objects = work->objects,
        .pointers = pointers,
        .surfaces = surfaces,
        .sampler_bits = sampler_bits,
        .payload = (uint8_t *)(sampler_bits + description->sampler_count),
    };
    work->work.launch = &work->launch;
    work->work.run = buffers->printf_output ? print_output : NULL;
    work->work.note_times = is_recording() ? record_launch : NULL;
    work->module = kernel->module;
    work->printf_buffer = buffers->printf_output;

    cl_int status = kernel_use_objects(kernel, &work->work, buffers);
    if (!status && buffers->far_fields &&
        !kernel_write_far_fields(kernel, &work->launch, buffers->far_fields))
        status = CL_OUT_OF_HOST_MEMORY;
    if (status) {
        work_free(&work->work);
        return status;
    }
    kernel_bind(kernel, &work->launch, buffers);
    work->launch.range = range_to_walk(description, range);
    if (check_bytes) {
        struct check_launch *checks =
            (struct check_launch *)((uint8_t *)work + align_up(size, sizeof(uint64_t)));

        describe_for_checks(kernel, range, checks);
        work->launch.checks = checks;
    }
    kernel_find_regions(kernel, range, &work->launch, regions);
    *made = &work->work;
    return CL_SUCCESS;
}

cl_int kernel_make_work(cl_kernel kernel, struct variant *variant, const struct ndrange *range,
                        struct work **made)
{
    if (!variant->thread_cost)
        prepare_first_launch(kernel->context->device->node.chip, variant);

    struct launch_buffers buffers = {0};
    cl_int status = get_buffers(kernel->context, variant->code, &buffers);
    if (!status)
        status = make_work(kernel, variant, range, &buffers, made);
    object_drop(buffers.far_fields);
    return status;
}

cl_int kernel_enqueue(const struct enqueue *request, cl_kernel kernel, const struct ndrange *range)
{
    cl_int status = kernel->module->setting == VARIANTS_ALWAYS ? force_variant(kernel, range) : CL_SUCCESS;

    if (status)
        return status;

    struct variant *variant =
        needs_far_variant(kernel) ? provide_far_variant(kernel, range) : variant_for_launch(kernel, range);
    if (!variant)
        return CL_OUT_OF_RESOURCES;

    struct work *work;
    status = kernel_make_work(kernel, variant, range, &work);
    if (status)
        return status;
    fusion_note_launch(kernel, range, work);
    return enqueue_submit(request, work);
}

/* From the stored IR of some launches to one variant that does the work of as many of the first as it can. */
#include <CL/cl.h>
#include <stdlib.h>

#include "compiler/call.h"
#include "compiler/variant.h"
#include "ir/fusion/fusion.h"
#include "ir/pipeline/pipeline.h"
#include "ir/stored/stored.h"
#include "program/binary.h"
#include "support/thread.h"

struct fuser {
    const struct fusion_request *request;
    struct cruller_result *result;
    struct kernel_job job;
    struct kernel_target target;
    struct ir_stage stages[FUSION_MAX_LAUNCHES];
    uint32_t spill_counts[FUSION_MAX_LAUNCHES];
    struct ir_chain chain;
    enum cruller_status status;
};

typedef VEC(struct cruller_guard) guard_list;

static struct ir_unit *new_unit(struct fuser *f)
{
    struct ir_unit *unit = arena_new(&f->job.arena, struct ir_unit);

    *unit = (struct ir_unit){.arena = &f->job.arena,
                             .scratch = &f->job.scratch,
                             .kernel = arena_new(&f->job.arena, struct cruller_kernel),
                             .device = f->target.device};
    return unit;
}

static bool load_stage(struct fuser *f, uint32_t number)
{
    const struct fusion_launch *launch = &f->request->launches[number];
    struct ir_stage *stage = &f->stages[number];
    struct cruller_program program;
    struct text *log = &f->job.log;

    if (!program_read(launch->binary, launch->binary_size, &f->job.results, &program, log))
        return false;

    const struct cruller_kernel *kernel = &program.kernels[launch->kernel];
    if (strchr(kernel->name, FUSION_SEPARATOR))
        return log_error(log, "the name '%s' would read as that of two kernels", kernel->name);
    *stage = (struct ir_stage){.unit = new_unit(f), .args = f->request->shape->args_of[number]};
    f->spill_counts[number] = kernel->spill_count;
    program_share_interface(kernel, stage->unit->kernel);
    if (!ir_load(stage->unit, kernel->ir, kernel->ir_size, log))
        return false;
    if (stage->unit->flush_denormals != f->stages->unit->flush_denormals)
        return log_error(log, "only some of the kernels flush denormals");
    return ir_prepare_stage(stage, launch->facts, launch->fact_count, &f->target.debug, log);
}

static bool find_longest_chain(struct fuser *f)
{
    struct ir_chain *chain = &f->chain;
    uint32_t fewest = f->request->shape->copy_to == FUSION_NO_ARG ? 2 : 1;

    *chain = (struct ir_chain){.shape = f->request->shape, .stages = f->stages};
    while (chain->stage_count < chain->shape->launch_count && load_stage(f, chain->stage_count))
        chain->stage_count++;
    for (; chain->stage_count >= fewest; chain->stage_count--) {
        text_free(&f->job.log); /* Only the last reason counts. */
        if (ir_find_twins(chain, &f->job.log))
            return true;
    }
    return false;
}

static void add_args(struct cruller_kernel *fused, const struct ir_stage *stage)
{
    static const struct cruller_arg data = {.name = "", .type_name = "", .kind = CRULLER_ARG_GLOBAL};
    const struct cruller_kernel *kernel = stage->unit->kernel;

    for (uint32_t i = 0; i <= kernel->arg_count; i++) {
        unsigned number = stage->args[i];

        if (number == FUSION_NO_ARG)
            continue;
        fused->args[number] = i < kernel->arg_count ? kernel->args[i] : data;
        fused->arg_count = MAX(fused->arg_count, number + 1);
    }
}

static void describe_kernel(struct fuser *f, struct cruller_kernel *fused)
{
    const struct fusion_shape *shape = f->chain.shape;
    struct arena *arena = &f->job.results;

    fused->name = shape->copy_to == FUSION_NO_ARG ? NULL : "copy";
    fused->attributes = "";
    memcpy(fused->required_group_size, f->chain.domain.local, sizeof(fused->required_group_size));
    fused->args = arena_array(arena, struct cruller_arg, shape->arg_count);
    for (const struct ir_stage *stage = f->stages; stage < f->stages + f->chain.stage_count; stage++) {
        const char *name = stage->unit->kernel->name;

        fused->name = fused->name ? arena_printf(arena, "%s%c%s", fused->name, FUSION_SEPARATOR, name) : name;
        add_args(fused, stage);
    }
    if (shape->copy_to != FUSION_NO_ARG && !fused->args[shape->copy_from].name)
        fused->args[shape->copy_from] = fused->args[shape->copy_to];
    for (struct cruller_arg *arg = fused->args; arg < fused->args + fused->arg_count; arg++) {
        arg->bias_group = 0;
        arg->is_read = arg->is_written = false;
        if (arg->kind == CRULLER_ARG_CONSTANT)
            arg->kind = CRULLER_ARG_GLOBAL;
    }
}

/* The driver goes by these, as for a kernel of its own. */
static void describe_accesses(struct cruller_kernel *fused)
{
    for (struct cruller_arg *arg = fused->args; arg < fused->args + fused->arg_count; arg++) {
        arg->qualifiers = arg->is_written ? 0 : CL_KERNEL_ARG_TYPE_CONST;
        if (arg->kind != CRULLER_ARG_IMAGE)
            continue;
        if (!arg->is_written)
            arg->access = CL_KERNEL_ARG_ACCESS_READ_ONLY;
        else
            arg->access = arg->is_read ? CL_KERNEL_ARG_ACCESS_READ_WRITE : CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    }
}

static void add_range_guards(struct arena *arena, const struct ir_grid *range, guard_list *guards)
{
    for (uint32_t axis = 0; axis < FUSION_AXES; axis++) {
        uint32_t end = range->end[axis], local = range->local[axis];

        vec_push(arena, guards, {.kind = CRULLER_GUARD_GLOBAL_SIZE, .index = axis, .value = end});
        vec_push(arena, guards, {.kind = CRULLER_GUARD_LOCAL_SIZE, .index = axis, .value = local});
        vec_push(arena, guards, {.kind = CRULLER_GUARD_GROUP_COUNT, .index = axis, .value = end / local});
    }
}

static guard_list list_guards(struct fuser *f)
{
    const struct fusion_shape *shape = f->chain.shape;
    struct arena *arena = &f->job.arena;
    struct ir_grid range = ir_fused_range(&f->chain);
    guard_list guards = {0};

    vec_push(arena, &guards, {.kind = CRULLER_GUARD_DISTINCT_BUFFERS});
    add_range_guards(arena, &range, &guards);
    for (const struct ir_stage *stage = f->stages; stage < f->stages + f->chain.stage_count; stage++) {
        vec_foreach (guard, &stage->guards) {
            uint32_t number = stage->args[guard->index];

            vec_push(arena, &guards, *guard);
            vec_last(&guards).index = number == shape->copy_to ? shape->copy_from : number;
        }
    }
    return guards;
}

static bool changes_image_in_place(const struct cruller_kernel *kernel)
{
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].access == CL_KERNEL_ARG_ACCESS_READ_WRITE)
            return true;
    return false;
}

/* The launches may each have had several work-items to a lane. If the fused code gains from that too,
 * `variant` becomes such a one, with its former guards and more. Returns false only for a fault of the
 * compiler. */
static bool try_cells(struct fuser *f, const struct cruller_kernel *kernel, struct cruller_variant *variant)
{
    struct arena *arena = &f->job.arena;
    struct cruller_kernel rivals = *kernel;
    struct cruller_variant better;
    guard_list guards = list_guards(f);

    if (changes_image_in_place(kernel))
        return true;
    rivals.variants = variant;
    rivals.variant_count = 1;
    vec_push(arena, &guards, {.kind = CRULLER_GUARD_OWN_GROUPS});

    enum cruller_status status =
        compile_variant_for_launch(&f->job, &f->target, &rivals, 1, guards.items, guards.count, &better);
    if (status != CRULLER_OK)
        return status == CRULLER_NO_GAIN;

    guards = list_guards(f);
    for (uint32_t i = 0; i < better.guard_count; i++)
        vec_push(arena, &guards, better.guards[i]);
    *variant =
        (struct cruller_variant){.guards = guards.items, .guard_count = guards.count, .code = better.code};
    return true;
}

static bool spills_more(const struct fuser *f, const struct cruller_kernel *code)
{
    uint32_t before = 0;

    for (uint32_t i = 0; i < f->chain.stage_count; i++)
        before += f->spill_counts[i];
    return code->spill_count > before;
}

static enum cruller_status write_output(struct fuser *f, struct cruller_kernel *kernel,
                                        struct cruller_variant *variant)
{
    const struct cruller_program program = {.kind = CRULLER_PROGRAM_VARIANT,
                                            .device_id = f->target.device->pci_id,
                                            .options = "",
                                            .kernels = kernel,
                                            .kernel_count = 1};

    kernel->ir_size = 0;
    kernel->variants = variant;
    kernel->variant_count = 1;
    f->result->output = program_write(&program, &f->result->output_size);
    return f->result->output ? CRULLER_OK : CRULLER_OUT_OF_MEMORY;
}

/* The fused IR is stored as a kernel's is, and compiled as any variant is from there. */
static enum cruller_status fuse(struct fuser *f)
{
    struct kernel_job *job = &f->job;

    if (!find_longest_chain(f))
        return CRULLER_NO_GAIN;

    struct ir_unit *unit = new_unit(f);
    unit->flush_denormals = f->stages->unit->flush_denormals;
    unit->has_distinct_buffers = true;
    describe_kernel(f, unit->kernel);
    ir_join_stages(&f->chain, unit);
    unit->footprint_arena = &job->results;
    if (!ir_clean(unit, &f->target.debug, &job->log))
        return CRULLER_BAD_PROGRAM;
    describe_accesses(unit->kernel);
    ir_store(unit, &job->stored_ir);
    if (job->stored_ir.truncated)
        return CRULLER_OUT_OF_MEMORY;

    struct cruller_kernel *kernel = unit->kernel;
    struct cruller_variant variant;
    guard_list guards = list_guards(f);
    kernel->ir = (const uint8_t *)job->stored_ir.data;
    kernel->ir_size = job->stored_ir.length;
    if (!compile_stored_variant(job, &f->target, kernel, guards.items, guards.count, &variant) ||
        !try_cells(f, kernel, &variant))
        return CRULLER_BAD_PROGRAM;
    if (spills_more(f, &variant.code)) {
        log_error(&job->log, "together they would spill more");
        return CRULLER_NO_GAIN;
    }
    return write_output(f, kernel, &variant);
}

static void *work(void *data)
{
    struct fuser *f = data;
    jmp_buf out_of_memory;

    kernel_job_catch(&f->job, &out_of_memory);
    if (!setjmp(out_of_memory))
        f->status = fuse(f);
    return NULL;
}

enum cruller_status cruller_fuse(const struct fusion_request *request, struct cruller_result *result)
{
    struct call call;
    struct fuser f = {.request = request,
                      .result = &call.result,
                      .target = {.device = gen_device_by_pci_id(request->shape->pci_id),
                                 .debug = debug_options_parse(getenv("CRULLER_DEBUG"))},
                      .status = CRULLER_OUT_OF_MEMORY};
    pthread_t thread;

    call_begin(&call);
    if (start_thread(&thread, WORKER_STACK_BYTES, work, &f))
        pthread_join(thread, NULL);
    SWAP(call.log, f.job.log);
    kernel_job_free(&f.job);
    return call_finish(&call, f.status, result, sizeof(*result));
}

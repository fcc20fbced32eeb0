/* From a binary and some guards to a binary with one more variant. Neither Clang nor LLVM takes part. */
#include <stdlib.h>

#include "compiler/call.h"
#include "compiler/variant.h"
#include "program/binary.h"
#include "program/guards.h"
#include "support/thread.h"

enum { MAX_GIVEN_GUARDS = PROGRAM_MAX_GUARDS - 2 };

struct specialisation {
    const struct cruller_variant_request *request;
    struct cruller_result *result;
    struct text *log;
    struct kernel_job job;
    struct cruller_program program; /* In the job's arena of results. */
    enum cruller_status status;
};

static bool check_guards(const struct specialisation *s, const struct cruller_kernel *kernel)
{
    const struct cruller_variant_request *request = s->request;

    /* The compiler may add some. */
    if (request->guard_count > MAX_GIVEN_GUARDS)
        return log_error(s->log, "a variant can be given at most %d guards", MAX_GIVEN_GUARDS);
    for (size_t i = 0; i < request->guard_count; i++) {
        const struct cruller_guard *guard = &request->guards[i];

        if (!guard_info(guard))
            return log_error(s->log, "guard %zu has an unknown kind or relation", i);
        if (!guard_is_valid(kernel, guard))
            return log_error(s->log, "guard %zu has an index, a size or a value that kernel '%s' cannot have",
                             i, kernel->name);
    }
    return true;
}

static enum cruller_status make_variant(struct specialisation *s, const struct kernel_target *target,
                                        const struct cruller_kernel *kernel, struct cruller_variant *variant)
{
    const struct cruller_variant_request *request = s->request;

    if (request->rival > kernel->variant_count) {
        log_error(s->log, "kernel '%s' has no variant %u", kernel->name, request->rival);
        return CRULLER_BAD_OPTIONS;
    }
    if (request->must_gain)
        return compile_variant_for_launch(&s->job, target, kernel, request->rival, request->guards,
                                          request->guard_count, variant);
    return compile_stored_variant(&s->job, target, kernel, request->guards, request->guard_count, variant)
               ? CRULLER_OK
               : CRULLER_BAD_PROGRAM;
}

static void put_first(struct arena *arena, struct cruller_kernel *kernel,
                      const struct cruller_variant *variant)
{
    struct cruller_variant *variants = arena_array(arena, struct cruller_variant, kernel->variant_count + 1);

    variants[0] = *variant;
    for (uint32_t i = 0; i < kernel->variant_count; i++)
        variants[i + 1] = kernel->variants[i];
    kernel->variants = variants;
    kernel->variant_count++;
}

/* Line tables need the sources. */
static void reduce_to_interface(struct cruller_program *program, struct cruller_kernel *kernel)
{
    struct cruller_kernel whole = *kernel;

    *kernel = (struct cruller_kernel){0};
    program_share_interface(&whole, kernel);
    *program = (struct cruller_program){
        .kind = CRULLER_PROGRAM_VARIANT,
        .device_id = program->device_id,
        .options = program->options,
        .kernels = kernel,
        .kernel_count = 1,
        .sources = program->sources,
        .source_count = program->source_count,
    };
}

/* The reader holds the new code to the rules of binaries, since stored IR may have come from anywhere. */
static enum cruller_status write_output(struct specialisation *s)
{
    struct cruller_result *result = s->result;
    struct cruller_program again;

    result->output = program_write(&s->program, &result->output_size);
    if (!result->output)
        return CRULLER_OUT_OF_MEMORY;
    return program_read(result->output, result->output_size, &s->job.results, &again, s->log)
               ? CRULLER_OK
               : CRULLER_BAD_PROGRAM;
}

static enum cruller_status specialise(struct specialisation *s)
{
    const struct cruller_variant_request *request = s->request;
    struct cruller_program *program = &s->program;

    if (!program_read(request->binary, request->binary_size, &s->job.results, program, s->log))
        return CRULLER_BAD_PROGRAM;

    struct kernel_target target = {.device = gen_device_by_pci_id(program->device_id),
                                   .debug = debug_options_parse(getenv("CRULLER_DEBUG"))};
    if (!target.device) {
        log_error(s->log, "the binary is for the unknown device %#x", program->device_id);
        return CRULLER_BAD_DEVICE;
    }

    const char *name = request->kernel ?: "";
    uint32_t index = program_find_kernel(program, name);
    if (index == program->kernel_count) {
        log_error(s->log, "the program has no kernel '%s'", name);
        return CRULLER_BAD_OPTIONS;
    }

    struct cruller_kernel *kernel = &program->kernels[index];
    struct cruller_variant variant;
    if (!check_guards(s, kernel))
        return CRULLER_BAD_OPTIONS;

    enum cruller_status status = make_variant(s, &target, kernel, &variant);
    if (status != CRULLER_OK)
        return status;
    if (request->wants_variant_alone)
        reduce_to_interface(program, kernel);
    put_first(&s->job.results, kernel, &variant);
    return write_output(s);
}

static void *work(void *data)
{
    struct specialisation *s = data;
    jmp_buf out_of_memory;

    kernel_job_catch(&s->job, &out_of_memory);
    if (!setjmp(out_of_memory))
        s->status = specialise(s);
    return NULL;
}

/* The calling thread only waits, since it may have little stack. */
static enum cruller_status specialise_kernel(const struct cruller_variant_request *request,
                                             struct cruller_result *result, struct text *log)
{
    struct specialisation s = {.request = request, .result = result, .status = CRULLER_OUT_OF_MEMORY};
    pthread_t thread;

    s.log = &s.job.log;
    if (start_thread(&thread, WORKER_STACK_BYTES, work, &s))
        pthread_join(thread, NULL);
    if (s.status != CRULLER_OK) {
        free(result->output);
        *result = (struct cruller_result){0};
    }
    SWAP(*log, s.job.log);
    kernel_job_free(&s.job);
    return s.status;
}

enum cruller_status cruller_specialise_sized(const struct cruller_variant_request *request,
                                             size_t request_size, struct cruller_result *result,
                                             size_t result_size)
{
    enum cruller_status status = CRULLER_BAD_OPTIONS;
    struct cruller_variant_request whole;
    struct call call;

    call_begin(&call);
    if (call_take_request(&call, &whole, sizeof(whole), request, request_size))
        status = specialise_kernel(&whole, &call.result, &call.log);
    return call_finish(&call, status, result, result_size);
}

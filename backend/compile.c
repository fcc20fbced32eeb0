/* The compiler's entry point. LLVM works on the calling thread; each kernel then goes its own way. */
#include <fenv.h>
#include <stdlib.h>

#include "backend/workers.h"
#include "frontend/frontend.h"
#include "frontend/objects.h"
#include "frontend/shim.h"
#include "ir/llvm/translate.h"
#include "passes/passes.h"
#include "program/binary.h"

struct compilation {
    const struct cruller_request *request;
    struct cruller_result *result;
    const struct gen_device *device;
    struct arena arena;
    struct build_options options;
    struct cruller_program program;
    LLVMContextRef context;
    struct workers workers;
    struct text log, listing;
    enum cruller_status status;
};

static void print_module(LLVMModuleRef module, struct text *out)
{
    char *printed = LLVMPrintModuleToString(module);

    text_append(out, printed, strlen(printed));
    LLVMDisposeMessage(printed);
}

static bool hand_over_kernels(struct compilation *c, LLVMModuleRef module)
{
    workers_start(&c->workers, &c->arena, c->program.kernel_count);
    for (uint32_t i = 0; i < c->program.kernel_count; i++) {
        struct cruller_kernel *kernel = &c->program.kernels[i];
        struct kernel_job *job = &c->workers.jobs[i];

        job->arena.out_of_memory = c->arena.out_of_memory;
        job->unit = ir_translate(LLVMGetNamedFunction(module, kernel->name), kernel, &job->arena, &c->log);
        if (!job->unit)
            return false;
        job->unit->flush_denormals = c->options.math & MATH_FLUSH_DENORMALS;
        workers_submit(&c->workers);
    }
    return true;
}

static enum cruller_status translate_source(struct compilation *c)
{
    if (!build_options_parse(&c->options, c->request, &c->arena, &c->log))
        return CRULLER_BAD_OPTIONS;
    c->options.keep_calls = c->workers.debug.keep_calls;

    LLVMModuleRef module =
        c->request->object_count
            ? objects_link(c->context, c->request, &c->options, &c->log)
            : frontend_compile(c->context, c->request, &c->options, c->result, &c->arena, &c->log);
    if (module && c->request->emit == CRULLER_EMIT_OBJECT) {
        object_write(module, &c->options, c->result);
        return CRULLER_OK;
    }
    if (!module || !passes_run(module, &c->options, &c->arena, &c->program, &c->log))
        return CRULLER_BAD_PROGRAM;
    if (c->request->emit == CRULLER_EMIT_LLVM)
        print_module(module, &c->listing);
    else if (!hand_over_kernels(c, module))
        return CRULLER_BAD_PROGRAM;
    return CRULLER_OK;
}

static void guarded_work(void *data)
{
    struct compilation *c = data;
    jmp_buf out_of_memory;

    c->arena.out_of_memory = &out_of_memory;
    if (setjmp(out_of_memory))
        c->status = CRULLER_OUT_OF_MEMORY;
    else
        c->status = translate_source(c);
}

/* In the order of the kernels, so that the result does not depend on the threads. */
static void collect_jobs(struct compilation *c)
{
    for (uint32_t i = 0; i < c->workers.submitted; i++) {
        const struct kernel_job *job = &c->workers.jobs[i];

        text_append(&c->log, job->log.data, job->log.length);
        if (c->status == CRULLER_OK)
            c->status = job->status;
        if (c->status == CRULLER_OK && c->request->emit == CRULLER_EMIT_IR)
            vec_foreach (function, &job->unit->functions)
                ir_print(*function, &c->listing);
    }
}

static enum cruller_status write_output(struct compilation *c)
{
    struct cruller_result *result = c->result;

    if (c->request->emit == CRULLER_EMIT_BINARY) {
        c->program.device_id = c->device->pci_id;
        c->program.options = c->options.text;
        result->output = program_write(&c->program, &result->output_size);
    } else if (c->request->emit != CRULLER_EMIT_OBJECT && !c->listing.truncated) {
        result->output = strdup(text_string(&c->listing));
        result->output_size = c->listing.length;
    }
    return result->output ? CRULLER_OK : CRULLER_OUT_OF_MEMORY;
}

static void compile(struct compilation *c)
{
    c->workers.device = c->device;
    c->workers.debug = debug_options_parse(getenv("CRULLER_DEBUG"));
    c->workers.stop_at_ir = c->request->emit == CRULLER_EMIT_IR;
    c->status = CRULLER_BAD_PROGRAM;
    c->context = LLVMContextCreate();
    if (llvm_guard(c->context, &c->log, guarded_work, c))
        LLVMContextDispose(c->context);

    workers_finish(&c->workers);
    collect_jobs(c);
    if (c->status == CRULLER_OK)
        c->status = write_output(c);
    workers_free(&c->workers);
    arena_free(&c->arena);
    text_free(&c->listing);
}

enum cruller_status cruller_compile(const struct cruller_request *request, struct cruller_result *result)
{
    struct compilation c = {.request = request,
                            .result = result,
                            .device = gen_device_by_name(request->device),
                            .status = CRULLER_BAD_DEVICE};
    fenv_t hosts;

    *result = (struct cruller_result){0};
    /* Constants are folded with the processor's own arithmetic, whatever modes the application has set. */
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    if (c.device)
        compile(&c);
    else
        log_error(&c.log, "unknown device '%s'", request->device);
    fesetenv(&hosts);

    if (c.status == CRULLER_OUT_OF_MEMORY)
        log_error(&c.log, "out of memory");
    if (!c.log.length)
        text_free(&c.log);
    result->log = c.log.data;
    return c.status;
}

void cruller_result_free(struct cruller_result *result)
{
    free(result->log);
    free(result->output);
    free(result->inputs);
    *result = (struct cruller_result){0};
}

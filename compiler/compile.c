/* From a source or objects to a program. LLVM works on one thread; each kernel then goes its own way. The
 * calling thread only waits, since it may have little stack. */
#include <stdlib.h>

#include "backend/kernel.h"
#include "compiler/call.h"
#include "compiler/graphviz.h"
#include "compiler/input.h"
#include "compiler/workers.h"
#include "frontend/objects.h"
#include "ir/llvm/translate.h"
#include "passes/passes.h"
#include "program/binary.h"
#include "llvm/describe.h"
#include "llvm/position.h"
#include "llvm/shim.h"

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
    struct trace *trace; /* NULL unless it is wanted. */
    enum cruller_status status;

    /* Lines cost time, so a build has them only when it runs again after a failure. */
    bool is_repeated;
    bool has_module; /* Errors from then on come from LLVM's code, and need lines to be of use. */
    VEC(const char *) kernel_positions;
};

/* The errors of the back end are about a kernel as a whole. */
static void log_for_kernel(struct compilation *c, uint32_t index, const struct text *messages)
{
    if (strncmp(text_string(messages), "error: ", strlen("error: ")) == 0)
        text_printf(&c->log, "%s", c->kernel_positions.items[index]);
    text_append(&c->log, messages->data, messages->length);
}

static bool fits_device(const struct compilation *c, const struct cruller_kernel *kernel, struct text *log)
{
    return kernel->local_bytes <= c->device->local_memory_bytes ||
           log_error(log, "kernel '%s' has %u bytes of local variables; the limit is %u", kernel->name,
                     kernel->local_bytes, c->device->local_memory_bytes);
}

static bool hand_over_kernel(void *data, LLVMValueRef function, struct cruller_kernel *kernel,
                             uint32_t constant_bytes)
{
    struct compilation *c = data;

    if (!c->workers.jobs)
        workers_start(&c->workers, &c->arena, c->program.kernel_count);

    struct kernel_job *job = &c->workers.jobs[c->workers.submitted];
    job->arena.out_of_memory = c->arena.out_of_memory;
    vec_push(&c->arena, &c->kernel_positions, position_of(&c->arena, function));

    struct text messages = {0};
    job->unit =
        fits_device(c, kernel, &messages) ? ir_translate(function, kernel, &job->arena, &messages) : NULL;
    log_for_kernel(c, c->workers.submitted, &messages);
    text_free(&messages);
    if (!job->unit)
        return false;
    job->unit->device = c->device;
    job->unit->constants = c->program.data;
    job->unit->constant_bytes = constant_bytes;
    job->unit->flush_denormals = c->options.math & MATH_FLUSH_DENORMALS || !c->device->has_float_denormals;
    if (c->trace) {
        job->trace = job->unit->trace = arena_new(&c->arena, struct trace);
        job->trace->print_after = c->trace->print_after;
    }
    trace_step(c->trace, "ir.translate");
    workers_submit(&c->workers);
    return true;
}

static LLVMModuleRef make_module(struct compilation *c)
{
    const struct cruller_request *request = c->request;
    LLVMModuleRef module = request->object_count
                               ? objects_link(c->context, request, &c->options, &c->arena, &c->log)
                               : read_input(c->context, request, &c->options, c->result, &c->arena, &c->log);

    if (!module)
        return NULL;
    c->has_module = true;
    return request->object_count || complete_input(module, request, &c->options, &c->arena, &c->log) ? module
                                                                                                     : NULL;
}

static enum cruller_status translate_source(struct compilation *c)
{
    if (!build_options_parse(&c->options, c->request, &c->arena, &c->log) ||
        !check_skipped_steps(&c->workers.target.debug, &c->log))
        return CRULLER_BAD_OPTIONS;
    c->options.keep_calls = c->workers.target.debug.keep_calls;
    c->options.debug_words = c->workers.target.debug.words;
    c->options.trace = c->trace;
    c->options.keeps_lines |= c->is_repeated;
    c->options.locates_errors = c->is_repeated;

    LLVMModuleRef module = make_module(c);
    if (trace_step(c->trace, "clang.parse") && module)
        print_llvm(module, NULL, &c->trace->listing);
    if (module && c->request->emit == CRULLER_EMIT_OBJECT) {
        object_write(module, &c->options, c->result);
        return CRULLER_OK;
    }

    bool stops_at_llvm = c->request->emit == CRULLER_EMIT_LLVM;
    struct kernel_consumer workers = {hand_over_kernel, c};
    if (!module ||
        !passes_run(module, &c->options, &c->arena, &c->program, stops_at_llvm ? NULL : &workers, &c->log))
        return CRULLER_BAD_PROGRAM;
    if (stops_at_llvm)
        print_llvm(module, NULL, &c->listing);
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
    LLVMContextDispose(c->context);
    trace_step(c->trace, "llvm.free");
    workers_help(&c->workers);
}

static void note_spills(struct compilation *c, const struct cruller_kernel *kernel, uint32_t peak_position)
{
    struct cruller_line peak = unpack_position(peak_position, 0);

    if (!kernel->spill_count || c->options.is_quiet || c->options.has_checks || c->workers.target.debug.spill)
        return;
    if (peak.line)
        text_printf(&c->log, "%s:%u: ", c->program.sources[peak.source].name, peak.line);
    text_printf(&c->log, "note: kernel '%s' spills %u bytes of registers to memory; %s\n", kernel->name,
                kernel->spill_bytes, peak.line ? "the most values are live here" : "-g shows where");
}

static void list_unit(struct compilation *c, const struct ir_unit *unit)
{
    vec_foreach (function, &unit->functions) {
        if (c->request->emit == CRULLER_EMIT_IR)
            ir_print(*function, &c->listing);
        else
            draw_function(*function, &c->listing);
    }
}

/* In the order of the kernels, so that the result does not depend on the threads. */
static void collect_jobs(struct compilation *c)
{
    for (uint32_t i = 0; i < c->workers.submitted; i++) {
        const struct kernel_job *job = &c->workers.jobs[i];

        log_for_kernel(c, i, &job->log);
        note_spills(c, &c->program.kernels[i], job->peak_position);
        if (c->status == CRULLER_OK)
            c->status = job->status;
        if (c->status == CRULLER_OK && c->workers.target.stop_at_ir)
            list_unit(c, job->unit);
        if (job->trace)
            trace_join(c->trace, job->trace);
    }
}

static enum cruller_status write_listing(struct cruller_result *result, const struct text *listing)
{
    result->output = listing->truncated ? NULL : strdup(text_string(listing));
    result->output_size = listing->length;
    return result->output ? CRULLER_OK : CRULLER_OUT_OF_MEMORY;
}

static enum cruller_status write_printed_step(struct compilation *c)
{
    free(c->result->output);
    c->result->output = NULL;
    if (c->trace->listing.length)
        return write_listing(c->result, &c->trace->listing);
    log_error(&c->log, "no step '%s' has code to print", c->trace->print_after);
    return CRULLER_BAD_OPTIONS;
}

static enum cruller_status write_output(struct compilation *c)
{
    struct cruller_result *result = c->result;

    if (c->request->print_after)
        return write_printed_step(c);
    if (c->request->emit == CRULLER_EMIT_BINARY) {
        c->program.device_id = c->device->pci_id;
        c->program.options = c->options.text;
        result->output = program_write(&c->program, &result->output_size);
    } else if (c->request->emit != CRULLER_EMIT_OBJECT) {
        return write_listing(result, &c->listing);
    }
    return result->output ? CRULLER_OK : CRULLER_OUT_OF_MEMORY;
}

static void report_steps(const struct trace *trace, struct cruller_result *result)
{
    result->steps = malloc(sizeof(trace->steps));
    if (result->steps) {
        memcpy(result->steps, trace->steps, sizeof(trace->steps));
        result->step_count = trace->step_count;
    }
}

static void compile(struct compilation *c)
{
    struct trace trace = {.print_after = c->request->print_after};

    c->trace = c->request->wants_steps || c->request->print_after ? &trace : NULL;
    c->workers.target.device = c->device;
    c->workers.target.debug = debug_options_parse(getenv("CRULLER_DEBUG"));
    c->workers.target.stop_at_ir =
        c->request->emit == CRULLER_EMIT_IR || c->request->emit == CRULLER_EMIT_CFG;
    c->status = CRULLER_BAD_PROGRAM;
    c->context = LLVMContextCreate();
    if (!llvm_guard(c->context, &c->log, guarded_work, c))
        c->has_module = false;
    workers_finish(&c->workers);

    trace_lap(c->trace);
    collect_jobs(c);
    if (c->status == CRULLER_OK)
        c->status = write_output(c);
    workers_free(&c->workers);
    arena_free(&c->arena);
    text_free(&c->listing);
    trace_step(c->trace, "program.write");
    if (c->request->wants_steps)
        report_steps(&trace, c->result);
    text_free(&trace.listing);
    c->trace = NULL;
}

/* Gives the errors of a failed build their lines. */
static void compile_again_with_lines(struct compilation *failed)
{
    struct cruller_result result = {0};
    struct compilation c = {
        .request = failed->request, .result = &result, .device = failed->device, .is_repeated = true};

    compile(&c);
    if (c.status == CRULLER_BAD_PROGRAM && c.has_module)
        SWAP(c.log, failed->log);
    text_free(&c.log);
    cruller_result_free(&result);
}

static enum cruller_status compile_program(const struct cruller_request *request,
                                           struct cruller_result *result, struct text *log)
{
    struct compilation c = {
        .request = request, .result = result, .device = gen_device_by_name(request->device)};

    if (!c.device) {
        log_error(log, "unknown device '%s'", request->device);
        return CRULLER_BAD_DEVICE;
    }
    compile(&c);
    if (c.status == CRULLER_BAD_PROGRAM && c.has_module)
        compile_again_with_lines(&c);
    *log = c.log;
    return c.status;
}

enum cruller_status cruller_compile_sized(const struct cruller_request *request, size_t request_size,
                                          struct cruller_result *result, size_t result_size)
{
    enum cruller_status status = CRULLER_BAD_OPTIONS;
    struct cruller_request whole;
    struct call call;

    call_begin(&call);
    if (call_take_request(&call, &whole, sizeof(whole), request, request_size))
        status = compile_program(&whole, &call.result, &call.log);
    return call_finish(&call, status, result, result_size);
}

/* Building, compiling and linking programs. */
#include <stdlib.h>
#include <string.h>

#include "runtime/program/program.h"

#define ANY_POINTERS_OPTION "-cruller-any-pointers"
#include "runtime/queue/callbacks.h"

typedef void(CL_CALLBACK *program_notify)(cl_program program, void *user_data);

/* What the three calls have in common. */
struct call {
    cl_uint device_count;
    const cl_device_id *devices;
    const char *options;
    program_notify notify;
    void *user_data;
};

#define CALL ((struct call){num_devices, device_list, options ? options : "", pfn_notify, user_data})

static cl_int check_call(struct call call)
{
    return call.user_data && !call.notify ? CL_INVALID_VALUE
                                          : check_device_list(call.device_count, call.devices);
}

/* Links the program's parts if it has any, and otherwise compiles its source. */
static cl_int make_module(cl_program program, struct cruller_request request, enum cruller_program_kind kind,
                          struct text *log, struct module **module)
{
    struct cruller_file *objects = calloc(program->part_count + 1, sizeof(*objects));

    if (!objects)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < program->part_count; i++)
        objects[i] = (struct cruller_file){NULL, program->parts[i]->program.data,
                                           program->parts[i]->program.data_size};
    request.objects = objects;
    request.object_count = program->part_count;
    request.source = text_string(&program->source);
    request.source_size = program->source.length;

    cl_int status = module_build(program->context->device, request, kind, log, module);
    free(objects);
    return status;
}

static bool has_source(cl_program program)
{
    return program->origin != PROGRAM_FROM_BINARY && program->origin != PROGRAM_FROM_LINK;
}

static bool begin_build(cl_program program, const char *options)
{
    pthread_mutex_lock(&program->lock);
    bool is_free = program->build_status != CL_BUILD_IN_PROGRESS && !program->kernel_count;
    if (is_free) {
        program->build_status = CL_BUILD_IN_PROGRESS;
        text_free(&program->options);
        text_printf(&program->options, "%s", options);

        /* The options of clBuildProgram are for source, and a binary is past that stage. */
        text_free(&program->compiler_options);
        if (program->origin != PROGRAM_FROM_BINARY)
            text_printf(&program->compiler_options, "%s%s", options, text_string(&program->constants));
    }
    pthread_mutex_unlock(&program->lock);
    return is_free;
}

/* Takes over the log and the module. */
static void end_build(cl_program program, struct text log, struct module *module)
{
    pthread_mutex_lock(&program->lock);
    SWAP(program->log, log);
    SWAP(program->module, module);
    program->build_status = program->module ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);
    text_free(&log);
    object_drop(module);
}

static bool can_be_remade(cl_program program)
{
    return has_source(program) || program->part_count;
}

struct notice {
    program_notify notify;
    cl_program program;
    void *user_data;
};

static void deliver_notice(void *arguments)
{
    const struct notice *notice = arguments;

    notice->notify(notice->program, notice->user_data);
}

static cl_int build(cl_program program, struct call call, struct cruller_request request,
                    enum cruller_program_kind kind)
{
    struct text log = {0};
    struct module *module = NULL;
    cl_int status = CL_SUCCESS;

    if (!begin_build(program, call.options))
        return CL_INVALID_OPERATION;
    request.options = text_string(&program->compiler_options);
    if (program->options.truncated || program->compiler_options.truncated)
        status = CL_OUT_OF_HOST_MEMORY;
    else if (can_be_remade(program))
        status = make_module(program, request, kind, &log, &module);
    else
        module = program->module ? object_hold(program->module) : NULL;
    end_build(program, log, module);
    if (call.notify)
        callback_call_with(deliver_notice, &(struct notice){call.notify, program, call.user_data},
                           sizeof(struct notice), program);
    return status;
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_notify pfn_notify, void *user_data)
{
    cl_int status = object_is(program, &program_class) ? check_call(CALL) : CL_INVALID_PROGRAM;

    if (status)
        return status;
    if (program->origin == PROGRAM_FROM_LINK)
        return CL_INVALID_OPERATION;
    return build(program, CALL, (struct cruller_request){0}, CRULLER_PROGRAM_EXECUTABLE);
}

static cl_int list_headers(cl_uint count, const cl_program *programs, const char **names,
                           struct cruller_file *files)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(programs[i], &program_class))
            return CL_INVALID_PROGRAM;
        if (!names[i])
            return CL_INVALID_VALUE;
        files[i] =
            (struct cruller_file){names[i], text_string(&programs[i]->source), programs[i]->source.length};
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers, const cl_program *input_headers,
                        const char **header_include_names, program_notify pfn_notify, void *user_data)
{
    cl_int status = object_is(program, &program_class) ? check_call(CALL) : CL_INVALID_PROGRAM;

    if (status)
        return status;
    if (!num_input_headers != !input_headers || !num_input_headers != !header_include_names)
        return CL_INVALID_VALUE;
    if (!has_source(program))
        return CL_INVALID_OPERATION;

    struct cruller_file *headers = calloc((size_t)num_input_headers + 1, sizeof(*headers));
    struct cruller_request request = {.headers = headers, .header_count = num_input_headers};
    status = headers ? list_headers(num_input_headers, input_headers, header_include_names, headers)
                     : CL_OUT_OF_HOST_MEMORY;
    if (!status)
        status = build(program, CALL, request, CRULLER_PROGRAM_OBJECT);
    free(headers);
    if (status == CL_INVALID_BUILD_OPTIONS)
        return CL_INVALID_COMPILER_OPTIONS;
    return status == CL_BUILD_PROGRAM_FAILURE ? CL_COMPILE_PROGRAM_FAILURE : status;
}

static cl_int gather_parts(cl_program program, cl_uint count, const cl_program *inputs)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(inputs[i], &program_class))
            return CL_INVALID_PROGRAM;

        struct module *part = program_hold_module(inputs[i]);
        if (part)
            program->parts[program->part_count++] = part;
        if (!part || module_is_executable(part))
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                         program_notify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_int status = object_is(context, &context_class) ? check_call(CALL) : CL_INVALID_CONTEXT;

    if (!status && (!num_input_programs || !input_programs))
        status = CL_INVALID_VALUE;
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_program program = program_new(context, PROGRAM_FROM_LINK, num_input_programs);
    bool is_library = strstr(CALL.options, "-create-library");
    status = program ? gather_parts(program, num_input_programs, input_programs) : CL_OUT_OF_HOST_MEMORY;
    if (!status)
        status = build(program, CALL, (struct cruller_request){0},
                       is_library ? CRULLER_PROGRAM_LIBRARY : CRULLER_PROGRAM_EXECUTABLE);

    /* A failed link still gives a program, for its log. */
    if (status == CL_BUILD_PROGRAM_FAILURE) {
        object_result(NULL, CL_LINK_PROGRAM_FAILURE, errcode_ret);
        return program;
    }
    if (status == CL_COMPILER_NOT_AVAILABLE)
        status = CL_LINKER_NOT_AVAILABLE;
    return object_result(program, status == CL_INVALID_BUILD_OPTIONS ? CL_INVALID_LINKER_OPTIONS : status,
                         errcode_ret);
}

/* An included file may have changed since the first build. */
static bool has_same_interface(const struct cruller_program *first, const struct cruller_program *second)
{
    bool is_same = first->kernel_count == second->kernel_count && first->data_size == second->data_size;

    for (uint32_t i = 0; is_same && i < first->kernel_count; i++) {
        const struct cruller_kernel *a = &first->kernels[i], *b = &second->kernels[i];

        is_same = strcmp(a->name, b->name) == 0 && a->arg_count == b->arg_count;
        for (uint32_t j = 0; is_same && j < a->arg_count; j++)
            is_same = a->args[j].kind == b->args[j].kind && a->args[j].size == b->args[j].size;
    }
    return is_same;
}

static void make_variant(cl_program program)
{
    struct text options = {0}, log = {0};
    struct module *variant = NULL;

    text_printf(&options, "%s " ANY_POINTERS_OPTION, text_string(&program->compiler_options));
    if (!options.truncated)
        make_module(program, (struct cruller_request){.options = options.data}, CRULLER_PROGRAM_EXECUTABLE,
                    &log, &variant);
    if (variant && has_same_interface(&program->module->program, &variant->program))
        program->module->for_any_pointers = variant;
    else
        object_drop(variant);
    text_free(&options);
    text_free(&log);
}

cl_int program_build_for_any_pointers(cl_program program, struct module **variant)
{
    pthread_mutex_lock(&program->lock);
    if (!program->module->for_any_pointers && can_be_remade(program))
        make_variant(program);
    *variant = program->module->for_any_pointers;
    pthread_mutex_unlock(&program->lock);
    if (*variant)
        return CL_SUCCESS;
    return context_report(program->context, CL_INVALID_ARG_VALUE,
                          "to take a pointer into the middle of an allocation, this program must be built "
                          "with " ANY_POINTERS_OPTION);
}

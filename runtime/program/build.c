/* Building, compiling and linking programs. */
#include <stdlib.h>
#include <string.h>

#include "runtime/base/callbacks.h"
#include "runtime/base/log.h"
#include "runtime/program/dump.h"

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
    return call.user_data && !call.notify ? failure(CL_INVALID_VALUE, "there is user data, but no callback")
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

    /* Hashing a source costs time, so it gets a name only when one may be shown. */
    struct build_name name = {.file = "a link"};
    if (!program->part_count && (is_dumping() || is_logging()))
        name = name_build(program, request.options);
    if (!program->part_count && is_dumping()) {
        dump_build(program, request.options, &name);
        request.file_name = name.file;
    }

    cl_int status = module_build(program->context->device, request, kind, log, module);
    if (log->length)
        log_printf("build log of %s, options '%s':\n%s", name.file, request.options, text_string(log));
    free(objects);
    return status;
}

static bool has_source(cl_program program)
{
    return program->origin != PROGRAM_FROM_BINARY && program->origin != PROGRAM_FROM_LINK;
}

static bool begin_build(cl_program program, const char *options, struct text *compiler_options)
{
    pthread_mutex_lock(&program->lock);
    bool is_free = program->build_status != CL_BUILD_IN_PROGRESS && !program->kernel_count;
    if (is_free) {
        program->build_status = CL_BUILD_IN_PROGRESS;
        text_free(&program->options);
        text_printf(&program->options, "%s", options);

        /* The options of clBuildProgram are for source, and a binary is past that stage. */
        if (program->origin != PROGRAM_FROM_BINARY)
            text_printf(compiler_options, "%s%s", options, text_string(&program->constants));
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
    struct text log = {0}, options = {0};
    struct module *module = NULL;
    cl_int status = CL_SUCCESS;

    if (!begin_build(program, call.options, &options))
        return failure(CL_INVALID_OPERATION, "the program is being built, or has kernels");
    request.options = text_string(&options);
    if (program->options.truncated || options.truncated)
        status = CL_OUT_OF_HOST_MEMORY;
    else if (has_source(program) || program->part_count)
        status = make_module(program, request, kind, &log, &module);
    else
        module = program->module ? object_hold(program->module) : NULL;
    text_free(&options);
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
        return failure(CL_INVALID_OPERATION, "a linked program cannot be built again");
    return build(program, CALL, (struct cruller_request){0}, CRULLER_PROGRAM_EXECUTABLE);
}

static cl_int list_headers(cl_uint count, const cl_program *programs, const char **names,
                           struct cruller_file *files)
{
    for (cl_uint i = 0; i < count; i++) {
        if (!object_is(programs[i], &program_class))
            return CL_INVALID_PROGRAM;
        if (!names[i])
            return failure(CL_INVALID_VALUE, "a header has no name");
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
        return failure(CL_INVALID_VALUE, "the lists of headers and names disagree with their length");
    if (!has_source(program))
        return failure(CL_INVALID_OPERATION, "the program has no source");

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
            return failure(CL_INVALID_OPERATION, "an input is neither a compiled object nor a library");
    }
    return CL_SUCCESS;
}

bool has_option(const char *options, const char *option)
{
    static const char blanks[] = " \t\n\r";

    for (const char *word = options; *word; word += strspn(word, blanks)) {
        size_t length = strcspn(word, blanks);

        if (length == strlen(option) && strncmp(word, option, length) == 0)
            return true;
        word += length;
    }
    return false;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs, const cl_program *input_programs,
                         program_notify pfn_notify, void *user_data, cl_int *errcode_ret)
{
    cl_int status = object_is(context, &context_class) ? check_call(CALL) : CL_INVALID_CONTEXT;

    if (!status && (!num_input_programs || !input_programs))
        status = failure(CL_INVALID_VALUE, "the list of programs is empty");
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_program program = program_new(context, PROGRAM_FROM_LINK, num_input_programs);
    bool is_library = has_option(CALL.options, "-create-library");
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

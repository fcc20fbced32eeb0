/* Creating programs, and what they tell about themselves. */
#include "runtime/program/program.h"

#include "program/il.h"
#include "runtime/base/query.h"

static void destroy_program(void *object)
{
    cl_program program = object;

    text_free(&program->source);
    text_free(&program->options);
    text_free(&program->constants);
    text_free(&program->log);
    for (size_t i = 0; i < program->part_count; i++)
        object_drop(program->parts[i]);
    object_drop(program->module);
    object_drop(program->context);
}

const struct object_class program_class = {CL_INVALID_PROGRAM, destroy_program};

cl_program program_new(cl_context context, enum program_origin origin, size_t max_parts)
{
    cl_program program = object_new(&program_class, sizeof(*program) + max_parts * sizeof(*program->parts));

    if (program) {
        program->context = object_hold(context);
        program->origin = origin;
        program->parts = (struct module **)(program + 1);
        program->build_status = CL_BUILD_NONE;
        pthread_mutex_init(&program->lock, NULL);
    }
    return program;
}

struct module *program_hold_module(cl_program program)
{
    pthread_mutex_lock(&program->lock);
    bool has_module = program->module && program->build_status != CL_BUILD_IN_PROGRESS;
    struct module *module = has_module ? object_hold(program->module) : NULL;
    pthread_mutex_unlock(&program->lock);
    return module;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);
    if (!count || !strings)
        return object_result(NULL, failure(CL_INVALID_VALUE, "the list of strings is empty"), errcode_ret);

    cl_program program = program_new(context, PROGRAM_FROM_SOURCE, 0);
    if (!program)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return object_result(program, failure(CL_INVALID_VALUE, "string %u is NULL", i), errcode_ret);

        /* Some programs count the terminator in a length. */
        text_append(&program->source, strings[i],
                    lengths && lengths[i] ? strnlen(strings[i], lengths[i]) : strlen(strings[i]));
    }
    return object_result(program, program->source.truncated ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS,
                         errcode_ret);
}

static cl_int load_binary(cl_program program, const void *binary, size_t size)
{
    struct text log = {0};

    if (!binary || !size)
        return failure(CL_INVALID_VALUE, "the binary is empty");

    /* Every entry of the list is for our one device. */
    object_drop(program->module);
    program->module = NULL;
    text_free(&program->source);
    program->origin = is_llvm_bitcode(binary, size) ? PROGRAM_FROM_BITCODE : PROGRAM_FROM_BINARY;
    if (program->origin == PROGRAM_FROM_BITCODE) {
        text_append(&program->source, binary, size);
        return program->source.truncated ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    }

    cl_int status = module_load(program->context->device, binary, size, &log, &program->module);
    if (!status && program->module->program.kind == CRULLER_PROGRAM_VARIANT) {
        log_error(&log, "the binary holds a variant without its program");
        status = CL_INVALID_BINARY;
    }
    if (log.length)
        context_report(program->context, status, "%s", text_string(&log));
    text_free(&log);
    return status;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                                     const size_t *lengths, const unsigned char **binaries,
                                     cl_int *binary_status, cl_int *errcode_ret)
{
    if (!object_is(context, &context_class))
        return object_result(NULL, CL_INVALID_CONTEXT, errcode_ret);

    cl_int status = device_list && lengths && binaries ? check_device_list(num_devices, device_list)
                                                       : failure(CL_INVALID_VALUE, "a list is missing");
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_program program = program_new(context, PROGRAM_FROM_BINARY, 1);
    if (!program)
        return object_result(NULL, CL_OUT_OF_HOST_MEMORY, errcode_ret);
    for (cl_uint i = 0; i < num_devices; i++) {
        cl_int loaded = load_binary(program, binaries[i], lengths[i]);

        if (binary_status)
            binary_status[i] = loaded;
        if (loaded)
            status = loaded;
    }
    if (!status && program->module && !module_is_executable(program->module))
        program->parts[program->part_count++] = object_hold(program->module);
    return object_result(program, status, errcode_ret);
}

cl_int clRetainProgram(cl_program program)
{
    return object_retain(program, &program_class);
}

cl_int clReleaseProgram(cl_program program)
{
    return object_release(program, &program_class);
}

static cl_int answer_binary(struct query query, const struct module *module)
{
    unsigned char *destination;

    if (query.value) {
        if (query.capacity < sizeof(destination))
            return failure(CL_INVALID_VALUE, "there is no room for a pointer");
        memcpy(&destination, query.value, sizeof(destination));
        if (destination && module)
            memcpy(destination, module->binary, module->binary_size);
    }
    if (query.size)
        *query.size = sizeof(destination);
    return CL_SUCCESS;
}

static cl_int answer_kernel_names(struct query query, const struct module *module)
{
    struct text names = {0};

    for (uint32_t i = 0; i < module_kernel_count(module); i++)
        text_printf(&names, "%s%s", i ? ";" : "", module->program.kernels[i].name);

    cl_int status = names.truncated ? CL_OUT_OF_HOST_MEMORY : answer_string(query, text_string(&names));
    text_free(&names);
    return status;
}

static cl_int answer_program(cl_program program, cl_program_info name, struct query query)
{
    const struct module *module = program->module;
    bool is_built = module_is_executable(module);

    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: /* Other drivers count its kernels too. */
        return answer_as(query, cl_uint, program->object.references + program->kernel_count);
    case CL_PROGRAM_CONTEXT:
        return answer_as(query, cl_context, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return answer_as(query, cl_uint, 1);
    case CL_PROGRAM_DEVICES:
        return answer_as(query, cl_device_id, program->context->device);
    case CL_PROGRAM_SOURCE:
        return answer_string(query,
                             program->origin == PROGRAM_FROM_SOURCE ? text_string(&program->source) : "");
    case CL_PROGRAM_IL:
        return answer(query, program->source.data,
                      program->origin == PROGRAM_FROM_SPIRV ? program->source.length : 0);
    case CL_PROGRAM_BINARY_SIZES:
        return answer_as(query, size_t, module ? module->binary_size : 0);
    case CL_PROGRAM_BINARIES:
        return answer_binary(query, module);
    case CL_PROGRAM_NUM_KERNELS:
        return is_built ? answer_as(query, size_t, module_kernel_count(module))
                        : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return is_built ? answer_kernel_names(query, module) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer_as(query, cl_bool, CL_FALSE);
    default:
        return unknown_query(name);
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, QUERY_PARAMETERS)
{
    if (!object_is(program, &program_class))
        return CL_INVALID_PROGRAM;

    pthread_mutex_lock(&program->lock);
    cl_int status = answer_program(program, param_name, QUERY);
    pthread_mutex_unlock(&program->lock);
    return status;
}

static cl_int answer_build(cl_program program, cl_program_build_info name, struct query query)
{
    static const cl_program_binary_type binary_types[] = {
        [CRULLER_PROGRAM_EXECUTABLE] = CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
        [CRULLER_PROGRAM_OBJECT] = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
        [CRULLER_PROGRAM_LIBRARY] = CL_PROGRAM_BINARY_TYPE_LIBRARY,
    };
    const struct module *module = program->module;

    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return answer_as(query, cl_build_status, program->build_status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_string(query, text_string(&program->options));
    case CL_PROGRAM_BUILD_LOG:
        return answer_string(query, text_string(&program->log));
    case CL_PROGRAM_BINARY_TYPE:
        if (!module && program->origin == PROGRAM_FROM_BITCODE)
            return answer_as(query, cl_program_binary_type, CL_PROGRAM_BINARY_TYPE_INTERMEDIATE);
        return answer_as(query, cl_program_binary_type,
                         module ? binary_types[module->program.kind] : CL_PROGRAM_BINARY_TYPE_NONE);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return answer_as(query, size_t, module_is_executable(module) ? module->program.data_size : 0);
    default:
        return unknown_query(name);
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info param_name,
                             QUERY_PARAMETERS)
{
    if (!object_is(program, &program_class))
        return CL_INVALID_PROGRAM;
    if (device != program->context->device)
        return CL_INVALID_DEVICE;

    pthread_mutex_lock(&program->lock);
    cl_int status = answer_build(program, param_name, QUERY);
    pthread_mutex_unlock(&program->lock);
    return status;
}

/* Building programs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/compiler_library.h"
#include "runtime/program/program.h"

static bool get_compiler(struct compiler_library *compiler, struct text *log)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct compiler_library loaded;

    pthread_mutex_lock(&lock);
    if (!loaded.result_free) {
        char *path = platform_library_path(COMPILER_LIBRARY_NAME);

        compiler_library_load(&loaded, path ? path : COMPILER_LIBRARY_NAME, log);
        free(path);
    }
    *compiler = loaded;
    pthread_mutex_unlock(&lock);
    return compiler->result_free;
}

static cl_int compile(cl_program program, const char *options, struct text *log,
                      struct executable **executable)
{
    cl_device_id device = program->context->device;
    struct compiler_library compiler;
    char pci_id[sizeof("0xffff")];

    if (!get_compiler(&compiler, log))
        return CL_COMPILER_NOT_AVAILABLE;
    snprintf(pci_id, sizeof(pci_id), "%#x", device->node.chip->pci_id);

    struct cruller_request request = {
        .device = pci_id,
        .source = text_string(&program->source),
        .source_size = program->source.length,
        .options = options,
    };
    struct cruller_result result;
    enum cruller_status compiled = compiler.compile(&request, &result);
    cl_int status = compiled == CRULLER_BAD_OPTIONS     ? CL_INVALID_BUILD_OPTIONS
                    : compiled == CRULLER_OUT_OF_MEMORY ? CL_OUT_OF_HOST_MEMORY
                                                        : CL_BUILD_PROGRAM_FAILURE;

    if (result.log)
        text_printf(log, "%s", result.log);
    if (compiled == CRULLER_OK)
        status = executable_load(device, result.output, result.output_size, log, executable);
    compiler.result_free(&result);
    return status == CL_INVALID_BINARY ? CL_BUILD_PROGRAM_FAILURE : status;
}

static bool begin_build(cl_program program, const char *options)
{
    pthread_mutex_lock(&program->lock);
    bool is_free = program->build_status != CL_BUILD_IN_PROGRESS && !program->kernel_count;
    if (is_free) {
        program->build_status = CL_BUILD_IN_PROGRESS;
        text_free(&program->options);
        text_printf(&program->options, "%s", options ? options : "");
    }
    pthread_mutex_unlock(&program->lock);
    return is_free;
}

/* Takes over the log and the executable. */
static void end_build(cl_program program, struct text log, struct executable *executable)
{
    pthread_mutex_lock(&program->lock);
    SWAP(program->log, log);
    SWAP(program->executable, executable);
    program->build_status = program->executable ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    pthread_mutex_unlock(&program->lock);
    text_free(&log);
    object_drop(executable);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, program_notify pfn_notify, void *user_data)
{
    if (!object_is(program, &program_class))
        return CL_INVALID_PROGRAM;

    cl_int status = user_data && !pfn_notify ? CL_INVALID_VALUE : check_device_list(num_devices, device_list);
    if (status)
        return status;
    if (!begin_build(program, options))
        return CL_INVALID_OPERATION;

    struct text log = {0};
    struct executable *executable = NULL;
    if (program->has_source)
        status = compile(program, options, &log, &executable);
    else
        executable = object_hold(program->executable);
    end_build(program, log, executable);
    if (pfn_notify)
        pfn_notify(program, user_data);
    return status;
}

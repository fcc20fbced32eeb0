/* From a request to a module, by way of the cache and the compiler. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "program/compiler_library.h"
#include "runtime/base/installation.h"
#include "runtime/cache/builds.h"
#include "runtime/i915/forks.h"
#include "runtime/program/checking.h"
#include "runtime/program/module.h"
#include "runtime/program/record.h"

static bool get_compiler(struct compiler_library *compiler, struct text *log)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct compiler_library loaded;

    pthread_mutex_lock(&lock);
    if (!loaded.result_free)
        compiler_library_load(&loaded, installation.compiler_path, log);
    *compiler = loaded;
    pthread_mutex_unlock(&lock);
    return compiler->result_free;
}

/* Bitcode travels in a program binary too, since LLVM's reader relies on its checksum. */
static cl_int load_result(cl_device_id device, const struct cruller_result *result,
                          enum cruller_program_kind kind, struct text *log, struct module **module)
{
    if (kind == CRULLER_PROGRAM_EXECUTABLE)
        return module_load(device, result->output, result->output_size, log, module);

    struct cruller_program wrapper = {
        .kind = kind,
        .device_id = device->node.chip->pci_id,
        .data = result->output,
        .data_size = result->output_size,
    };
    size_t size;
    void *binary = program_write(&wrapper, &size);
    cl_int status = binary ? module_load(device, binary, size, log, module) : CL_OUT_OF_HOST_MEMORY;
    free(binary);
    return status;
}

static cl_int error_code(enum cruller_status status)
{
    switch (status) {
    case CRULLER_OK:
        return CL_SUCCESS;
    case CRULLER_BAD_OPTIONS:
        return CL_INVALID_BUILD_OPTIONS;
    case CRULLER_OUT_OF_MEMORY:
        return CL_OUT_OF_HOST_MEMORY;
    default:
        return CL_BUILD_PROGRAM_FAILURE;
    }
}

static cl_int run_compiler(cl_device_id device, const struct cruller_request *request,
                           enum cruller_program_kind kind, struct text *log, struct module **module)
{
    struct compiler_library compiler;
    struct cruller_result result;

    if (!get_compiler(&compiler, log))
        return CL_COMPILER_NOT_AVAILABLE;

    cl_int status = error_code(compiler.compile(request, sizeof(*request), &result, sizeof(result)));
    if (result.log)
        text_printf(log, "%s", result.log);
    if (!status)
        status = load_result(device, &result, kind, log, module);
    if (!status)
        build_cache_store(request, kind, &result, (*module)->binary, (*module)->binary_size);
    compiler.result_free(&result, sizeof(result));
    return status == CL_INVALID_BINARY ? CL_BUILD_PROGRAM_FAILURE : status;
}

static bool load_cached(cl_device_id device, const struct cruller_request *request,
                        enum cruller_program_kind kind, struct text *log, struct module **module)
{
    struct cached_build cached;
    struct text complaints = {0};

    if (!build_cache_find(request, kind, &cached))
        return false;

    bool is_loaded =
        module_load(device, cached.binary, cached.binary_size, &complaints, module) == CL_SUCCESS;
    if (is_loaded)
        text_printf(log, "%s", cached.log);
    text_free(&complaints);
    free(cached.entry);
    return is_loaded;
}

cl_int module_build(cl_device_id device, struct cruller_request request, enum cruller_program_kind kind,
                    struct text *log, struct module **built)
{
    char pci_id[sizeof("0xffff")];

    snprintf(pci_id, sizeof(pci_id), "%#x", device->node.chip->pci_id);
    request.device = pci_id;
    request.emit = kind == CRULLER_PROGRAM_EXECUTABLE ? CRULLER_EMIT_BINARY : CRULLER_EMIT_OBJECT;
    if (is_recording() && !request.object_count) {
        static const char *const with_lines[] = {"-g"};

        request.arguments = with_lines;
        request.argument_count = ARRAY_SIZE(with_lines);
    }
    if (device->node.check_register) {
        static const char *const with_checks[] = {CHECK_OPTION};

        request.arguments = with_checks;
        request.argument_count = ARRAY_SIZE(with_checks);
    }
    *built = NULL;

    /* LLVM has locks of its own, and the cache locks a file. */
    cl_int status = CL_SUCCESS;
    forks_hold_off();
    if (!load_cached(device, &request, kind, log, built))
        status = run_compiler(device, &request, kind, log, built);
    forks_allow();
    return status;
}

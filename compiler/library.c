/* The library's entry points. A caller may have been compiled with an earlier or a later header, so each
 * structure is copied between its size and ours. */
#include <fenv.h>
#include <stdlib.h>

#include "compiler/compiler.h"

struct call {
    struct cruller_result result;
    struct text log;
    fenv_t callers_environment;
};

static void copy_resized(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    memcpy(to, from, MIN(to_size, from_size));
}

static bool take_request(struct call *call, void *own, size_t own_size, const void *given, size_t given_size)
{
    copy_resized(own, own_size, given, given_size);
    for (size_t i = own_size; i < given_size; i++)
        if (((const char *)given)[i])
            return log_error(&call->log, "the request uses a member that needs a later version of Cruller");
    return true;
}

/* Constants are folded with the processor's own arithmetic, whatever modes the application has set. */
static void begin(struct call *call)
{
    *call = (struct call){0};
    fegetenv(&call->callers_environment);
    fesetenv(FE_DFL_ENV);
}

static enum cruller_status finish(struct call *call, enum cruller_status status,
                                  struct cruller_result *result, size_t result_size)
{
    fesetenv(&call->callers_environment);
    if (status == CRULLER_OUT_OF_MEMORY)
        log_error(&call->log, "out of memory");
    if (!call->log.length)
        text_free(&call->log);
    call->result.log = call->log.data;
    copy_resized(result, result_size, &call->result, sizeof(call->result));
    return status;
}

enum cruller_status cruller_compile_sized(const struct cruller_request *request, size_t request_size,
                                          struct cruller_result *result, size_t result_size)
{
    enum cruller_status status = CRULLER_BAD_OPTIONS;
    struct cruller_request whole;
    struct call call;

    begin(&call);
    if (take_request(&call, &whole, sizeof(whole), request, request_size))
        status = compile_program(&whole, &call.result, &call.log);
    return finish(&call, status, result, result_size);
}

enum cruller_status cruller_specialise_sized(const struct cruller_variant_request *request,
                                             size_t request_size, struct cruller_result *result,
                                             size_t result_size)
{
    enum cruller_status status = CRULLER_BAD_OPTIONS;
    struct cruller_variant_request whole;
    struct call call;

    begin(&call);
    if (take_request(&call, &whole, sizeof(whole), request, request_size))
        status = specialise_kernel(&whole, &call.result, &call.log);
    return finish(&call, status, result, result_size);
}

void cruller_result_free_sized(struct cruller_result *result, size_t result_size)
{
    struct cruller_result whole;

    copy_resized(&whole, sizeof(whole), result, result_size);
    free(whole.log);
    free(whole.output);
    free(whole.inputs);
    free(whole.steps);
    memset(result, 0, result_size);
}

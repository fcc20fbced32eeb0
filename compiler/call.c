#include "compiler/call.h"

#include <stdlib.h>

static void copy_resized(void *to, size_t to_size, const void *from, size_t from_size)
{
    memset(to, 0, to_size);
    memcpy(to, from, MIN(to_size, from_size));
}

bool call_take_request(struct call *call, void *own, size_t own_size, const void *given, size_t given_size)
{
    copy_resized(own, own_size, given, given_size);
    for (size_t i = own_size; i < given_size; i++)
        if (((const char *)given)[i])
            return log_error(&call->log, "the request uses a member that needs a later version of Cruller");
    return true;
}

/* Constants are folded with the processor's own arithmetic, whatever modes the application has set. */
void call_begin(struct call *call)
{
    *call = (struct call){0};
    fegetenv(&call->callers_environment);
    fesetenv(FE_DFL_ENV);
}

enum cruller_status call_finish(struct call *call, enum cruller_status status, struct cruller_result *result,
                                size_t result_size)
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

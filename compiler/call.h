/* What the library's entry points do first and last. A caller may have been compiled with an earlier or a
 * later header, so each structure is copied between its size and ours. */
#pragma once

#include <cruller/compiler.h>
#include <fenv.h>

#include "support/text.h"

struct call {
    struct cruller_result result;
    struct text log;
    fenv_t callers_environment;
};

void call_begin(struct call *call);
bool call_take_request(struct call *call, void *own, size_t own_size, const void *given, size_t given_size);
enum cruller_status call_finish(struct call *call, enum cruller_status status, struct cruller_result *result,
                                size_t result_size);

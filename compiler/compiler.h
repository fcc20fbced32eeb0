/* The two jobs of the library. They get whole structures, a zeroed result and the default floating-point
 * environment, and leave the result's log to the caller. */
#pragma once

#include <cruller/compiler.h>

#include "support/text.h"

enum cruller_status compile_program(const struct cruller_request *request, struct cruller_result *result,
                                    struct text *log);
enum cruller_status specialise_kernel(const struct cruller_variant_request *request,
                                      struct cruller_result *result, struct text *log);

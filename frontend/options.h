/* OpenCL build options. */
#pragma once

#include <cruller/compiler.h>

#include "support/text.h"
#include "support/vec.h"

struct build_options {
    VEC(const char *) clang_arguments;
    const char *text;   /* All of the options, as CL_PROGRAM_BUILD_OPTIONS reports them. */
    unsigned c_version; /* As __OPENCL_C_VERSION__ gives it. */
    bool denormals_are_zero;
    bool relaxed_math;
    bool rounded_divide_sqrt;
};

bool build_options_parse(struct build_options *options, const struct cruller_request *request,
                         struct arena *arena, struct text *log);

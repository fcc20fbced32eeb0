/* OpenCL build options. */
#pragma once

#include <cruller/compiler.h>

#include "hw/device.h"
#include "support/text.h"
#include "support/vec.h"

enum math_option {
    MATH_FLUSH_DENORMALS = 1,
    MATH_RELAXED = 2,
    MATH_ROUNDED_DIVIDE_SQRT = 4,
    MATH_FINITE = 8
};

struct spec_constant {
    uint32_t id;
    const char *value; /* Its meaning depends on the constant's type. */
};

struct build_options {
    const struct gen_device *device;
    VEC(const char *) clang_arguments;
    VEC(struct spec_constant) spec_constants;
    bool is_spir;        /* The source is LLVM IR. */
    bool uniform_groups; /* -cl-uniform-work-group-size */

    const char *text;          /* All of the options, as CL_PROGRAM_BUILD_OPTIONS reports them. */
    unsigned c_version;        /* As __OPENCL_C_VERSION__ gives it. */
    unsigned math;             /* enum math_option */
    bool is_quiet;             /* -w */
    bool allows_uneven_groups; /* Whatever the version. */
    bool is_fast_relaxed;      /* By that very option. */
    bool warnings_are_errors;
    bool ignores_offsets;    /* Of global ids. */
    const char *source_name; /* -s; may be NULL. */
    bool locates_errors;     /* The build has failed once, and runs again only for the lines of its errors. */
    bool keeps_lines, times_regions, has_checks;
    struct trace *trace;     /* May be NULL. */
    bool keep_calls;         /* For testing: inline no function that can be called instead. */
    const char *debug_words; /* Of CRULLER_DEBUG; may be NULL. */
};

bool build_options_parse(struct build_options *options, const struct cruller_request *request,
                         struct arena *arena, struct text *log);

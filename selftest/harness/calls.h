/* OpenCL calls that must succeed. One that fails ends the process, as the end of a trial. */
#pragma once

#include "generator/trial.h"

extern struct device gpu;

void open_gpu(const char *platform);

_Noreturn void fail_case(enum verdict verdict, const char *format, ...) PRINTF_LIKE(2);
void check_call(cl_int status, const char *call);
cl_program build_program(const char *source, const char *options);

#define CALL(function, ...) check_call(function(__VA_ARGS__), #function)
#define CREATE(function, ...)                                  \
    ({                                                         \
        cl_int status_;                                        \
        __auto_type object_ = function(__VA_ARGS__, &status_); \
        check_call(status_, #function);                        \
        object_;                                               \
    })

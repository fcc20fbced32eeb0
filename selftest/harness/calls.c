#include "selftest/harness/calls.h"

struct device gpu;

void open_gpu(const char *platform)
{
    struct text report = {0};

    if (!open_device(&gpu, platform, &report))
        end_trial(CALL_FAILED, text_string(&report));
}

void fail_case(enum verdict verdict, const char *format, ...)
{
    struct text report = {0};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&report, format, arguments);
    va_end(arguments);
    end_trial(verdict, text_string(&report));
}

void check_call(cl_int status, const char *call)
{
    if (status)
        fail_case(device_is_lost(&gpu) ? HUNG : CALL_FAILED, "%s returned %d", call, status);
}

cl_program build_program(const char *source, const char *options)
{
    cl_program program = CREATE(clCreateProgramWithSource, gpu.context, 1, &source, NULL);
    struct text log = {0};

    if (!clBuildProgram(program, 0, NULL, options, NULL, NULL))
        return program;
    append_build_log(&gpu, program, &log);
    end_trial(BUILD_FAILED, text_string(&log));
}

/* OpenCL's error codes in words. */
#pragma once

#include <CL/cl.h>

struct status_words {
    cl_int status;
    const char *name, *meaning;
};

const struct status_words *describe_status(cl_int status); /* Never NULL. */

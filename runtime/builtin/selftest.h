/* The entry point that `cruller selftest` gets from clGetExtensionFunctionAddressForPlatform. */
#pragma once

#include <CL/cl.h>

#define SELFTEST_VARIABLE "CRULLER_SELFTEST"

/* Each call adds text, which need not be a whole line. */
typedef void selftest_progress(const char *text);

/* Returns whether the device passed, and remembers that. */
cl_bool clRunSelfTestCRULLER(cl_device_id device, selftest_progress *progress);

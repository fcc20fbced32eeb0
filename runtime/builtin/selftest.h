/* The test that the driver runs before it first offers a GPU. */
#pragma once

#include <CL/cl.h>

#define SELFTEST_VARIABLE "CRULLER_SELFTEST"

/* Each call adds text, which need not be a whole line. */
typedef void selftest_progress(const char *text);

/* Why the device must be withheld, or NULL. Runs the test, unless its verdict is remembered or it is off. */
const char *selftest_objection(cl_device_id device);

/* Returns whether the device passed, and remembers that. `cruller selftest` gets it from
 * clGetExtensionFunctionAddressForPlatform. */
cl_bool clRunSelfTestCRULLER(cl_device_id device, selftest_progress *progress);

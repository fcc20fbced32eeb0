/* What the driver offers to the `cruller` command beside OpenCL. clGetExtensionFunctionAddress gives the
 * functions. Both sides are of one build, so none of this is stable. */
#pragma once

#include <CL/cl.h>

#include "hw/device.h"

#define SELFTEST_VARIABLE "CRULLER_SELFTEST"

/* Each call adds text, which need not be a whole line. */
typedef void text_receiver(const char *text);

struct found_gpu {
    char path[64];          /* Of its render node. */
    struct gen_device chip; /* With the limits of the units that this one has. */
    unsigned eu_count;
};

/* Looks for the GPU that the driver would use, and leaves nothing open, so the caller may fork or exec.
 * `passed_over` gets a line for each other one. */
cl_bool clFindGpuCRULLER(struct found_gpu *gpu, text_receiver *passed_over);

/* Runs the test that comes before a GPU's first use. Returns whether it passed, and remembers that. */
cl_bool clRunSelfTestCRULLER(cl_device_id device, text_receiver *progress);

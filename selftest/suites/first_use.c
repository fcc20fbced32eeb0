/* The test that the driver runs before it first offers the GPU. */
#include <stdlib.h>

#include "program/driver_calls.h"
#include "selftest/harness/cases.h"

static struct text progress;

static void keep(const char *text)
{
    text_printf(&progress, "%s", text);
}

static void walk(void)
{
    cl_platform_id platform;

    if (!begin_case(ANY_WIDTH, "all"))
        return;
    CALL(clGetDeviceInfo, gpu.id, CL_DEVICE_PLATFORM, sizeof(platform), &platform, NULL);

    __typeof__(clRunSelfTestCRULLER) *run =
        clGetExtensionFunctionAddressForPlatform(platform, "clRunSelfTestCRULLER");
    if (!run(gpu.id, keep))
        end_trial(WRONG_RESULT, text_string(&progress));
    text_free(&progress);
}

const struct suite first_use_suite = {"first-use", .walk = walk};

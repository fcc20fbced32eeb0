#include "runtime/builtin/selftest.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "cli/gpu/gpu.h"

static void show(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

static int selftest(int argc, char **argv)
{
    struct utsname system;
    cl_platform_id platform;
    cl_device_id device;

    expect_no_arguments(argc, argv);
    uname(&system);
    printf("Cruller " CRULLER_VERSION " on %s %s (%s)\n", system.sysname, system.release, system.machine);
    if (!describe_gpus())
        return EXIT_FAILURE;

    /* The driver must offer the device whatever an earlier test found. */
    setenv(SELFTEST_VARIABLE, "off", true);
    open_own_driver(&platform, &device);

    __typeof__(clRunSelfTestCRULLER) *run =
        clGetExtensionFunctionAddressForPlatform(platform, "clRunSelfTestCRULLER");
    bool passed = run(device, show);
    puts(passed ? "The GPU passed." : "The GPU did not pass. Please put all of this text in a bug report.");
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command selftest_command = {
    .name = "selftest",
    .run = selftest,
    .help = "Usage: cruller selftest\n"
            "Run the test kernels on the GPU, and print a report fit for a bug tracker.\n"
            "The driver remembers the verdict, and withholds a GPU that failed.\n"
            "'cruller sim -- cruller selftest' tests the simulator.\n",
};

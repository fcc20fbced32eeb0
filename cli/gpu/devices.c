#include <dlfcn.h>
#include <stdlib.h>

#include "cli/gpu/gpu.h"

static struct text passed_over; /* By the last probe. */

void expect_no_arguments(int argc, char **argv)
{
    struct option_parser parser = {argc, argv, "", .names = &(const struct option){0}};

    next_option(&parser);
    if (parser.operands.list.count)
        fail_usage("this command takes no arguments");
}

static void note_passed_over(const char *text)
{
    text_printf(&passed_over, "%s", text);
}

/* The ICD loader would settle on its drivers for good, and have them open the GPU. */
const struct found_gpu *probe_gpu(void)
{
    static struct found_gpu gpu;
    void *driver = dlopen(own_driver_path(), RTLD_NOW);

    if (!driver)
        fail("cannot load Cruller's driver: %s", dlerror());

    void *(*find_function)(const char *name) = dlsym(driver, "clGetExtensionFunctionAddress");
    __typeof__(clFindGpuCRULLER) *find = find_function("clFindGpuCRULLER");
    text_free(&passed_over);
    return find(&gpu, note_passed_over) ? &gpu : NULL;
}

const struct gen_device *find_gpu(const struct gen_device *simulated, int argc, char **argv)
{
    const struct found_gpu *gpu = is_on_simulator() || !simulated ? probe_gpu() : NULL;

    if (gpu) {
        if (!simulated || simulated->pci_id == gpu->chip.pci_id)
            return &gpu->chip;
    } else {
        fputs(text_string(&passed_over), stderr);
        if (is_on_simulator())
            fail("the simulator did not start");
    }
    if (!simulated) {
        simulated = gen_device_by_name(NULL);
        fprintf(stderr, "cruller: no Intel GPU to use, so this runs on the simulator (%s)\n",
                simulated->marketing_name);
    }
    exec_on_simulator(simulated, named_driver(), gpu_command_line(argc, argv));
}

void open_driver(cl_platform_id *platform, cl_device_id *device)
{
    const char *named = named_driver();
    const char *driver = named ? arena_printf(&cli_arena, "the driver of '%s'", named) : "Cruller's driver";

    if (!named)
        select_own_driver();
    if (clGetPlatformIDs(1, platform, NULL))
        fail("the OpenCL loader could not load %s", driver);
    if (clGetDeviceIDs(*platform, CL_DEVICE_TYPE_ALL, 1, device, NULL))
        fail("%s does not offer the GPU", driver);
}

void expect_own_driver(void)
{
    if (named_driver())
        fail("this command is about Cruller's own driver, and --icd has named '%s'", named_driver());
}

void open_own_driver(cl_platform_id *platform, cl_device_id *device)
{
    expect_own_driver();
    open_driver(platform, device);
}

bool describe_gpus(void)
{
    const struct found_gpu *gpu = probe_gpu();

    fputs(text_string(&passed_over), stdout);
    if (gpu) {
        printf("%s: %s (%s, %#06x), %u EUs%s\n", gpu->path, gpu->chip.marketing_name, gpu->chip.name,
               gpu->chip.pci_id, gpu->eu_count, is_on_simulator() ? ", simulated" : "");
        return true;
    }
    if (!passed_over.length)
        puts("There is no render node in /dev/dri: this machine has no GPU, or i915 is not loaded.");
    puts("Cruller has no GPU to use here. 'cruller sim -- COMMAND' runs a program on a simulated one.");
    return false;
}

static int devices(int argc, char **argv)
{
    expect_no_arguments(argc, argv);
    expect_own_driver();
    return describe_gpus() ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command devices_command = {
    .name = "devices",
    .run = devices,
    .help = "Usage: cruller devices\n"
            "List the GPU that the driver would use, and say why it passes over any other.\n"
            "The exit status is 1 when there is none.\n",
};

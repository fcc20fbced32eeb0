#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/fault_filter.h"
#include "program/driver_calls.h"

#define SIMULATOR_NAME "libcruller-sim.so"
#define DEVICE_VARIABLE "CRULLER_SIM_DEVICE"
#define NAMED_DRIVER_VARIABLE "CRULLER_SIM_ICD"
#define OWN_DRIVER CRULLER_LIBDIR "/cruller/libcruller-icd.so"
#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* GCC 12's sanitizer now and then misjudges the thread-local storage of a library that was loaded late, as
 * the driver and the compiler are, and its leak check then crashes. */
__attribute__((visibility("default"))) const char *__asan_default_options(void)
{
    return "intercept_tls_get_addr=0";
}
#endif

static void prepend_to_variable(const char *name, const char *item)
{
    const char *old = getenv(name);

    setenv(name, old && *old ? arena_printf(&cli_arena, "%s:%s", item, old) : item, true);
}

/* The dynamic linker splits LD_PRELOAD at spaces, but not its search path. */
static void preload_simulator(void)
{
    char *folder = dirname(installed_path(CRULLER_LIBDIR "/cruller/" SIMULATOR_NAME));

    if (strpbrk(folder, ":;"))
        fail("the dynamic linker cannot preload from '%s': move Cruller to a path without ':' or ';'",
             folder);
    prepend_to_variable("LD_LIBRARY_PATH", folder);
    prepend_to_variable("LD_PRELOAD", SIMULATOR_NAME);

#ifdef __SANITIZE_ADDRESS__
    Dl_info sanitizer;
    if (dladdr(__asan_poison_memory_region, &sanitizer))
        prepend_to_variable("LD_PRELOAD", sanitizer.dli_fname);
    prepend_to_variable("ASAN_OPTIONS", __asan_default_options());
#endif
}

static void select_driver(const char *icd_file_or_library)
{
    setenv("OCL_ICD_VENDORS", icd_file_or_library, true);
    unsetenv("OCL_ICD_FILENAMES");
}

char *own_driver_path(void)
{
    return installed_path(OWN_DRIVER);
}

void select_own_driver(void)
{
    select_driver(own_driver_path());
    unsetenv(NAMED_DRIVER_VARIABLE);
}

static void select_named_driver(const char *icd_file)
{
    char *library = read_file(icd_file).data;

    library[strcspn(library, "\r\n")] = '\0';
    select_driver(icd_file);
    if (is_same_file(library, own_driver_path()))
        unsetenv(NAMED_DRIVER_VARIABLE);
    else
        setenv(NAMED_DRIVER_VARIABLE, icd_file, true);

    /* Mesa's rusticl shows no GPU unless asked to. */
    setenv("RUSTICL_ENABLE", "iris", false);
}

const char *named_driver(void)
{
    return getenv(NAMED_DRIVER_VARIABLE);
}

static char *find_icd_file(const char *name)
{
    char path[PATH_MAX];

    if (!has_extension(name, ".icd"))
        fail_usage("--icd takes a driver's .icd file, such as those in " SYSTEM_VENDORS ", not '%s'", name);
    if (!realpath(name, path) &&
        (strchr(name, '/') || !realpath(arena_printf(&cli_arena, SYSTEM_VENDORS "/%s", name), path)))
        fail("cannot read '%s': %s", name, strerror(errno));
    return arena_strdup(&cli_arena, path);
}

bool is_on_simulator(void)
{
    const char *preloaded = getenv("LD_PRELOAD");

    return preloaded && strstr(preloaded, SIMULATOR_NAME);
}

/* The command may change folder, and should not run only to find that the report cannot be written. */
static void name_report(const char *variable, const char *name)
{
    FILE *file = fopen(name, "ae");
    char path[PATH_MAX];

    if (!file || fclose(file) || !realpath(name, path))
        fail("cannot write '%s': %s", name, strerror(errno));
    setenv(variable, path, true);
}

/* One variable serves a whole suite, whichever drivers its commands choose. */
static void name_forms_file(const char *icd)
{
    const char *folder = getenv("CRULLER_FORMS_DIR");

    if (folder && *folder)
        name_report("CRULLER_SIM_FORMS",
                    arena_printf(&cli_arena, "%s/%s", folder,
                                 icd ? basename(arena_strdup(&cli_arena, icd)) : "cruller"));
}

void exec_on_simulator(const struct gen_device *device, const char *icd, char **argv)
{
    name_forms_file(icd);
    if (icd)
        select_named_driver(find_icd_file(icd));
    else
        select_own_driver();
    setenv(DEVICE_VARIABLE, arena_printf(&cli_arena, "%#x", device->pci_id), true);
    if (!is_on_simulator())
        preload_simulator();

    /* The self-test guards real GPUs. Here its launches would only mix with the program's. */
    setenv(SELFTEST_VARIABLE, "off", false);

    /* Mesa's OpenCL and GL fill compressed images by drawing, which is not simulated. */
    setenv("INTEL_DEBUG", "noccs", false);

    exec_command(argv);
}

static int sim(int argc, char **argv)
{
    static const struct option names[] = {
        {"device", required_argument, NULL, 'd'},
        {"icd", required_argument, NULL, 'i'},
        {"timing", no_argument, NULL, 't'},
        {"counts", required_argument, NULL, 'c'},
        {"profile", required_argument, NULL, 'p'},
        {"check", no_argument, NULL, 'k'},
        {"check-kernel", required_argument, NULL, 'N'},
        {"check-kind", required_argument, NULL, 'K'},
        {"suppressions", required_argument, NULL, 'S'},
        {"json", required_argument, NULL, 'J'},
        {0},
    };
    struct option_parser parser = {argc, argv, "d:", names, .stop_at_operand = true};
    const struct gen_device *device = gen_device_by_name(NULL);
    const char *icd = NULL, *json_path = NULL;
    struct fault_filter filter = {0};
    bool checks = false, is_timed = false, shapes_checks = false;

    for (int option; (option = next_option(&parser));) {
        if (option == 'd')
            device = parse_device(optarg);
        else if (option == 'i')
            icd = optarg;
        else if (option == 'k')
            checks = true;
        else if (option == 'N')
            filter_add_kernel(&filter, optarg);
        else if (option == 'K')
            filter_add_kinds(&filter, optarg);
        else if (option == 'S')
            filter_add_suppressions(&filter, optarg);
        else if (option == 'J')
            json_path = writable_path(optarg);
        else if (option == 't')
            setenv("CRULLER_SIM_TIMING", "1", true);
        else
            name_report(option == 'c' ? "CRULLER_SIM_COUNTS" : "CRULLER_SIM_PROFILE", optarg);
        is_timed |= strchr("tcp", option) != NULL;
        shapes_checks |= strchr("NKSJ", option) != NULL;
    }
    if (!parser.operands.list.count)
        fail_usage("give a command to run, as in 'cruller sim -- clinfo'");
    if (shapes_checks && !checks)
        fail_usage("--check-kernel, --check-kind, --suppressions and --json go with --check");
    if (checks && icd)
        fail_usage("--check needs Cruller's own driver, so it cannot be combined with --icd");
    if (checks && is_timed)
        fail_usage("--check changes the code, so it cannot be combined with the timing model");
    argv += argc - parser.operands.list.count;
    if (checks)
        return run_checked(device, &filter, json_path, argv);
    exec_on_simulator(device, icd, argv);
}

const struct command sim_command = {
    .name = "sim",
    .summary = "Run any OpenCL program on the simulated GPU",
    .run = sim,
    .help = "Usage: cruller sim [OPTION]... -- COMMAND...\n"
            "Run an OpenCL program on the simulated GPU, and exit with its status.\n"
            "\n"
            "  -d, --device DEVICE  The chip, by name or PCI id (default: skl)\n"
            "      --icd FILE.icd   Use this driver instead of Cruller's; a bare name is also\n"
            "                       looked up in " SYSTEM_VENDORS "\n"
            "      --check          Report bad accesses, uninitialised reads, divergent barriers\n"
            "                       and data races; the status is then not zero\n"
            "      --check-kernel PATTERN  Only those of kernels with such a name; may be repeated\n"
            "      --check-kind KINDS      Only bounds, permission, uninitialised, race or divergence\n"
            "      --suppressions FILE     None that match a line 'KIND KERNEL [FILE[:LINE]]'\n"
            "      --json FILE             Also write the faults there\n"
            "      --timing         Make event profiling report the modelled GPU time\n"
            "      --counts FILE    Append each launch's modelled counts, as a line of JSON\n"
            "      --profile FILE   Append each launch's instructions, with executions and stalls\n",
};

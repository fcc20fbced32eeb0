#include "selftest/selftest.h"

#include <stdlib.h>

#include "cli/gpu/gpu.h"

#define DEFAULT_REPORT "cruller-selftest.txt"

struct request {
    bool is_full, lists;
    const char *prefix, *report_path, *benchmark;
};

static struct request parse_request(int argc, char **argv)
{
    static const struct option names[] = {
        {"full", no_argument, NULL, 'f'},       {"only", required_argument, NULL, 'n'},
        {"list", no_argument, NULL, 'l'},       {"output", required_argument, NULL, 'o'},
        {"rate", required_argument, NULL, 'r'}, {0},
    };
    struct option_parser parser = {argc, argv, "o:", .names = names};
    struct request request = {.prefix = "", .report_path = DEFAULT_REPORT};

    for (int option; (option = next_option(&parser));) {
        request.is_full = true;
        request.lists |= option == 'l';
        if (option == 'n')
            request.prefix = optarg;
        else if (option == 'o')
            request.report_path = optarg;
        else if (option == 'r')
            request.benchmark = optarg;
    }
    if (parser.operands.list.count)
        fail_usage("this command takes only options");
    return request;
}

static void show(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
}

static bool run_short_test(void)
{
    cl_platform_id platform;
    cl_device_id device;

    puts(describe_system(&cli_arena));
    if (!describe_gpus())
        return false;
    open_own_driver(&platform, &device);

    __typeof__(clRunSelfTestCRULLER) *run =
        clGetExtensionFunctionAddressForPlatform(platform, "clRunSelfTestCRULLER");
    bool passed = run(device, show);
    puts(passed ? "The GPU passed."
                : "The GPU did not pass. Please run 'cruller selftest --full', and report a bug.");
    return passed;
}

__attribute__((noreturn)) static void exec_model(const char *benchmark)
{
    const char *words[] = {"selftest", "--rate", benchmark, NULL};

    setenv("CRULLER_SIM_TIMING", "1", true);
    unsetenv("CRULLER_SIM_FAULT");
    unsetenv("CRULLER_SIM_FORMS");
    unsetenv("CRULLER_FORMS_DIR");
    exec_on_simulator(gen_device_by_name(NULL), NULL,
                      gpu_command_line(ARRAY_SIZE(words) - 1, (char **)words));
}

static bool serve_full_request(const struct request *request)
{
    const struct found_gpu *gpu = probe_gpu();

    if (!gpu) {
        describe_gpus();
        return false;
    }

    const struct selftest_host host = {
        .chip = &gpu->chip,
        .eu_count = gpu->eu_count,
        .is_simulated = is_on_simulator(),
        .arena = &cli_arena,
        .fail = fail,
        .fail_usage = fail_usage,
        .exec_model = exec_model,
    };
    select_own_driver();
    if (request->benchmark) {
        print_measurement(&host, request->benchmark);
        return true;
    }
    if (request->lists) {
        print_case_names(&host, request->prefix);
        return true;
    }

    bool passed = run_full_test(&host, request->prefix, request->report_path);
    printf("The report is in %s.%s\n", request->report_path,
           passed ? "" : " Please attach it to a bug report.");
    return passed;
}

static int selftest(int argc, char **argv)
{
    struct request request = parse_request(argc, argv);

    /* The driver must offer the device whatever an earlier test found. */
    setenv(SELFTEST_VARIABLE, "off", true);

    bool passed = request.is_full ? serve_full_request(&request) : run_short_test();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command selftest_command = {
    .name = "selftest",
    .run = selftest,
    .help =
        "Usage: cruller selftest [OPTION]...\n"
        "Run a few kernels on the GPU. The driver remembers the verdict, and withholds a GPU that failed.\n"
        "\n"
        "      --full         Run thousands of cases, and write a report to attach to a bug\n"
        "      --only PREFIX  The same, with only the cases whose names start so\n"
        "      --list         Print the names of those cases, and run nothing\n"
        "  -o, --output FILE  Where the report goes (default: " DEFAULT_REPORT ")\n"
        "      --rate NAME    Run one benchmark briefly; print its rate and its results' checksum\n"
        "\n"
        "Each option implies --full. 'cruller sim -- cruller selftest' tests the simulator.\n",
};

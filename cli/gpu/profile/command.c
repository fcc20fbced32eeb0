#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/gpu/gpu.h"
#include "cli/gpu/profile/profile.h"
#include "program/record_format.h"

enum { DEFAULT_ANNOTATED_KERNELS = 3 };

struct job {
    const struct gen_device *simulated;
    const char *text_path, *html_path;
    unsigned listed_kernels, annotated_kernels;
    bool skips_model;
    char **command;
};

static unsigned parse_count(const char *option, const char *text)
{
    char *end;
    unsigned long count = strtoul(text, &end, 10);

    if (end == text || *end || count > INT_MAX)
        fail_usage("%s takes a number, not '%s'", option, text);
    return count;
}

static struct job parse_job(int argc, char **argv)
{
    static const struct option names[] = {
        {"device", required_argument, NULL, 'd'},
        {"output", required_argument, NULL, 'o'},
        {"html", required_argument, NULL, 'H'},
        {"kernels", required_argument, NULL, 'k'},
        {"top", required_argument, NULL, 't'},
        {"no-model", no_argument, NULL, 'n'},
        {0},
    };
    struct option_parser parser = {argc, argv, "d:o:", names, .stop_at_operand = true};
    struct job job = {
        .text_path = "-", .listed_kernels = UINT_MAX, .annotated_kernels = DEFAULT_ANNOTATED_KERNELS};

    for (int option; (option = next_option(&parser));) {
        if (option == 'd')
            job.simulated = parse_device(optarg);
        else if (option == 'o')
            job.text_path = writable_path(optarg);
        else if (option == 'H')
            job.html_path = writable_path(optarg);
        else if (option == 'k')
            job.annotated_kernels = parse_count("--kernels", optarg);
        else if (option == 't')
            job.listed_kernels = parse_count("--top", optarg);
        else
            job.skips_model = true;
    }
    if (!parser.operands.list.count)
        fail_usage("give a command to run, as in 'cruller profile -- ./program'");
    expect_own_driver();
    job.command = argv + argc - parser.operands.list.count;
    return job;
}

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
}

static void make_folder(void)
{
    const char *parent = getenv("TMPDIR");
    char *pattern =
        arena_printf(&cli_arena, "%s/cruller-profile-XXXXXX", parent && *parent ? parent : P_tmpdir);

    if (!mkdtemp(pattern) || !realpath(pattern, folder))
        fail("cannot make '%s': %s", pattern, strerror(errno));
    atexit(remove_folder);
}

static const char *join_words(char **words)
{
    const char *line = *words;

    while (*++words)
        line = arena_printf(&cli_arena, "%s %s", line, *words);
    return line;
}

static void deliver(const char *path, struct text *report)
{
    if (report->truncated)
        fail("out of memory");
    write_file(path, (struct bytes){report->data, report->length});
    text_free(report);
}

static int profile(int argc, char **argv)
{
    struct job job = parse_job(argc, argv);
    struct profile result = {.device = find_gpu(job.simulated, argc, argv),
                             .command = join_words(job.command),
                             .is_modelled = is_on_simulator() && !job.skips_model};
    static struct text report;

    make_folder();
    select_own_driver();
    setenv(RECORD_VARIABLE, folder, true);
    if (result.is_modelled)
        setenv("CRULLER_SIM_COSTS", arena_printf(&cli_arena, "%s/" COSTS_NAME, folder), true);

    /* The binaries that PyOpenCL has stored have no line tables. */
    setenv("PYOPENCL_NO_CACHE", "1", false);

    pid_t child = start_child();
    if (!child)
        exec_command(job.command);

    int status = wait_for_child(child);
    read_profile(&result, folder);
    if (!result.launches.count) {
        fprintf(stderr, "cruller: '%s' ran no kernel\n", job.command[0]);
        status = status ? status : EXIT_FAILURE;
    }

    /* An empty report still replaces a file, or an older one would pass for this run's. */
    if (result.launches.count || strcmp(job.text_path, "-") != 0) {
        write_text_report(&result, job.listed_kernels, job.annotated_kernels, &report);
        deliver(job.text_path, &report);
    }
    if (job.html_path) {
        write_html_report(&result, &report);
        deliver(job.html_path, &report);
    }
    return status;
}

const struct command profile_command = {
    .name = "profile",
    .run = profile,
    .help = "Usage: cruller profile [OPTION]... -- COMMAND...\n"
            "Run an OpenCL program, then list its kernels by time and the cost of their lines.\n"
            "It uses the simulator if there is no GPU, and exits with the command's status.\n"
            "\n"
            "  -d, --device DEVICE  Use the simulator, as this chip\n"
            "  -o, --output FILE    Write the report here instead of to standard output\n"
            "      --html FILE      Also write a page with a timeline, and assembly beside the source\n"
            "      --top N          List only the N slowest kernels\n"
            "      --kernels N      Show the source of the N slowest kernels (default: 3)\n"
            "      --no-model       Simulate without the timing model: faster, but with the\n"
            "                       simulator's own times, and no stalls\n",
};

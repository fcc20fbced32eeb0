#include <errno.h>
#include <unistd.h>

#include "cli/cli.h"

const char path_to_prefix[] = "..";

/* The commands that use the GPU are a program of their own, so that the others load none of its libraries. */
static int run_gpu_command(int argc, char **argv)
{
    char **words = gpu_command_line(argc, argv);

    execv(words[0], words);
    fail("cannot run '%s': %s", words[0], strerror(errno));
}

static const struct command *const commands[] = {
    &compile_command,
    &disasm_command,
    &(struct command){"run", "Run one kernel, with arguments and files from the command line",
                      .run = run_gpu_command},
    &sim_command,
    &(struct command){"profile", "Run any OpenCL program, and show its slowest kernels and lines",
                      .run = run_gpu_command},
    &(struct command){"devices", "List the GPUs, or say why there is none", .run = run_gpu_command},
    &(struct command){"selftest", "Test the GPU, and print a report", .run = run_gpu_command},
};

static void print_help(FILE *out)
{
    fputs("Usage: cruller COMMAND [ARGUMENT]...\n"
          "An OpenCL C compiler, driver and simulator for Intel Gen GPUs.\n\n",
          out);
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        fprintf(out, "  %-9s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'cruller COMMAND --help' describes a command, and 'cruller --version' gives the version.\n",
          out);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (is_help_option(argv[1]) || strcmp(argv[1], "help") == 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("cruller " CRULLER_VERSION);
        return 0;
    }
    for (size_t i = 0; i < ARRAY_SIZE(commands); i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return cli_run(commands[i], argc - 1, argv + 1);
    fail_usage("unknown command '%s'", argv[1]);
}

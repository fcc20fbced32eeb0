#include "cli/cli.h"

static int disasm(int argc, char **argv)
{
    static const struct option names[] = {
        {"kernel", required_argument, NULL, 'k'},
        {"stats", optional_argument, NULL, 's'},
        {0},
    };
    struct option_parser parser = {argc, argv, "k:", .names = names};
    const char *kernel_name = NULL;
    enum statistics statistics = STATISTICS_NONE;

    for (int option; (option = next_option(&parser));) {
        if (option == 'k')
            kernel_name = optarg;
        else
            statistics = parse_statistics(optarg);
    }
    if (parser.operands.list.count != 1)
        fail_usage("give one compiled program, not %u", parser.operands.list.count);

    const char *path = parser.operands.list.items[0];
    if (has_extension(path, ".cl"))
        fail("'%s' is source text; 'cruller compile --emit=asm' prints its instructions", path);

    struct cruller_program program = parse_binary(path, read_file(path));
    if (kernel_name) {
        program.kernels = find_kernel(&program, kernel_name);
        program.kernel_count = 1;
    }
    if (statistics)
        print_statistics(&program, statistics, stdout);
    else
        write_file("-", list_program(&program));
    return 0;
}

const struct command disasm_command = {
    .name = "disasm",
    .summary = "Print the instructions of a compiled program",
    .run = disasm,
    .help = "Usage: cruller disasm [OPTION]... FILE\n"
            "Print the instructions of a compiled program, in the syntax of Intel's iga64.\n"
            "\n"
            "  -k, --kernel NAME  Only this kernel\n"
            "      --stats[=json] Print the statistics of the kernels instead\n",
};

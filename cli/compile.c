#include <malloc.h>

#include "cli/cli.h"

static const struct output_kind {
    const char *name;
    enum cruller_emit emit;
    bool is_disassembled;
} output_kinds[] = {
    {"binary", CRULLER_EMIT_BINARY, false}, {"llvm", CRULLER_EMIT_LLVM, false},
    {"ir", CRULLER_EMIT_IR, false},         {"cfg", CRULLER_EMIT_CFG, false},
    {"asm", CRULLER_EMIT_BINARY, true},
};

struct job {
    struct source source;
    const char *output_path, *dependency_path;
    const struct output_kind *output_kind;
    enum statistics statistics;
};

static const struct output_kind *parse_output_kind(const char *name)
{
    for (size_t i = 0; i < ARRAY_SIZE(output_kinds); i++)
        if (strcmp(name, output_kinds[i].name) == 0)
            return &output_kinds[i];
    fail_usage("--emit takes binary, llvm, ir, cfg or asm, not '%s'", name);
}

static bool is_source_name(const char *name)
{
    return has_extension(name, ".cl") || has_extension(name, ".ll") || has_extension(name, ".bc") ||
           has_extension(name, ".spv");
}

static const char *default_output_path(const struct job *job)
{
    if (job->output_kind != output_kinds || job->source.print_after)
        return "-";
    if (strcmp(job->source.path, "-") == 0)
        fail_usage("name the output with -o when the source comes from standard input");

    const char *name = basename(job->source.path);
    int length = is_source_name(name) ? strrchr(name, '.') - name : (int)strlen(name);
    return arena_printf(&cli_arena, "%.*s.bin", length, name);
}

/* getopt sees -MD and -MF as -M with a value. Gives the file, or "" for the default one. */
static const char *parse_dependency_option(const struct job *job, const struct option_parser *parser)
{
    if (strcmp(optarg, "D") == 0)
        return job->dependency_path ? job->dependency_path : "";
    if (*optarg != 'F')
        fail_usage("unknown option '-M%s'", optarg);
    if (!optarg[1] && optind == parser->argc)
        fail_usage("option '-MF' needs a value");
    return optarg[1] ? optarg + 1 : parser->argv[optind++];
}

static struct job parse_job(int argc, char **argv)
{
    static const struct option names[] = {
        {"device", required_argument, NULL, 'd'},
        {"output", required_argument, NULL, 'o'},
        {"emit", required_argument, NULL, 'e'},
        {"stats", optional_argument, NULL, 's'},
        {"time", no_argument, NULL, 't'},
        {"print-after", required_argument, NULL, 'p'},
        {0},
    };
    struct job job = {.source.device = gen_device_by_name(NULL), .output_kind = output_kinds};
    struct option_parser parser = {argc, argv, "d:o:M:", names, .build_options = &job.source.options};

    for (int option; (option = next_option(&parser));) {
        if (option == 'd')
            job.source.device = parse_device(optarg);
        else if (option == 'o')
            job.output_path = optarg;
        else if (option == 'e')
            job.output_kind = parse_output_kind(optarg);
        else if (option == 't')
            job.source.timed = true;
        else if (option == 'p')
            job.source.print_after = optarg;
        else if (option == 'M')
            job.dependency_path = parse_dependency_option(&job, &parser);
        else
            job.statistics = parse_statistics(optarg);
    }
    if (parser.operands.list.count != 1)
        fail_usage("give one source file, not %u", parser.operands.list.count);
    job.source.path = parser.operands.list.items[0];
    if (!job.output_path)
        job.output_path = default_output_path(&job);
    if (job.source.print_after && (job.statistics || job.output_kind != output_kinds))
        fail_usage("--print-after goes with neither --emit nor --stats");
    if (job.dependency_path && strcmp(job.output_path, "-") == 0)
        fail_usage("a dependency file needs an output file; name one with -o");
    if (job.dependency_path && !*job.dependency_path)
        job.dependency_path = arena_printf(&cli_arena, "%s.d", job.output_path);
    return job;
}

static void protect_source(const struct job *job, const char *path)
{
    if (path && is_same_file(job->source.path, path))
        fail("the output '%s' would replace the source file", path);
}

static int compile(int argc, char **argv)
{
    struct job job = parse_job(argc, argv);
    enum cruller_emit emit = job.output_kind->emit;
    struct cruller_program program = {0};

    /* Else the heaps of the compiler's threads would grow by a system call for each page. */
    mallopt(M_TOP_PAD, 8 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);

    protect_source(&job, job.output_path);
    protect_source(&job, job.dependency_path);
    job.source.contents = read_source_file(job.source.path);

    const struct cruller_result *result = compile_source(&job.source, emit);
    if (job.source.timed)
        print_times(result);
    if (job.statistics || job.output_kind->is_disassembled)
        program =
            parse_binary(job.source.path, output_of(emit == CRULLER_EMIT_BINARY
                                                        ? result
                                                        : compile_source(&job.source, CRULLER_EMIT_BINARY)));

    if (job.dependency_path)
        write_dependencies(job.dependency_path, job.output_path, job.source.path, result);
    write_file(job.output_path,
               job.output_kind->is_disassembled ? list_program(&program) : output_of(result));
    if (job.statistics)
        print_statistics(&program, job.statistics, strcmp(job.output_path, "-") == 0 ? stderr : stdout);
    return 0;
}

const struct command compile_command = {
    .name = "compile",
    .summary = "Compile OpenCL C to a program binary",
    .run = compile,
    .help = "Usage: cruller compile [OPTION]... [BUILD OPTION]... FILE\n"
            "Compile OpenCL C to a binary that clCreateProgramWithBinary loads. Needs no GPU.\n"
            "FILE may also be SPIR-V, spir64 LLVM bitcode, or LLVM text if its name ends in .ll.\n"
            "\n"
            "  -d, --device DEVICE  The chip, by name or PCI id (default: skl)\n"
            "  -o, --output OUT     Where to write; - is standard output\n"
            "                       (default: FILE.bin in this folder; standard output for text)\n"
            "      --emit=KIND      binary, or text: llvm, ir (Gen IR), cfg (Graphviz) or asm\n"
            "      --stats[=json]   Print the width, instructions, registers and spills of each kernel\n"
            "      --time           Print where the time went, step by step\n"
            "      --print-after=STEP  Write the code as it is after a step that --time names\n"
            "  -MD, -MF FILE        Write the included files as a rule for make, to OUT.d or FILE\n"
            "\n"
            "The build options are those of clBuildProgram, such as -D NAME=VALUE, -I FOLDER,\n"
            "-cl-std=CL3.0, -cl-fast-relaxed-math and -Werror. For SPIR-V, -spec-constant=ID=VALUE\n"
            "sets a specialisation constant.\n",
};

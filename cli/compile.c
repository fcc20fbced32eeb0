#include "cli/cli.h"

enum output_kind { OUTPUT_BINARY, OUTPUT_LLVM, OUTPUT_IR, OUTPUT_ASM };

struct job {
    struct source source;
    const char *output_path;
    enum output_kind output_kind;
    bool statistics;
};

static enum output_kind parse_output_kind(const char *name)
{
    static const char *const names[] = {
        [OUTPUT_BINARY] = "binary", [OUTPUT_LLVM] = "llvm", [OUTPUT_IR] = "ir", [OUTPUT_ASM] = "asm"};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    fail_usage("--emit takes binary, llvm, ir or asm, not '%s'", name);
}

static const char *default_output_path(const struct job *job)
{
    if (job->output_kind != OUTPUT_BINARY)
        return "-";
    if (strcmp(job->source.path, "-") == 0)
        fail_usage("name the output with -o when the source comes from standard input");

    const char *name = basename(job->source.path);
    int length = has_extension(name, ".cl") ? strrchr(name, '.') - name : (int)strlen(name);
    return arena_printf(&cli_arena, "%.*s.bin", length, name);
}

static struct job parse_job(int argc, char **argv)
{
    static const struct option names[] = {
        {"device", required_argument, NULL, 'd'},
        {"output", required_argument, NULL, 'o'},
        {"emit", required_argument, NULL, 'e'},
        {"stats", no_argument, NULL, 's'},
        {0},
    };
    struct job job = {.source.device = gen_device_by_name(NULL)};
    struct option_parser parser = {argc, argv, "d:o:", names, .build_options = &job.source.options};

    for (int option; (option = next_option(&parser));) {
        if (option == 'd')
            job.source.device = parse_device(optarg);
        else if (option == 'o')
            job.output_path = optarg;
        else if (option == 'e')
            job.output_kind = parse_output_kind(optarg);
        else
            job.statistics = true;
    }
    if (parser.operands.list.count != 1)
        fail_usage("give one source file, not %u", parser.operands.list.count);
    job.source.path = parser.operands.list.items[0];
    if (!job.output_path)
        job.output_path = default_output_path(&job);
    return job;
}

static int compile(int argc, char **argv)
{
    struct job job = parse_job(argc, argv);
    struct cruller_program program = {0};
    struct bytes output = {0};

    if (is_same_file(job.source.path, job.output_path))
        fail("the output '%s' would replace the source file", job.output_path);
    job.source.contents = read_file(job.source.path);

    bool reads_binary = job.statistics || job.output_kind == OUTPUT_ASM;
    if (reads_binary || job.output_kind == OUTPUT_BINARY)
        output = compile_source(&job.source, CRULLER_EMIT_BINARY);
    if (reads_binary)
        program = parse_binary(job.source.path, output);

    if (job.output_kind == OUTPUT_ASM)
        output = list_program(&program);
    else if (job.output_kind != OUTPUT_BINARY)
        output =
            compile_source(&job.source, job.output_kind == OUTPUT_IR ? CRULLER_EMIT_IR : CRULLER_EMIT_LLVM);

    write_file(job.output_path, output);
    if (job.statistics)
        print_statistics(&program, strcmp(job.output_path, "-") == 0 ? stderr : stdout);
    return 0;
}

const struct command compile_command = {
    .name = "compile",
    .summary = "Compile OpenCL C to a program binary",
    .run = compile,
    .help = "Usage: cruller compile [OPTION]... [BUILD OPTION]... FILE.cl\n"
            "Compile OpenCL C to a binary that clCreateProgramWithBinary loads. Needs no GPU.\n"
            "\n"
            "  -d, --device DEVICE  The chip, by name or PCI id (default: skl)\n"
            "  -o, --output OUT     Where to write; - is standard output\n"
            "                       (default: FILE.bin in this folder; standard output for text)\n"
            "      --emit=KIND      binary, or text: llvm, ir (Gen IR) or asm\n"
            "      --stats          Print the width, instructions, registers and spills of each kernel\n"
            "\n"
            "The build options are those of clBuildProgram, such as -D NAME=VALUE, -I FOLDER,\n"
            "-cl-std=CL3.0, -cl-fast-relaxed-math and -Werror.\n",
};

#include <stdlib.h>

#include "cli/gpu/execute.h"
#include "cli/gpu/gpu.h"
#include "hw/checks.h"
#include "program/binary.h"
#include "program/record_format.h"

struct job {
    struct source source;
    const char *kernel_name;
    struct range range;
    struct words argument_words;
    bool wants_simulator, reports_time;
};

static void parse_axes(struct range *range, const char *option, size_t minimum, size_t sizes[3])
{
    unsigned count = parse_sizes(option, optarg, minimum, sizes);

    range->dimensions = MAX(range->dimensions, count);
}

static struct job parse_job(int argc, char **argv)
{
    static const struct option names[] = {
        {"kernel", required_argument, NULL, 'k'},
        {"global", required_argument, NULL, 'G'},
        {"local", required_argument, NULL, 'L'},
        {"offset", required_argument, NULL, 'O'},
        {"device", required_argument, NULL, 'd'},
        {"time", no_argument, NULL, 't'},
        {0},
    };
    struct job job = {.source.device = gen_device_by_name(NULL)};
    struct option_parser parser = {argc, argv, "d:k:", names, .build_options = &job.source.options};

    for (int option; (option = next_option(&parser));) {
        if (option == 'k') {
            job.kernel_name = optarg;
        } else if (option == 'G') {
            parse_axes(&job.range, "--global", 1, job.range.global);
        } else if (option == 'L') {
            parse_axes(&job.range, "--local", 1, job.range.local);
        } else if (option == 'O') {
            parse_axes(&job.range, "--offset", 0, job.range.offset);
        } else if (option == 'd') {
            job.source.device = parse_device(optarg);
            job.wants_simulator = true;
        } else {
            job.reports_time = true;
        }
    }
    if (!parser.operands.list.count)
        fail_usage("give a source file or a compiled program");
    job.source.path = *parser.operands.list.items++;
    parser.operands.list.count--;
    job.argument_words = parser.operands;
    return job;
}

static const struct array *first_sized(const struct cruller_kernel *kernel, const struct argument *arguments,
                                       bool must_be_result)
{
    for (const struct argument *argument = arguments; argument < arguments + kernel->arg_count; argument++)
        if (is_memory(argument->parameter) && argument->array.size[0] &&
            (!must_be_result || argument->output || argument->is_printed))
            return &argument->array;
    return NULL;
}

static void choose_global_size(struct range *range, const struct cruller_kernel *kernel,
                               const struct argument *arguments)
{
    const struct array *model = first_sized(kernel, arguments, true);

    if (!model)
        model = first_sized(kernel, arguments, false);
    if (!model)
        fail_usage("give the number of work-items with --global, or a size to a buffer or an image");
    for (unsigned axis = 0; axis < 3; axis++) {
        range->global[axis] = model->size[axis];
        if (model->size[axis] > 1 || !axis)
            range->dimensions = MAX(range->dimensions, axis + 1);
    }
}

static void deliver(const struct argument *argument)
{
    if (argument->is_printed)
        array_print(&argument->array);
    if (argument->output)
        array_to_file(&argument->array, argument->output);
}

static int run(int argc, char **argv)
{
    struct job job = parse_job(argc, argv);

    job.source.device = find_gpu(job.wants_simulator ? job.source.device : NULL, argc, argv);
    job.source.contents = read_file(job.source.path);

    /* The driver is given a binary, so it cannot add these itself. */
    const char *option = getenv(CHECK_VARIABLE) ? CHECK_OPTION : getenv(RECORD_VARIABLE) ? "-g" : NULL;
    if (option && !program_is_binary(job.source.contents.data, job.source.contents.size))
        vec_push(&cli_arena, &job.source.options.list, arena_strdup(&cli_arena, option));

    struct bytes binary = binary_of_source(&job.source);
    struct cruller_program program = parse_binary(job.source.path, binary);
    const struct cruller_kernel *kernel = find_kernel(&program, job.kernel_name);
    struct argument *arguments = parse_arguments(kernel, &job.argument_words);
    if (!job.range.global[0])
        choose_global_size(&job.range, kernel, arguments);
    for (uint32_t i = 0; i < kernel->arg_count; i++) {
        complete_argument(&arguments[i], job.range.global);
        if (arguments[i].output && is_same_file(arguments[i].output, job.source.path))
            fail("the output '%s' would replace the program", arguments[i].output);
    }

    uint64_t nanoseconds = execute(&job.source, binary, kernel, arguments, &job.range);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        deliver(&arguments[i]);
    if (job.reports_time)
        fprintf(stderr, "%s ran for %.3f ms%s\n", kernel->name, nanoseconds / 1e6,
                is_on_simulator() ? " on the simulator" : "");
    return 0;
}

const struct command run_command = {
    .name = "run",
    .run = run,
    .help =
        "Usage: cruller run [OPTION]... [BUILD OPTION]... FILE [[NAME=]ITEM,...]...\n"
        "Run one kernel of a source file or a compiled program. With no Intel GPU, it runs on the "
        "simulator.\n"
        "\n"
        "  -k, --kernel NAME    The kernel, if there are several\n"
        "      --global SIZE    The work-items, as in 1024 or 640x480\n"
        "                       (default: one for each element of the first result, or of the first input)\n"
        "      --local SIZE     The work-items of a group (default: the driver chooses)\n"
        "      --offset ID      The first global id\n"
        "      --time           Report how long the kernel ran\n"
        "  -d, --device DEVICE  Simulate this chip, even if there is a GPU\n"
        "\n"
        "Each parameter of the kernel takes one argument, by name or in order. Its items are:\n"
        "  1,2.5,-3      The numbers of a value, buffer or image, repeated to fill it\n"
        "  ramp          0, 1, 2 and so on\n"
        "  in:FILE       Read it: a .png picture, numbers in a .txt, .csv or .tsv file, or else raw bytes\n"
        "  out:FILE      Write it after the run, in the same way\n"
        "  print         Print it after the run\n"
        "  size:SIZE     Its elements (default: those of its input, or one for each work-item)\n"
        "  type:TYPE     Its element, such as float4 (default: as declared; uchar4 for an image)\n"
        "  integer       An image of 8 or 16-bit integers that are not fractions of 1\n"
        "  null          No buffer\n"
        "A sampler takes nearest or linear; edge, border, repeat or mirror; and normalized.\n"
        "\n"
        "Examples:\n"
        "  cruller run saxpy.cl y=1,2,3,4,print x=ramp a=0.5\n"
        "  cruller run blur.cl source=in:photo.png blurred=out:soft.png radius=4\n",
};

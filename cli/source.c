/* From a file named on the command line to a program. */
#include <stdlib.h>

#include "cli/cli.h"
#include "program/binary.h"
#include "program/compiler_library.h"

const struct cruller_result *compile_source(const struct source *source, enum cruller_emit emit)
{
    static struct text log;
    struct compiler_library compiler;

    if (program_is_binary(source->contents.data, source->contents.size))
        fail("'%s' is a compiled program, not OpenCL C; 'cruller disasm' prints it", source->path);
    if (!compiler_library_load(&compiler, installed_path(CRULLER_LIBDIR "/" COMPILER_LIBRARY_NAME), &log))
        fail_with_log("cruller", &log);

    struct cruller_request request = {
        .device = arena_printf(&cli_arena, "%#x", source->device->pci_id),
        .file_name = strcmp(source->path, "-") == 0 ? "<stdin>" : source->path,
        .source = source->contents.data,
        .source_size = source->contents.size,
        .arguments = (const char *const *)source->options.list.items,
        .argument_count = source->options.list.count,
        .emit = emit,
        .wants_steps = source->timed,
        .print_after = source->print_after,
    };
    struct cruller_result *result = arena_new(&cli_arena, struct cruller_result);
    enum cruller_status status = compiler.compile(&request, sizeof(request), result, sizeof(*result));

    if (result->log)
        fputs(result->log, stderr);
    if (status == CRULLER_OUT_OF_MEMORY)
        fail("out of memory");
    if (status == CRULLER_BAD_OPTIONS)
        fail_usage("the options are not valid");
    if (status != CRULLER_OK)
        exit(EXIT_FAILURE);
    return result;
}

struct bytes output_of(const struct cruller_result *result)
{
    return (struct bytes){result->output, result->output_size};
}

struct bytes binary_of_source(const struct source *source)
{
    if (!program_is_binary(source->contents.data, source->contents.size))
        return output_of(compile_source(source, CRULLER_EMIT_BINARY));
    if (source->options.list.count)
        fail_usage("'%s' is compiled already, so the build option '%s' cannot apply", source->path,
                   source->options.list.items[0]);
    return source->contents;
}

struct cruller_program parse_binary(const char *path, struct bytes binary)
{
    static struct text log;
    struct cruller_program program;

    if (!program_read(binary.data, binary.size, &cli_arena, &program, &log))
        fail_with_log(path, &log);
    return program;
}

struct cruller_kernel *find_kernel(const struct cruller_program *program, const char *name)
{
    static struct text names;

    if (!program->kernel_count)
        fail("the program has no kernel");
    for (uint32_t i = 0; i < program->kernel_count; i++)
        if (name ? strcmp(program->kernels[i].name, name) == 0
                 : program->kernel_count - program->block_count == 1)
            return &program->kernels[i];

    for (uint32_t i = 0; i < program->kernel_count - program->block_count; i++)
        text_printf(&names, "%s%s", i ? ", " : "", program->kernels[i].name);
    if (name)
        fail("the program has no kernel '%s'; it has %s", name, text_string(&names));
    fail_usage("choose a kernel with --kernel: %s", text_string(&names));
}

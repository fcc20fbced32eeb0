/* A compiled program as text. */
#include "cli/cli.h"
#include "hw/isa.h"

static void list_kernel(const struct gen_device *device, const struct cruller_kernel *kernel,
                        struct text *out)
{
    text_printf(out, "// kernel %s(", kernel->name);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        text_printf(out, "%s%s %s", i ? ", " : "", kernel->args[i].type_name, kernel->args[i].name);
    text_printf(out, ")\n// %s, SIMD%u, %u bytes\n", device->name, kernel->simd_width, kernel->code_size);
    if (!gen_disassemble(device, kernel->code, kernel->code_size, out))
        fail("kernel '%s' holds bytes that are not an instruction", kernel->name);
}

struct bytes list_program(const struct cruller_program *program)
{
    static struct text listing;
    const struct gen_device *device = gen_device_by_pci_id(program->device_id);

    if (!device)
        fail("the program is for the chip %#x, which this Cruller does not know", program->device_id);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        if (listing.length)
            text_printf(&listing, "\n");
        list_kernel(device, &program->kernels[i], &listing);
    }
    if (listing.truncated)
        fail("out of memory");
    return (struct bytes){(void *)text_string(&listing), listing.length};
}

void print_statistics(const struct cruller_program *program, FILE *out)
{
    int width = strlen("kernel");

    for (uint32_t i = 0; i < program->kernel_count; i++)
        width = MAX(width, (int)strlen(program->kernels[i].name));
    fprintf(out, "%-*s  width  instructions  registers  spills  fills  scratch  local\n", width, "kernel");
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        const struct cruller_kernel *kernel = &program->kernels[i];

        fprintf(out, "%-*s  %5u  %12u  %9u  %6u  %5u  %7u  %5u\n", width, kernel->name, kernel->simd_width,
                kernel->instruction_count, kernel->register_count, kernel->spill_count, kernel->fill_count,
                kernel->scratch_bytes, kernel->local_bytes);
    }
}

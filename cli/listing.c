/* A compiled program as text. */
#include <cJSON.h>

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

#define COLUMN(name, member) {name, offsetof(struct cruller_kernel, member)}

static const struct column {
    const char *name;
    size_t offset;
} columns[] = {
    COLUMN("width", simd_width),         COLUMN("instructions", instruction_count),
    COLUMN("registers", register_count), COLUMN("spills", spill_count),
    COLUMN("fills", fill_count),         COLUMN("scratch", scratch_bytes),
    COLUMN("local", local_bytes),
};

static uint32_t figure_of(const struct cruller_kernel *kernel, const struct column *column)
{
    return *(const uint32_t *)((const char *)kernel + column->offset);
}

static void print_table(const struct cruller_program *program, FILE *out)
{
    int width = strlen("kernel");

    for (uint32_t i = 0; i < program->kernel_count; i++)
        width = MAX(width, (int)strlen(program->kernels[i].name));
    fprintf(out, "%-*s", width, "kernel");
    for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
        fprintf(out, "  %s", columns[c].name);
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        fprintf(out, "\n%-*s", width, program->kernels[i].name);
        for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
            fprintf(out, "  %*u", (int)strlen(columns[c].name), figure_of(&program->kernels[i], &columns[c]));
    }
    fprintf(out, "\n");
}

static void *allocate(size_t size)
{
    return arena_alloc(&cli_arena, size);
}

static void keep(void *memory __attribute__((unused)))
{
}

static void print_json(const struct cruller_program *program, FILE *out)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, keep});

    cJSON *rows = cJSON_CreateArray();
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        cJSON *row = cJSON_CreateObject();

        cJSON_AddStringToObject(row, "kernel", program->kernels[i].name);
        for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
            cJSON_AddNumberToObject(row, columns[c].name, figure_of(&program->kernels[i], &columns[c]));
        cJSON_AddItemToArray(rows, row);
    }
    fprintf(out, "%s\n", cJSON_Print(rows));
}

enum statistics parse_statistics(const char *form)
{
    if (form && strcmp(form, "json") == 0)
        return STATISTICS_JSON;
    if (form && strcmp(form, "table") != 0)
        fail_usage("--stats takes table or json, not '%s'", form);
    return STATISTICS_TABLE;
}

void print_statistics(const struct cruller_program *program, enum statistics form, FILE *out)
{
    (form == STATISTICS_JSON ? print_json : print_table)(program, out);
}

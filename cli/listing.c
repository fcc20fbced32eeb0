/* A compiled program as text. */
#include <cJSON.h>
#include <ctype.h>

#include "cli/cli.h"
#include "hw/isa.h"
#include "program/guards.h"

/* A kernel's general code, or one of its variants. */
struct listed_code {
    const char *name;
    const struct cruller_kernel *code;
    const struct cruller_variant *variant; /* May be NULL. */
};

typedef VEC(struct listed_code) code_list;

static code_list codes_of(const struct cruller_program *program)
{
    code_list codes = {0};

    for (uint32_t i = 0; i < program->kernel_count; i++) {
        const struct cruller_kernel *kernel = &program->kernels[i];

        if (kernel->code_size)
            vec_push(&cli_arena, &codes, (struct listed_code){.name = kernel->name, .code = kernel});
        for (uint32_t j = 0; j < kernel->variant_count; j++) {
            const struct cruller_variant *variant = &kernel->variants[j];
            const char *name = arena_printf(&cli_arena, "%s (variant %u)", kernel->name, j + 1);

            vec_push(&cli_arena, &codes, (struct listed_code){name, &variant->code, variant});
        }
    }
    return codes;
}

struct lister {
    const struct cruller_program *program;
    const struct gen_device *device;
    line_list *sources; /* Where each line starts. */
    struct text *out;
};

void append_printable(struct text *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        text_append(out, iscntrl((unsigned char)text[i]) ? " " : &text[i], 1);
}

static void list_source_line(const struct lister *lister, const struct cruller_line *place)
{
    const line_list *lines = &lister->sources[place->source];
    const char *name = basename(lister->program->sources[place->source].name);
    const char *text = place->line <= lines->count ? lines->items[place->line - 1] : "";

    text += strspn(text, " \t");
    text_printf(lister->out, "// ");
    append_printable(lister->out, name, strlen(name));
    text_printf(lister->out, ":%u  ", place->line);
    append_printable(lister->out, text, strcspn(text, "\r\n"));
    text_printf(lister->out, "\n");
}

/* Each line of `assembly` is a label or an instruction. */
static void interleave(const struct lister *lister, const struct cruller_kernel *kernel, const char *assembly)
{
    uint32_t offset = 0, next = 0;

    for (size_t length; *assembly; assembly += length) {
        length = strcspn(assembly, "\n") + 1;
        if (assembly[length - 2] != ':') {
            for (; next < kernel->line_count && kernel->lines[next].offset <= offset; next++)
                if (kernel->lines[next].line)
                    list_source_line(lister, &kernel->lines[next]);
            offset += gen_decode(lister->device, kernel->code + offset, kernel->code_size - offset,
                                 &(struct gen_inst){0});
        }
        text_append(lister->out, assembly, length);
    }
}

static void list_code(const struct lister *lister, const struct listed_code *listed)
{
    static struct text assembly;
    const struct cruller_kernel *kernel = listed->code;
    struct text *out = lister->out;

    text_printf(out, "// kernel %s(", listed->name);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        text_printf(out, "%s%s %s", i ? ", " : "", kernel->args[i].type_name, kernel->args[i].name);
    text_printf(out, ")\n// %s, SIMD%u, %u bytes\n", lister->device->name, kernel->simd_width,
                kernel->code_size);
    if (listed->variant) {
        text_printf(out, "// guards: ");
        guards_print(listed->variant, out);
        text_printf(out, "\n");
    }
    if (!gen_disassemble(lister->device, kernel->code, kernel->code_size, &assembly))
        fail("kernel '%s' holds bytes that are not an instruction", kernel->name);
    interleave(lister, kernel, text_string(&assembly));
    text_free(&assembly);
}

struct bytes list_program(const struct cruller_program *program)
{
    static struct text listing;
    const struct gen_device *device = gen_device_by_pci_id(program->device_id);

    if (!device)
        fail("the program is for the chip %#x, which this Cruller does not know", program->device_id);

    struct lister lister = {program, device, arena_array(&cli_arena, line_list, program->source_count),
                            &listing};
    code_list codes = codes_of(program);

    for (uint32_t i = 0; i < program->source_count; i++)
        lister.sources[i] = split_lines(&cli_arena, program->sources[i].text);
    vec_foreach (code, &codes) {
        if (listing.length)
            text_printf(&listing, "\n");
        list_code(&lister, code);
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
    COLUMN("registers", register_count), COLUMN("live", live_register_count),
    COLUMN("spills", spill_count),       COLUMN("fills", fill_count),
    COLUMN("scratch", scratch_bytes),    COLUMN("local", local_bytes),
};

static uint32_t figure_of(const struct cruller_kernel *kernel, const struct column *column)
{
    return *(const uint32_t *)((const char *)kernel + column->offset);
}

static void print_table(const code_list *codes, FILE *out)
{
    int width = strlen("kernel");

    for (uint32_t i = 0; i < codes->count; i++)
        width = MAX(width, (int)strlen(codes->items[i].name));
    fprintf(out, "%-*s", width, "kernel");
    for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
        fprintf(out, "  %s", columns[c].name);
    for (uint32_t i = 0; i < codes->count; i++) {
        fprintf(out, "\n%-*s", width, codes->items[i].name);
        for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
            fprintf(out, "  %*u", (int)strlen(columns[c].name), figure_of(codes->items[i].code, &columns[c]));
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

static void print_json(const code_list *codes, FILE *out)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, keep});

    cJSON *rows = cJSON_CreateArray();
    for (uint32_t i = 0; i < codes->count; i++) {
        cJSON *row = cJSON_CreateObject();

        cJSON_AddStringToObject(row, "kernel", codes->items[i].name);
        for (size_t c = 0; c < ARRAY_SIZE(columns); c++)
            cJSON_AddNumberToObject(row, columns[c].name, figure_of(codes->items[i].code, &columns[c]));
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
    code_list codes = codes_of(program);

    if (form == STATISTICS_JSON)
        print_json(&codes, out);
    else
        print_table(&codes, out);
}

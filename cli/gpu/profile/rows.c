#include "cli/gpu/profile/profile.h"
#include "hw/isa.h"

/* Lines without code are shown if they are this close to one that has some. */
enum { CONTEXT_LINES = 2 };

struct file_rows {
    line_list lines;
    struct row **rows; /* Of each line; NULL if it has no code. */
};

static struct row *row_at(const struct code *code, struct file_rows *files, const struct cruller_line *place)
{
    struct file_rows *file = &files[place->source];

    if (!file->rows) {
        file->lines = split_lines(&cli_arena, code->program->sources[place->source].text);
        file->rows = arena_array(&cli_arena, struct row *, file->lines.count + 1);
    }
    if (place->line > file->lines.count)
        return NULL;
    if (!file->rows[place->line - 1])
        file->rows[place->line - 1] = arena_alloc(&cli_arena, sizeof(struct row));
    return file->rows[place->line - 1];
}

static void distribute(const struct code *code, struct file_rows *files, struct row *unplaced)
{
    static const struct cost never_run;
    const struct cruller_kernel *kernel = code->kernel;
    const struct gen_device *device = gen_device_by_pci_id(code->program->device_id);
    struct row *row = unplaced;
    struct gen_inst inst;

    for (uint32_t offset = 0, next = 0, size;
         (size = gen_decode(device, kernel->code + offset, kernel->code_size - offset, &inst));
         offset += size) {
        for (; next < kernel->line_count && kernel->lines[next].offset <= offset; next++) {
            row = kernel->lines[next].line ? row_at(code, files, &kernel->lines[next]) : NULL;
            row = row ? row : unplaced;
        }

        const struct cost *cost = code->costs[offset / GEN_COMPACT_BYTES];
        vec_push(&cli_arena, &row->instructions, (struct row_instruction){offset, cost ? cost : &never_run});
        add_cost(&row->cost, vec_last(&row->instructions).cost);
        row->cost.instructions++;
    }
}

static bool is_near_code(const struct file_rows *file, uint32_t index)
{
    for (uint32_t i = index - MIN(index, CONTEXT_LINES); i <= index + CONTEXT_LINES && i < file->lines.count;
         i++)
        if (file->rows[i])
            return true;
    return false;
}

static void list_file(const struct file_rows *file, const char *name, row_list *rows)
{
    bool follows_gap = true;

    for (uint32_t i = 0; i < file->lines.count; i++) {
        if (!is_near_code(file, i)) {
            follows_gap = true;
            continue;
        }

        struct row row = file->rows[i] ? *file->rows[i] : (struct row){0};
        row.file = name;
        row.number = i + 1;
        row.text = file->lines.items[i];
        row.follows_gap = follows_gap;
        vec_push(&cli_arena, rows, row);
        follows_gap = false;
    }
}

row_list annotate(const struct code *code)
{
    struct file_rows *files = arena_array(&cli_arena, struct file_rows, code->program->source_count);
    struct row unplaced = {.text = code->kernel->line_count ? "(no line)"
                                                            : "(no lines: the binary was built without -g)"};
    row_list rows = {0};

    distribute(code, files, &unplaced);
    for (uint32_t i = 0; i < code->program->source_count; i++)
        list_file(&files[i], code->program->sources[i].name, &rows);
    if (unplaced.instructions.count)
        vec_push(&cli_arena, &rows, unplaced);
    return rows;
}

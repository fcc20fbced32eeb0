/* The report for a terminal. */
#include "cli/gpu/profile/profile.h"

enum { TAB_WIDTH = 4 };

struct cells {
    const char *texts[KERNEL_COLUMNS];
};

/* A table whose first row is its headings. */
struct table {
    VEC(struct cells) rows;
    unsigned columns;
    int widths[KERNEL_COLUMNS];
};

static void add_row(struct table *table, struct cells cells)
{
    for (unsigned column = 0; column < table->columns; column++)
        table->widths[column] = MAX(table->widths[column], (int)strlen(cells.texts[column]));
    vec_push(&cli_arena, &table->rows, cells);
}

static void write_cells(const struct table *table, unsigned row, unsigned first_column, struct text *out)
{
    for (unsigned column = first_column; column < table->columns; column++)
        text_printf(out, "%s%*s", column ? "  " : "", table->widths[column],
                    table->rows.items[row].texts[column]);
}

static void write_kernels(const struct profile *profile, struct text *out)
{
    struct table table = {0};
    struct cells cells;

    for (unsigned row = 0; row <= profile->codes.count; row++) {
        table.columns = kernel_cells(profile, row ? profile->codes.items[row - 1] : NULL, cells.texts);
        add_row(&table, cells);
    }
    for (unsigned row = 0; row < table.rows.count; row++) {
        const char *name = table.rows.items[row].texts[0];

        append_printable(out, name, strlen(name));
        text_printf(out, "%*s", table.widths[0] - (int)strlen(name), "");
        write_cells(&table, row, 1, out);
        text_printf(out, "\n");
    }
}

static void write_source_line(const struct row *row, struct text *out)
{
    const char *text = row->text;

    text_printf(out, row->file ? "  %5u | " : "  %5.0u | ", row->number);
    for (; *text == '\t'; text++)
        text_printf(out, "%*s", TAB_WIDTH, "");
    append_printable(out, text, strcspn(text, "\r\n"));
    text_printf(out, "\n");
}

static void write_source(const struct profile *profile, const struct code *code, struct text *out)
{
    row_list rows = annotate(code);
    struct table table = {0};
    struct cells cells;
    const char *file = NULL;

    for (unsigned i = 0; i <= rows.count; i++) {
        table.columns = row_cells(profile, i ? code : NULL, i ? &rows.items[i - 1].cost : NULL, cells.texts);
        add_row(&table, cells);
    }
    text_printf(out, "\n");
    append_printable(out, code->name, strlen(code->name));
    if (code->guards) {
        text_printf(out, ", guards: ");
        append_printable(out, code->guards, strlen(code->guards));
    }
    text_printf(out, "\n");
    write_cells(&table, 0, 0, out);
    text_printf(out, "\n");
    for (unsigned i = 0; i < rows.count; i++) {
        const struct row *row = &rows.items[i];

        if (row->follows_gap) {
            text_printf(out, "--%s", row->file == file ? "" : " ");
            append_printable(out, row->file, row->file == file ? 0 : strlen(row->file));
            text_printf(out, "\n");
            file = row->file;
        }
        write_cells(&table, i + 1, 0, out);
        write_source_line(row, out);
    }
}

void write_text_report(const struct profile *profile, unsigned annotated_kernels, struct text *out)
{
    text_printf(out, "%s\n\n", summary_text(profile));
    write_kernels(profile, out);
    for (unsigned i = 0; i < MIN(annotated_kernels, profile->codes.count); i++)
        write_source(profile, profile->codes.items[i], out);
}

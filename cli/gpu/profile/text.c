/* The report for a terminal. */
#include "cli/gpu/profile/profile.h"

enum { TAB_WIDTH = 4, SCREEN_WIDTH = 80, COLUMN_GAP = 2 };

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
        text_printf(out, "%*s", (column ? COLUMN_GAP : 0) + table->widths[column],
                    table->rows.items[row].texts[column]);
}

/* With the columns from `first` to before `end`. A name that would push them off the screen gets a line of
 * its own. */
static void write_kernels(const struct profile *profile, unsigned count, unsigned first, unsigned end,
                          struct text *out)
{
    struct table table = {.columns = end};
    struct cells cells;
    int room = SCREEN_WIDTH, name_width = 0;

    for (unsigned row = 0; row <= count; row++) {
        kernel_cells(profile, row ? profile->codes.items[row - 1] : NULL, cells.texts);
        add_row(&table, cells);
    }
    for (unsigned column = first; column < end; column++)
        room -= COLUMN_GAP + table.widths[column];
    vec_foreach (row, &table.rows)
        if ((int)strlen(row->texts[0]) <= room)
            name_width = MAX(name_width, (int)strlen(row->texts[0]));

    text_printf(out, "\n");
    for (unsigned row = 0; row < table.rows.count; row++) {
        const char *name = table.rows.items[row].texts[0];
        int length = (int)strlen(name);

        append_printable(out, name, length);
        if (length > name_width)
            text_printf(out, "\n%*s", name_width, "");
        else
            text_printf(out, "%*s", name_width - length, "");
        write_cells(&table, row, first, out);
        text_printf(out, "\n");
    }
}

static void write_planning(const struct profile *profile, unsigned count, struct text *out)
{
    const char *heading = "\nPlanned launches\n";

    for (unsigned i = 0; i < count; i++) {
        const struct code *code = profile->codes.items[i];
        const char *planning = planning_text(code);

        if (!*planning)
            continue;
        text_printf(out, "%s", heading);
        append_printable(out, code->name, strlen(code->name));
        text_printf(out, ": %s\n", planning);
        heading = "";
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

void write_text_report(const struct profile *profile, unsigned listed_kernels, unsigned annotated_kernels,
                       struct text *out)
{
    unsigned count = MIN(listed_kernels, profile->codes.count);

    text_printf(out, "%s\n", summary_text(profile));
    if (count)
        write_kernels(profile, count, 1, MEASURED_KERNEL_COLUMNS, out);
    if (count < profile->codes.count)
        text_printf(out, "and %u more\n", profile->codes.count - count);
    if (count && profile->is_modelled)
        write_kernels(profile, count, MEASURED_KERNEL_COLUMNS, KERNEL_COLUMNS, out);
    write_planning(profile, count, out);
    for (unsigned i = 0; i < MIN(annotated_kernels, count); i++)
        write_source(profile, profile->codes.items[i], out);
}

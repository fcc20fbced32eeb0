/* Numbers from a text file. libcsv cuts it into rows and fields, and blanks cut a field into numbers. The
 * numbers form one list, so whatever could drop one or cut one in two is refused: it would shift the rest. */
#include <csv.h>
#include <regex.h>

#include "cli/gpu/array.h"

#define BLANKS " \t"

/* As in 1 234 567.5 */
#define GROUPED_DIGITS "^[-+]?[0-9]{1,3}( [0-9]{3})+(\\.[0-9]*)?$"

/* As in 1,5 2,25 */
#define DECIMAL "[-+]?[0-9]+(,[0-9]+([eE][-+]?[0-9]+)?)?"
#define DECIMAL_COMMAS "^" DECIMAL "([ \t]+" DECIMAL ")+$"

struct row {
    unsigned line;
    size_t fields, empty_fields, numbers;
};

struct table {
    const char *path;
    const struct type *type;
    char separator;
    regex_t grouped_digits, decimal_commas;

    struct words numbers;
    VEC(struct row) rows; /* Those with numbers. */
    struct words fields;  /* Of the row that is being read. */
    unsigned line;
    int last_line_end;
};

static bool matches(const regex_t *pattern, const char *text)
{
    return regexec(pattern, text, 0, NULL, 0) == 0;
}

static void take_number(struct table *table, char *word)
{
    uint64_t scratch;

    if (scalar_parse(table->type, word, &scratch, 0)) {
        vec_push(&cli_arena, &table->numbers.list, word);
        return;
    }

    const char *advice = "";
    if (!table->numbers.list.count && !strchr("+-.0123456789", word[0]))
        advice = "; if this row is a title or a header, remove it";
    else if (strchr(word, ','))
        advice = "; write decimals with a point, and no separator of thousands";
    fail("%s:%u: '%.40s' is not a value of type %s%s", table->path, table->line, word,
         table->type->scalar_name, advice);
}

static void refuse_decimal_commas(const struct table *table)
{
    static struct text line;

    vec_foreach (field, &table->fields.list)
        text_printf(&line, "%s%s", line.length ? "," : "", *field);
    if (matches(&table->decimal_commas, text_string(&line)))
        fail("%s:%u: the commas of '%.40s' may be decimal commas; write decimals with a point, and use one "
             "kind of separator",
             table->path, table->line, text_string(&line));
    text_free(&line);
}

/* Blanks may also stand inside a number, or between numbers that have commas inside. */
static void refuse_ambiguous_blanks(const struct table *table)
{
    bool has_blanks = false;

    vec_foreach (field, &table->fields.list) {
        if (!strpbrk(*field, BLANKS))
            continue;
        has_blanks = true;
        if (matches(&table->grouped_digits, *field))
            fail("%s:%u: '%.40s' may be one number or several; remove the spaces, or use one kind of "
                 "separator",
                 table->path, table->line, *field);
    }
    if (has_blanks && table->separator == ',')
        refuse_decimal_commas(table);
}

static void take_row(struct table *table)
{
    struct row row = {.line = table->line, .fields = table->fields.list.count};

    if (row.fields > 1)
        refuse_ambiguous_blanks(table);
    vec_foreach (field, &table->fields.list) {
        char *rest = *field;
        size_t numbers_before = row.numbers;

        for (char *word; (word = strtok_r(rest, BLANKS, &rest)); row.numbers++)
            take_number(table, word);

        /* Several tabs may only line up the columns. */
        if (row.numbers == numbers_before)
            row.empty_fields++;
        else if (row.empty_fields && table->separator != '\t')
            fail("%s:%u: a field has no number", table->path, table->line);
    }
    if (row.numbers)
        vec_push(&cli_arena, &table->rows, row);
}

static void on_field(void *text, size_t length, void *context)
{
    struct table *table = context;

    vec_push(&cli_arena, &table->fields.list, arena_strndup(&cli_arena, text, length));
}

static void on_row(int line_end, void *context)
{
    struct table *table = context;
    bool completes_crlf = !table->fields.list.count && table->last_line_end == '\r' && line_end == '\n';

    take_row(table);
    table->fields.list.count = 0;
    table->last_line_end = line_end;
    if (!completes_crlf)
        table->line++;
}

/* A row may end in separators, unless the other rows show that a number belongs there. */
static void refuse_missing_numbers(const struct table *table)
{
    struct row fullest = {0};

    vec_foreach (row, &table->rows)
        if (row->numbers > fullest.numbers)
            fullest = *row;
    vec_foreach (row, &table->rows)
        if (row->empty_fields && row->numbers < fullest.numbers && row->fields >= fullest.fields)
            fail("%s:%u: a field has no number", table->path, row->line);
}

/* Beside semicolons, a comma is a decimal comma. */
static char separator_of(const char *text)
{
    if (strchr(text, ';'))
        return ';';
    return strchr(text, ',') ? ',' : '\t';
}

static void parse(struct table *table, const char *text)
{
    struct csv_parser parser;
    size_t length = strlen(text);

    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, table->separator);
    csv_set_blk_size(&parser, length + 1);
    if (csv_parse(&parser, text, length, on_field, on_row, table) != length ||
        csv_fini(&parser, on_field, on_row, table))
        fail("%s:%u: %s", table->path, table->line,
             csv_error(&parser) == CSV_EPARSE ? "a quote does not enclose a whole field" : "out of memory");
    csv_free(&parser);
}

struct words read_table(const char *path, const struct type *type)
{
    const char *text = read_text_file(path);
    struct table table = {path, type, separator_of(text), .line = 1};
    if (regcomp(&table.grouped_digits, GROUPED_DIGITS, REG_EXTENDED | REG_NOSUB) ||
        regcomp(&table.decimal_commas, DECIMAL_COMMAS, REG_EXTENDED | REG_NOSUB))
        fail("out of memory");
    parse(&table, text);
    regfree(&table.grouped_digits);
    regfree(&table.decimal_commas);
    refuse_missing_numbers(&table);
    if (!table.numbers.list.count)
        fail("'%s' has no numbers", path);
    return table.numbers;
}

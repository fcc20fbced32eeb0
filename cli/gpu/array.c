#include "cli/gpu/array.h"

#include <ctype.h>
#include <stdlib.h>

unsigned parse_sizes(const char *what, const char *text, size_t minimum, size_t sizes[3])
{
    const char *rest = text;
    unsigned count = 0;
    char *end = NULL;

    sizes[0] = sizes[1] = sizes[2] = minimum;
    while (count < 3 && isdigit((unsigned char)*rest)) {
        sizes[count] = strtoull(rest, &end, 10);
        if (sizes[count] < minimum || sizes[count] > UINT32_MAX)
            fail_usage("%s: '%s' is out of range: each number must be from %zu to %u", what, text, minimum,
                       UINT32_MAX);
        count++;
        if (!*end)
            return count;
        if (*end != 'x' && *end != ',')
            break;
        rest = end + 1;
    }
    fail_usage("%s takes one to three whole numbers, such as 1024 or 640x480, not '%s'", what, text);
}

static void allocate(struct array *array, size_t count_if_unknown)
{
    if (!array->size[0]) {
        array->size[0] = count_if_unknown;
        array->size[1] = array->size[2] = 1;
    }
    if (!array->size[0])
        fail("%s is empty", array->name);
    if ((double)array->size[0] * array->size[1] * array->size[2] * type_bytes(&array->type) > UINT32_MAX)
        fail("%s would take 4 GiB or more", array->name);
    array->data = arena_alloc(&cli_arena, array_bytes(array));
}

static size_t scalar_count(const struct array *array)
{
    return array_count(array) * array->type.width;
}

static size_t whole_elements(const struct array *array, size_t scalars)
{
    if (!array->size[0] && scalars % array->type.width)
        fail("%s: %zu numbers do not make whole vectors of %u", array->name, scalars, array->type.width);
    return scalars / array->type.width;
}

void array_from_numbers(struct array *array, const struct words *numbers)
{
    size_t count = numbers->list.count;

    allocate(array, whole_elements(array, count));
    if (count && scalar_count(array) % count)
        fail("%s holds %zu numbers, which %zu do not fill evenly", array->name, scalar_count(array), count);
    for (size_t i = 0; i < count; i++)
        if (!scalar_parse(&array->type, numbers->list.items[i], array->data, i))
            fail("%s: '%s' is not a value of type %s", array->name, numbers->list.items[i],
                 array->type.scalar_name);
    for (size_t i = count; count && i < scalar_count(array); i++)
        scalar_store(&array->type, scalar_load(&array->type, array->data, i - count), array->data, i);
}

void array_from_indices(struct array *array)
{
    allocate(array, 0);
    for (size_t i = 0; i < scalar_count(array); i++)
        scalar_store(&array->type, i, array->data, i);
}

/* What is written between numbers; NULL unless it is a text file. */
static const char *text_separator(const char *path)
{
    if (has_extension(path, ".csv"))
        return ",";
    if (has_extension(path, ".tsv"))
        return "\t";
    return has_extension(path, ".txt") ? " " : NULL;
}

bool is_raw_file(const char *path)
{
    return !text_separator(path) && !has_extension(path, ".png");
}

static void array_from_text(struct array *array, const char *path)
{
    struct words numbers = read_table(path, &array->type);

    if (array->size[0] && numbers.list.count != scalar_count(array))
        fail("'%s' has %u numbers, and %s needs %zu", path, numbers.list.count, array->name,
             scalar_count(array));
    array_from_numbers(array, &numbers);
}

static void array_from_bytes(struct array *array, const char *path, struct bytes contents)
{
    size_t element_bytes = type_bytes(&array->type);

    if (contents.size % element_bytes)
        fail("'%s' has %zu bytes, which are not whole elements of %zu", path, contents.size, element_bytes);
    allocate(array, contents.size / element_bytes);
    if (contents.size != array_bytes(array))
        fail("'%s' has %zu bytes, and %s needs %zu", path, contents.size, array->name, array_bytes(array));
    array->data = contents.data;
}

void array_from_file(struct array *array, const char *path)
{
    if (has_extension(path, ".png"))
        array_from_picture(array, path);
    else if (text_separator(path))
        array_from_text(array, path);
    else
        array_from_bytes(array, path, read_file(path));
}

static void write_text(const struct array *array, const char *path, const char *separator, size_t per_line)
{
    static struct text text;

    for (size_t i = 0; i < scalar_count(array); i++) {
        scalar_print(&array->type, array->data, i, &text);
        text_printf(&text, "%s", (i + 1) % per_line ? separator : "\n");
    }
    if (text.truncated)
        fail("out of memory");
    write_file(path, (struct bytes){text.data, text.length});
    text_free(&text);
}

/* A row of a two-dimensional array is a line; otherwise an element is. */
static size_t scalars_per_line(const struct array *array)
{
    return array->type.width * (array_count(array) > array->size[0] ? array->size[0] : 1);
}

void array_print(const struct array *array)
{
    bool is_one_line = array->type.width == 1 && array_count(array) == array->size[0];

    printf("%s:%c", array->name, is_one_line ? ' ' : '\n');
    write_text(array, "-", " ", is_one_line ? array->size[0] : scalars_per_line(array));
}

void array_to_file(const struct array *array, const char *path)
{
    if (has_extension(path, ".png"))
        array_to_picture(array, path);
    else if (text_separator(path))
        write_text(array, path, text_separator(path), scalars_per_line(array));
    else
        write_file(path, (struct bytes){array->data, array_bytes(array)});
}

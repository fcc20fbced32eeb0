#include "cli/fault_filter.h"

#include <fnmatch.h>

#define KIND_LIST "bounds, permission, uninitialised, race or divergence"
#define BLANKS " \t"

const char *const fault_kind_names[FAULT_KIND_COUNT] = {
    [FAULT_BOUNDS] = "bounds", [FAULT_PERMISSION] = "permission", [FAULT_UNINITIALISED] = "uninitialised",
    [FAULT_RACE] = "race",     [FAULT_DIVERGENCE] = "divergence",
};

static bool matches(const char *pattern, const char *text)
{
    return fnmatch(pattern, text, 0) == 0;
}

static unsigned kinds_matching(const char *pattern)
{
    unsigned kinds = 0;

    for (unsigned kind = 0; kind < FAULT_KIND_COUNT; kind++)
        if (matches(pattern, fault_kind_names[kind]))
            kinds |= 1U << kind;
    return kinds;
}

void filter_add_kinds(struct fault_filter *filter, const char *list)
{
    char *rest = arena_strdup(&cli_arena, list);

    for (const char *name; (name = strsep(&rest, ","));) {
        if (!kinds_matching(name))
            fail_usage("--check-kind takes " KIND_LIST ", not '%s'", name);
        filter->kinds |= kinds_matching(name);
    }
}

void filter_add_kernel(struct fault_filter *filter, char *pattern)
{
    vec_push(&cli_arena, &filter->kernels.list, pattern);
}

static const char *take_word(char **rest)
{
    *rest += strspn(*rest, BLANKS);

    size_t length = strcspn(*rest, BLANKS);
    const char *word = arena_strndup(&cli_arena, *rest, length);
    *rest += length + strspn(*rest + length, BLANKS);
    return word;
}

/* The place is the rest of the line, since a path may have spaces. */
static void add_suppression(struct fault_filter *filter, const char *path, unsigned number, const char *line)
{
    size_t length = strcspn(line, "#\r\n");

    while (length && strchr(BLANKS, line[length - 1]))
        length--;
    if (!length)
        return;

    char *rest = arena_strndup(&cli_arena, line, length);
    const char *kind = take_word(&rest), *kernel = take_word(&rest);
    if (!kinds_matching(kind))
        fail("%s:%u: '%s' is no kind of fault; give " KIND_LIST ", or *", path, number, kind);
    if (!*kernel)
        fail("%s:%u: a kernel's name must follow the kind, or *", path, number);
    vec_push(&cli_arena, &filter->suppressions,
             (struct suppression){kinds_matching(kind), kernel, *rest ? rest : "*"});
}

void filter_add_suppressions(struct fault_filter *filter, const char *path)
{
    line_list lines = split_lines(&cli_arena, read_text_file(path));

    for (uint32_t i = 0; i < lines.count; i++)
        add_suppression(filter, path, i + 1, lines.items[i]);
}

bool filter_takes_kernel(const struct fault_filter *filter, const char *kernel)
{
    vec_foreach (pattern, &filter->kernels.list)
        if (matches(*pattern, kernel))
            return true;
    return !filter->kernels.list.count;
}

/* A pattern may leave out the line. */
static bool is_at(const char *pattern, const char *place)
{
    return matches(pattern, place) || matches(arena_printf(&cli_arena, "%s:*", pattern), place);
}

bool filter_takes_fault(const struct fault_filter *filter, const struct fault *fault)
{
    unsigned kind = 1U << fault->kind;

    vec_foreach (suppression, &filter->suppressions)
        if (suppression->kinds & kind && matches(suppression->kernel, fault->kernel) &&
            is_at(suppression->place, fault->place))
            return false;
    return (!filter->kinds || filter->kinds & kind) && filter_takes_kernel(filter, fault->kernel);
}

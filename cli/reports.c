/* What a compilation tells besides its output: its times, and the files that it read. */
#include <time.h>

#include "cli/cli.h"

static double seconds_of(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int stage_length(const struct cruller_step *step)
{
    return (int)strcspn(step->name, ".");
}

static bool same_stage(const struct cruller_step *a, const struct cruller_step *b)
{
    return strncmp(a->name, b->name, stage_length(a) + 1) == 0;
}

static void print_time(int indent, int length, const char *name, double seconds, double total)
{
    fprintf(stderr, "%*s%-*.*s %10.2f %5.1f\n", indent, "", 32 - indent, length, name, seconds * 1000,
            seconds / total * 100);
}

void print_times(const struct cruller_result *result)
{
    const struct cruller_step *end = result->steps + result->step_count;
    double total = seconds_of(CLOCK_PROCESS_CPUTIME_ID), rest = total;

    fprintf(stderr, "%-32s %10s %5s\n", "step", "CPU ms", "%");
    for (const struct cruller_step *first = result->steps, *next; first < end; first = next) {
        double seconds = 0;

        for (next = first; next < end && same_stage(first, next); next++)
            seconds += next->seconds;
        print_time(0, stage_length(first), first->name, seconds, total);
        for (const struct cruller_step *step = first; step < next; step++)
            print_time(2, -1, step->name, step->seconds, total);
        rest -= seconds;
    }
    print_time(0, -1, "starting and loading", rest, total);
    print_time(0, -1, "total", total, total);
}

/* As GCC writes it, which make and Ninja both read. */
static void append_path(struct text *rule, const char *path)
{
    unsigned backslashes = 0;

    for (const char *c = path; *c; backslashes = *c++ == '\\' ? backslashes + 1 : 0) {
        if (*c == '\n')
            fail("a dependency file cannot name '%s', which has a line break", path);
        for (unsigned i = 0; strchr(" \t#:", *c) && i <= backslashes; i++)
            text_printf(rule, "\\");
        text_printf(rule, "%s%c", *c == '$' ? "$" : "", *c);
    }
}

void write_dependencies(const char *path, const char *target, const char *source,
                        const struct cruller_result *result)
{
    static struct text rule, headers;

    append_path(&rule, target);
    text_printf(&rule, ": ");
    append_path(&rule, strcmp(source, "-") == 0 ? "" : source);
    for (size_t i = 0; i < result->input_count; i++) {
        if (!result->inputs[i].data)
            continue;
        text_printf(&rule, " \\\n  ");
        append_path(&rule, result->inputs[i].name);

        /* A rule of its own lets make go on once the header is gone. */
        append_path(&headers, result->inputs[i].name);
        text_printf(&headers, ":\n");
    }
    text_printf(&rule, "\n%s", text_string(&headers));
    if (rule.truncated || headers.truncated)
        fail("out of memory");
    write_file(path, (struct bytes){rule.data, rule.length});
}

#include "selftest/harness/cases.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "selftest/harness/arrays.h"

/* i915 ends a batch after 20 s, so this only catches a driver that waits for ever. */
enum { CASE_SECONDS = 60, SOURCE_BYTES = 1 << 20 };

struct selftest_host host;
struct arena case_arena;

static struct walk {
    const struct suite *suite;
    const char *prefix;
    name_list *names; /* NULL while cases run. */
    unsigned next, first, end;
} walk;

static struct {
    unsigned index;
    char source[SOURCE_BYTES];
} *running;

void *allocate_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (memory == MAP_FAILED)
        host.fail("cannot map memory: %s", strerror(errno));
    return memory;
}

const char *mode_of_width(unsigned width)
{
    return width == 8 ? "simd8" : width == 16 ? "simd16" : "simd32";
}

void note_source(const char *source)
{
    snprintf(running->source, SOURCE_BYTES, "%s", source);
}

void prepare_trial(const char *mode)
{
    alarm(CASE_SECONDS);
    setenv("CRULLER_DEBUG", mode, true);
    if (!gpu.queue)
        open_gpu("Cruller");
}

/* The next line of the report overwrites it. */
static void show_progress(const char *name)
{
    if (isatty(STDOUT_FILENO)) {
        printf("\033[K  %u/%u %.60s\r", running->index + 1, walk.end, name);
        fflush(stdout);
    }
}

bool begin_case(const char *mode, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;

    release_objects();
    arena_clear(&case_arena);
    text_printf(&text, "%s/", walk.suite->name);
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);

    const char *name = arena_strdup(walk.names ? host.arena : &case_arena, text_string(&text));
    text_free(&text);
    if (strncmp(name, walk.prefix, strlen(walk.prefix)) != 0)
        return false;

    unsigned index = walk.next++;
    if (walk.names)
        vec_push(host.arena, walk.names, name);
    if (index < walk.first || index >= walk.end)
        return false;
    running->index = index;
    note_source("");
    show_progress(name);
    seed_arrays(name);
    prepare_trial(mode);
    return true;
}

static void walk_suite(const struct suite *suite, const char *prefix, name_list *names, unsigned first,
                       unsigned end)
{
    case_arena.out_of_memory = host.arena->out_of_memory;
    walk = (struct walk){.suite = suite, .prefix = prefix, .names = names, .first = first, .end = end};
    suite->walk();
}

name_list list_cases(const struct suite *suite, const char *prefix)
{
    name_list names = {0};

    walk_suite(suite, prefix, &names, 0, 0);
    return names;
}

struct stretch run_cases(const struct suite *suite, const char *prefix, unsigned first, unsigned end)
{
    struct stretch stretch = {0};

    if (!running)
        running = allocate_shared(sizeof(*running));
    running->index = first;
    note_source("");
    if (start_trial(&stretch.outcome)) {
        walk_suite(suite, prefix, NULL, first, end);
        end_trial(PASSED, "");
    }
    stretch.reached = stretch.outcome.verdict == PASSED ? end : running->index;
    stretch.source = arena_strdup(host.arena, running->source);
    return stretch;
}

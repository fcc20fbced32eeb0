/* The hunt for wrong code: see docs/hunting.md. */
#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "utests/hunt/trial.h"

#define DEFAULT_CHIPS "skl,bdw,glk,icl"

enum { ROUND = 1000, EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: hunt [OPTION]... FIRST_SEED [COUNT]\n"
    "  --chips A,B,...  These take turns (default: " DEFAULT_CHIPS ")\n"
    "  --mode WORDS     One CRULLER_DEBUG for all programs, where otherwise several take turns\n"
    "  --platform NAME  Part of the name of the OpenCL platform (default: Cruller)\n"
    "  --stop           End at the first failure\n"
    "  --shrink         Print each program that fails, made as small as it can be\n"
    "  --print          Print the programs, and run nothing\n";

static const char *const verdict_names[] = {"passed",      "skipped", "wrong result", "failed build",
                                            "failed call", "crash",   "hang"};

struct hunt {
    struct plan plan;
    int stops, shrinks, prints;
    uint64_t first, end;
    struct progress *progress;
    unsigned failures;
};

struct failure {
    const struct plan *plan;
    uint64_t seed;
    struct outcome outcome;
};

/* Numbers and positions in a message change as the program shrinks. */
static bool is_same_message(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "0123456789");
        b += strspn(b, "0123456789");
        if (*a != *b || !*a || *a == '\n')
            return *a == *b;
    }
}

static bool still_fails(const struct program *program, void *data)
{
    struct failure *failure = data;
    struct outcome now = run_as_seed(failure->plan, failure->seed, program);

    if (now.verdict != failure->outcome.verdict ||
        (now.verdict != WRONG_RESULT && !is_same_message(now.report, failure->outcome.report)))
        return false;
    failure->outcome = now;
    return true;
}

static void print_sizes(const char *name, const size_t *sizes, unsigned count, struct text *out)
{
    for (unsigned i = 0; i < count; i++)
        text_printf(out, "%s%zu", i ? "," : name, sizes[i]);
}

static void print_placement(const struct variable *array, struct text *out)
{
    static const char *const holders[] = {"a buffer", "a sub-buffer", "shared memory"};

    text_printf(out, "\n   %s: ", array->name);
    if (array->twin)
        text_printf(out, "the memory of %s", array->twin->name);
    else
        text_printf(out, "%u elements in %s", array->type->length, holders[array->holder]);
    if (array->before || array->after)
        text_printf(out, ", with %u bytes before and %u after", array->before, array->after);
    if (array->entry)
        text_printf(out, "; points at element %u", array->entry);
}

static void show_program(const struct program *program, const char *report)
{
    const struct range *range = &program->range;
    struct text text = {0};

    text_printf(&text, "/* %s\n   options ", report);
    print_options(program, &text);
    print_sizes("\n   global ", range->global, range->dimensions, &text);
    print_sizes(" local ", range->local, range->driver_chooses ? 0 : range->dimensions, &text);
    print_sizes(" offset ", range->offset, range->dimensions, &text);
    text_printf(&text, "%s", program->is_reloaded ? "\n   from its binary" : "");
    vec_foreach (variable, &KERNEL(program)->variables) {
        if (is_buffer(*variable))
            print_placement(*variable, &text);
        if ((*variable)->is_parameter && (*variable)->space == PRIVATE) {
            text_printf(&text, "\n   %s = ", (*variable)->name);
            print_value((*variable)->type, (*variable)->initial, &text);
        }
    }
    text_printf(&text, " */");
    print_program(program, &text);
    puts(text_string(&text));
    text_free(&text);
}

/* Without an outcome, as it was generated. */
static void show_seed(const struct plan *plan, uint64_t seed, const struct outcome *outcome)
{
    struct arena arena = {.out_of_memory = plan->out_of_memory};
    struct program *program = program_of(plan, seed, &arena);
    struct failure failure = {plan, seed, {0}};

    if (outcome) {
        failure.outcome = *outcome;
        shrink_program(program, still_fails, &failure);
    }
    show_program(program, arena_printf(&arena, "seed %" PRIu64 " %s", seed, failure.outcome.report));
    arena_free(&arena);
}

static void run_chip(struct hunt *h, uint64_t seed, uint64_t end)
{
    for (; seed < end && !(h->stops && h->failures); seed += h->plan.chips.count) {
        h->progress->seed = seed;

        struct outcome outcome = run_seeds(&h->plan, h->progress, end);
        if (outcome.verdict == PASSED)
            return;
        seed = h->progress->seed;
        h->failures++;
        printf("seed %" PRIu64 " on %s with %s: %s: %s\n", seed, chip_of(&h->plan, seed)->name,
               mode_of(&h->plan, seed), verdict_names[outcome.verdict], outcome.report);
        if (h->shrinks)
            show_seed(&h->plan, seed, &outcome);
    }
}

static void run_all(struct hunt *h)
{
    h->progress = mmap(NULL, sizeof(*h->progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (h->progress == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map memory");
    for (uint64_t seed = h->first; seed < h->end && !(h->stops && h->failures); seed += ROUND) {
        for (unsigned i = 0; i < h->plan.chips.count; i++)
            run_chip(h, seed + i, MIN(seed + ROUND, h->end));
        printf("%u passed, %u failed, %u skipped\n", h->progress->counts[PASSED], h->failures,
               h->progress->counts[SKIPPED]);
    }
}

static uint64_t parse_number(const char *text)
{
    char *end;
    uint64_t number = strtoull(text, &end, 10);

    if (!isdigit((unsigned char)*text) || *end || number > INT64_MAX)
        errx(EXIT_USAGE, "'%s' is not a seed or a count", text);
    return number;
}

static void parse_chips(struct plan *plan, char *names, struct arena *arena)
{
    while (names) {
        const char *name = strsep(&names, ",");

        vec_push(arena, &plan->chips, gen_device_by_name(name));
        if (!vec_last(&plan->chips))
            errx(EXIT_USAGE, "unknown chip '%s'", name);
    }
}

static void parse_arguments(struct hunt *h, int argc, char **argv, struct arena *arena)
{
    const struct option options[] = {{"chips", required_argument, NULL, 'c'},
                                     {"mode", required_argument, NULL, 'm'},
                                     {"platform", required_argument, NULL, 'p'},
                                     {"stop", no_argument, &h->stops, true},
                                     {"shrink", no_argument, &h->shrinks, true},
                                     {"print", no_argument, &h->prints, true},
                                     {0}};
    const char *chips = DEFAULT_CHIPS;
    int option;

    while ((option = getopt_long(argc, argv, "", options, NULL)) >= 0 && option != '?') {
        if (option == 'c')
            chips = optarg;
        else if (option == 'm')
            h->plan.mode = optarg;
        else if (option == 'p')
            h->plan.platform = optarg;
    }
    if (option == '?' || argc == optind || argc > optind + 2) {
        fputs(usage, stderr);
        exit(EXIT_USAGE);
    }
    parse_chips(&h->plan, arena_strdup(arena, chips), arena);
    h->first = parse_number(argv[optind]);
    h->end = h->first + (argv[optind + 1] ? parse_number(argv[optind + 1]) : 1);
}

int main(int argc, char **argv)
{
    static jmp_buf out_of_memory;
    static struct arena arena = {.out_of_memory = &out_of_memory};
    static struct hunt hunt = {.plan = {.platform = "Cruller", .out_of_memory = &out_of_memory}};

    if (setjmp(out_of_memory))
        errx(EXIT_FAILURE, "out of memory");
    parse_arguments(&hunt, argc, argv, &arena);
    if (!hunt.prints) {
        run_all(&hunt);
        return hunt.failures || !hunt.progress->counts[PASSED];
    }
    for (uint64_t seed = hunt.first; seed < hunt.end; seed++)
        show_seed(&hunt.plan, seed, NULL);
    return EXIT_SUCCESS;
}

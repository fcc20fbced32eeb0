/* The hunt for wrong code: see docs/internals/hunting.md. */
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "utests/hunt/plan.h"

enum { SEEDS_PER_REPORT = 1000 };

static const char usage[] =
    "Usage: hunt [OPTION]... FIRST_SEED [COUNT]\n"
    "  --chips A,B,...  These take turns (default: " DEFAULT_CHIPS ")\n"
    "  --mode WORDS     One CRULLER_DEBUG for all programs, where otherwise several take turns\n"
    "  --platform NAME  Part of the name of the OpenCL platform (default: " OWN_PLATFORM ")\n"
    "  --stop           End at the first failure\n"
    "  --shrink         Print each program that fails, made as small as it can be\n"
    "  --print          Print the programs, and run nothing\n";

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

static bool still_fails(const struct program *program, void *data)
{
    struct failure *failure = data;
    struct outcome now = run_as_seed(failure->plan, failure->seed, program);

    if (!is_same_failure(&now, &failure->outcome))
        return false;
    failure->outcome = now;
    return true;
}

/* Without an outcome, as it was generated. */
static void show_seed(const struct plan *plan, uint64_t seed, const struct outcome *outcome)
{
    struct arena arena = {.out_of_memory = plan->out_of_memory};
    struct program *program = program_of(plan, seed, &arena);
    struct failure failure = {plan, seed, {0}};
    struct text text = {0};

    if (outcome) {
        failure.outcome = *outcome;
        shrink_program(program, still_fails, &failure);
    }
    describe_program(program, arena_printf(&arena, "seed %" PRIu64 " %s", seed, failure.outcome.report),
                     &text);
    puts(text_string(&text));
    text_free(&text);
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
    for (uint64_t seed = h->first; seed < h->end && !(h->stops && h->failures); seed += SEEDS_PER_REPORT) {
        for (unsigned i = 0; i < h->plan.chips.count; i++)
            run_chip(h, seed + i, MIN(seed + SEEDS_PER_REPORT, h->end));
        printf("%u passed, %u failed, %u skipped\n", h->progress->counts[PASSED], h->failures,
               h->progress->counts[SKIPPED]);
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
    h->plan.chips = parse_chips(chips, arena);
    h->first = parse_seed(argv[optind]);
    h->end = h->first + (argv[optind + 1] ? parse_seed(argv[optind + 1]) : 1);
}

int main(int argc, char **argv)
{
    static jmp_buf out_of_memory;
    static struct arena arena = {.out_of_memory = &out_of_memory};
    static struct hunt hunt = {.plan = {.platform = OWN_PLATFORM, .out_of_memory = &out_of_memory}};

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

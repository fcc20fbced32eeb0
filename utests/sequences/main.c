/* The hunt for wrong plans: see docs/internals/hunting.md.
 *
 * Consecutive seeds share a pool of kernels, a chip and a setting. One process runs them with planning off,
 * and a second with that setting. */
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/map.h"
#include "utests/hunt/arguments.h"
#include "utests/sequences/calls.h"

enum { SEEDS_PER_POOL = 100, POOLS_PER_REPORT = 50 };

/* An endless loop uses the processor, and a deadlock does not. */
enum { CPU_SECONDS = 10, WALL_SECONDS = 300 };

static const char usage[] =
    "Usage: sequences [OPTION]... FIRST_SEED [COUNT]\n"
    "  --chips A,B,...  These take turns (default: " DEFAULT_CHIPS ")\n"
    "  --stop           End at the first failure\n"
    "  --shrink         Print each sequence that fails, without the commands that it does not need\n"
    "  --print          Print the sequences, and run nothing\n";

static const struct setting {
    const char *planning, *variants; /* An empty one leaves the driver's default. */
} reference = {"off", "off"},
  settings[] = {{"always", "off"}, {"always", ""}, {"always", "always"}, {"", ""}, {"always", "wait"}};

/* The seeds of one pool that are still to be run. The trials share it with their parent. */
struct round {
    uint64_t pool_number, seed, end;
    const struct pool *pool;
    struct sequence *sequences[SEEDS_PER_POOL];
    struct transcript transcripts[SEEDS_PER_POOL];
};

struct hunt {
    chip_list chips;
    int stops, shrinks, prints;
    uint64_t first, end;
    struct round *round;
    unsigned passes, failures;
};

static const struct gen_device *chip_of(const struct hunt *h)
{
    return h->chips.items[h->round->pool_number % h->chips.count];
}

static const struct setting *setting_of(const struct round *round)
{
    return &settings[round->pool_number % ARRAY_SIZE(settings)];
}

static void prepare_trial(const struct hunt *h, const struct setting *setting)
{
    int output = memfd_create("output", 0);

    if (output < 0 || dup2(output, STDOUT_FILENO) < 0)
        err(EXIT_FAILURE, "cannot catch the output of kernels");
    setenv("CRULLER_SIM_DEVICE", chip_of(h)->name, true);
    setenv("CRULLER_SIM_RANGES", "1", true);
    setenv("CRULLER_PLANNING", setting->planning, true);
    setenv("CRULLER_VARIANTS", setting->variants, true);
    build_pool(h->round->pool, "Cruller");
}

static void require_same(const struct sequence *sequence, const struct transcript *found,
                         const struct transcript *wanted)
{
    for (unsigned step = 0; step < sequence->steps.count; step++)
        if (found->digests[step] != wanted->digests[step])
            fail(WRONG_RESULT, "%s step %u differs from that with planning off",
                 step + 1 == sequence->steps.count ? "the output up to" : "the result or status of", step);
}

/* Runs the round from its seed to before `end`. If one fails, the round is left at that. */
static struct outcome run_trial(const struct hunt *h, const struct setting *setting, uint64_t end)
{
    struct round *round = h->round;
    struct outcome outcome = {0};

    if (!start_trial(&outcome))
        return outcome;
    prepare_trial(h, setting);
    for (; round->seed < end; round->seed++) {
        const struct sequence *sequence = round->sequences[round->seed % SEEDS_PER_POOL];
        struct transcript found, *wanted = &round->transcripts[round->seed % SEEDS_PER_POOL];

        setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS}, NULL);
        alarm(WALL_SECONDS);
        run_sequence(sequence, setting == &reference ? wanted : &found);
        if (setting != &reference)
            require_same(sequence, &found, wanted);
    }
    end_trial(PASSED, "");
}

static struct outcome run_alone(const struct hunt *h, uint64_t seed)
{
    h->round->seed = seed;

    struct outcome outcome = run_trial(h, &reference, seed + 1);
    if (outcome.verdict != PASSED)
        return outcome;
    h->round->seed = seed;
    return run_trial(h, setting_of(h->round), seed + 1);
}

static void print_sequence(const struct sequence *sequence, uint64_t seed)
{
    struct text text = {0};

    describe_sequence(sequence, &text);
    printf("// seed %" PRIu64 "\n%s\n", seed, text_string(&text));
    text_free(&text);
}

static bool can_be_skipped(const struct sequence *sequence, const struct step *step)
{
    bool sets_first_contents = step->kind == STEP_COPY && sequence->objects[step->to.object].starts_undefined;

    return step->kind < STEP_MARKER && !step->is_blocking && !sets_first_contents;
}

static void shrink(const struct hunt *h, uint64_t seed, const struct outcome *failure)
{
    struct sequence *sequence = h->round->sequences[seed % SEEDS_PER_POOL];

    for (unsigned i = sequence->steps.count; i--;) {
        struct step *step = &sequence->steps.items[i];

        if (!can_be_skipped(sequence, step))
            continue;
        step->is_skipped = true;
        step->is_skipped = run_alone(h, seed).verdict == failure->verdict;
    }
    print_sequence(sequence, seed);
}

static void report(struct hunt *h, const struct setting *setting, const struct outcome *outcome)
{
    uint64_t seed = h->round->seed;

    h->failures++;
    printf("seed %" PRIu64 " on %s with planning '%s' and variants '%s': %s: %s\n", seed, chip_of(h)->name,
           setting->planning, setting->variants, verdict_names[outcome->verdict], outcome->report);
    if (h->shrinks)
        shrink(h, seed, outcome);
    h->round->seed = seed + 1;
}

/* A failure with planning off ends the round, since the later seeds have nothing to be compared with. */
static void run_round(struct hunt *h)
{
    struct round *round = h->round;
    uint64_t first = round->seed;
    struct outcome outcome = run_trial(h, &reference, round->end);

    if (outcome.verdict != PASSED)
        return report(h, &reference, &outcome);
    for (round->seed = first; round->seed < round->end && !(h->stops && h->failures);) {
        first = round->seed;
        outcome = run_trial(h, setting_of(round), round->end);
        h->passes += round->seed - first;
        if (outcome.verdict != PASSED)
            report(h, setting_of(round), &outcome);
    }
}

static void run_pool(struct hunt *h, uint64_t number, jmp_buf *out_of_memory)
{
    struct arena arena = {.out_of_memory = out_of_memory};
    struct round *round = h->round;

    round->pool_number = number;
    round->seed = MAX(number * SEEDS_PER_POOL, h->first);
    round->end = MIN((number + 1) * SEEDS_PER_POOL, h->end);
    round->pool = generate_pool(&arena, hash_mix(0, number), chip_of(h));
    for (uint64_t seed = round->seed; seed < round->end; seed++) {
        round->sequences[seed % SEEDS_PER_POOL] = generate_sequence(&arena, round->pool, seed);
        if (h->prints)
            print_sequence(round->sequences[seed % SEEDS_PER_POOL], seed);
    }
    if (!h->prints)
        run_round(h);
    if (!h->prints && (round->end == h->end || (number + 1) % POOLS_PER_REPORT == 0))
        printf("%u passed, %u failed\n", h->passes, h->failures);
    arena_free(&arena);
}

static void parse_arguments(struct hunt *h, int argc, char **argv, struct arena *arena)
{
    const struct option options[] = {{"chips", required_argument, NULL, 'c'},
                                     {"stop", no_argument, &h->stops, true},
                                     {"shrink", no_argument, &h->shrinks, true},
                                     {"print", no_argument, &h->prints, true},
                                     {0}};
    const char *chips = DEFAULT_CHIPS;
    int option;

    while ((option = getopt_long(argc, argv, "", options, NULL)) >= 0 && option != '?')
        if (option == 'c')
            chips = optarg;
    if (option == '?' || argc == optind || argc > optind + 2) {
        fputs(usage, stderr);
        exit(EXIT_USAGE);
    }
    h->chips = parse_chips(chips, arena);
    h->first = parse_seed(argv[optind]);
    h->end = h->first + (argv[optind + 1] ? parse_seed(argv[optind + 1]) : 1);
}

int main(int argc, char **argv)
{
    static jmp_buf out_of_memory;
    static struct arena arena = {.out_of_memory = &out_of_memory};
    static struct hunt hunt;

    if (setjmp(out_of_memory))
        errx(EXIT_FAILURE, "out of memory");
    parse_arguments(&hunt, argc, argv, &arena);
    hunt.round = mmap(NULL, sizeof(*hunt.round), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (hunt.round == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map memory");
    for (uint64_t number = hunt.first / SEEDS_PER_POOL;
         number * SEEDS_PER_POOL < hunt.end && !(hunt.stops && hunt.failures); number++)
        run_pool(&hunt, number, &out_of_memory);
    return hunt.failures != 0;
}

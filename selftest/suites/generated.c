/* The generator's programs, against its reference. Case N of `programs` is seed N of the hunt. */
#include <stdlib.h>
#include <time.h>

#include "cli/cli.h"
#include "selftest/cases.h"
#include "selftest/report.h"

enum { PROGRAMS = 600, DRILLS = 600, SHRINKING_SECONDS = 30 };

typedef struct program *generator(struct arena *arena, uint64_t seed, unsigned features);

struct shrinking {
    const char *mode;
    struct outcome outcome;
    time_t deadline;
};

static void try_program(const struct program *program)
{
    struct text report = {0};
    enum verdict verdict = run_program(&gpu, program, &report);

    if (verdict == SKIPPED)
        fail_case(CALL_FAILED, "the driver lacks a feature that the chip has");
    if (verdict != PASSED)
        end_trial(verdict, text_string(&report));
}

static void walk(generator *generate, unsigned count)
{
    for (unsigned seed = 1; seed <= count; seed++) {
        struct text source = {0};

        if (!begin_case(mode_of_seed(seed), "%03u", seed))
            continue;

        const struct program *program = generate(&case_arena, seed, features_of(tested_chip));
        print_program(program, &source);
        note_source(text_string(&source));
        text_free(&source);
        try_program(program);
    }
}

static bool still_fails(const struct program *program, void *data)
{
    struct shrinking *shrinking = data;
    struct outcome now = {0};

    if (time(NULL) > shrinking->deadline)
        return false;
    if (start_trial(&now)) {
        prepare_trial(shrinking->mode);
        try_program(program);
        end_trial(PASSED, "");
    }
    if (!is_same_failure(&now, &shrinking->outcome))
        return false;
    shrinking->outcome = now;
    return true;
}

static void shrink(generator *generate, const char *name, const struct outcome *outcome, struct text *out)
{
    uint64_t seed = strtoull(strchr(name, '/') + 1, NULL, 10);
    struct program *program = generate(&cli_arena, seed, features_of(tested_chip));
    struct shrinking shrinking = {mode_of_seed(seed), *outcome, time(NULL) + SHRINKING_SECONDS};

    shrink_program(program, still_fails, &shrinking);
    describe_program(program,
                     arena_printf(&cli_arena, "%s\n   CRULLER_DEBUG=%s", impersonal(shrinking.outcome.report),
                                  shrinking.mode),
                     out);
}

static void walk_programs(void)
{
    walk(generate_program, PROGRAMS);
}

static void walk_drills(void)
{
    walk(generate_drill, DRILLS);
}

static void shrink_whole_program(const char *name, const struct outcome *outcome, struct text *out)
{
    shrink(generate_program, name, outcome, out);
}

static void shrink_drill(const char *name, const struct outcome *outcome, struct text *out)
{
    shrink(generate_drill, name, outcome, out);
}

const struct suite operations_suite = {"operations", walk_drills, shrink_drill};
const struct suite programs_suite = {"programs", walk_programs, shrink_whole_program};

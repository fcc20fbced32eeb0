/* The generator's programs, against its reference. */
#include <time.h>

#include "selftest/harness/arrays.h"
#include "selftest/harness/report.h"

enum { PROGRAMS = 500, DRILLS = 150, SHRINKING_SECONDS = 30 };

struct recipe {
    const char *name;
    uint64_t seed;
    enum { PROGRAM, DRILL, TABLE, CONVERSIONS } kind;
    enum operation operation;
    const struct type *type;
};

struct shrinking {
    const char *name, *mode;
    struct outcome outcome;
    time_t deadline;
    struct text *out;
};

/* While it is set, a walk shrinks that case, and runs no other. */
static struct shrinking *wanted;

static struct program *generate(const struct recipe *recipe, struct arena *arena)
{
    unsigned features = features_of(host.chip);

    switch (recipe->kind) {
    case PROGRAM:
        return generate_program(arena, recipe->seed, features);
    case DRILL:
        return generate_drill(arena, recipe->seed, features);
    case TABLE:
        return generate_table(arena, recipe->operation, recipe->type, features);
    default:
        return generate_conversions(arena, recipe->type, features);
    }
}

static void try_program(const struct program *program)
{
    struct text report = {0};
    enum verdict verdict = run_program(&gpu, program, &report);

    if (verdict == SKIPPED)
        fail_case(CALL_FAILED, "the driver lacks a feature that the chip has");
    if (verdict != PASSED)
        end_trial(verdict, text_string(&report));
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

static void shrink_recipe(const struct recipe *recipe, struct shrinking *shrinking)
{
    struct program *program = generate(recipe, host.arena);

    shrinking->mode = mode_of_seed(recipe->seed);
    shrink_program(program, still_fails, shrinking);

    const char *title = arena_printf(host.arena, "%s\n   CRULLER_DEBUG=%s",
                                     impersonal(shrinking->outcome.report), shrinking->mode);
    describe_program(program, title, shrinking->out);
}

static void run_recipe(const struct recipe *recipe)
{
    const struct program *program = generate(recipe, &case_arena);
    struct text source = {0};

    print_program(program, &source);
    note_source(text_string(&source));
    text_free(&source);
    try_program(program);
}

static void visit(struct recipe recipe)
{
    if (wanted && strcmp(recipe.name, wanted->name) == 0)
        shrink_recipe(&recipe, wanted);
    else if (!wanted && begin_case(mode_of_seed(recipe.seed), "%s", recipe.name))
        run_recipe(&recipe);
}

static void walk_programs(void)
{
    for (unsigned seed = 1; seed <= PROGRAMS; seed++)
        visit((struct recipe){arena_printf(host.arena, "%03u", seed), seed, .kind = PROGRAM});
}

/* Halves have no correctly rounded root or quotient to compare with. */
static bool has_table(enum operation operation, const struct type *type)
{
    if (type->kind == REAL && type->bits == 16 && (operation == OP_DIV || operation == OP_SQRT))
        return false;
    return (operation >= OP_EQUAL && operation <= OP_AT_LEAST) || takes_type(operation, type);
}

static void walk_operations(void)
{
    const struct type *type;
    unsigned seed = 0;

    for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
        foreach_scalar (type) {
            if (has_table(operation, type))
                visit(
                    (struct recipe){arena_printf(host.arena, "%s/%s", operations[operation].name, type->name),
                                    ++seed, TABLE, operation, type});
        }
    }
    foreach_scalar (type)
        visit((struct recipe){arena_printf(host.arena, "CONVERT/%s", type->name), ++seed, CONVERSIONS,
                              .type = type});
    for (seed = 1; seed <= DRILLS; seed++)
        visit((struct recipe){arena_printf(host.arena, "random/%03u", seed), PROGRAMS + seed, .kind = DRILL});
}

static void shrink(const struct suite *suite, const char *name, const struct outcome *outcome,
                   struct text *out)
{
    struct shrinking shrinking = {strchr(name, '/') + 1, NULL, *outcome, time(NULL) + SHRINKING_SECONDS, out};

    wanted = &shrinking;
    suite->walk();
    wanted = NULL;
}

const struct suite operations_suite = {"operations", walk_operations, shrink};
const struct suite programs_suite = {"programs", walk_programs, shrink};

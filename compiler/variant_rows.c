/* Tries one row to a lane, and then twice as many for as long as that gains. */
#include "compiler/variant_rows.h"

#include <math.h>

#include "ir/variants/stack_rows.h"

#define ROWS_MUST_GAIN 1.05F

enum { MAX_ROWS = 8, MAX_INSTRUCTIONS = 8192, ROWS_FOR_TESTS = 4 };

static bool may_stack(const struct attempt *a)
{
    struct ir_survey survey = ir_survey(vec_last(&a->stored->functions));

    return is_offered(a, CRULLER_GUARD_OWN_GROUPS) && is_offered(a, CRULLER_GUARD_ROWS) &&
           !a->stored->width && a->stored->functions.count == 1 && survey.uses_later_axes &&
           !survey.image_reads && !survey.may_assume_lockstep && !survey.may_spin;
}

/* `c->unit` stays NULL if that many cannot be stacked. */
static bool stack(const struct attempt *a, const struct candidate *one_row, unsigned rows,
                  struct candidate *c)
{
    struct ir_unit *unit = ir_copy_unit(one_row->unit);

    *c = (struct candidate){0};
    if (rows > 1 && !ir_stack_rows(unit, rows))
        return true;
    *c = with_guards_of(one_row, unit);
    if (rows > 1) {
        const struct ir_facts launch = launch_of(a, unit);

        take_property(a, c, CRULLER_GUARD_OWN_GROUPS);
        ir_note_launch_size(&launch);
        if (!clean_candidate(a, c))
            return false;
    }
    choose_lanes(unit);
    return true;
}

bool prepare_any_stack(const struct attempt *a, struct candidate *c)
{
    struct candidate one_row = {0};

    if (!may_stack(a))
        return true;
    one_row.unit = ir_copy_unit(a->stored);
    take_all_guards(a, &one_row);
    if (!apply_guards(a, &one_row))
        return false;
    for (unsigned rows = ROWS_FOR_TESTS; rows > 1 && !c->unit; rows /= 2)
        if (!stack(a, &one_row, rows, c))
            return false;
    return true;
}

static bool specialise_one_row(const struct attempt *a, struct candidate *c)
{
    const struct ir_facts launch = launch_of(a, c->unit);

    ir_pick_numbers(&launch, IR_FOR_GROUPS, &c->guards);
    take_property(a, c, CRULLER_GUARD_NO_INNER_POINTERS);
    take_property(a, c, CRULLER_GUARD_DISTINCT_BUFFERS);
    take_property(a, c, CRULLER_GUARD_ROWS);
    return apply_guards(a, c);
}

enum cruller_status compile_best_stack(const struct attempt *a, float clocks_to_beat, struct candidate *c)
{
    struct candidate one_row = {0}, next;

    *c = (struct candidate){.clocks = clocks_to_beat};

    /* A group takes longer with fewer threads, and one that is long already could reach i915's time limit. */
    if (!may_stack(a) || a->kernel->loops_depend_on_data)
        return CRULLER_NO_GAIN;
    one_row.unit = ir_copy_unit(a->stored);
    if (!specialise_one_row(a, &one_row))
        return CRULLER_BAD_PROGRAM;

    float latest_clocks = INFINITY;
    unsigned instructions = ir_survey(vec_last(&one_row.unit->functions)).instructions;
    for (unsigned rows = 1; rows <= MAX_ROWS && rows * instructions <= MAX_INSTRUCTIONS; rows *= 2) {
        if (!stack(a, &one_row, rows, &next))
            return CRULLER_BAD_PROGRAM;
        if (!next.unit)
            continue;

        enum cruller_status status = compile_for_launch(a, &next, 0, false);
        if (status == CRULLER_BAD_PROGRAM)
            return status;
        if (status != CRULLER_OK || next.clocks > latest_clocks)
            break;
        latest_clocks = next.clocks;
        if (ROWS_MUST_GAIN * next.clocks < c->clocks)
            *c = next;
    }
    return c->unit ? CRULLER_OK : CRULLER_NO_GAIN;
}

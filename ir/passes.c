#include "ir/passes.h"

#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/trip_counts.h"

struct pass {
    const char *name;
    void (*run)(struct ir_function *function);
    void (*run_in_unit)(const struct ir_unit *unit, struct ir_function *function);
};

#define PASS(name) {"ir." #name, ir_##name, NULL}

static const struct pass cleaning[] = {
    PASS(make_reducible),
    PASS(simplify),
    {"ir.lower_first_lanes", NULL, ir_lower_first_lanes},
    PASS(remove_dead_code),
    PASS(narrow), /* Before 64-bit products are taken apart. */
    PASS(lower_arithmetic),
    PASS(simplify_flow),
    PASS(simplify),
    PASS(remove_dead_code),
    PASS(narrow),
    PASS(simplify_flow),
    PASS(simplify),
    PASS(remove_dead_code),
    PASS(unroll_wholly),
    {0},
};

/* These run for each of a kernel's codes. */
static const struct pass tuning[] = {
    PASS(global_code_motion), /* The next passes go by where values are made. */
    PASS(move_accesses),
    PASS(reassociate),
    PASS(share_divisors),
    PASS(remove_dead_code),
    PASS(unroll),
    PASS(simplify),
    PASS(share_addresses),
    PASS(simplify),

    PASS(remove_dead_code),
    {"ir.lower_far_fields", NULL, ir_lower_far_fields},
    PASS(merge_accesses),
    PASS(load_early), /* Not before: loads that may be out of bounds must not merge with valid ones. */
    PASS(split_wide),
    PASS(simplify_flow),
    PASS(simplify),
    PASS(remove_dead_code),
    {"ir.choose_sampler_loads", NULL, ir_choose_sampler_loads},
    PASS(narrow_to_16_bits),
    PASS(remove_dead_code),
    PASS(fuse),
    PASS(remove_dead_code),
    PASS(global_code_motion),
    PASS(lower_bools), /* After the last pass that could undo it. */
    PASS(remove_dead_code),
    PASS(analyse_divergence),
    PASS(combine_atomics),
    PASS(raise_reducers),
    PASS(limit_hoisted_scalars),
    {0},
};

static bool run_passes(struct ir_unit *unit, const struct pass *passes, bool validate, struct text *log)
{
    vec_foreach (function, &unit->functions) {
        (*function)->device = unit->device;
        (*function)->scratch = unit->scratch ?: unit->arena;
        for (const struct pass *pass = passes; pass->name; pass++) {
            if (pass->run)
                pass->run(*function);
            else
                pass->run_in_unit(unit, *function);
            if (unit->scratch)
                arena_clear(unit->scratch);
            if (trace_step(unit->trace, pass->name))
                ir_print(*function, &unit->trace->listing);
            if (validate && !ir_validate(*function, log))
                return log_error(log, "the pass %s left invalid Gen IR", pass->name);
        }
    }
    return true;
}

bool ir_optimise(struct ir_unit *unit, bool validate, struct text *log)
{
    ir_mark_invariant_loads(unit);
    if (!run_passes(unit, cleaning, validate, log))
        return false;
    vec_foreach (function, &unit->functions)
        unit->kernel->loops_depend_on_data |= ir_loops_depend_on_data(*function);
    ir_presume(unit);
    trace_step(unit->trace, "ir.presume");
    return run_passes(unit, tuning, validate, log) &&
           (!unit->faster || run_passes(unit->faster, tuning, validate, log));
}

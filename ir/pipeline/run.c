/* A function remembers which states hold of it. Before a pass, the runner establishes those that the pass
 * needs and that are missing; so a clean-up or an analysis runs only after something has changed. */
#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/analysis/trip_counts.h"
#include "ir/lower/frame.h"
#include "ir/pipeline/claims.h"
#include "ir/pipeline/pipeline.h"
#include "support/debug_words.h"

enum { ANY = 0, ALL_STATES = IR_CLEAN | IR_FINAL };
enum kind { REQUIRED, OPTIONAL };

struct pass {
    const char *name;
    bool (*run)(struct ir_function *function);
    enum kind kind;
    unsigned works_on;         /* enum ir_class */
    unsigned needs, preserves; /* enum ir_state */
};

enum pass_id {
#define X(name, ...) PASS_##name,
    IR_ALL_PASSES(X)
#undef X
        PASS_COUNT
};

static const struct pass passes[PASS_COUNT] = {
#define X(name, ...) {"ir." #name, ir_##name, __VA_ARGS__},
    IR_ALL_PASSES(X)
#undef X
};

static bool order_blocks(struct ir_function *function)
{
    ir_order_blocks(function);
    return true;
}

static bool estimate_divergence(struct ir_function *function)
{
    ir_estimate_divergence(function);
    return false;
}

static bool analyse_divergence(struct ir_function *function)
{
    ir_analyse_divergence(function);
    return true;
}

/* The passes that establish a state. Each preserves what those before it establish. */
static const struct supplier {
    unsigned states;
    struct pass pass;
} suppliers[] = {
    {IR_ORDER, {"ir.order_blocks", order_blocks, .preserves = 0}},
    {IR_SIMPLE, {"ir.simplify", ir_simplify, .preserves = IR_ORDER}},
    {IR_USES, {"ir.remove_dead_code", ir_remove_dead_code, .preserves = ALL_STATES}},
    {IR_DIVERGENCE | IR_ESTIMATE, {"ir.analyse_divergence", analyse_divergence, .preserves = IR_CLEAN}},
    {IR_ESTIMATE, {"ir.estimate_divergence", estimate_divergence, .preserves = ALL_STATES}},
};

struct stage {
    const uint8_t *passes; /* enum pass_id, up to PASS_COUNT. */
    unsigned leaves;       /* enum ir_state */
};

#define ROW(name, ...) PASS_##name,
static const struct stage cleaning = {(const uint8_t[]){IR_CLEANING_PASSES(ROW, ROW) PASS_COUNT}, IR_CLEAN};
static const struct stage finishing = {(const uint8_t[]){PASS_COUNT}, IR_CLEAN};
static const struct stage settling = {(const uint8_t[]){IR_SETTLING_PASSES(ROW, ROW) PASS_COUNT}, IR_CLEAN};
static const struct stage tuning = {(const uint8_t[]){IR_TUNING_PASSES(ROW, ROW) PASS_COUNT}, IR_FINAL};
static const struct stage reloading = {(const uint8_t[]){IR_RELOADING_PASSES(ROW, ROW) PASS_COUNT}, IR_FINAL};
static const struct stage pressure = {(const uint8_t[]){IR_PRESSURE_PASSES(ROW, ROW) PASS_COUNT}, IR_FINAL};

struct runner {
    const struct ir_unit *unit;
    struct ir_function *function;
    const struct debug_options *debug;
    struct text *log;
    bool is_up_to_date[PASS_COUNT]; /* No other pass has made progress since it ran. */
    bool has_changed, has_failed;
};

static void fail(struct runner *r, const struct pass *pass, const char *fault)
{
    log_error(r->log, "the pass %s %s", pass->name, fault);
    r->has_failed = true;
}

/* Returns whether it made progress. */
static bool run(struct runner *r, const struct pass *pass)
{
    struct ir_function *function = r->function;
    uint64_t fingerprint = r->debug->validate ? ir_fingerprint(function) : 0;
    bool progress = pass->run(function);

    if (progress)
        function->valid &= pass->preserves;
    else if (r->debug->validate && ir_fingerprint(function) != fingerprint)
        fail(r, pass, "changed Gen IR, but reported no progress");
    if (r->unit->scratch)
        arena_clear(r->unit->scratch);
    return progress;
}

static void finish_step(struct runner *r, const struct pass *pass)
{
    if (trace_step(r->unit->trace, pass->name))
        ir_print(r->function, &r->unit->trace->listing);
    if (!r->debug->validate)
        return;
    if (!ir_validate(r->function, r->log))
        fail(r, pass, "left invalid Gen IR");
    else if (r->function->valid & IR_USES && !ir_uses_are_counted(r->function))
        fail(r, pass, "did not preserve the use counts");
}

static void supply(struct runner *r, unsigned needs)
{
    for (size_t i = 0; i < ARRAY_SIZE(suppliers) && !r->has_failed; i++) {
        const struct supplier *supplier = &suppliers[i];

        if ((needs & supplier->states) != supplier->states ||
            (r->function->valid & supplier->states) == supplier->states)
            continue;
        run(r, &supplier->pass);
        r->function->valid |= supplier->states;
        finish_step(r, &supplier->pass);
    }
}

static bool has_work(const struct runner *r, enum pass_id id)
{
    const struct pass *pass = &passes[id];

    if (pass->kind == OPTIONAL && debug_skips(r->debug->words, pass->name))
        return false;
    return !r->is_up_to_date[id] && (pass->works_on == ANY || pass->works_on & r->function->classes);
}

static void run_row(struct runner *r, enum pass_id id)
{
    const struct pass *pass = &passes[id];

    if (has_work(r, id)) {
        supply(r, pass->needs);
        if (!r->has_failed && run(r, pass)) {
            memset(r->is_up_to_date, false, sizeof(r->is_up_to_date));
            r->has_changed = true;
        }
        r->is_up_to_date[id] = true;
    }
    /* At once, since blocks that a pass has dropped are not valid Gen IR. */
    if (!(r->function->valid & IR_ORDER)) {
        ir_order_blocks(r->function);
        r->function->valid = IR_ORDER;
    }
    if (!r->has_failed)
        finish_step(r, pass);
}

static enum ir_result run_stage(struct ir_unit *unit, const struct stage *stage,
                                const struct debug_options *debug, struct text *log)
{
    enum ir_result result = IR_UNCHANGED;

    vec_foreach (function, &unit->functions) {
        struct runner r = {.unit = unit, .function = *function, .debug = debug, .log = log};

        r.function->unit = unit;
        r.function->device = unit->device;
        r.function->scratch = unit->scratch ?: unit->arena;
        for (const uint8_t *id = stage->passes; *id != PASS_COUNT && !r.has_failed; id++)
            run_row(&r, *id);
        supply(&r, stage->leaves);
        if (r.has_failed)
            return IR_FAULTY;
        if (r.has_changed)
            result = IR_CHANGED;
    }
    return result;
}

/* Later passes change the sources of sums in place. */
static void end_cleaning(struct ir_function *function)
{
    function->is_being_cleaned = false;
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            inst->no_wrap = false;
    }
}

bool ir_clean(struct ir_unit *unit, const struct debug_options *debug, struct text *log)
{
    ir_mark_invariant_loads(unit);
    vec_foreach (function, &unit->functions) {
        (*function)->valid = 0;
        (*function)->is_being_cleaned = true;
        ir_remove_dead_code(*function); /* The first rewrites go by use counts. */
    }
    if (run_stage(unit, &cleaning, debug, log) == IR_FAULTY)
        return false;
    unit->footprint_arena = NULL;
    ir_lay_out_frame(unit);
    if (run_stage(unit, &finishing, debug, log) == IR_FAULTY)
        return false;
    vec_foreach (function, &unit->functions)
        end_cleaning(*function);
    vec_foreach (function, &unit->functions)
        unit->kernel->loops_depend_on_data |= ir_loops_depend_on_data(*function);
    return true;
}

static bool may_round_otherwise(const struct ir_function *function)
{
    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            if ((inst->op == IR_FADD && inst->flags & IR_CONTRACT) ||
                ((inst->op == IR_FADD || inst->op == IR_FMUL) && inst->flags & IR_RELAXED))
                return true;
    }
    return false;
}

bool ir_settle_floats(struct ir_unit *unit, const struct debug_options *debug, struct text *log)
{
    bool has_work = false;

    vec_foreach (function, &unit->functions) {
        (*function)->valid &= IR_CLEAN;
        has_work |= may_round_otherwise(*function);
    }
    if (has_work && run_stage(unit, &settling, debug, log) == IR_FAULTY)
        return false;
    vec_foreach (function, &unit->functions)
        (*function)->floats_are_settled = true;
    return true;
}

bool ir_tune(struct ir_unit *unit, const struct debug_options *debug, struct text *log)
{
    /* Divergence depends on what the variant assumes. */
    vec_foreach (function, &unit->functions)
        (*function)->valid &= IR_CLEAN;
    return run_stage(unit, &tuning, debug, log) != IR_FAULTY;
}

enum ir_result ir_reload(struct ir_unit *unit, const struct debug_options *debug, struct text *log)
{
    return run_stage(unit, &reloading, debug, log);
}

enum ir_result ir_relieve_pressure(struct ir_unit *unit, const struct debug_options *debug, struct text *log)
{
    return run_stage(unit, &pressure, debug, log);
}

static const struct pass *find_pass(struct debug_word name)
{
    size_t prefix = strlen("ir.");

    for (size_t i = 0; i < PASS_COUNT; i++)
        if (debug_word_is(name, passes[i].name + prefix))
            return &passes[i];
    for (size_t i = 0; i < ARRAY_SIZE(suppliers); i++)
        if (debug_word_is(name, suppliers[i].pass.name + prefix))
            return &suppliers[i].pass;
    return NULL;
}

bool ir_check_skipped(const struct debug_options *debug, struct text *log)
{
    const char *words = debug->words;

    for (struct debug_word name; debug_next_word(&words, "skip=ir.", &name);) {
        const struct pass *pass = find_pass(name);

        if (!pass)
            return log_error(log, "CRULLER_DEBUG: there is no pass 'ir.%.*s'", name.length, name.text);
        if (pass->kind == REQUIRED)
            return log_error(log, "CRULLER_DEBUG: the pass '%s' is required, and cannot be skipped",
                             pass->name);
    }
    return true;
}

/* The runner of passes. */
#include "ir/pipeline/pipeline.h"

#include "ir/pipeline/claims.h"
#include "utests/ir/expect.h"

#define PRODUCT_AND_SUM VALUES "%a = fmul.32 %x, %y contract; %r = fadd.32 %a, %i contract" KEEP_32

/* `trace` gets the code after each run of its step. */
static struct ir_function *cleaned_and_tuned(const char *source, const char *debug_words, struct trace *trace)
{
    struct ir_unit *unit = parse_unit(source);
    struct debug_options debug = debug_options_parse(debug_words);
    struct text log = {0};

    unit->trace = trace;
    ck_assert_msg(ir_clean(unit, &debug, &log) && ir_settle_floats(unit, &debug, &log) &&
                      ir_tune(unit, &debug, &log),
                  "%s", text_string(&log));
    return unit->functions.items[0];
}

static unsigned runs_of(const char *step, const char *source)
{
    struct trace trace = {.print_after = step};
    unsigned count = 0;

    cleaned_and_tuned(source, "validate", &trace);
    for (const char *text = text_string(&trace.listing); (text = strstr(text, "function ")); text++)
        count++;
    text_free(&trace.listing);
    return count;
}

TEST(a_clean_up_runs_again_only_after_progress)
{
    ck_assert_uint_eq(runs_of("ir.simplify", VALUES "%r = xor.32 %x, %i" KEEP_32), 1);
    ck_assert_uint_eq(runs_of("ir.remove_dead_code", VALUES "%r = xor.32 %x, %i" KEEP_32), 1);
    ck_assert_uint_eq(runs_of("ir.simplify", VALUES "%r = udiv.32 %i, 7:32" KEEP_32), 2);
    ck_assert_uint_eq(runs_of("ir.remove_dead_code", VALUES "%r = udiv.32 %i, 7:32" KEEP_32), 2);
}

TEST(a_word_skips_the_pass_that_it_names)
{
    ck_assert_uint_eq(
        count_ops(cleaned_and_tuned(PRODUCT_AND_SUM, "validate,skip=ir.fuse", NULL), IR_FMA, IR_B32), 0);
    ck_assert_uint_eq(count_ops(cleaned_and_tuned(PRODUCT_AND_SUM, "skip=ir.unroll", NULL), IR_FMA, IR_B32),
                      1);
}

static const char *refusal(const char *debug_words)
{
    struct debug_options debug = debug_options_parse(debug_words);
    struct text log = {0};
    bool is_accepted = ir_check_skipped(&debug, &log);
    const char *message = arena_strdup(test_arena(), text_string(&log));

    ck_assert_int_eq(is_accepted, !log.length);
    text_free(&log);
    return message;
}

TEST(only_an_optional_pass_can_be_skipped)
{
    ck_assert_str_eq(refusal("spill,skip=ir.unroll,skip=ir.unroll_wholly"), "");
    ck_assert_ptr_nonnull(
        strstr(refusal("skip=ir.fuse,skip=ir.lower_bools"), "'ir.lower_bools' is required"));
    ck_assert_ptr_nonnull(strstr(refusal("skip=ir.simplify"), "'ir.simplify' is required"));
    ck_assert_ptr_nonnull(strstr(refusal("skip=ir.fus,validate"), "no pass 'ir.fus'"));
}

TEST(a_change_shows_in_the_fingerprint_and_the_use_counts)
{
    struct ir_function *function = parse_ir(PRODUCT_AND_SUM);
    uint64_t fingerprint = ir_fingerprint(function);

    ck_assert(ir_uses_are_counted(function));
    ck_assert(ir_fuse(function));
    ck_assert_uint_ne(ir_fingerprint(function), fingerprint);
    ck_assert(!ir_uses_are_counted(function));
}

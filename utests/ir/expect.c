#include "utests/ir/expect.h"

#include <stdlib.h>

#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"
#include "ir/pipeline/claims.h"
#include "ir/pipeline/pipeline.h"

static struct arena arena;

__attribute__((destructor)) static void free_arena(void)
{
    arena_free(&arena);
}

struct arena *test_arena(void)
{
    return &arena;
}

struct ir_function *try_to_parse_ir(const char *source, struct text *log)
{
    char *lines = arena_strdup(&arena, source);

    for (char *c = lines; (c = strchr(c, ';'));)
        *c = '\n';
    return ir_parse(&arena, lines, log);
}

struct ir_function *parse_ir(const char *source)
{
    struct text log = {0};
    struct ir_function *function = try_to_parse_ir(source, &log);

    ck_assert_msg(function, "%s", text_string(&log));
    function->device = gen_device_by_name(NULL);
    ir_order_blocks(function);
    ir_remove_dead_code(function);
    return function;
}

struct ir_unit *parse_unit(const char *source)
{
    struct ir_unit *unit = arena_new(&arena, struct ir_unit);

    *unit = (struct ir_unit){.arena = &arena, .kernel = arena_new(&arena, struct cruller_kernel)};
    unit->kernel->name = "test";
    unit->device = gen_device_by_name(NULL);
    vec_push(&arena, &unit->functions, parse_ir(source));
    return unit;
}

struct ir_unit *optimised_unit(const char *source)
{
    struct ir_unit *unit = parse_unit(source);
    struct debug_options debug = {.validate = true};
    struct text log = {0};

    ck_assert_msg(ir_clean(unit, &debug, &log) && ir_settle_floats(unit, &debug, &log) &&
                      ir_tune(unit, &debug, &log),
                  "%s", text_string(&log));
    return unit;
}

const char *print_ir(struct ir_function *function)
{
    struct text text = {0};
    uint32_t id = 0;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block) {
            inst->id = inst->op == IR_CONST ? inst->id : id++;
            inst->divergent = false;
        }
    }
    ir_print(function, &text);

    const char *copy = arena_strdup(&arena, text_string(&text));
    text_free(&text);
    return copy;
}

bool run_pass(bool (*pass)(struct ir_function *), struct ir_function *function)
{
    ir_estimate_divergence(function);

    uint64_t fingerprint = ir_fingerprint(function);
    bool progress = pass(function);
    ck_assert(progress || ir_fingerprint(function) == fingerprint);
    ir_order_blocks(function);
    return progress;
}

void expect_ir(bool (*pass)(struct ir_function *), const char *source, const char *expected)
{
    struct ir_function *function = parse_ir(source);
    struct text log = {0};

    run_pass(pass, function);
    ck_assert_msg(ir_validate(function, &log), "%s", text_string(&log));
    ir_remove_dead_code(function);

    const char *got = print_ir(function);
    ck_assert_str_eq(got, print_ir(parse_ir(expected)));
}

unsigned count_ops(const struct ir_function *function, enum ir_op op, enum ir_type type)
{
    unsigned count = 0;

    ir_foreach_block (block, function) {
        ir_foreach_inst (inst, block)
            count += inst->op == op && inst->type == type;
    }
    return count;
}

#include "ir/passes.h"

#include "ir/analysis/divergence.h"
#include "ir/analysis/order.h"

#define PASS(name) {"ir." #name, ir_##name}

static const struct {
    const char *name;
    void (*run)(struct ir_function *function);
} pipeline[] = {
    PASS(order_blocks),
    PASS(simplify),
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
    PASS(move_code), /* The next passes go by where values are made. */
    PASS(regroup),
    PASS(remove_dead_code),
    PASS(unroll),
    PASS(simplify),
    PASS(share_addresses),
    PASS(simplify),
    PASS(merge_accesses),
    PASS(simplify_flow),
    PASS(simplify),
    PASS(remove_dead_code),
    PASS(fuse),
    PASS(remove_dead_code),
    PASS(move_code),
    PASS(lower_bools), /* After the last pass that could undo it. */
    PASS(remove_dead_code),
    PASS(analyse_divergence),
};

bool ir_optimise(struct ir_unit *unit, bool validate, struct text *log)
{
    vec_foreach (function, &unit->functions) {
        for (size_t i = 0; i < ARRAY_SIZE(pipeline); i++) {
            pipeline[i].run(*function);
            if (trace_step(unit->trace, pipeline[i].name))
                ir_print(*function, &unit->trace->listing);
            if (validate && !ir_validate(*function, log))
                return log_error(log, "the pass %s left invalid Gen IR", pipeline[i].name);
        }
    }
    return true;
}

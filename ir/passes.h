/* The passes over Gen IR, in their order. A row declares `bool ir_NAME(struct ir_function *)`, which returns
 * whether it changed anything.
 *
 * The runner gives a pass what it needs, so no row is a clean-up. If the pass made progress, only what it
 * preserves still holds afterwards. A pass does not run on a function that has none of the classes that it
 * works on. AGAIN runs an earlier row once more, if anything has changed since. */
#pragma once

#include "ir/ir.h"

/* What may hold of a function. */
enum ir_state {
    IR_ORDER = 1 << 0,    /* ir_order_blocks: the order of blocks, dominators and loops. */
    IR_SIMPLE = 1 << 1,   /* ir_simplify: no local rewrite applies, and equal values are shared. */
    IR_USES = 1 << 2,     /* ir_remove_dead_code: no dead code, resolved sources, and use counts. */
    IR_ESTIMATE = 1 << 3, /* ir_estimate_divergence. */
    IR_DIVERGENCE =
        1 << 4, /* ir_analyse_divergence, which includes the estimate. Bools must have been lowered. */

    IR_CLEAN = IR_ORDER | IR_SIMPLE | IR_USES,
    IR_FINAL = IR_ORDER | IR_USES | IR_ESTIMATE | IR_DIVERGENCE, /* As selection needs it. */
};

bool ir_simplify(struct ir_function *function);
bool ir_remove_dead_code(struct ir_function *function);

/* clang-format off */
/*       name                   kind      works on       needs                             preserves */
#define IR_CLEANING_PASSES(PASS, AGAIN)                                                                            \
    PASS(make_reducible,        REQUIRED, ANY,           0,                                0)                      \
    PASS(narrow,                OPTIONAL, ANY,           IR_CLEAN,                         IR_ORDER)               \
    /* Before a loop's test is flattened into those of its body. */                                                \
    PASS(rotate_loops,          OPTIONAL, ANY,           IR_CLEAN,                         IR_ORDER)               \
    PASS(simplify_flow,         OPTIONAL, ANY,           IR_CLEAN | IR_ESTIMATE,           0)                      \
    AGAIN(narrow)                                                                                                  \
    PASS(fold_local_ids,        OPTIONAL, ANY,           IR_CLEAN,                         IR_ORDER)               \
    PASS(hoist_invariants,      OPTIONAL, ANY,           IR_CLEAN,                         IR_CLEAN & ~IR_SIMPLE)  \
    PASS(hint_group_loops,      OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_CLEAN | IR_ESTIMATE) \
    PASS(unroll_wholly,         OPTIONAL, ANY,           IR_CLEAN | IR_ESTIMATE,           IR_CLEAN)               \
    AGAIN(fold_local_ids)                                                                                          \
    PASS(promote_private,       OPTIONAL, IR_PRIVATE,    IR_CLEAN,                         IR_ORDER)               \
    PASS(thread_branches,       OPTIONAL, ANY,           IR_CLEAN,                         0)                      \
    /* A bound or an index may have been in an array. */                                                           \
    AGAIN(simplify_flow)                                                                                           \
    AGAIN(unroll_wholly)                                                                                           \
    PASS(unroll_as_hinted,      OPTIONAL, ANY,           IR_CLEAN | IR_ESTIMATE,           IR_CLEAN)               \
    PASS(select_elements,       OPTIONAL, IR_PRIVATE,    IR_CLEAN,                         IR_ORDER)               \
    AGAIN(promote_private)                                                                                         \
    PASS(remove_dead_flow,      OPTIONAL, ANY,           IR_CLEAN,                         0)                      \
    PASS(resolve_buffers,       OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_ORDER)               \
    PASS(merge_row_loads,       OPTIONAL, IR_CROSS_LANE, IR_CLEAN,                         IR_ORDER)               \
    PASS(lower_first_lanes,     REQUIRED, IR_CROSS_LANE, IR_CLEAN | IR_ESTIMATE,           IR_ORDER)               \
    PASS(equate_addresses,      OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_ORDER)               \
    PASS(shuffle_local_rows,    OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_ORDER)               \
    PASS(forward_local_memory,  OPTIONAL, IR_ACCESS,     IR_CLEAN,                         0)                      \
    PASS(forward_accesses,      OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_ORDER)               \
    AGAIN(narrow)                                                                                                  \
    PASS(merge_accesses,        OPTIONAL, IR_ACCESS,     IR_CLEAN,                         IR_ORDER)               \
    /* While a division is still one. */                                                                           \
    PASS(find_footprint,        REQUIRED, ANY,           IR_CLEAN,                         IR_CLEAN)               \
    /* Last, since unrolling makes constants of divisors. */                                                       \
    PASS(lower_arithmetic,      REQUIRED, ANY,           IR_ORDER | IR_SIMPLE,             IR_ORDER)               \
    AGAIN(narrow)                                                                                                  \
    AGAIN(simplify_flow)                                                                                           \
    /* Before any pass that sinks code. */                                                                         \
    PASS(pin_shuffled,          REQUIRED, IR_CROSS_LANE, IR_CLEAN | IR_ESTIMATE,           IR_ORDER | IR_SIMPLE)

/* All that may round otherwise than the source does, for the last time. */
#define IR_SETTLING_PASSES(PASS, AGAIN)                                                                            \
    AGAIN(global_code_motion)                                                                                      \
    AGAIN(reassociate)                                                                                             \
    PASS(fuse,                  OPTIONAL, IR_FLOAT,      IR_CLEAN,                         IR_ORDER | IR_SIMPLE)

/* For each variant of a kernel. */
#define IR_TUNING_PASSES(PASS, AGAIN)                                                                              \
    /* The next passes go by where values are made. */                                                             \
    PASS(global_code_motion,    OPTIONAL, ANY,           IR_CLEAN,                         IR_CLEAN)               \
    PASS(move_accesses,         OPTIONAL, IR_ACCESS,     IR_ORDER | IR_USES,               0)                      \
    AGAIN(global_code_motion)                                                                                      \
    PASS(reassociate,           OPTIONAL, ANY,           IR_ORDER | IR_USES | IR_ESTIMATE, IR_ORDER | IR_ESTIMATE) \
    PASS(chain_majorities,      OPTIONAL, IR_LOGIC,      IR_ORDER | IR_USES | IR_ESTIMATE, IR_ORDER)               \
    PASS(share_divisors,        OPTIONAL, IR_DIVISION,   IR_ORDER | IR_ESTIMATE,           IR_ORDER | IR_ESTIMATE) \
    PASS(unroll,                OPTIONAL, ANY,           IR_ORDER | IR_USES | IR_ESTIMATE, IR_CLEAN)               \
    PASS(share_addresses,       OPTIONAL, IR_ACCESS,     IR_CLEAN | IR_ESTIMATE,           IR_ORDER)               \
    PASS(offset_group_ids,      REQUIRED, ANY,           IR_ORDER | IR_USES,               IR_ORDER)               \
    PASS(lower_far_fields,      REQUIRED, ANY,           IR_CLEAN,                         IR_ORDER | IR_SIMPLE)   \
    AGAIN(merge_accesses)                                                                                          \
    /* Not before: loads that may be out of bounds must not merge with valid ones. */                              \
    PASS(load_early,            OPTIONAL, IR_ACCESS,     IR_ORDER | IR_USES,               IR_ORDER)               \
    PASS(lower_small_accesses,  REQUIRED, IR_ACCESS,     IR_ORDER | IR_USES,               IR_ORDER)               \
    PASS(split_wide,            REQUIRED, ANY,           IR_CLEAN | IR_ESTIMATE,           IR_ORDER)               \
    AGAIN(simplify_flow)                                                                                           \
    PASS(skip_rare_accesses,    OPTIONAL, IR_ACCESS,     IR_CLEAN | IR_ESTIMATE,           0)                      \
    PASS(narrow_to_16_bits,     OPTIONAL, IR_EXTREME,    IR_ORDER | IR_SIMPLE,             IR_ORDER | IR_SIMPLE)   \
    AGAIN(global_code_motion)                                                                                      \
    PASS(speculate_local_loads, OPTIONAL, IR_ACCESS,     IR_CLEAN | IR_ESTIMATE,           IR_CLEAN)               \
    PASS(step_addresses,        OPTIONAL, IR_ACCESS,     IR_CLEAN | IR_ESTIMATE,           IR_ORDER | IR_SIMPLE)   \
    /* No later pass may need IR_SIMPLE, which would undo it. */                                                   \
    PASS(lower_bools,           REQUIRED, ANY,           IR_ORDER | IR_SIMPLE,             IR_ORDER)               \
    PASS(widen_halves,          REQUIRED, IR_FLOAT,      IR_ORDER,                         IR_ORDER)               \
    PASS(skip_barriers,         OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL)               \
    PASS(combine_atomics,       OPTIONAL, IR_ACCESS,     IR_FINAL,                         IR_FINAL & ~IR_USES)    \
    PASS(raise_reducers,        OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL)               \
    PASS(limit_hoisted_scalars, OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL)               \
    PASS(widen_block_loads,     OPTIONAL, IR_ACCESS,     IR_FINAL,                         IR_FINAL & ~IR_USES)

/* The back end's two steps in place of spills. */
#define IR_RELOADING_PASSES(PASS, AGAIN)                                                                           \
    PASS(repeat_loads,          OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL & ~IR_USES)

#define IR_PRESSURE_PASSES(PASS, AGAIN)                                                                            \
    PASS(raise_all_reducers,    OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL)               \
    PASS(rematerialise,         OPTIONAL, ANY,           IR_FINAL,                         IR_FINAL)
/* clang-format on */

#define IR_NO_ROW(name)
#define IR_ALL_PASSES(PASS)              \
    IR_CLEANING_PASSES(PASS, IR_NO_ROW)  \
    IR_SETTLING_PASSES(PASS, IR_NO_ROW)  \
    IR_TUNING_PASSES(PASS, IR_NO_ROW)    \
    IR_RELOADING_PASSES(PASS, IR_NO_ROW) \
    IR_PRESSURE_PASSES(PASS, IR_NO_ROW)

#define X(name, ...) bool ir_##name(struct ir_function *function);
IR_ALL_PASSES(X)
#undef X

/* It needs to know the whole kernel, and resolved sources. */
void ir_mark_invariant_loads(struct ir_unit *unit);

/* The passes over Gen IR. Each takes and leaves a function whose blocks are in order. */
#pragma once

#include "ir/ir.h"

/* Runs all of them, and ends with the divergence analysis. With `validate`, a pass that leaves the function
 * invalid is named in `log`. */
bool ir_optimise(struct ir_unit *unit, bool validate, struct text *log);

void ir_make_reducible(struct ir_function *function); /* Takes any control flow, and orders the blocks. */

void ir_simplify(struct ir_function *function);         /* Local rewrites, and sharing of equal values. */
void ir_remove_dead_code(struct ir_function *function); /* Also counts the uses of what is left. */
void ir_simplify_flow(struct ir_function *function);    /* Folds, flattens and merges blocks. */
void ir_narrow(struct ir_function *function);           /* 32-bit arithmetic where the high half is unused. */
void ir_share_addresses(struct ir_function *function);  /* Neighbouring accesses add constants to one base. */
void ir_reassociate(struct ir_function *function);      /* Cheap operands meet first. Needs use counts. */
void ir_unroll_wholly(struct ir_function *function);    /* Loops of few iterations. Needs use counts. */
void ir_unroll(struct ir_function *function); /* Small counted loops, whatever their count. Likewise. */
void ir_merge_accesses(struct ir_function *function); /* Needs a simplify before and after. */
void ir_fuse(struct ir_function *function);           /* Multiplies and adds into fma. Needs use counts. */
void ir_global_code_motion(struct ir_function *function); /* Out of loops, and down to where it is needed. */

void ir_move_accesses(
    struct ir_function *function); /* Out of loops. Needs ir_global_code_motion before it. */
void ir_combine_atomics(struct ir_function *function); /* After the analysis of divergence, which it keeps. */

void ir_narrow_to_16_bits(struct ir_function *function); /* Minima and maxima, to 16 bits. */
void ir_load_early(struct ir_function *function);        /* Needs resolved sources. */
void ir_share_divisors(struct ir_function *function);    /* Needs an estimate of divergence. */

/* These lower register pressure. They need use counts and the analysis of divergence, and keep both. */
void ir_raise_reducers(struct ir_function *function); /* Where that halves it. */
void ir_limit_hoisted_scalars(struct ir_function *function);

/* The same in place of spills. They return whether they changed anything. */
bool ir_raise_all_reducers(struct ir_function *function);
bool ir_rematerialise(struct ir_function *function);
bool ir_repeat_loads(struct ir_function *function);

/* These need to know the whole kernel, and resolved sources. */
void ir_mark_invariant_loads(struct ir_unit *unit);
void ir_presume(struct ir_unit *unit); /* Chooses the order of its lanes, and may give it a second code. */
void ir_choose_sampler_loads(const struct ir_unit *unit, struct ir_function *function);
bool ir_suits_sampler(const struct ir_inst *load); /* Needs an estimate of divergence. */

void ir_lower_first_lanes(const struct ir_unit *unit, struct ir_function *function);
void ir_lower_far_fields(const struct ir_unit *unit, struct ir_function *function);
void ir_split_wide(struct ir_function *function); /* 64-bit integers into dwords. */
void ir_lower_arithmetic(
    struct ir_function *function); /* Division by constants, 64-bit products, Gen8's half math. */
void ir_lower_bools(struct ir_function *function); /* Those that cross a phi or leave a loop become dwords. */

/* Turns a short branch at the end of `block` into selects. Returns whether it did. */
bool ir_flatten_branch(struct ir_function *function, struct ir_block *block);

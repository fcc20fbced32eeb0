/* The passes. Each is described atop the file of its name. */
#pragma once

#include "frontend/options.h"
#include "llvm/context.h"

/* For tests. Runs one of these: on the module, or on each function in turn, as the pipeline does. False if it
 * failed. */
bool run_pass(struct pass_context *ctx, void (*pass)(struct pass_context *ctx));

/* prepare/: few functions, in a state that LLVM's optimisers can do much with and no harm to.
 */
void describe_kernels(struct pass_context *ctx);
void describe_sources(struct pass_context *ctx);
void strip_attributes(struct pass_context *ctx);
void narrow_lane_stores(struct pass_context *ctx);
void promote_variables(struct pass_context *ctx);
void remove_recursion(struct pass_context *ctx);
void zero_global_offsets(struct pass_context *ctx);
void choose_subroutines(struct pass_context *ctx);
void link_light_builtins(struct pass_context *ctx);
void link_heavy_builtins(struct pass_context *ctx);
void mark_builtins(struct pass_context *ctx);
void protect_barriers(struct pass_context *ctx);
void mark_restrict(struct pass_context *ctx);
void fix_samplers(struct pass_context *ctx);
void provide_local_memory(struct pass_context *ctx);
void unpack_arguments(struct pass_context *ctx);
void fold_array_offsets(struct pass_context *ctx);
void keep_tangled_copies(struct pass_context *ctx);
void hoist_from_loops(struct pass_context *ctx);
void mark_loops_to_unroll(struct pass_context *ctx);
void unroll_loops(struct pass_context *ctx);
void select_array_elements(struct pass_context *ctx);
void time_regions(struct pass_context *ctx);

/* check/: with -cruller-check. */
void prepare_checks(struct pass_context *ctx);
void insert_checks(struct pass_context *ctx);

/* lower/: from there to the legal form. */
void lower_printf(struct pass_context *ctx);
void narrow_operators(struct pass_context *ctx);
void lower_operators(struct pass_context *ctx);
void lower_control_flow(struct pass_context *ctx);
void flatten_calls(struct pass_context *ctx);
void expand_constants(struct pass_context *ctx);
void lower_memory_intrinsics(struct pass_context *ctx);
void lower_intrinsics(struct pass_context *ctx);
void lay_out_variables(struct pass_context *ctx);
void lay_out_data(struct pass_context *ctx);
void lower_generic(struct pass_context *ctx);
void split_accesses(struct pass_context *ctx);
void scalarize(struct pass_context *ctx);
void expand_large_integers(struct pass_context *ctx);
void promote_odd_integers(struct pass_context *ctx);
void remove_geps(struct pass_context *ctx);
void merge_accesses(struct pass_context *ctx);
void remove_dead_code(struct pass_context *ctx);
void mark_finite(struct pass_context *ctx);
void complete_positions(struct pass_context *ctx); /* Beside describe_sources. */
void check_legal(struct pass_context *ctx);

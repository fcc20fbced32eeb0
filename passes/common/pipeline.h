/* The passes, in their order. Each is described atop its file. */
#pragma once

#include "frontend/options.h"
#include "llvm/context.h"

/* A pass runs once for the MODULE, or for each KERNEL, or for each FUNCTION that has a body. The code is
 * right without an OPTIONAL one. An AGAIN row runs a pass of an earlier row. */
/* clang-format off */
#define LLVM_PASSES(PASS, AGAIN)                                                                       \
    /* prepare/, check/, enqueue/, handles/: few functions, with their variables as values. */         \
    PASS(upgrade_images,          MODULE,   REQUIRED)                                                  \
    PASS(number_blocks,           MODULE,   REQUIRED)                                                  \
    PASS(describe_kernels,        MODULE,   REQUIRED)                                                  \
    PASS(describe_sources,        MODULE,   REQUIRED)                                                  \
    PASS(strip_attributes,        MODULE,   REQUIRED)                                                  \
    PASS(narrow_lane_stores,      MODULE,   REQUIRED)                                                  \
    PASS(prepare_checks,          MODULE,   REQUIRED)                                                  \
    PASS(promote_variables,       FUNCTION, REQUIRED)                                                  \
    PASS(fold_branches_early,     FUNCTION, OPTIONAL)                                                  \
    PASS(link_light_builtins,     MODULE,   REQUIRED)                                                  \
    PASS(remove_recursion,        MODULE,   REQUIRED)                                                  \
    PASS(zero_global_offsets,     MODULE,   REQUIRED)                                                  \
    PASS(choose_subroutines,      MODULE,   REQUIRED)                                                  \
    PASS(inline_calls,            MODULE,   REQUIRED)                                                  \
    PASS(mark_builtins,           MODULE,   REQUIRED)                                                  \
    PASS(fix_samplers,            MODULE,   REQUIRED)                                                  \
    PASS(insert_checks,           MODULE,   REQUIRED)                                                  \
    PASS(provide_local_memory,    KERNEL,   REQUIRED)                                                  \
    PASS(unpack_arguments,        KERNEL,   REQUIRED)                                                  \
    AGAIN(promote_variables,      FUNCTION, REQUIRED) /* Those whose addresses were passed. */         \
    PASS(read_constants_in_place, FUNCTION, OPTIONAL)                                                  \
    PASS(fold_constants,          FUNCTION, REQUIRED)                                                  \
    PASS(fold_branches,           FUNCTION, REQUIRED)                                                  \
    PASS(number_images,           MODULE,   REQUIRED)                                                  \
    PASS(time_regions,            MODULE,   REQUIRED)                                                  \
    /* lower/: from there to the legal form. The long built-ins come late: they are optimised already. */ \
    PASS(lower_printf,            MODULE,   REQUIRED)                                                  \
    PASS(narrow_operators,        FUNCTION, OPTIONAL)                                                  \
    PASS(lower_operators,         FUNCTION, REQUIRED)                                                  \
    PASS(link_heavy_builtins,     MODULE,   REQUIRED)                                                  \
    AGAIN(choose_subroutines,     MODULE,   REQUIRED)                                                  \
    AGAIN(inline_calls,           MODULE,   REQUIRED)                                                  \
    PASS(lower_control_flow,      FUNCTION, REQUIRED)                                                  \
    PASS(flatten_calls,           MODULE,   REQUIRED)                                                  \
    PASS(expand_constants,        FUNCTION, REQUIRED)                                                  \
    PASS(pad_local_arrays,        KERNEL,   OPTIONAL)                                                  \
    PASS(lay_out_variables,       MODULE,   REQUIRED)                                                  \
    PASS(lay_out_data,            MODULE,   REQUIRED)                                                  \
    PASS(lower_memory_intrinsics, FUNCTION, REQUIRED)                                                  \
    PASS(lower_intrinsics,        FUNCTION, REQUIRED)                                                  \
    PASS(lower_generic,           FUNCTION, REQUIRED)                                                  \
    PASS(split_accesses,          FUNCTION, REQUIRED)                                                  \
    PASS(scalarize,               FUNCTION, REQUIRED)                                                  \
    PASS(promote_odd_integers,    FUNCTION, REQUIRED)                                                  \
    PASS(expand_large_integers,   FUNCTION, REQUIRED)                                                  \
    PASS(remove_geps,             FUNCTION, REQUIRED)                                                  \
    PASS(remove_dead_code,        FUNCTION, REQUIRED) /* So that no load is widened for an unread lane. */ \
    PASS(merge_accesses,          FUNCTION, OPTIONAL)                                                  \
    PASS(mark_finite,             FUNCTION, OPTIONAL)                                                  \
    PASS(complete_positions,      FUNCTION, OPTIONAL)                                                  \
    PASS(check_legal,             FUNCTION, OPTIONAL)
/* clang-format on */

#define DECLARE_PASS(name, ...) void name(struct pass_context *ctx);
#define DECLARED_ALREADY(...)
LLVM_PASSES(DECLARE_PASS, DECLARED_ALREADY)

/* For tests. Runs one of them: on the module, or on each function in turn, as the pipeline does. False if it
 * failed. */
bool run_pass(struct pass_context *ctx, void (*pass)(struct pass_context *ctx));

/* The steps of the pipeline that run LLVM's inliner and its general clean-ups. */
#pragma once

#include "llvm/context.h"

enum clean_up {
    SROA = 1,
    SROA_WITHOUT_BRANCHES,
    CSE,
    CSE_OF_MEMORY,
    INSTCOMBINE,
    SIMPLIFY_CFG,
    DEAD_CODE,
    LOWER_SWITCH,
    CLEAN_UP_END
};

/* Runs those on each function, but for the ones that would be slow on it. */
#define RUN_CLEAN_UPS(ctx, ...) run_clean_ups(ctx, (const enum clean_up[]){__VA_ARGS__, 0})
void run_clean_ups(struct pass_context *ctx, const enum clean_up *list);

void tidy_functions(struct pass_context *ctx);
void inline_calls(struct pass_context *ctx);
void simplify(struct pass_context *ctx);
void simplify_again(struct pass_context *ctx);

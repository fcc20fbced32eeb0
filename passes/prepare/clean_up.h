/* The steps of the pipeline that run LLVM's inliner and its general clean-ups. */
#pragma once

#include "passes/common/context.h"

void tidy_functions(struct pass_context *ctx);
void inline_calls(struct pass_context *ctx);
void simplify(struct pass_context *ctx);
void simplify_again(struct pass_context *ctx);

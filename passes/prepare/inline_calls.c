/* Inlines the functions that are marked for it. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"
#include "llvm/shim.h"

enum { MAX_CALLS_IN_BLOCK = 64 };

/* Returns whether it split any. */
static bool split_blocks_with_many_calls(struct pass_context *ctx, LLVMValueRef function)
{
    bool has_split = false;

    foreach_block (block, function) {
        unsigned calls = 0;

        foreach_inst (inst, block) {
            if (calls_body(inst) && ++calls % MAX_CALLS_IN_BLOCK == 0) {
                split_block_before(ctx, inst);
                LLVMBuildBr(ctx->builder, block);
                has_split = true;
            }
        }
    }
    return has_split;
}

/* LLVM's always-inline does the same, but first finds the frequencies of all blocks, which is quadratic in
 * the depth of loops. A function goes as soon as it is unused, so that nothing more is inlined into it. */
static void inline_marked_functions(struct pass_context *ctx)
{
    value_list marked = {0};

    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function) &&
            get_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline"))
            vec_push(&ctx->scratch, &marked, function);
    vec_foreach (function, &marked) {
        value_list calls = calls_of(ctx, *function);

        if (calls.count && !shim_can_inline(*function))
            continue;
        vec_foreach (call, &calls)
            shim_inline(*call);
        if (!LLVMGetFirstUse(*function) && LLVMGetLinkage(*function) != LLVMExternalLinkage)
            LLVMDeleteFunction(*function);
    }
}

/* For each call, the inliner moves the rest of its block to a new one. */
void inline_calls(struct pass_context *ctx)
{
    bool has_split = false;

    foreach_function (function, ctx->module)
        has_split |= split_blocks_with_many_calls(ctx, function);
    inline_marked_functions(ctx);
    llvm_remove_unused_globals(ctx->module);
    foreach_function (function, ctx->module)
        if (has_split && !LLVMIsDeclaration(function))
            shim_merge_blocks(function);
}

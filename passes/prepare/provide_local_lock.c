/* The hardware has no 64-bit atomics on local memory, so libocl takes a lock for them. This makes the word
 * that __gen_local_lock names, and has the work-group clear it before anything else. */
#include "passes/common/build.h"
#include "passes/pipeline.h"

static LLVMValueRef build_lock(struct pass_context *ctx)
{
    LLVMValueRef lock = LLVMAddGlobalInAddressSpace(ctx->module, ctx->i32, "", SPACE_LOCAL);

    LLVMSetLinkage(lock, LLVMInternalLinkage);
    LLVMSetInitializer(lock, LLVMGetUndef(ctx->i32));
    LLVMSetAlignment(lock, 4);

    build_at_entry(ctx);
    build_store(ctx, const_int(ctx->i32, 0), (struct access){lock, 4, true});
    build_call(ctx, "_Z13__gen_barrierv", LLVMVoidTypeInContext(ctx->llvm), NULL, 0);
    return lock;
}

void provide_local_lock(struct pass_context *ctx)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, "_Z16__gen_local_lockv"));
    LLVMValueRef lock = NULL;

    vec_foreach (call, &calls) {
        if (function_of(*call) != ctx->function)
            continue;
        if (!lock)
            lock = build_lock(ctx);
        replace_inst(*call, lock);
    }
}

/* Makes the local variables that libocl asks for: the lock of its 64-bit atomics, which the work-group clears
 * before anything else, and the qwords in which its sub-groups leave their results. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { MAX_SUB_GROUPS = 64 };

/* NULL if the kernel does not ask for it. */
static LLVMValueRef provide(struct pass_context *ctx, const char *intrinsic, LLVMTypeRef type)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, intrinsic));
    LLVMValueRef variable = NULL;

    vec_foreach (call, &calls) {
        if (function_of(*call) != ctx->function)
            continue;
        if (!variable) {
            variable = LLVMAddGlobalInAddressSpace(ctx->module, type, "", SPACE_LOCAL);
            LLVMSetLinkage(variable, LLVMInternalLinkage);
            LLVMSetInitializer(variable, LLVMGetUndef(type));
            LLVMSetAlignment(variable, LLVMABIAlignmentOfType(ctx->layout, type));
        }
        replace_inst(*call, variable);
    }
    return variable;
}

void provide_local_memory(struct pass_context *ctx)
{
    LLVMValueRef lock = provide(ctx, "_Z16__gen_local_lockv", ctx->i32);

    provide(ctx, "_Z19__gen_local_scratchv", LLVMArrayType2(ctx->i64, MAX_SUB_GROUPS));
    if (lock) {
        build_at_entry(ctx);
        build_store(ctx, const_int(ctx->i32, 0), (struct access){lock, 4, true});
        build_call(ctx, "_Z13__gen_barrierv", LLVMVoidTypeInContext(ctx->llvm), NULL, 0);
    }
}

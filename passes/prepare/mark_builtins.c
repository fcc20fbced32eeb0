/* Gives the functions that are only declared their true attributes. Clang calls them all convergent, which
 * would keep even get_global_id inside loops. */
#include "passes/common/pipeline.h"
#include "llvm/query.h"

static void mark_pure(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);
    unsigned convergent = attribute_kind("convergent");

    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, convergent);
    vec_foreach (call, &calls)
        LLVMRemoveCallSiteEnumAttribute(*call, LLVMAttributeFunctionIndex, convergent);

    /* LLVM would take a long function or a message out of its branch as readily as one instruction. */
    if (is_gen_intrinsic(function, "") && !is_vector(LLVMGetReturnType(LLVMGlobalGetValueType(function))))
        add_attribute(function, LLVMAttributeFunctionIndex, "speculatable");
}

void mark_builtins(struct pass_context *ctx)
{
    foreach_function (function, ctx->module) {
        if (!LLVMIsDeclaration(function) || LLVMGetIntrinsicID(function))
            continue;
        /* What a lane gets from another depends on which of them run. */
        if (is_pure(function) && !is_gen_intrinsic(function, "first_lane"))
            mark_pure(ctx, function);

        /* One call in place of two would choose its image or sampler at run time. */
        if (is_gen_intrinsic(function, "image_") || is_gen_intrinsic(function, "barrier"))
            add_attribute(function, LLVMAttributeFunctionIndex, "nomerge");
    }
}

/* Turns Clang's sampler initialisers into __gen_sampler_literal, and folds __gen_sampler_bits of those, so
 * that libocl's choices by addressing mode and filter cost nothing. */
#include "passes/common/build.h"
#include "passes/pipeline.h"

static void fold_bits(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);

    vec_foreach (call, &calls) {
        LLVMValueRef sampler = LLVMGetOperand(*call, 0);

        if (is_gen_intrinsic(callee_of(sampler), "sampler_literal"))
            replace_inst(*call, LLVMGetOperand(sampler, 0));
    }
}

void fix_samplers(struct pass_context *ctx)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, "__translate_sampler_initializer"));

    vec_foreach (call, &calls) {
        LLVMValueRef bits = LLVMGetOperand(*call, 0);

        /* Copies of it in an unrolled loop would meet in a phi, which looks like a choice at run time. */
        build_before(ctx, LLVMIsConstant(bits)
                              ? LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function_of(*call)))
                              : *call);
        replace_inst(*call, build_pure_call(ctx, "__gen_sampler_literal", LLVMTypeOf(*call), &bits, 1));
    }
    foreach_function (function, ctx->module)
        if (is_gen_intrinsic(function, "sampler_bits"))
            fold_bits(ctx, function);
}

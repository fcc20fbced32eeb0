/* Turns Clang's sampler initialisers into __gen_sampler_literal, and answers what libocl asks of those, so
 * that its choices by addressing mode and filter cost nothing. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

static bool is_literal(LLVMValueRef sampler)
{
    return is_gen_intrinsic(callee_of(sampler), "sampler_literal");
}

static void fold_is_literal(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);

    vec_foreach (call, &calls)
        replace_inst(*call, const_int(LLVMTypeOf(*call), is_literal(LLVMGetOperand(*call, 0))));
}

static void fold_bits(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);

    vec_foreach (call, &calls) {
        LLVMValueRef sampler = LLVMGetOperand(*call, 0);

        if (is_literal(sampler))
            replace_inst(*call, LLVMGetOperand(sampler, 0));
    }
}

/* Each function gets one call for each literal, at its entry: two that met in a phi would look like a choice
 * at run time. */
static LLVMValueRef build_literal(struct pass_context *ctx, LLVMValueRef call,
                                  struct map *literals_by_function)
{
    LLVMValueRef bits = LLVMGetOperand(call, 0), function = function_of(call);
    struct map *literals = map_get(literals_by_function, function);

    if (!literals) {
        literals = arena_new(&ctx->scratch, struct map);
        map_set(&ctx->scratch, literals_by_function, function, literals);
    }
    if (LLVMIsConstant(bits) && map_get(literals, bits))
        return map_get(literals, bits);
    build_before(ctx,
                 LLVMIsConstant(bits) ? LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)) : call);

    LLVMValueRef literal = build_pure_call(ctx, "__gen_sampler_literal", LLVMTypeOf(call), &bits, 1);
    map_set(&ctx->scratch, literals, bits, literal);
    return literal;
}

void fix_samplers(struct pass_context *ctx)
{
    value_list calls = calls_of(ctx, LLVMGetNamedFunction(ctx->module, "__translate_sampler_initializer"));
    struct map literals = {0};

    vec_foreach (call, &calls)
        replace_inst(*call, build_literal(ctx, *call, &literals));
    foreach_function (function, ctx->module) {
        if (is_gen_intrinsic(function, "sampler_bits"))
            fold_bits(ctx, function);
        else if (is_gen_intrinsic(function, "sampler_is_literal"))
            fold_is_literal(ctx, function);
    }
}

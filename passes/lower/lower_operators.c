/* Turns the operators that the hardware lacks, and LLVM's intrinsics for math functions, into calls of
 * libocl. */
#include "passes/common/build.h"
#include "passes/pipeline.h"

static const char *operator_function(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMTypeRef type = lane_type(LLVMTypeOf(inst));
    bool is_long = int_width(type) > 32 && int_width(type) <= 64;

    switch (opcode_of(inst)) {
    case LLVMFRem:
        return arena_printf(&ctx->scratch, "__libocl_frem_f%u", type_bits(ctx, type));
    case LLVMFDiv:
        if (type_is(type, LLVMFloatTypeKind) && ctx->options->math & MATH_ROUNDED_DIVIDE_SQRT)
            return "__libocl_fdiv_f32";
        return type_is(type, LLVMDoubleTypeKind) ? "__libocl_fdiv_f64" : NULL;
    case LLVMFPTrunc: /* By way of float it would round twice. */
        return type_bits(ctx, type) == 16 &&
                       type_bits(ctx, lane_type(LLVMTypeOf(LLVMGetOperand(inst, 0)))) == 64
                   ? "_Z12convert_halfd"
                   : NULL;
    case LLVMSDiv:
        return is_long ? "__libocl_sdiv_i64" : NULL;
    case LLVMUDiv:
        return is_long ? "__libocl_udiv_i64" : NULL;
    case LLVMSRem:
        return is_long ? "__libocl_srem_i64" : NULL;
    case LLVMURem:
        return is_long ? "__libocl_urem_i64" : NULL;
    default:
        return NULL;
    }
}

/* These come from Clang's __builtin_ functions. */
static const char *math_function(struct pass_context *ctx, LLVMValueRef inst)
{
    static const char *const names[] = {"ceil", "cos", "exp",  "exp10", "exp2", "floor", "log", "log10",
                                        "log2", "pow", "rint", "round", "sin",  "sqrt",  "tan", "trunc"};
    LLVMTypeRef type = lane_type(LLVMTypeOf(inst));

    if (!is_float(type) || !LLVMIsAIntrinsicInst(inst))
        return NULL;

    const char *code = type_is(type, LLVMFloatTypeKind)    ? "f"
                       : type_is(type, LLVMDoubleTypeKind) ? "d"
                                                           : "Dh";
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (is_llvm_intrinsic(callee_of(inst), names[i]))
            return arena_printf(&ctx->scratch, "_Z%zu%s%s%s", strlen(names[i]), names[i], code,
                                LLVMGetNumArgOperands(inst) == 2 ? code : "");
    return NULL;
}

static LLVMValueRef build_division(struct pass_context *ctx, LLVMOpcode opcode, const char *function,
                                   LLVMValueRef operands[2])
{
    LLVMTypeRef type = LLVMTypeOf(operands[0]);

    if (LLVMIsAConstantInt(operands[1]))
        return build_op(ctx, opcode, operands[0], operands[1]);
    for (unsigned i = 0; i < 2; i++)
        operands[i] = build_resize(ctx, operands[i], ctx->i64, opcode == LLVMSDiv || opcode == LLVMSRem);
    return build_resize(ctx, build_pure_call(ctx, function, ctx->i64, operands, 2), type, false);
}

static void call_for_each_lane(struct pass_context *ctx, LLVMValueRef inst, const char *function)
{
    LLVMTypeRef type = LLVMTypeOf(inst);
    LLVMValueRef result = LLVMGetPoison(type);
    unsigned count = LLVMGetNumOperands(inst) - (opcode_of(inst) == LLVMCall);

    build_before(ctx, inst);
    for (unsigned lane = 0; lane < lane_count(type); lane++) {
        LLVMValueRef operands[2] = {0};

        for (unsigned i = 0; i < count; i++)
            operands[i] = build_get_lane(ctx, LLVMGetOperand(inst, i), lane);
        result = build_set_lane(ctx, result, lane,
                                is_float(lane_type(type))
                                    ? build_pure_call(ctx, function, lane_type(type), operands, count)
                                    : build_division(ctx, opcode_of(inst), function, operands));
    }
    replace_inst(inst, result);
}

void lower_operators(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);

    vec_foreach (inst, &instructions) {
        const char *function = (opcode_of(*inst) == LLVMCall ? math_function : operator_function)(ctx, *inst);

        if (function)
            call_for_each_lane(ctx, *inst, function);
    }
}

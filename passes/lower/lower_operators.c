/* Turns the operators that the hardware lacks, and LLVM's intrinsics for math functions, into calls of
 * libocl. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

/* libocl divides in 64 and 128 bits. */
static unsigned library_width(LLVMTypeRef type)
{
    return int_width(type) <= 64 ? 64 : 128;
}

static const char *division_function(struct pass_context *ctx, LLVMTypeRef type, const char *name)
{
    if (int_width(type) <= 32 || int_width(type) > 128)
        return NULL;
    return arena_printf(&ctx->scratch, "__libocl_%s_i%u", name, library_width(type));
}

static bool needs_library_conversion(LLVMTypeRef integer, LLVMTypeRef real)
{
    return int_width(integer) > 64 && int_width(integer) <= 128 && is_float(real);
}

static const char *conversion_function(struct pass_context *ctx, LLVMValueRef inst, char sign)
{
    LLVMTypeRef from = lane_type(LLVMTypeOf(LLVMGetOperand(inst, 0))), to = lane_type(LLVMTypeOf(inst));

    /* Each integer that gives a finite half is exact as a float. */
    if (needs_library_conversion(from, to))
        return arena_printf(&ctx->scratch, "__libocl_%c128_to_f%u", sign, MAX(type_bits(ctx, to), 32));
    if (needs_library_conversion(to, from))
        return arena_printf(&ctx->scratch, "__libocl_f%u_to_%c128", type_bits(ctx, from), sign);
    return NULL;
}

static const char *operator_function(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMTypeRef type = lane_type(LLVMTypeOf(inst));

    switch (opcode_of(inst)) {
    case LLVMFRem:
        return is_float(type) ? arena_printf(&ctx->scratch, "__libocl_frem_f%u", type_bits(ctx, type)) : NULL;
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
        return division_function(ctx, type, "sdiv");
    case LLVMUDiv:
        return division_function(ctx, type, "udiv");
    case LLVMSRem:
        return division_function(ctx, type, "srem");
    case LLVMURem:
        return division_function(ctx, type, "urem");
    case LLVMSIToFP:
    case LLVMFPToSI:
        return conversion_function(ctx, inst, 's');
    case LLVMUIToFP:
    case LLVMFPToUI:
        return conversion_function(ctx, inst, 'u');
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

/* The type that stands for `type` in a signature of libocl. */
static LLVMTypeRef library_type(const struct pass_context *ctx, LLVMTypeRef type)
{
    if (!int_width(type))
        return type;
    return library_width(type) == 64 ? ctx->i64 : LLVMVectorType(ctx->i64, 2);
}

static LLVMValueRef build_library_operand(struct pass_context *ctx, LLVMValueRef value, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(value);

    if (int_width(type))
        value = build_resize(ctx, value, int_type(ctx, library_width(type)), is_signed);
    return LLVMBuildBitCast(ctx->builder, value, library_type(ctx, type), "");
}

static LLVMValueRef build_library_result(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type)
{
    if (!int_width(type))
        return LLVMBuildFPCast(ctx->builder, value, type, "");
    value = LLVMBuildBitCast(ctx->builder, value, int_type(ctx, library_width(type)), "");
    return build_resize(ctx, value, type, false);
}

/* Gen IR divides 64 bits by a constant, and expand_large_integers does more in a step for each dword. */
static bool is_short_division(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef divisor)
{
    if (!LLVMIsAConstantInt(divisor))
        return false;
    if (int_width(LLVMTypeOf(divisor)) <= 64)
        return true;
    return (opcode == LLVMUDiv || opcode == LLVMURem) && !LLVMIsNull(divisor) &&
           LLVMIsNull(build_op_const(ctx, LLVMLShr, divisor, 32));
}

static LLVMValueRef build_lane(struct pass_context *ctx, LLVMValueRef inst, const char *function,
                               unsigned lane)
{
    LLVMOpcode opcode = opcode_of(inst);
    LLVMTypeRef type = lane_type(LLVMTypeOf(inst)), returned = library_type(ctx, type);
    unsigned count = LLVMGetNumOperands(inst) - (opcode == LLVMCall);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMSIToFP;
    LLVMValueRef operands[2] = {0};

    for (unsigned i = 0; i < count; i++)
        operands[i] = build_get_lane(ctx, LLVMGetOperand(inst, i), lane);
    if (count == 2 && is_short_division(ctx, opcode, operands[1]))
        return build_op(ctx, opcode, operands[0], operands[1]);

    if ((opcode == LLVMSIToFP || opcode == LLVMUIToFP) && type_is(type, LLVMHalfTypeKind))
        returned = LLVMFloatTypeInContext(ctx->llvm);
    for (unsigned i = 0; i < count; i++)
        operands[i] = build_library_operand(ctx, operands[i], is_signed);
    return build_library_result(ctx, build_pure_call(ctx, function, returned, operands, count), type);
}

static void call_for_each_lane(struct pass_context *ctx, LLVMValueRef inst, const char *function)
{
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(inst));

    build_before(ctx, inst);
    for (unsigned lane = 0; lane < lane_count(LLVMTypeOf(inst)); lane++)
        result = build_set_lane(ctx, result, lane, build_lane(ctx, inst, function, lane));
    replace_inst(inst, result);
}

void lower_operators(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);

    vec_foreach (inst, &instructions) {
        const char *function =
            opcode_of(*inst) == LLVMCall ? math_function(ctx, *inst) : operator_function(ctx, *inst);

        if (function)
            call_for_each_lane(ctx, *inst, function);
    }
}

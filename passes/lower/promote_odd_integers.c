/* Widens integers such as i4, i24 and i33 to the next machine width, and beyond 64 bits to whole dwords. The
 * added bits are always zero. Arithmetic and comparisons on i1 are widened in the same way. */
#include "passes/common/pipeline.h"
#include "passes/common/splitter.h"

static unsigned promoted_width(unsigned bits)
{
    return bits > 64 ? align_up(bits, 32) : 1u << log2_ceil(MAX(bits, 8));
}

static bool is_odd(LLVMTypeRef type)
{
    unsigned bits = int_width(type);

    return bits > 1 && bits != promoted_width(bits);
}

static bool is_boolean_arithmetic(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    if (!LLVMGetNumOperands(inst) || int_width(LLVMTypeOf(LLVMGetOperand(inst, 0))) != 1)
        return false;
    if (LLVMIsABinaryOperator(inst))
        return opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMXor;
    return opcode == LLVMICmp || opcode == LLVMUIToFP || opcode == LLVMSIToFP || LLVMIsAIntrinsicInst(inst);
}

static bool is_illegal(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    return opcode == LLVMFPToUI || opcode == LLVMFPToSI ? int_width(LLVMTypeOf(inst)) == 1
                                                        : is_boolean_arithmetic(inst);
}

static unsigned part_count(LLVMTypeRef type __attribute__((unused)))
{
    return 1;
}

static LLVMTypeRef promoted_type(struct pass_context *ctx, LLVMTypeRef type)
{
    return int_width(type) ? int_type(ctx, promoted_width(int_width(type))) : type;
}

static LLVMTypeRef part_type(struct pass_context *ctx, LLVMTypeRef type,
                             unsigned index __attribute__((unused)))
{
    return promoted_type(ctx, type);
}

static LLVMValueRef constant_part(struct pass_context *ctx, LLVMValueRef constant, unsigned index)
{
    LLVMTypeRef type = part_type(ctx, LLVMTypeOf(constant), index);

    return LLVMIsUndef(constant) ? LLVMConstNull(type) : build_resize(ctx, constant, type, false);
}

static LLVMValueRef build_operand(struct splitter *splitter, LLVMValueRef inst, unsigned index,
                                  bool is_signed)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(inst, index)), wide = promoted_type(ctx, type);
    LLVMValueRef value = operand_part(splitter, inst, index, 0);

    if (int_width(type) == 1)
        return build_resize(ctx, value, wide, is_signed);

    unsigned spare = is_signed ? int_width(wide) - int_width(type) : 0;
    return spare ? build_op_const(ctx, LLVMAShr, build_op_const(ctx, LLVMShl, value, spare), spare) : value;
}

/* From a wide result with any bits on top, to the part that stands for a value of `type`. */
static LLVMValueRef build_narrowed(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type)
{
    if (is_odd(type))
        return build_op(ctx, LLVMAnd, value, constant_part(ctx, LLVMConstAllOnes(type), 0));
    return int_width(type) ? build_resize(ctx, value, type, false) : value;
}

static LLVMValueRef build_binary_intrinsic(struct pass_context *ctx, const char *name, LLVMValueRef a,
                                           LLVMValueRef b)
{
    return build_intrinsic(ctx, intrinsic_id(name), (LLVMValueRef[]){a, b}, 2);
}

/* With the operands in the top bits, sign, saturation and leading zeros all work as at the narrow width. */
static LLVMValueRef build_promoted_call(struct splitter *splitter, LLVMValueRef call)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMValueRef callee = callee_of(call), arguments[2];

    if (!is_legal_intrinsic(callee))
        return NULL;

    unsigned bits = int_width(LLVMTypeOf(call)), spare = promoted_width(bits) - bits;
    bool counts = strstr(name_of(callee), ".ct"), has_flag = counts || is_llvm_intrinsic(callee, "abs");

    arguments[0] = build_operand(splitter, call, 0, false);
    if (!counts || is_llvm_intrinsic(callee, "ctlz"))
        arguments[0] = build_op_const(ctx, LLVMShl, arguments[0], spare);
    arguments[1] = has_flag ? const_int(ctx->i1, false)
                            : build_op_const(ctx, LLVMShl, build_operand(splitter, call, 1, false), spare);

    LLVMValueRef result =
        build_intrinsic(ctx, LLVMGetIntrinsicID(callee), arguments, LLVMGetNumArgOperands(call));
    return counts ? build_binary_intrinsic(ctx, "llvm.umin", result, const_int(LLVMTypeOf(result), bits))
                  : build_op_const(ctx, LLVMLShr, result, spare);
}

static LLVMValueRef build_promoted(struct splitter *splitter, LLVMValueRef inst)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMOpcode opcode = opcode_of(inst);
    LLVMTypeRef type = promoted_type(ctx, LLVMTypeOf(inst));
    LLVMIntPredicate predicate = opcode == LLVMICmp ? LLVMGetICmpPredicate(inst) : LLVMIntEQ;
    bool is_signed = opcode == LLVMSExt || opcode == LLVMSIToFP || opcode == LLVMSDiv || opcode == LLVMSRem ||
                     opcode == LLVMAShr || predicate >= LLVMIntSGT;

    if (opcode == LLVMCall)
        return build_promoted_call(splitter, inst);

    LLVMValueRef a = build_operand(splitter, inst, 0, is_signed);
    if (opcode == LLVMTrunc || opcode == LLVMZExt || opcode == LLVMSExt)
        return build_resize(ctx, a, type, is_signed);
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(ctx->builder, opcode, a, type, "");
    if (opcode == LLVMICmp)
        return build_compare(ctx, predicate, a, build_operand(splitter, inst, 1, is_signed));
    if (LLVMIsABinaryOperator(inst))
        return build_op(ctx, opcode, a, build_operand(splitter, inst, 1, is_signed && opcode != LLVMAShr));
    return NULL;
}

static bool keeps_top_clear(LLVMOpcode opcode)
{
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMLShr ||
           opcode == LLVMZExt;
}

static bool rewrite(struct splitter *splitter, LLVMValueRef inst, LLVMValueRef *parts)
{
    parts[0] = build_promoted(splitter, inst);
    if (parts[0] && !(is_odd(LLVMTypeOf(inst)) && keeps_top_clear(opcode_of(inst))))
        parts[0] = build_narrowed(splitter->ctx, parts[0], LLVMTypeOf(inst));
    return parts[0];
}

void promote_odd_integers(struct pass_context *ctx)
{
    static const struct split_rules rules = {is_odd,        part_count, part_type,
                                             constant_part, rewrite,    is_illegal};

    split_values(ctx, &rules);
}

/* Turns LLVM's atomic instructions, and the intrinsics that only Clang's __builtin_ functions and other
 * generators make, into built-ins. */
#include "frontend/il/builtins.h"
#include "frontend/il/steps.h"

static enum memory_order order_for(LLVMAtomicOrdering ordering)
{
    switch (ordering) {
    case LLVMAtomicOrderingAcquire:
        return ORDER_ACQUIRE;
    case LLVMAtomicOrderingRelease:
        return ORDER_RELEASE;
    case LLVMAtomicOrderingAcquireRelease:
        return ORDER_ACQ_REL;
    case LLVMAtomicOrderingSequentiallyConsistent:
        return ORDER_SEQ_CST;
    default:
        return ORDER_RELAXED;
    }
}

static struct atomic atomic_of(struct pass_context *ctx, LLVMValueRef inst, unsigned pointer_index,
                               LLVMTypeRef type, LLVMAtomicOrdering ordering)
{
    LLVMValueRef pointer = LLVMGetOperand(inst, pointer_index);

    if (!(is_float(type) || int_width(type)) || (type_bits(ctx, type) != 32 && type_bits(ctx, type) != 64))
        refuse(ctx, inst, "an atomic operation on anything but a number of 32 or 64 bits");
    else if (space_of(pointer) == SPACE_PRIVATE || space_of(pointer) == SPACE_CONSTANT)
        refuse(ctx, inst, "an atomic operation on private or constant memory");
    return (struct atomic){pointer, type, false, order_for(ordering)};
}

static LLVMValueRef build_update(struct pass_context *ctx, LLVMValueRef inst)
{
    static const char *const names[] = {
        [LLVMAtomicRMWBinOpXchg] = "exchange",  [LLVMAtomicRMWBinOpAdd] = "fetch_add",
        [LLVMAtomicRMWBinOpSub] = "fetch_sub",  [LLVMAtomicRMWBinOpAnd] = "fetch_and",
        [LLVMAtomicRMWBinOpOr] = "fetch_or",    [LLVMAtomicRMWBinOpXor] = "fetch_xor",
        [LLVMAtomicRMWBinOpMax] = "fetch_max",  [LLVMAtomicRMWBinOpMin] = "fetch_min",
        [LLVMAtomicRMWBinOpUMax] = "fetch_max", [LLVMAtomicRMWBinOpUMin] = "fetch_min",
    };
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(inst);
    struct atomic atomic = atomic_of(ctx, inst, 0, LLVMTypeOf(inst), LLVMGetOrdering(inst));

    if (operation >= ARRAY_SIZE(names) || !names[operation]) {
        refuse(ctx, inst, "this atomic operation");
        return NULL;
    }
    atomic.is_signed = operation == LLVMAtomicRMWBinOpMax || operation == LLVMAtomicRMWBinOpMin;
    return build_atomic_builtin(ctx, names[operation], atomic, LLVMGetOperand(inst, 1));
}

static LLVMValueRef build_exchange_pair(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMValueRef expected = LLVMGetOperand(inst, 1);
    struct atomic atomic = atomic_of(ctx, inst, 0, LLVMTypeOf(expected), LLVMGetCmpXchgSuccessOrdering(inst));

    if (LLVMGetCmpXchgFailureOrdering(inst) != LLVMAtomicOrderingMonotonic)
        atomic.order = ORDER_SEQ_CST;

    LLVMValueRef old = build_compare_exchange(ctx, atomic, expected, LLVMGetOperand(inst, 2));
    LLVMValueRef pair = LLVMBuildInsertValue(ctx->builder, LLVMGetPoison(LLVMTypeOf(inst)), old, 0, "");
    return LLVMBuildInsertValue(ctx->builder, pair, build_compare(ctx, LLVMIntEQ, old, expected), 1, "");
}

static LLVMValueRef build_access(struct pass_context *ctx, LLVMValueRef inst)
{
    bool loads = opcode_of(inst) == LLVMLoad;

    return build_atomic_builtin(
        ctx, loads ? "load" : "store",
        atomic_of(ctx, inst, address_operand(inst), accessed_type(inst), LLVMGetOrdering(inst)),
        loads ? NULL : LLVMGetOperand(inst, 0));
}

static LLVMValueRef build_same(struct pass_context *ctx, LLVMValueRef call, const char *name)
{
    struct operand operands[2];
    unsigned count = MIN(LLVMGetNumArgOperands(call), ARRAY_SIZE(operands));

    for (unsigned i = 0; i < count; i++)
        operands[i] = (struct operand)SIGNED(LLVMGetOperand(call, i));
    return build_pure_builtin(ctx, name, LLVMTypeOf(call), operands, count);
}

/* Unlike fmin and fmax, these pass on a NaN, and take -0 for less than +0. */
static LLVMValueRef build_strict_extreme(struct pass_context *ctx, LLVMValueRef call, const char *name)
{
    LLVMBuilderRef builder = ctx->builder;
    LLVMValueRef a = LLVMGetOperand(call, 0), b = LLVMGetOperand(call, 1);
    LLVMValueRef bits = build_op(ctx, strcmp(name, "fmin") == 0 ? LLVMOr : LLVMAnd, build_as_int(ctx, a),
                                 build_as_int(ctx, b));
    LLVMValueRef extreme =
        build_select(ctx, LLVMBuildFCmp(builder, LLVMRealOEQ, a, b, ""),
                     LLVMBuildBitCast(builder, bits, LLVMTypeOf(a), ""), build_same(ctx, call, name));

    return build_select(ctx, LLVMBuildFCmp(builder, LLVMRealUNO, a, b, ""), LLVMBuildFAdd(builder, a, b, ""),
                        extreme);
}

/* `sign` is the prefix of the result's type. */
static LLVMValueRef build_saturated(struct pass_context *ctx, LLVMValueRef call, const char *sign)
{
    if (!is_machine_width(int_width(lane_type(LLVMTypeOf(call)))))
        return NULL;
    return build_conversion(ctx, (struct operand)UNSIGNED(LLVMGetOperand(call, 0)), LLVMTypeOf(call), !*sign,
                            "_sat");
}

/* `name` is a function, or an operator that starts from the first argument. */
static LLVMValueRef build_reduction(struct pass_context *ctx, LLVMValueRef call, const char *name)
{
    bool has_start = LLVMGetNumArgOperands(call) == 2;
    LLVMValueRef vector = LLVMGetOperand(call, has_start ? 1 : 0);
    LLVMValueRef result = has_start ? LLVMGetOperand(call, 0) : build_get_lane(ctx, vector, 0);

    for (unsigned i = has_start ? 0 : 1; i < lane_count(LLVMTypeOf(vector)); i++) {
        LLVMValueRef lane = build_get_lane(ctx, vector, i);

        if (has_start)
            result = LLVMBuildBinOp(ctx->builder, *name == '+' ? LLVMFAdd : LLVMFMul, result, lane, "");
        else
            result = build_pure_builtin(ctx, name, LLVMTypeOf(call), OPERANDS(SIGNED(result), SIGNED(lane)));
    }
    return result;
}

static const struct {
    const char *intrinsic;
    LLVMValueRef (*build)(struct pass_context *ctx, LLVMValueRef call, const char *detail);
    const char *detail;
} intrinsics[] = {
    {"nearbyint", build_same, "rint"},
    {"roundeven", build_same, "rint"},
    {"powi", build_same, "pown"},
    {"ldexp", build_same, "ldexp"},
    {"asin", build_same, "asin"},
    {"acos", build_same, "acos"},
    {"atan", build_same, "atan"},
    {"atan2", build_same, "atan2"},
    {"sinh", build_same, "sinh"},
    {"cosh", build_same, "cosh"},
    {"tanh", build_same, "tanh"},
    {"minimum", build_strict_extreme, "fmin"},
    {"maximum", build_strict_extreme, "fmax"},
    {"fptosi.sat", build_saturated, ""},
    {"fptoui.sat", build_saturated, "u"},
    {"vector.reduce.fadd", build_reduction, "+"},
    {"vector.reduce.fmul", build_reduction, "*"},
    {"vector.reduce.fmin", build_reduction, "fmin"},
    {"vector.reduce.fmax", build_reduction, "fmax"},
};

static void replace_if_built(LLVMValueRef inst, LLVMValueRef replacement)
{
    if (replacement)
        replace_inst(inst, replacement);
}

static void replace_calls(struct pass_context *ctx, LLVMValueRef function)
{
    for (size_t i = 0; i < ARRAY_SIZE(intrinsics); i++) {
        value_list calls =
            calls_of(ctx, is_llvm_intrinsic(function, intrinsics[i].intrinsic) ? function : NULL);

        vec_foreach (call, &calls) {
            build_before(ctx, *call);
            replace_if_built(*call, intrinsics[i].build(ctx, *call, intrinsics[i].detail));
        }
    }
}

static LLVMValueRef build_memory_fence(struct pass_context *ctx, LLVMValueRef inst __attribute__((unused)))
{
    return build_fence(ctx, "mem_fence", FENCE_LOCAL | FENCE_GLOBAL);
}

/* Gives NULL to keep the instruction. */
typedef LLVMValueRef replacer(struct pass_context *ctx, LLVMValueRef inst);

static replacer *replacer_of(LLVMValueRef inst)
{
    switch (opcode_of(inst)) {
    case LLVMLoad:
    case LLVMStore:
        return LLVMGetOrdering(inst) == LLVMAtomicOrderingNotAtomic ? NULL : build_access;
    case LLVMAtomicRMW:
        return build_update;
    case LLVMAtomicCmpXchg:
        return build_exchange_pair;
    case LLVMFence:
        return build_memory_fence;
    case LLVMCall:
        return LLVMIsAInlineAsm(LLVMGetCalledValue(inst)) ? build_empty_assembly : NULL;
    default:
        return NULL;
    }
}

static void replace_instructions(struct pass_context *ctx, LLVMBasicBlockRef block)
{
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block), next; inst && !ctx->failed; inst = next) {
        replacer *build = replacer_of(inst);

        next = LLVMGetNextInstruction(inst);
        if (build) {
            build_before(ctx, inst);
            replace_if_built(inst, build(ctx, inst));
        }
    }
}

void call_builtins(struct pass_context *ctx)
{
    foreach_function (function, ctx->module) {
        ctx->function = function;
        if (LLVMGetIntrinsicID(function))
            replace_calls(ctx, function);
        foreach_block (block, function)
            replace_instructions(ctx, block);
    }
    ctx->function = NULL;
}

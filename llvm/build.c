#include "llvm/build.h"

#include <llvm-c/DebugInfo.h>

void build_before(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMPositionBuilderBefore(ctx->builder, inst);
}

void build_at_entry(struct pass_context *ctx)
{
    build_before(ctx, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(ctx->function)));
}

void replace_inst(LLVMValueRef inst, LLVMValueRef replacement)
{
    LLVMReplaceAllUsesWith(inst, replacement);
    LLVMInstructionEraseFromParent(inst);
}

LLVMTypeRef int_type(const struct pass_context *ctx, unsigned bits)
{
    return LLVMIntTypeInContext(ctx->llvm, bits);
}

LLVMTypeRef with_int_lanes(const struct pass_context *ctx, LLVMTypeRef type, unsigned bits)
{
    return is_vector(type) ? LLVMVectorType(int_type(ctx, bits), lane_count(type)) : int_type(ctx, bits);
}

LLVMValueRef const_int(LLVMTypeRef type, uint64_t value)
{
    LLVMTypeRef lane = lane_type(type);
    LLVMValueRef scalar = LLVMConstInt(lane, value & low_mask(int_width(lane)), false);

    if (lane == type)
        return scalar;

    LLVMTypeRef i32 = LLVMInt32TypeInContext(LLVMGetTypeContext(type));
    LLVMValueRef first = LLVMConstInsertElement(LLVMGetPoison(type), scalar, LLVMConstNull(i32));
    return LLVMConstShuffleVector(first, first, LLVMConstNull(LLVMVectorType(i32, lane_count(type))));
}

LLVMValueRef build_op(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b)
{
    bool zero_is_neutral = opcode == LLVMAdd || opcode == LLVMOr || opcode == LLVMXor;
    bool is_shift = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;

    if (LLVMIsNull(b) && (zero_is_neutral || is_shift || opcode == LLVMSub))
        return a;
    if (LLVMIsNull(a) && zero_is_neutral)
        return b;
    return LLVMBuildBinOp(ctx->builder, opcode, a, b, "");
}

LLVMValueRef build_op_const(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef a, uint64_t b)
{
    if (opcode == LLVMMul && is_pow2(b) && log2_floor(b) < int_width(lane_type(LLVMTypeOf(a))))
        return build_op(ctx, LLVMShl, a, const_int(LLVMTypeOf(a), log2_floor(b)));
    return build_op(ctx, opcode, a, const_int(LLVMTypeOf(a), b));
}

LLVMValueRef build_resize(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type, bool is_signed)
{
    LLVMOpcode opcode = opcode_of(value);

    if ((opcode == LLVMZExt || opcode == LLVMSExt) && LLVMTypeOf(LLVMGetOperand(value, 0)) == type)
        return LLVMGetOperand(value, 0);
    return LLVMBuildIntCast2(ctx->builder, value, type, is_signed, "");
}

LLVMValueRef build_as_int(struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value), bits = with_int_lanes(ctx, type, type_bits(ctx, lane_type(type)));

    if (type_is(lane_type(type), LLVMPointerTypeKind))
        return build_cast(ctx, LLVMPtrToInt, value, bits);
    if (opcode_of(value) == LLVMBitCast && LLVMTypeOf(LLVMGetOperand(value, 0)) == bits)
        return LLVMGetOperand(value, 0);
    return LLVMBuildBitCast(ctx->builder, value, bits, "");
}

LLVMValueRef build_compare(struct pass_context *ctx, LLVMIntPredicate predicate, LLVMValueRef a,
                           LLVMValueRef b)
{
    return LLVMBuildICmp(ctx->builder, predicate, a, b, "");
}

LLVMValueRef build_compare_const(struct pass_context *ctx, LLVMIntPredicate predicate, LLVMValueRef a,
                                 uint64_t b)
{
    return build_compare(ctx, predicate, a, const_int(LLVMTypeOf(a), b));
}

LLVMValueRef build_select(struct pass_context *ctx, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b)
{
    return a == b ? a : LLVMBuildSelect(ctx->builder, condition, a, b, "");
}

LLVMValueRef build_get_lane(struct pass_context *ctx, LLVMValueRef vector, unsigned lane)
{
    if (!is_vector(LLVMTypeOf(vector)))
        return vector;
    return LLVMBuildExtractElement(ctx->builder, vector, const_int(ctx->i32, lane), "");
}

LLVMValueRef build_set_lane(struct pass_context *ctx, LLVMValueRef vector, unsigned lane, LLVMValueRef value)
{
    if (!is_vector(LLVMTypeOf(vector)))
        return value;
    return LLVMBuildInsertElement(ctx->builder, vector, value, const_int(ctx->i32, lane), "");
}

/* The builder folds constants, so a constant operand is hidden from it behind a passing instruction. */
static LLVMValueRef hide(struct pass_context *ctx, LLVMValueRef value)
{
    return LLVMIsConstant(value) ? LLVMBuildFreeze(ctx->builder, value, "") : value;
}

static LLVMValueRef reveal(LLVMValueRef inst, LLVMValueRef value)
{
    if (LLVMIsConstant(value))
        replace_inst(LLVMGetOperand(inst, 0), value);
    return inst;
}

LLVMValueRef build_cast(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    return reveal(LLVMBuildCast(ctx->builder, opcode, hide(ctx, value), type, ""), value);
}

LLVMValueRef build_gep(struct pass_context *ctx, LLVMTypeRef type, LLVMValueRef pointer,
                       LLVMValueRef *indices, unsigned count)
{
    return reveal(LLVMBuildGEP2(ctx->builder, type, hide(ctx, pointer), indices, count, ""), pointer);
}

LLVMValueRef build_byte_offset(struct pass_context *ctx, LLVMValueRef pointer, uint64_t offset)
{
    return offset ? build_gep(ctx, ctx->i8, pointer, &(LLVMValueRef){const_int(ctx->i64, offset)}, 1)
                  : pointer;
}

LLVMValueRef build_pointer(struct pass_context *ctx, LLVMValueRef address, unsigned space)
{
    return build_cast(ctx, LLVMIntToPtr, address, LLVMPointerTypeInContext(ctx->llvm, space));
}

struct access access_of(LLVMValueRef load_or_store)
{
    return (struct access){LLVMGetOperand(load_or_store, address_operand(load_or_store)),
                           LLVMGetAlignment(load_or_store), LLVMGetVolatile(load_or_store)};
}

struct access access_at(struct pass_context *ctx, struct access access, uint64_t offset)
{
    return (struct access){build_byte_offset(ctx, access.pointer, offset),
                           alignment_at(access.alignment, offset), access.is_volatile};
}

static LLVMValueRef with_access(LLVMValueRef inst, struct access access)
{
    LLVMSetAlignment(inst, access.alignment);
    LLVMSetVolatile(inst, access.is_volatile);
    return inst;
}

LLVMValueRef build_load(struct pass_context *ctx, LLVMTypeRef type, struct access access)
{
    return with_access(LLVMBuildLoad2(ctx->builder, type, access.pointer, ""), access);
}

LLVMValueRef build_store(struct pass_context *ctx, LLVMValueRef value, struct access access)
{
    return with_access(LLVMBuildStore(ctx->builder, value, access.pointer), access);
}

LLVMValueRef build_call(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef parameters[MAX_CALL_ARGUMENTS];
    LLVMValueRef function = LLVMGetNamedFunction(ctx->module, name);

    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);

    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    if (!function) {
        function = LLVMAddFunction(ctx->module, name, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(ctx->builder, type, function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef build_pure_call(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count)
{
    bool is_new = !LLVMGetNamedFunction(ctx->module, name);
    LLVMValueRef call = build_call(ctx, name, result, arguments, count);

    if (is_new) {
        add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "memory");
        add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "nounwind");
        add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "willreturn");
    }
    return call;
}

LLVMValueRef build_intrinsic(struct pass_context *ctx, unsigned id, LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(ctx->module, id, &(LLVMTypeRef){LLVMTypeOf(arguments[0])}, 1);

    return LLVMBuildCall2(ctx->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
}

unsigned intrinsic_id(const char *name)
{
    return LLVMLookupIntrinsicID(name, strlen(name));
}

LLVMValueRef build_atomic(struct pass_context *ctx, struct base_name name, LLVMValueRef *arguments,
                          unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[1]);
    const char *symbol = arena_printf(&ctx->scratch, "_Z%zu%.*s.p%u.i%u", name.length, (int)name.length,
                                      name.text, space_of(arguments[0]), int_width(type));

    return build_call(ctx, symbol, type, arguments, count);
}

LLVMValueRef set_address(struct pass_context *ctx, LLVMValueRef inst, LLVMValueRef pointer)
{
    if (opcode_of(inst) != LLVMCall) {
        LLVMSetOperand(inst, address_operand(inst), pointer);
        return inst;
    }
    LLVMValueRef arguments[] = {pointer, LLVMGetOperand(inst, 1), LLVMGetOperand(inst, 2)};
    build_before(ctx, inst);

    LLVMValueRef call = build_atomic(ctx, demangle_base_name(name_of(callee_of(inst))), arguments,
                                     MIN(LLVMGetNumArgOperands(inst), ARRAY_SIZE(arguments)));
    replace_inst(inst, call);
    return call;
}

LLVMValueRef with_flags_of(LLVMValueRef original, LLVMValueRef copy)
{
    LLVMOpcode opcode = opcode_of(original);

    if (opcode_of(copy) != opcode)
        return copy;
    if (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMShl) {
        LLVMSetNSW(copy, LLVMGetNSW(original));
        LLVMSetNUW(copy, LLVMGetNUW(original));
    } else if (opcode == LLVMOr) {
        LLVMSetIsDisjoint(copy, LLVMGetIsDisjoint(original));
    } else if (LLVMCanValueUseFastMathFlags(original) && LLVMCanValueUseFastMathFlags(copy)) {
        LLVMSetFastMathFlags(copy, LLVMGetFastMathFlags(original));
    }
    return copy;
}

/* The first part moves, so that the phis of the successors still name the right block. */
LLVMBasicBlockRef split_block_before(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(inst);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(ctx->llvm, tail, "");

    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(tail)));) {
        LLVMValueRef branch = LLVMGetUser(use);

        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            if (LLVMGetSuccessor(branch, i) == tail)
                LLVMSetSuccessor(branch, i, head);
    }
    LLVMPositionBuilderAtEnd(ctx->builder, head);
    LLVMSetCurrentDebugLocation2(ctx->builder, NULL); /* Or it would replace those of the instructions. */
    for (LLVMValueRef first; (first = LLVMGetFirstInstruction(tail)) != inst;) {
        LLVMInstructionRemoveFromParent(first);
        LLVMInsertIntoBuilder(ctx->builder, first);
    }
    LLVMSetCurrentDebugLocation2(ctx->builder, LLVMInstructionGetDebugLoc(inst));
    return head;
}

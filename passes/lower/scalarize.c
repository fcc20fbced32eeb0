/* Splits vectors, structs and arrays into their scalars. Only the results of calls stay whole.
 */
#include "passes/common/pipeline.h"
#include "passes/common/splitter.h"

static bool is_compound(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);

    return kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

static unsigned scalar_count(LLVMTypeRef type);

static unsigned scalars_before(LLVMTypeRef type, unsigned member)
{
    unsigned count = 0;

    if (!type_is(type, LLVMStructTypeKind))
        return member * scalar_count(LLVMGetElementType(type));
    for (unsigned i = 0; i < member; i++)
        count += scalar_count(member_type(type, i));
    return count;
}

static unsigned scalar_count(LLVMTypeRef type)
{
    return is_compound(type) ? scalars_before(type, member_count(type)) : 1;
}

/* The member that holds scalar `*index`, which is then made to count from that member. */
static unsigned find_member(LLVMTypeRef type, unsigned *index)
{
    unsigned member = type_is(type, LLVMStructTypeKind) ? 0 : *index / scalars_before(type, 1);

    while (scalars_before(type, member + 1) <= *index)
        member++;
    *index -= scalars_before(type, member);
    return member;
}

static LLVMValueRef constant_scalar(struct pass_context *ctx, LLVMValueRef constant, unsigned index)
{
    while (is_compound(LLVMTypeOf(constant))) {
        unsigned member = find_member(LLVMTypeOf(constant), &index);

        constant = is_vector(LLVMTypeOf(constant)) ? build_get_lane(ctx, constant, member)
                                                   : LLVMGetAggregateElement(constant, member);
    }
    return constant;
}

static LLVMTypeRef scalar_type(struct pass_context *ctx, LLVMTypeRef type, unsigned index)
{
    return is_vector(type) ? lane_type(type) : LLVMTypeOf(constant_scalar(ctx, LLVMGetPoison(type), index));
}

/* The first scalar that an extractvalue or insertvalue touches. */
static unsigned first_scalar(LLVMValueRef inst)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(inst, 0));
    unsigned first = 0;

    for (unsigned i = 0; i < LLVMGetNumIndices(inst); i++) {
        first += scalars_before(type, LLVMGetIndices(inst)[i]);
        type = member_type(type, LLVMGetIndices(inst)[i]);
    }
    return first;
}

static LLVMValueRef build_inserted_value(struct splitter *splitter, LLVMValueRef inst, unsigned index)
{
    unsigned within = index - first_scalar(inst);

    return within < scalar_count(LLVMTypeOf(LLVMGetOperand(inst, 1)))
               ? operand_part(splitter, inst, 1, within)
               : operand_part(splitter, inst, 0, index);
}

static LLVMValueRef build_lane_choice(struct pass_context *ctx, LLVMValueRef index, unsigned lane,
                                      LLVMValueRef if_chosen, LLVMValueRef otherwise)
{
    if (LLVMIsAConstantInt(index))
        return LLVMConstIntGetZExtValue(index) == lane ? if_chosen : otherwise;

    LLVMValueRef chosen =
        build_compare_const(ctx, LLVMIntEQ, build_resize(ctx, index, ctx->i32, false), lane);
    return build_select(ctx, chosen, if_chosen, otherwise);
}

static LLVMValueRef build_extracted_lane(struct splitter *splitter, LLVMValueRef inst)
{
    LLVMValueRef vector = LLVMGetOperand(inst, 0), index = LLVMGetOperand(inst, 1);
    unsigned count = lane_count(LLVMTypeOf(vector));

    if (LLVMIsAConstantInt(index))
        return part_of(splitter, vector, MIN(LLVMConstIntGetZExtValue(index), count - 1));

    LLVMValueRef result = part_of(splitter, vector, 0);
    for (unsigned lane = 1; lane < count; lane++)
        result = build_lane_choice(splitter->ctx, index, lane, part_of(splitter, vector, lane), result);
    return result;
}

static LLVMValueRef shuffled_lane(struct splitter *splitter, LLVMValueRef inst, unsigned lane)
{
    int source = LLVMGetMaskValue(inst, lane), count = lane_count(LLVMTypeOf(LLVMGetOperand(inst, 0)));

    if (source == LLVMGetUndefMaskElem())
        return LLVMGetPoison(lane_type(LLVMTypeOf(inst)));
    return operand_part(splitter, inst, source / count, source % count);
}

/* Gathers the bits of each source lane that overlaps this one. */
static LLVMValueRef build_bitcast_lane(struct splitter *splitter, LLVMValueRef inst, unsigned lane)
{
    struct pass_context *ctx = splitter->ctx;
    LLVMTypeRef type = lane_type(LLVMTypeOf(inst));
    unsigned bits = type_bits(ctx, type), start = lane * bits;
    unsigned source_bits = type_bits(ctx, lane_type(LLVMTypeOf(LLVMGetOperand(inst, 0))));
    LLVMValueRef result = LLVMConstNull(int_type(ctx, bits));

    for (unsigned at = start - start % source_bits; at < start + bits; at += source_bits) {
        LLVMValueRef piece = operand_part(splitter, inst, 0, at / source_bits);

        /* An undefined lane must not spoil its neighbours. */
        if (LLVMIsUndef(piece))
            continue;
        piece = build_op_const(ctx, LLVMLShr, build_as_int(ctx, piece), start - MIN(at, start));
        piece = build_resize(ctx, piece, LLVMTypeOf(result), false);
        result = build_op(ctx, LLVMOr, result, build_op_const(ctx, LLVMShl, piece, at - MIN(at, start)));
    }
    return LLVMBuildBitCast(ctx->builder, result, type, "");
}

static LLVMValueRef build_call_lane(struct splitter *splitter, LLVMValueRef call, unsigned lane)
{
    LLVMValueRef arguments[MAX_CALL_ARGUMENTS];
    unsigned count = LLVMGetNumArgOperands(call);

    if (!is_legal_intrinsic(callee_of(call)))
        return NULL;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = operand_part(splitter, call, i, lane);
    return build_intrinsic(splitter->ctx, LLVMGetIntrinsicID(callee_of(call)), arguments, count);
}

/* For the operations in which each lane depends on the same lane of the operands. */
static LLVMValueRef build_same_lane(struct splitter *splitter, LLVMValueRef inst, unsigned lane)
{
    LLVMBuilderRef builder = splitter->ctx->builder;
    LLVMOpcode opcode = opcode_of(inst);

    if (opcode == LLVMCall)
        return build_call_lane(splitter, inst, lane);

    LLVMValueRef a = operand_part(splitter, inst, 0, lane);
    if (opcode == LLVMFNeg)
        return LLVMBuildFNeg(builder, a, "");
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(builder, opcode, a, lane_type(LLVMTypeOf(inst)), "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(inst), a, operand_part(splitter, inst, 1, lane),
                             "");
    if (opcode == LLVMFCmp)
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(inst), a, operand_part(splitter, inst, 1, lane),
                             "");
    if (LLVMIsABinaryOperator(inst))
        return LLVMBuildBinOp(builder, opcode, a, operand_part(splitter, inst, 1, lane), "");
    return NULL;
}

/* flatten_calls has made the result a struct of scalars. */
static LLVMValueRef build_return(struct splitter *splitter, LLVMValueRef ret)
{
    LLVMBuilderRef builder = splitter->ctx->builder;
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(LLVMGetOperand(ret, 0)));

    for (unsigned i = 0; i < member_count(LLVMTypeOf(result)); i++)
        result = LLVMBuildInsertValue(builder, result, operand_part(splitter, ret, 0, i), i, "");
    return LLVMBuildRet(builder, result);
}

static LLVMValueRef build_scalar(struct splitter *splitter, LLVMValueRef inst, unsigned index)
{
    switch (opcode_of(inst)) {
    case LLVMExtractValue:
        return operand_part(splitter, inst, 0, first_scalar(inst) + index);
    case LLVMInsertValue:
        return build_inserted_value(splitter, inst, index);
    case LLVMExtractElement:
        return build_extracted_lane(splitter, inst);
    case LLVMInsertElement:
        return build_lane_choice(splitter->ctx, LLVMGetOperand(inst, 2), index, LLVMGetOperand(inst, 1),
                                 operand_part(splitter, inst, 0, index));
    case LLVMShuffleVector:
        return shuffled_lane(splitter, inst, index);
    case LLVMRet:
        return build_return(splitter, inst);
    case LLVMBitCast:
        return build_bitcast_lane(splitter, inst, index);
    default: {
        LLVMValueRef scalar = build_same_lane(splitter, inst, index);

        return scalar ? with_flags_of(inst, scalar) : NULL;
    }
    }
}

static void take_result_apart(struct pass_context *ctx, LLVMValueRef call, LLVMValueRef *parts)
{
    LLVMTypeRef type = LLVMTypeOf(call);

    build_before(ctx, LLVMGetNextInstruction(call));
    for (unsigned i = 0; i < member_count(type); i++)
        parts[i] =
            is_vector(type) ? build_get_lane(ctx, call, i) : LLVMBuildExtractValue(ctx->builder, call, i, "");
}

static bool rewrite(struct splitter *splitter, LLVMValueRef inst, LLVMValueRef *parts)
{
    if (is_compound(LLVMTypeOf(inst)) && (calls_body(inst) || is_gen_intrinsic(callee_of(inst), ""))) {
        take_result_apart(splitter->ctx, inst, parts);
        return true;
    }
    for (unsigned i = 0, count = scalar_count(LLVMTypeOf(inst)); i < count; i++) {
        parts[i] = build_scalar(splitter, inst, i);
        if (!parts[i])
            return false;
    }
    return true;
}

void scalarize(struct pass_context *ctx)
{
    static const struct split_rules rules = {is_compound,     scalar_count, scalar_type,
                                             constant_scalar, rewrite,      NULL};

    split_values(ctx, &rules);
}

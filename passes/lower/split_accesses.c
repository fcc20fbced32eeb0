/* Splits every load and store into accesses of i32, or of i16 or i8 where the size demands it.
 * merge_accesses joins them again, once it is known which are needed. */
#include "passes/common/pipeline.h"
#include "passes/common/provenance.h"
#include "llvm/build.h"
#include "llvm/images.h"

/* The integer, or vector of them, in which a value of `type` travels. */
static LLVMTypeRef carrier_type(struct pass_context *ctx, LLVMTypeRef type)
{
    uint64_t bytes = LLVMStoreSizeOfType(ctx->layout, type);
    unsigned unit = alignment_at(4, bytes);

    return bytes == unit ? int_type(ctx, unit * 8) : LLVMVectorType(int_type(ctx, unit * 8), bytes / unit);
}

static LLVMValueRef build_to_carrier(struct pass_context *ctx, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value), carrier = carrier_type(ctx, type);

    value = build_as_int(ctx, value);
    if (type_bits(ctx, type) != type_bits(ctx, carrier)) {
        value = build_cast(ctx, LLVMBitCast, value, int_type(ctx, type_bits(ctx, type)));
        value = build_resize(ctx, value, int_type(ctx, type_bits(ctx, carrier)), false);
    }
    return build_cast(ctx, LLVMBitCast, value, carrier);
}

static LLVMValueRef build_from_carrier(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type)
{
    unsigned carrier_bits = type_bits(ctx, LLVMTypeOf(value));

    if (type_bits(ctx, type) != carrier_bits) {
        value = build_cast(ctx, LLVMBitCast, value, int_type(ctx, carrier_bits));
        value = build_resize(ctx, value, int_type(ctx, type_bits(ctx, type)), false);
    }
    if (!type_is(lane_type(type), LLVMPointerTypeKind))
        return build_cast(ctx, LLVMBitCast, value, type);
    return build_cast(ctx, LLVMIntToPtr, build_cast(ctx, LLVMBitCast, value, with_int_lanes(ctx, type, 64)),
                      type);
}

static LLVMValueRef mark_if_constant(struct pass_context *ctx, LLVMValueRef load)
{
    if (space_of(LLVMGetOperand(load, 0)) == SPACE_CONSTANT)
        LLVMSetMetadata(load, metadata_kind(ctx, "invariant.load"),
                        LLVMMetadataAsValue(ctx->llvm, LLVMMDNodeInContext2(ctx->llvm, NULL, 0)));
    return load;
}

static LLVMValueRef build_split_load(struct pass_context *ctx, LLVMTypeRef type, struct access access)
{
    LLVMTypeRef whole = is_aggregate(type) ? type : carrier_type(ctx, type);
    LLVMValueRef result = LLVMGetPoison(whole);

    if (int_width(whole))
        return build_from_carrier(ctx, mark_if_constant(ctx, build_load(ctx, whole, access)), type);

    for (uint64_t i = 0; i < member_count(whole); i++) {
        LLVMValueRef member = build_split_load(ctx, member_type(whole, i),
                                               access_at(ctx, access, member_offset(ctx, whole, i)));

        result = is_vector(whole) ? build_set_lane(ctx, result, i, member)
                                  : LLVMBuildInsertValue(ctx->builder, result, member, i, "");
    }
    return is_vector(whole) ? build_from_carrier(ctx, result, type) : result;
}

static void build_split_store(struct pass_context *ctx, LLVMValueRef value, struct access access)
{
    if (!is_aggregate(LLVMTypeOf(value)))
        value = build_to_carrier(ctx, value);

    LLVMTypeRef type = LLVMTypeOf(value);
    if (int_width(type)) {
        build_store(ctx, value, access);
        return;
    }
    for (uint64_t i = 0; i < member_count(type); i++) {
        LLVMValueRef member = is_vector(type) ? build_get_lane(ctx, value, i)
                                              : LLVMBuildExtractValue(ctx->builder, value, i, "");

        build_split_store(ctx, member, access_at(ctx, access, member_offset(ctx, type, i)));
    }
}

static void split_access(struct pass_context *ctx, LLVMValueRef inst)
{
    bool loads = opcode_of(inst) == LLVMLoad;
    LLVMTypeRef type = accessed_type(inst);

    if (is_opaque_type(type, "spirv.Event")) { /* It holds nothing, since copies are done at once. */
        if (loads)
            LLVMReplaceAllUsesWith(inst, LLVMConstNull(type));
        LLVMInstructionEraseFromParent(inst);
        return;
    }
    if (type_is(type, LLVMTargetExtTypeKind)) {
        refuse(ctx, inst, "an image or sampler in memory");
        return;
    }
    if (LLVMGetOrdering(inst) != LLVMAtomicOrderingNotAtomic) {
        refuse(ctx, inst, "an atomic access other than by OpenCL's functions");
        return;
    }
    build_before(ctx, inst);
    if (loads)
        LLVMReplaceAllUsesWith(inst, build_split_load(ctx, type, access_of(inst)));
    else
        build_split_store(ctx, LLVMGetOperand(inst, 0), access_of(inst));
    LLVMInstructionEraseFromParent(inst);
}

static bool casts_pointer(LLVMValueRef inst, LLVMOpcode opcode)
{
    return opcode == LLVMPtrToInt || (opcode == LLVMIntToPtr && !is_offset_pointer(inst));
}

/* From here on, the source's casts cannot be told from those that carry pointers through memory. */
static void note_pointer_casts(struct pass_context *ctx)
{
    LLVMAddAttributeAtIndex(
        ctx->function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(ctx->llvm, LEGAL_CASTS_POINTERS, strlen(LEGAL_CASTS_POINTERS), "", 0));
}

void split_accesses(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);
    bool has_casts = false;

    vec_foreach (inst, &instructions) {
        LLVMOpcode opcode = opcode_of(*inst);

        has_casts |= casts_pointer(*inst, opcode);
        if (opcode == LLVMLoad || opcode == LLVMStore)
            split_access(ctx, *inst);
    }
    if (has_casts)
        note_pointer_casts(ctx);
}

/* Turns memcpy, memmove and memset into loads and stores, in a loop when they are long. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { MAX_UNROLLED_BYTES = 128, LARGEST_UNIT = 16 };

struct transfer {
    struct access to, from;
    LLVMValueRef fill; /* The byte of a memset; then there is no `from`. */
    bool may_overlap;
};

static struct access argument_access(LLVMValueRef call, unsigned index)
{
    return (struct access){LLVMGetOperand(call, index), argument_alignment(call, index),
                           !LLVMIsNull(LLVMGetOperand(call, 3))};
}

static LLVMValueRef build_source(struct pass_context *ctx, const struct transfer *transfer,
                                 struct access from, unsigned bytes)
{
    LLVMTypeRef type = bytes % 4 ? LLVMVectorType(ctx->i8, bytes) : LLVMVectorType(ctx->i32, bytes / 4);

    if (!transfer->fill)
        return build_load(ctx, type, from);

    LLVMValueRef lane = build_resize(ctx, transfer->fill, lane_type(type), false),
                 result = LLVMGetPoison(type);
    lane = build_op_const(ctx, LLVMMul, lane, 0x01010101);
    for (unsigned i = 0; i < lane_count(type); i++)
        result = build_set_lane(ctx, result, i, lane);
    return result;
}

/* All is read before anything is written. */
static void build_unrolled(struct pass_context *ctx, const struct transfer *transfer, uint64_t start,
                           uint64_t end)
{
    uint64_t bounds[] = {start, end - (end - start) % 4, end};
    LLVMValueRef values[2] = {0};

    for (unsigned i = 0; i < 2; i++)
        if (bounds[i] < bounds[i + 1])
            values[i] =
                build_source(ctx, transfer, access_at(ctx, transfer->from, transfer->fill ? 0 : bounds[i]),
                             bounds[i + 1] - bounds[i]);
    for (unsigned i = 0; i < 2; i++)
        if (values[i])
            build_store(ctx, values[i], access_at(ctx, transfer->to, bounds[i]));
}

static struct access build_indexed(struct pass_context *ctx, struct access access, LLVMValueRef offset,
                                   unsigned unit)
{
    return (struct access){build_gep(ctx, ctx->i8, access.pointer, &offset, 1),
                           alignment_at(access.alignment, unit), access.is_volatile};
}

/* A move to a higher address starts from the end. */
static LLVMValueRef build_move_offset(struct pass_context *ctx, const struct transfer *transfer,
                                      LLVMValueRef done, LLVMValueRef remaining)
{
    LLVMValueRef to = build_as_int(ctx, transfer->to.pointer),
                 from = build_as_int(ctx, transfer->from.pointer);

    return build_select(ctx, build_compare(ctx, LLVMIntUGT, to, from), remaining, done);
}

/* `length` is a multiple of `unit`. */
static void build_loop(struct pass_context *ctx, LLVMValueRef call, const struct transfer *transfer,
                       LLVMValueRef length, unsigned unit)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(call), head = split_block_before(ctx, call);
    LLVMBasicBlockRef loop = LLVMInsertBasicBlockInContext(ctx->llvm, tail, "");

    if (LLVMIsConstant(length))
        LLVMBuildBr(ctx->builder, loop);
    else
        LLVMBuildCondBr(ctx->builder, build_compare_const(ctx, LLVMIntNE, length, 0), loop, tail);

    LLVMPositionBuilderAtEnd(ctx->builder, loop);
    LLVMValueRef done = LLVMBuildPhi(ctx->builder, ctx->i32, "");
    LLVMValueRef next = build_op_const(ctx, LLVMAdd, done, unit), offset = done;
    LLVMAddIncoming(done, (LLVMValueRef[]){const_int(ctx->i32, 0), next}, (LLVMBasicBlockRef[]){head, loop},
                    2);

    if (transfer->may_overlap)
        offset = build_move_offset(ctx, transfer, done, build_op(ctx, LLVMSub, length, next));
    offset = build_resize(ctx, offset, ctx->i64, false);

    struct access from = transfer->fill ? transfer->from : build_indexed(ctx, transfer->from, offset, unit);
    LLVMValueRef value = build_source(ctx, transfer, from, unit);
    build_store(ctx, value, build_indexed(ctx, transfer->to, offset, unit));
    LLVMBuildCondBr(ctx->builder, build_compare(ctx, LLVMIntULT, next, length), loop, tail);
    build_before(ctx, call);
}

static void lower_call(struct pass_context *ctx, LLVMValueRef call)
{
    struct transfer transfer = {
        .to = argument_access(call, 0),
        .from = argument_access(call, 1),
        .fill = is_pointer(LLVMGetOperand(call, 1)) ? NULL : LLVMGetOperand(call, 1),
        .may_overlap = LLVMIsAMemMoveInst(call),
    };

    build_before(ctx, call);

    LLVMValueRef length = build_resize(ctx, LLVMGetOperand(call, 2), ctx->i32, false);
    uint64_t bytes = LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : 0;

    if (!LLVMIsAConstantInt(length)) {
        build_loop(ctx, call, &transfer, length, 1);
    } else if (bytes <= MAX_UNROLLED_BYTES) {
        build_unrolled(ctx, &transfer, 0, bytes);
    } else {
        unsigned unit = transfer.may_overlap ? alignment_at(LARGEST_UNIT, bytes) : LARGEST_UNIT;

        build_loop(ctx, call, &transfer, const_int(ctx->i32, bytes - bytes % unit), unit);
        build_unrolled(ctx, &transfer, bytes - bytes % unit, bytes);
    }
    LLVMInstructionEraseFromParent(call);
}

void lower_memory_intrinsics(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx);

    vec_foreach (inst, &instructions)
        if (LLVMIsAMemIntrinsic(*inst))
            lower_call(ctx, *inst);
}

/* Frees short private arrays of their variable indices, so that SROA makes registers of them: a load chooses
 * among all the elements, and a store rewrites each of them with its old value or the new one. */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum {
    MAX_ARRAY_BYTES = 128,
    /* The EUs of a subslice share one data port, so a message to scratch memory is worth this much
       arithmetic. */
    INSTRUCTIONS_PER_MESSAGE = 16,
    /* A kernel's arrays stay in registers anyway if they are this small, at a cost in instructions for each
       access. */
    MAX_FRAME_IN_REGISTERS = 192,
    FIXED_ACCESS = 3,
    INDEXED_LOAD = 8,
    INDEXED_STORE = 14,
};

/* An access with a variable index can only be at `first` plus a multiple of `stride`. */
struct indexed {
    LLVMValueRef inst;
    struct gep_offset offset;
    uint64_t first, stride, choices;
};

struct array {
    struct pass_context *ctx;
    struct access start;
    uint64_t size;
    bool stays_in_registers;
    VEC(struct indexed) indexed;
    int64_t gain; /* In instructions. */
};

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

static bool add_access(struct array *array, LLVMValueRef inst)
{
    struct pass_context *ctx = array->ctx;
    uint64_t bytes = LLVMStoreSizeOfType(ctx->layout, accessed_type(inst));
    struct indexed indexed = {.inst = inst};

    for (LLVMValueRef at = access_of(inst).pointer; at != array->start.pointer; at = LLVMGetOperand(at, 0))
        if (opcode_of(at) == LLVMGetElementPtr)
            add_gep_offset(ctx, &indexed.offset, at);
    vec_foreach (term, &indexed.offset.terms)
        indexed.stride = greatest_common_divisor(term->stride, indexed.stride);

    array->gain += !array->stays_in_registers    ? INSTRUCTIONS_PER_MESSAGE
                   : !indexed.stride             ? FIXED_ACCESS
                   : opcode_of(inst) == LLVMLoad ? INDEXED_LOAD
                                                 : INDEXED_STORE;
    if (!indexed.stride)
        return !indexed.offset.terms.count;

    int64_t stride = indexed.stride;
    indexed.first = ((int64_t)indexed.offset.constant % stride + stride) % stride;
    if (indexed.first + bytes > array->size || indexed.stride < bytes)
        return false;
    indexed.choices = (array->size - bytes - indexed.first) / indexed.stride + 1;
    array->gain -= indexed.choices * (1 + div_round_up(bytes, 4));
    vec_push(&ctx->scratch, &array->indexed, indexed);
    return true;
}

/* False if some use would keep the array in memory anyway. */
static bool add_uses(struct array *array, LLVMValueRef pointer, bool is_variable)
{
    foreach_use (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMOpcode opcode = opcode_of(user);
        struct gep_offset offset = {0};
        bool is_fine;

        if (opcode == LLVMGetElementPtr)
            add_gep_offset(array->ctx, &offset, user);
        if (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast)
            is_fine = add_uses(array, user, is_variable || offset.terms.count);
        else if (opcode == LLVMLoad || (opcode == LLVMStore && LLVMGetOperand(user, 0) != pointer))
            is_fine = !LLVMGetVolatile(user) && add_access(array, user);
        else
            is_fine =
                !is_variable && (LLVMIsAMemIntrinsic(user) || is_llvm_intrinsic(callee_of(user), "lifetime"));
        if (!is_fine)
            return false;
    }
    return true;
}

/* Counts strides from the first choice. */
static LLVMValueRef build_choice(struct pass_context *ctx, const struct indexed *indexed)
{
    int64_t skipped = (int64_t)(indexed->offset.constant - indexed->first) / (int64_t)indexed->stride;
    LLVMValueRef choice = const_int(ctx->i32, skipped);

    vec_foreach (term, &indexed->offset.terms) {
        LLVMValueRef index = build_resize(ctx, term->index, ctx->i32, true);

        choice = build_op(ctx, LLVMAdd, choice,
                          build_op_const(ctx, LLVMMul, index, term->stride / indexed->stride));
    }
    return choice;
}

/* Loads are replaced last, since their results may be the indices of other accesses. */
static LLVMValueRef build_selects(const struct array *array, const struct indexed *indexed)
{
    struct pass_context *ctx = array->ctx;
    LLVMValueRef result = NULL;

    build_before(ctx, indexed->inst);

    LLVMValueRef choice = build_choice(ctx, indexed);
    for (uint64_t i = 0; i < indexed->choices; i++) {
        struct access element = access_at(ctx, array->start, indexed->first + i * indexed->stride);
        LLVMValueRef old = build_load(ctx, accessed_type(indexed->inst), element);
        LLVMValueRef chosen = build_compare_const(ctx, LLVMIntEQ, choice, i);

        if (opcode_of(indexed->inst) == LLVMStore)
            build_store(ctx, build_select(ctx, chosen, LLVMGetOperand(indexed->inst, 0), old), element);
        else
            result = result ? build_select(ctx, chosen, old, result) : old;
    }
    return result;
}

static void erase_access(LLVMValueRef inst, LLVMValueRef result)
{
    LLVMValueRef pointer = access_of(inst).pointer;

    if (result)
        LLVMReplaceAllUsesWith(inst, result);
    LLVMInstructionEraseFromParent(inst);
    while (!LLVMGetFirstUse(pointer)) {
        LLVMValueRef unused = pointer;

        pointer = LLVMGetOperand(unused, 0);
        LLVMInstructionEraseFromParent(unused);
    }
}

static uint64_t size_of(struct pass_context *ctx, LLVMValueRef variable)
{
    return LLVMABISizeOfType(ctx->layout, LLVMGetAllocatedType(variable));
}

static void select_elements(struct pass_context *ctx, LLVMValueRef variable, uint64_t frame_bytes)
{
    struct array array = {
        .ctx = ctx,
        .start = {variable, LLVMGetAlignment(variable), false},
        .size = size_of(ctx, variable),
        .stays_in_registers = frame_bytes <= MAX_FRAME_IN_REGISTERS && is_kernel(ctx->function),
    };

    if (array.size > MAX_ARRAY_BYTES || !add_uses(&array, variable, false) || array.gain < 0)
        return;

    LLVMValueRef *results = arena_array(&ctx->scratch, LLVMValueRef, array.indexed.count);
    for (uint32_t i = 0; i < array.indexed.count; i++)
        results[i] = build_selects(&array, &array.indexed.items[i]);
    for (uint32_t i = 0; i < array.indexed.count; i++)
        erase_access(array.indexed.items[i].inst, results[i]);
}

void select_array_elements(struct pass_context *ctx)
{
    uint64_t frame_bytes = 0;

    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function))
        frame_bytes += LLVMIsAAllocaInst(inst) ? size_of(ctx, inst) : 0;
    foreach_inst (inst, LLVMGetEntryBasicBlock(ctx->function))
        if (LLVMIsAAllocaInst(inst) && LLVMGetOperand(inst, 0) == const_int(ctx->i32, 1))
            select_elements(ctx, inst, frame_bytes);
}

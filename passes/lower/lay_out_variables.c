/* Gives each private and local variable an offset, and makes its address from that. With no recursion there
 * is no stack: the private variables of a function lie above those of all that it calls. */
#include "passes/common/call_graph.h"
#include "passes/common/layout.h"
#include "passes/common/lifetimes.h"
#include "passes/common/pipeline.h"
#include "support/bitset.h"

static void place_private(struct pass_context *ctx, LLVMValueRef variable, uint32_t *used)
{
    LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(variable, 0));

    if (!count) {
        refuse(ctx, variable, "private memory whose size is not a constant");
        return;
    }
    uint32_t offset =
        reserve_memory(ctx, used, variable, LLVMGetAllocatedType(variable), LLVMConstIntGetZExtValue(count));
    LLVMValueRef place[] = {const_int(ctx->i32, offset), const_int(ctx->i32, *used - offset),
                            const_int(ctx->i32, MAX(LLVMGetAlignment(variable), sizeof(uint32_t)))};

    build_before(ctx, variable);

    LLVMValueRef address = build_pure_call(ctx, "__gen_variable", ctx->i32, place, ARRAY_SIZE(place));
    replace_inst(variable, build_pointer(ctx, address, SPACE_PRIVATE));
}

static LLVMValueRef place_local(struct pass_context *ctx, LLVMValueRef variable, void *used)
{
    if (space_of(variable) != SPACE_LOCAL)
        return NULL;

    uint32_t offset = reserve_memory(ctx, used, variable, LLVMGlobalGetValueType(variable), 1);
    return build_pointer(ctx, const_int(ctx->i32, offset), SPACE_LOCAL);
}

/* Each variable goes above all earlier ones that it conflicts with. Returns where the frame ends. */
static uint32_t place_privates(struct pass_context *ctx, const value_list *variables, uint32_t start)
{
    uint64_t **conflicts = find_conflicts(ctx, variables);
    uint32_t *ends = arena_array(&ctx->scratch, uint32_t, variables->count), frame_end = start;

    for (uint32_t i = 0; i < variables->count; i++) {
        ends[i] = conflicts ? start : frame_end;
        for (uint32_t other = 0; conflicts && other < i; other++)
            if (bitset_has(conflicts[i], other))
                ends[i] = MAX(ends[i], ends[other]);
        place_private(ctx, variables->items[i], &ends[i]);
        frame_end = MAX(frame_end, ends[i]);
    }
    return frame_end;
}

static void lay_out_frame(struct pass_context *ctx, struct map *frame_ends)
{
    value_list variables = {0};
    uint32_t start = 0;

    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            if (calls_body(inst))
                start = MAX(start, map_get_number(frame_ends, callee_of(inst)));
            else if (opcode_of(inst) == LLVMAlloca)
                vec_push(&ctx->scratch, &variables, inst);
        }
    }
    map_set_number(ctx, frame_ends, ctx->function, place_privates(ctx, &variables, start));
}

static void lay_out_kernel(struct pass_context *ctx, void *frame_ends)
{
    ctx->kernel->private_bytes = map_get_number(frame_ends, ctx->function);
    replace_variables(ctx, place_local, &ctx->kernel->local_bytes);
}

void lay_out_variables(struct pass_context *ctx)
{
    value_list functions = functions_bottom_up(ctx, NULL);
    struct map frame_ends = {0};

    vec_foreach (function, &functions) {
        ctx->function = *function;
        lay_out_frame(ctx, &frame_ends);
    }
    for_each_function(ctx, false, lay_out_kernel, &frame_ends);
}

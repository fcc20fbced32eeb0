/* Moves the kernels of blocks behind the others, and gives each its place among them as its slot. */
#include "passes/common/pipeline.h"
#include "passes/enqueue/enqueue.h"
#include "program/queue_format.h"
#include "llvm/edit.h"

void number_blocks(struct pass_context *ctx)
{
    value_list blocks = {0};

    foreach_function (function, ctx->module)
        if (is_kernel(function) && strncmp(name_of(function), BLOCK_PREFIX, strlen(BLOCK_PREFIX)) == 0 &&
            LLVMGetLinkage(function) == LLVMInternalLinkage)
            vec_push(&ctx->scratch, &blocks, function);
    if (blocks.count > MAX_BLOCKS)
        pass_error_at(ctx, blocks.items[MAX_BLOCKS], "the program launches %u blocks, and the limit is %d",
                      blocks.count, MAX_BLOCKS);
    vec_foreach (block, &blocks) {
        LLVMReplaceAllUsesWith(LLVMConstPtrToInt(*block, ctx->i32),
                               const_int(ctx->i32, ctx->program->block_count++));
        retype_function(ctx, *block, LLVMVoidTypeInContext(ctx->llvm), parameter_types(ctx, *block));
    }
}

/* A block's kernel gets an image as the number of the parent's argument, which inlining has made known. */
#include "passes/common/pipeline.h"
#include "passes/enqueue/enqueue.h"
#include "llvm/build.h"

static void number_image(struct pass_context *ctx, LLVMValueRef call)
{
    LLVMValueRef function = function_of(call);

    for (unsigned i = 0; i < LLVMCountParams(function) && is_kernel(function); i++) {
        if (LLVMGetParam(function, i) == LLVMGetOperand(call, 0)) {
            replace_inst(call, const_int(ctx->i32, i));
            return;
        }
    }
    pass_error_at(ctx, call, "a block captures an image that is chosen at run time");
}

void number_images(struct pass_context *ctx)
{
    if (!ctx->program->block_count)
        return;
    foreach_function (function, ctx->module) {
        bool is_number = strncmp(name_of(function), IMAGE_NUMBER, strlen(IMAGE_NUMBER)) == 0;
        value_list calls = calls_of(ctx, is_number ? function : NULL);

        vec_foreach (call, &calls)
            number_image(ctx, *call);
    }
}

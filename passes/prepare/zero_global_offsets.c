/* With -cl-replace-global-offsets-by-zero, kernels take no notice of the offset that they are launched with.
 */
#include "passes/common/pipeline.h"
#include "llvm/build.h"

void zero_global_offsets(struct pass_context *ctx)
{
    if (!ctx->options->ignores_offsets)
        return;
    foreach_function (function, ctx->module) {
        value_list calls = calls_of(ctx, is_gen_intrinsic(function, "global_offset") ? function : NULL);

        vec_foreach (call, &calls)
            replace_inst(*call, LLVMConstNull(LLVMTypeOf(*call)));
    }
}

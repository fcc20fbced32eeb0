/* To LLVM, noalias means that no call touches the memory unless it is given the pointer, so it would carry
 * values across a barrier while other work-items change them. Only kernels that never synchronise have
 * noalias during LLVM's optimisations; the rest get it afterwards. */
#include <CL/cl.h>

#include "passes/common/call_graph.h"
#include "passes/common/pipeline.h"

static bool synchronises(LLVMValueRef callee)
{
    return is_gen_intrinsic(callee, "barrier") || is_gen_intrinsic(callee, "fence") ||
           is_gen_intrinsic(callee, "atomic_");
}

void mark_restrict(struct pass_context *ctx)
{
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++)
        if (ctx->kernel->args[i].qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT)
            add_attribute(ctx->function, i + 1, "noalias");
}

void protect_barriers(struct pass_context *ctx)
{
    if (!calls_any(ctx, ctx->function, synchronises))
        mark_restrict(ctx);

    /* Constant memory changes for no one. */
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++) {
        if (ctx->kernel->args[i].kind == CRULLER_ARG_CONSTANT) {
            add_attribute(ctx->function, i + 1, "noalias");
            add_attribute(ctx->function, i + 1, "readonly");
        }
    }
}

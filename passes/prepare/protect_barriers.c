/* To LLVM, noalias means that no call touches the memory unless it is given the pointer, so it would carry
 * values across a barrier while other work-items change them. Only kernels that never synchronise have
 * noalias during LLVM's optimisations; the rest get it afterwards. */
#include <CL/cl.h>

#include "passes/common/query.h"
#include "passes/pipeline.h"

static bool synchronises(LLVMValueRef kernel)
{
    foreach_block (block, kernel) {
        foreach_inst (inst, block) {
            LLVMValueRef callee = callee_of(inst);

            if (is_gen_intrinsic(callee, "barrier") || is_gen_intrinsic(callee, "fence") ||
                is_gen_intrinsic(callee, "atomic_"))
                return true;
        }
    }
    return false;
}

void mark_restrict(struct pass_context *ctx)
{
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++)
        if (ctx->kernel->args[i].qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT)
            add_attribute(ctx->function, i + 1, "noalias");
}

void protect_barriers(struct pass_context *ctx)
{
    if (!synchronises(ctx->function))
        mark_restrict(ctx);

    /* Constant memory changes for no one. */
    for (unsigned i = 0; i < ctx->kernel->arg_count; i++) {
        if (ctx->kernel->args[i].kind == CRULLER_ARG_CONSTANT) {
            add_attribute(ctx->function, i + 1, "noalias");
            add_attribute(ctx->function, i + 1, "readonly");
        }
    }
}

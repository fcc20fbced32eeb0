/* Under finite math, tells Gen IR which operations need not care for NaNs and infinities. LLVM is never told:
 * it would take INFINITY and NAN for poison, and fold away each test for them. Intel's compiler keeps both,
 * and programs that ask for relaxed math still use them as marks. */
#include <math.h>

#include "passes/common/pipeline.h"
#include "llvm/query.h"

static bool is_special(LLVMValueRef value)
{
    LLVMBool loses_bits;

    return LLVMIsAConstantFP(value) && !isfinite(LLVMConstRealGetDouble(value, &loses_bits));
}

static bool tests_for_special(LLVMValueRef inst)
{
    if (opcode_of(inst) != LLVMFCmp)
        return false;

    LLVMRealPredicate predicate = LLVMGetFCmpPredicate(inst);
    return predicate == LLVMRealORD || predicate == LLVMRealUNO || is_special(LLVMGetOperand(inst, 0)) ||
           is_special(LLVMGetOperand(inst, 1));
}

void mark_finite(struct pass_context *ctx)
{
    if (!(ctx->options->math & MATH_FINITE))
        return;
    foreach_block (block, ctx->function) {
        foreach_inst (inst, block) {
            LLVMFastMathFlags flags = LLVMCanValueUseFastMathFlags(inst) ? LLVMGetFastMathFlags(inst) : 0;

            /* The built-in functions have no flags, and depend on special values. */
            if (flags && !tests_for_special(inst))
                LLVMSetFastMathFlags(inst, flags | LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
        }
    }
}

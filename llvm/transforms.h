/* LLVM's own passes, on one function at a time. */
#pragma once

#include <llvm-c/Core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum llvm_transform {
    END_OF_TRANSFORMS,
    PROMOTE_SCALARS,
    SROA,
    SROA_WITHOUT_BRANCHES,
    EARLY_CSE,
    INST_SIMPLIFY,
    DEAD_CODE,
    SIMPLIFY_CFG,
    LOWER_SWITCH,
    REMOVE_UNREACHABLE_BLOCKS,
    ELIMINATE_TAIL_CALLS,
    UNROLL_WHOLLY,
    SIMPLIFY_LOOPS, /* Each gets one header, one way in, one way back, and exits of its own. */
};

/* Holds what the passes know of the target, which is slow to work out. */
struct llvm_transformer;

struct llvm_transformer *llvm_transformer_new(void);
void llvm_transformer_free(struct llvm_transformer *transformer);
void llvm_run_transforms(struct llvm_transformer *transformer, LLVMValueRef function,
                         const enum llvm_transform *list);
void llvm_remove_unused_globals(LLVMModuleRef module);

#ifdef __cplusplus
}
#endif

/* Loops, as far as the C API shows them: by the branches that go back. */
#pragma once

#include "llvm/query.h"

struct loop {
    LLVMBasicBlockRef header;
    LLVMValueRef back_branch;
};

typedef VEC(struct loop) loop_list;

loop_list find_loops(struct pass_context *ctx, LLVMValueRef function); /* Inner ones first. */
block_list blocks_of_loop(struct pass_context *ctx, const struct loop *loop);

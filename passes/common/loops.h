/* Loops, as far as the C API shows them: by the branches that go back, and the hints that those carry. */
#pragma once

#include "llvm/query.h"

#define HINT_UNROLL "llvm.loop.unroll.enable"    /* Fully, within LLVM's limit of 16,384 instructions. */
#define HINT_UNROLL_FULL "llvm.loop.unroll.full" /* The same, with no limit. */
#define HINT_COUNT "llvm.loop.unroll.count"
#define HINT_NO_UNROLL "llvm.loop.unroll.disable"

struct loop {
    LLVMBasicBlockRef header;
    LLVMValueRef back_branch;
};

typedef VEC(struct loop) loop_list;

unsigned count_predecessors(LLVMBasicBlockRef block); /* A switch counts for each of its edges. */
unsigned count_phis(LLVMBasicBlockRef block);

loop_list find_loops(struct pass_context *ctx, LLVMValueRef function); /* Inner ones first. */
block_list blocks_of_loop(struct pass_context *ctx, const struct loop *loop);

/* The hint's number; 1 if it has none, and 0 if the loop lacks it. */
uint32_t loop_hint(const struct pass_context *ctx, LLVMValueRef back_branch, const char *name);

/* Replaces all hints: with `name` unless that is NULL, and with HINT_COUNT unless `count` is 0. */
void set_loop_hints(struct pass_context *ctx, LLVMValueRef back_branch, const char *name, uint32_t count);

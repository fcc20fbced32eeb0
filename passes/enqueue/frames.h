/* Clang keeps what a block has captured in a private struct, the block's literal. A frame is the contents of
 * that on their way from the parent to the block's kernel. Images and samplers travel beside it. */
#pragma once

#include "llvm/edit.h"

struct literal {
    LLVMValueRef variable; /* NULL if the block captures nothing. */
    uint64_t size;
    VEC(struct object {
        uint64_t offset;
        LLVMTypeRef type;
    })
    objects;                 /* Its images and samplers. */
    const char *lost_memory; /* "private" or "local", if it points to such; else NULL. */
};

/* What is behind casts and offsets. */
LLVMValueRef base_of(LLVMValueRef pointer);

/* `variable` is an alloca or NULL. Variables that hold pointers have been promoted to values. */
struct literal describe_literal(struct pass_context *ctx, LLVMValueRef variable);

/* It is never empty. */
LLVMTypeRef frame_type(const struct pass_context *ctx, const struct literal *literal);

/* Gives an i32 for each image and sampler. */
value_list build_packing(struct pass_context *ctx, const struct literal *literal, LLVMValueRef frame);

/* A kernel that takes the frame, the block's local memory, and its images and samplers, and calls `function`.
 */
LLVMValueRef add_block_kernel(struct pass_context *ctx, LLVMValueRef function, const struct literal *literal);

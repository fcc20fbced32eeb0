/* Replaces the values of some types by parts of other types. The passes that scalarise, promote and expand
 * say how to compute the parts; this walks the kernel, handles phi, select and freeze, and removes the rest.
 */
#pragma once

#include "llvm/build.h"

struct splitter;

struct split_rules {
    bool (*must_split)(LLVMTypeRef type);
    unsigned (*part_count)(LLVMTypeRef type); /* These three are asked only about types that must be split. */
    LLVMTypeRef (*part_type)(struct pass_context *ctx, LLVMTypeRef type, unsigned index);
    LLVMValueRef (*constant_part)(struct pass_context *ctx, LLVMValueRef constant, unsigned index);

    /* Builds the parts of `inst`, whose result or some operand must be split; a result that need not be is
     * its only part. False if it does not know how. */
    bool (*rewrite)(struct splitter *splitter, LLVMValueRef inst, LLVMValueRef *parts);

    /* Optional: instructions to rewrite although their types would do. */
    bool (*is_illegal)(LLVMValueRef inst);
};

struct splitter {
    struct pass_context *ctx;
    const struct split_rules *rules;
    struct map parts;
};

void split_values(struct pass_context *ctx, const struct split_rules *rules);

/* A value that need not be split is its own only part. */
unsigned count_parts(const struct splitter *splitter, LLVMTypeRef type);
LLVMValueRef part_of(struct splitter *splitter, LLVMValueRef value, unsigned index);

static inline LLVMValueRef operand_part(struct splitter *splitter, LLVMValueRef inst, unsigned operand,
                                        unsigned index)
{
    return part_of(splitter, LLVMGetOperand(inst, operand), index);
}

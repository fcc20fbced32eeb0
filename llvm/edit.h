/* Changes to functions, and readings of their metadata, that LLVM's C API makes long. */
#pragma once

#include "llvm/build.h"

/* Named metadata that marks a module, or a part of a linked one, as not being from our own Clang. */
#define FOREIGN_MARK "cruller.foreign"

void mark_module(struct pass_context *ctx, const char *mark);

void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef replacement);

/* Like LLVMReplaceAllUsesWith, but the types may differ: the caller must then mend the users. */
void redirect_uses(LLVMValueRef old, LLVMValueRef replacement);

/* Gives the function of another type that takes the name, the body and the uses of `function`. */
LLVMValueRef retype_function(struct pass_context *ctx, LLVMValueRef function, LLVMTypeRef result,
                             LLVMTypeRef *parameters);

/* These are in the scratch arena. */
LLVMTypeRef *parameter_types(struct pass_context *ctx, LLVMValueRef function);
value_list arguments_of(struct pass_context *ctx, LLVMValueRef call);
value_list all_instructions(struct pass_context *ctx, LLVMValueRef function); /* Unreachable ones too. */
value_list all_functions(struct pass_context *ctx);

/* A call of any number of arguments, with the function's own type and convention. */
LLVMValueRef build_call_of(struct pass_context *ctx, LLVMValueRef function, LLVMValueRef *arguments);

/* A variable at the start of the function in which the builder is. */
LLVMValueRef build_variable(struct pass_context *ctx, LLVMTypeRef type);

LLVMValueRef function_metadata(struct pass_context *ctx, LLVMValueRef function,
                               const char *name); /* Or NULL. */
void set_function_metadata(struct pass_context *ctx, LLVMValueRef function, const char *name,
                           LLVMValueRef *operands, unsigned count);
LLVMValueRef metadata_text(struct pass_context *ctx, const char *text);

/* In the scratch arena; "" unless `node` has a string there. `node` may be NULL. */
const char *string_in(struct pass_context *ctx, LLVMValueRef node, unsigned index);

void pass_by_value(LLVMValueRef function, unsigned index, LLVMTypeRef type);
void allow_uneven_groups(struct pass_context *ctx, LLVMValueRef kernel);

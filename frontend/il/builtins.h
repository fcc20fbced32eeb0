/* Calls of the built-in functions of OpenCL C, under the names that Clang would give them. */
#pragma once

#include "llvm/edit.h"

/* An argument, with what its LLVM type leaves open of its type in OpenCL C. */
struct operand {
    LLVMValueRef value;
    bool is_signed;
    LLVMTypeRef pointee;
    enum { POINTS_PLAIN, POINTS_CONST, POINTS_ATOMIC } points;
    const char *enumeration; /* Its mangled name. */
};

#define SIGNED(of) {.value = (of), .is_signed = true}
#define UNSIGNED(of) {.value = (of)}
#define OPERANDS(...) (struct operand[]){__VA_ARGS__}, ARRAY_SIZE(((struct operand[]){__VA_ARGS__}))

/* At most MAX_CALL_ARGUMENTS. That the library lacks the function shows when it is linked. */
LLVMValueRef build_builtin(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                           const struct operand *operands, unsigned count);

/* For a function that depends on its arguments alone. */
LLVMValueRef build_pure_builtin(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                                const struct operand *operands, unsigned count);

/* convert_TYPE, followed by `suffix`. */
LLVMValueRef build_conversion(struct pass_context *ctx, struct operand from, LLVMTypeRef to, bool is_signed,
                              const char *suffix);

/* As in OpenCL C. */
enum memory_order { ORDER_RELAXED = 0, ORDER_ACQUIRE = 2, ORDER_RELEASE, ORDER_ACQ_REL, ORDER_SEQ_CST };
enum { FENCE_LOCAL = 1, FENCE_GLOBAL = 2, FENCE_IMAGE = 4 };

struct atomic {
    LLVMValueRef pointer;
    LLVMTypeRef type;
    bool is_signed;
    enum memory_order order;
};

/* atomic_NAME_explicit. `value` is NULL for a load. */
LLVMValueRef build_atomic_builtin(struct pass_context *ctx, const char *name, struct atomic atomic,
                                  LLVMValueRef value);

/* Gives the old value. */
LLVMValueRef build_compare_exchange(struct pass_context *ctx, struct atomic atomic, LLVMValueRef expected,
                                    LLVMValueRef desired);

/* `name` is "barrier", "mem_fence" or the like. */
LLVMValueRef build_fence(struct pass_context *ctx, const char *name, unsigned flags);

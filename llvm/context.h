/* What every pass is given, and ways to walk a module. */
#pragma once

#include <llvm-c/Target.h>

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"
#include "llvm/legal.h"
#include "llvm/modules.h"
#include "llvm/position.h"
#include "llvm/transforms.h"

/* The address spaces of Clang's spir64 target. */
enum { SPACE_PRIVATE, SPACE_GLOBAL, SPACE_CONSTANT, SPACE_LOCAL, SPACE_GENERIC };

struct build_options;

struct pass_context {
    LLVMModuleRef module;
    LLVMContextRef llvm;
    LLVMBuilderRef builder;
    struct llvm_transformer *transformer;
    LLVMTargetDataRef layout;
    LLVMTypeRef i1, i8, i32, i64;

    const struct build_options *options;
    struct cruller_program *program;
    struct arena *arena;  /* For what `program` points to. */
    struct arena scratch; /* Emptied after each pass. */
    struct text *log;
    bool failed;
    uint32_t constant_bytes; /* Of the program's data, from its start: they are the same in every run. */

    /* What a pass over functions is to work on; `kernel` is NULL for a subroutine. */
    LLVMValueRef function;
    struct cruller_kernel *kernel;
};

typedef VEC(LLVMValueRef) value_list;
typedef VEC(LLVMBasicBlockRef) block_list;

void pass_context_init(struct pass_context *ctx, LLVMModuleRef module, const struct build_options *options,
                       struct arena *arena, struct cruller_program *program, struct text *log);
void pass_context_free(struct pass_context *ctx);

/* Calls `work` with each subroutine if asked, and then with each kernel, as the current function. */
void for_each_function(struct pass_context *ctx, bool subroutines_too,
                       void (*work)(struct pass_context *ctx, void *data), void *data);

/* These stop the pipeline once the current pass has ended. Only the first error of a function is logged.
 * It names the line of the culprit, or else of the current function. */
void pass_error(struct pass_context *ctx, const char *format, ...) PRINTF_LIKE(2);
void pass_error_at(struct pass_context *ctx, LLVMValueRef culprit, const char *format, ...) PRINTF_LIKE(3);
void refuse(struct pass_context *ctx, LLVMValueRef value, const char *what);

/* These run passes of LLVM's own: on the current function, or on all. */
#define TRANSFORM(ctx, ...) llvm_run_transforms((ctx)->transformer, (ctx)->function, TRANSFORMS(__VA_ARGS__))
#define TRANSFORM_MODULE(ctx, ...) transform_module(ctx, TRANSFORMS(__VA_ARGS__))
#define TRANSFORMS(...) ((const enum llvm_transform[]){__VA_ARGS__, END_OF_TRANSFORMS})
void transform_module(struct pass_context *ctx, const enum llvm_transform *list);

#define foreach_block(block, function)                                      \
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
         block = LLVMGetNextBasicBlock(block))

#define foreach_inst(inst, block) \
    for (LLVMValueRef inst = LLVMGetFirstInstruction(block); inst; inst = LLVMGetNextInstruction(inst))

#define foreach_use(use, value) for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))

/* These lists are in the scratch arena, and do not change when the code does. */
block_list blocks_in_order(struct pass_context *ctx, LLVMValueRef function); /* Reverse postorder. */
value_list instructions_in_order(struct pass_context *ctx);                  /* Of the current function. */
value_list calls_of(struct pass_context *ctx, LLVMValueRef function);        /* `function` may be NULL. */

/* A map whose values are small numbers; 0 means absent. */
static inline uintptr_t map_get_number(const struct map *map, const void *key)
{
    return (uintptr_t)map_get(map, key);
}

static inline void map_set_number(struct pass_context *ctx, struct map *map, const void *key,
                                  uintptr_t number)
{
    map_set(&ctx->scratch, map, key, (void *)number);
}

/* Exempts from inlining the functions whose copies would add too much code. Callees are decided first, so no
 * tree of calls can multiply without bound. Needs remove_recursion. */
#include <llvm-c/DebugInfo.h>

#include "passes/common/call_graph.h"
#include "passes/common/pipeline.h"
#include "llvm/build.h"

/* In instructions, of which one on a vector counts for each lane that it computes. */
enum {
    MIN_SUBROUTINE_SIZE = 100,
    MAX_GROWTH = 4000,
    MAX_GROWTH_WITH_POINTERS = 40000, /* A call would keep the arrays that they point to in memory. */
    MAX_FUNCTION_SIZE = 4 << 20,
    MAX_PROGRAM_SIZE = 16 << 20,
    LONG_BUILTIN_SIZE = 30, /* For one that is not linked yet. */
};

struct node {
    value_list callees;
    uint64_t size;          /* With the callees that are inlined. */
    uint32_t most_calls;    /* Within any one kernel, since each has its own copy of a subroutine. */
    uint32_t calls, kernel; /* While those are counted; `kernel` counts from 1. */
    bool needs_kernel;      /* Only a kernel can give local variables their places. */
};

static void count_calls(struct pass_context *ctx, const struct map *nodes, uint32_t kernel)
{
    VEC(struct node *) pending = {0};

    vec_push(&ctx->scratch, &pending,
             map_get(nodes, LLVMGetNamedFunction(ctx->module, ctx->program->kernels[kernel].name)));
    while (pending.count) {
        const struct node *caller = vec_pop(&pending);

        vec_foreach (callee, &caller->callees) {
            struct node *node = map_get(nodes, *callee);

            if (node->kernel != kernel + 1) {
                node->kernel = kernel + 1;
                node->calls = 0;
                vec_push(&ctx->scratch, &pending, node);
            }
            node->calls++;
            node->most_calls = MAX(node->most_calls, node->calls);
        }
    }
}

static bool is_local_variable(LLVMValueRef value)
{
    for (int i = 0; LLVMIsAConstantExpr(value) && i < LLVMGetNumOperands(value); i++)
        if (is_local_variable(LLVMGetOperand(value, i)))
            return true;
    return LLVMIsAGlobalVariable(value) && space_of(value) == SPACE_LOCAL;
}

static void measure(const struct map *nodes, struct node *node, LLVMValueRef inst)
{
    LLVMValueRef callee = callee_of(inst);
    const struct node *called = callee ? map_get(nodes, callee) : NULL;

    node->size += opcode_of(inst) == LLVMInsertElement ? 1 : lane_count(LLVMTypeOf(inst));
    if (called && !is_subroutine(callee)) {
        node->size += called->size;
        node->needs_kernel |= called->needs_kernel;
    } else if (callee && !called && !LLVMGetIntrinsicID(callee) && !is_gen_intrinsic(callee, "")) {
        node->size += LONG_BUILTIN_SIZE;
    }
    node->needs_kernel |= is_gen_intrinsic(callee, "local_lock") || is_gen_intrinsic(callee, "local_scratch");
    for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++)
        node->needs_kernel |= is_local_variable(LLVMGetOperand(inst, i));
}

/* More than any call can have, for a type that cannot be passed. */
static unsigned dword_count(const struct pass_context *ctx, LLVMTypeRef type)
{
    LLVMTypeRef lane = lane_type(type);

    if (type_is(type, LLVMVoidTypeKind))
        return 0;
    if (!is_float(lane) && !type_is(lane, LLVMPointerTypeKind) && (!int_width(lane) || int_width(lane) > 64))
        return LEGAL_MAX_ARGUMENT_DWORDS + 1;
    return lane_count(type) * div_round_up(type_bits(ctx, lane), 32);
}

static bool can_be_called(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    unsigned dwords = 0;

    foreach_use (use, function)
        if (callee_of(LLVMGetUser(use)) != function || LLVMGetCalledFunctionType(LLVMGetUser(use)) != type)
            return false;
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        dwords += dword_count(ctx, LLVMTypeOf(LLVMGetParam(function, i)));
    return !is_kernel(function) && dwords <= LEGAL_MAX_ARGUMENT_DWORDS &&
           dword_count(ctx, LLVMGetReturnType(type)) <= LEGAL_MAX_RESULT_DWORDS;
}

static bool is_worth_calling(const struct pass_context *ctx, LLVMValueRef function, const struct node *node)
{
    bool takes_pointers = false;

    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        takes_pointers |= is_pointer(LLVMGetParam(function, i));

    /* A check within a built-in needs the line of the call. */
    return (ctx->options->keep_calls && (!ctx->options->has_checks || LLVMGetSubprogram(function))) ||
           (node->size >= MIN_SUBROUTINE_SIZE &&
            node->size * (node->most_calls - 1) > (takes_pointers ? MAX_GROWTH_WITH_POINTERS : MAX_GROWTH));
}

/* The inliner would have made this copy. */
static void copy_by_value(struct pass_context *ctx, LLVMValueRef function, unsigned index, LLVMTypeRef type)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);
    LLVMAttributeRef stated = get_attribute(function, index + 1, "align");
    unsigned alignment =
        stated ? LLVMGetEnumAttributeValue(stated) : LLVMABIAlignmentOfType(ctx->layout, type);
    value_list calls = calls_of(ctx, function);

    build_before(ctx, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));

    LLVMValueRef copy = LLVMBuildAlloca(ctx->builder, type, "");
    LLVMSetAlignment(copy, alignment);
    LLVMReplaceAllUsesWith(parameter, copy);
    LLVMBuildMemCpy(ctx->builder, copy, alignment, parameter, alignment,
                    const_int(ctx->i64, LLVMABISizeOfType(ctx->layout, type)));

    remove_attribute(function, index + 1, "byval");
    vec_foreach (call, &calls)
        LLVMRemoveCallSiteEnumAttribute(*call, index + 1, attribute_kind("byval"));
}

static void make_subroutine(struct pass_context *ctx, LLVMValueRef function)
{
    remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef by_value = get_attribute(function, i + 1, "byval");

        if (by_value)
            copy_by_value(ctx, function, i, LLVMGetTypeAttributeValue(by_value));
    }
}

static void decide(struct pass_context *ctx, const struct map *nodes, LLVMValueRef function)
{
    struct node *node = map_get(nodes, function);

    if (node->most_calls || node->callees.count)
        foreach_block (block, function)
            foreach_inst (inst, block)
                measure(nodes, node, inst);
    if (node->size > MAX_FUNCTION_SIZE)
        pass_error_at(ctx, function, "function '%s' has more than %d instructions once its calls are inlined",
                      demangle(&ctx->scratch, name_of(function)), MAX_FUNCTION_SIZE);
    else if (node->most_calls && !node->needs_kernel && ctx->options->device->has_subroutines &&
             is_worth_calling(ctx, function, node) && can_be_called(ctx, function))
        make_subroutine(ctx, function);
}

void choose_subroutines(struct pass_context *ctx)
{
    value_list functions = functions_bottom_up(ctx, NULL);
    struct map nodes = {0};

    vec_foreach (function, &functions) {
        struct node *node = arena_new(&ctx->scratch, struct node);

        node->callees = callees_of(ctx, *function);
        map_set(&ctx->scratch, &nodes, *function, node);
    }
    for (uint32_t i = 0; i < ctx->program->kernel_count && !ctx->failed; i++)
        count_calls(ctx, &nodes, i);

    uint64_t total = 0;
    for (uint32_t i = 0; i < functions.count && !ctx->failed; i++) {
        LLVMValueRef function = functions.items[i];

        decide(ctx, &nodes, function);
        if (is_kernel(function) || is_subroutine(function))
            total += ((struct node *)map_get(&nodes, function))->size;
        if (total > MAX_PROGRAM_SIZE)
            pass_error_at(ctx, function,
                          "the program has more than %d instructions once its calls are inlined",
                          MAX_PROGRAM_SIZE);
    }
}

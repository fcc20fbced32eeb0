#include "llvm/context.h"

#include "llvm/describe.h"
#include "llvm/query.h"

void pass_context_init(struct pass_context *ctx, LLVMModuleRef module, const struct build_options *options,
                       struct arena *arena, struct cruller_program *program, struct text *log)
{
    LLVMContextRef llvm = LLVMGetModuleContext(module);

    *ctx = (struct pass_context){
        .module = module,
        .llvm = llvm,
        .builder = LLVMCreateBuilderInContext(llvm),
        .transformer = llvm_transformer_new(),
        .layout = LLVMGetModuleDataLayout(module),
        .i1 = LLVMInt1TypeInContext(llvm),
        .i8 = LLVMInt8TypeInContext(llvm),
        .i32 = LLVMInt32TypeInContext(llvm),
        .i64 = LLVMInt64TypeInContext(llvm),
        .options = options,
        .program = program,
        .arena = arena,
        .scratch = {.out_of_memory = arena->out_of_memory},
        .log = log,
    };
}

void pass_context_free(struct pass_context *ctx)
{
    LLVMDisposeBuilder(ctx->builder);
    llvm_transformer_free(ctx->transformer);
    arena_free(&ctx->scratch);
}

void for_each_function(struct pass_context *ctx, bool subroutines_too,
                       void (*work)(struct pass_context *ctx, void *data), void *data)
{
    foreach_function (function, ctx->module) {
        ctx->function = function;
        if (subroutines_too && !LLVMIsDeclaration(function) && !is_kernel(function) && !ctx->failed)
            work(ctx, data);
    }
    for (uint32_t i = 0; i < ctx->program->kernel_count && !ctx->failed; i++) {
        ctx->kernel = &ctx->program->kernels[i];
        ctx->function = LLVMGetNamedFunction(ctx->module, ctx->kernel->name);
        work(ctx, data);
    }
    ctx->kernel = NULL;
    ctx->function = NULL;
}

static void __attribute__((format(printf, 3, 0))) report(struct pass_context *ctx, LLVMValueRef culprit,
                                                         const char *format, va_list args)
{
    if (ctx->failed && ctx->function)
        return;
    ctx->failed = true;

    const char *position = position_of(&ctx->scratch, culprit);
    LLVMValueRef function = ctx->function;
    if (!function && LLVMIsAInstruction(culprit))
        function = function_of(culprit);

    text_printf(ctx->log, "%serror: ", *position ? position : position_of(&ctx->scratch, function));
    if (function)
        text_printf(ctx->log, "in %s '%s': ", is_kernel(function) ? "kernel" : "function",
                    demangle(&ctx->scratch, name_of(function)));
    text_vprintf(ctx->log, format, args);
    text_printf(ctx->log, "\n");
}

void pass_error(struct pass_context *ctx, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(ctx, NULL, format, args);
    va_end(args);
}

void pass_error_at(struct pass_context *ctx, LLVMValueRef culprit, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    report(ctx, culprit, format, args);
    va_end(args);
}

/* For input that has no lines, LLVM's own text is all that tells one instruction from another. */
static void quote_llvm(struct pass_context *ctx, LLVMValueRef value)
{
    char *text = LLVMPrintValueToString(value);
    const char *start = text + strspn(text, " \n");

    text_printf(ctx->log, "note: in LLVM's terms: %.*s\n", (int)MIN(strcspn(start, "\n"), 300), start);
    LLVMDisposeMessage(text);
}

void refuse(struct pass_context *ctx, LLVMValueRef value, const char *what)
{
    if (ctx->failed)
        return;

    const char *words = describe_value(&ctx->scratch, value);
    pass_error_at(ctx, value, "%s is not supported%s%s", what, words ? ": " : "", words ? words : "");
    if (!LLVMGetNamedMetadataNumOperands(ctx->module, "llvm.dbg.cu"))
        quote_llvm(ctx, value);
}

void transform_module(struct pass_context *ctx, const enum llvm_transform *list)
{
    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function))
            llvm_run_transforms(ctx->transformer, function, list);
}

block_list blocks_in_order(struct pass_context *ctx, LLVMValueRef function)
{
    struct visit {
        LLVMBasicBlockRef block;
        unsigned successors_done;
    } *stack = arena_array(&ctx->scratch, struct visit, LLVMCountBasicBlocks(function));
    struct map seen = {0};
    block_list order = {0};

    stack[0].block = LLVMGetEntryBasicBlock(function);
    for (uint32_t depth = 1; depth;) {
        struct visit *top = &stack[depth - 1];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(top->block);

        if (top->successors_done == LLVMGetNumSuccessors(branch)) {
            vec_push(&ctx->scratch, &order, stack[--depth].block);
            continue;
        }
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, top->successors_done++);
        if (!map_get(&seen, next)) {
            map_set(&ctx->scratch, &seen, next, next);
            stack[depth++] = (struct visit){next, 0};
        }
    }
    for (uint32_t i = 0; i < order.count / 2; i++)
        SWAP(order.items[i], order.items[order.count - 1 - i]);
    return order;
}

value_list instructions_in_order(struct pass_context *ctx)
{
    block_list blocks = blocks_in_order(ctx, ctx->function);
    value_list instructions = {0};

    vec_foreach (block, &blocks)
        foreach_inst (inst, *block)
            vec_push(&ctx->scratch, &instructions, inst);
    return instructions;
}

value_list calls_of(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = {0};

    if (!function)
        return calls;
    foreach_use (use, function) {
        LLVMValueRef user = LLVMGetUser(use);

        if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function)
            vec_push(&ctx->scratch, &calls, user);
    }
    return calls;
}

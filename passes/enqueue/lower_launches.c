/* Checks each enqueue_kernel and each query of a block, gives the block a kernel, and calls libocl with that
 * kernel's slot and a packed frame. The slot is the kernel's address until number_blocks. */
#include "passes/enqueue/enqueue.h"
#include "passes/enqueue/frames.h"
#include "passes/handles/handles.h"

/* A kernel's payload has to hold it, beside the sizes of the range. */
enum { MAX_FRAME_BYTES = 3072 };

/* Clang's functions. In their forms, q is the queue, f the flags, r the range, e the three arguments for
 * events, b the block's function and its literal, and l the number of local sizes and their array. */
static const struct form {
    const char *name, *letters;
} forms[] = {
    {"__enqueue_kernel_basic", "qfrbb"},
    {"__enqueue_kernel_basic_events", "qfreeebb"},
    {"__enqueue_kernel_varargs", "qfrbbll"},
    {"__enqueue_kernel_events_varargs", "qfreeebbll"},
    {"__get_kernel_work_group_size_impl", "bb"},
    {"__get_kernel_preferred_work_group_size_multiple_impl", "bb"},
    {"__get_kernel_max_sub_group_size_for_ndrange_impl", "rbb"},
    {"__get_kernel_sub_group_count_for_ndrange_impl", "rbb"},
};

struct launch {
    struct pass_context *ctx;
    LLVMValueRef call;
    const struct form *form;
    LLVMValueRef function;
    struct literal literal;
};

static bool complain(const struct launch *launch, const char *format, ...) PRINTF_LIKE(2);

static bool complain(const struct launch *launch, const char *format, ...)
{
    struct pass_context *ctx = launch->ctx;
    unsigned length = 0, line = LLVMGetDebugLocLine(launch->call);
    const char *file = line ? LLVMGetDebugLocFilename(launch->call, &length) : NULL;
    va_list args;

    if (line)
        text_printf(ctx->log, "%.*s:%u:%u: error: ", (int)length, file, line,
                    LLVMGetDebugLocColumn(launch->call));
    else
        text_printf(ctx->log,
                    "error: in function '%s': ", demangle(&ctx->scratch, name_of(function_of(launch->call))));
    va_start(args, format);
    text_vprintf(ctx->log, format, args);
    va_end(args);
    text_printf(ctx->log, "\n");
    ctx->failed = true;
    return false;
}

/* Null or zero if the form lacks the letter. */
static LLVMValueRef argument(const struct launch *launch, char letter, unsigned index, LLVMTypeRef type)
{
    const char *letters = launch->form->letters, *place = strchr(letters, letter);

    return place ? build_coerced(launch->ctx, LLVMGetOperand(launch->call, place - letters + index), type)
                 : LLVMConstNull(type);
}

static LLVMTypeRef pointer_to(const struct launch *launch, unsigned space)
{
    return LLVMPointerTypeInContext(launch->ctx->llvm, space);
}

static bool is_query(const struct launch *launch)
{
    return launch->form->letters[0] != 'q';
}

static bool has_block_signature(const struct launch *launch)
{
    LLVMValueRef function = launch->function;
    bool is_right = LLVMIsAFunction(function) && !LLVMIsDeclaration(function) && LLVMCountParams(function);

    for (unsigned i = 0; is_right && i < LLVMCountParams(function); i++)
        is_right =
            LLVMTypeOf(LLVMGetParam(function, i)) == pointer_to(launch, i ? SPACE_LOCAL : SPACE_GENERIC);
    return is_right;
}

static bool find_block(struct launch *launch)
{
    struct pass_context *ctx = launch->ctx;
    const char *letters = launch->form->letters;
    unsigned index = strchr(letters, 'b') - letters;

    if (LLVMGetNumArgOperands(launch->call) != strlen(letters) || LLVMTypeOf(launch->call) != ctx->i32)
        return complain(launch, "%s is declared with the wrong type", launch->form->name);
    launch->function = base_of(LLVMGetOperand(launch->call, index));
    if (!has_block_signature(launch))
        return complain(launch,
                        "the block must be a function of its literal and of pointers to local memory");

    LLVMValueRef variable = base_of(LLVMGetOperand(launch->call, index + 1));
    if (opcode_of(variable) != LLVMAlloca && !LLVMIsConstant(variable))
        return complain(launch, "the block is chosen at run time");
    launch->literal = describe_literal(ctx, LLVMIsAAllocaInst(variable));
    return true;
}

static bool check(const struct launch *launch)
{
    struct pass_context *ctx = launch->ctx;
    LLVMValueRef flags = argument(launch, 'f', 0, ctx->i32), sizes = argument(launch, 'l', 0, ctx->i32);
    uint64_t bytes = LLVMABISizeOfType(ctx->layout, frame_type(ctx, &launch->literal));
    unsigned local_count = LLVMCountParams(launch->function) - 1;

    if (launch->literal.lost_memory)
        return complain(launch,
                        "the block captures a pointer to %s memory, which is gone when it runs as a kernel",
                        launch->literal.lost_memory);
    if (bytes > MAX_FRAME_BYTES)
        return complain(launch, "the block captures %zu bytes, and the limit is %d", (size_t)bytes,
                        MAX_FRAME_BYTES);
    if (LLVMIsAConstantInt(flags) && LLVMConstIntGetZExtValue(flags) > 2)
        return complain(launch, "the flags must be one of the three CLK_ENQUEUE_FLAGS_ values");
    if (!is_query(launch) && sizes != const_int(ctx->i32, local_count))
        return complain(launch, "the block needs %u sizes of local memory", local_count);
    return !ctx->failed;
}

/* The sizes of local memory, and then `qwords`, as an array. */
static LLVMValueRef build_arguments(const struct launch *launch, unsigned local_count, value_list qwords)
{
    struct pass_context *ctx = launch->ctx;
    LLVMValueRef array = build_variable(ctx, LLVMArrayType2(ctx->i64, local_count + qwords.count));

    if (local_count)
        LLVMBuildMemCpy(ctx->builder, array, sizeof(uint64_t),
                        argument(launch, 'l', 1, pointer_to(launch, SPACE_PRIVATE)), sizeof(uint64_t),
                        const_int(ctx->i64, local_count * sizeof(uint64_t)));
    for (uint32_t i = 0; i < qwords.count; i++)
        LLVMBuildStore(ctx->builder, build_resize(ctx, qwords.items[i], ctx->i64, false),
                       build_byte_offset(ctx, array, (local_count + i) * sizeof(uint64_t)));
    return array;
}

static LLVMValueRef build_launch(const struct launch *launch, LLVMValueRef slot)
{
    struct pass_context *ctx = launch->ctx;
    LLVMTypeRef type = frame_type(ctx, &launch->literal), generic = pointer_to(launch, SPACE_GENERIC);
    LLVMValueRef frame = build_variable(ctx, type);
    unsigned local_count = LLVMCountParams(launch->function) - 1;
    value_list qwords = build_packing(ctx, &launch->literal, frame);
    LLVMValueRef arguments[] = {
        argument(launch, 'q', 0, ctx->i64),
        argument(launch, 'r', 0, pointer_to(launch, SPACE_PRIVATE)),
        argument(launch, 'e', 0, ctx->i32),
        argument(launch, 'e', 1, generic),
        argument(launch, 'e', 2, generic),
        slot,
        frame,
        const_int(ctx->i32, LLVMABISizeOfType(ctx->layout, type) / sizeof(uint32_t)),
        build_arguments(launch, local_count, qwords),
        const_int(ctx->i32, local_count + qwords.count),
        const_int(ctx->i32, local_count),
        launch_options(ctx),
    };
    return build_call(ctx, "__libocl_enqueue_kernel", ctx->i32, arguments, ARRAY_SIZE(arguments));
}

static LLVMValueRef build_query(const struct launch *launch, LLVMValueRef slot)
{
    struct pass_context *ctx = launch->ctx;
    LLVMValueRef arguments[] = {argument(launch, 'r', 0, pointer_to(launch, SPACE_PRIVATE)), slot};
    bool has_range = launch->form->letters[0] == 'r';

    return build_call(ctx, arena_printf(&ctx->scratch, "__libocl_%s", launch->form->name + 2), ctx->i32,
                      arguments + !has_range, 1 + has_range);
}

/* `kernels` has those of the blocks that have been seen. */
static void lower_call(struct launch *launch, struct map *kernels)
{
    struct pass_context *ctx = launch->ctx;

    build_before(ctx, launch->call);
    if (!find_block(launch) || !check(launch))
        return;
    if (!map_get(kernels, launch->function))
        map_set(&ctx->scratch, kernels, launch->function,
                add_block_kernel(ctx, launch->function, &launch->literal));
    build_before(ctx, launch->call);

    LLVMValueRef slot = LLVMConstPtrToInt(map_get(kernels, launch->function), ctx->i32);
    replace_inst(launch->call, is_query(launch) ? build_query(launch, slot) : build_launch(launch, slot));
}

/* Clang calls a block's function by its name, so the address in a literal is of no use. */
static void drop_addresses(struct pass_context *ctx, LLVMValueRef function)
{
    value_list casts = {0};

    foreach_use (use, function)
        if (LLVMIsAConstantExpr(LLVMGetUser(use)) && is_pointer(LLVMGetUser(use)))
            vec_push(&ctx->scratch, &casts, LLVMGetUser(use));
    vec_foreach (cast, &casts)
        LLVMReplaceAllUsesWith(*cast, LLVMConstNull(LLVMTypeOf(*cast)));
}

void lower_launches(struct pass_context *ctx)
{
    struct map kernels = {0};

    for (const struct form *form = forms; form < forms + ARRAY_SIZE(forms) && !ctx->failed; form++) {
        LLVMValueRef function = LLVMGetNamedFunction(ctx->module, form->name);

        if (function && !kernels.count)
            TRANSFORM_MODULE(ctx, PROMOTE_SCALARS);

        value_list calls = calls_of(ctx, function);
        vec_foreach (call, &calls)
            lower_call(&(struct launch){.ctx = ctx, .call = *call, .form = form}, &kernels);
    }
    foreach_function (function, ctx->module)
        if (strstr(name_of(function), "_block_invoke"))
            drop_addresses(ctx, function);
}

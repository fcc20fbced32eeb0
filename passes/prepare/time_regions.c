/* With -cruller-profile: reads the EU's clock around the kernel, its loops and its barriers. The first
 * work-item of each group adds its times to sums in the program's data, and the last group prints their
 * means. */
#include <stdlib.h>

#include "passes/common/loops.h"
#include "passes/common/pipeline.h"
#include "llvm/build.h"

enum { MAX_REGIONS = 32 }; /* Each keeps a register busy. */

struct region {
    const char *kind;
    uint32_t position;
    LLVMValueRef clocks; /* A variable: less each time of entry, plus each time of leaving. */
};

struct timer {
    struct pass_context *ctx;
    struct region regions[MAX_REGIONS];
    unsigned count;
    LLVMValueRef sums;
};

static struct access clocks_of(const struct region *region)
{
    return (struct access){region->clocks, 4, false};
}

/* NULL if there are too many. */
static struct region *add_region(struct timer *timer, const char *kind, uint32_t position)
{
    struct pass_context *ctx = timer->ctx;

    if (timer->count == MAX_REGIONS)
        return NULL;

    struct region *region = &timer->regions[timer->count++];
    build_at_entry(ctx);
    *region = (struct region){kind, position, LLVMBuildAlloca(ctx->builder, ctx->i32, "")};
    build_store(ctx, const_int(ctx->i32, 0), clocks_of(region));
    return region;
}

static void read_clock_before(struct pass_context *ctx, LLVMValueRef inst, const struct region *region,
                              LLVMOpcode add_or_subtract)
{
    while (opcode_of(inst) == LLVMPHI)
        inst = LLVMGetNextInstruction(inst);
    build_before(ctx, inst);

    LLVMValueRef now = build_call(ctx, "_Z15__gen_timestampv", ctx->i32, NULL, 0);
    build_store(ctx, build_op(ctx, add_or_subtract, build_load(ctx, ctx->i32, clocks_of(region)), now),
                clocks_of(region));
}

/* loop-simplify has given the loop one way in, and exits that nothing else leads to. */
static void time_loop(struct timer *timer, const struct loop *loop)
{
    struct pass_context *ctx = timer->ctx;
    const struct region *region = add_region(timer, "loop", LLVMGetDebugLocLine(loop->back_branch));
    struct map seen = {0};

    if (!region)
        return;

    block_list blocks = blocks_of_loop(ctx, loop);
    vec_foreach (block, &blocks)
        map_set(&ctx->scratch, &seen, *block, *block);
    foreach_use (use, LLVMBasicBlockAsValue(loop->header))
        if (LLVMGetUser(use) != loop->back_branch)
            read_clock_before(ctx, LLVMGetUser(use), region, LLVMSub);
    vec_foreach (block, &blocks) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(*block);

        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);

            if (!map_get(&seen, next))
                read_clock_before(ctx, LLVMGetFirstInstruction(next), region, LLVMAdd);
            map_set(&ctx->scratch, &seen, next, next);
        }
    }
}

/* The copies that inlining has made count as one. */
static void time_barrier(struct timer *timer, LLVMValueRef call)
{
    static const char kind[] = "barrier";
    const struct region *region = NULL;

    for (unsigned i = 0; i < timer->count; i++)
        if (timer->regions[i].kind == kind && timer->regions[i].position == LLVMGetDebugLocLine(call))
            region = &timer->regions[i];
    region = region ? region : add_region(timer, kind, LLVMGetDebugLocLine(call));
    if (region) {
        read_clock_before(timer->ctx, call, region, LLVMSub);
        read_clock_before(timer->ctx, LLVMGetNextInstruction(call), region, LLVMAdd);
    }
}

static LLVMValueRef add_variable(struct pass_context *ctx, LLVMValueRef value, unsigned space)
{
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(ctx->module, LLVMTypeOf(value), "", space);

    LLVMSetLinkage(variable, LLVMInternalLinkage);
    LLVMSetInitializer(variable, value);
    return variable;
}

static LLVMValueRef add_string(struct pass_context *ctx, const char *text)
{
    return add_variable(ctx, LLVMConstStringInContext(ctx->llvm, text, strlen(text), false), SPACE_CONSTANT);
}

static LLVMValueRef sum_of(const struct timer *timer, unsigned index)
{
    return build_byte_offset(timer->ctx, timer->sums, index * sizeof(uint64_t));
}

static const char *label_of(struct pass_context *ctx, const struct region *region)
{
    struct cruller_line place = unpack_position(region->position, 0);

    if (!place.line)
        return region->kind;
    return arena_printf(&ctx->scratch, "%s at %s:%u", region->kind, ctx->program->sources[place.source].name,
                        place.line);
}

static void build_row(const struct timer *timer, unsigned index)
{
    struct pass_context *ctx = timer->ctx;
    LLVMValueRef sum = sum_of(timer, index);
    LLVMValueRef arguments[] = {add_string(ctx, "%10u clocks: %s\n"),
                                build_call(ctx, "__libocl_profile_take_mean", ctx->i32, &sum, 1),
                                add_string(ctx, label_of(ctx, &timer->regions[index]))};
    LLVMTypeRef type = LLVMFunctionType(ctx->i32, &(LLVMTypeRef){LLVMTypeOf(arguments[0])}, 1, true);
    LLVMValueRef print = LLVMGetNamedFunction(ctx->module, "printf");

    LLVMBuildCall2(ctx->builder, type, print ? print : LLVMAddFunction(ctx->module, "printf", type),
                   arguments, ARRAY_SIZE(arguments), "");
}

static void go_on_if(struct pass_context *ctx, LLVMValueRef nonzero, LLVMBasicBlockRef otherwise)
{
    LLVMBasicBlockRef next = LLVMInsertBasicBlockInContext(ctx->llvm, otherwise, "");

    LLVMBuildCondBr(ctx->builder, build_compare_const(ctx, LLVMIntNE, nonzero, 0), next, otherwise);
    LLVMPositionBuilderAtEnd(ctx->builder, next);
}

static void report_before(const struct timer *timer, LLVMValueRef ret)
{
    struct pass_context *ctx = timer->ctx;
    LLVMBasicBlockRef end = LLVMGetInstructionParent(ret);

    split_block_before(ctx, ret);
    go_on_if(ctx, build_call(ctx, "__libocl_profile_leads_group", ctx->i32, NULL, 0), end);
    for (unsigned i = 0; i < timer->count; i++)
        build_call(
            ctx, "__libocl_profile_add", LLVMVoidTypeInContext(ctx->llvm),
            (LLVMValueRef[]){sum_of(timer, i), build_load(ctx, ctx->i32, clocks_of(&timer->regions[i]))}, 2);
    go_on_if(ctx,
             build_call(ctx, "__libocl_profile_is_last", ctx->i32,
                        &(LLVMValueRef){sum_of(timer, timer->count)}, 1),
             end);
    for (unsigned i = 0; i < timer->count; i++)
        build_row(timer, i);
    LLVMBuildBr(ctx->builder, end);
}

static int compare_regions(const void *left, const void *right)
{
    const struct region *a = left, *b = right;

    return (a->position > b->position) - (a->position < b->position);
}

static void time_kernel(struct pass_context *ctx, void *data __attribute__((unused)))
{
    struct timer timer = {.ctx = ctx};
    value_list instructions = instructions_in_order(ctx), returns = {0};
    loop_list loops = find_loops(ctx, ctx->function);
    const struct region *whole =
        add_region(&timer, arena_printf(&ctx->scratch, "kernel %s", ctx->kernel->name), 0);

    read_clock_before(ctx, instructions.items[0], whole, LLVMSub);
    while (loops.count)
        time_loop(&timer, &vec_pop(&loops));
    vec_foreach (inst, &instructions) {
        if (is_gen_intrinsic(callee_of(*inst), "barrier")) {
            time_barrier(&timer, *inst);
        } else if (opcode_of(*inst) == LLVMRet) {
            read_clock_before(ctx, *inst, whole, LLVMAdd);
            vec_push(&ctx->scratch, &returns, *inst);
        }
    }

    qsort(timer.regions + 1, timer.count - 1, sizeof(struct region), compare_regions);
    timer.sums = add_variable(ctx, LLVMConstNull(LLVMArrayType2(ctx->i64, timer.count + 1)), SPACE_GLOBAL);
    vec_foreach (ret, &returns)
        report_before(&timer, *ret);
}

void time_regions(struct pass_context *ctx)
{
    if (!ctx->options->times_regions)
        return;
    TRANSFORM_MODULE(ctx, SIMPLIFY_CFG, LOWER_SWITCH, SIMPLIFY_LOOPS);
    for_each_function(ctx, false, time_kernel, NULL);
    TRANSFORM_MODULE(ctx, PROMOTE_SCALARS);
}

/* Some of LLVM's clean-ups take quadratic time over functions of certain forms. They skip those, and Gen IR's
 * passes, which do much the same, do the work alone. */
#include "passes/prepare/clean_up.h"

#include "passes/common/loops.h"
#include "passes/common/pipeline.h"
#include "llvm/build.h"
#include "llvm/shim.h"

/* At these sizes the quadratic part takes about as long as all the rest of the compilation. */
enum { MAX_BRANCHES = 1000, MAX_PREDECESSORS = 500, MAX_PHIS = 400, MAX_CALLS_IN_BLOCK = 64 };

enum hazard {
    MANY_BRANCHES = 1,     /* For each branch, early-cse visits all uses of its condition. */
    MANY_PREDECESSORS = 2, /* For each edge to a block, simplifycfg and instcombine visit the others. */
    MANY_PHIS = 4,         /* For each phi, instcombine visits the others of its block. */
    MANY_TESTS = 8,        /* For each comparison of an integer, instcombine visits the branches on it. */
};

static const struct {
    const char *name;
    unsigned hazards;
} clean_ups[CLEAN_UP_END] = {
    [SROA] = {"sroa"},
    [SROA_WITHOUT_BRANCHES] = {"sroa<preserve-cfg>"},
    [CSE] = {"early-cse", MANY_BRANCHES},
    [CSE_OF_MEMORY] = {"early-cse<memssa>", MANY_BRANCHES},
    [INSTCOMBINE] = {"instcombine<no-verify-fixpoint>", MANY_PREDECESSORS | MANY_PHIS | MANY_TESTS},
    [SIMPLIFY_CFG] = {"simplifycfg", MANY_PREDECESSORS},
    [DEAD_CODE] = {"adce", MANY_PREDECESSORS},
    [LOWER_SWITCH] = {"lower-switch"},
};

static bool tests_one_integer_often(struct pass_context *ctx, LLVMValueRef function)
{
    struct map tests_of = {0};

    foreach_block (block, function) {
        LLVMValueRef branch = LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));

        if (!branch || !LLVMIsConditional(branch) || !LLVMIsAICmpInst(LLVMGetCondition(branch)))
            continue;

        LLVMValueRef tested = LLVMGetOperand(LLVMGetCondition(branch), 0);
        uintptr_t tests = map_get_number(&tests_of, tested) + 1;
        if (tests > MAX_BRANCHES)
            return true;
        map_set_number(ctx, &tests_of, tested, tests);
    }
    return false;
}

static unsigned find_hazards(struct pass_context *ctx, LLVMValueRef function)
{
    unsigned hazards = 0, branches = 0;

    foreach_block (block, function) {
        branches += LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) > 1;
        hazards |= count_predecessors(block) > MAX_PREDECESSORS ? MANY_PREDECESSORS : 0;
        hazards |= count_phis(block) > MAX_PHIS ? MANY_PHIS : 0;
    }
    if (branches > MAX_BRANCHES)
        hazards |= MANY_BRANCHES | (tests_one_integer_often(ctx, function) ? MANY_TESTS : 0);
    return hazards;
}

static void run_despite(struct pass_context *ctx, const enum clean_up *list, unsigned hazards)
{
    const char *names = NULL;

    for (; *list; list++)
        if (!(clean_ups[*list].hazards & hazards))
            names =
                arena_printf(&ctx->scratch, "%s%s%s", names ?: "", names ? "," : "", clean_ups[*list].name);
    if (names)
        run_llvm_passes(ctx, arena_printf(&ctx->scratch, "function(%s)", names));
}

/* The functions with the same hazards go together, while `optnone` hides the others. */
void run_clean_ups(struct pass_context *ctx, const enum clean_up *list)
{
    struct map hazards_of = {0};
    uint32_t kinds = 0;

    foreach_function (function, ctx->module) {
        if (LLVMIsDeclaration(function))
            continue;
        map_set_number(ctx, &hazards_of, function, find_hazards(ctx, function));
        kinds |= 1U << map_get_number(&hazards_of, function);
    }
    for (unsigned hazards = 0; kinds >> hazards; hazards++) {
        if (!(kinds >> hazards & 1))
            continue;
        foreach_function (function, ctx->module)
            if (!LLVMIsDeclaration(function) && map_get_number(&hazards_of, function) != hazards)
                add_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        run_despite(ctx, list, hazards);
        foreach_function (function, ctx->module)
            remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    }
}

/* Each function is tidied once, before inlining makes copies of it. */
void tidy_functions(struct pass_context *ctx)
{
    run_llvm_passes(ctx, "globaldce");
    /* simplifycfg would run loads that the source does not, and the checks would see them. */
    if (ctx->options->has_checks)
        RUN_CLEAN_UPS(ctx, SROA_WITHOUT_BRANCHES);
    else
        RUN_CLEAN_UPS(ctx, SROA, CSE, SIMPLIFY_CFG);
}

/* Returns whether it split any. */
static bool split_blocks_with_many_calls(struct pass_context *ctx, LLVMValueRef function)
{
    bool has_split = false;

    foreach_block (block, function) {
        unsigned calls = 0;

        foreach_inst (inst, block) {
            if (calls_body(inst) && ++calls % MAX_CALLS_IN_BLOCK == 0) {
                split_block_before(ctx, inst);
                LLVMBuildBr(ctx->builder, block);
                has_split = true;
            }
        }
    }
    return has_split;
}

/* LLVM's always-inline does the same, but first finds the frequencies of all blocks, which is quadratic in
 * the depth of loops. A function goes as soon as it is unused, so that nothing more is inlined into it. */
static void inline_marked_functions(struct pass_context *ctx)
{
    value_list marked = {0};

    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function) &&
            get_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline"))
            vec_push(&ctx->scratch, &marked, function);
    vec_foreach (function, &marked) {
        value_list calls = calls_of(ctx, *function);

        if (calls.count && !shim_can_inline(*function))
            continue;
        vec_foreach (call, &calls)
            shim_inline(*call);
        if (!LLVMGetFirstUse(*function) && LLVMGetLinkage(*function) != LLVMExternalLinkage)
            LLVMDeleteFunction(*function);
    }
}

/* For each call, the inliner moves the rest of its block to a new one. */
void inline_calls(struct pass_context *ctx)
{
    bool has_split = false;

    foreach_function (function, ctx->module)
        has_split |= split_blocks_with_many_calls(ctx, function);
    inline_marked_functions(ctx);
    run_llvm_passes(ctx, "globaldce");
    foreach_function (function, ctx->module)
        if (has_split && !LLVMIsDeclaration(function))
            shim_merge_blocks(function);
}

/* Inlining has freed the variables whose addresses were passed. */
void simplify(struct pass_context *ctx)
{
    promote_variables(ctx);
    RUN_CLEAN_UPS(ctx, SROA, CSE, INSTCOMBINE, SIMPLIFY_CFG);
}

void simplify_again(struct pass_context *ctx)
{
    RUN_CLEAN_UPS(ctx, SROA, CSE_OF_MEMORY, INSTCOMBINE, DEAD_CODE);
}

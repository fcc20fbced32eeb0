/* Some of LLVM's clean-ups take quadratic time over functions of certain forms. They skip those, and Gen IR's
 * passes, which do much the same, do the work alone. */
#include "passes/prepare/clean_up.h"

#include "frontend/shim.h"
#include "passes/common/build.h"
#include "passes/common/loops.h"
#include "passes/pipeline.h"

/* At these sizes the quadratic part takes about as long as all the rest of the compilation. */
enum { MAX_BRANCHES = 1000, MAX_PREDECESSORS = 500, MAX_PHIS = 400, MAX_CALLS_IN_BLOCK = 64 };

enum hazard {
    MANY_BRANCHES = 1,     /* For each branch, early-cse visits all uses of its condition. */
    MANY_PREDECESSORS = 2, /* For each edge to a block, simplifycfg and instcombine visit the others. */
    MANY_PHIS = 4,         /* For each phi, instcombine visits the others of its block. */
};

static const struct {
    const char *name;
    unsigned hazards;
} clean_ups[CLEAN_UP_END] = {
    [SROA] = {"sroa"},
    [SROA_WITHOUT_BRANCHES] = {"sroa<preserve-cfg>"},
    [CSE] = {"early-cse", MANY_BRANCHES},
    [CSE_OF_MEMORY] = {"early-cse<memssa>", MANY_BRANCHES},
    [INSTCOMBINE] = {"instcombine<no-verify-fixpoint>", MANY_PREDECESSORS | MANY_PHIS},
    [SIMPLIFY_CFG] = {"simplifycfg", MANY_PREDECESSORS},
    [DEAD_CODE] = {"adce", MANY_PREDECESSORS},
    [LOWER_SWITCH] = {"lower-switch"},
};

static unsigned find_hazards(LLVMValueRef function)
{
    unsigned hazards = 0, branches = 0;

    foreach_block (block, function) {
        branches += LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) > 1;
        hazards |= count_predecessors(block) > MAX_PREDECESSORS ? MANY_PREDECESSORS : 0;
        hazards |= count_phis(block) > MAX_PHIS ? MANY_PHIS : 0;
    }
    return hazards | (branches > MAX_BRANCHES ? MANY_BRANCHES : 0);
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
        map_set_number(ctx, &hazards_of, function, find_hazards(function));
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

/* For each call, the inliner moves the rest of its block to a new one. */
void inline_calls(struct pass_context *ctx)
{
    bool has_split = false;

    foreach_function (function, ctx->module)
        has_split |= split_blocks_with_many_calls(ctx, function);
    run_llvm_passes(ctx, "always-inline,globaldce");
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

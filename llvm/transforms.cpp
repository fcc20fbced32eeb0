/* LLVM's PassBuilder would link every pass that there is, and each would cost time whenever the compiler is
 * loaded: for its options, and for its relocations. So the few that we run are named here. */
#include "llvm/transforms.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Scalar/TailRecursionElimination.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>
#include <llvm/Transforms/Utils/Mem2Reg.h>

struct llvm_transformer {
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;

    template <typename... Analyses> void add_function_analyses()
    {
        (functions.registerPass([] { return Analyses(); }), ...);
    }

    template <typename Pass> void run(Pass pass, llvm::Function &function)
    {
        functions.invalidate(function, pass.run(function, functions));
    }
};

llvm_transformer *llvm_transformer_new()
{
    auto *t = new llvm_transformer;

    t->add_function_analyses<llvm::AAManager, llvm::AssumptionAnalysis, llvm::DominatorTreeAnalysis,
                             llvm::LazyValueAnalysis, llvm::LoopAnalysis, llvm::MemorySSAAnalysis,
                             llvm::OptimizationRemarkEmitterAnalysis, llvm::PassInstrumentationAnalysis,
                             llvm::PostDominatorTreeAnalysis, llvm::ScalarEvolutionAnalysis,
                             llvm::TargetIRAnalysis, llvm::TargetLibraryAnalysis>();
    t->functions.registerPass([t] { return llvm::LoopAnalysisManagerFunctionProxy(t->loops); });
    t->loops.registerPass([t] { return llvm::FunctionAnalysisManagerLoopProxy(t->functions); });
    t->loops.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
    return t;
}

void llvm_transformer_free(llvm_transformer *transformer)
{
    delete transformer;
}

static void run_one(llvm_transformer &t, llvm::Function &function, enum llvm_transform transform)
{
    switch (transform) {
    case PROMOTE_SCALARS:
        return t.run(llvm::PromotePass(), function);
    case SROA:
        return t.run(llvm::SROAPass(llvm::SROAOptions::ModifyCFG), function);
    case SROA_WITHOUT_BRANCHES:
        return t.run(llvm::SROAPass(llvm::SROAOptions::PreserveCFG), function);
    case EARLY_CSE:
        return t.run(llvm::EarlyCSEPass(), function);
    case INST_SIMPLIFY:
        return t.run(llvm::InstSimplifyPass(), function);
    case DEAD_CODE:
        return t.run(llvm::ADCEPass(), function);
    case SIMPLIFY_CFG:
        return t.run(llvm::SimplifyCFGPass(), function);
    case LOWER_SWITCH:
        return t.run(llvm::LowerSwitchPass(), function);
    case REMOVE_UNREACHABLE_BLOCKS:
        t.functions.invalidate(function, llvm::PreservedAnalyses::none());
        llvm::EliminateUnreachableBlocks(function);
        return;
    case ELIMINATE_TAIL_CALLS:
        return t.run(llvm::TailCallElimPass(), function);
    case UNROLL_WHOLLY:
        return t.run(llvm::createFunctionToLoopPassAdaptor(llvm::LoopFullUnrollPass()), function);
    case SIMPLIFY_LOOPS:
        t.run(llvm::FixIrreduciblePass(), function);
        return t.run(llvm::LoopSimplifyPass(), function);
    case END_OF_TRANSFORMS:
        return;
    }
}

void llvm_run_transforms(llvm_transformer *transformer, LLVMValueRef function,
                         const enum llvm_transform *list)
{
    for (; *list; list++)
        run_one(*transformer, *llvm::unwrap<llvm::Function>(function), *list);

    /* Our own passes tell the analyses nothing of what they change. */
    transformer->functions.clear();
}

void llvm_remove_unused_globals(LLVMModuleRef module)
{
    llvm::ModuleAnalysisManager analyses;

    llvm::GlobalDCEPass().run(*llvm::unwrap(module), analyses);
}

#include "llvm/shim.h"

#include <csetjmp>
#include <mutex>

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

extern "C" {
#include "support/thread.h"
}

namespace
{

constexpr size_t STACK_BYTES = 128 << 20;

struct Guard {
    text *log;
    void (*work)(void *);
    void *data;
    bool finished;
    std::jmp_buf escape;
};

thread_local Guard *current_guard;

void on_fatal_error(void *, const char *reason, bool)
{
    if (!current_guard)
        return;
    log_error(current_guard->log, "LLVM failed: %s", reason);
    std::longjmp(current_guard->escape, 1);
}

/* LLVM is not built for exceptions: one would leave its objects half made, for our destructors to trip over.
 */
void on_no_memory()
{
    if (!current_guard)
        throw std::bad_alloc();
    log_error(current_guard->log, "out of memory");
    std::longjmp(current_guard->escape, 1);
}

/* Warnings and remarks are about LLVM's own work, which the author of a program cannot act on. */
void on_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *log)
{
    if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError)
        return;

    char *description = LLVMGetDiagInfoDescription(diagnostic);
    log_error(static_cast<text *>(log), "%s", description);
    LLVMDisposeMessage(description);
}

void *run_guarded(void *guard)
{
    current_guard = static_cast<Guard *>(guard);
    if (setjmp(current_guard->escape))
        return nullptr;
    current_guard->work(current_guard->data);
    current_guard->finished = true;
    return nullptr;
}

} // namespace

bool llvm_guard(LLVMContextRef context, text *log, void (*work)(void *), void *data)
{
    static std::once_flag installed;
    Guard guard = {log, work, data, false, {}};
    pthread_t thread;

    std::call_once(installed, [] {
        llvm::install_fatal_error_handler(on_fatal_error);
        llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { on_no_memory(); });
        std::set_new_handler(on_no_memory); /* Of our own copy of the C++ library. */
    });
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, log);
    if (!start_thread(&thread, STACK_BYTES, run_guarded, &guard))
        return log_error(log, "out of memory: cannot start a thread");
    pthread_join(thread, nullptr);
    return guard.finished;
}

char *shim_demangle(const char *symbol)
{
    return llvm::StringRef(symbol).starts_with("_Z") ? llvm::itaniumDemangle(symbol) : nullptr;
}

void shim_find_dominators(const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef *dominators)
{
    llvm::DominatorTree tree(*llvm::unwrap(blocks[0])->getParent());

    for (size_t i = 0; i < count; i++) {
        llvm::DomTreeNode *dominator = tree.getNode(llvm::unwrap(blocks[i]))->getIDom();

        dominators[i] = dominator ? llvm::wrap(dominator->getBlock()) : nullptr;
    }
}

void shim_merge_blocks(LLVMValueRef function)
{
    llvm::ReversePostOrderTraversal<llvm::Function *> blocks(llvm::unwrap<llvm::Function>(function));

    for (llvm::BasicBlock *block : blocks)
        llvm::MergeBlockIntoPredecessor(block);
}

unsigned shim_significant_bits(LLVMTargetDataRef layout, LLVMValueRef value, bool is_signed)
{
    if (is_signed)
        return llvm::ComputeMaxSignificantBits(llvm::unwrap(value), *llvm::unwrap(layout));
    return llvm::computeKnownBits(llvm::unwrap(value), *llvm::unwrap(layout)).countMaxActiveBits();
}

bool shim_can_inline(LLVMValueRef function)
{
    return llvm::isInlineViable(*llvm::unwrap<llvm::Function>(function)).isSuccess();
}

bool shim_inline(LLVMValueRef call)
{
    llvm::InlineFunctionInfo details;

    return llvm::InlineFunction(*llvm::unwrap<llvm::CallBase>(call), details).isSuccess();
}

const char *shim_raw_data(LLVMValueRef array, size_t *size)
{
    llvm::StringRef bytes = llvm::unwrap<llvm::ConstantDataSequential>(array)->getRawDataValues();

    *size = bytes.size();
    return bytes.data();
}

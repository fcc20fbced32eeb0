#include "frontend/shim.h"

#include <csetjmp>
#include <mutex>

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace
{

/* Clang emits a GNU `extern inline` function only if it is called. */
class DeferHelpers : public clang::ASTConsumer
{
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);

            if (!function || !function->doesThisDeclarationHaveABody() ||
                function->hasAttr<clang::OpenCLKernelAttr>() || !function->isExternallyVisible())
                continue;
            function->dropAttr<clang::NoInlineAttr>();
            function->setStorageClass(clang::SC_Extern);
            function->setInlineSpecified(true);
            function->addAttr(clang::GNUInlineAttr::CreateImplicit(function->getASTContext()));
        }
        return true;
    }
};

/* Unlike EmitLLVMOnlyAction, this sets up no pass pipeline. */
class EmitModule : public clang::ASTFrontendAction
{
  public:
    explicit EmitModule(llvm::LLVMContext &llvm_context) : context(llvm_context)
    {
    }

    std::unique_ptr<llvm::Module> module;

  private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef file) override
    {
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;

        generator = clang::CreateLLVMCodeGen(
            compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
            compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context);
        consumers.push_back(std::make_unique<DeferHelpers>());
        consumers.emplace_back(generator);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override
    {
        module.reset(generator->ReleaseModule());
    }

    llvm::LLVMContext &context;
    clang::CodeGenerator *generator = nullptr;
};

struct Guard {
    std::jmp_buf escape;
    text *log;
};

thread_local Guard *current_guard;

void on_fatal_error(void *, const char *reason, bool)
{
    if (!current_guard)
        return;
    log_error(current_guard->log, "LLVM failed: %s", reason);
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

bool run_guarded(Guard &guard, void (*work)(void *), void *data)
{
    if (setjmp(guard.escape))
        return false;
    try {
        work(data);
    } catch (const std::bad_alloc &) {
        return log_error(guard.log, "out of memory");
    }
    return true;
}

} // namespace

LLVMModuleRef shim_compile(LLVMContextRef context, const char *const *arguments, size_t argument_count,
                           const memory_file *files, size_t file_count, text *log)
{
    std::string diagnostics;
    llvm::raw_string_ostream stream(diagnostics);
    clang::CompilerInstance compiler;
    EmitModule action(*llvm::unwrap(context));
    clang::TextDiagnosticPrinter printer(stream, &compiler.getDiagnosticOpts());

    /* The engine is made twice, because it takes its own options from the arguments. */
    compiler.createDiagnostics(&printer, false);
    bool ok = clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), {arguments, argument_count},
                                                        compiler.getDiagnostics());
    compiler.createDiagnostics(&printer, false);
    compiler.setVerboseOutputStream(stream);

    for (const memory_file &file : llvm::ArrayRef(files, file_count))
        compiler.getPreprocessorOpts().addRemappedFile(
            file.name, llvm::MemoryBuffer::getMemBufferCopy({file.data, file.size}, file.name).release());

    ok = ok && compiler.ExecuteAction(action);
    text_append(log, diagnostics.data(), diagnostics.size());
    return ok ? llvm::wrap(action.module.release()) : nullptr;
}

bool llvm_guard(LLVMContextRef context, text *log, void (*work)(void *), void *data)
{
    static std::once_flag installed;
    Guard guard = {{}, log};

    std::call_once(installed, [] {
        llvm::install_fatal_error_handler(on_fatal_error);
        llvm::install_bad_alloc_error_handler(on_fatal_error);
    });
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, log);

    Guard *outer = std::exchange(current_guard, &guard);
    bool finished = run_guarded(guard, work, data);
    current_guard = outer;
    return finished;
}

char *shim_demangle(const char *symbol)
{
    return llvm::StringRef(symbol).starts_with("_Z") ? llvm::itaniumDemangle(symbol) : nullptr;
}

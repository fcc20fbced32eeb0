#include "frontend/shim.h"

#include <csetjmp>
#include <map>
#include <mutex>
#include <pthread.h>

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace
{

#if LLVM_VERSION_MAJOR >= 22
using KernelAttr = clang::DeviceKernelAttr;

clang::DiagnosticOptions &options_for_printer(clang::CompilerInstance &compiler)
{
    return compiler.getDiagnosticOpts();
}

void set_files(clang::CompilerInstance &compiler, llvm::vfs::FileSystem *files)
{
    compiler.setVirtualFileSystem(files);
}
#else
using KernelAttr = clang::OpenCLKernelAttr;

clang::DiagnosticOptions *options_for_printer(clang::CompilerInstance &compiler)
{
    return &compiler.getDiagnosticOpts();
}

void set_files(clang::CompilerInstance &compiler, llvm::vfs::FileSystem *files)
{
    compiler.createFileManager(files);
}
#endif

/* Clang emits a GNU `extern inline` function only if it is called. */
class DeferHelpers : public clang::ASTConsumer
{
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);

            if (!function || !function->doesThisDeclarationHaveABody() || function->hasAttr<KernelAttr>() ||
                !function->isExternallyVisible())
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
    EmitModule(llvm::LLVMContext &llvm_context, bool all) : context(llvm_context), emits_unused(all)
    {
    }

    std::unique_ptr<llvm::Module> module;

  private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          llvm::StringRef file) override
    {
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        std::unique_ptr<clang::CodeGenerator> owned(clang::CreateLLVMCodeGen(
            compiler.getDiagnostics(), file, &compiler.getVirtualFileSystem(), compiler.getHeaderSearchOpts(),
            compiler.getPreprocessorOpts(), compiler.getCodeGenOpts(), context));

        generator = owned.get();
        if (!emits_unused)
            consumers.push_back(std::make_unique<DeferHelpers>());
        consumers.push_back(std::move(owned));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override
    {
        module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
    }

    llvm::LLVMContext &context;
    bool emits_unused;
    clang::CodeGenerator *generator = nullptr;
};

std::unique_ptr<llvm::MemoryBuffer> buffer_of(const cruller_file &file)
{
    return llvm::MemoryBuffer::getMemBufferCopy({static_cast<const char *>(file.data), file.size}, file.name);
}

/* The job's headers in front of the disk, and a record of what was asked of the disk. */
class Files : public llvm::vfs::ProxyFileSystem
{
  public:
    explicit Files(const shim_job &whose) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), job(whose)
    {
        headers.setCurrentWorkingDirectory("/");
        for (const cruller_file &header : llvm::ArrayRef(job.headers, job.header_count))
            headers.addFile(header.name, 0, buffer_of(header));
    }

    void report_inputs(cruller_result &result) const
    {
        size_t bytes = inputs.size() * sizeof(cruller_file);

        for (const auto &[path, content] : inputs)
            bytes += path.size() + 1 + (content ? content->getBufferSize() : 0);
        result.inputs = static_cast<cruller_file *>(llvm::safe_malloc(bytes));
        result.input_count = 0;

        char *next = reinterpret_cast<char *>(result.inputs + inputs.size());
        for (const auto &[path, content] : inputs) {
            llvm::StringRef data = content ? content->getBuffer() : "";
            char *copy = std::copy_n(path.c_str(), path.size() + 1, next);

            result.inputs[result.input_count++] = {next, content ? copy : nullptr, data.size()};
            next = std::copy(data.begin(), data.end(), copy);
        }
    }

  private:
    llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override
    {
        auto header = headers.status(path);

        return header ? header : note(path.str());
    }

    llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override
    {
        if (auto header = headers.openFileForRead(path))
            return header;
        note(path.str());
        return ProxyFileSystem::openFileForRead(path);
    }

    /* This reads before Clang does, so a file that changes meanwhile will not match its record later. */
    llvm::ErrorOr<llvm::vfs::Status> note(const std::string &path)
    {
        auto found = ProxyFileSystem::status(path);
        bool is_remapped = path == job.source.name || path == job.prelude.name;

        if (!is_remapped && (!found || found->isRegularFile()) && inputs.try_emplace(path).second)
            if (auto content = llvm::MemoryBuffer::getFile(path, false, false, true))
                inputs[path] = std::move(*content);
        return found;
    }

    const shim_job &job;
    llvm::vfs::InMemoryFileSystem headers;
    std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> inputs;
};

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
    try {
        current_guard->work(current_guard->data);
        current_guard->finished = true;
    } catch (const std::bad_alloc &) {
        log_error(current_guard->log, "out of memory");
    }
    return nullptr;
}

/* Clang recurses as deeply as a program nests, and the application's thread may have little stack. */
bool run_on_large_stack(void *(*work)(void *), void *data)
{
    constexpr size_t stack_bytes = 128 << 20;
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);

    bool started = pthread_create(&thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return started && pthread_join(thread, nullptr) == 0;
}

} // namespace

LLVMModuleRef shim_compile(LLVMContextRef context, const shim_job *job, cruller_result *result, text *log)
{
    std::string diagnostics;
    llvm::raw_string_ostream stream(diagnostics);
    auto files = llvm::makeIntrusiveRefCnt<Files>(*job);
    clang::CompilerInstance compiler;
    EmitModule action(*llvm::unwrap(context), job->emits_unused);
    clang::TextDiagnosticPrinter printer(stream, options_for_printer(compiler));

    set_files(compiler, files.get());

    /* The engine is made twice, because it takes its own options from the arguments. */
    compiler.createDiagnostics(&printer, false);
    bool ok = clang::CompilerInvocation::CreateFromArgs(
        compiler.getInvocation(), {job->arguments, job->argument_count}, compiler.getDiagnostics());
    compiler.createDiagnostics(&printer, false);
    compiler.setVerboseOutputStream(stream);
    for (const cruller_file &file : {job->source, job->prelude})
        compiler.getPreprocessorOpts().addRemappedFile(file.name, buffer_of(file).release());

    ok = ok && compiler.ExecuteAction(action);
    text_append(log, diagnostics.data(), diagnostics.size());
    files->report_inputs(*result);
    return ok ? llvm::wrap(action.module.release()) : nullptr;
}

bool llvm_guard(LLVMContextRef context, text *log, void (*work)(void *), void *data)
{
    static std::once_flag installed;
    Guard guard = {log, work, data, false, {}};

    std::call_once(installed, [] {
        llvm::install_fatal_error_handler(on_fatal_error);
        llvm::install_bad_alloc_error_handler(on_fatal_error);
    });
    LLVMContextSetDiagnosticHandler(context, on_diagnostic, log);
    return run_on_large_stack(run_guarded, &guard) ? guard.finished : log_error(log, "cannot start a thread");
}

char *shim_demangle(const char *symbol)
{
    return llvm::StringRef(symbol).starts_with("_Z") ? llvm::itaniumDemangle(symbol) : nullptr;
}

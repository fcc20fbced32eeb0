#include "frontend/shim.h"

#include <map>
#include <unordered_map>

#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/MacroArgs.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Lookup.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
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

/* Clang 22 crashes when it emits the zero of `queue == 0` as a null pointer. */
void mend_null_handles(clang::Stmt *statement)
{
    if (!statement)
        return;
    if (auto *block = llvm::dyn_cast<clang::BlockExpr>(statement))
        mend_null_handles(block->getBody());
    if (auto *cast = llvm::dyn_cast<clang::CastExpr>(statement))
        if (cast->getCastKind() == clang::CK_NullToPointer && cast->getType()->isOpenCLSpecificType())
            cast->setCastKind(clang::CK_ZeroToOCLOpaqueType);
    for (clang::Stmt *child : statement->children())
        mend_null_handles(child);
}

class MendBodies : public clang::ASTConsumer
{
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            auto *variable = llvm::dyn_cast<clang::VarDecl>(decl);

            mend_null_handles(variable ? variable->getInit() : decl->getBody());
        }
        return true;
    }
};
#else
using KernelAttr = clang::OpenCLKernelAttr;
using MendBodies = clang::ASTConsumer;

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

/* In C99, `inline` alone makes a definition that only its own file can call. Intel's compiler follows GNU C,
 * where kernels and other objects can too. */
class ExportInline : public clang::ASTConsumer
{
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *decl : group) {
            auto *function = llvm::dyn_cast<clang::FunctionDecl>(decl);

            if (!function || !function->doesThisDeclarationHaveABody() || !function->isInlined() ||
                !function->isExternallyVisible() || function->getStorageClass() == clang::SC_Extern ||
                function->isInlineDefinitionExternallyVisible())
                continue;
            function->setInlineSpecified(false);
            if (!function->hasAttr<KernelAttr>())
                function->addAttr(clang::WeakAttr::CreateImplicit(function->getASTContext()));
        }
        return true;
    }
};

/* Null if the chip or the version of the language lacks it. */
clang::QualType clang_type(clang::Sema &sema, const builtin_type &type)
{
    clang::ASTContext &ast = sema.Context;
    const clang::QualType elements[] = {
        ast.VoidTy,  ast.CharTy,        ast.UnsignedCharTy, ast.ShortTy,        ast.UnsignedShortTy,
        ast.IntTy,   ast.UnsignedIntTy, ast.LongTy,         ast.UnsignedLongTy, ast.HalfTy,
        ast.FloatTy, ast.DoubleTy,      ast.OCLImage2dROTy, ast.OCLImage2dWOTy, ast.OCLImage2dRWTy};
    clang::QualType element = elements[type.element];

    if ((type.element == BUILTIN_DOUBLE &&
         !sema.getOpenCLOptions().isSupported("cl_khr_fp64", sema.getLangOpts())) ||
        (type.element == BUILTIN_READ_WRITE_IMAGE && sema.getLangOpts().OpenCLVersion < 200))
        return {};
    if (type.is_pointer)
        return ast.getPointerType(ast.getAddrSpaceQualType(type.is_const ? element.withConst() : element,
                                                           clang::LangAS::opencl_global));
    return type.width ? ast.getExtVectorType(element, type.width) : element;
}

clang::FunctionDecl *declare_overload(clang::Sema &sema, clang::DeclarationName name,
                                      clang::SourceLocation place, const builtin_overload &overload)
{
    clang::ASTContext &ast = sema.Context;
    clang::QualType result = clang_type(sema, overload.result);
    llvm::SmallVector<clang::QualType> types;
    llvm::SmallVector<clang::ParmVarDecl *> parameters;

    for (const builtin_type &parameter : llvm::ArrayRef(overload.parameters, overload.parameter_count))
        types.push_back(clang_type(sema, parameter));
    if (llvm::is_contained(types, clang::QualType()))
        return nullptr;

    clang::FunctionProtoType::ExtProtoInfo convention(ast.getDefaultCallingConvention(false, false));
    auto *function = clang::FunctionDecl::Create(ast, ast.getTranslationUnitDecl(), place, place, name,
                                                 ast.getFunctionType(result, types, convention), nullptr,
                                                 clang::SC_Extern);
    for (clang::QualType type : types)
        parameters.push_back(clang::ParmVarDecl::Create(ast, function, place, place, nullptr, type, nullptr,
                                                        clang::SC_None, nullptr));
    function->setParams(parameters);
    function->setImplicit();
    function->addAttr(clang::OverloadableAttr::CreateImplicit(ast));
    function->addAttr(clang::ConvergentAttr::CreateImplicit(ast));
    return function;
}

void declare_intel_overloads(clang::Sema &sema, clang::DeclarationName name, clang::SourceLocation place,
                             std::vector<clang::NamedDecl *> &declared)
{
    builtin_overloads found;

    find_intel_overloads(name.getAsIdentifierInfo()->getNameStart(), &found);
    for (const builtin_overload &overload : llvm::ArrayRef(found.items, found.count))
        if (clang::FunctionDecl *function = declare_overload(sema, name, place, overload))
            declared.push_back(function);
}

/* Declares the overloads of a built-in function once, when its name is first used. Left to itself, Clang
 * makes them anew at each use, and not at all once the program has added an overload of its own. */
class Builtins : public clang::ExternalSemaSource, clang::ASTMutationListener
{
    void InitializeSema(clang::Sema &instance) override
    {
        sema = &instance;
        sema->Context.setASTMutationListener(this);

        /* Clang would warn of a pragma for those extensions that need none. */
        for (const auto &extension : sema->Context.getTargetInfo().getSupportedOpenCLOpts())
            if (extension.second && extension.first().starts_with("cl_"))
                sema->getOpenCLOptions().acceptsPragma(extension.first());
    }

    llvm::ArrayRef<clang::NamedDecl *> overloads_of(clang::DeclarationName name, clang::SourceLocation place)
    {
        auto [entry, is_new] = overloads.try_emplace(name.getAsOpaquePtr());

        if (is_new) {
            clang::LookupResult found(*sema, name, place, clang::Sema::LookupOrdinaryName);
            auto &language = const_cast<clang::LangOptions &>(sema->getLangOpts());

            language.DeclareOpenCLBuiltins = true;
            sema->LookupBuiltin(found);
            language.DeclareOpenCLBuiltins = false;
            entry->second.assign(found.begin(), found.end());
            if (name.isIdentifier())
                declare_intel_overloads(*sema, name, place, entry->second);
        }
        return entry->second;
    }

    bool LookupUnqualified(clang::LookupResult &result, clang::Scope *) override
    {
        if (result.getLookupKind() != clang::Sema::LookupOrdinaryName || result.isForRedeclaration())
            return false;
        for (clang::NamedDecl *overload : overloads_of(result.getLookupName(), result.getNameLoc())) {
            overload->setLocation(result.getNameLoc());
            result.addDecl(overload);
        }
        result.resolveKind();
        return !result.empty();
    }

    void AddedVisibleDecl(const clang::DeclContext *, const clang::Decl *decl) override
    {
        auto *own = llvm::dyn_cast<clang::FunctionDecl>(const_cast<clang::Decl *>(decl));

        if (!own || own->isImplicit() || !own->hasAttr<clang::OverloadableAttr>())
            return;
        for (clang::NamedDecl *overload : overloads_of(own->getDeclName(), own->getLocation()))
            if (overload->getAsFunction() && sema->IsOverload(own, overload->getAsFunction(), false))
                sema->PushOnScopeChains(overload, sema->TUScope, false);
        overloads[own->getDeclName().getAsOpaquePtr()].clear();
    }

    clang::Sema *sema = nullptr;
    std::unordered_map<void *, std::vector<clang::NamedDecl *>> overloads;
};

token_class class_of(const clang::Token &token)
{
    switch (token.getKind()) {
    case clang::tok::l_brace:
        return TOKEN_OPEN_BRACE;
    case clang::tok::r_brace:
        return TOKEN_CLOSE_BRACE;
    case clang::tok::semi:
        return TOKEN_SEMICOLON;
    case clang::tok::comma:
        return TOKEN_COMMA;
    case clang::tok::equal:
        return TOKEN_EQUALS;
    default:
        return clang::tok::getPunctuatorSpelling(token.getKind()) ? TOKEN_OTHER_PUNCTUATION : TOKEN_WORD;
    }
}

/* Holds the source to frontend/limits.h. Past a limit, macros become empty and the input ends, so that Clang
 * returns by its usual way and frees all. */
class Limits : public clang::PPCallbacks
{
  public:
    explicit Limits(clang::Preprocessor &watched) : preprocessor(watched)
    {
        preprocessor.setTokenWatcher([this](const clang::Token &token) { watch(token); });
    }

    void check(const char *complaint, clang::SourceLocation place)
    {
        clang::DiagnosticsEngine &engine = preprocessor.getDiagnostics();

        if (stack_top - static_cast<char *>(__builtin_frame_address(0)) > MAX_PARSER_STACK_BYTES)
            complaint = "statements, operators or macros are nested too deeply";
        if (!complaint || passed)
            return;
        passed = true;
        engine.Report(preprocessor.getSourceManager().getExpansionLoc(place),
                      engine.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0"))
            << complaint;
    }

  private:
    void watch(const clang::Token &token)
    {
        if (token.isAnnotation())
            return;
        check(count_token(&counter, class_of(token)), token.getLocation());
        if (passed)
            const_cast<clang::Token &>(token).setKind(clang::tok::eof);
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind,
                          clang::FileID, clang::SourceLocation) override
    {
        const clang::SourceManager &sources = preprocessor.getSourceManager();
        llvm::StringRef text = sources.getBufferData(file);

        if (reason == LexedFileChangeReason::EnterFile)
            check(count_file(&counter, text.data(), text.size()), sources.getLocForStartOfFile(file));
        if (passed)
            static_cast<clang::Lexer *>(preprocessor.getCurrentLexer())->seek(text.size(), true);
    }

    /* A long token counts as several, since ## and # can double one. */
    static uint64_t weight_of(const clang::Token *tokens)
    {
        uint64_t weight = 0;

        for (; tokens->isNot(clang::tok::eof); tokens++)
            weight += 1 + (tokens->isAnnotation() ? 0 : tokens->getLength() / 32);
        return weight;
    }

    /* Expands the arguments as Clang is about to, which keeps them, to know the size before it is made. */
    uint64_t weigh_arguments(llvm::ArrayRef<clang::Token> body, const clang::MacroInfo &macro,
                             clang::MacroArgs &arguments)
    {
        uint64_t weight = 0;

        for (size_t i = 0; i < body.size() && !passed && made + weight <= MAX_TOKENS; i++) {
            int index = body[i].getIdentifierInfo() ? macro.getParameterNum(body[i].getIdentifierInfo()) : -1;
            if (index < 0)
                continue;

            const clang::Token *tokens = arguments.getUnexpArgument(index);
            bool is_literal = (i && body[i - 1].isOneOf(clang::tok::hash, clang::tok::hashhash)) ||
                              (i + 1 < body.size() && body[i + 1].is(clang::tok::hashhash));
            if (!is_literal && arguments.ArgNeedsPreexpansion(tokens, preprocessor)) {
                made += weight_of(tokens);
                tokens = arguments.getPreExpArgument(index, preprocessor).data();
            }
            weight += weight_of(tokens);
        }
        return weight;
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, clang::SourceRange,
                      const clang::MacroArgs *arguments) override
    {
        clang::MacroInfo &macro = *definition.getMacroInfo();

        check(nullptr, name.getLocation());
        made +=
            macro.getNumTokens() +
            (arguments ? weigh_arguments(macro.tokens(), macro, const_cast<clang::MacroArgs &>(*arguments))
                       : 0);
        check(made > MAX_TOKENS ? "macros expand to more than the limit of 8,388,608 tokens" : nullptr,
              name.getLocation());
        if (passed)
            name.getIdentifierInfo()->setHasMacroDefinition(false);
    }

    clang::Preprocessor &preprocessor;
    char *stack_top = static_cast<char *>(__builtin_frame_address(0));
    token_counter counter = {};
    uint64_t made = 0;
    bool passed = false;
};

/* Clang and LLVM walk a struct as a tree, which can double with each line of the source. */
class StructLimits : public clang::ASTConsumer
{
  public:
    explicit StructLimits(Limits &others) : limits(others)
    {
    }

  private:
    void HandleTagDeclDefinition(clang::TagDecl *decl) override
    {
        auto *record = llvm::dyn_cast<clang::RecordDecl>(decl);
        struct_extent whole = {};

        if (!record)
            return;
        for (const clang::FieldDecl *field : record->fields())
            limits.check(
                count_member(&whole,
                             extents.lookup(field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl())),
                field->getLocation());
        extents[record] = whole;
    }

    Limits &limits;
    llvm::DenseMap<const clang::RecordDecl *, struct_extent> extents;
};

/* Clang limits its errors, but not its warnings. */
class Printer : public clang::TextDiagnosticPrinter
{
  public:
    Printer(llvm::raw_ostream &log, clang::CompilerInstance &compiler)
        : TextDiagnosticPrinter(log, options_for_printer(compiler))
    {
    }

  private:
    void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic &diagnostic) override
    {
        if (level != clang::DiagnosticsEngine::Note)
            is_shown = level >= clang::DiagnosticsEngine::Error || getNumWarnings() < MAX_WARNINGS_SHOWN;
        if (is_shown)
            TextDiagnosticPrinter::HandleDiagnostic(level, diagnostic);
        else /* NOLINTNEXTLINE(bugprone-parent-virtual-call): it only counts. */
            DiagnosticConsumer::HandleDiagnostic(level, diagnostic);
    }

    bool is_shown = true;
};

/* Intel's compiler lacks these warnings, and no option can spare them from -Werror without the rest of their
 * groups. */
void drop_new_warnings(clang::DiagnosticsEngine &engine)
{
    for (unsigned warning :
         {clang::diag::warn_float_compare_literal, clang::diag::warn_pure_function_returns_void,
          clang::diag::warn_const_attr_with_pure_attr})
        engine.setSeverity(warning, clang::diag::Severity::Ignored, {});
}

/* Clang leaves out the text of a header if it first meets that in a macro's expansion. */
void embed_missing_sources(llvm::Module &module, clang::SourceManager &sources)
{
    llvm::DebugInfoFinder finder;

    finder.processModule(module);

    std::vector<llvm::DIScope *> scopes(finder.scopes().begin(), finder.scopes().end());
    scopes.insert(scopes.end(), finder.subprograms().begin(), finder.subprograms().end());
    for (llvm::DIScope *scope : scopes) {
        const llvm::DIFile *file = scope->getFile();
        if (!file || file == scope || file->getSource())
            continue;

        auto entry = sources.getFileManager().getOptionalFileRef(file->getFilename());
        if (auto text = entry ? sources.getMemoryBufferForFileOrNone(*entry) : std::nullopt)
            scope->replaceOperandWith(0, llvm::DIFile::get(module.getContext(), file->getFilename(),
                                                           file->getDirectory(), file->getChecksum(),
                                                           text->getBuffer()));
    }
}

/* Line tables have nothing on variables. */
void place_variables(llvm::Module &module, clang::CodeGenerator &generator, clang::SourceManager &sources)
{
    llvm::LLVMContext &context = module.getContext();

    for (llvm::GlobalVariable &variable : module.globals()) {
        const clang::Decl *decl = generator.GetDeclForMangledName(variable.getName());
        clang::PresumedLoc place =
            sources.getPresumedLoc(decl ? decl->getLocation() : clang::SourceLocation());
        if (place.isInvalid())
            continue;

        std::string position = place.getFilename() + (":" + std::to_string(place.getLine()));
        variable.setMetadata(POSITION_METADATA,
                             llvm::MDNode::get(context, llvm::MDString::get(context, position)));
    }
}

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
        auto limits = std::make_unique<Limits>(compiler.getPreprocessor());

        generator = owned.get();
        compiler.getLangOpts().DeclareOpenCLBuiltins = false;
        compiler.setExternalSemaSource(llvm::makeIntrusiveRefCnt<Builtins>());
        consumers.push_back(std::make_unique<StructLimits>(*limits));
        compiler.getPreprocessor().addPPCallbacks(std::move(limits));
        consumers.push_back(std::make_unique<MendBodies>());
        if (!emits_unused)
            consumers.push_back(std::make_unique<DeferHelpers>());
        consumers.push_back(std::make_unique<ExportInline>());
        consumers.push_back(std::move(owned));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override
    {
        module = std::unique_ptr<llvm::Module>(generator->ReleaseModule());
        if (!module || module->debug_compile_units().empty())
            return;

        clang::CompilerInstance &compiler = getCompilerInstance();
        place_variables(*module, *generator, compiler.getSourceManager());
        if (compiler.getCodeGenOpts().EmbedSource)
            embed_missing_sources(*module, compiler.getSourceManager());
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
        std::ignore = headers.setCurrentWorkingDirectory("/");
        for (const cruller_file &header : llvm::ArrayRef(job.headers, job.header_count))
            headers.addFile(header.name, 0, buffer_of(header));
        for (const char *name : {SHIM_SYSTEM_FOLDER "/opencl-c.h", SHIM_SYSTEM_FOLDER "/opencl-c-base.h"})
            headers.addFile(name, 0, llvm::MemoryBuffer::getMemBuffer(""));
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
        if (note(path.str()).getError() == std::errc::file_too_large)
            return std::errc::file_too_large;
        return ProxyFileSystem::openFileForRead(path);
    }

    /* This reads before Clang does, so a file that changes meanwhile will not match its record later. */
    llvm::ErrorOr<llvm::vfs::Status> note(const std::string &path)
    {
        auto found = ProxyFileSystem::status(path);
        bool is_remapped = path == job.source.name || path == job.prelude.name;

        if (!is_remapped && found && !inputs.count(path)) {
            source_bytes += found->getSize();
            if (source_bytes > MAX_SOURCE_BYTES)
                return std::errc::file_too_large;
        }
        if (!is_remapped && (!found || found->isRegularFile()) && inputs.try_emplace(path).second)
            if (auto content = llvm::MemoryBuffer::getFile(path, false, false, true))
                inputs[path] = std::move(*content);
        return found;
    }

    const shim_job &job;
    uint64_t source_bytes = job.source.size;
    llvm::vfs::InMemoryFileSystem headers;
    std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> inputs;
};

} // namespace

LLVMModuleRef shim_compile(LLVMContextRef context, const shim_job *job, cruller_result *result, text *log)
{
    std::string diagnostics;
    llvm::raw_string_ostream stream(diagnostics);
    auto files = llvm::makeIntrusiveRefCnt<Files>(*job);
    clang::CompilerInstance compiler;
    EmitModule action(*llvm::unwrap(context), job->emits_unused);
    Printer printer(stream, compiler);

    set_files(compiler, files.get());

    /* The engine is made twice, because it takes its own options from the arguments. */
    compiler.createDiagnostics(&printer, false);
    bool ok = clang::CompilerInvocation::CreateFromArgs(
        compiler.getInvocation(), {job->arguments, job->argument_count}, compiler.getDiagnostics());
    compiler.createDiagnostics(&printer, false);
    if (compiler.getDiagnostics().getWarningsAsErrors())
        drop_new_warnings(compiler.getDiagnostics());
    compiler.setVerboseOutputStream(stream);
    for (const cruller_file &file : {job->source, job->prelude})
        compiler.getPreprocessorOpts().addRemappedFile(file.name, buffer_of(file).release());

    ok = ok && compiler.ExecuteAction(action);
    text_append(log, diagnostics.data(), diagnostics.size());
    files->report_inputs(*result);
    return ok ? llvm::wrap(action.module.release()) : nullptr;
}

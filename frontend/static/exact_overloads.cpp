/* Built-in functions have up to 130 overloads, and for each call Clang ranks the conversions to all of them.
 * That is a fifth of its time. An overload whose parameters have exactly the types of the arguments is sure
 * to win, so it is taken at once. Clang has no hook for this: the linker sends its own call here. */
#include <clang/AST/ExprCXX.h>
#include <clang/Sema/Sema.h>

using OverloadedCallBuilder = clang::ExprResult(clang::Sema *, clang::Scope *, clang::Expr *,
                                                clang::UnresolvedLookupExpr *, clang::SourceLocation,
                                                clang::MultiExprArg, clang::SourceLocation, clang::Expr *,
                                                bool, bool);

OverloadedCallBuilder rank_all_overloads __asm__("__real_" WRAPPED_SYMBOL);
OverloadedCallBuilder build_overloaded_call __asm__("__wrap_" WRAPPED_SYMBOL);

static const clang::Type *bare_type(clang::QualType type)
{
    return type.getCanonicalType().getTypePtr();
}

static bool matches_exactly(const clang::FunctionDecl &function, clang::MultiExprArg arguments)
{
    if (function.getNumParams() != arguments.size())
        return false;
    for (unsigned i = 0; i < arguments.size(); i++)
        if (bare_type(function.getParamDecl(i)->getType()) != bare_type(arguments[i]->getType()))
            return false;
    return true;
}

/* A program's own overloads may have attributes that decide between equals. */
static clang::FunctionDecl *find_exact_overload(clang::UnresolvedLookupExpr &overloads,
                                                clang::MultiExprArg arguments)
{
    clang::FunctionDecl *exact = nullptr;

    for (clang::NamedDecl *overload : overloads.decls()) {
        auto *function = llvm::dyn_cast<clang::FunctionDecl>(overload);

        if (!function || !function->isImplicit())
            return nullptr;
        if (!matches_exactly(*function, arguments))
            continue;
        if (exact)
            return nullptr;
        exact = function;
    }
    return exact;
}

clang::ExprResult build_overloaded_call(clang::Sema *sema, clang::Scope *scope, clang::Expr *callee,
                                        clang::UnresolvedLookupExpr *overloads, clang::SourceLocation open,
                                        clang::MultiExprArg arguments, clang::SourceLocation close,
                                        clang::Expr *configuration, bool corrects_typos, bool takes_address)
{
    clang::FunctionDecl *exact = takes_address ? nullptr : find_exact_overload(*overloads, arguments);

    if (!exact)
        return rank_all_overloads(sema, scope, callee, overloads, open, arguments, close, configuration,
                                  corrects_typos, takes_address);
    if (sema->DiagnoseUseOfDecl(exact, overloads->getNameLoc()))
        return clang::ExprError();

    clang::ExprResult resolved = sema->FixOverloadedFunctionReference(
        callee, clang::DeclAccessPair::make(exact, clang::AS_public), exact);
    if (resolved.isInvalid())
        return resolved;
    return sema->BuildResolvedCallExpr(resolved.get(), exact, open, arguments, close, configuration);
}

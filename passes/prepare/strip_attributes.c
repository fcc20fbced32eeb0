/* Makes all but the kernels internal, and has every call inlined, whatever the source asked for. */
#include "passes/common/pipeline.h"
#include "llvm/query.h"

static void strip_call(LLVMValueRef call)
{
    LLVMRemoveCallSiteEnumAttribute(call, LLVMAttributeFunctionIndex, attribute_kind("noinline"));
    for (unsigned i = 1; i <= LLVMGetNumArgOperands(call); i++)
        LLVMRemoveCallSiteEnumAttribute(call, i, attribute_kind("noalias"));
}

static void strip_function(struct pass_context *ctx, LLVMValueRef function)
{
    value_list calls = calls_of(ctx, function);

    LLVMSetLinkage(function, is_kernel(function) ? LLVMExternalLinkage : LLVMInternalLinkage);
    remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");

    /* To LLVM it would mean that no barrier can change the memory. Gen IR reads the qualifier itself. */
    for (unsigned i = 1; i <= LLVMCountParams(function); i++)
        remove_attribute(function, i, "noalias");
    vec_foreach (call, &calls)
        strip_call(*call);
}

void strip_attributes(struct pass_context *ctx)
{
    static const char *const lists_of_roots[] = {"llvm.used", "llvm.compiler.used",
                                                 "llvm.global.annotations"};

    for (size_t i = 0; i < ARRAY_SIZE(lists_of_roots); i++) {
        LLVMValueRef list = LLVMGetNamedGlobal(ctx->module, lists_of_roots[i]);

        if (list)
            LLVMDeleteGlobal(list);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(ctx->module); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    }
    foreach_function (function, ctx->module)
        if (!LLVMIsDeclaration(function))
            strip_function(ctx, function);
    for (LLVMValueRef variable = LLVMGetFirstGlobal(ctx->module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (!LLVMIsDeclaration(variable))
            LLVMSetLinkage(variable, LLVMInternalLinkage);
    llvm_remove_unused_globals(ctx->module);
}

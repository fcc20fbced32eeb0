#include "llvm/edit.h"

void mark_module(struct pass_context *ctx, const char *mark)
{
    LLVMAddNamedMetadataOperand(ctx->module, mark, LLVMMDNodeInContext(ctx->llvm, NULL, 0));
}

void replace_operand(LLVMValueRef user, LLVMValueRef old, LLVMValueRef replacement)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == old)
            LLVMSetOperand(user, i, replacement);
}

void redirect_uses(LLVMValueRef old, LLVMValueRef replacement)
{
    for (LLVMUseRef use; (use = LLVMGetFirstUse(old));)
        replace_operand(LLVMGetUser(use), old, replacement);
}

static void copy_attributes(struct pass_context *ctx, LLVMValueRef to, LLVMValueRef from, unsigned index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = arena_array(&ctx->scratch, LLVMAttributeRef, count);

    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

static void copy_metadata(LLVMValueRef to, LLVMValueRef from)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);

    for (size_t i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

LLVMValueRef retype_function(struct pass_context *ctx, LLVMValueRef function, LLVMTypeRef result,
                             LLVMTypeRef *parameters)
{
    unsigned count = LLVMCountParams(function);
    const char *name = arena_strdup(&ctx->scratch, name_of(function));
    bool is_variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));

    LLVMSetValueName2(function, "", 0);

    LLVMValueRef copy =
        LLVMAddFunction(ctx->module, name, LLVMFunctionType(result, parameters, count, is_variadic));
    LLVMSetFunctionCallConv(copy, LLVMGetFunctionCallConv(function));
    LLVMSetLinkage(copy, LLVMGetLinkage(function));
    copy_attributes(ctx, copy, function, LLVMAttributeFunctionIndex);
    copy_metadata(copy, function);
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(function));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(copy, block);
    }
    for (unsigned i = 0; i < count; i++) {
        if (LLVMTypeOf(LLVMGetParam(function, i)) == parameters[i])
            copy_attributes(ctx, copy, function, i + 1);
        redirect_uses(LLVMGetParam(function, i), LLVMGetParam(copy, i));
    }
    LLVMReplaceAllUsesWith(function, copy);
    LLVMDeleteFunction(function);
    return copy;
}

LLVMTypeRef *parameter_types(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMTypeRef *types = arena_array(&ctx->scratch, LLVMTypeRef, LLVMCountParams(function));

    LLVMGetParamTypes(LLVMGlobalGetValueType(function), types);
    return types;
}

value_list arguments_of(struct pass_context *ctx, LLVMValueRef call)
{
    value_list arguments = {0};

    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        vec_push(&ctx->scratch, &arguments, LLVMGetOperand(call, i));
    return arguments;
}

value_list all_instructions(struct pass_context *ctx, LLVMValueRef function)
{
    value_list instructions = {0};

    foreach_block (block, function)
        foreach_inst (inst, block)
            vec_push(&ctx->scratch, &instructions, inst);
    return instructions;
}

value_list all_functions(struct pass_context *ctx)
{
    value_list functions = {0};

    foreach_function (function, ctx->module)
        vec_push(&ctx->scratch, &functions, function);
    return functions;
}

LLVMValueRef build_call_of(struct pass_context *ctx, LLVMValueRef function, LLVMValueRef *arguments)
{
    LLVMValueRef call = LLVMBuildCall2(ctx->builder, LLVMGlobalGetValueType(function), function, arguments,
                                       LLVMCountParams(function), "");

    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef build_variable(struct pass_context *ctx, LLVMTypeRef type)
{
    LLVMBasicBlockRef entry =
        LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ctx->builder)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(ctx->llvm);

    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));

    LLVMValueRef variable = LLVMBuildAlloca(builder, type, "");
    LLVMDisposeBuilder(builder);
    return variable;
}

LLVMValueRef function_metadata(struct pass_context *ctx, LLVMValueRef function, const char *name)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
    LLVMValueRef node = NULL;
    unsigned kind = metadata_kind(ctx, name);

    for (size_t i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            node = LLVMMetadataAsValue(ctx->llvm, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

void set_function_metadata(struct pass_context *ctx, LLVMValueRef function, const char *name,
                           LLVMValueRef *operands, unsigned count)
{
    LLVMMetadataRef *items = arena_array(&ctx->scratch, LLVMMetadataRef, count);

    for (unsigned i = 0; i < count; i++)
        items[i] = operands[i] ? LLVMValueAsMetadata(operands[i]) : NULL;
    LLVMGlobalSetMetadata(function, metadata_kind(ctx, name), LLVMMDNodeInContext2(ctx->llvm, items, count));
}

LLVMValueRef metadata_text(struct pass_context *ctx, const char *text)
{
    return LLVMMetadataAsValue(ctx->llvm, LLVMMDStringInContext2(ctx->llvm, text, strlen(text)));
}

const char *string_in(struct pass_context *ctx, LLVMValueRef node, unsigned index)
{
    LLVMValueRef operand =
        node && index < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, index) : NULL;
    unsigned length;
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;

    return text ? arena_strndup(&ctx->scratch, text, length) : "";
}

void pass_by_value(LLVMValueRef function, unsigned index, LLVMTypeRef type)
{
    LLVMAddAttributeAtIndex(function, index + 1,
                            LLVMCreateTypeAttribute(LLVMGetTypeContext(type), attribute_kind("byval"), type));
}

void allow_uneven_groups(struct pass_context *ctx, LLVMValueRef kernel)
{
    static const char key[] = "uniform-work-group-size", value[] = "false";

    LLVMAddAttributeAtIndex(kernel, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(ctx->llvm, key, strlen(key), value, strlen(value)));
}

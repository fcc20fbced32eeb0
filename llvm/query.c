#include "llvm/query.h"

uint64_t member_count(LLVMTypeRef aggregate)
{
    if (is_vector(aggregate))
        return lane_count(aggregate);
    return type_is(aggregate, LLVMStructTypeKind) ? LLVMCountStructElementTypes(aggregate)
                                                  : LLVMGetArrayLength2(aggregate);
}

LLVMTypeRef member_type(LLVMTypeRef aggregate, uint64_t index)
{
    return type_is(aggregate, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(aggregate, index)
                                                  : LLVMGetElementType(aggregate);
}

uint64_t member_offset(const struct pass_context *ctx, LLVMTypeRef aggregate, uint64_t index)
{
    return type_is(aggregate, LLVMStructTypeKind)
               ? LLVMOffsetOfElement(ctx->layout, aggregate, index)
               : index * LLVMABISizeOfType(ctx->layout, LLVMGetElementType(aggregate));
}

void add_gep_offset(struct pass_context *ctx, struct gep_offset *offset, LLVMValueRef gep)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);

    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        uint64_t known = LLVMIsAConstantInt(index) ? LLVMConstIntGetSExtValue(index) : 0;
        LLVMTypeRef member = i == 1 ? type : member_type(type, known);
        uint64_t stride = LLVMABISizeOfType(ctx->layout, member);

        if (!LLVMIsAConstantInt(index))
            vec_push(&ctx->scratch, &offset->terms, {index, stride});
        offset->constant += i == 1 ? known * stride : member_offset(ctx, type, known);
        type = member;
    }
}

LLVMValueRef callee_of(LLVMValueRef inst)
{
    return opcode_of(inst) == LLVMCall ? LLVMIsAFunction(LLVMGetCalledValue(inst)) : NULL;
}

bool calls_body(LLVMValueRef inst)
{
    return callee_of(inst) && !LLVMIsDeclaration(callee_of(inst));
}

bool is_subroutine(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && get_attribute(function, LLVMAttributeFunctionIndex, "noinline");
}

/* What follows `prefix` in `text`; NULL if `text` is NULL or starts otherwise. */
static const char *after(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool is_gen_intrinsic(LLVMValueRef function, const char *prefix)
{
    return function && after(after(demangle_base_name(name_of(function)).text, "__gen_"), prefix);
}

bool is_llvm_intrinsic(LLVMValueRef function, const char *name)
{
    const char *types = function ? after(after(name_of(function), "llvm."), name) : NULL;

    return types && (*types == '.' || !*types);
}

int address_operand(LLVMValueRef inst)
{
    switch (opcode_of(inst)) {
    case LLVMLoad:
        return 0;
    case LLVMStore:
        return 1;
    case LLVMCall:
        return is_gen_intrinsic(callee_of(inst), "atomic_") ? 0 : -1;
    default:
        return -1;
    }
}

LLVMTypeRef accessed_type(LLVMValueRef load_or_store)
{
    return LLVMTypeOf(opcode_of(load_or_store) == LLVMLoad ? load_or_store
                                                           : LLVMGetOperand(load_or_store, 0));
}

bool is_pure(LLVMValueRef function)
{
    LLVMAttributeRef memory = get_attribute(function, LLVMAttributeFunctionIndex, "memory");

    return memory && LLVMGetEnumAttributeValue(memory) == 0;
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef get_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, index, attribute_kind(name));
}

/* The value 0 makes "memory" into memory(none). */
void add_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(function));

    LLVMAddAttributeAtIndex(function, index, LLVMCreateEnumAttribute(llvm, attribute_kind(name), 0));
}

void remove_attribute(LLVMValueRef function, unsigned index, const char *name)
{
    LLVMRemoveEnumAttributeAtIndex(function, index, attribute_kind(name));
}

unsigned argument_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));

    return alignment ? LLVMGetEnumAttributeValue(alignment) : 1;
}

unsigned metadata_kind(const struct pass_context *ctx, const char *name)
{
    return LLVMGetMDKindIDInContext(ctx->llvm, name, strlen(name));
}

bool is_space_conversion(LLVMValueRef function)
{
    const char *space = function ? after(name_of(function), "__to_") : NULL;

    return space && (!strcmp(space, "global") || !strcmp(space, "local") || !strcmp(space, "private"));
}

bool is_legal_intrinsic(LLVMValueRef function)
{
    static const char *const names[] = {"fmuladd", "fma",      "fabs",     "minnum",   "maxnum",  "smin",
                                        "smax",    "umin",     "umax",     "abs",      "ctpop",   "ctlz",
                                        "cttz",    "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (is_llvm_intrinsic(function, names[i]))
            return true;
    return false;
}

bool has_effect(LLVMValueRef inst)
{
    switch (opcode_of(inst)) {
    case LLVMLoad:
        return LLVMGetVolatile(inst);
    case LLVMCall:
        return !callee_of(inst) || !is_pure(callee_of(inst));
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg:
        return true;
    default:
        return type_is(LLVMTypeOf(inst), LLVMVoidTypeKind);
    }
}

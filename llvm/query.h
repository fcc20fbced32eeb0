/* Short questions about LLVM's types and values. */
#pragma once

#include "llvm/context.h"
#include "llvm/demangle.h"

static inline bool type_is(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

static inline bool is_vector(LLVMTypeRef type)
{
    return type_is(type, LLVMVectorTypeKind);
}

static inline bool is_aggregate(LLVMTypeRef type)
{
    return type_is(type, LLVMStructTypeKind) || type_is(type, LLVMArrayTypeKind);
}

static inline bool is_pointer(LLVMValueRef value)
{
    return type_is(LLVMTypeOf(value), LLVMPointerTypeKind);
}

static inline bool is_float(LLVMTypeRef type)
{
    return type_is(type, LLVMFloatTypeKind) || type_is(type, LLVMDoubleTypeKind) ||
           type_is(type, LLVMHalfTypeKind);
}

/* 0 for a type that is not an integer. */
static inline unsigned int_width(LLVMTypeRef type)
{
    return type_is(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

static inline bool is_machine_width(unsigned bits)
{
    return bits >= 8 && bits <= 64 && is_pow2(bits);
}

static inline unsigned lane_count(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

static inline LLVMTypeRef lane_type(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

static inline unsigned type_bits(const struct pass_context *ctx, LLVMTypeRef type)
{
    return LLVMSizeOfTypeInBits(ctx->layout, type);
}

static inline unsigned space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

/* 0 for a value that is not an instruction. */
static inline LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

static inline LLVMValueRef function_of(LLVMValueRef inst)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(inst));
}

static inline const char *name_of(LLVMValueRef value)
{
    size_t length;

    return LLVMGetValueName2(value, &length);
}

static inline bool is_kernel(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

/* The members of a struct, an array or a vector. */
uint64_t member_count(LLVMTypeRef aggregate);
LLVMTypeRef member_type(LLVMTypeRef aggregate, uint64_t index);
uint64_t member_offset(const struct pass_context *ctx, LLVMTypeRef aggregate, uint64_t index);

/* What a GEP adds to its pointer: the constant, and each index times its stride. */
struct gep_offset {
    uint64_t constant;
    VEC(struct gep_term {
        LLVMValueRef index;
        uint64_t stride;
    })
    terms;
};

/* `gep` is an instruction or a constant expression. Adds to what `offset` holds. */
void add_gep_offset(struct pass_context *ctx, struct gep_offset *offset, LLVMValueRef gep);

/* The alignment that is left `offset` bytes on. */
static inline unsigned alignment_at(unsigned alignment, uint64_t offset)
{
    return 1u << __builtin_ctzll(alignment | offset);
}

/* NULL unless `inst` is a direct call. */
LLVMValueRef callee_of(LLVMValueRef inst);

bool calls_body(LLVMValueRef inst); /* Of a function that the module defines. */

/* Whether choose_subroutines has exempted `function` from inlining. */
bool is_subroutine(LLVMValueRef function);

/* Whether `function` is an intrinsic of the hardware whose name goes on with `prefix` after __gen_. */
bool is_gen_intrinsic(LLVMValueRef function, const char *prefix);

/* Whether `function` is LLVM's intrinsic "llvm.NAME", for any types. */
bool is_llvm_intrinsic(LLVMValueRef function, const char *name);
bool is_legal_intrinsic(LLVMValueRef function); /* One of those that legal.h lists. */

/* Whether `function` is what Clang makes of to_global, to_local or to_private. */
bool is_space_conversion(LLVMValueRef function);

/* Which operand of a load, store or atomic is its address; -1 for other instructions. */
int address_operand(LLVMValueRef inst);

/* The type that a load or a store moves. */
LLVMTypeRef accessed_type(LLVMValueRef load_or_store);

/* Whether `function` neither reads nor writes memory. */
bool is_pure(LLVMValueRef function);

/* Whether `inst` must stay even if nothing uses it. */
bool has_effect(LLVMValueRef inst);

/* `index` is LLVMAttributeFunctionIndex, or the number of a parameter plus 1. */
unsigned attribute_kind(const char *name);
LLVMAttributeRef get_attribute(LLVMValueRef function, unsigned index, const char *name);
void add_attribute(LLVMValueRef function, unsigned index, const char *name);
void remove_attribute(LLVMValueRef function, unsigned index, const char *name);

unsigned argument_alignment(LLVMValueRef call, unsigned index); /* Of a pointer; `index` counts from 0. */

unsigned metadata_kind(const struct pass_context *ctx, const char *name);

/* What the parts of the translation share. An i8 or i16 becomes a dword whose upper bits are undefined. */
#pragma once

#include <llvm-c/Core.h>

#include "ir/build/builder.h"
#include "support/map.h"

struct translator {
    struct ir_unit *unit;
    struct map *subroutines; /* Of the unit: their numbers, plus one. */
    struct ir_builder b;
    struct map values, blocks, intrinsics, parameters;
    struct ir_block *exit;
    unsigned invariant_kind, loop_kind;
    const char *problem; /* The first construct that is not legal. */
};

enum ir_type translate_type(LLVMTypeRef type);
struct ir_inst *translate_value(struct translator *t, LLVMValueRef value);
struct ir_inst *translate_operand(struct translator *t, LLVMValueRef inst, unsigned index);
struct ir_inst *translate_extended(struct translator *t, LLVMValueRef inst, unsigned index, bool is_signed);
unsigned translate_literal(struct translator *t, LLVMValueRef inst, unsigned index);
unsigned translate_parameter(struct translator *t, LLVMValueRef value); /* Its number. */
struct ir_inst *translate_refuse(struct translator *t, const char *problem, enum ir_type type);

/* Half operations that Gen has for floats only. */
struct ir_inst *translate_widened(struct translator *t, struct ir_inst *x);
struct ir_inst *translate_narrowed(struct translator *t, struct ir_inst *x, enum ir_type type);

struct ir_inst *translate_arithmetic(struct translator *t, LLVMValueRef inst);
struct ir_inst *translate_call(struct translator *t, LLVMValueRef call);
struct ir_inst *translate_load(struct translator *t, LLVMValueRef load);
struct ir_inst *translate_store(struct translator *t, LLVMValueRef store);
struct ir_inst *translate_atomic(struct translator *t, LLVMValueRef call, unsigned operation);
struct ir_inst *translate_image_access(struct translator *t, LLVMValueRef call, unsigned op);

struct ir_inst *translate_block_access(struct translator *t, LLVMValueRef call, unsigned op);

/* subroutine.c */
void translate_subroutine_parameters(struct translator *t, LLVMValueRef source);
struct ir_inst *translate_subroutine_call(struct translator *t, LLVMValueRef call);
struct ir_inst *translate_call_result(struct translator *t, LLVMValueRef extract);
void translate_returns(struct translator *t, LLVMValueRef source);

static inline unsigned integer_bits(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

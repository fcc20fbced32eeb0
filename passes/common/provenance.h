/* Which memory each pointer of a kernel points into. */
#pragma once

#include "llvm/query.h"

/* Beside those of enum legal_space. */
enum {
    PROVENANCE_ANY = SPACE_GENERIC, /* Only its tag can tell. */
    PROVENANCE_NONE,                /* Null or undefined. */
};

struct provenance {
    unsigned space;
    bool may_be_null; /* Always true if nothing is known of where it starts. */
};

struct map find_provenance(struct pass_context *ctx, const value_list *instructions_in_order);
struct provenance provenance_of(const struct map *found, LLVMValueRef pointer);

static inline bool is_global_space(unsigned space)
{
    return space == LEGAL_GLOBAL || space >= LEGAL_DATA;
}

/* Whether 32 bits are enough to reach it. */
static inline bool has_offset(unsigned space)
{
    return space != LEGAL_GLOBAL && space != PROVENANCE_ANY && space != PROVENANCE_NONE;
}

/* Whether `value` makes a pointer from an offset into the memory that its type names, as the passes do. */
bool is_offset_pointer(LLVMValueRef value);

/* Whether it is __gen_first_lane of a pointer. */
bool takes_first_lane(LLVMValueRef inst);

/* Without the function that a call names. */
static inline unsigned value_operand_count(LLVMValueRef inst)
{
    return LLVMGetNumOperands(inst) - (opcode_of(inst) == LLVMCall);
}

/* Whether the pointer that `inst` gives comes from those among its operands. */
bool derives_pointer(LLVMValueRef inst);

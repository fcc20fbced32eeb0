/* Short ways to build LLVM instructions, at the position of the context's builder.
 * Those that compute on integers work on vectors of them too. */
#pragma once

#include "llvm/query.h"

/* Of any intrinsic or library function that a pass calls. */
enum { MAX_CALL_ARGUMENTS = 16 };

void build_before(struct pass_context *ctx, LLVMValueRef inst);
void build_at_entry(struct pass_context *ctx);
void replace_inst(LLVMValueRef inst, LLVMValueRef replacement);

LLVMTypeRef int_type(const struct pass_context *ctx, unsigned bits);
LLVMTypeRef with_int_lanes(const struct pass_context *ctx, LLVMTypeRef type, unsigned bits);
LLVMValueRef const_int(LLVMTypeRef type, uint64_t value); /* In every lane. */

/* These leave out what changes nothing, such as adding 0. */
LLVMValueRef build_op(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef a, LLVMValueRef b);
LLVMValueRef build_op_const(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef a, uint64_t b);
LLVMValueRef build_resize(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type, bool is_signed);
LLVMValueRef build_as_int(struct pass_context *ctx, LLVMValueRef value); /* Its bits, lane by lane. */

LLVMValueRef build_compare(struct pass_context *ctx, LLVMIntPredicate predicate, LLVMValueRef a,
                           LLVMValueRef b);
LLVMValueRef build_compare_const(struct pass_context *ctx, LLVMIntPredicate predicate, LLVMValueRef a,
                                 uint64_t b);
LLVMValueRef build_select(struct pass_context *ctx, LLVMValueRef condition, LLVMValueRef a, LLVMValueRef b);

/* A scalar counts as a vector of one lane. */
LLVMValueRef build_get_lane(struct pass_context *ctx, LLVMValueRef vector, unsigned lane);
LLVMValueRef build_set_lane(struct pass_context *ctx, LLVMValueRef vector, unsigned lane, LLVMValueRef value);

/* These give an instruction even for constant operands, where LLVM would make a constant expression. */
LLVMValueRef build_cast(struct pass_context *ctx, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef type);
LLVMValueRef build_gep(struct pass_context *ctx, LLVMTypeRef type, LLVMValueRef pointer,
                       LLVMValueRef *indices, unsigned count);
LLVMValueRef build_byte_offset(struct pass_context *ctx, LLVMValueRef pointer, uint64_t offset);
LLVMValueRef build_pointer(struct pass_context *ctx, LLVMValueRef address, unsigned space);

struct access {
    LLVMValueRef pointer;
    unsigned alignment;
    bool is_volatile;
};

struct access access_of(LLVMValueRef load_or_store);
struct access access_at(struct pass_context *ctx, struct access access, uint64_t offset);
LLVMValueRef build_load(struct pass_context *ctx, LLVMTypeRef type, struct access access);
LLVMValueRef build_store(struct pass_context *ctx, LLVMValueRef value, struct access access);

/* These declare the function when the module lacks it. */
LLVMValueRef build_call(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_pure_call(struct pass_context *ctx, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count);
LLVMValueRef build_intrinsic(struct pass_context *ctx, unsigned id, LLVMValueRef *arguments, unsigned count);
unsigned intrinsic_id(const char *name);

/* Calls the overload of a __gen_atomic_ intrinsic for the address space of its first argument. */
LLVMValueRef build_atomic(struct pass_context *ctx, struct base_name name, LLVMValueRef *arguments,
                          unsigned count);

/* Points a load, store or atomic at another address space. Returns it, or what has taken its place. */
LLVMValueRef set_address(struct pass_context *ctx, LLVMValueRef inst, LLVMValueRef pointer);

/* Gives `copy` the fast-math, wrapping and exactness flags of `original`, if it is the same operation. */
LLVMValueRef with_flags_of(LLVMValueRef original, LLVMValueRef copy);

/* Moves what comes before `inst` to a new block, which has no terminator yet, and builds at its end. */
LLVMBasicBlockRef split_block_before(struct pass_context *ctx, LLVMValueRef inst);

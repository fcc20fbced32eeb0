/* What LLVM offers only in C++. */
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "support/text.h"

/* In a module with lines, each program-scope variable has metadata of this kind: the string "FILE:LINE". */
#define POSITION_METADATA "cruller.position"

/* Calls `work` on a thread with a large stack, and keeps LLVM from printing or ending the process meanwhile:
 * what it has to say goes to `log`. After a fatal error the result is false, and `context` must be neither
 * used nor disposed of. */
bool llvm_guard(LLVMContextRef context, struct text *log, void (*work)(void *data), void *data);

/* Gives the immediate dominator of each of a function's reachable blocks; NULL for its entry. */
void shim_find_dominators(const LLVMBasicBlockRef *blocks, size_t count, LLVMBasicBlockRef *dominators);

/* Joins each block to its predecessor, where neither has another neighbour on that side. */
void shim_merge_blocks(LLVMValueRef function);

/* How many low bits are known to give the integer, or each lane, when extended with zeros or with their sign.
 */
unsigned shim_significant_bits(LLVMTargetDataRef layout, LLVMValueRef value, bool is_signed);

/* False for one that calls itself, takes the address of a label, or the like. */
bool shim_can_inline(LLVMValueRef function);

/* Puts the callee's body in the place of a direct call. False if LLVM cannot. */
bool shim_inline(LLVMValueRef call);

/* The elements of a ConstantDataArray, as memory holds them. */
const char *shim_raw_data(LLVMValueRef array, size_t *size);

/* The result is for free(); NULL if `symbol` is not a mangled name. */
char *shim_demangle(const char *symbol);

#ifdef __cplusplus
}
#endif

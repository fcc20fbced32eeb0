/* Integer addresses as sums of multiples of unknown values, which shows how far apart two of them are. */
#pragma once

#include "llvm/query.h"

enum { MAX_ADDRESS_TERMS = 8 };

struct address {
    unsigned space; /* enum legal_space */
    unsigned term_count;
    struct address_term {
        LLVMValueRef value;
        LLVMOpcode extension; /* SExt or ZExt if the value is narrower than the address, else 0. */
        uint64_t factor;
    } terms[MAX_ADDRESS_TERMS];
    int64_t offset;
};

/* `pointer` is an inttoptr. */
struct address analyse_address(LLVMValueRef pointer);

/* Whether the two differ in nothing but their offsets. */
bool same_base(const struct address *a, const struct address *b);

/* What the driver and the compiler both need to know of intermediate languages. */
#pragma once

#include "support/util.h"

/* The build option that sets a specialisation constant: ID=VALUE follows. */
#define SPEC_CONSTANT_OPTION "-spec-constant="

enum { SPIRV_HEADER_WORDS = 5 };

/* These go by the first bytes. */
bool is_llvm_bitcode(const void *data, size_t size);
bool is_spirv(const void *data, size_t size);

/* Whether it is SPIR-V of a version that the compiler reads, with whole instructions and functions. */
bool spirv_is_well_formed(const void *module, size_t size);

/* In the host's byte order, whichever the module has. */
uint32_t spirv_word(const void *module, size_t index);

/* The size that the API gives a specialisation constant of a well-formed module; 0 if none has that id. */
size_t spirv_constant_size(const void *module, size_t size, uint32_t spec_id);

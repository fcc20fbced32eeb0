/* Tables that grammar.jq makes from the Khronos grammar. Each ends with an empty name. */
#pragma once

#include <stdint.h>

/* The names are arrays, since pointers would have to be relocated whenever the compiler is loaded. */
struct spirv_name {
    uint16_t number;
    uint8_t operand_count; /* Of an instruction. */
    char name[77];
};

extern const struct spirv_name spirv_instructions[], spirv_extended_instructions[], spirv_built_ins[],
    spirv_capabilities[], spirv_execution_models[], spirv_execution_modes[], spirv_addressing_models[],
    spirv_memory_models[], spirv_storage_classes[];

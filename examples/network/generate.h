#pragma once

#include <llvm-c/Core.h>

#include "expression.h"

/* Bitcode for a kernel (outputs, inputs, weights, biases), with a work-item for each output and sample. */
LLVMMemoryBufferRef generate_layer(const struct layer *layer);

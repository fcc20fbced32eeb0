/* Descriptions of a kernel's arguments like Clang's, for kernels that come without. */
#pragma once

#include "llvm/edit.h"

/* Fills in what is missing or empty. */
void describe_arguments(struct pass_context *ctx, LLVMValueRef kernel);

/* The name of a scalar, vector, image or sampler in OpenCL C, in the scratch arena; "void" for the rest. */
const char *opencl_type_name(struct pass_context *ctx, LLVMTypeRef type);

/* The steps of il_read, in their order. Each reports through the context. */
#pragma once

#include <cruller/compiler.h>

#include "frontend/options.h"
#include "llvm/edit.h"

/* One of these makes the module. */
LLVMModuleRef parse_llvm(LLVMContextRef context, const struct cruller_request *request, struct text *log);
void read_spirv(struct pass_context *ctx, const void *bytes, size_t size);

void upgrade_spir(struct pass_context *ctx);
void check_constructs(struct pass_context *ctx);
void call_builtins(struct pass_context *ctx); /* OpenCL C needs this one too. */

/* Its part for inline assembly. NULL if that has an instruction. */
LLVMValueRef build_empty_assembly(struct pass_context *ctx, LLVMValueRef call);

/* Short cuts through LLVM's C API, shared by the linker and the packer. */
#pragma once

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <stdbool.h>

#define foreach_function(function, module)                               \
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; \
         function = LLVMGetNextFunction(function))

static inline const char *symbol_of(LLVMValueRef function)
{
    size_t length;

    return LLVMGetValueName2(function, &length);
}

static inline void declare_like(LLVMModuleRef module, LLVMValueRef function)
{
    LLVMValueRef declaration = LLVMAddFunction(module, symbol_of(function), LLVMGlobalGetValueType(function));

    LLVMSetFunctionCallConv(declaration, LLVMSPIRFUNCCallConv);
}

/* LLVM prints a warning when it links modules for different targets. */
static inline void copy_target(LLVMModuleRef to, LLVMModuleRef from)
{
    LLVMSetTarget(to, LLVMGetTarget(from));
    LLVMSetDataLayout(to, LLVMGetDataLayoutStr(from));
}

/* The bitcode is our own, so it is valid. It must outlive the module. */
static inline LLVMModuleRef load_lazily(LLVMContextRef context, const char *bitcode, size_t size)
{
    LLVMModuleRef module;

    LLVMGetBitcodeModuleInContext2(context, LLVMCreateMemoryBufferWithMemoryRange(bitcode, size, "", false),
                                   &module);
    return module;
}

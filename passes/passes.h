/* From Clang's module to legal scalar LLVM, which llvm/legal.h defines. */
#pragma once

#include <cruller/program.h>
#include <llvm-c/Core.h>

#include "frontend/options.h"
#include "support/arena.h"
#include "support/text.h"

/* Takes each kernel in order, as soon as it and its subroutines are legal. False stops the passes.
 * The first `constant_bytes` of the program's data are the same in every run. */
struct kernel_consumer {
    bool (*take)(void *data, LLVMValueRef function, struct cruller_kernel *kernel, uint32_t constant_bytes);
    void *data;
};

/* Makes `module` legal, and describes it in `program`: its data and sources, and for each kernel the name,
 * attributes, arguments, required sizes, local_bytes, private_bytes and uses_printf. */
bool passes_run(LLVMModuleRef module, const struct build_options *options, struct arena *arena,
                struct cruller_program *program, const struct kernel_consumer *consumer /* May be NULL. */,
                struct text *log);

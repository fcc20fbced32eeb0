/* Modules for the tests, made with the Khronos assembler and LLVM's. They last until the next is made. */
#pragma once

#include "utests/scratch.h"

struct module {
    unsigned char *data;
    size_t size;
};

/* `version` is "1.4" or the like. */
struct module assemble_spirv(const char *text, const char *version);
struct module assemble_llvm(const char *text);

/* A kernel f(global uint *out) that ends by storing %result. It has types and a few constants to start from.
 */
struct module spirv_kernel(const char *annotations, const char *globals, const char *body);

struct module spirv_sample(const char *version); /* sample.spvasm */

/* Runs passes on a module given as LLVM text. Its kernel is named k. */
#pragma once

#include "hw/checks.h"
#include "passes/common/pipeline.h"
#include "utests/test.h"

#define KERNEL "define spir_kernel void @k"
#define GLOBAL "ptr addrspace(1)"
#define CONSTANT "ptr addrspace(2)"
#define LOCAL "ptr addrspace(3)"
#define GENERIC "ptr addrspace(4)"

typedef void (*pass_function)(struct pass_context *ctx);
#define PASSES(...) ((const pass_function[]){__VA_ARGS__, NULL})

/* Valid until the next run. */
struct outcome {
    bool ok;
    const char *text; /* Of the module afterwards. */
    const char *log;
    struct cruller_program program;
    const struct check_table *checks; /* What insert_checks has added, or NULL. */
};

/* describe_kernels always runs, after those that come before it in the pipeline. */
const struct outcome *run_passes(const pass_function *passes, const char *text);

/* These take OpenCL C, and run the front end and then some passes, or all of them. */
const struct outcome *run_passes_on_source(const pass_function *passes, const char *source,
                                           const char *option_text);
const struct outcome *compile(const char *source, const char *option_text);

/* `words` are those of CRULLER_DEBUG. */
const struct outcome *compile_with_debug_words(const char *source, const char *option_text,
                                               const char *words);

/* These look at the last outcome. The first three also expect it to be a success. */
void expect_count(const char *text, unsigned count);
void expect_text(const char *text);
void expect_no_text(const char *text);
void expect_error(const char *text);

/* `body` computes the i64 %r from the i64 %a and %b. Expects LLVM's constant folder to find the same %r
 * before and after the passes, for many edge values. */
void expect_same_values(const pass_function *passes, const char *body);

#include "utests/passes/harness.h"

#include <inttypes.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdlib.h>

#include "frontend/frontend.h"
#include "passes/enqueue/enqueue.h"
#include "passes/handles/handles.h"
#include "passes/passes.h"
#include "llvm/query.h"

static struct outcome last;
static struct arena arena;
static struct build_options options;
static struct text messages;

static LLVMContextRef start(void)
{
    arena_free(&arena);
    text_free(&messages);
    last = (struct outcome){0};
    options = (struct build_options){.device = gen_device_by_name(NULL)};
    return LLVMContextCreate();
}

static LLVMModuleRef parse(LLVMContextRef llvm, const char *text)
{
    LLVMModuleRef module;
    char *error = NULL;

    text = arena_printf(&arena, "target datalayout = \"e-i64:64-v96:128\"\ntarget triple = \"spir64\"\n%s",
                        text);
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "test");
    ck_assert_msg(!LLVMParseIRInContext(llvm, buffer, &module, &error), "%s", error);
    return module;
}

static LLVMModuleRef translate(LLVMContextRef llvm, const char *source, const char *option_text)
{
    struct cruller_request request = {
        .source = source, .source_size = strlen(source), .options = option_text};

    ck_assert(build_options_parse(&options, &request, &arena, &messages));

    struct cruller_result result = {0};
    LLVMModuleRef module = frontend_compile(llvm, &request, &options, &result, &arena, &messages);

    free(result.inputs);
    ck_assert_msg(module, "%s", text_string(&messages));
    return module;
}

/* These two run on each module as it comes, and have no row in the pipeline. */
static bool is_for_input(pass_function pass)
{
    return pass == lower_handles || pass == lower_launches;
}

static bool run_one(struct pass_context *ctx, pass_function pass)
{
    if (!is_for_input(pass))
        return run_pass(ctx, pass);
    pass(ctx);
    return !ctx->failed;
}

static bool changes_kernels(pass_function pass)
{
    return is_for_input(pass) || pass == upgrade_images || pass == number_blocks;
}

static void apply(const pass_function *passes, LLVMModuleRef module)
{
    struct pass_context ctx;

    pass_context_init(&ctx, module, &options, &arena, &last.program, &messages);
    last.ok = true;
    while (last.ok && changes_kernels(*passes))
        last.ok = run_one(&ctx, *passes++);
    last.ok = last.ok && run_pass(&ctx, describe_kernels);
    while (last.ok && *passes)
        last.ok = run_pass(&ctx, *passes++);
    pass_context_free(&ctx);
}

/* It is the last variable, and has no name. */
static const struct check_table *copy_check_table(LLVMModuleRef module)
{
    LLVMValueRef variable = LLVMGetLastGlobal(module);
    size_t size;

    if (!options.has_checks || !variable || *name_of(variable))
        return NULL;

    const char *bytes = LLVMGetAsString(LLVMGetInitializer(variable), &size);
    return arena_copy(&arena, bytes, size);
}

static const struct outcome *finish(LLVMModuleRef module)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, "k");
    char *text = LLVMPrintModuleToString(module);

    if (kernel)
        LLVMSetFunctionCallConv(kernel, LLVMCCallConv); /* So that it may return a value. */
    ck_assert_msg(!last.ok || !LLVMVerifyModule(module, LLVMPrintMessageAction, NULL), "%.3000s", text);
    last.text = arena_strdup(&arena, text);
    last.checks = copy_check_table(module);
    last.log = text_string(&messages);
    LLVMDisposeMessage(text);
    LLVMContextDispose(LLVMGetModuleContext(module));
    return &last;
}

const struct outcome *run_passes(const pass_function *passes, const char *text)
{
    LLVMModuleRef module = parse(start(), text);

    apply(passes, module);
    return finish(module);
}

const struct outcome *run_passes_on_source(const pass_function *passes, const char *source,
                                           const char *option_text)
{
    LLVMModuleRef module = translate(start(), source, option_text);

    apply(passes, module);
    return finish(module);
}

const struct outcome *compile_with_debug_words(const char *source, const char *option_text, const char *words)
{
    LLVMModuleRef module = translate(start(), source, option_text);

    options.debug_words = words;
    last.ok = passes_run(module, &options, &arena, &last.program, NULL, &messages);
    return finish(module);
}

const struct outcome *compile(const char *source, const char *option_text)
{
    return compile_with_debug_words(source, option_text, NULL);
}

/* Declarations do not count. */
static unsigned occurrences(const char *text)
{
    unsigned count = 0;

    ck_assert_msg(last.ok, "%s", last.log);
    for (const char *at = last.text; (at = strstr(at, text)); at++) {
        const char *line = memrchr(last.text, '\n', at - last.text);

        count += !line || strncmp(line, "\ndeclare", strlen("\ndeclare")) != 0;
    }
    return count;
}

void expect_count(const char *text, unsigned count)
{
    ck_assert_msg(occurrences(text) == count, "'%s' is there %u times, not %u:\n%.3000s", text,
                  occurrences(text), count, last.text);
}

void expect_text(const char *text)
{
    ck_assert_msg(occurrences(text), "no '%s' in:\n%.3000s", text, last.text);
}

void expect_no_text(const char *text)
{
    expect_count(text, 0);
}

void expect_error(const char *text)
{
    ck_assert_msg(!last.ok && strstr(last.log, text), "no error '%s' in the log: %s", text, last.log);
}

/* Integers at the ends of their widths, and the special floats and doubles. */
static const uint64_t samples[] = {
    0,
    1,
    5,
    33,
    0x7f,
    0x800000,
    0x7f800000,
    0x7fc00001,
    0x80000000,
    0xff800001,
    0xffffffff,
    INT64_MAX,
    0x8000000000000000,
    0xfff0000000000000,
    UINT64_MAX,
    0x0123456789abcdef,
    0xfedcba9876543210,
};
enum { PAIR_COUNT = ARRAY_SIZE(samples) * ARRAY_SIZE(samples) };

/* Returns a copy of the module with a function `fold`, which passes the result for each pair to `sink`. */
static LLVMModuleRef fold_samples(LLVMModuleRef original)
{
    LLVMModuleRef module = LLVMCloneModule(original);
    LLVMContextRef llvm = LLVMGetModuleContext(module);
    LLVMTypeRef i64 = LLVMInt64TypeInContext(llvm),
                type = LLVMFunctionType(LLVMVoidTypeInContext(llvm), &i64, 1, 0);
    LLVMValueRef kernel = LLVMGetNamedFunction(module, "k"), sink = LLVMAddFunction(module, "sink", type);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(llvm);
    LLVMPassBuilderOptionsRef pass_options = LLVMCreatePassBuilderOptions();

    LLVMSetFunctionCallConv(kernel, LLVMCCallConv);
    add_attribute(kernel, LLVMAttributeFunctionIndex, "alwaysinline");
    LLVMPositionBuilderAtEnd(builder,
                             LLVMAppendBasicBlockInContext(llvm, LLVMAddFunction(module, "fold", type), ""));
    for (unsigned i = 0; i < PAIR_COUNT; i++) {
        LLVMValueRef pair[] = {LLVMConstInt(i64, samples[i / ARRAY_SIZE(samples)], false),
                               LLVMConstInt(i64, samples[i % ARRAY_SIZE(samples)], false)};
        LLVMValueRef result = LLVMBuildCall2(builder, LLVMGlobalGetValueType(kernel), kernel, pair, 2, "");

        LLVMBuildCall2(builder, type, sink, &result, 1, "");
    }
    LLVMBuildRetVoid(builder);
    ck_assert(
        !LLVMRunPasses(module, "always-inline,function(instsimplify,sroa,instsimplify)", NULL, pass_options));
    LLVMDisposePassBuilderOptions(pass_options);
    LLVMDisposeBuilder(builder);
    return module;
}

static LLVMValueRef first_result(LLVMModuleRef folded)
{
    return LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(LLVMGetNamedFunction(folded, "fold")));
}

void expect_same_values(const pass_function *passes, const char *body)
{
    LLVMContextRef llvm = start();
    LLVMModuleRef module = parse(
        llvm, arena_printf(&arena, "define spir_kernel i64 @k(i64 %%a, i64 %%b) {\n%s\nret i64 %%r }", body));
    LLVMValueRef before = first_result(fold_samples(module));
    unsigned compared = 0;

    apply(passes, module);
    ck_assert_msg(last.ok, "%s", text_string(&messages));

    LLVMValueRef after = first_result(fold_samples(module));
    for (unsigned i = 0; i < PAIR_COUNT; i++) {
        LLVMValueRef expected = LLVMIsAConstantInt(LLVMGetOperand(before, 0));

        ck_assert_msg(!expected || LLVMGetOperand(after, 0) == expected,
                      "wrong for %#" PRIx64 ", %#" PRIx64 ":\n%s", samples[i / ARRAY_SIZE(samples)],
                      samples[i % ARRAY_SIZE(samples)], body);
        compared += expected != NULL;
        before = LLVMGetNextInstruction(before);
        after = LLVMGetNextInstruction(after);
    }
    ck_assert_msg(compared >= ARRAY_SIZE(samples), "LLVM could not fold:\n%s", body);
    finish(module);
}

/* Every built-in that Clang declares for our features has a body, with no double in it unless the chip has
 * them. The list comes from Clang's opencl-c.h, and the calls go through our front end, so that they have the
 * symbols that real programs ask for. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "frontend/frontend.h"
#include "hw/features.h"
#include "libocl/link.h"
#include "utests/test.h"
#include "llvm/modules.h"

#define ENABLE(name, ...) ",+" #name
#define DEFINE(name, ...) " -D" #name
#define LIST_DECLARATIONS                                                                                   \
    "'" CLANG "' -cc1 -triple spir64 -xcl -ast-dump -U__SPIR__ -U__SPIR64__ '" CLANG_HEADERS "/opencl-c.h'" \
    " -cl-ext=-all" GEN_EXTENSIONS(ENABLE) GEN_C_FEATURES(ENABLE) GEN_EXTENSIONS(DEFINE)

#define CALLS_PER_PROGRAM 500

#define NO_DOUBLES " -cl-ext=-cl_khr_fp64,-__opencl_c_fp64 -Ucl_khr_fp64 -U__opencl_c_fp64"

static const struct version {
    const char *device, *options, *command;
} versions[] = {
    {"icl", "-w -cl-std=CL3.0", LIST_DECLARATIONS " -cl-std=CL3.0" GEN_C_FEATURES(DEFINE) NO_DOUBLES},
    {"skl", "-w -cl-std=CL1.2", LIST_DECLARATIONS " -cl-std=CL1.2"},
    {"skl", "-w -cl-std=CL3.0", LIST_DECLARATIONS " -cl-std=CL3.0" GEN_C_FEATURES(DEFINE)},
};

static bool is_lowered_later(LLVMValueRef function)
{
    return LLVMGetIntrinsicID(function) || strstr(symbol_of(function), "__gen_") ||
           strncmp(symbol_of(function), "__to_", strlen("__to_")) == 0;
}

/* The passes handle printf and the functions of pipes, queues and their events. The header declares some
 * block writes for read-only images by mistake. */
static bool is_exempt(const char *name, const char *types)
{
    return strcmp(name, "printf") == 0 || strstr(types, "clk_event_t") || strstr(types, "reserve_id_t") ||
           strcmp(name, "create_user_event") == 0 || strcmp(name, "get_default_queue") == 0 ||
           (strstr(name, "block_write") && strstr(types, "read_only"));
}

/* A line of the dump ends in: NAME 'RESULT (TYPE, TYPE)'. */
static bool add_caller(struct text *source, const char *line, unsigned number)
{
    char name[64], types[512];
    const char *end_of_name = strstr(line, " '");

    if (!strstr(line, "-FunctionDecl") || !end_of_name)
        return false;
    ck_assert_int_eq(sscanf(memrchr(line, ' ', end_of_name - line), " %63s '%*[^(](%511[^)]", name, types),
                     2);
    if (is_exempt(name, types))
        return false;

    unsigned count = 0;
    if (number == 0)
        text_printf(source, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    text_printf(source, "__attribute__((used)) void call%u(int unused", number);
    for (char *rest = strcmp(types, "void") == 0 ? NULL : types; rest; count++)
        text_printf(source, ", %s a%u", strsep(&rest, ","), count);
    text_printf(source, ") { %s(", name);
    for (unsigned i = 0; i < count; i++)
        text_printf(source, "%sa%u", i ? ", " : "", i);
    text_printf(source, "); }\n");
    return true;
}

static void expect_resolved(struct text *source, const struct version *version)
{
    struct arena arena = {0};
    struct text log = {0};
    struct build_options options = {0};
    struct cruller_request request = {.source = source->data,
                                      .source_size = source->length,
                                      .options = version->options,
                                      .device = version->device};
    LLVMContextRef context = LLVMContextCreate();

    ck_assert(build_options_parse(&options, &request, &arena, &log));
    struct cruller_result result = {0};
    LLVMModuleRef module = frontend_compile(context, &request, &options, &result, &arena, &log);

    free(result.inputs);
    ck_assert_msg(module && libocl_link(module, 0, &log), "%.3000s", text_string(&log));
    ck_assert_ptr_nonnull(LLVMGetNamedFunction(module, "call0"));
    foreach_function (function, module) {
        if (LLVMIsDeclaration(function) && !is_lowered_later(function))
            ck_abort_msg("%s is undefined", symbol_of(function));
    }
    if (!options.device->has_doubles) {
        char *text = LLVMPrintModuleToString(module);

        ck_assert_msg(!strstr(text, "double"), "%.300s", strstr(text, "double"));
        LLVMDisposeMessage(text);
    }
    LLVMContextDispose(context);
    text_free(&log);
    text_free(source);
    arena_free(&arena);
}

LOOP_TEST(every_declared_builtin_resolves, ARRAY_SIZE(versions))
{
    FILE *dump = popen(versions[_i].command, "r");
    struct text source = {0};
    char *line = NULL;
    size_t capacity;
    unsigned count = 0;

    ck_assert_ptr_nonnull(dump);
    while (getline(&line, &capacity, dump) > 0) {
        count += add_caller(&source, line, count % CALLS_PER_PROGRAM);
        if (source.length && count % CALLS_PER_PROGRAM == 0)
            expect_resolved(&source, &versions[_i]);
    }
    if (source.length)
        expect_resolved(&source, &versions[_i]);
    free(line);
    ck_assert_int_eq(pclose(dump), 0);
    ck_assert_uint_gt(count, 8000);
}

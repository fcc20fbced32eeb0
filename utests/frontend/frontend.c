#include "frontend/frontend.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hw/features.h"
#include "utests/test.h"

static struct text messages;
static const char *device;

/* The number of the program's functions that were emitted, or -1. */
static int compile_file(const char *name, const char *source, const char *option_text)
{
    struct cruller_request request = {.device = device,
                                      .file_name = name,
                                      .source = source,
                                      .source_size = strlen(source),
                                      .options = option_text};
    LLVMContextRef llvm = LLVMContextCreate();
    struct build_options options;
    struct arena arena = {0};
    int count = 0;

    text_free(&messages);
    ck_assert(build_options_parse(&options, &request, &arena, &messages));

    struct cruller_result result = {0};
    LLVMModuleRef module = frontend_compile(llvm, &request, &options, &result, &arena, &messages);

    free(result.inputs);
    for (LLVMValueRef f = module ? LLVMGetFirstFunction(module) : NULL; f; f = LLVMGetNextFunction(f))
        count += !LLVMIsDeclaration(f) && !strstr(LLVMGetValueName2(f, &(size_t){0}), "__clang");
    LLVMContextDispose(llvm);
    arena_free(&arena);
    return module ? count : -1;
}

static void expect_clean(const char *source, const char *options)
{
    compile_file(NULL, source, options);
    ck_assert_str_eq(text_string(&messages), "");
}

static void expect_message(const char *text)
{
    ck_assert_msg(strstr(text_string(&messages), text), "no '%s' in: %s", text, text_string(&messages));
}

TEST(errors_have_file_and_line)
{
    ck_assert_int_eq(compile_file("-my file.cl", "kernel void k()\n{\n    oops();\n}", NULL), -1);
    expect_message("-my file.cl:3:5: error: use of undeclared identifier 'oops'");
}

TEST(warnings_obey_their_options)
{
    const char *source = "#warning careful\nkernel void k() {}";

    ck_assert_int_eq(compile_file(NULL, source, NULL), 1);
    expect_message("<source>:1:2: warning: careful");
    ck_assert_int_eq(compile_file(NULL, source, "-Werror"), -1);
    expect_clean(source, "-w");
}

TEST(what_older_compilers_warn_of_is_an_error_only_on_request)
{
    const char *source = "kernel void k(global long *p) { const n = 1; *p = p + n; }";

    ck_assert_int_eq(compile_file(NULL, source, NULL), 1);
    ck_assert_int_eq(compile_file(NULL, source, "-Werror"), -1);
}

TEST(the_dialect_hides_no_other_error)
{
    ck_assert_int_eq(compile_file(NULL, "kernel void k(global int *p) { half h = ctz(*p);\n oops(); }", NULL),
                     -1);
    expect_message("<source>:2:2: error");
    expect_message("1 error generated");
}

TEST(only_reached_functions_are_emitted)
{
    ck_assert_int_eq(
        compile_file(NULL,
                     "int later(int); int unused(int x) { return x; } inline int a(int x) { return x; }"
                     "__attribute__((noinline)) int b(int x) { return x; } static int c(int x) { return x; }"
                     "kernel void k(global int *p) { *p = later(a(b(c(1)))); }"
                     "int later(int x) { return x; }",
                     NULL),
        5);
}

TEST(an_unused_function_is_still_checked)
{
    ck_assert_int_eq(compile_file(NULL, "int unused(void) { return oops; }", NULL), -1);
}

TEST(files_may_be_saved_in_any_common_way)
{
    expect_clean(
        "\xef\xbb\xbf// caf\xe9\r\n#define ONE \\\r\n 1\r\nkernel void k(global int *p) { *p = ONE; }", NULL);
    expect_clean("", NULL);
}

TEST(quoted_includes_are_found_beside_the_file)
{
    char folder[] = "/tmp/cruller test XXXXXX", header[64], name[64], option[64];

    ck_assert(mkdtemp(folder));
    snprintf(header, sizeof(header), "%s/k.h", folder);
    snprintf(name, sizeof(name), "%s/main.cl", folder);
    snprintf(option, sizeof(option), "-I \"%s\"", folder);

    FILE *file = fopen(header, "w");
    fputs("kernel void k() {}\n", file);
    fclose(file);

    int beside = compile_file(name, "#include \"k.h\"", NULL),
        by_option = compile_file(NULL, "#include <k.h>", option);
    unlink(header);
    rmdir(folder);
    ck_assert_int_eq(beside, 1);
    ck_assert_int_eq(by_option, 1);
}

#define REQUIRE(condition) "#if !(" condition ")\n#error " condition "\n#endif\n"
#define REQUIRE_DEFINED(name, ...) REQUIRE("defined " #name)

TEST(macros_describe_the_device)
{
    expect_clean(REQUIRE("__OPENCL_VERSION__ == 300 && __OPENCL_C_VERSION__ == 120")
                     REQUIRE("__IMAGE_SUPPORT__ && __ENDIAN_LITTLE__ && !defined __FAST_RELAXED_MATH__")
                         REQUIRE("!defined cl_khr_mipmap_image && !defined __SPIR__")
                             GEN_EXTENSIONS(REQUIRE_DEFINED),
                 NULL);
    expect_clean(REQUIRE("__OPENCL_C_VERSION__ == 300 && __FAST_RELAXED_MATH__")
                     REQUIRE("defined __opencl_c_pipes && !defined cl_khr_kernel_clock")
                         GEN_C_FEATURES(REQUIRE_DEFINED),
                 "-cl-std=CL3.0 -cl-fast-relaxed-math");
}

static const char *const versions[] = {
#define X(major, minor) "-cl-std=CL" #major "." #minor,
    GEN_C_VERSIONS(X)
#undef X
};

LOOP_TEST(each_version_compiles, ARRAY_SIZE(versions))
{
    expect_clean("kernel void k(global float *p) { p[get_global_id(0)] = sin(*p); }", versions[_i]);
}

TEST(debugging_pragmas_do_not_crash)
{
    ck_assert_int_eq(compile_file(NULL, "#pragma clang __debug parser_crash\nkernel void k() {}", NULL), 1);
}

TEST(intel_sub_group_functions_are_declared_when_needed)
{
    expect_clean("kernel void k(global int *p) { *p = intel_sub_group_shuffle(*p, 1); }", NULL);
    expect_clean("#define CALL(a, b) a##b\nkernel void k(global int *p) { *p = CALL(intel_sub, "
                 "_group_shuffle)(*p, 1); }",
                 NULL);
}

TEST(a_program_may_declare_or_define_intel_sub_group_functions_itself)
{
    expect_clean(
        "__attribute__((overloadable)) float intel_sub_group_shuffle(float, uint);"
        "__attribute__((overloadable)) long2 intel_sub_group_shuffle(long2 x, uint lane) {"
        "    return (long2)(intel_sub_group_shuffle(x.x, lane), intel_sub_group_shuffle(x.y, lane)); }"
        "uint intel_sub_group_block_read16(global uint *p) { return intel_sub_group_block_read8(p).s7; }"
        "kernel void k(global long2 *p, global float *q, global uint *r) {"
        "    *p = intel_sub_group_shuffle(*p, 1);"
        "    *q = intel_sub_group_shuffle(*q, intel_sub_group_block_read16(r)); }",
        NULL);
}

TEST(a_program_may_add_overloads_to_a_builtin)
{
    expect_clean("typedef struct { float2 v; } pair;"
                 "__attribute__((overloadable)) float dot(pair a, pair b) { return dot(a.v, b.v); }"
                 "__attribute__((overloadable)) float dot(float3 a, float3 b) { return a.x; }"
                 "kernel void k(global pair *p, global float4 *q) {"
                 "    q->x = dot(p[0], p[1]) + dot(q[0], q[1]) + dot(q->xyz, q->zyx); }",
                 NULL);
}

TEST(or_take_its_name)
{
    expect_clean("enum { step = 2 }; int rotate(float x) { return x; }"
                 "kernel void k(global int *p) { *p = min(*p, 1); int min = rotate(step); p[1] = min; }",
                 NULL);
}

TEST(a_chip_without_doubles_has_none_of_their_macros)
{
    device = "icl";
    expect_clean(
        REQUIRE(
            "!defined cl_khr_fp64 && !defined __opencl_c_fp64 && !defined FP_FAST_FMA") "kernel void "
                                                                                        "k(global int *p) { "
                                                                                        "*p = "
                                                                                        "intel_sub_group_"
                                                                                        "shuffle(*p, 1); }",
        "-cl-std=CL3.0");
    expect_clean("typedef char is_float[sizeof(1.5) == 4 ? 1 : -1];", "-w");
    ck_assert_int_eq(compile_file(NULL, "kernel void k(global double *p) { *p += 1; }", NULL), -1);
    expect_message("requires cl_khr_fp64");
}

TEST(the_special_floats_are_constants)
{
    expect_clean("constant float specials[] = {NAN, INFINITY, HUGE_VALF, MAXFLOAT};", NULL);
}

TEST(each_offered_extension_may_be_enabled)
{
#define PRAGMA(name, ...) "#pragma OPENCL EXTENSION " #name " : enable\n"
    expect_clean(GEN_EXTENSIONS(PRAGMA), "-cl-std=CL3.0");
    compile_file(NULL, "#pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable", NULL);
    expect_message("cl_khr_gl_msaa_sharing");
}

TEST(a_flood_of_warnings_is_cut_short_but_hides_no_error)
{
    compile_file(NULL,
                 "#define TEN(x) x x x x x x x x x x\n"
                 "kernel void k(int a) { TEN(TEN(TEN(a == 1; a == 2;))) a == 3; oops(); }",
                 NULL);
    expect_message("undeclared identifier 'oops'");
    expect_message("2001 warnings and 1 error generated");

    unsigned shown = 0;
    for (const char *rest = text_string(&messages); (rest = strstr(rest, "warning: ")); rest++)
        shown++;
    ck_assert_uint_eq(shown, 1000);
}

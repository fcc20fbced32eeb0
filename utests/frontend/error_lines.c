/* Each error that is found after Clang's own checks names a line of the source, and shows no LLVM IR. */
#include <cruller/compiler.h>
#include <string.h>

#include "support/util.h"
#include "utests/test.h"

#define KERNEL "kernel void k(global int *p) {"

/* The fault is on line 2 of each. */
static const struct {
    const char *options, *source, *words;
} wrong[] = {
    /* clang-format off */
    {"", "int lost(int);" KERNEL "\n *p = lost(*p);\n }", "undefined function 'lost'"},
    {"", "\nextern constant int lost;\n" KERNEL "*p = lost; }", "undefined variable 'lost'"},
    {"", "int f(int n) {\n return n < 2 ? n : f(n - 1) + f(n - 2);\n }" KERNEL "*p = f(*p); }", "recursion: f -> f"},
    {"", "int f(int n, int d) {\n return n ? f(n - 1, d + 1) / d : 1;\n }" KERNEL "*p = f(*p, 1); }", "recursion"},
    {"", "void f(void) {\n __asm__(\"nop\");\n }" KERNEL "f(); }", "inline assembly"},
    {"", KERNEL "\n *p = *p * 2.5L;\n }", "long double"},
    {"", KERNEL "\n *p = __builtin_readcyclecounter();\n }", "readcyclecounter"},
    {"", KERNEL "\n __sync_fetch_and_add((global char *)p, 1);\n }", "32 or 64 bits"},
    {"", KERNEL "\n __sync_fetch_and_nand(p, 1);\n }", "this atomic operation"},
    {"", KERNEL "\n volatile int *a = (int *)(size_t)__builtin_alloca(*p);\n a[*p] = 1; }", "size is not a constant"},
    {"", "kernel void k(global float4 *p, image2d_t a, image2d_t b) {\n *p = read_imagef(p->x > 0 ? a : b, (int2)0);\n }",
     "chosen at run time"},
    {"", "kernel void k(global float4 *p, image2d_t a) { const int bits = CLK_FILTER_NEAREST;\n"
         "*p = read_imagef(a, bits, p->xy);\n }", "neither an argument nor a literal"},
    {"", "\nconstant char huge[1L << 31] = {0};\n" KERNEL "*p = huge[*p + p[1]] + (size_t)huge; }", "variables take more"},
    {"", "int sine(int) __asm__(\"_Z3sinf\");" KERNEL "\n *p = sine(*p);\n }", "'sin(float)' is declared with the wrong"},
    {"", "\n__attribute__((intel_reqd_sub_group_size(4))) " KERNEL "\n }", "8, 16 or 32"},
    {"", "\n" KERNEL "\n volatile local int a[20000]; a[*p] = 1; }", "bytes of local variables"},
    {"", "\n" KERNEL "\n volatile int a[200000]; a[*p] = 1; }", "bytes of private memory"},
    {"-g", "int lost(int);" KERNEL "\n *p = lost(*p);\n }", "undefined function"},
    /* clang-format on */
};

static struct cruller_request request_for(const char *source, const char *options)
{
    return (struct cruller_request){
        .file_name = "k.cl", .source = source, .source_size = strlen(source), .options = options};
}

static void expect_failure(const struct cruller_request *request, const char *words)
{
    struct cruller_result result;

    ck_assert_int_eq(cruller_compile(request, &result), CRULLER_BAD_PROGRAM);

    const char *error = strstr(result.log, "k.cl:2: error: ");
    ck_assert_msg(error && strstr(error, words) && !strchr(error, '%'), "the log is: %s", result.log);
    cruller_result_free(&result);
}

LOOP_TEST(of_a_build, ARRAY_SIZE(wrong))
{
    struct cruller_request request = request_for(wrong[_i].source, wrong[_i].options);

    expect_failure(&request, wrong[_i].words);
}

/* Links `copies` of the source's object, unless that cannot be made. */
static void expect_failure_in_steps(const char *source, const char *options, size_t copies, const char *words)
{
    struct cruller_request request = request_for(source, options);
    struct cruller_result object;

    request.emit = CRULLER_EMIT_OBJECT;
    if (cruller_compile(&request, &object) == CRULLER_OK) {
        struct cruller_file file = {NULL, object.output, object.output_size};

        expect_failure(
            &(struct cruller_request){.objects = (struct cruller_file[]){file, file}, .object_count = copies},
            words);
    } else {
        expect_failure(&request, words);
    }
    cruller_result_free(&object);
}

LOOP_TEST(of_a_compilation_and_a_link, ARRAY_SIZE(wrong))
{
    expect_failure_in_steps(wrong[_i].source, wrong[_i].options, 1, wrong[_i].words);
}

TEST(of_two_definitions)
{
    expect_failure_in_steps("\nint f(void) { return 1; }", NULL, 2, "'f': symbol multiply defined");
    expect_failure_in_steps("\nconstant int v = 1;", NULL, 2, "'v': symbol multiply defined");
}

TEST(in_an_included_file)
{
    static const char header[] = "int lost(int); int f(int x) {\n return lost(x);\n }";
    struct cruller_request request = request_for("#include <k.cl>\n" KERNEL "*p = f(*p); }", NULL);

    request.file_name = "main.cl";
    request.headers = &(struct cruller_file){"k.cl", header, strlen(header)};
    request.header_count = 1;
    expect_failure(&request, "undefined function");
}

TEST(llvm_without_lines_names_the_function_and_the_construct)
{
    struct cruller_request request =
        request_for("define spir_kernel void @k(ptr addrspace(1) %p) { %x = load i256, ptr addrspace(1) %p\n"
                    "%y = sdiv i256 7, %x\n store i256 %y, ptr addrspace(1) %p\n ret void }",
                    "-x spir");
    struct cruller_result result;

    ck_assert_int_eq(cruller_compile(&request, &result), CRULLER_BAD_PROGRAM);
    ck_assert_msg(strstr(result.log, "in kernel 'k'") &&
                      strstr(result.log, "division, of type 256-bit integer"),
                  "the log is: %s", result.log);
    cruller_result_free(&result);
}

TEST(llvm_with_lines_names_them)
{
    struct cruller_request request = request_for(
        "declare void @lost()\n define spir_kernel void @k() !dbg !3 { call void @lost(), !dbg !4\n ret void "
        "}\n"
        "!llvm.dbg.cu = !{!0} !llvm.module.flags = !{!2}\n"
        "!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)\n"
        "!1 = !DIFile(filename: \"k.cl\", directory: \"\") !2 = !{i32 2, !\"Debug Info Version\", i32 3}\n"
        "!3 = distinct !DISubprogram(name: \"k\", file: !1, line: 1, spFlags: DISPFlagDefinition, unit: !0)\n"
        "!4 = !DILocation(line: 2, scope: !3)",
        "-x spir");

    expect_failure(&request, "undefined function 'lost'");
}

#include <sched.h>
#include <stdio.h>

#include "utests/cli/cruller.h"

#ifdef __SANITIZE_ADDRESS__
#define CAP_MEMORY "" /* It reserves terabytes. */
#else
#define CAP_MEMORY "ulimit -v 1000000; "
#endif

TEST(the_default_output_is_a_binary_that_disasm_prints_as_emit_does)
{
    SUCCEEDS(CRULLER " compile " KERNEL("saxpy") " && " CRULLER " disasm saxpy.bin >listing");
    SUCCEEDS(CRULLER " compile --emit=asm " KERNEL("saxpy") " | cmp - listing");

    const char *listing = SUCCEEDS("cat listing");
    ck_assert_contains(listing, "// kernel saxpy(float* y, float* x, float a)");
    ck_assert_contains(listing, "EOT");
}

TEST(statistics_have_a_row_for_each_kernel)
{
    write_text_file("two.cl", "kernel void first(void) {} kernel void second(global int *p) { *p = 1; }");

    const char *table = SUCCEEDS(CRULLER " compile --stats -d 0x1912 -o two.bin two.cl | tr -s ' 0-9' ' '");
    ck_assert_str_eq(
        table, "kernel width instructions registers live spills fills scratch local\nfirst \nsecond \n");
    ck_assert_str_eq(SUCCEEDS(CRULLER " disasm -k second two.bin | grep -c '// kernel'"), "1\n");
}

TEST(the_middle_stages_are_text)
{
    SUCCEEDS(CRULLER " compile --emit=llvm " KERNEL("saxpy") " | grep 'define.*@saxpy'");
    SUCCEEDS(CRULLER " compile --emit=ir -o stage " KERNEL("saxpy") " && grep saxpy stage");
}

TEST(build_options_reach_the_compiler_in_any_position)
{
    SUCCEEDS("mkdir 'my headers' src; echo '#define A 1' >'my headers/a.h'; echo '#define B 2' >src/b.h");
    write_text_file("src/k.cl",
                    "#include <a.h>\n#include \"b.h\"\n"
                    "#if A + B + C + D != 10 || __OPENCL_C_VERSION__ != 300\n#error wrong\n#endif\n");
    SUCCEEDS(CRULLER " compile -I 'my headers' -D 'C=1 + 2' src/k.cl -DD=4 -cl-std=CL3.0 -Werror -o out");
}

TEST(a_file_as_windows_saves_it_gives_the_same_binary)
{
    write_text_file("a.cl", "// cafe\nkernel void f(global int *p)\n{ *p = \\\n1; }\n");
    write_text_file("b c.cl",
                    "\xef\xbb\xbf// caf\xe9\r\nkernel void f(global int *p)\r\n{ *p = \\\r\n1; }\r\n");
    SUCCEEDS(CRULLER " compile a.cl && " CRULLER " compile 'b c.cl' && cmp a.bin 'b c.bin'");
    SUCCEEDS(CRULLER " compile -o - - <a.cl | cmp - a.bin");
}

TEST(a_source_or_a_header_in_utf16_is_named_as_such)
{
    write_text_file("k.cl", "#include \"wide.cl\"\n");
    SUCCEEDS("echo 'kernel void k(void) {}' | iconv -t UTF-16 >wide.cl");
    assert_fails(1, "UTF-16", CRULLER " compile wide.cl");
    assert_fails(1, "UTF-16", CRULLER " compile k.cl");
}

TEST(a_file_without_kernels_is_an_empty_program)
{
    write_text_file("empty.cl", "");
    ck_assert_str_eq(SUCCEEDS(CRULLER " compile empty.cl && " CRULLER " disasm empty.bin"), "");
}

static const struct {
    const char *source, *complaints[2];
} wrong_programs[] = {
    {"kernel void f(void)\n{ x = 1; }", {"k.cl:2:3: error", "undeclared identifier 'x'"}},
    {"__attribute__((overloadable)) int lost(float4);"
     "int middle(float x) { return lost((float4)x); }"
     "kernel void f(global int *p) { *p = middle(*p); }",
     {"lost(float", "middle"}},
    {"int odd(int n); int even(int n) { return n ? odd(n - 1) / n : 1; } int odd(int n) { return n ? even(n "
     "- 1) "
     ": 0; }"
     "kernel void f(global int *p) { *p = even(*p); }",
     {"recurs", "even -> odd -> even"}},
};

LOOP_TEST(a_wrong_program_is_explained_and_leaves_the_output_alone, ARRAY_SIZE(wrong_programs))
{
    write_text_file("k.cl", wrong_programs[_i].source);
    write_text_file("old", "as it was");
    assert_fails(1, wrong_programs[_i].complaints[0], CRULLER " compile k.cl");
    assert_fails(1, wrong_programs[_i].complaints[1], CRULLER " compile -o old k.cl");
    ck_assert_str_eq(SUCCEEDS("ls -A | grep -v '^.out\\|^.err'; cat old"), "k.cl\nold\nas it was");
}

TEST(a_failed_write_leaves_the_output_alone)
{
    write_text_file("old", "as it was");
    assert_fails(1, "cannot write 'old'",
                 "trap '' XFSZ; ulimit -f 1; " CRULLER " compile --emit=llvm -o old " KERNEL("mandelbrot"));
    ck_assert_str_eq(SUCCEEDS("ls -A | grep -c cruller; cat old"), "0\nas it was");
    assert_fails(1, "No space left", CRULLER " compile -o /dev/full " KERNEL("saxpy"));
}

TEST(an_output_that_is_a_link_is_written_through)
{
    SUCCEEDS("touch real; chmod 640 real; ln -s real link; " CRULLER " compile -o link " KERNEL("saxpy"));
    ck_assert_str_eq(SUCCEEDS("test -L link && test -s real && stat -c %%a real"), "640\n");
}

static const struct {
    const char *arguments;
    int status;
    const char *complaint;
} wrong_calls[] = {
    {"", 2, "Usage: cruller"},
    {"bake", 2, "unknown command 'bake'"},
    {"compile", 2, "give one source file"},
    {"compile k.cl k.cl", 2, "give one source file"},
    {"compile k.cl -o", 2, "'-o' needs a value"},
    {"compile k.cl -D", 2, "'-D' needs a value"},
    {"compile k.cl --fast", 2, "unknown option '--fast'"},
    {"compile k.cl -cl-no-such-thing", 2, "-cl-no-such-thing"},
    {"compile k.cl --emit=spirv", 2, "not 'spirv'"},
    {"compile k.cl -d vega", 2, "unknown device 'vega'"},
    {"compile absent.cl", 1, "cannot read 'absent.cl': No such file"},
    {"compile . -o out", 1, "Is a directory"},
    {"compile k.cl -o ./k.cl", 1, "would replace the source"},
    {"compile k.cl -o absent/out", 1, "cannot write 'absent/out'"},
    {"compile /bin/sh", 1, "not OpenCL C"},
    {"disasm k.cl", 1, "--emit=asm"},
    {"disasm /bin/sh", 1, "not a Cruller program binary"},
};

LOOP_TEST(a_wrong_call_names_its_cause, ARRAY_SIZE(wrong_calls))
{
    write_text_file("k.cl", "kernel void f(void) {}");
    assert_fails(wrong_calls[_i].status, wrong_calls[_i].complaint, CRULLER " %s", wrong_calls[_i].arguments);
}

TEST(every_command_has_help)
{
    SUCCEEDS(
        "for name in $(" CRULLER " --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do " CRULLER
        " $name --help | grep \"^Usage: cruller $name\" || exit; done | grep -c Usage | grep -v '^[0-4]$'");
}

TEST(statistics_can_be_json)
{
    write_text_file("k.ll", "define spir_kernel void @\"a\\22b\"() { ret void }");
    ck_assert_contains(SUCCEEDS(CRULLER " compile --stats=json k.ll | tr -d ' \t\n'"),
                       "[{\"kernel\":\"a\\\"b\",\"width\":");
}

TEST(the_steps_that_are_timed_can_be_printed)
{
    const char *times = SUCCEEDS(CRULLER " compile --time " KERNEL("saxpy") " 2>&1");

    ck_assert_contains(times, "  llvm.scalarize ");
    ck_assert_contains(times, "  ir.split_wide ");
    ck_assert_contains(SUCCEEDS(CRULLER " compile --print-after=clang.parse " KERNEL("saxpy")), "alloca");
    ck_assert_contains(SUCCEEDS(CRULLER " compile --print-after=llvm.scalarize " KERNEL("saxpy")),
                       "getelementptr");
    ck_assert_contains(SUCCEEDS(CRULLER " compile --print-after=ir.split_wide " KERNEL("saxpy")),
                       "function saxpy");
    assert_fails(2, "no step 'fuse'", CRULLER " compile --print-after=fuse " KERNEL("saxpy"));
}

TEST(the_graph_shows_where_lanes_part)
{
    write_text_file("k.cl", "kernel void k(global int *p) { while (p[get_global_id(0)]) p++; *p = 1; }");

    const char *graph = SUCCEEDS(CRULLER " compile --emit=cfg k.cl");
    ck_assert_contains(graph, "digraph {\n    label=\"k\"");
    ck_assert_contains(graph, "b2 -> b2 [color=red]");
}

TEST(a_dependency_file_names_what_was_included)
{
    SUCCEEDS("mkdir 'a b'; touch 'a b/$#.h' unused.h; echo '#include <$#.h>' >k.cl");
    ck_assert_str_eq(SUCCEEDS(CRULLER " compile -MD -I. '-Ia b' k.cl && cat k.bin.d"),
                     "k.bin: k.cl \\\n  a\\ b/$$\\#.h\na\\ b/$$\\#.h:\n");
    SUCCEEDS(CRULLER " compile -MD -MF rule '-Ia b' k.cl && cmp rule k.bin.d");
}

TEST(cmake_embeds_kernels_and_follows_their_headers)
{
    write_text_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(user C)\n"
                                      "find_package(Cruller REQUIRED)\nadd_executable(user user.c)\n"
                                      "cruller_embed(user k.cl DEVICE kbl OPTIONS -DA=1)\n");
    write_text_file("user.c", "#include <stdio.h>\n#include \"k_cl.h\"\n"
                              "int main(void) { return !fwrite(k_cl, k_cl_size, 1, stdout); }\n");
    write_text_file("k.cl", "#include \"name.h\"\nkernel void NAME(global int *p) { *p = A; }\n");
    write_text_file("name.h", "#define NAME first\n");
    SUCCEEDS("'" CMAKE_COMMAND "' -B out -G Ninja '-DCMAKE_PREFIX_PATH=" BINARY_DIR "' && ninja -C out");
    write_text_file("name.h", "#define NAME second\n");
    ck_assert_contains(SUCCEEDS("ninja -C out && out/user | " CRULLER " disasm -"),
                       "kernel second(int* p)\n// kbl");
}

TEST(an_endless_source_is_refused_within_a_cap_on_memory)
{
    assert_fails(1, "limit of 64 MiB", CAP_MEMORY CRULLER " compile -o out /dev/zero");
    write_text_file("k.cl", "#include \"huge.h\"\n");
    assert_fails(1, "File too large", "truncate -s 1T huge.h; " CAP_MEMORY CRULLER " compile k.cl");
}

TEST(the_bytes_do_not_depend_on_the_threads)
{
    write_text_file(
        "k.cl",
        "#define K(n) kernel void k##n(global float *p) { for (int i = n; i < *p; i++) p[i] = sin(p[n]); }\n"
        "K(1) K(2) K(3) K(4) K(5) K(6) K(7) K(8) K(9)\n");
    SUCCEEDS(CRULLER " compile k.cl && taskset -c %d " CRULLER " compile -o - k.cl | cmp - k.bin",
             sched_getcpu());
}

#define TEN_TIMES \
    "#define TEN(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7) X(n##8) X(n##9)\n"

TEST(a_kernel_that_spills_says_where)
{
    write_text_file("k.cl", TEN_TIMES "#define MAKE(n) float16 v##n = a = a.s123456789abcdef0 * a + "
                                      "n;\n#define USE(n) a = a.s123456789abcdef0 * v##n + a;\n"
                                      "kernel void k(global float16 *p) { float16 a = p[get_global_id(0)];\n"
                                      "    TEN(MAKE, 1) TEN(MAKE, 2) TEN(USE, 1) TEN(USE, 2)\n"
                                      "    p[get_global_id(0)] = a; }\n");
    ck_assert_contains(SUCCEEDS(CRULLER " compile -g k.cl 2>&1"), "k.cl:5: note: kernel 'k' spills ");
    ck_assert_contains(SUCCEEDS(CRULLER " compile k.cl 2>&1"), "-g shows where");
    ck_assert_str_eq(SUCCEEDS(CRULLER " compile -w k.cl 2>&1"), "");
}

TEST(lines_appear_between_instructions_that_they_do_not_change)
{
    SUCCEEDS("for k in mandelbrot matmul blur; do cp '" SOURCE_DIR "/kernels/'$k.cl k.cl;" CRULLER
             " compile --emit=asm k.cl >plain;" CRULLER
             " compile --emit=asm -g k.cl | grep -v '^// k.cl:' | cmp - plain || exit; done");

    write_text_file("k.h", "float root(float x)\r\n{\r\n\treturn native_sqrt(x);\r\n}\r\n");
    write_text_file("k.cl", "#include \"k.h\"\nkernel void k(global float *p) {\n    *p = root(*p);\n}\n");
    ck_assert_contains(
        SUCCEEDS(CRULLER " compile -g k.cl && rm k.cl k.h && " CRULLER " disasm k.bin | grep -B1 math.sq"),
        "// k.h:3  return native_sqrt(x);\n");
}

/* The short loop runs a tenth as often, in the same instructions. */
TEST(a_profiled_kernel_prints_the_times_of_its_loops)
{
    unsigned whole, first, second;

    write_text_file("k.cl", "kernel void k(global float *p, int n) { float a = p[get_global_id(0)];\n"
                            "    for (int i = 0; i < n; i++) a = a * a + 0.25f;\n"
                            "    for (int i = 0; i < 10 * n; i++) a = a * a + 0.125f;\n"
                            "    p[get_global_id(0)] = a; }\n");

    const char *table = SUCCEEDS(CRULLER " sim --timing -- " CRULLER
                                         " run -cruller-profile --global 256 --local 64 k.cl p=0 n=400");
    ck_assert_msg(sscanf(table, "%u clocks: kernel k %u clocks: loop at k.cl:2 %u clocks: loop at k.cl:3",
                         &whole, &first, &second) == 3,
                  "%s", table);
    ck_assert_msg(second > 8 * first && second < 12 * first && whole > first + second, "%s", table);
}

TEST(statistics_tell_how_many_registers_are_live)
{
    write_text_file("k.cl",
                    "kernel __attribute__((intel_reqd_sub_group_size(16))) void k(global float *p, int n) {\n"
                    "    float a[N];\n"
                    "    _Pragma(\"unroll\") for (int i = 0; i < N; i++) a[i] = get_global_id(0) + i;\n"
                    "    while (n--)\n"
                    "        _Pragma(\"unroll\") for (int i = 0; i < N; i++) a[i] *= a[(i + 1) % N];\n"
                    "    p[get_global_id(0)] = a[0];\n"
                    "}\n");

    /* A float takes two registers. */
    SUCCEEDS(CRULLER " compile --stats=json -DN=20 k.cl | jq -e '.[0].live | . >= 40 and . < 64'");
    SUCCEEDS(CRULLER " compile --stats=json -DN=80 k.cl | jq -e '.[0] | .live >= 160 and .spills > 0'");
}

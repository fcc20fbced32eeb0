/* Each build happens in a process of its own, which tells whether it had to load the compiler. */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program/compiler_library.h"
#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

enum { COMPILED = 0x80 };

static const char plain[] = "kernel void f(global int *out) { *out = N; }";
static const char including[] = "#include \"n.h\"\nkernel void f(global int *out) { *out = N; }";

static pid_t start_build(const char *source, const char *options)
{
    enter_scratch_folder();
    setenv("CRULLER_CACHE_DIR", "the cache/inner", true);
    setenv("CRULLER_SELFTEST", "off", true);
    unsetenv("CRULLER_DEBUG");
    setenv("ASAN_OPTIONS", "detect_leaks=0", true); /* For the system's tools. */

    pid_t child = fork();
    if (child == 0) {
        int result;

        GPU_RUN(gpu_kernel(source, options), GPU_RANGE(1), GPU_OUT(result));
        _exit(result | (dlopen(COMPILER_LIBRARY_NAME, RTLD_LAZY | RTLD_NOLOAD) ? COMPILED : 0));
    }
    return child;
}

static int finish_build(pid_t child)
{
    int status;

    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status));
    return WEXITSTATUS(status);
}

#define assert_build(source, options, expected) \
    ck_assert_int_eq(finish_build(start_build(source, options)), expected)

TEST(a_hit_does_not_load_the_compiler)
{
    assert_build(plain, "-DN=5", 5 | COMPILED);
    assert_build(plain, "-DN=5", 5);
    assert_build(plain, "-DN=6", 6 | COMPILED);
    assert_build(plain, "-DN=5", 5);
}

TEST(a_changed_or_newly_found_header_is_a_miss)
{
    shell("mkdir first second; echo '#define N 5' >second/n.h");
    assert_build(including, "-I first -I second", 5 | COMPILED);
    assert_build(including, "-I first -I second", 5);
    write_text_file("second/n.h", "#define N 6\n");
    assert_build(including, "-I first -I second", 6 | COMPILED);
    write_text_file("first/n.h", "#define N 7\n");
    assert_build(including, "-I first -I second", 7 | COMPILED);
}

TEST(a_program_that_knows_the_time_is_not_kept)
{
    for (int i = 0; i < 2; i++)
        assert_build(plain, "-DN=sizeof(__TIME__)", 9 | COMPILED);
}

LOOP_TEST(a_damaged_entry_is_a_miss_and_is_replaced, 3)
{
    const char *const damage[] = {"truncate -s 0 \"$f\"", "truncate -s -9 \"$f\"", "printf x 1<>\"$f\""};

    assert_build(plain, "-DN=5", 5 | COMPILED);
    ck_assert_int_eq(shell("for f in the*/inner/cruller-entry-*; do %s; done", damage[_i]).status, 0);
    assert_build(plain, "-DN=5", 5 | COMPILED);
    assert_build(plain, "-DN=5", 5);
}

TEST(processes_share_the_cache)
{
    pid_t children[4];

    for (size_t i = 0; i < ARRAY_SIZE(children); i++)
        children[i] = start_build(plain, i % 2 ? "-DN=5" : "-DN=6");
    for (size_t i = 0; i < ARRAY_SIZE(children); i++)
        ck_assert_int_eq(finish_build(children[i]) & ~COMPILED, i % 2 ? 5 : 6);
    assert_build(plain, "-DN=5", 5);
}

/* Three of these programs fit in the cache, and making room for a fourth leaves one. */
TEST(the_cache_stays_within_its_limit_and_keeps_what_was_used_last)
{
    const char *large = "constant char table[300000] = {N};"
                        "kernel void f(global int *out) { *out = table[get_global_id(0)]; }";

    setenv("CRULLER_CACHE_MIB", "1", true);
    assert_build(large, "-DN=5", 5 | COMPILED);
    assert_build(large, "-DN=6", 6 | COMPILED);
    assert_build(large, "-DN=7", 7 | COMPILED);
    shell("touch -d yesterday the*/inner/*; echo mine >'the cache/inner/notes'");
    assert_build(large, "-DN=5", 5);
    assert_build(large, "-DN=8", 8 | COMPILED);
    ck_assert_int_le(atoi(shell("cat the*/inner/* | wc -c").out), 1 << 20);
    assert_build(large, "-DN=5", 5);
    assert_build(large, "-DN=6", 6 | COMPILED);
    ck_assert_str_eq(shell("cat the*/inner/notes").out, "mine\n");
}

TEST(a_cache_that_is_off_or_unusable_only_costs_time)
{
    setenv("CRULLER_CACHE_MIB", "0", true);
    assert_build(plain, "-DN=5", 5 | COMPILED);
    ck_assert_str_eq(shell("ls").out, "");

    unsetenv("CRULLER_CACHE_MIB");
    write_text_file("the cache", "a file in the way");
    assert_build(plain, "-DN=5", 5 | COMPILED);
}

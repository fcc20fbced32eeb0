#include "frontend/options.h"

#include "utests/test.h"

static struct arena arena;
static struct text messages;
static struct build_options options;

static bool parse(struct cruller_request request)
{
    arena_free(&arena);
    text_free(&messages);
    return build_options_parse(&options, &request, &arena, &messages);
}

/* `expected` has a | after each argument. */
static void expect_for_clang(const char *expected)
{
    const char *joined = "";

    vec_foreach (argument, &options.clang_arguments)
        joined = arena_printf(&arena, "%s%s|", joined, *argument);
    ck_assert_str_eq(joined, expected);
}

static const struct {
    const char *text, *for_clang;
} accepted[] = {
    {NULL, ""},
    {" \t\r\n", ""},
    {"-DA -D B=2\n-I dir -UC", "-D|A|-D|B=2|-I|dir|-U|C|"},
    {"-I \"my kernels\" -Iother\\ dir", "-I|my kernels|-I|other dir|"},
    {"-DTEXT=\\\"hi\\n\\\" -DLETTER='a'", "-D|TEXT=\"hi\\n\"|-D|LETTER='a'|"},
    {"-g -cl-opt-disable -cl-kernel-arg-info -Werror", "-U__OPTIMIZE__|-Werror|"},
    {"-DA='1 + 2' -D 'B(x, y)=x' -I'a b' -DC='1+2'", "-D|A=1 + 2|-D|B(x, y)=x|-I|a b|-D|C='1+2'|"},
    {"-I/o'brien -I/o'neil' -DA='\\\\' -DB=' ' -DC='\"'",
     "-I|/o'brien|-I|/o'neil'|-D|A='\\\\'|-D|B=' '|-D|C='\"'|"},
    {"-I \"\" -w", "-w|"},
    {"-cl-intel-greater-than-4GB-buffer-required -cl-intel-no-prera-scheduling -cl-intel-256-GRF-per-thread "
     "-cl-intel-enable-auto-large-GRF-mode -cl-intel-gtpin-rera -cl-intel-debug-info -gline-tables-only "
     "-ze-opt-large-register-file -cl-match-sincospi -triple spir64 -x cl",
     ""},
    {"-s -DA -igc_opts 'A=1, B=2' -cl-intel-num-thread-per-eu 4 -cl-intel-large-grf-kernel k -Xfinalizer -w",
     ""},
    {"-I -load", "-I|-load|"},
};

LOOP_TEST(words_are_split_and_passed_on, ARRAY_SIZE(accepted))
{
    ck_assert(parse((struct cruller_request){.options = accepted[_i].text}));
    expect_for_clang(accepted[_i].for_clang);
}

static const struct {
    const char *text, *complaint;
} refused[] = {
    {"-load plugin.so", "unknown build option '-load'"},
    {"-create-library", "'-create-library'"},
    {"-o out", "'-o'"},
    {"@file", "'@file'"},
    {"-cl-std=CL9.9", "'-cl-std=CL9.9'"},
    {"-cl-intel-", "'-cl-intel-'"},
    {"-triple spir", "only 'spir64'"},
    {"-s", "'-s' needs a value"},
    {"-w -D", "'-D' needs a value"},
    {"-I \"open", "quote is not closed"},
};

LOOP_TEST(others_are_refused_by_name, ARRAY_SIZE(refused))
{
    ck_assert(!parse((struct cruller_request){.options = refused[_i].text}));
    ck_assert_ptr_nonnull(strstr(text_string(&messages), refused[_i].complaint));
}

TEST(separate_arguments_stay_whole)
{
    const char *arguments[] = {"-I", "a b\\", "-DS=\"x\"", "-DA='", "-DB='"};

    ck_assert(parse((struct cruller_request){.options = "-w", .arguments = arguments, .argument_count = 5}));
    expect_for_clang("-w|-I|a b\\|-D|S=\"x\"|-D|A='|-D|B='|");
}

TEST(math_options_are_recorded)
{
    ck_assert(parse((struct cruller_request){.options = "-cl-mad-enable"}));
    ck_assert(!options.math && options.c_version == 120);
    ck_assert(parse(
        (struct cruller_request){.options = "-cl-fast-relaxed-math -cl-denorms-are-zero -cl-std=CL3.0"}));
    ck_assert(options.math == (MATH_RELAXED | MATH_FINITE | MATH_FLUSH_DENORMALS) &&
              options.c_version == 300);
}

TEST(the_linker_has_options_of_its_own_and_takes_the_compilers)
{
    ck_assert(parse(
        (struct cruller_request){.options = "-create-library -cl-denorms-are-zero", .object_count = 1}));
    ck_assert(parse((struct cruller_request){.options = "-DA -I . -cl-std=CL2.0 -w", .object_count = 1}));
    ck_assert(!parse((struct cruller_request){.options = "-load", .object_count = 1}));
    ck_assert_ptr_nonnull(strstr(text_string(&messages), "unknown link option '-load'"));
}

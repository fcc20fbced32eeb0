/* CRULLER_DEBUG=skip=llvm.NAME, for each row of the pipeline. */
#include "utests/passes/harness.h"

enum necessity { REQUIRED, OPTIONAL };

#define ROW(pass, scope, necessity) {"skip=llvm." #pass, necessity},
#define NO_ROW(...)

static const struct {
    const char *word;
    enum necessity necessity;
} rows[] = {LLVM_PASSES(ROW, NO_ROW)};

/* Each optional pass that changes code has work here. */
static const char source[] =
    "int sign_of(int x) { int mode = 0; switch (mode) { case 1: return -sign_of(-x); } return x > 0; }\n"
    "kernel void k(global uint *p, global float *f, uint n) {\n"
    "    uint table[] = {3, 1, 4, 1, 5, 9};\n"
    "    p[0] = (ulong)table[n] / n;\n"
    "    p[1] = get_global_offset(0) + sign_of(n);\n"
    "    local struct { uint a[8]; } cells[20];\n"
    "    cells[get_local_id(0)].a[0] = n;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    p[2] = cells[n].a[0];\n"
    "    for (uint i = 0; i < n; i++) f[i] *= f[n];\n"
    "}";
static const char options[] = "-g -cl-fast-relaxed-math -cl-replace-global-offsets-by-zero";

static bool leaves_no_trace(const char *word)
{
    return strcmp(word, "skip=llvm.check_legal") == 0;
}

static const char *code_and_log(struct arena *arena, const struct outcome *outcome)
{
    return arena_printf(arena, "%s%s", outcome->text, outcome->log);
}

TEST(each_optional_pass_can_be_left_out)
{
    struct arena arena = {0};
    const char *with_all = code_and_log(&arena, compile(source, options));

    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        if (rows[i].necessity != OPTIONAL)
            continue;

        const struct outcome *outcome = compile_with_debug_words(source, options, rows[i].word);
        ck_assert_msg(outcome->ok, "%s: %s", rows[i].word, outcome->log);

        bool is_same = strcmp(code_and_log(&arena, outcome), with_all) == 0;
        ck_assert_msg(is_same == leaves_no_trace(rows[i].word), "%s", rows[i].word);
    }
    arena_free(&arena);
}

TEST(without_check_legal_nothing_is_named)
{
    static const char illegal[] = "kernel void k() { __asm__(\"nop\"); }";

    ck_assert(!compile(illegal, NULL)->ok);
    ck_assert(compile_with_debug_words(illegal, NULL, "validate,skip=ir.fuse,skip=llvm.check_legal")->ok);
}

TEST(each_required_one_is_refused)
{
    for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
        if (rows[i].necessity != REQUIRED)
            continue;

        compile_with_debug_words("", NULL, rows[i].word);
        expect_error("is required, and cannot be skipped");
        expect_error(rows[i].word + strlen("skip="));
    }
}

TEST(a_part_of_a_name_is_no_name)
{
    compile_with_debug_words("", NULL, "skip=llvm.mark_finite,skip=llvm.mark");
    expect_error("there is no pass 'llvm.mark'");
    compile_with_debug_words("", NULL, "skip=llvm.");
    expect_error("there is no pass 'llvm.'");
}

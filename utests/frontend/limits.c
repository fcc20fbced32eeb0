/* Programs past the limits, through the library, from a thread with a small stack, under caps on memory and
 * time. */
#include <cruller/compiler.h>
#include <pthread.h>
#include <sys/resource.h>

#include "support/text.h"
#include "utests/scratch.h"

#define KERNEL "kernel void k(global int *p, int a) {"
#define TWICE "#define D(x) x x\n"

static const struct program {
    const char *start, *opening, *middle, *closing, *end; /* The second and the fourth are repeated. */
    unsigned count;        /* @ stands for the number of the repetition, from 1, and ` for one less. */
    const char *complaint; /* NULL if it compiles. */
} programs[] = {
    {KERNEL "*p = ", "(", "a", ")", "; }", 1000, NULL},
    {KERNEL "*p = ", "(", "a", ")", "; }", 100000, "bracket nesting level exceeded maximum of 1024"},
    {KERNEL "*p = ", "~", "a", "", "; }", 2000, NULL},
    {KERNEL "*p = ", "~", "a", "", "; }", 100000, "nested too deeply"},
    {KERNEL, "if (a); else ", "*p = 1", "", "; }", 2000, NULL},
    {KERNEL, "if (1); else ", "*p = 1", "", "; }", 100000, "nested too deeply"},
    {KERNEL "*p = ", "a ^ ", "a", "", "; }", 65000, NULL},
    {KERNEL "*p = ", "a ^ ", "a", "", "; }", 1000000, "limit of 131,072 tokens"},
    {KERNEL, "a++, ", "a++", "", "; }", 1000000, "limit of 131,072 tokens"},
    {"constant char t[][1] = {", "{1},", "};", "", KERNEL "*p = t[a][0]; }", 40000, NULL},
    {"#if ", "(", "1", ")", "\n#endif", 30000, NULL},
    {"#if ", "(\\\r\n", "1", ")", "\n#endif", 1000000, "limit of 64 KiB"},
    {"#if __INCLUDE_LEVEL__ < 99\n", "#include <self>\n", "#endif", "", "", 2, "limit of 65,536 times"},
    {TWICE KERNEL, "D(", "a++;", ")", "}", 100, "macros expand to more"},
    {TWICE "#if ", "D(", "+1", ")", "\n#endif", 100, "macros expand to more"},
    {"#define P(x) x##x\n#define Q(x) P(x)\nint ", "Q(", "a", ")", ";", 100, "macros expand to more"},
    {"", "                                                                ", " ", "", "", 1 << 20,
     "limit of 64 MiB"},
    {KERNEL "local int t[16384]; t[a] = 1; barrier(1); *p = t[*p]; }", "", "", "", "", 0, NULL},
    {KERNEL "local int t[16385]; t[a] = 1; barrier(1); *p = t[*p]; }", "", "", "", "", 0,
     "the limit is 65536"},
    {KERNEL "int t[60000]; t[a] = 1; *p = t[*p]; }", "", "", "", "", 0, NULL},
    {KERNEL "int t[1 << 20]; t[a] = 1; *p = t[*p]; }", "", "", "", "", 0, "bytes of private memory"},
    {KERNEL "int t[1L << 40]; t[a] = 1; *p = t[*p]; }", "", "", "", "", 0, "variables take more than"},
    {KERNEL "local int t[1L << 40]; t[a] = 1; barrier(1); *p = t[*p]; }", "", "", "", "", 0,
     "variables take more than"},
    {"constant char t[1L << 31] = {1};" KERNEL "*p = t[a]; }", "", "", "", "", 0, "variables take more than"},
    {"struct s0 { int a; };", "struct s@ { struct s` a; };",
     "kernel void k(struct s1000 s, global struct s1000 *p) { *p = s; }", "", "", 1000, NULL},
    {"struct s0 { int a; };", "struct s@ { struct s` a[1]; };", "", "", "", 100000, "limit of 1,024"},
    {"struct s0 {};", "struct s@ { struct s` a, b; };", "kernel void k(struct s60 s) {}", "", "", 60,
     "limit of 1,048,576 members"},

    /* A function that takes an image is always inlined. */
    {"int f0(int a, image2d_t m) { return a * a + 1; }",
     "int f@(int a, image2d_t m) { return f`(f`(a, m), m); }",
     "kernel void k(global int *p, image2d_t m) { *p = f100(*p, m); }", "", "", 100,
     "more than 4194304 instructions"},
    {KERNEL, "_Pragma(\"unroll 100\") for (int i@ = 0; i@ < a; i@++)", "*p = *p * a + 1;", "", "}", 5, NULL},
#ifndef __SANITIZE_ADDRESS__
    {"constant int t[] = {[1 << 30] = 1};", "", "", "", "", 0, "out of memory"},
#endif
};

static void repeat(struct text *source, const char *text, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        for (const char *rest = text; *rest;) {
            size_t length = strcspn(rest, "@`");

            text_append(source, rest, length);
            rest += length;
            if (*rest)
                text_printf(source, "%u", i + (*rest++ == '@'));
        }
    }
}

static void *compile(void *data)
{
    const struct program *program = data;
    struct text source = {0};
    struct cruller_result result;

    repeat(&source, program->start, 1);
    repeat(&source, program->opening, program->count);
    repeat(&source, program->middle, 1);
    repeat(&source, program->closing, program->count);
    repeat(&source, program->end, 1);

    struct cruller_file self = {"self", source.data, source.length};
    struct cruller_request request = {.source = source.data,
                                      .source_size = source.length,
                                      .headers = &self,
                                      .header_count = 1,
                                      .options = "-w"};
    ck_assert_int_eq(cruller_compile(&request, &result),
                     program->complaint ? CRULLER_BAD_PROGRAM : CRULLER_OK);
    if (program->complaint)
        ck_assert_contains(result.log, program->complaint);
    cruller_result_free(&result);
    text_free(&source);
    return NULL;
}

LOOP_TEST(a_program_compiles_or_is_told_its_limit, ARRAY_SIZE(programs))
{
    pthread_attr_t small;
    pthread_t thread;

#ifndef __SANITIZE_ADDRESS__ /* It reserves terabytes. */
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){3UL << 29, RLIM_INFINITY}), 0);
    ck_assert_int_eq(setrlimit(RLIMIT_CPU, &(struct rlimit){20, RLIM_INFINITY}), 0);
#endif
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 64 << 10);
    pthread_setattr_default_np(&small);
    ck_assert_int_eq(pthread_create(&thread, NULL, compile, (void *)&programs[_i]), 0);
    pthread_join(thread, NULL);
}

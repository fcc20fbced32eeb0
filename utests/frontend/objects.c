/* Through the compiler's public interface. */
#include <cruller/compiler.h>
#include <pthread.h>
#include <string.h>

#include "support/util.h"
#include "utests/test.h"

static struct cruller_result results[8];
static size_t result_count;

static const struct cruller_result *submit(struct cruller_request request, enum cruller_status expected)
{
    if (result_count == ARRAY_SIZE(results))
        while (result_count)
            cruller_result_free(&results[--result_count]);

    struct cruller_result *result = &results[result_count++];
    request.source_size = request.source ? strlen(request.source) : 0;
    ck_assert_msg(cruller_compile(&request, result) == expected, "%s", result->log);
    return result;
}

static struct cruller_file output_of(struct cruller_request request)
{
    request.emit = CRULLER_EMIT_OBJECT;

    const struct cruller_result *result = submit(request, CRULLER_OK);
    return (struct cruller_file){NULL, result->output, result->output_size};
}

static struct cruller_file object(const char *source, const char *options)
{
    return output_of((struct cruller_request){.source = source, .options = options});
}

static const struct cruller_result *link_two(struct cruller_file a, struct cruller_file b,
                                             enum cruller_status expected)
{
    const struct cruller_file objects[] = {a, b};

    return submit((struct cruller_request){.objects = objects, .object_count = 2, .emit = CRULLER_EMIT_LLVM},
                  expected);
}

#define CALLER "int f(void); extern constant int n; kernel void k(global int *p) { *p = f() + n; }"

TEST(objects_and_libraries_link)
{
    const struct cruller_file members[] = {
        object("static int g(void) { return 40; } int f(void) { return g(); }", NULL),
        object("static int g(void) { return 0; } constant int n = 2;", NULL)};
    struct cruller_file library = output_of(
        (struct cruller_request){.objects = members, .object_count = 2, .options = "-create-library"});

    ck_assert_ptr_nonnull(
        strstr(link_two(object(CALLER, NULL), library, CRULLER_OK)->output, "store i32 42"));
}

TEST(an_inline_function_serves_other_objects_too)
{
#define INLINE_F "inline int f(void) { return 40; }"
    struct cruller_file helper = object(INLINE_F "constant int n = 2;", NULL);

    ck_assert_ptr_nonnull(strstr(link_two(object(CALLER, NULL), helper, CRULLER_OK)->output, "store i32 42"));
    link_two(object(INLINE_F "kernel void k(global int *p) { *p = f(); }", NULL), helper, CRULLER_OK);
}

TEST(a_linked_program_has_lines_only_on_request)
{
    struct cruller_file helper = object("int f(void) { return 1; } constant int n = 2;", NULL);

    ck_assert_ptr_null(strstr(link_two(object(CALLER, NULL), helper, CRULLER_OK)->output, "!dbg"));
    ck_assert_ptr_nonnull(strstr(link_two(object(CALLER, "-g"), helper, CRULLER_OK)->output, "!dbg"));
}

TEST(missing_and_double_definitions_are_named)
{
    struct cruller_file caller = object(CALLER, NULL);

    ck_assert_ptr_nonnull(
        strstr(link_two(caller, object("", NULL), CRULLER_BAD_PROGRAM)->log, "undefined function 'f'"));
    ck_assert_ptr_nonnull(
        strstr(link_two(caller, caller, CRULLER_BAD_PROGRAM)->log, "'k': symbol multiply defined"));
}

TEST(what_is_not_an_object_is_refused)
{
    struct cruller_file text = {"notes.txt", "not bitcode!", 12};

    ck_assert_ptr_nonnull(strstr(link_two(object("", NULL), text, CRULLER_BAD_PROGRAM)->log,
                                 "cannot read object 2, notes.txt"));
}

TEST(one_object_can_demand_correct_rounding)
{
    const char *divide = "kernel void k(global float *p) { p[0] /= p[1]; }";
    const char *plain = link_two(object("", NULL), object(divide, NULL), CRULLER_OK)->output;
    const char *rounded =
        link_two(object("", NULL), object(divide, "-cl-fp32-correctly-rounded-divide-sqrt"), CRULLER_OK)
            ->output;

    ck_assert_ptr_nonnull(strstr(plain, "fdiv float"));
    ck_assert_ptr_null(strstr(rounded, "fdiv float"));
}

TEST(headers_come_from_the_request)
{
    const struct cruller_file headers[] = {
        {"sub/a.h", "#include \"../b.h\"", 17}, {"b.h", "#define B 1", 11}, {"b.h", "#error", 6}};

    submit((struct cruller_request){.source = "#include <sub/a.h>\n#include \"b.h\"\nconstant int b = B;",
                                    .headers = headers,
                                    .header_count = 3},
           CRULLER_OK);
}

static const struct cruller_file *find_input(const struct cruller_result *result, const char *name)
{
    for (size_t i = 0; i < result->input_count; i++)
        if (strcmp(result->inputs[i].name, name) == 0)
            return &result->inputs[i];
    return NULL;
}

TEST(inputs_list_what_was_read_and_what_was_missing)
{
    const struct cruller_result *result =
        submit((struct cruller_request){.source = "#include <included.h>",
                                        .arguments = (const char *[]){"-I" SOURCE_DIR "/support",
                                                                      "-I" SOURCE_DIR "/utests/frontend"},
                                        .argument_count = 2},
               CRULLER_OK);
    const struct cruller_file *found = find_input(result, SOURCE_DIR "/utests/frontend/included.h");

    ck_assert_uint_eq(result->input_count, 2);
    ck_assert(memmem(found->data, found->size, "INCLUDED", strlen("INCLUDED")));
    ck_assert_ptr_null(find_input(result, SOURCE_DIR "/support/included.h")->data);
}

TEST(a_program_without_includes_has_no_inputs)
{
    ck_assert_uint_eq(
        submit((struct cruller_request){.source = "kernel void k() {}"}, CRULLER_OK)->input_count, 0);
}

static void *compile_long_sum(void *unused)
{
    enum { TERMS = 20000 };
    static char source[2 * TERMS + 100];
    char *end = stpcpy(source, "kernel void k(global int *p, int a) { *p = a");

    for (int i = 0; i < TERMS; i++)
        end = stpcpy(end, "^a");
    stpcpy(end, "; }");
    object(source, NULL);
    return unused;
}

TEST(the_caller_needs_little_stack)
{
    pthread_attr_t attributes;
    pthread_t thread;

    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 64 << 10);
    ck_assert_int_eq(pthread_create(&thread, &attributes, compile_long_sum, NULL), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

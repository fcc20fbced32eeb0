/* cruller_specialise's answers, and structures of other sizes than the library's. */
#include <cruller/compiler.h>
#include <stdlib.h>

#include "program/binary.h"
#include "utests/test.h"

static const char source[] = "constant int table[] = {1, 2, 3}; kernel void other(void) {}"
                             "kernel void f(global int *out, int n) { *out = table[*out / n]; }";
static const struct cruller_guard n_is_5 = {CRULLER_GUARD_VALUE, .index = 1, .size = 4, .value = 5};
static struct cruller_result built;

static struct cruller_variant_request request_for_f(void)
{
    ck_assert_int_eq(
        cruller_compile(&(struct cruller_request){.source = source, .source_size = strlen(source)}, &built),
        CRULLER_OK);
    return (struct cruller_variant_request){.binary = built.output,
                                            .binary_size = built.output_size,
                                            .kernel = "f",
                                            .guards = &n_is_5,
                                            .guard_count = 1};
}

static const struct cruller_program *describe(const struct cruller_result *result)
{
    const struct cruller_program *program;

    ck_assert_int_eq(cruller_describe(result->output, result->output_size, &program, NULL), CRULLER_OK);
    return program;
}

static void expect_refusal(const struct cruller_variant_request *request, enum cruller_status status,
                           const char *reason)
{
    struct cruller_result result;

    ck_assert_int_eq(cruller_specialise(request, &result), status);
    ck_assert_msg(!result.output && strstr(result.log, reason), "%s", result.log);
    cruller_result_free(&result);
}

TEST(each_new_variant_comes_first_in_the_whole_program)
{
    struct cruller_variant_request request = request_for_f();
    struct cruller_result once, twice;

    ck_assert_int_eq(cruller_specialise(&request, &once), CRULLER_OK);
    request.binary = once.output;
    request.binary_size = once.output_size;
    request.guards = &(struct cruller_guard){.kind = CRULLER_GUARD_ROWS};
    ck_assert_int_eq(cruller_specialise(&request, &twice), CRULLER_OK);

    const struct cruller_program *before = describe(&built), *after = describe(&twice);
    const struct cruller_kernel *f = &after->kernels[1];
    ck_assert(after->kernel_count == 2 && after->data_size == before->data_size && f->variant_count == 2);
    ck_assert_mem_eq(f->code, before->kernels[1].code, f->code_size);
    ck_assert(f->variants[0].guards->kind == CRULLER_GUARD_ROWS && f->variants[1].guards->value == 5);
    cruller_program_free(before);
    cruller_program_free(after);
    cruller_result_free(&once);
    cruller_result_free(&twice);
}

TEST(a_variant_alone_has_nothing_else)
{
    struct cruller_variant_request request = request_for_f();
    struct cruller_result result;

    request.wants_variant_alone = true;
    ck_assert_int_eq(cruller_specialise(&request, &result), CRULLER_OK);

    const struct cruller_program *program = describe(&result);
    ck_assert(program->kind == CRULLER_PROGRAM_VARIANT && program->kernel_count == 1 && !program->data_size);
    ck_assert(!program->kernels->code_size && !program->kernels->ir_size &&
              program->kernels->variants->code.code_size);
    cruller_program_free(program);
    cruller_result_free(&result);
}

TEST(a_wrong_request_is_explained)
{
    const struct cruller_variant_request right = request_for_f();
    struct cruller_variant_request wrong = right;

    wrong.kernel = "g";
    expect_refusal(&wrong, CRULLER_BAD_OPTIONS, "no kernel 'g'");
    wrong = right;
    wrong.guards = &(struct cruller_guard){CRULLER_GUARD_VALUE, .index = 0, .size = 4};
    expect_refusal(&wrong, CRULLER_BAD_OPTIONS, "guard 0 has an index");
    wrong.guards = &(struct cruller_guard){.kind = CRULLER_GUARD_KIND_COUNT};
    expect_refusal(&wrong, CRULLER_BAD_OPTIONS, "unknown kind");
    wrong = right;
    wrong.binary_size--;
    expect_refusal(&wrong, CRULLER_BAD_PROGRAM, "damaged");
}

TEST(ir_of_another_version_leaves_the_binary_readable)
{
    struct cruller_variant_request request = request_for_f();
    const struct cruller_program *program = describe(&built);
    struct cruller_result changed = {0};

    *(uint8_t *)program->kernels[1].ir = 99;
    request.binary = changed.output = program_write(program, &changed.output_size);
    request.binary_size = changed.output_size;
    expect_refusal(&request, CRULLER_BAD_PROGRAM, "the stored IR has version 99");
    cruller_program_free(describe(&changed));
    cruller_program_free(program);
    cruller_result_free(&changed);
}

TEST(an_earlier_caller_has_shorter_structures)
{
    struct cruller_request request = {
        .source = source, .source_size = strlen(source), .print_after = "no such step"};
    struct cruller_result result = {.step_count = 77};
    size_t result_size = offsetof(struct cruller_result, steps);

    ck_assert_int_eq(
        cruller_compile_sized(&request, offsetof(struct cruller_request, wants_steps), &result, result_size),
        CRULLER_OK);
    ck_assert_ptr_nonnull(result.output);
    cruller_result_free_sized(&result, result_size);
    ck_assert_uint_eq(result.step_count, 77);
}

TEST(a_later_caller_may_leave_new_members_at_their_defaults)
{
    struct {
        struct cruller_request known;
        size_t added;
    } request = {.known = {.source = source, .source_size = strlen(source)}};
    struct {
        struct cruller_result known;
        size_t added;
    } result = {.added = 1};

    ck_assert_int_eq(cruller_compile_sized(&request.known, sizeof(request), &result.known, sizeof(result)),
                     CRULLER_OK);
    ck_assert_uint_eq(result.added, 0);
    cruller_result_free(&result.known);

    request.added = 1;
    ck_assert_int_eq(cruller_compile_sized(&request.known, sizeof(request), &result.known, sizeof(result)),
                     CRULLER_BAD_OPTIONS);
    ck_assert_ptr_nonnull(strstr(result.known.log, "later version"));
    cruller_result_free(&result.known);
}

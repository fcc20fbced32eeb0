/* A build keeps its own variant only if the back end can make it, and it pays. The back end's answer is
 * replaced. */
#include "backend/kernel.h"
#include "compiler/kernel.h"
#include "utests/ir/expect.h"

static const struct {
    enum kernel_outcome outcome;
    float slowdown;
    bool builds, is_kept;
} answers[] = {
    {KERNEL_DONE, 1, true, true},
    {KERNEL_DONE, 100, true, false},
    {KERNEL_DOES_NOT_FIT, 1, true, false},
    {KERNEL_FAULTY, 1, false, false},
};
static int answer;

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker's names. */
__typeof__(compile_code) __real_compile_code, __wrap_compile_code;

enum kernel_outcome __wrap_compile_code(struct ir_unit *unit, const struct debug_options *debug,
                                        bool may_spill, float *clocks, struct text *log)
{
    enum kernel_outcome outcome = __real_compile_code(unit, debug, may_spill, clocks, log);

    if (!unit->has_distinct_buffers)
        return outcome;
    if (answers[answer].outcome != KERNEL_DONE)
        log_error(log, "it failed");
    *clocks *= answers[answer].slowdown;
    return answers[answer].outcome;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming) */

LOOP_TEST(only_a_fault_in_a_variant_fails_the_build, ARRAY_SIZE(answers))
{
    struct kernel_job job = {
        .unit = parse_unit(VALUES "store %i, %x space=6 bytes=4; %t = load.tuple %i space=5 bytes=4;"
                                  "%r = extract.32 %t; store %y, %r space=6 bytes=4; return")};

    answer = _i;
    ck_assert_int_eq(compile_translated_kernel(&job, &(struct kernel_target){.device = job.unit->device}),
                     answers[_i].builds);
    ck_assert_uint_eq(job.unit->kernel->variant_count, answers[_i].is_kept);
    ck_assert_str_eq(text_string(&job.log), answers[_i].builds ? "" : "error: it failed\n");
    kernel_job_free(&job);
}

/* Variants that are added to a kernel while other threads launch it. */
#include <pthread.h>

#include "program/record_format.h"
#include "runtime/program/module.h"
#include "utests/runtime/helpers.h"
#include "utests/scratch.h"

enum { THREADS = 4, VALUES = 5, ITEMS = 16 };

static const char source[] = "global uint launches;"
                             "kernel void f(global uint *out, uint d) {"
                             "    uint rest = get_global_id(0) * 1000, quotient = 0;"
                             "    for (uint k = 0; k < d; k++) quotient += (rest + k) / d;"
                             "    out[get_global_id(0)] = quotient / d;"
                             "    if (!get_global_id(0)) out[get_global_size(0)] = atomic_inc(&launches); }";

static cl_program build_with(const char *setting)
{
    enter_scratch_folder();
    setenv(RECORD_VARIABLE, ".", true);
    setenv("CRULLER_VARIANTS", setting, true);
    setenv("CRULLER_CACHE_DIR", "cache", true);
    setenv("CRULLER_SELFTEST", "off", true);
    return gpu_build(source, "-cl-std=CL3.0");
}

struct launcher {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffer;
    cl_uint first_divisor, wrong_count, earlier_launches;
};

static void launch(struct launcher *l, cl_uint divisor)
{
    cl_uint out[ITEMS + 1] = {0};
    cl_int status = clSetKernelArg(l->kernel, 0, sizeof(cl_mem), &l->buffer);

    status |= clSetKernelArg(l->kernel, 1, sizeof(divisor), &divisor);
    status |= clEnqueueNDRangeKernel(l->queue, l->kernel, 1, NULL, AT(ITEMS), NULL, NO_EVENTS);
    status |= clEnqueueReadBuffer(l->queue, l->buffer, CL_TRUE, 0, sizeof(out), out, NO_EVENTS);
    for (cl_uint i = 0; i < ITEMS; i++)
        l->wrong_count += status || out[i] != i * 1000 / divisor;
    l->earlier_launches = out[ITEMS];
}

static struct launcher new_launcher(cl_program program, cl_uint first_divisor)
{
    return (struct launcher){gpu_queue(0), gpu_kernel_of(program, "f"),
                             gpu_buffer(NULL, (ITEMS + 1) * sizeof(cl_uint)), .first_divisor = first_divisor};
}

static void *launch_each_value_twice(void *data)
{
    struct launcher *l = data;

    for (cl_uint i = 0; i < 2 * VALUES; i++)
        launch(l, l->first_divisor + i % VALUES);
    return NULL;
}

/* How many different codes have run with this variant number. */
static int count_codes(int number)
{
    return atoi(
        shell("awk '$1 == \"code\" && $6 == %d { print $3 }' " RECORD_LOG_NAME " | sort -u | wc -l", number)
            .out);
}

TEST(threads_add_variants_to_one_kernel_and_none_is_lost)
{
    cl_program program = build_with("always");
    struct launcher launchers[THREADS];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        launchers[i] = new_launcher(program, 1 + i * VALUES);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_each_value_twice, &launchers[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(launchers[i].wrong_count, 0);
    }

    /* Any kernel object finds any thread's variant, and all of them share the program's variables. */
    for (cl_uint divisor = 1; divisor <= THREADS * VALUES; divisor++)
        launch(launchers, divisor);
    ck_assert_uint_eq(launchers->wrong_count, 0);
    ck_assert_uint_eq(launchers->earlier_launches, 3 * THREADS * VALUES - 1);
    ck_assert_int_eq(count_codes(1), THREADS * VALUES);
    ck_assert_int_eq(count_codes(0), 0);
}

TEST(past_the_limit_the_general_code_runs)
{
    struct launcher launcher = new_launcher(build_with("always"), 1);

    for (cl_uint divisor = 1; divisor <= MAX_ADDED_VARIANTS + 2; divisor++)
        launch(&launcher, divisor);
    ck_assert_uint_eq(launcher.wrong_count, 0);
    ck_assert_int_eq(count_codes(1), MAX_ADDED_VARIANTS);
    ck_assert_int_eq(count_codes(0), 1);
}

static atomic_bool is_done;

static void *launch_until_a_variant_runs(void *data)
{
    struct launcher *l = data;

    while (!is_done)
        launch(l, l->first_divisor);
    return NULL;
}

TEST(the_background_thread_publishes_while_threads_launch)
{
    cl_program program = build_with("on");
    struct launcher launchers[THREADS];
    pthread_t threads[THREADS];

    for (int i = 0; i < THREADS; i++)
        launchers[i] = new_launcher(program, 7);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_until_a_variant_runs, &launchers[i]), 0);
    while (!count_codes(1))
        continue;
    is_done = true;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(launchers[i].wrong_count, 0);
    }
    ck_assert_int_eq(count_codes(1), 1);
}

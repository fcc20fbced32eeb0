#include "bench/calibration/bare.h"
#include "utests/test.h"

enum { REPEATS = 100, ALL_THREADS = 168, EUS = 24 };

#define F(nr) bare_vector(nr, GEN_F)
#define D(nr) bare_vector(nr, GEN_D)

/* What REPEATS more of the instructions cost, once the start is paid for. */
#define CLOCKS(threads, ...)                                                \
    ({                                                                      \
        const struct gen_inst body[] = {__VA_ARGS__};                       \
        bare_clocks(body, ARRAY_SIZE(body), (size_t)2 * REPEATS, threads) - \
            bare_clocks(body, ARRAY_SIZE(body), REPEATS, threads);          \
    })

static struct gen_inst binary(enum gen_opcode op, struct gen_operand dst, struct gen_operand a,
                              struct gen_operand b)
{
    return (struct gen_inst){.op = op, .exec_size = 16, .dst = dst, .src = {a, b}};
}

static struct gen_inst add(unsigned dst, unsigned src)
{
    return binary(GEN_ADD, F(dst), F(src), F(src));
}

static struct gen_inst square_root(unsigned dst, unsigned src)
{
    return (struct gen_inst){
        .op = GEN_MATH, .math = GEN_MATH_SQRT, .exec_size = 16, .dst = F(dst), .src = {F(src)}};
}

TEST(a_launch_takes_the_same_time_again)
{
    ck_assert_uint_eq(CLOCKS(500, add(10, 12), square_root(12, 10)),
                      CLOCKS(500, add(10, 12), square_root(12, 10)));
}

TEST(a_chain_waits_for_each_result)
{
    ck_assert_uint_gt(CLOCKS(1, add(10, 14), add(12, 10), add(14, 12)),
                      CLOCKS(1, add(10, 20), add(12, 20), add(14, 20)));
}

TEST(other_threads_hide_that_wait)
{
    uint64_t chained = CLOCKS(ALL_THREADS, add(10, 14), add(12, 10), add(14, 12));
    uint64_t independent = CLOCKS(ALL_THREADS, add(10, 20), add(12, 20), add(14, 20));

    ck_assert_double_eq_tol(chained, independent, 0.1 * independent);
}

TEST(a_full_chip_does_eight_operations_a_clock_on_each_eu)
{
    double operations = 16.0 * REPEATS * ALL_THREADS;

    ck_assert_double_eq_tol(2 * operations / CLOCKS(ALL_THREADS, add(10, 20), add(12, 20)), 8 * EUS, 2);
    ck_assert_double_eq_tol(operations / CLOCKS(ALL_THREADS, square_root(10, 20)), 2 * EUS, 1);
    ck_assert_double_eq_tol(operations / CLOCKS(ALL_THREADS, binary(GEN_MUL, D(10), D(20), D(22))), 4 * EUS,
                            5);
}

TEST(the_first_fpu_works_beside_the_math_unit)
{
    uint64_t alone = CLOCKS(ALL_THREADS, square_root(10, 20));

    ck_assert_uint_lt(CLOCKS(ALL_THREADS, square_root(10, 20), add(12, 20)), alone + alone / 10);
}

TEST(sources_in_one_bank_cost_more)
{
    uint64_t apart = CLOCKS(ALL_THREADS, bare_mad(10, F(10), F(20), F(23)));
    uint64_t scalar = CLOCKS(ALL_THREADS, bare_mad(10, F(10), F(20), bare_scalar(24, GEN_F)));

    ck_assert_uint_gt(scalar, apart);
    ck_assert_uint_gt(CLOCKS(ALL_THREADS, bare_mad(10, F(10), F(20), F(24))), scalar);
    ck_assert_uint_eq(CLOCKS(ALL_THREADS, bare_mad(10, F(10), F(20), F(20))), apart);
}

TEST(a_flag_comes_later_than_a_register)
{
    struct gen_inst compare = binary(GEN_CMP, F(10), F(12), F(20)),
                    select = binary(GEN_SEL, F(12), F(10), F(20));

    compare.cond = GEN_COND_LT;
    select.cond = GEN_COND_LT;
    uint64_t by_register = CLOCKS(1, compare, select);

    select.cond = GEN_COND_NONE;
    select.pred = GEN_PRED_NORMAL;
    ck_assert_uint_gt(CLOCKS(1, compare, select), by_register);
}

TEST(threads_beyond_a_full_chip_wait_their_turn)
{
    uint64_t one_wave = CLOCKS(ALL_THREADS, add(10, 20));

    ck_assert_double_eq_tol(CLOCKS(4 * ALL_THREADS, add(10, 20)), 4 * one_wave, 0.2 * one_wave);
}

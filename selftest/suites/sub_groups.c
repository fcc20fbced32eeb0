/* What the lanes of a hardware thread do together: shuffles, votes, reductions and block transfers. */
#include "selftest/suites/spaces.h"

/* X(name, OpenCL C, the lane whose x the result is) */
#define MOVES(X)                                                                             \
    X(broadcast, "sub_group_broadcast(x, 3)", 3)                                             \
    X(uniform_shuffle, "sub_group_broadcast(x, uniform)", 5)                                 \
    X(shuffle, "sub_group_shuffle(x, (lane * 3 + uniform) % WIDTH)", (lane * 3 + 5) % width) \
    X(shuffle_xor, "sub_group_shuffle_xor(x, 1)", lane ^ 1)                                  \
    X(shuffle_down, "intel_sub_group_shuffle_down(x, x, 2u)", (lane + 2) % width)

/* X(name, OpenCL C, the result from `votes`, which has a bit for each lane whose x is odd) */
#define VOTES(X)                                                                               \
    X(ballot, "sub_group_ballot(x & 1).x", votes)                                              \
    X(any, "sub_group_any(x & 1 && lane < 1) != 0", votes & 1)                                 \
    X(all, "sub_group_all(x & 1 || lane > 0) != 0", votes & 1)                                 \
    X(count, "sub_group_ballot_bit_count(sub_group_ballot(x & 1))", __builtin_popcount(votes)) \
    X(lowest, "sub_group_ballot_find_lsb(sub_group_ballot(x & 1 || lane == 7))",               \
      __builtin_ctz(votes | 1 << 7))

#define UNUSED __attribute__((unused))
#define X(name, spelling, result)                                                                   \
    static unsigned host_##name(unsigned lane UNUSED, unsigned width UNUSED, uint32_t votes UNUSED) \
    {                                                                                               \
        return result;                                                                              \
    }
MOVES(X)
VOTES(X)
#undef X

#define X(name, spelling, result) {#name, spelling, host_##name},
static const struct exchange {
    const char *name, *spelling;
    unsigned (*result)(unsigned lane, unsigned width, uint32_t votes);
} moves[] = {MOVES(X)}, votes[] = {VOTES(X)};
#undef X

static const struct combiner {
    const char *name;
    enum operation on_integers, on_reals; /* OPERATION_COUNT for none. */
} combiners[] = {
    {"add", OP_ADD, OP_ADD},          {"mul", OP_MUL, OP_MUL},          {"min", OP_MIN, OP_FMIN},
    {"max", OP_MAX, OP_FMAX},         {"and", OP_AND, OPERATION_COUNT}, {"or", OP_OR, OPERATION_COUNT},
    {"xor", OP_XOR, OPERATION_COUNT},
};

static cl_kernel lane_kernel(const struct type *type, unsigned width, const char *body)
{
    return build_kernel(
        "typedef %s T;\nenum { ITEMS = %d, WIDTH = %u };\n"
        "__attribute__((intel_reqd_sub_group_size(WIDTH)))\n"
        "kernel void test(global T *out, global T *in)\n{\n"
        "    uint id = get_global_id(0), lane = get_sub_group_local_id(), uniform = get_num_groups(0) * 5;\n"
        "    T x = in[id];\n%s}\n",
        type->name, ITEMS, width, body);
}

static void test_exchange(const struct exchange *exchange, const struct type *type, unsigned width,
                          bool is_vote)
{
    struct array *in = random_array(type, ITEMS), *out = random_array(type, ITEMS);

    RUN(lane_kernel(type, width, arena_printf(&case_arena, "    out[id] = %s;\n", exchange->spelling)),
        buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++) {
        unsigned first = id - id % width;
        uint32_t odd_lanes = 0;

        for (unsigned lane = 0; lane < width; lane++)
            odd_lanes |= (uint32_t)(element(in, first + lane).bits & 1) << lane;

        unsigned result = exchange->result(id % width, width, odd_lanes);
        set_element(out, id, is_vote ? (union lane){result} : element(in, first + result));
    }
    expect(out);
}

/* Of the lanes from `first` to `last`, without every third if `has_gaps`. */
static union lane combine(enum operation operation, const struct array *in, unsigned first, unsigned last,
                          bool has_gaps)
{
    union lane total = {0};
    unsigned count = 0, remarks = 0;

    for (unsigned id = first; id <= last; id++) {
        if (has_gaps && id % 3 == 0)
            continue;
        total = count++ ? operate(operation, in->type, (union lane[3]){total, element(in, id)}, &remarks)
                        : element(in, id);
    }
    return total;
}

static void test_combiner(const char *name, enum operation operation, const struct type *type, unsigned width)
{
    struct array *in = random_array(type, ITEMS), *out = random_array(type, 4 * ITEMS);

    /* Products of reals must be exact, and those of integers not zero. */
    for (unsigned id = 0; id < ITEMS && operation == OP_MUL; id++) {
        if (type->kind == REAL)
            set_real(in, id, (random_qword() % 2 ? 1 : -1) * (id % 4 ? 1 : 2));
        else
            set_element(in, id, (union lane){element(in, id).bits | 1});
    }

    const char *body =
        arena_printf(&case_arena,
                     "    out[id] = sub_group_non_uniform_reduce_%1$s(x);\n"
                     "    out[ITEMS + id] = sub_group_non_uniform_scan_inclusive_%1$s(x);\n"
                     "    if (id %% 3) {\n"
                     "        out[2 * ITEMS + id] = sub_group_non_uniform_reduce_%1$s(x);\n"
                     "        out[3 * ITEMS + id] = sub_group_non_uniform_scan_inclusive_%1$s(x);\n"
                     "    }\n",
                     name);
    RUN(lane_kernel(type, width, body), buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++) {
        unsigned first = id - id % width;

        for (unsigned gaps = 0; gaps <= (id % 3 != 0); gaps++) {
            set_element(out, 2 * gaps * ITEMS + id, combine(operation, in, first, first + width - 1, gaps));
            set_element(out, (2 * gaps + 1) * ITEMS + id, combine(operation, in, first, id, gaps));
        }
    }
    expect(out);
}

/* A block is read, and written in plain order; plain data is written as a block. */
static void test_block(const struct type *type, unsigned count, unsigned width, enum reach reach)
{
    static const char *const suffixes[] = {"_uc", "_us", "", "_ul"};
    struct array *in = random_array(type, count * ITEMS), *out = random_array(type, 2 * count * ITEMS);
    const char *vector = with_lanes(type, count)->name;
    const char *suffix =
        arena_printf(&case_arena, "%s%s", suffixes[log2_floor(type->size)], vector + strlen(type->name));
    const char *body = arena_printf(
        &case_arena,
        "    global T *%1$sfrom = in, *%1$sto = out;\n"
        "    uint start = get_sub_group_id() * WIDTH * %2$u;\n"
        "    ((global %3$s *)out)[id] = intel_sub_group_block_read%4$s(from + start);\n"
        "    intel_sub_group_block_write%4$s(to + ITEMS * %2$u + start, ((global %3$s *)in)[id]);\n",
        pointer_qualifier(reach), count, vector, suffix);

    RUN(lane_kernel(type, width, body), buffer_of(out), buffer_of(in));
    for (unsigned id = 0; id < ITEMS; id++) {
        for (unsigned i = 0; i < count; i++) {
            unsigned in_block = (id - id % width) * count + i * width + id % width;

            set_element(out, id * count + i, element(in, in_block));
            set_element(out, count * ITEMS + in_block, element(in, id * count + i));
        }
    }
    expect(out);
}

/* Only a required width keeps a kernel with subroutines at 32 lanes. */
static void test_call(unsigned width)
{
    struct array *dwords = random_array(UINT, ITEMS);

    RUN(build_kernel("uint triple(uint x)\n{\n    return 3 * x;\n}\n"
                     "__attribute__((intel_reqd_sub_group_size(%u)))\n"
                     "kernel void test(global uint *dwords)\n{\n"
                     "    uint id = get_global_id(0), x = triple(dwords[id]);\n"
                     "    dwords[id] = id %% 3 ? triple(x) : x;\n}\n",
                     width),
        buffer_of(dwords));
    for (unsigned id = 0; id < ITEMS; id++)
        set_element(dwords, id, (union lane){element(dwords, id).bits * (id % 3 ? 9 : 3)});
    expect(dwords);
}

static void walk_type(const struct type *type, unsigned width)
{
    for (size_t i = 0; i < ARRAY_SIZE(moves) && type->kind == UNSIGNED; i++)
        if (begin_case(ANY_WIDTH, "%s/%s/simd%u", moves[i].name, type->name, width))
            test_exchange(&moves[i], type, width, false);
    for (size_t i = 0; i < ARRAY_SIZE(votes) && type == UINT; i++)
        if (begin_case(ANY_WIDTH, "%s/simd%u", votes[i].name, width))
            test_exchange(&votes[i], type, width, true);
    for (const struct combiner *each = combiners; each < combiners + ARRAY_SIZE(combiners); each++) {
        enum operation operation = type->kind == REAL ? each->on_reals : each->on_integers;

        if (operation != OPERATION_COUNT &&
            (type->kind != SIGNED || operation == OP_MIN || operation == OP_MAX) &&
            begin_case(ANY_WIDTH, "%s/%s/simd%u", each->name, type->name, width))
            test_combiner(each->name, operation, type, width);
    }
    for (enum reach reach = 0; reach <= BY_ADDRESS && type->kind == UNSIGNED; reach++)
        for (unsigned count = 1; count <= 8; count *= 2)
            if (begin_case(ANY_WIDTH, "block/%s/%s/simd%u", reach_names[reach], with_lanes(type, count)->name,
                           width))
                test_block(type, count, width, reach);
}

static void walk(void)
{
    const struct type *type;

    foreach_scalar (type)
        foreach_width (width)
            walk_type(type, width);
    foreach_width (width)
        if (begin_case("calls", "call/simd%u", width))
            test_call(width);
}

const struct suite sub_groups_suite = {"sub-groups", .walk = walk};

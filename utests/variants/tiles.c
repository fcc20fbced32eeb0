/* Generated kernels whose groups share tiles of local memory. Each runs as general code and as a variant with
 * stacked rows or groups abreast, and both must write the same bits. TEST_TILES says how many there are.
 *
 * A kernel is a series of phases. In each, the work-items fill the tiles, meet at a barrier, read the tiles
 * and the input, and meet again. Otherwise each writes only its own results, so there is no race. */
#include "program/guards.h"
#include "utests/variants/generated.h"
#include "utests/variants/pair.h"

enum { DEFAULT_COUNT = 24, AXES = 3, MAX_ITEMS = 4096, INPUT_DWORDS = 8192, MAX_DEPTH = 2 };
enum { OUT, IN, GIVEN_TILE, COLUMNS, ROWS, STEPS };

struct tiling {
    struct dice dice;
    struct text source;
    struct gpu_range range;
    int columns, rows, steps;
    bool is_column;
};

static size_t tile_bytes(const struct tiling *t)
{
    return t->range.local[0] * t->range.local[1] * t->range.local[2] * sizeof(uint32_t);
}

/* Each is a small number. Some are the same along a row, some down a column, and some everywhere. */
static const char *any_index(struct tiling *t)
{
    return ONE_OF(&t->dice, "x", "x", "y", "y", "(x + k)", "(y + k)", "k", "(X - 1 - x)", "(Y - 1 - y)",
                  "row", "column", "flat", "(flat / 8)", "(flat % 4)", "(flat >> 4)", "(x ^ y)", "z", "3",
                  "steps", "(s & 15)", "min(row, rows - 1)", "clamp(column - 2, 0, columns)",
                  "get_group_id(0)");
}

static const char *any_condition(struct tiling *t)
{
    return ONE_OF(&t->dice, "y & 1", "y == 0", "y < 3", "x < 5", "x == y", "x > y", "s & 4", "row < rows",
                  "column < columns", "column < columns && row < rows", "flat < 16", "flat < X * Y / 2",
                  "steps > 1", "k == 1", "in[y] & 1", "in[x] & 2", "in[get_group_id(0)] & 1", "z");
}

static void add_read(struct tiling *t)
{
    const char *first = any_index(t), *second = any_index(t);

    switch (below(&t->dice, 9)) {
    case 0:
        text_printf(&t->source, "s = s * 3 + tile[(%s * X + %s) %% ITEMS];\n", first, second);
        break;
    case 1:
        text_printf(&t->source,
                    "for (int j = 0; j < X; j++) s += given[(z * Y + y) * X + j] * tile[j %% Y * X + x];\n");
        break;
    case 2:
        text_printf(&t->source, "s ^= given[%s %% ITEMS] + bytes[%s %% ITEMS];\n", first, second);
        break;
    case 3:
        text_printf(&t->source, "s += in[%s * 16 + %s];\n", first, second);
        break;
    case 4:
        text_printf(&t->source, "v = v * 5 + vload4(%s, in).wzyx + vload4(%s + 1, in);\n", first, first);
        break;
    case 5:
        text_printf(&t->source, "r = fma(convert_float4(vload4(%s, in) & 7), (float4)(in[%s] & 3), r);\n",
                    first, second);
        break;
    case 6:
        text_printf(&t->source, "s += %s ? ((global const uchar *)in)[%s] : 7;\n", any_condition(t), first);
        break;
    case 7:
        text_printf(
            &t->source, "%s\n",
            ONE_OF(&t->dice, "*own += s;", "own[1] = v.x; s += *own;", "s = s / (steps + 2) + s % 7;"));
        break;
    default:
        text_printf(&t->source, "for (int j = 0; j < 8; j++) s += in[j * 64 + column] * in[row * 8 + j];\n");
    }
}

static void add_statement(struct tiling *t, unsigned depth);

static void add_body(struct tiling *t, unsigned depth)
{
    text_printf(&t->source, "{\n");
    for (unsigned count = 1 + below(&t->dice, 2); count > 0; count--)
        add_statement(t, depth + 1);
    text_printf(&t->source, "}\n");
}

static void add_choice(struct tiling *t, unsigned depth)
{
    text_printf(&t->source, "if (%s) ", any_condition(t));
    add_body(t, depth);
    if (below(&t->dice, 2)) {
        text_printf(&t->source, "else ");
        add_body(t, depth);
    }
}

static void add_loop(struct tiling *t, unsigned depth)
{
    text_printf(&t->source, "for (int k = %s) {\n",
                ONE_OF(&t->dice, "0; k < 3; k++", "0; k < steps; k++", "y; k < 5; k += 2",
                       "x & 3; k > 0; k--", "flat; k < 40; k += ITEMS", "0; k < (in[y] & 3); k++",
                       "0; k < (in[9] & 3); k++"));
    add_body(t, depth);
    if (below(&t->dice, 2)) {
        text_printf(&t->source, "if (%s) ", any_condition(t));
        text_printf(&t->source, "%s;\n", ONE_OF(&t->dice, "break", "continue"));
        add_body(t, depth);
    }
    text_printf(&t->source, "}\n");
}

static void add_statement(struct tiling *t, unsigned depth)
{
    unsigned kind = depth < MAX_DEPTH ? below(&t->dice, 6) : 0;

    if (kind == 1)
        add_choice(t, depth);
    else if (kind == 2)
        add_loop(t, depth);
    else
        add_read(t);
}

/* Each work-item has a place of its own. */
static void add_write(struct tiling *t, const char *tile, bool may_skip)
{
    if (may_skip && below(&t->dice, 2))
        text_printf(&t->source, "if (%s) ", any_condition(t));
    text_printf(
        &t->source, "%s[%s] = ", tile,
        ONE_OF(&t->dice, "flat", "flat", "ITEMS - 1 - flat", "(z * X + x) * Y + y", "(flat + 3) % ITEMS"));
    text_printf(&t->source, "%s;\n",
                ONE_OF(&t->dice, "s", "s + v.y", "in[k * 64 + column] + y", "in[row] ^ x"));
}

static void add_phase(struct tiling *t, bool is_first)
{
    text_printf(&t->source, "%s {\n",
                is_first ? ""
                         : ONE_OF(&t->dice, "", "for (int k = 0; k < steps; k++)", "if (get_group_id(1) & 1)",
                                  "for (int k = 0; k < 2; k++)", "if (get_group_id(0) < 3)"));
    add_write(t, "tile", !is_first);
    add_write(t, "given", !is_first);
    add_write(t, "bytes", !is_first);
    text_printf(&t->source, "barrier(CLK_LOCAL_MEM_FENCE);\n");
    for (unsigned count = 1 + below(&t->dice, 3); count > 0; count--)
        add_statement(t, 0);
    text_printf(&t->source, "barrier(CLK_LOCAL_MEM_FENCE);\n}\n");
}

/* The loop at the start has enough loads that rows share, for stacking to pay. */
static void write_source(struct tiling *t)
{
    const size_t *local = t->range.local;

    text_printf(&t->source, "enum { X = %zu, Y = %zu, Z = %zu, ITEMS = X * Y * Z };\n", local[0], local[1],
                local[2]);
    text_printf(
        &t->source,
        "%s kernel void f(global uint *out, global const uint *in, local uint *given,\n"
        "                 int columns, int rows, int steps) {\n"
        "local uint tile[ITEMS]; local uchar bytes[ITEMS];\n"
        "int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2), k = 2;\n"
        "int flat = (z * Y + y) * X + x, column = get_global_id(0), row = get_global_id(1);\n"
        "global uint *own = out + 2 * ((get_global_id(2) * get_global_size(1) + row - get_global_offset(1)) "
        "*\n"
        "                              get_global_size(0) + column - get_global_offset(0));\n"
        "uint s = get_local_size(1) + get_num_groups(0); uint4 v = y; float4 r = x;\n"
        "for (int j = 0; j < 2 + (in[5] & 1); j++)\n"
        "    v += vload4(j * 64 + x, in) * vload4(j * 64 + x + 200, in) + vload4(j * 64 + x + 400, in);\n",
        ONE_OF(&t->dice, "", "", "__attribute__((reqd_work_group_size(X, Y, Z)))"));
    for (unsigned phase = 0, count = 1 + below(&t->dice, 3); phase < count; phase++)
        add_phase(t, !phase);
    if (below(&t->dice, 2))
        text_printf(&t->source, "if (!(%s)) return;\n", any_condition(t));
    add_statement(t, 0);
    if (!t->is_column && below(&t->dice, 4) == 0)
        text_printf(&t->source, "if (%s) atomic_add(out + 2 * %d, s);\n", any_condition(t), MAX_ITEMS);
    text_printf(&t->source,
                "*own ^= s; own[1] += v.x + v.y * v.z + v.w + (uint)(r.x + r.y + r.z + r.w);\n}\n");
}

static struct tiling generate(unsigned seed)
{
    static const uint8_t shapes[][AXES] = {{8, 2, 1},  {8, 4, 1},  {8, 4, 1},  {8, 8, 1},  {8, 6, 1},
                                           {16, 4, 1}, {16, 8, 1}, {24, 2, 1}, {32, 4, 1}, {8, 4, 2},
                                           {1, 8, 1},  {1, 12, 1}, {1, 32, 1}, {1, 40, 1}};
    struct tiling t = {.dice = {seed}};
    const uint8_t *shape = shapes[below(&t.dice, ARRAY_SIZE(shapes))];

    t.is_column = shape[0] == 1;
    for (unsigned axis = 0; axis < AXES; axis++) {
        t.range.local[axis] = shape[axis];
        t.range.global[axis] = (size_t)shape[axis] * (1 + below(&t.dice, t.is_column && !axis ? 11 : 2));
        t.range.offset[axis] = axis < 2 && below(&t.dice, 4) == 0 ? below(&t.dice, 7) : 0;
    }
    t.columns = 1 + (int)below(&t.dice, t.range.global[0]);
    t.rows = 1 + (int)below(&t.dice, t.range.global[1]);
    t.steps = (int)below(&t.dice, 4);
    write_source(&t);
    return t;
}

static struct guards choose_guards(struct tiling *t, cl_ulong local_bytes)
{
    struct guards guards = {{PROPERTY(OWN_GROUPS), NUMBER(LOCAL_BYTES, 0, local_bytes)}, 2};
    const struct cruller_guard others[] = {
        PROPERTY(NO_INNER_POINTERS), PROPERTY(DISTINCT_BUFFERS), NUMBER(GLOBAL_OFFSET, 0, t->range.offset[0]),
        NUMBER(GLOBAL_OFFSET, 1, t->range.offset[1]), DWORD(ROWS, AT_MOST, UINT16_MAX)};
    const struct cruller_guard rarer[] = {DWORD(STEPS, EQUALS, t->steps), DWORD(COLUMNS, EQUALS, t->columns),
                                          NUMBER(GROUP_COUNT, 0, t->range.global[0] / t->range.local[0])};

    for (unsigned axis = 0; axis < AXES; axis++)
        guards.items[guards.count++] = (struct cruller_guard)NUMBER(LOCAL_SIZE, axis, t->range.local[axis]);
    if (!t->is_column)
        guards.items[guards.count++] = (struct cruller_guard)PROPERTY(ROWS);
    for (size_t i = 0; i < ARRAY_SIZE(others); i++)
        offer(&t->dice, &guards, others[i]);
    for (size_t i = 0; i < ARRAY_SIZE(rarer); i++)
        if (below(&t->dice, 2))
            offer(&t->dice, &guards, rarer[i]);
    return guards;
}

static struct pair compile(struct tiling *t)
{
    cl_program program = gpu_build(text_string(&t->source), NULL);
    cl_kernel kernel = gpu_kernel_of(program, "f");

    ck_assert_cl(clSetKernelArg(kernel, GIVEN_TILE, tile_bytes(t), NULL));

    struct guards guards =
        choose_guards(t, INFO(cl_ulong, clGetKernelWorkGroupInfo, kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE));
    return make_pair(program, guards.items, guards.count);
}

struct results {
    uint32_t of_items[MAX_ITEMS][2], total;
};

static void run(const struct tiling *t, cl_kernel kernel, struct results *results)
{
    static uint32_t input[INPUT_DWORDS];

    fill_with_noise(input, sizeof(input));
    GPU_RUN(kernel, t->range, GPU_OUT(*results), GPU_IN(input), GPU_LOCAL(tile_bytes(t)),
            GPU_VALUE(int, t->columns), GPU_VALUE(int, t->rows), GPU_VALUE(int, t->steps));
}

TEST(generated_tilings_keep_their_bits)
{
    static struct results expected, got;
    unsigned count = count_wanted("TEST_TILES", DEFAULT_COUNT), stacked = 0, abreast = 0;

    for (unsigned seed = 1; seed <= count; seed++) {
        struct tiling t = generate(seed);
        const char *words = ONE_OF(&t.dice, "validate", "validate", "validate,simd8", "validate,spill");

        setenv("CRULLER_DEBUG", words, true);

        struct pair pair = compile(&t);
        run(&t, pair.general, &expected);
        run(&t, pair.variant, &got);
        size_t same = count_same_bytes(&got, &expected, sizeof(got));
        ck_assert_msg(same == sizeof(got), "tiling %u differs at byte %zu with %s:\n%s", seed, same, words,
                      text_string(&t.source));
        stacked += pair.variant_code.items_per_lane[1] > 1;
        abreast += pair.variant_code.items_per_lane[0] > 1;
        text_free(&t.source);
    }
    unsetenv("CRULLER_DEBUG");
    ck_assert_msg(stacked > count / 4 && abreast > count / 16, "%u were stacked, and %u go abreast", stacked,
                  abreast);
}

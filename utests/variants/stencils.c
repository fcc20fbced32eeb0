/* Generated stencils on images and bytes. Each runs as general code and as a variant that knows all of its
 * launch, with some cell, and both must write the same bits. TEST_STENCILS says how many there are. */
#include <stdio.h>

#include "utests/variants/generated.h"
#include "utests/variants/pair.h"

enum { DEFAULT_COUNT = 48, MAX_SIDE = 80, MAX_BYTES = MAX_SIDE * MAX_SIDE * 16 };
enum { COLUMN_HEIGHT = 8 };
enum { OUT, IN, BYTES_OUT, BYTES_IN, SAMPLER, WIDTH, HEIGHT, RADIUS };

static const struct channel_type {
    cl_channel_type name;
    unsigned bytes;
    const char *suffix, *vector;
} channel_types[] = {
    {CL_UNORM_INT8, 1, "f", "float4"},     {CL_UNORM_INT8, 1, "f", "float4"},
    {CL_UNORM_INT16, 2, "f", "float4"},    {CL_SNORM_INT8, 1, "f", "float4"},
    {CL_HALF_FLOAT, 2, "f", "float4"},     {CL_FLOAT, 4, "f", "float4"},
    {CL_UNSIGNED_INT8, 1, "ui", "uint4"},  {CL_SIGNED_INT16, 2, "i", "int4"},
    {CL_UNSIGNED_INT32, 4, "ui", "uint4"},
};

static const struct order {
    cl_channel_order name;
    unsigned channels;
} orders[] = {{CL_R, 1}, {CL_R, 1}, {CL_R, 1}, {CL_RG, 2}, {CL_RGBA, 4}};

struct stencil {
    struct dice dice;
    struct text source;
    const struct channel_type *type;
    const struct order *in_order, *out_order;
    cl_addressing_mode addressing;
    size_t width, height;
    int radius;
    struct gpu_range range;
    bool has_bytes, has_columns;
};

static void add_tap(struct stencil *s)
{
    int dx = (int)below(&s->dice, 5) - 2, dy = (int)below(&s->dice, 4) - 1;

    text_printf(&s->source, "s = s * 3 / 4 + AT(%d, %d) / %u;\n", dx, dy, 2 + below(&s->dice, 3));
}

static void add_statement(struct stencil *s, unsigned depth);

static void add_body(struct stencil *s, unsigned depth)
{
    text_printf(&s->source, "{\n");
    for (unsigned count = 1 + below(&s->dice, 2); count > 0; count--)
        add_statement(s, depth + 1);
    text_printf(&s->source, "}\n");
}

static void add_choice(struct stencil *s, unsigned depth)
{
    text_printf(&s->source, "if (%s) ",
                ONE_OF(&s->dice, "s.x > AT(1, 0).x", "x & 1", "(x + y) % 3 == 0", "x < 9 || y >= h - 3",
                       "x == y", "bytes[r] > 100", "x + r < w && x - r >= 0", "(uint)(y - 2) < 5",
                       "x * w + y > 333"));
    add_body(s, depth);
    if (below(&s->dice, 2)) {
        text_printf(&s->source, "else ");
        add_body(s, depth);
    }
}

static void add_loop(struct stencil *s, unsigned depth)
{
    text_printf(&s->source, "for (%s) { s += AT(k - x, 0) / 8; if (%s) %s;",
                ONE_OF(&s->dice, "int k = max(x - r, 0); k < min(x + r + 1, w); k++",
                       "int k = x - r; k <= x + r; k++", "int k = x + 1; k > x - 2; k--",
                       "int k = x; k < x + (y & 3); k++", "int k = x; k < x + bytes[1] % 4; k++"),
                ONE_OF(&s->dice, "0", "0", "k == 7", "s.x < AT(0, 1).x"),
                ONE_OF(&s->dice, "break", "continue", "return"));
    add_body(s, depth);
    text_printf(&s->source, "}\n");
}

static void add_statement(struct stencil *s, unsigned depth)
{
    enum { MAX_DEPTH = 2 };
    unsigned kind = below(&s->dice, depth < MAX_DEPTH ? 8 : 4);

    if (kind == 0 && s->has_bytes)
        text_printf(&s->source, "b = b * 5 + bytes[y * 128 + x + %u];\n",
                    below(&s->dice, 3) + 128 * below(&s->dice, 3));
    else if (kind == 1)
        text_printf(&s->source, "s += (AT(0, 0) + AT(1, 0) - AT(0, 1) + AT(1, 1)) / 8;\n");
    else if (kind == 2 && below(&s->dice, 2))
        text_printf(&s->source, "s = s / (r + 3);\n");
    else if (kind == 4 || kind == 5)
        add_choice(s, depth);
    else if (kind == 6)
        add_loop(s, depth);
    else
        add_tap(s);
}

/* Without a sampler, or without addressing, coordinates must stay inside. */
static void define_reads(struct stencil *s)
{
    const char *sampler = ONE_OF(&s->dice, "edge,", "edge,", "border,", "given,", "");
    const char *across = ONE_OF(&s->dice, "x + (dx)", "x + (dx)", "2 * x + (dx)", "w - 1 - x + (dx)",
                                "y + (dx) - r", "clamp(x, 1, w - 2) + (dx)", "x / 2 + (dx)");
    const char *down =
        ONE_OF(&s->dice, "y + (dy)", "y + (dy)", "2 * y + (dy)", "x + (dy)", "max(y + (dy), 0)");

    text_printf(&s->source, "#define AT(dx, dy) read_image%s(in, %s ", s->type->suffix, sampler);
    if (!*sampler)
        text_printf(&s->source, "clamp((int2)(%s, %s), (int2)0, (int2)(w - 1, h - 1)))\n", across, down);
    else if (below(&s->dice, 4))
        text_printf(&s->source, "(int2)(%s, %s))\n", across, down);
    else
        text_printf(&s->source, "(float2)(%s, %s) + %s)\n", across, down,
                    ONE_OF(&s->dice, "0.5f", "-1.5f", "0.75f"));
}

static void share_column(struct stencil *s)
{
    text_printf(&s->source, "local %s column[%d + 2]; int l = get_local_id(1);\n", s->type->vector,
                COLUMN_HEIGHT);
    text_printf(&s->source,
                "column[l + 1] = s; if (l < 2) column[l * (%d + 1)] = %s;\n"
                "barrier(CLK_LOCAL_MEM_FENCE); s = (column[l] + column[l + %s]) / 2;\n",
                COLUMN_HEIGHT, ONE_OF(&s->dice, "AT(0, 2)", "bytes[x + l]", "bytes[min(x, w - 3)]"),
                ONE_OF(&s->dice, "2", "r"));
}

static void write_source(struct stencil *s)
{
    define_reads(s);
    text_printf(&s->source,
                "constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                "constant sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
                "kernel void f(write_only image2d_t out, read_only image2d_t in, global uchar *results,\n"
                "              global const uchar *bytes, sampler_t given, int w, int h, int r) {\n"
                "int x = %s, y = get_global_id(1);\n"
                "uchar b = get_local_size(1) + get_num_groups(0) + get_global_size(1);\n"
                "%s s = AT(0, 0);\n",
                ONE_OF(&s->dice, "get_global_id(0)", "get_group_id(0) * get_local_size(0) + get_local_id(0)"),
                s->type->vector);
    if (s->has_columns)
        share_column(s);
    text_printf(&s->source, "%s\n", ONE_OF(&s->dice, "", "if (x >= w || y >= h) return;"));
    for (unsigned count = 1 + below(&s->dice, 5); count > 0; count--)
        add_statement(s, 0);
    if (s->has_bytes)
        text_printf(&s->source, "results[y * 128 + x] += b;\n");
    text_printf(&s->source, "if (x < w && y < h) write_image%s(out, (int2)(%s), s);\n}\n", s->type->suffix,
                ONE_OF(&s->dice, "x, y", "x, y", "x, y", "w - 1 - x, y"));
}

static struct stencil generate(unsigned seed)
{
    struct stencil s = {.dice = {seed}};

    s.type = &channel_types[below(&s.dice, ARRAY_SIZE(channel_types))];
    s.in_order = &orders[below(&s.dice, ARRAY_SIZE(orders))];
    s.out_order = below(&s.dice, 4) ? s.in_order : &orders[below(&s.dice, ARRAY_SIZE(orders))];
    s.addressing = below(&s.dice, 2) ? CL_ADDRESS_CLAMP : CL_ADDRESS_CLAMP_TO_EDGE;
    s.width = below(&s.dice, 4) ? 16 + 4 * below(&s.dice, 15) : 3 + below(&s.dice, 70);
    s.height = 3 + below(&s.dice, 36);
    s.radius = (int)below(&s.dice, 3);
    s.has_bytes = below(&s.dice, 3) == 0;
    s.range = GPU_RANGE(s.width + below(&s.dice, 3), s.height + below(&s.dice, 3));
    if (below(&s.dice, 4) == 0) {
        s.range.offset[0] = below(&s.dice, 5);
        s.range.offset[1] = below(&s.dice, 3);
    }
    s.has_columns = below(&s.dice, 5) == 0;
    if (s.has_columns) {
        s.range.global[1] = align_up(s.range.global[1], COLUMN_HEIGHT);
        s.range.local[0] = 1;
        s.range.local[1] = COLUMN_HEIGHT;
    }
    write_source(&s);
    return s;
}

#define OFFER(...) offer(&s->dice, &guards, (struct cruller_guard)__VA_ARGS__)

static struct guards choose_guards(struct stencil *s)
{
    struct guards guards = {0};

    OFFER(PROPERTY(OWN_GROUPS));
    OFFER(PROPERTY(NO_INNER_POINTERS));
    OFFER(PROPERTY(DISTINCT_BUFFERS));
    OFFER(NUMBER(IMAGE_CHANNEL_ORDER, OUT, s->out_order->name));
    OFFER(NUMBER(IMAGE_CHANNEL_ORDER, IN, s->in_order->name));
    OFFER(NUMBER(IMAGE_WIDTH, OUT, s->width));
    OFFER(NUMBER(SAMPLER_BITS, SAMPLER, s->addressing == CL_ADDRESS_CLAMP ? 0x14 : 0x12));
    OFFER(DWORD(RADIUS, EQUALS, s->radius));
    OFFER(DWORD(WIDTH, AT_MOST, UINT16_MAX));
    for (unsigned axis = 0; s->has_columns && axis < 3; axis++)
        OFFER(NUMBER(LOCAL_SIZE, axis, axis == 1 ? COLUMN_HEIGHT : 1));
    if (below(&s->dice, 2))
        OFFER(DWORD(HEIGHT, EQUALS, s->height));
    for (unsigned i = 0; i < 2; i++) {
        guards.items[guards.count++] = (struct cruller_guard)NUMBER(IMAGE_CHANNEL_TYPE, i, s->type->name);
        OFFER(NUMBER(GLOBAL_OFFSET, i, s->range.offset[i]));
        OFFER({CRULLER_GUARD_GROUP_COUNT, CRULLER_AT_MOST, i, .value = UINT16_MAX});
        OFFER({CRULLER_GUARD_LOCAL_SIZE, CRULLER_AT_MOST, i, .value = 256});
    }
    return guards;
}

/* Floats are small and finite: which NaN comes out is not promised. */
static void fill_texels(const struct channel_type *type, uint8_t *bytes)
{
    fill_with_noise(bytes, MAX_BYTES);
    for (size_t i = type->bytes - 1; i < MAX_BYTES; i += type->bytes)
        if (type->name == CL_FLOAT || type->name == CL_HALF_FLOAT)
            bytes[i] = (bytes[i] & 0x83) | 0x3c;
}

struct results {
    uint8_t texels[MAX_BYTES], bytes[MAX_BYTES];
};

static void run(const struct stencil *s, cl_kernel kernel, struct results *results)
{
    static uint8_t input[MAX_BYTES];
    cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, s->width, .image_height = s->height};

    fill_texels(s->type, input);
    memset(results, 0, sizeof(*results));

    cl_mem in = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){s->in_order->name, s->type->name}, desc, input);
    cl_mem out =
        gpu_image(CL_MEM_WRITE_ONLY, (cl_image_format){s->out_order->name, s->type->name}, desc, input);
    GPU_RUN(kernel, s->range, GPU_MEM(out), GPU_MEM(in), GPU_IN_OUT(results->bytes), GPU_IN(input),
            GPU_VALUE(cl_sampler, gpu_sampler(false, s->addressing, CL_FILTER_NEAREST)),
            GPU_VALUE(int, (int)s->width), GPU_VALUE(int, (int)s->height), GPU_VALUE(int, s->radius));
    ck_assert_cl(clEnqueueReadImage(gpu()->queue, out, CL_TRUE, AT(0), AT(s->width, s->height, 1), 0, 0,
                                    results->texels, NO_EVENTS));
}

TEST(generated_stencils_keep_their_bits)
{
    static struct results expected, got;
    unsigned count = count_wanted("TEST_STENCILS", DEFAULT_COUNT), coarsened = 0, gathered = 0, widened = 0;

    for (unsigned seed = 1; seed <= count; seed++) {
        struct stencil s = generate(seed);
        struct guards guards = choose_guards(&s);
        const char *words =
            ONE_OF(&s.dice, "validate,cell=4x2", "validate,cell=4x2", "validate,cell=2x2,simd8",
                   "validate,cell=1x4", "validate,cell=4x1,simd16", "validate,cell=2x2,spill", "validate");

        setenv("CRULLER_DEBUG", words, true);

        struct pair pair = make_pair(gpu_build(text_string(&s.source), NULL), guards.items, guards.count);
        run(&s, pair.general, &expected);
        run(&s, pair.variant, &got);
        size_t same = count_same_bytes(&got, &expected, sizeof(got));
        ck_assert_msg(same == sizeof(got),
                      "stencil %u, of %zux%zu with type %#x, differs at byte %zu with %s:\n%s", seed, s.width,
                      s.height, s.type->name, same, words, text_string(&s.source));
        coarsened += pair.variant_code.items_per_lane[0] > 0;
        gathered += count_gathers(&pair.variant_code) > 0;
        widened += has_wide_view(&pair.variant_code);
        text_free(&s.source);
    }
    unsetenv("CRULLER_DEBUG");
    ck_assert_msg(coarsened > count / 2 && gathered > count / 8 && widened > count / 16,
                  "%u were coarsened, %u gather and %u write wide texels", coarsened, gathered, widened);
}

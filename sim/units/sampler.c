/* The sampler, for images without mipmaps. */
#include <math.h>

#include "hw/gen7.h"
#include "sim/eu/half.h"
#include "sim/forms.h"
#include "sim/units/errata.h"
#include "sim/units/image.h"

enum { LEVEL = IMAGE_AXES, PARAMETERS, FRACTION_BITS = 8, ONE_TEXEL = 1 << FRACTION_BITS };

struct sampler {
    const struct message *message;
    struct surface *image;
    unsigned dimensions;
    uint32_t lanes;
    bool is_linear, is_normalized, rounds_addresses;
    enum gen_wrap wrap[IMAGE_AXES];
    union channel border[COLOUR_CHANNELS];
    union channel parameters[PARAMETERS][MESSAGE_LANES]; /* u, v, r and the level. */
};

typedef void sample_function(const struct sampler *sampler, colour_planes colours);

/* Each channel is as wide as the format's. The second of two dwords is where the third of four would be. */
static void read_integer_border(struct sampler *s, uint32_t offset)
{
    const struct gen_format *format = s->image->format;
    const uint32_t *state = find_state(s->message->thread, GEN_HEAP_DYNAMIC, offset,
                                       GEN7_INTEGER_BORDER_DWORDS, "a border colour");
    const uint32_t *integers = state + GEN7_INTEGER_BORDER_DWORD;
    unsigned bits = 8 * format->channel_bytes;

    message_require(s->message, offset % GEN7_INTEGER_BORDER_ALIGNMENT == 0,
                    "uses a misaligned border for integers");
    for (unsigned channel = 0; channel < format->channel_count; channel++) {
        unsigned position = channel * bits;

        if ((bits == 16 && channel >= 2) || (bits == 32 && format->channel_count == 2 && channel == 1))
            position += 32;

        uint32_t value = integers[position / 32] >> position % 32 & low_mask(bits);
        s->border[channel].bits = format->numeric == GEN_SINT ? sign_extend(value, bits) : value;
    }
}

/* Ivy Bridge has no border for integers, and Haswell only if the surface asks for it. */
static void read_border(struct sampler *s, const uint32_t *state)
{
    bool is_gen7 = sim_options()->device->has_gen7_layouts;
    uint32_t offset = gen_get(state, is_gen7 ? GEN7_SAMPLER_BORDER : GEN_SAMPLER_BORDER);

    if (s->image->has_integer_border)
        read_integer_border(s, offset);
    else if (is_gen7 && is_integer_format(s->image->format))
        sim_poison(s->border, sizeof(s->border));
    else
        memcpy(s->border,
               find_state(s->message->thread, GEN_HEAP_DYNAMIC, offset, GEN_BORDER_DWORDS, "a border colour"),
               sizeof(s->border));
}

static void read_sampler_state(struct sampler *s)
{
    const struct message *m = s->message;

    if (m->header && sim_options()->device->has_bindless_samplers)
        message_require(m, !gen_get(m->header, GEN_HEADER_BINDLESS_SAMPLER),
                        "has a header that selects the heap of bindless samplers");

    uint32_t table =
        m->header ? gen_get(m->header, GEN_R0_SAMPLER_POINTER) : m->thread->group->dispatch->samplers;
    message_require(m,
                    table == m->thread->group->dispatch->samplers || sim_options()->device->has_sampler_pages,
                    "has a header that points to other samplers, which this chip ignores");

    uint32_t offset = table + message_field(m, GEN_SAMPLER_INDEX) * GEN_SAMPLER_DWORDS * sizeof(uint32_t);
    const uint32_t *state =
        find_state(m->thread, GEN_HEAP_DYNAMIC, offset, GEN_SAMPLER_DWORDS, "a sampler state");
    unsigned filter = gen_get(state, GEN_SAMPLER_MAG_FILTER);

    forms_note_sampler(state);
    message_require(m, s->image->type != GEN_SURFACE_BUFFER, "samples a buffer");
    message_require(m,
                    !gen_get(state, GEN_SAMPLER_DISABLED) && filter <= GEN_FILTER_LINEAR &&
                        filter == gen_get(state, GEN_SAMPLER_MIN_FILTER),
                    "uses a sampler that is disabled, or whose filters are not modelled");
    s->is_linear = filter == GEN_FILTER_LINEAR && !is_integer_format(s->image->format);
    s->is_normalized = !gen_get(state, GEN_SAMPLER_UNNORMALIZED);
    s->rounds_addresses = gen_get(state, GEN_SAMPLER_ROUND_ADDRESSES);

    bool has_border = false;
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        enum gen_wrap wrap = gen_get(state, GEN_SAMPLER_WRAP(axis));

        /* This is Beignet's CLK_ADDRESS_NONE, for coordinates that stay inside the image. */
        if (wrap == GEN_WRAP_REPEAT && !s->is_normalized && driver_is(DRIVER_BEIGNET))
            wrap = GEN_WRAP_CLAMP;
        s->wrap[axis] = wrap;
        message_require(m,
                        wrap == GEN_WRAP_CLAMP || wrap == GEN_WRAP_BORDER ||
                            (wrap <= GEN_WRAP_MIRROR && s->is_normalized),
                        "uses a sampler whose address mode is unknown, or needs normalized coordinates");
        has_border |= wrap == GEN_WRAP_BORDER;
    }
    if (has_border)
        read_border(s, state);
    errata_check_sampler(state, s->border);
}

static int32_t wrap_index(enum gen_wrap wrap, int32_t index, int32_t size)
{
    int32_t period = wrap == GEN_WRAP_MIRROR ? 2 * size : size;

    if ((uint32_t)index < (uint32_t)size || wrap == GEN_WRAP_BORDER)
        return index;
    if (wrap == GEN_WRAP_CLAMP)
        return index < 0 ? 0 : size - 1;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static double bounded(double value, double limit)
{
    if (isnan(value))
        return 0;
    return MAX(-limit, MIN(value, limit));
}

/* In texels, in fixed point. A coordinate that repeats is first brought near the image by whole periods. */
static void fix_coordinates(const struct sampler *s, unsigned axis, int32_t fixed[MESSAGE_LANES])
{
    double scale = (s->is_normalized ? s->image->extent[axis] : 1) * ONE_TEXEL,
           bias = s->rounds_addresses ? 0.5 : 0;
    bool repeats = s->wrap[axis] <= GEN_WRAP_MIRROR;

    eu_foreach_lane (lane, s->lanes) {
        double coordinate = s->parameters[axis][lane].real;

        if (repeats)
            coordinate -= 2 * (double)(int32_t)bounded(coordinate / 2, 0x1p30);

        double scaled = bounded(coordinate * scale + bias, 0x1p30);
        fixed[lane] = (int32_t)scaled - (scaled < (int32_t)scaled);
    }
}

static void find_layers(const struct sampler *s, position_planes positions)
{
    if (!s->image->is_array || s->dimensions == IMAGE_AXES)
        return;
    eu_foreach_lane (lane, s->lanes) {
        int32_t layer = lrint(bounded(s->parameters[s->dimensions][lane].real, 0x1p30));

        positions[2][lane] = wrap_index(GEN_WRAP_CLAMP, layer, s->image->extent[2]);
    }
}

static void fetch(const struct sampler *s, uint32_t lanes, position_planes positions, colour_planes colours)
{
    struct texels texels;

    texels_find(&texels, s->message->thread, s->image, lanes, positions);
    texels_read(&texels, s->border, colours);
}

static void sample_nearest(const struct sampler *s, colour_planes colours)
{
    position_planes positions = {0};
    int32_t fixed[MESSAGE_LANES];

    find_layers(s, positions);
    for (unsigned axis = 0; axis < s->dimensions; axis++) {
        fix_coordinates(s, axis, fixed);
        eu_foreach_lane (lane, s->lanes)
            positions[axis][lane] =
                wrap_index(s->wrap[axis], fixed[lane] >> FRACTION_BITS, s->image->extent[axis]);
    }
    fetch(s, s->lanes, positions, colours);
}

/* Finds one corner of the texels around each point. Returns the lanes in which it has any weight. */
static uint32_t find_corner(const struct sampler *s, unsigned corner,
                            int32_t fixed[IMAGE_AXES][MESSAGE_LANES], position_planes positions,
                            double weights[MESSAGE_LANES])
{
    uint32_t lanes = 0;

    eu_foreach_lane (lane, s->lanes) {
        weights[lane] = 1;
        for (unsigned axis = 0; axis < s->dimensions; axis++) {
            bool is_upper = corner >> axis & 1;
            int32_t centred = fixed[axis][lane] - ONE_TEXEL / 2, fraction = centred & (ONE_TEXEL - 1);

            weights[lane] *= (double)(is_upper ? fraction : ONE_TEXEL - fraction) / ONE_TEXEL;
            positions[axis][lane] =
                wrap_index(s->wrap[axis], (centred >> FRACTION_BITS) + is_upper, s->image->extent[axis]);
        }
        lanes |= (uint32_t)(weights[lane] != 0) << lane;
    }
    return lanes;
}

static void sample_linear(const struct sampler *s, colour_planes colours)
{
    position_planes positions = {0};
    int32_t fixed[IMAGE_AXES][MESSAGE_LANES];
    double sums[COLOUR_CHANNELS][MESSAGE_LANES] = {0}, weights[MESSAGE_LANES];

    find_layers(s, positions);
    for (unsigned axis = 0; axis < s->dimensions; axis++)
        fix_coordinates(s, axis, fixed[axis]);
    for (unsigned corner = 0; corner < 1u << s->dimensions; corner++) {
        uint32_t lanes = find_corner(s, corner, fixed, positions, weights);

        fetch(s, lanes, positions, colours);
        eu_foreach_lane (lane, lanes)
            for (unsigned channel = 0; channel < COLOUR_CHANNELS; channel++)
                sums[channel][lane] += weights[lane] * colours[channel][lane].real;
    }
    for (unsigned channel = 0; channel < COLOUR_CHANNELS; channel++)
        for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
            colours[channel][lane].real = sums[channel][lane];
}

/* One channel of the four texels that a linear filter would blend, whatever the sampler's filter is. The
 * order is that of OpenGL's textureGather, whose results Mesa passes on as they come. */
static void gather(const struct sampler *s, colour_planes colours)
{
    static const unsigned corners[COLOUR_CHANNELS] = {2, 3, 1, 0};
    const struct message *m = s->message;
    unsigned channel = m->header ? gen_get(m->header, GEN_HEADER_GATHERED_CHANNEL) : 0;
    position_planes positions = {0};
    int32_t fixed[IMAGE_AXES][MESSAGE_LANES];
    double weights[MESSAGE_LANES];

    find_layers(s, positions);
    for (unsigned axis = 0; axis < s->dimensions; axis++)
        fix_coordinates(s, axis, fixed[axis]);
    for (unsigned i = 0; i < COLOUR_CHANNELS; i++) {
        colour_planes texel;

        find_corner(s, corners[i], fixed, positions, weights);
        fetch(s, s->lanes, positions, texel);
        image_respond(&(struct message){.response = &colours[i][0].bits}, s->image, texel, 1U << channel,
                      s->lanes, MESSAGE_LANES);
    }
}

static void load(const struct sampler *s, colour_planes colours)
{
    position_planes positions;

    memcpy(positions, s->parameters, sizeof(positions));
    image_arrange(s->image, positions);
    for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
        positions[0][lane] |= s->parameters[LEVEL][lane].bits ? UINT32_MAX : 0;
    fetch(s, s->lanes, positions, colours);
}

/* The sizes, the number of layers, and last the number of levels. */
static void measure(const struct sampler *s, colour_planes colours)
{
    uint32_t sizes[COLOUR_CHANNELS] = {[LEVEL] = 1};

    memcpy(sizes, s->image->extent, s->dimensions * sizeof(uint32_t));
    if (s->image->is_array && s->dimensions < IMAGE_AXES)
        sizes[s->dimensions] = s->image->extent[2];
    for (unsigned channel = 0; channel < COLOUR_CHANNELS; channel++)
        for (unsigned lane = 0; lane < MESSAGE_LANES; lane++)
            colours[channel][lane].bits = sizes[channel];
}

/* Which parameter each of a message's is. */
struct message_type {
    sample_function *function;
    uint8_t count, order[PARAMETERS];
};

static const struct message_type gen8_types[32] = {
    [GEN_SAMPLE] = {sample_nearest, 3, {0, 1, 2}}, [GEN_SAMPLE_L] = {sample_nearest, 4, {LEVEL, 0, 1, 2}},
    [GEN_SAMPLE_LD] = {load, 4, {0, LEVEL, 1, 2}}, [GEN_SAMPLE_GATHER4] = {gather, 3, {0, 1, 2}},
    [GEN_SAMPLE_RESINFO] = {measure, 1, {LEVEL}},
};

static const struct message_type gen9_types[32] = {
    [GEN_SAMPLE] = {sample_nearest, 3, {0, 1, 2}},
    [GEN_SAMPLE_LZ] = {sample_nearest, 3, {0, 1, 2}},
    [GEN_SAMPLE_L] = {sample_nearest, 4, {LEVEL, 0, 1, 2}},
    [GEN_SAMPLE_LD] = {load, 4, {0, 1, LEVEL, 2}},
    [GEN_SAMPLE_LD_LZ] = {load, 3, {0, 1, 2}},
    [GEN_SAMPLE_GATHER4] = {gather, 3, {0, 1, 2}},
    [GEN_SAMPLE_RESINFO] = {measure, 1, {LEVEL}},
};

/* Each channel is a register of halves, whatever the width. */
static void respond_with_halves(const struct sampler *s, colour_planes colours, unsigned channels)
{
    colour_planes swizzled;
    struct message whole = {.response = &swizzled[0][0].bits};
    uint16_t(*response)[MESSAGE_LANES] = (void *)s->message->response;

    image_respond(&whole, s->image, colours, channels, s->lanes, MESSAGE_LANES);
    for (int i = 0; i < __builtin_popcount(channels); i++)
        eu_foreach_lane (lane, s->lanes)
            response[i][lane] = half_from_float(swizzled[i][lane].real);
}

static void answer(struct sampler *s, const struct message_type *type, unsigned width, unsigned channels)
{
    const struct message *m = s->message;
    sample_function *function = s->is_linear && type->function != gather ? sample_linear : type->function;
    unsigned count = m->payload_registers * GEN_GRF_DWORDS / width;
    bool has_halves = message_field(m, GEN_SAMPLER_HALF_RESULTS);
    unsigned channel_registers = has_halves ? 1 : width / GEN_GRF_DWORDS;

    /* From Gen9 a short response leaves out the last channels, as Mesa has it do. */
    while (sim_options()->device->has_sample_lz && !m->header && channels > 1 &&
           __builtin_popcount(channels) * channel_registers > m->response_registers)
        channels >>= 1;
    message_require(m, count >= 1 && count <= type->count, "has the wrong number of parameters");
    message_expect(m, count * width / GEN_GRF_DWORDS, __builtin_popcount(channels) * channel_registers);

    s->lanes = m->lanes & low_mask(width);
    for (unsigned i = 0; i < count; i++)
        memcpy(s->parameters[type->order[i]], m->payload + i * width, width * sizeof(uint32_t));

    colour_planes colours;
    function(s, colours);
    if (has_halves)
        respond_with_halves(s, colours, channels);
    else
        image_respond(m, function == measure || function == gather ? NULL : s->image, colours, channels,
                      s->lanes, width);
}

/* Beignet loads uniform constants so. Each half of a register has a texel's index first, and gets its
 * channels. */
static void load_two_texels(const struct message *m, struct surface *buffer)
{
    struct sampler s = {.message = m, .image = buffer, .lanes = 3};
    position_planes positions = {{m->payload[0], m->payload[COLOUR_CHANNELS]}};
    colour_planes colours;

    message_expect(m, 1, 1);
    fetch(&s, s.lanes, positions, colours);
    for (unsigned i = 0; i < GEN_GRF_DWORDS; i++)
        m->response[i] = colours[i % COLOUR_CHANNELS][i / COLOUR_CHANNELS].bits;
}

static void flush_cache(const struct message *m)
{
    message_require(m, m->header && message_field(m, GEN_SAMPLER_SIMD) == GEN_SAMPLER_SIMD32,
                    "needs a header, and SIMD32");
    message_require(m, !sim_options()->device->has_gen7_layouts,
                    "flushes the sampler's cache, which this chip cannot");
    message_expect(m, 0, 1);
    sim_poison(m->response, GEN_GRF_BYTES);
}

/* Returns the channels that the answer has. */
static unsigned read_header(const struct message *m)
{
    unsigned channels = low_mask(COLOUR_CHANNELS);

    if (!m->header)
        return channels;
    channels &= ~gen_get(m->header, GEN_HEADER_CHANNELS_OFF);
    message_require(m, channels, "has a header that leaves out every channel");
    message_require(m,
                    channels == low_mask(COLOUR_CHANNELS) || !sim_options()->device->has_gen7_layouts ||
                        message_field(m, GEN_SAMPLER_SIMD) == GEN_SAMPLER_SIMD16,
                    "leaves out channels of 8 lanes, whose registers this chip does not close up");
    message_require(m,
                    !gen_get(m->header, GEN_HEADER_SAMPLER_MODES) &&
                        (message_field(m, GEN_SAMPLER_TYPE) == GEN_SAMPLE_GATHER4 ||
                         !gen_get(m->header, GEN_HEADER_GATHERED_CHANNEL)),
                    "has a header with bits set in the upper half of dword 2");
    message_require(m, !gen_get(m->header, GEN_HEADER_TEXEL_OFFSETS),
                    "has texel offsets, which are not modelled");
    return channels;
}

void sampler_message(struct message *m)
{
    if (message_field(m, GEN_SAMPLER_TYPE) == GEN_SAMPLE_CACHE_FLUSH)
        return flush_cache(m);

    const struct message_type *types = sim_options()->device->has_sample_lz ? gen9_types : gen8_types;
    const struct message_type *type = &types[message_field(m, GEN_SAMPLER_TYPE)];
    unsigned simd = message_field(m, GEN_SAMPLER_SIMD);
    unsigned channels = read_header(m);
    struct sampler s = {.message = m, .image = message_image(m, ACCESS_SAMPLE)};

    if (!type->function)
        eu_stop(m->thread, "unknown message to the sampler, with descriptor %#010x", m->descriptor);
    if (simd == GEN_SAMPLER_SIMD4X2 && type->function == load && s.image->type == GEN_SURFACE_BUFFER &&
        driver_is(DRIVER_BEIGNET))
        return load_two_texels(m, s.image);
    message_require(m, simd == GEN_SAMPLER_SIMD8 || simd == GEN_SAMPLER_SIMD16,
                    "is neither SIMD8 nor SIMD16");
    message_require(m, !message_field(m, GEN_SAMPLER_HALF_PARAMETERS),
                    "has 16-bit parameters, which are not modelled");
    /* How the hardware rounds them is not written down, so they are for Intel's driver alone. */
    message_require(
        m,
        !message_field(m, GEN_SAMPLER_HALF_RESULTS) ||
            (driver_is(DRIVER_INTEL) && type->function != measure && !is_integer_format(s.image->format)),
        "has 16-bit results, which are not modelled");
    s.dimensions = image_dimensions(s.image);
    if (type->function == gather)
        message_require(m,
                        s.image->type == GEN_SURFACE_2D && !s.image->format->yuv_layout &&
                            channels == low_mask(COLOUR_CHANNELS) &&
                            m->response_registers == (unsigned)COLOUR_CHANNELS << (simd - GEN_SAMPLER_SIMD8),
                        "gathers from other than a plain 2D surface, or leaves out a channel");
    if (type->function == sample_nearest || type->function == gather)
        read_sampler_state(&s);

    eu_suspend_rounding(m->thread);
    answer(&s, type, simd == GEN_SAMPLER_SIMD8 ? 8 : 16, channels);
    eu_resume_rounding(m->thread);
}

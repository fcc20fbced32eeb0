/* The sampler, for images without mipmaps. */
#include <math.h>

#include "sim/units/image.h"

enum { AXES = 3, LEVEL = AXES, PARAMETERS, FRACTION_BITS = 8 };

struct sampler {
    const struct message *message;
    struct surface *image;
    unsigned dimensions;
    bool is_linear, is_normalized, rounds_addresses;
    enum gen_wrap wrap[AXES];
    union colour border;
};

typedef union colour sample_function(const struct sampler *sampler, const uint32_t parameters[PARAMETERS]);

static void read_sampler_state(struct sampler *s)
{
    const struct message *m = s->message;
    uint32_t table =
        m->header ? gen_get(m->header, GEN_R0_SAMPLER_POINTER) : m->thread->group->dispatch->samplers;
    uint32_t offset = table + message_field(m, GEN_SAMPLER_INDEX) * GEN_SAMPLER_DWORDS * sizeof(uint32_t);
    const uint32_t *state =
        find_state(m->thread, GEN_HEAP_DYNAMIC, offset, GEN_SAMPLER_DWORDS, "a sampler state");
    unsigned filter = gen_get(state, GEN_SAMPLER_MAG_FILTER);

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
        enum gen_wrap wrap = s->wrap[axis] = gen_get(state, GEN_SAMPLER_WRAP(axis));

        message_require(m,
                        wrap == GEN_WRAP_CLAMP || wrap == GEN_WRAP_BORDER ||
                            (wrap <= GEN_WRAP_MIRROR && s->is_normalized),
                        "uses a sampler whose address mode is unknown, or needs normalized coordinates");
        has_border |= wrap == GEN_WRAP_BORDER;
    }
    if (has_border)
        memcpy(&s->border,
               find_state(m->thread, GEN_HEAP_DYNAMIC, gen_get(state, GEN_SAMPLER_BORDER), GEN_BORDER_DWORDS,
                          "a border colour"),
               sizeof(s->border));
}

static int32_t wrap_index(enum gen_wrap wrap, int64_t index, int64_t size)
{
    int64_t period = wrap == GEN_WRAP_MIRROR ? 2 * size : size;

    if (index >= 0 && index < size)
        return index;
    if (wrap == GEN_WRAP_BORDER)
        return -1;
    if (wrap == GEN_WRAP_CLAMP)
        return index < 0 ? 0 : size - 1;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

static double coordinate_of(uint32_t bits)
{
    float value = (union colour){{bits}}.real[0];

    return isnan(value) ? 0 : MAX(-0x1p32f, MIN(value, 0x1p32f));
}

/* In texels, in fixed point. */
static int64_t fixed_coordinate(const struct sampler *s, unsigned axis, uint32_t bits)
{
    double scaled =
        coordinate_of(bits) * (s->is_normalized ? s->image->extent[axis] : 1) * (1 << FRACTION_BITS);

    if (s->rounds_addresses)
        scaled += 0.5;
    return (int64_t)scaled - (scaled < (int64_t)scaled);
}

static int32_t layer_of(const struct sampler *s, const uint32_t *parameters)
{
    if (!s->image->is_array || s->dimensions == AXES)
        return 0;
    return wrap_index(GEN_WRAP_CLAMP, lrint(coordinate_of(parameters[s->dimensions])), s->image->extent[2]);
}

static union colour fetch(const struct sampler *s, const int32_t position[AXES])
{
    return texel_read(s->image->format, image_texel(s->message->thread, s->image, position), &s->border);
}

static union colour sample_nearest(const struct sampler *s, const uint32_t parameters[PARAMETERS])
{
    int32_t position[AXES] = {0, 0, layer_of(s, parameters)};

    for (unsigned axis = 0; axis < s->dimensions; axis++)
        position[axis] =
            wrap_index(s->wrap[axis], fixed_coordinate(s, axis, parameters[axis]) >> FRACTION_BITS,
                       s->image->extent[axis]);
    return fetch(s, position);
}

static union colour sample_linear(const struct sampler *s, const uint32_t parameters[PARAMETERS])
{
    enum { ONE = 1 << FRACTION_BITS };
    int32_t position[AXES] = {0, 0, layer_of(s, parameters)};
    int64_t fixed[AXES];
    double sums[COLOUR_CHANNELS] = {-0.0, -0.0, -0.0, -0.0};

    for (unsigned axis = 0; axis < s->dimensions; axis++)
        fixed[axis] = fixed_coordinate(s, axis, parameters[axis]) - ONE / 2;
    for (unsigned corner = 0; corner < 1u << s->dimensions; corner++) {
        double weight = 1;

        for (unsigned axis = 0; axis < s->dimensions; axis++) {
            bool is_upper = corner >> axis & 1;
            double fraction = (double)(fixed[axis] & (ONE - 1)) / ONE;

            weight *= is_upper ? fraction : 1 - fraction;
            position[axis] =
                wrap_index(s->wrap[axis], (fixed[axis] >> FRACTION_BITS) + is_upper, s->image->extent[axis]);
        }
        if (weight == 0)
            continue;

        union colour texel = fetch(s, position);
        for (unsigned channel = 0; channel < COLOUR_CHANNELS; channel++)
            sums[channel] += weight * texel.real[channel];
    }
    return (union colour){.real = {sums[0], sums[1], sums[2], sums[3]}};
}

static union colour load(const struct sampler *s, const uint32_t parameters[PARAMETERS])
{
    int32_t position[AXES];

    image_position(s->image, parameters, position);
    return parameters[LEVEL] ? texel_read(s->image->format, NULL, &s->border) : fetch(s, position);
}

static union colour measure(const struct sampler *s,
                            __attribute__((unused)) const uint32_t parameters[PARAMETERS])
{
    union colour size = {.bits[LEVEL] = 1};

    memcpy(size.bits, s->image->extent, s->dimensions * sizeof(uint32_t));
    if (s->image->is_array)
        size.bits[s->dimensions] = s->image->extent[2];
    return size;
}

/* Which parameter each of a message's is. */
static const struct message_type {
    sample_function *function;
    uint8_t count, order[PARAMETERS];
} types[32] = {
    [GEN_SAMPLE] = {sample_nearest, 3, {0, 1, 2}},
    [GEN_SAMPLE_LZ] = {sample_nearest, 3, {0, 1, 2}},
    [GEN_SAMPLE_L] = {sample_nearest, 4, {LEVEL, 0, 1, 2}},
    [GEN_SAMPLE_LD] = {load, 4, {0, 1, LEVEL, 2}},
    [GEN_SAMPLE_LD_LZ] = {load, 3, {0, 1, 2}},
    [GEN_SAMPLE_RESINFO] = {measure, 1, {LEVEL}},
};

static void answer(const struct sampler *s, const struct message_type *type, unsigned width,
                   unsigned channels)
{
    const struct message *m = s->message;
    sample_function *function = s->is_linear ? sample_linear : type->function;
    unsigned count = m->payload_registers * REGISTER_DWORDS / width;

    message_require(m, count >= 1 && count <= type->count, "has the wrong number of parameters");
    message_expect(m, count * width / REGISTER_DWORDS,
                   __builtin_popcount(channels) * width / REGISTER_DWORDS);

    eu_foreach_lane (lane, m->lanes & low_mask(width)) {
        uint32_t parameters[PARAMETERS] = {0}, *response = m->response + lane;

        for (unsigned i = 0; i < count; i++)
            parameters[type->order[i]] = m->payload[i * width + lane];

        union colour colour = function(s, parameters);
        eu_foreach_lane (channel, channels) {
            *response =
                function == measure ? colour.bits[channel] : image_swizzle(s->image, &colour, channel);
            response += width;
        }
    }
}

static void flush_cache(const struct message *m)
{
    message_require(m, m->header && message_field(m, GEN_SAMPLER_SIMD) == GEN_SAMPLER_SIMD32,
                    "needs a header, and SIMD32");
    message_expect(m, 0, 1);
    sim_poison(m->response, GEN_GRF_BYTES);
}

void sampler_message(struct message *m)
{
    if (message_field(m, GEN_SAMPLER_TYPE) == GEN_SAMPLE_CACHE_FLUSH)
        return flush_cache(m);

    const struct message_type *type = &types[message_field(m, GEN_SAMPLER_TYPE)];
    unsigned simd = message_field(m, GEN_SAMPLER_SIMD);
    unsigned channels_off = m->header ? gen_get(m->header, GEN_HEADER_CHANNELS_OFF) : 0;
    struct sampler s = {.message = m, .image = message_image(m, ACCESS_SAMPLE)};

    if (!type->function)
        eu_stop(m->thread, "unknown message to the sampler, with descriptor %#010x", m->descriptor);
    message_require(m, simd == GEN_SAMPLER_SIMD8 || simd == GEN_SAMPLER_SIMD16,
                    "is neither SIMD8 nor SIMD16");
    message_require(m,
                    !message_field(m, GEN_SAMPLER_HALF_PARAMETERS) &&
                        !message_field(m, GEN_SAMPLER_HALF_RESULTS) &&
                        !(m->header && gen_get(m->header, GEN_HEADER_TEXEL_OFFSETS)),
                    "has halves or texel offsets, which are not modelled");
    s.dimensions = image_dimensions(s.image);
    if (type->function == sample_nearest)
        read_sampler_state(&s);

    eu_suspend_rounding(m->thread);
    answer(&s, type, simd == GEN_SAMPLER_SIMD8 ? 8 : 16, ~channels_off & low_mask(COLOUR_CHANNELS));
    eu_resume_rounding(m->thread);
}

/* Every type of image: fetched, written, and sampled in every mode. A message differs with the number of
 * coordinates and of channels that are used. */
#include <math.h>

#include "selftest/suites/texels.h"

static const struct image_type {
    const char *name, *type;
    cl_mem_object_type kind;
    unsigned axes, coordinates; /* An array has a coordinate more than it has axes. */
    size_t size[3];
    bool is_on_buffer;
} image_types[] = {
    {"1d", "image1d_t", CL_MEM_OBJECT_IMAGE1D, 1, 1, {70, 1, 1}, false},
    {"1d-buffer", "image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER, 1, 1, {70, 1, 1}, true},
    {"1d-array", "image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY, 1, 2, {19, 5, 1}, false},
    {"2d", "image2d_t", CL_MEM_OBJECT_IMAGE2D, 2, 2, {19, 35, 1}, false},
    {"2d-buffer", "image2d_t", CL_MEM_OBJECT_IMAGE2D, 2, 2, {64, 5, 1}, true},
    {"2d-array", "image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 3, {11, 7, 5}, false},
    {"3d", "image3d_t", CL_MEM_OBJECT_IMAGE3D, 3, 3, {11, 7, 5}, false},
};

struct sampling {
    cl_addressing_mode addressing;
    bool is_linear, is_normalized;
};

struct image {
    const struct image_type *type;
    const struct gen_format *format;
    struct array *texels;
};

static struct image make_image(const struct image_type *type, enum gen_format_id id, cl_mem_flags flags)
{
    const struct gen_format *format = gen_format_by_id(id);
    struct array *texels = random_texels(format, volume(type->size));

    image_of(texels, format, flags,
             (cl_image_desc){type->kind, type->size[0], type->size[1], type->size[2],
                             .image_array_size = type->size[type->coordinates - 1],
                             .buffer = type->is_on_buffer ? buffer_of(texels) : NULL});
    return (struct image){type, format, texels};
}

static const char *coordinates_of(const struct image_type *type)
{
    return type->coordinates == 1 ? "at[id].x" : type->coordinates == 2 ? "at[id].xy" : "at[id]";
}

/* Work-item `id` has texel `id * step`, as four coordinates. */
static struct array *spread_coordinates(const struct image_type *type, size_t step)
{
    struct array *at = random_array(INT, 4 * ITEMS);

    for (size_t id = 0; id < ITEMS; id++) {
        size_t rest = id * step;

        for (unsigned axis = 0; axis < 3; rest /= type->size[axis++])
            set_element(at, 4 * id + axis, (union lane){rest % type->size[axis]});
    }
    return at;
}

static void set_colour(struct array *out, size_t id, const union lane colour[4], unsigned channels)
{
    for (unsigned i = 0; i < 4; i++)
        set_element(out, 4 * id + i, i < channels ? colour[i] : (union lane){0});
}

/* The channels after the first `channels` are stored as zeros. */
static cl_kernel reading_kernel(const struct image *image, const char *coordinate_type, bool has_sampler,
                                unsigned channels)
{
    static const char *const kept[] = {"c.x, 0, 0, 0", "c.xy, 0, 0", "c.xyz, 0", "c"};

    return build_kernel("typedef %s4 colour;\n"
                        "kernel void test(global colour *out, global %s4 *at, read_only %s in%s)\n{\n"
                        "    uint id = get_global_id(0);\n"
                        "    colour c = read_image%s(in, %s%s);\n"
                        "    out[id] = (colour)(%s);\n}\n",
                        colour_type(image->format)->name, coordinate_type, image->type->type,
                        has_sampler ? ", sampler_t sampler" : "", colour_suffix(image->format),
                        has_sampler ? "sampler, " : "", coordinates_of(image->type), kept[channels - 1]);
}

static void test_fetch(const struct image_type *type, unsigned channels)
{
    struct image image = make_image(type, GEN_FORMAT_RGBA32_FLOAT, CL_MEM_READ_ONLY);
    size_t step = volume(type->size) / ITEMS;
    struct array *out = random_array(FLOAT, 4 * ITEMS);
    union lane colour[4];

    RUN(reading_kernel(&image, "int", false, channels), buffer_of(out),
        buffer_of(spread_coordinates(type, step)), image.texels->buffer);
    for (size_t id = 0; id < ITEMS; id++) {
        read_texel(image.format, image.texels, (int)(id * step), colour);
        set_colour(out, id, colour, channels);
    }
    expect(out);
}

/* An image that is also read gets a second write, of what the first left, after a fence. */
static void test_write(const struct image_type *type, bool also_reads)
{
    struct image image =
        make_image(type, GEN_FORMAT_RGBA32_FLOAT, also_reads ? CL_MEM_READ_WRITE : CL_MEM_WRITE_ONLY);
    size_t step = volume(type->size) / ITEMS;
    struct array *in = random_array(FLOAT, 4 * ITEMS);

    RUN(build_kernel("#define AT %s\n"
                     "kernel void test(global float4 *in, global int4 *at, %s %s out)\n{\n"
                     "    uint id = get_global_id(0);\n"
                     "    write_imagef(out, AT, in[id]);\n%s}\n",
                     coordinates_of(type), also_reads ? "read_write" : "write_only", type->type,
                     also_reads ? "    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, "
                                  "memory_scope_work_item);\n"
                                  "    write_imagef(out, AT, 2 * read_imagef(out, AT));\n"
                                : ""),
        buffer_of(in), buffer_of(spread_coordinates(type, step)), image.texels->buffer);
    for (size_t i = 0; i < in->count; i++)
        set_real(image.texels, i / 4 * step * 4 + i % 4, element(in, i).real * (1 + also_reads));
    expect_image(image.texels, type->size);
}

/* Negative for the border. */
static int address(cl_addressing_mode mode, int index, int size)
{
    int in_period = (index % (2 * size) + 2 * size) % (2 * size);

    switch (mode) {
    case CL_ADDRESS_REPEAT:
        return in_period % size;
    case CL_ADDRESS_MIRRORED_REPEAT:
        return in_period < size ? in_period : 2 * size - 1 - in_period;
    case CL_ADDRESS_CLAMP:
        return index < size ? index : -1;
    default:
        return MAX(0, MIN(index, size - 1));
    }
}

/* One of the texels around a position; `corner` has a bit for each axis. Multiplies `*weight` by its own. */
static int corner_texel(const struct image_type *type, struct sampling sampling, const double position[3],
                        unsigned corner, double *weight)
{
    int index = 0;

    for (int axis = 2; axis >= 0; axis--) {
        bool is_filtered = sampling.is_linear && axis < (int)type->axes, is_far = corner >> axis & 1;
        double start = position[axis] - (is_filtered ? 0.5 : 0), fraction = start - floor(start);
        int part = address(sampling.addressing, (int)floor(start) + is_far, (int)type->size[axis]);

        if (is_filtered)
            *weight *= is_far ? fraction : 1 - fraction;
        index = index < 0 || part < 0 ? -1 : index * (int)type->size[axis] + part;
    }
    return index;
}

static void sample(const struct image *image, struct sampling sampling, const double position[3],
                   union lane colour[4])
{
    memset(colour, 0, 4 * sizeof(*colour));
    for (unsigned corner = 0; corner < (sampling.is_linear ? 1U << image->type->axes : 1); corner++) {
        double weight = 1;
        union lane texel[4];

        read_texel(image->format, image->texels,
                   corner_texel(image->type, sampling, position, corner, &weight), texel);
        for (unsigned i = 0; i < 4; i++)
            colour[i] =
                sampling.is_linear ? (union lane){.real = colour[i].real + weight * texel[i].real} : texel[i];
    }
}

/* In texels. It keeps clear of their edges, where a sampler may round either way. */
static double random_position(const struct image_type *type, struct sampling sampling, unsigned axis)
{
    double size = (double)type->size[axis], margin = sampling.addressing == CL_ADDRESS_NONE ? -1 : 3;

    if (axis >= type->axes)
        return floor(random_between(0, size));
    return floor(4 * random_between(-margin, size + margin)) / 4 + 0.125;
}

static void test_sampling(const struct image_type *type, enum gen_format_id format, struct sampling sampling,
                          unsigned channels)
{
    struct image image = make_image(type, format, CL_MEM_READ_ONLY);
    struct array *at = random_array(FLOAT, 4 * ITEMS),
                 *out = random_array(colour_type(image.format), 4 * ITEMS);
    cl_sampler sampler = CREATE(clCreateSampler, gpu.context, sampling.is_normalized, sampling.addressing,
                                sampling.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);

    buffer_of(out);
    for (size_t id = 0; id < ITEMS; id++) {
        double position[3];
        union lane colour[4];

        for (unsigned axis = 0; axis < 3; axis++) {
            position[axis] = random_position(type, sampling, axis);
            set_real(at, 4 * id + axis,
                     position[axis] /
                         (sampling.is_normalized && axis < type->axes ? (double)type->size[axis] : 1));
        }
        sample(&image, sampling, position, colour);
        set_colour(out, id, colour, channels);
    }
    RUN(reading_kernel(&image, "float", true, channels), out->buffer, buffer_of(at), image.texels->buffer,
        sampler);

    /* A filter's weights have 8 bits on each axis. */
    out->absolute_error = sampling.is_linear ? type->axes / 128.0 : 0;
    expect(out);
    CALL(clReleaseSampler, sampler);
}

static void walk_samplers(const struct image_type *type, enum gen_format_id format, const char *format_name)
{
    static const char *const modes[] = {"none", "edge", "border", "repeat", "mirror"};
    unsigned variants = is_integer(colour_type(gen_format_by_id(format))) ? 2 : 4;

    for (unsigned mode = 0; mode < ARRAY_SIZE(modes); mode++) {
        for (unsigned variant = 0; variant < variants; variant++) {
            struct sampling sampling = {CL_ADDRESS_NONE + mode, variant / 2, variant % 2};

            if ((sampling.is_normalized || sampling.addressing < CL_ADDRESS_REPEAT) &&
                begin_case(ANY_WIDTH, "%s/%s/%s/%s%s", type->name, format_name, modes[mode],
                           sampling.is_linear ? "linear" : "nearest",
                           sampling.is_normalized ? "/normalized" : ""))
                test_sampling(type, format, sampling, 4);
        }
    }
}

static void walk_messages(const struct image_type *type, unsigned width)
{
    const struct sampling filtered = {CL_ADDRESS_CLAMP_TO_EDGE, .is_linear = true};
    const char *mode = mode_of_width(width);

    for (unsigned channels = 1; channels <= 4; channels++) {
        if (begin_case(mode, "%s/fetch/%.*s/simd%u", type->name, channels, "xyzw", width))
            test_fetch(type, channels);
        if (!type->is_on_buffer &&
            begin_case(mode, "%s/sample/%.*s/simd%u", type->name, channels, "xyzw", width))
            test_sampling(type, GEN_FORMAT_RGBA32_FLOAT, filtered, channels);
    }
    for (int also_reads = 0; also_reads <= gen_device_offers(host.chip, "__opencl_c_read_write_images");
         also_reads++)
        if (begin_case(mode, "%s/%s/simd%u", type->name, also_reads ? "update" : "write", width))
            test_write(type, also_reads);
}

static void walk(void)
{
    for (const struct image_type *type = image_types; type < image_types + ARRAY_SIZE(image_types); type++) {
        foreach_width (width)
            walk_messages(type, width);
        if (type->kind == CL_MEM_OBJECT_IMAGE1D_BUFFER)
            continue;
        walk_samplers(type, GEN_FORMAT_RGBA32_FLOAT, "RGBA32_FLOAT");
        if (type->kind != CL_MEM_OBJECT_IMAGE2D || type->is_on_buffer)
            continue;
        walk_samplers(type, GEN_FORMAT_R16_FLOAT, "R16_FLOAT");
        walk_samplers(type, GEN_FORMAT_R8_UINT, "R8_UINT");
        walk_samplers(type, GEN_FORMAT_RGBA16_SINT, "RGBA16_SINT");
    }
}

const struct suite images_suite = {"images", .walk = walk};

/* Every format of the specification's table, in a texture and in a renderbuffer. */
#include "utests/graphics/gl.h"

struct format {
    GLenum internal, pixel_format, pixel_type;
    cl_image_format expected;
    unsigned bytes;
};

/* clang-format off */
#define FORMATS_OF(name, pixels, order, count)                                                           \
    {GL_##name##8,        pixels,           GL_UNSIGNED_BYTE,  {order, CL_UNORM_INT8},     count},     \
    {GL_##name##16,       pixels,           GL_UNSIGNED_SHORT, {order, CL_UNORM_INT16},    2 * count}, \
    {GL_##name##8_SNORM,  pixels,           GL_BYTE,           {order, CL_SNORM_INT8},     count},     \
    {GL_##name##16_SNORM, pixels,           GL_SHORT,          {order, CL_SNORM_INT16},    2 * count}, \
    {GL_##name##16F,      pixels,           GL_HALF_FLOAT,     {order, CL_HALF_FLOAT},     2 * count}, \
    {GL_##name##32F,      pixels,           GL_FLOAT,          {order, CL_FLOAT},          4 * count}, \
    {GL_##name##8I,       pixels##_INTEGER, GL_BYTE,           {order, CL_SIGNED_INT8},    count},     \
    {GL_##name##16I,      pixels##_INTEGER, GL_SHORT,          {order, CL_SIGNED_INT16},   2 * count}, \
    {GL_##name##32I,      pixels##_INTEGER, GL_INT,            {order, CL_SIGNED_INT32},   4 * count}, \
    {GL_##name##8UI,      pixels##_INTEGER, GL_UNSIGNED_BYTE,  {order, CL_UNSIGNED_INT8},  count},     \
    {GL_##name##16UI,     pixels##_INTEGER, GL_UNSIGNED_SHORT, {order, CL_UNSIGNED_INT16}, 2 * count}, \
    {GL_##name##32UI,     pixels##_INTEGER, GL_UNSIGNED_INT,   {order, CL_UNSIGNED_INT32}, 4 * count}

static const struct format formats[] = {
    FORMATS_OF(R,    GL_RED,  CL_R,    1),
    FORMATS_OF(RG,   GL_RG,   CL_RG,   2),
    FORMATS_OF(RGBA, GL_RGBA, CL_RGBA, 4),
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE,            {CL_sRGBA, CL_UNORM_INT8},  4},
    {GL_RGBA,         GL_RGBA, GL_UNSIGNED_INT_8_8_8_8_REV, {CL_RGBA,  CL_UNORM_INT8},  4},
    {GL_RGBA,         GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV, {CL_BGRA,  CL_UNORM_INT8},  4},
    {GL_RGBA,         GL_RGBA, GL_UNSIGNED_SHORT,           {CL_RGBA,  CL_UNORM_INT16}, 8},
    {GL_RED,          GL_RED,  GL_UNSIGNED_BYTE,            {CL_R,     CL_UNORM_INT8},  1},
};
/* clang-format on */

static void expect_format(cl_mem image, const struct format *format)
{
    cl_image_format found = INFO(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);

    ck_assert_msg(memcmp(&found, &format->expected, sizeof(found)) == 0, "%#x became %#x, %#x",
                  format->internal, found.image_channel_order, found.image_channel_data_type);
}

static void exchange_texture(const struct format *format, size_t width, size_t height)
{
    size_t size = width * height * format->bytes;
    uint8_t *from_gl = new_noise(size, 0), *from_cl = new_noise(size, 1);
    GLuint texture = gl_new_texture(GL_TEXTURE_2D);

    glTexImage2D(GL_TEXTURE_2D, 0, format->internal, width, height, 0, format->pixel_format,
                 format->pixel_type, from_gl);

    /* The host writes it whatever kernels may do. */
    cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    expect_format(image, format);
    acquire(image);
    expect_contents(image, from_gl);
    write_contents(image, from_cl);
    release(image);
    glGetTexImage(GL_TEXTURE_2D, 0, format->pixel_format, format->pixel_type, from_gl);
    ck_assert_mem_eq(from_gl, from_cl, size);

    ck_assert_cl(clReleaseMemObject(image));
    glDeleteTextures(1, &texture);
    free(from_gl);
    free(from_cl);
}

TEST(textures_of_each_format_go_both_ways)
{
    gl_open();
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        exchange_texture(&formats[i], 13, 7);
        exchange_texture(&formats[i], LARGE_SIDE, LARGE_SIDE / formats[i].bytes + 1);
    }
}

static cl_mem share_new_renderbuffer(GLenum format, size_t width, size_t height, GLuint *renderbuffer)
{
    cl_int status;

    glCreateRenderbuffers(1, renderbuffer);
    glNamedRenderbufferStorage(*renderbuffer, format, width, height);

    cl_mem image = clCreateFromGLRenderbuffer(gpu()->context, CL_MEM_READ_ONLY, *renderbuffer, &status);
    ck_assert_msg(image, "%#x gives %d", format, status);
    return image;
}

TEST(renderbuffers_of_each_sized_format_are_described)
{
    GLuint renderbuffer, name;
    cl_gl_object_type type;

    gl_open();
    for (size_t i = 0; formats[i].internal != GL_RGBA; i++) {
        cl_mem image = share_new_renderbuffer(formats[i].internal, 13, 7, &renderbuffer);
        size_t region[3];

        expect_format(image, &formats[i]);
        image_region(image, region);
        ck_assert_mem_eq(region, AT(13, 7, 1), sizeof(region));
        ck_assert_cl(clGetGLObjectInfo(image, &type, &name));
        ck_assert_uint_eq(type, CL_GL_OBJECT_RENDERBUFFER);
        ck_assert_uint_eq(name, renderbuffer);
    }
}

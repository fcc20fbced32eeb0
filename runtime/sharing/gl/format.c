#include "runtime/sharing/gl/format.h"

static const struct channel_type {
    GLenum numeric;
    GLint bits;
    cl_channel_type type;
    GLenum pixel_type;
} channel_types[] = {
    {GL_UNSIGNED_NORMALIZED, 8, CL_UNORM_INT8, GL_UNSIGNED_BYTE},
    {GL_UNSIGNED_NORMALIZED, 16, CL_UNORM_INT16, GL_UNSIGNED_SHORT},
    {GL_SIGNED_NORMALIZED, 8, CL_SNORM_INT8, GL_BYTE},
    {GL_SIGNED_NORMALIZED, 16, CL_SNORM_INT16, GL_SHORT},
    {GL_UNSIGNED_INT, 8, CL_UNSIGNED_INT8, GL_UNSIGNED_BYTE},
    {GL_UNSIGNED_INT, 16, CL_UNSIGNED_INT16, GL_UNSIGNED_SHORT},
    {GL_UNSIGNED_INT, 32, CL_UNSIGNED_INT32, GL_UNSIGNED_INT},
    {GL_INT, 8, CL_SIGNED_INT8, GL_BYTE},
    {GL_INT, 16, CL_SIGNED_INT16, GL_SHORT},
    {GL_INT, 32, CL_SIGNED_INT32, GL_INT},
    {GL_FLOAT, 16, CL_HALF_FLOAT, GL_HALF_FLOAT},
    {GL_FLOAT, 32, CL_FLOAT, GL_FLOAT},
};

static const struct channel_order {
    unsigned count;
    cl_channel_order order;
    GLenum pixel_format, integer_pixel_format;
} channel_orders[] = {
    {1, CL_R, GL_RED, GL_RED_INTEGER},
    {2, CL_RG, GL_RG, GL_RG_INTEGER},
    {4, CL_RGBA, GL_RGBA, GL_RGBA_INTEGER},
};

static const struct channel_order *order_of(const struct channels *channels)
{
    for (size_t i = 0; i < ARRAY_SIZE(channel_orders); i++) {
        bool is_match = true;

        for (unsigned channel = 0; channel < CHANNELS; channel++)
            is_match &=
                channels->bits[channel] == (channel < channel_orders[i].count ? channels->bits[0] : 0);
        if (is_match)
            return &channel_orders[i];
    }
    return NULL;
}

static const struct channel_type *type_of(const struct channels *channels)
{
    for (size_t i = 0; i < ARRAY_SIZE(channel_types); i++)
        if (channel_types[i].numeric == channels->numeric && channel_types[i].bits == channels->bits[0])
            return &channel_types[i];
    return NULL;
}

GLint gl_format_parameter(const struct gl_link *link, GLenum internal_format, GLenum name)
{
    GLint value = 0;

    link->gl.glGetInternalformativ(GL_TEXTURE_2D, internal_format, name, 1, &value);
    return value;
}

cl_int gl_set_format(const struct gl_link *link, struct gl_object *object, const struct channels *channels)
{
    const struct channel_order *order = order_of(channels);
    const struct channel_type *type = type_of(channels);
    const cl_image_desc *desc = &object->desc;

    if (!order || !type || gl_format_parameter(link, object->internal_format, GL_TEXTURE_COMPRESSED))
        return failure(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "OpenCL has no match for GL's internal format %#x",
                       object->internal_format);

    bool is_srgb = gl_format_parameter(link, object->internal_format, GL_COLOR_ENCODING) == GL_SRGB;
    if (is_srgb && order->order != CL_RGBA)
        return failure(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "an sRGB image must have four channels");

    bool is_integer = type->numeric == GL_INT || type->numeric == GL_UNSIGNED_INT;
    size_t texels =
        desc->image_width * MAX(desc->image_height, 1) * MAX(desc->image_depth + desc->image_array_size, 1);
    object->format = (cl_image_format){is_srgb ? CL_sRGBA : order->order, type->type};
    object->pixel_format = is_integer ? order->integer_pixel_format : order->pixel_format;
    object->pixel_type = type->pixel_type;
    object->size = texels * order->count * type->bits / 8;
    return CL_SUCCESS;
}

/* Mesa may keep four bytes as BGRA, and says so only as the format that it prefers to read a framebuffer in.
 * It does not say so for sRGB. */
void gl_find_order_in_memory(const struct gl_link *link, struct gl_object *object)
{
    const struct gl_functions *gl = &link->gl;
    GLint preferred = GL_NONE;

    if (object->format.image_channel_order == CL_sRGBA)
        object->may_be_in_place = false;
    if (object->format.image_channel_order != CL_RGBA ||
        object->format.image_channel_data_type != CL_UNORM_INT8)
        return;

    GLuint framebuffer = gl_begin_reading(link, object);
    gl->glGetIntegerv(GL_IMPLEMENTATION_COLOR_READ_FORMAT, &preferred);
    gl->glDeleteFramebuffers(1, &framebuffer);
    if (preferred == GL_BGRA) {
        object->format.image_channel_order = CL_BGRA;
        object->pixel_format = GL_BGRA;
    } else if (preferred != GL_RGBA) {
        object->may_be_in_place = false;
    }
}

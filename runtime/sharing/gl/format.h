/* The OpenCL format of a GL image. It is judged by the channels that GL really gave the image, since an
 * internal format such as GL_RGBA leaves that open. These need the companion to be current. */
#pragma once

#include "runtime/sharing/gl/object.h"

enum { CHANNELS = 4 };

struct channels {
    GLint bits[CHANNELS];
    GLenum numeric;
};

GLint gl_format_parameter(const struct gl_link *link, GLenum internal_format, GLenum name);

/* The object has its size in texels and its internal format. */
cl_int gl_set_format(const struct gl_link *link, struct gl_object *object, const struct channels *channels);

/* For an image that may be shared in place. It corrects the format, or finds that the image may not. */
void gl_find_order_in_memory(const struct gl_link *link, struct gl_object *object);

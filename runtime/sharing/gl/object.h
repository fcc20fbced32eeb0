/* A buffer, texture level or renderbuffer of GL, whose contents are shared in place or by copying. */
#pragma once

#include <CL/cl_gl.h>

#include "runtime/sharing/gl/link.h"

struct gl_object {
    /* As the application names it. A buffer's target is GL_ARRAY_BUFFER. */
    GLenum target;
    GLuint name;
    GLint level;

    cl_gl_object_type type;
    size_t size;       /* In bytes, with no padding. */
    bool is_immutable; /* Its storage came from glTexStorage or glBufferStorage. */

    /* Of a buffer, or the one under a buffer texture. */
    GLuint buffer;
    size_t offset;

    /* Of an image. */
    cl_image_format format;
    cl_image_desc desc;
    GLenum internal_format, pixel_format, pixel_type;
    GLint levels;      /* That the texture has. */
    GLint first_layer; /* In the texture. GL counts the faces of a cube as layers. */

    /* A buffer; or an image that should start its storage, with its channels as `format` says. */
    bool may_be_in_place;
};

bool gl_is_texture_target(GLenum target); /* Of those that OpenCL can share. */

/* These need the companion to be current. The first completes an object that is only named. */
cl_int gl_describe(const struct gl_link *link, struct gl_object *object);
cl_int gl_download(const struct gl_link *link, const struct gl_object *object, void *bytes);
cl_int gl_upload(const struct gl_link *link, const struct gl_object *object, const void *bytes);
bool gl_is_worth_exporting(const struct gl_link *link, const struct gl_object *object);

/* So does this, which binds a new framebuffer with the image for reading. The caller deletes it. */
GLuint gl_begin_reading(const struct gl_link *link, const struct gl_object *object);

/* The caller closes the descriptor. */
bool gl_export(cl_context context, const struct gl_object *object, struct dma_buf_place *place);

/* Whether GL sees the very texels of an image that has been laid over its export. */
bool gl_sees_image(cl_mem image, const struct gl_object *object);

static inline bool gl_is_cube_face(GLenum target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

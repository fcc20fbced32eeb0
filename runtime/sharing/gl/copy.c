/* Copies between a GL object and the host, which GL does whatever the layout and the compression. */
#include "runtime/sharing/gl/object.h"

struct box {
    GLsizei width, height, depth;
};

/* GL has the layers of a 1D array along y. */
static struct box box_of(const struct gl_object *object)
{
    const cl_image_desc *desc = &object->desc;
    struct box box = {
        .width = desc->image_width,
        .height = MAX(desc->image_height, 1),
        .depth = MAX(desc->image_depth + desc->image_array_size, 1),
    };

    if (object->target == GL_TEXTURE_1D_ARRAY)
        SWAP(box.height, box.depth);
    return box;
}

static cl_int check_copy(const struct gl_link *link, const struct gl_object *object)
{
    GLenum error = link->gl.glGetError();

    if (error == GL_OUT_OF_MEMORY)
        return failure(CL_OUT_OF_RESOURCES, "GL has no memory to copy its object %u", object->name);
    if (error)
        return failure(CL_INVALID_GL_OBJECT, "the GL object %u has been deleted, redefined or mapped",
                       object->name);
    return CL_SUCCESS;
}

GLuint gl_begin_reading(const struct gl_link *link, const struct gl_object *object)
{
    const struct gl_functions *gl = &link->gl;
    GLuint framebuffer;

    gl->glCreateFramebuffers(1, &framebuffer);
    if (object->target == GL_RENDERBUFFER)
        gl->glNamedFramebufferRenderbuffer(framebuffer, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, object->name);
    else
        gl->glNamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, object->name, object->level);
    gl->glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static void download_renderbuffer(const struct gl_link *link, const struct gl_object *object, void *bytes)
{
    const struct gl_functions *gl = &link->gl;
    GLuint framebuffer = gl_begin_reading(link, object);
    struct box box = box_of(object);

    gl->glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    gl->glReadPixels(0, 0, box.width, box.height, object->pixel_format, object->pixel_type, bytes);
    gl->glDeleteFramebuffers(1, &framebuffer);
}

cl_int gl_download(const struct gl_link *link, const struct gl_object *object, void *bytes)
{
    const struct gl_functions *gl = &link->gl;
    struct box box = box_of(object);

    gl->glPixelStorei(GL_PACK_ALIGNMENT, 1);
    if (object->buffer)
        gl->glGetNamedBufferSubData(object->buffer, object->offset, object->size, bytes);
    else if (object->target == GL_RENDERBUFFER)
        download_renderbuffer(link, object, bytes);
    else
        gl->glGetTextureSubImage(object->name, object->level, 0, 0, object->first_layer, box.width,
                                 box.height, box.depth, object->pixel_format, object->pixel_type,
                                 MIN(object->size, INT32_MAX), bytes);
    return check_copy(link, object);
}

/* Not by glBufferSubData, which may give the buffer new memory behind the application's bindings. */
static void upload_buffer(const struct gl_link *link, const struct gl_object *object, const void *bytes)
{
    const struct gl_functions *gl = &link->gl;
    void *map = gl->glMapNamedBufferRange(object->buffer, object->offset, object->size,
                                          GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT);
    GLuint staging;

    if (map) {
        memcpy(map, bytes, object->size);
        gl->glUnmapNamedBuffer(object->buffer);
        return;
    }

    /* Its storage allows no map, or has a persistent one. */
    gl->glGetError();
    gl->glCreateBuffers(1, &staging);
    gl->glNamedBufferStorage(staging, object->size, bytes, 0);
    gl->glCopyNamedBufferSubData(staging, object->buffer, 0, object->offset, object->size);
    gl->glDeleteBuffers(1, &staging);
}

static void upload_renderbuffer(const struct gl_link *link, const struct gl_object *object, const void *bytes)
{
    const struct gl_functions *gl = &link->gl;
    struct box box = box_of(object);
    GLuint staging;

    gl->glCreateTextures(GL_TEXTURE_2D, 1, &staging);
    gl->glBindTexture(GL_TEXTURE_2D, staging);
    gl->glTextureParameteri(staging, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    gl->glTextureParameteri(staging, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    gl->glTexImage2D(GL_TEXTURE_2D, 0, object->internal_format, box.width, box.height, 0,
                     object->pixel_format, object->pixel_type, bytes);
    gl->glCopyImageSubData(staging, GL_TEXTURE_2D, 0, 0, 0, 0, object->name, GL_RENDERBUFFER, 0, 0, 0, 0,
                           box.width, box.height, 1);
    gl->glDeleteTextures(1, &staging);
}

static void upload_texture(const struct gl_link *link, const struct gl_object *object, const void *bytes)
{
    const struct gl_functions *gl = &link->gl;
    GLenum format = object->pixel_format, type = object->pixel_type;
    struct box box = box_of(object);

    switch (object->target) {
    case GL_TEXTURE_1D:
        gl->glTextureSubImage1D(object->name, object->level, 0, box.width, format, type, bytes);
        break;
    case GL_TEXTURE_1D_ARRAY:
    case GL_TEXTURE_2D:
    case GL_TEXTURE_RECTANGLE:
        gl->glTextureSubImage2D(object->name, object->level, 0, 0, box.width, box.height, format, type,
                                bytes);
        break;
    default:
        gl->glTextureSubImage3D(object->name, object->level, 0, 0, object->first_layer, box.width, box.height,
                                box.depth, format, type, bytes);
    }
}

cl_int gl_upload(const struct gl_link *link, const struct gl_object *object, const void *bytes)
{
    link->gl.glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (object->buffer)
        upload_buffer(link, object, bytes);
    else if (object->target == GL_RENDERBUFFER)
        upload_renderbuffer(link, object, bytes);
    else
        upload_texture(link, object, bytes);
    return check_copy(link, object);
}

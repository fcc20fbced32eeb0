/* Memory objects from GL objects, and the queries about them. */
#include <stdlib.h>
#include <unistd.h>

#include "runtime/sharing/gl/origin.h"

static struct gl_origin *new_origin(const struct gl_object *object)
{
    struct gl_origin *origin = calloc(1, sizeof(*origin));

    if (origin) {
        origin->origin.sharing.class = &gl_api.class;
        origin->object = *object;
    }
    return origin;
}

/* iris tiles all arrays and 3D textures in the same way. */
static size_t least_rows_per_layer(cl_context context, const struct gl_object *object)
{
    bool is_3d = object->desc.image_type == CL_MEM_OBJECT_IMAGE3D;

    return align_up(object->desc.image_height,
                    layer_row_alignment(context->device->node.chip, is_3d, GEN_TILED_Y));
}

/* NULL if GL or the hardware cannot do it. */
static cl_mem share_in_place(cl_context context, cl_mem_flags flags, const struct gl_object *object)
{
    struct shared_request request = {.context = context, .flags = flags};

    if (!object->may_be_in_place || !gl_export(context, object, &request.place))
        return NULL;
    gl_finish_current(gl_link_of(context));
    request.origin = (struct origin *)new_origin(object);
    request.place.rows_per_layer = least_rows_per_layer(context, object);

    cl_mem mem = object->buffer ? shared_buffer_new(&request, object->size, NULL)
                                : shared_image_new(&request, &object->format, &object->desc, NULL);
    close(request.place.fd);
    if (mem && !object->buffer && !gl_sees_image(mem, object)) {
        clReleaseMemObject(mem);
        return NULL;
    }
    return mem;
}

static cl_mem share_by_copying(cl_context context, cl_mem_flags flags, const struct gl_object *object,
                               cl_int *status)
{
    cl_mem mem = object->buffer
                     ? buffer_create(context, NULL, flags, object->size, NULL, status)
                     : image_create(context, NULL, flags, &object->format, &object->desc, NULL, status);
    if (!mem)
        return NULL;

    struct gl_origin *origin = new_origin(object);
    if (!origin)
        return object_result(mem, CL_OUT_OF_HOST_MEMORY, status);
    origin->is_copied = true;
    mem->sharing = &origin->origin.sharing;
    return mem;
}

/* Takes over the buffer. */
static cl_mem image_over_buffer(cl_mem buffer, const struct gl_object *object, cl_int *status)
{
    cl_image_desc desc = object->desc;

    desc.buffer = buffer;

    cl_mem image = image_create(buffer->context, NULL, buffer->flags, &object->format, &desc, NULL, status);
    clReleaseMemObject(buffer);
    return image;
}

static cl_int run_description(const struct gl_link *link, void *data)
{
    struct gl_object *object = data;
    cl_int status = gl_describe(link, object);

    object->may_be_in_place = object->may_be_in_place && gl_is_worth_exporting(link, object);
    return status;
}

static cl_mem create_from_gl(cl_context context, cl_mem_flags flags, struct gl_object object,
                             cl_int *errcode_ret)
{
    cl_int status = gl_check_context(context);

    if (!status && (flags & ~MEM_KERNEL_ACCESS || !mem_flags_are_valid(flags)))
        status = failure(CL_INVALID_VALUE, "a GL object takes only one flag, for the access of kernels");
    if (!status) {
        gl_finish_current(gl_link_of(context));
        status = gl_run_job(context, gl_link_of(context), run_description, &object);
    }
    if (status)
        return object_result(NULL, status, errcode_ret);

    cl_mem mem = share_in_place(context, flags, &object);
    if (!mem)
        mem = share_by_copying(context, flags, &object, &status);
    if (mem)
        gl_origin_of(mem)->mem = mem;
    if (mem && object.target == GL_TEXTURE_BUFFER)
        mem = image_over_buffer(mem, &object, &status);
    if (status == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        status = failure(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "kernels can only read GL's internal format %#x",
                         object.internal_format);
    return object_result(mem, status, errcode_ret);
}

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint bufobj, cl_int *errcode_ret)
{
    return create_from_gl(context, flags, (struct gl_object){.target = GL_ARRAY_BUFFER, .name = bufobj},
                          errcode_ret);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint renderbuffer,
                                  cl_int *errcode_ret)
{
    return create_from_gl(context, flags, (struct gl_object){.target = GL_RENDERBUFFER, .name = renderbuffer},
                          errcode_ret);
}

static cl_mem create_from_texture(cl_context context, cl_mem_flags flags, struct gl_object texture,
                                  bool is_right_target, cl_int *errcode_ret)
{
    cl_int status = gl_check_context(context);

    if (!status && !is_right_target)
        status = failure(CL_INVALID_VALUE, "this call shares no texture of the target %#x", texture.target);
    return status ? object_result(NULL, status, errcode_ret)
                  : create_from_gl(context, flags, texture, errcode_ret);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                             cl_GLuint texture, cl_int *errcode_ret)
{
    struct gl_object object = {.target = target, .name = texture, .level = miplevel};

    return create_from_texture(context, flags, object, gl_is_texture_target(target), errcode_ret);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                               cl_GLuint texture, cl_int *errcode_ret)
{
    struct gl_object object = {.target = target, .name = texture, .level = miplevel};
    bool is_2d = target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE || gl_is_cube_face(target);

    return create_from_texture(context, flags, object, is_2d, errcode_ret);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint miplevel,
                               cl_GLuint texture, cl_int *errcode_ret)
{
    struct gl_object object = {.target = target, .name = texture, .level = miplevel};

    return create_from_texture(context, flags, object, target == GL_TEXTURE_3D, errcode_ret);
}

cl_int clGetGLObjectInfo(cl_mem memobj, cl_gl_object_type *gl_object_type, cl_GLuint *gl_object_name)
{
    const struct gl_origin *origin = gl_origin_of(memobj);

    if (!origin)
        return object_is(memobj, &mem_class) ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
    if (gl_object_type)
        *gl_object_type = origin->object.type;
    if (gl_object_name)
        *gl_object_name = origin->object.name;
    return CL_SUCCESS;
}

cl_int clGetGLTextureInfo(cl_mem memobj, cl_gl_texture_info param_name, QUERY_PARAMETERS)
{
    const struct gl_origin *origin = gl_origin_of(memobj);

    if (!origin || !gl_is_texture_target(origin->object.target))
        return object_is(memobj, &mem_class) ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT;
    if (!param_value && !param_value_size_ret)
        return failure(CL_INVALID_VALUE, "there is no place for the answer or its size");

    switch (param_name) {
    case CL_GL_TEXTURE_TARGET:
        return answer_as(QUERY, cl_GLenum, origin->object.target);
    case CL_GL_MIPMAP_LEVEL:
        return answer_as(QUERY, cl_GLint, origin->object.level);
    case CL_GL_NUM_SAMPLES:
        return answer_as(QUERY, GLsizei, 1);
    default:
        return unknown_query(param_name);
    }
}

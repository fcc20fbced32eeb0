/* Asks GL about an object, and checks it as the specification of sharing demands. */
#include "runtime/sharing/gl/format.h"

static const struct target {
    GLenum name;
    cl_gl_object_type object_type;
    cl_mem_object_type image_type;
    unsigned mipmapped_axes;
} targets[] = {
    {GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D, 1},
    {GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, 1},
    {GL_TEXTURE_BUFFER, CL_GL_OBJECT_TEXTURE_BUFFER, CL_MEM_OBJECT_IMAGE1D_BUFFER, 0},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, 2},
    {GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, 0},
    {GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, 2},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, 2},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D, 3},
};

enum { CUBE_FACES = 6, AXES = 3 };

static GLint64 buffer_parameter(const struct gl_link *link, GLuint buffer, GLenum name)
{
    GLint64 value = 0;

    link->gl.glGetNamedBufferParameteri64v(buffer, name, &value);
    return value;
}

static cl_int describe_buffer(const struct gl_link *link, struct gl_object *object, GLuint buffer)
{
    if (!link->gl.glIsBuffer(buffer) || !buffer_parameter(link, buffer, GL_BUFFER_SIZE))
        return failure(CL_INVALID_GL_OBJECT, "%u is not a GL buffer with a data store", buffer);

    object->buffer = buffer;
    object->may_be_in_place = true;
    object->size = buffer_parameter(link, buffer, GL_BUFFER_SIZE);
    object->is_immutable = buffer_parameter(link, buffer, GL_BUFFER_IMMUTABLE_STORAGE);
    return CL_SUCCESS;
}

static GLint renderbuffer_parameter(const struct gl_link *link, const struct gl_object *object, GLenum name)
{
    GLint value = 0;

    link->gl.glGetNamedRenderbufferParameteriv(object->name, name, &value);
    return value;
}

static cl_int describe_renderbuffer(const struct gl_link *link, struct gl_object *object)
{
    static const GLenum sizes[CHANNELS] = {GL_RENDERBUFFER_RED_SIZE, GL_RENDERBUFFER_GREEN_SIZE,
                                           GL_RENDERBUFFER_BLUE_SIZE, GL_RENDERBUFFER_ALPHA_SIZE};
    struct channels channels;

    if (!link->gl.glIsRenderbuffer(object->name))
        return failure(CL_INVALID_GL_OBJECT, "%u is not a GL renderbuffer", object->name);

    object->type = CL_GL_OBJECT_RENDERBUFFER;
    object->desc.image_type = CL_MEM_OBJECT_IMAGE2D;
    object->desc.image_width = renderbuffer_parameter(link, object, GL_RENDERBUFFER_WIDTH);
    object->desc.image_height = renderbuffer_parameter(link, object, GL_RENDERBUFFER_HEIGHT);
    if (!object->desc.image_width || !object->desc.image_height)
        return failure(CL_INVALID_GL_OBJECT, "the renderbuffer %u is empty", object->name);
    if (renderbuffer_parameter(link, object, GL_RENDERBUFFER_SAMPLES))
        return failure(CL_INVALID_OPERATION, "the renderbuffer %u is multisampled", object->name);

    object->internal_format = renderbuffer_parameter(link, object, GL_RENDERBUFFER_INTERNAL_FORMAT);
    object->may_be_in_place = true;
    for (unsigned i = 0; i < CHANNELS; i++)
        channels.bits[i] = renderbuffer_parameter(link, object, sizes[i]);
    channels.numeric = gl_format_parameter(link, object->internal_format, GL_INTERNALFORMAT_RED_TYPE);
    return gl_set_format(link, object, &channels);
}

static GLint texture_parameter(const struct gl_link *link, const struct gl_object *object, GLenum name)
{
    GLint value = 0;

    link->gl.glGetTextureParameteriv(object->name, name, &value);
    return value;
}

/* Of the bound texture. Zero for a level that is not defined. */
static GLint level_parameter(const struct gl_link *link, GLenum target, GLint level, GLenum name)
{
    GLint value = 0;

    link->gl.glGetTexLevelParameteriv(target, level, name, &value);
    return value;
}

struct level {
    GLint size[AXES];
    GLenum internal_format;
};

static struct level level_of(const struct gl_link *link, GLenum target, GLint level)
{
    return (struct level){
        .size = {level_parameter(link, target, level, GL_TEXTURE_WIDTH),
                 level_parameter(link, target, level, GL_TEXTURE_HEIGHT),
                 level_parameter(link, target, level, GL_TEXTURE_DEPTH)},
        .internal_format = level_parameter(link, target, level, GL_TEXTURE_INTERNAL_FORMAT),
    };
}

/* What GL's specification calls q. */
static GLint last_level(const struct gl_link *link, const struct gl_object *object,
                        const struct target *target, GLint base)
{
    struct level first = level_of(link, object->target, base);
    GLint longest = 1;

    for (unsigned axis = 0; axis < target->mipmapped_axes; axis++)
        longest = MAX(longest, first.size[axis]);

    GLint last =
        MIN(base + (GLint)log2_floor(longest), texture_parameter(link, object, GL_TEXTURE_MAX_LEVEL));
    return object->is_immutable ? MIN(last, object->levels - 1) : last;
}

/* Whether each of these levels is half of the one before, on every face. */
static bool is_complete(const struct gl_link *link, const struct gl_object *object,
                        const struct target *target, GLint base, GLint last)
{
    bool is_cube = target->name == GL_TEXTURE_CUBE_MAP;
    GLenum first_face = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target->name;
    GLenum end_face = first_face + (is_cube ? CUBE_FACES : 1);
    struct level expected = level_of(link, object->target, base);

    for (GLint level = base; level <= last; level++) {
        for (GLenum face = first_face; face < end_face; face++) {
            struct level found = level_of(link, face, level);

            if (memcmp(&found, &expected, sizeof(found)) != 0)
                return false;
        }
        for (unsigned axis = 0; axis < target->mipmapped_axes; axis++)
            expected.size[axis] = MAX(expected.size[axis] / 2, 1);
    }
    return true;
}

/* As for Mesa's own OpenCL, the base level needs no others, whatever the filter. */
static cl_int check_level(const struct gl_link *link, const struct gl_object *object,
                          const struct target *target)
{
    GLint base = texture_parameter(link, object, GL_TEXTURE_BASE_LEVEL);

    if (object->is_immutable)
        base = MIN(base, object->levels - 1);
    if (!level_parameter(link, object->target, base, GL_TEXTURE_WIDTH))
        return failure(CL_INVALID_GL_OBJECT, "the texture %u has no base level", object->name);

    GLint first = link->is_es ? 0 : base, last = last_level(link, object, target, base);
    if (object->level < first || object->level > last)
        return failure(CL_INVALID_MIP_LEVEL, "the level %d is outside the texture's %d to %d", object->level,
                       first, last);
    if (!is_complete(link, object, target, base, object->level > base ? last : base))
        return failure(CL_INVALID_GL_OBJECT, "the texture %u is incomplete", object->name);
    return CL_SUCCESS;
}

static cl_int describe_texels(const struct gl_link *link, struct gl_object *object,
                              const struct target *target)
{
    static const GLenum sizes[CHANNELS] = {GL_TEXTURE_RED_SIZE, GL_TEXTURE_GREEN_SIZE, GL_TEXTURE_BLUE_SIZE,
                                           GL_TEXTURE_ALPHA_SIZE};
    struct level level = level_of(link, object->target, object->level);
    cl_image_desc *desc = &object->desc;
    struct channels channels;

    if (!level.size[0] || !level.size[1] || !level.size[2])
        return failure(CL_INVALID_GL_OBJECT, "level %d of the texture %u is empty", object->level,
                       object->name);

    desc->image_type = target->image_type;
    desc->image_width = level.size[0];
    desc->image_height = level.size[1];
    if (desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
        SWAP(desc->image_height, desc->image_array_size);
    else if (desc->image_type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        desc->image_array_size = level.size[2];
    else if (desc->image_type == CL_MEM_OBJECT_IMAGE3D)
        desc->image_depth = level.size[2];

    object->internal_format = level.internal_format;
    for (unsigned i = 0; i < CHANNELS; i++)
        channels.bits[i] = level_parameter(link, object->target, object->level, sizes[i]);
    channels.numeric = level_parameter(link, object->target, object->level, GL_TEXTURE_RED_TYPE);
    return gl_set_format(link, object, &channels);
}

static cl_int describe_buffer_texture(const struct gl_link *link, struct gl_object *object,
                                      const struct target *target)
{
    if (object->level)
        return failure(CL_INVALID_MIP_LEVEL, "a buffer texture has only the level 0");

    GLuint buffer = level_parameter(link, GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
    cl_int status = describe_buffer(link, object, buffer);
    object->offset = level_parameter(link, GL_TEXTURE_BUFFER, 0, GL_TEXTURE_BUFFER_OFFSET);
    return status ? status : describe_texels(link, object, target);
}

/* The levels of a mutable texture may lie in several allocations until GL next draws with it. */
static bool starts_its_storage(const struct gl_link *link, const struct gl_object *object)
{
    bool is_1d = object->target == GL_TEXTURE_1D || object->target == GL_TEXTURE_1D_ARRAY;

    if (object->level || is_1d || gl_is_cube_face(object->target))
        return false;
    if (object->is_immutable)
        return !texture_parameter(link, object, GL_TEXTURE_VIEW_MIN_LEVEL) &&
               !texture_parameter(link, object, GL_TEXTURE_VIEW_MIN_LAYER);
    return object->target == GL_TEXTURE_RECTANGLE ||
           !level_parameter(link, object->target, 1, GL_TEXTURE_WIDTH);
}

static cl_int describe_levelled_texture(const struct gl_link *link, struct gl_object *object,
                                        const struct target *target)
{
    object->is_immutable = texture_parameter(link, object, GL_TEXTURE_IMMUTABLE_FORMAT);
    object->levels = object->is_immutable ? texture_parameter(link, object, GL_TEXTURE_VIEW_NUM_LEVELS) : 1;
    object->may_be_in_place = starts_its_storage(link, object);

    cl_int status = check_level(link, object, target);
    return status ? status : describe_texels(link, object, target);
}

static const struct target *find_target(GLenum name)
{
    if (name == GL_TEXTURE_CUBE_MAP)
        return NULL;
    for (size_t i = 0; i < ARRAY_SIZE(targets); i++)
        if (targets[i].name == (gl_is_cube_face(name) ? GL_TEXTURE_CUBE_MAP : name))
            return &targets[i];
    return NULL;
}

bool gl_is_texture_target(GLenum target)
{
    return find_target(target);
}

static cl_int describe_texture(const struct gl_link *link, struct gl_object *object)
{
    const struct gl_functions *gl = &link->gl;
    const struct target *target = find_target(object->target);

    if (!gl->glIsTexture(object->name))
        return failure(CL_INVALID_GL_OBJECT, "%u is not a GL texture", object->name);
    gl->glBindTexture(target->name, object->name);
    if (gl->glGetError())
        return failure(CL_INVALID_GL_OBJECT, "the texture %u is not of the target %#x", object->name,
                       object->target);

    object->type = target->object_type;
    if (gl_is_cube_face(object->target))
        object->first_layer = object->target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;

    cl_int status = object->target == GL_TEXTURE_BUFFER ? describe_buffer_texture(link, object, target)
                                                        : describe_levelled_texture(link, object, target);
    gl->glBindTexture(target->name, 0);
    return status;
}

cl_int gl_describe(const struct gl_link *link, struct gl_object *object)
{
    if (object->target == GL_ARRAY_BUFFER) {
        object->type = CL_GL_OBJECT_BUFFER;
        return describe_buffer(link, object, object->name);
    }

    cl_int status = object->target == GL_RENDERBUFFER ? describe_renderbuffer(link, object)
                                                      : describe_texture(link, object);
    if (!status && object->may_be_in_place && !object->buffer)
        gl_find_order_in_memory(link, object);
    return status;
}

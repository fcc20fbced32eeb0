/* Each kind of texture, at each level. */
#include "utests/graphics/gl.h"

enum { LEVELS = 3, CUBE_FACES = 6 };

static const struct target {
    GLenum name;
    cl_gl_object_type object_type;
    cl_mem_object_type image_type;
    size_t size[3];       /* As GL counts it. */
    unsigned halved_axes; /* Zero for a texture of one level. */
} targets[] = {
    {GL_TEXTURE_1D, CL_GL_OBJECT_TEXTURE1D, CL_MEM_OBJECT_IMAGE1D, {75, 1, 1}, 1},
    {GL_TEXTURE_1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY, CL_MEM_OBJECT_IMAGE1D_ARRAY, {75, 3, 1}, 1},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, {37, 21, 1}, 2},
    {GL_TEXTURE_2D, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, {LARGE_WIDTH, LARGE_HEIGHT, 1}, 2},
    {GL_TEXTURE_RECTANGLE, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, {LARGE_WIDTH, LARGE_HEIGHT, 1}, 0},
    {GL_TEXTURE_CUBE_MAP, CL_GL_OBJECT_TEXTURE2D, CL_MEM_OBJECT_IMAGE2D, {19, 19, CUBE_FACES}, 2},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, {19, 10, 3}, 2},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D, {19, 10, 9}, 3},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, {150, 90, 20}, 0},
    {GL_TEXTURE_2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY, {150, 90, 20}, 2},
    {GL_TEXTURE_3D, CL_GL_OBJECT_TEXTURE3D, CL_MEM_OBJECT_IMAGE3D, {150, 90, 20}, 0},
};

struct level {
    size_t size[3], count;
    cl_uint *texels; /* What it should hold. */
};

static void allocate(const struct target *target, GLint levels)
{
    const size_t *size = target->size;

    if (target->name == GL_TEXTURE_1D)
        glTexStorage1D(target->name, levels, GL_R32UI, size[0]);
    else if (target->name == GL_TEXTURE_2D_ARRAY || target->name == GL_TEXTURE_3D)
        glTexStorage3D(target->name, levels, GL_R32UI, size[0], size[1], size[2]);
    else
        glTexStorage2D(target->name, levels, GL_R32UI, size[0], size[1]);
}

static struct level fill_level(const struct target *target, GLuint texture, GLint index)
{
    struct level level;
    size_t *size = level.size;

    for (unsigned axis = 0; axis < 3; axis++)
        size[axis] = axis < target->halved_axes ? target->size[axis] >> index : target->size[axis];
    level.count = size[0] * size[1] * size[2];
    level.texels = new_noise(level.count * sizeof(cl_uint), index);
    if (size[2] > 1)
        glTextureSubImage3D(texture, index, 0, 0, 0, size[0], size[1], size[2], GL_RED_INTEGER,
                            GL_UNSIGNED_INT, level.texels);
    else if (size[1] > 1)
        glTextureSubImage2D(texture, index, 0, 0, size[0], size[1], GL_RED_INTEGER, GL_UNSIGNED_INT,
                            level.texels);
    else
        glTextureSubImage1D(texture, index, 0, size[0], GL_RED_INTEGER, GL_UNSIGNED_INT, level.texels);
    return level;
}

static void expect_level(GLuint texture, GLint index, const struct level *level)
{
    size_t size = level->count * sizeof(cl_uint);
    void *found = malloc(size);

    glGetTextureImage(texture, index, GL_RED_INTEGER, GL_UNSIGNED_INT, size, found);
    ck_assert_gl();
    ck_assert_mem_eq(found, level->texels, size);
    free(found);
}

static void expect_origin(cl_mem image, const struct target *target, GLenum face, GLint level, GLuint texture)
{
    cl_gl_object_type type;
    GLuint name;

    ck_assert_cl(clGetGLObjectInfo(image, &type, &name));
    ck_assert_uint_eq(type, target->object_type);
    ck_assert_uint_eq(name, texture);
    ck_assert_uint_eq(INFO(cl_mem_object_type, clGetMemObjectInfo, image, CL_MEM_TYPE), target->image_type);
    ck_assert_uint_eq(INFO(GLenum, clGetGLTextureInfo, image, CL_GL_TEXTURE_TARGET), face);
    ck_assert_int_eq(INFO(GLint, clGetGLTextureInfo, image, CL_GL_MIPMAP_LEVEL), level);
}

static void advance_level(const struct target *target, GLuint texture, GLint index, struct level *level)
{
    bool is_cube = target->name == GL_TEXTURE_CUBE_MAP;
    unsigned faces = is_cube ? CUBE_FACES : 1;
    size_t count = level->count / faces, region[3];

    for (unsigned i = 0; i < faces; i++) {
        GLenum face = is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + i : target->name;
        cl_mem image = share_texture(CL_MEM_READ_WRITE, face, index, texture);

        expect_origin(image, target, face, index, texture);
        image_region(image, region);
        ck_assert_mem_eq(region, AT(level->size[0], level->size[1], level->size[2] / faces), sizeof(region));
        acquire(image);
        advance_in_opencl(image, i);
        release(image);
        advance_on_host(level->texels + i * count, count, level->size[0], i);
        ck_assert_cl(clReleaseMemObject(image));
    }
}

TEST(a_kernel_changes_just_the_shared_level_and_face)
{
    gl_open();
    for (const struct target *target = targets; target < targets + ARRAY_SIZE(targets); target++) {
        GLuint texture = gl_new_texture(target->name);
        GLint count = target->halved_axes ? LEVELS : 1;
        struct level levels[LEVELS];

        allocate(target, count);
        for (GLint i = 0; i < count; i++)
            levels[i] = fill_level(target, texture, i);
        for (GLint i = 0; i < count; i++) {
            advance_level(target, texture, i, &levels[i]);
            for (GLint other = 0; other < count; other++)
                expect_level(texture, other, &levels[other]);
        }
    }
}

TEST(a_view_shares_its_own_level_and_layer)
{
    static const struct target array = {GL_TEXTURE_2D_ARRAY, .size = {LARGE_WIDTH, LARGE_HEIGHT, 2},
                                        .halved_axes = 2};
    GLuint view;

    gl_open();

    GLuint texture = gl_new_texture(array.name);
    allocate(&array, 1);

    struct level level = fill_level(&array, texture, 0);
    for (unsigned layer = 0; layer < 2; layer++) {
        glGenTextures(1, &view);
        glTextureView(view, GL_TEXTURE_2D, texture, GL_RGBA8, 0, 1, layer, 1);

        cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, view);
        acquire(image);
        expect_contents(image, level.texels + layer * LARGE_COUNT);
    }
}

/* Mesa allocates again for the second level, and leaves the first behind until it draws. */
TEST(levels_of_a_mutable_texture_are_found)
{
    gl_open();

    GLuint texture = gl_new_texture(GL_TEXTURE_2D);
    void *texels[2];
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    for (GLint level = 0; level < 2; level++) {
        texels[level] = new_noise(LARGE_COUNT * sizeof(cl_uint), level);
        glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, LARGE_WIDTH >> level, LARGE_HEIGHT >> level, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, texels[level]);
    }
    for (GLint level = 0; level < 2; level++) {
        cl_mem image =
            clCreateFromGLTexture2D(gpu()->context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, level, texture, NULL);

        acquire(image);
        expect_contents(image, texels[level]);
    }
}

LOOP_TEST(a_buffer_texture_shares_its_range, 2)
{
    enum { SKIPPED = 12 };
    size_t count = _i ? LARGE_COUNT : 100, size = (count + 2 * SKIPPED) * sizeof(cl_uint);
    cl_uint *expected = new_noise(size, 0);
    cl_gl_object_type type;

    gl_open();

    GLuint buffer = gl_new_buffer(size, expected), texture = gl_new_texture(GL_TEXTURE_BUFFER);
    glTexBufferRange(GL_TEXTURE_BUFFER, GL_R32UI, buffer, SKIPPED * sizeof(cl_uint), count * sizeof(cl_uint));

    cl_mem image = share_texture(CL_MEM_READ_WRITE, GL_TEXTURE_BUFFER, 0, texture);
    ck_assert_cl(clGetGLObjectInfo(image, &type, NULL));
    ck_assert_uint_eq(type, CL_GL_OBJECT_TEXTURE_BUFFER);
    acquire(image);
    advance_in_opencl(image, 1);
    release(image);
    advance_on_host(expected + SKIPPED, count, count, 1);
    gl_expect_buffer(buffer, expected, size);
}

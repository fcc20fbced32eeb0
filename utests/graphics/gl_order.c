/* Synchronisation, and which objects are shared in place. */
#include <pthread.h>
#include <unistd.h>

#include "utests/graphics/gl.h"

enum { SMALL_WIDTH = 50, SMALL_HEIGHT = 8, LARGE_SIZE = LARGE_COUNT * sizeof(cl_uint) };

static GLuint new_image(GLenum target, GLenum format, size_t width, size_t height)
{
    GLuint texture = gl_new_texture(target);

    glTexStorage2D(target, 1, format, width, height);
    return texture;
}

static void upload(GLuint texture, size_t width, size_t height, const void *texels)
{
    glTextureSubImage2D(texture, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    ck_assert_gl();
}

static bool texture_holds(GLuint texture, const void *texels, size_t size)
{
    void *found = malloc(size);

    glGetTextureImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, size, found);
    ck_assert_gl();

    bool is_same = memcmp(found, texels, size) == 0;
    free(found);
    return is_same;
}

LOOP_TEST(gl_and_opencl_take_turns_on_a_buffer_with_no_finish, 2)
{
    size_t count = _i ? LARGE_COUNT : SMALL_WIDTH, size = count * sizeof(cl_uint);
    cl_uint *expected = new_noise(size, 0);

    gl_open();

    GLuint buffer = gl_new_buffer(size, expected);
    cl_mem mem = share_buffer(buffer);
    for (cl_uint k = 0; k < 4; k += 2) {
        acquire(mem);
        advance_in_opencl(mem, k);
        release(mem);
        gl_advance_buffer(buffer, count, k + 1);
        advance_on_host(expected, count, count, k);
        advance_on_host(expected, count, count, k + 1);
    }
    gl_expect_buffer(buffer, expected, size);
}

/* The kernel takes the four bytes of a texel as one dword, as GL's image unit does. */
static const char packing_source[] =
    "kernel void advance(read_write image2d_t image, uint k)"
    "{"
    "    int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "    uint dword = as_uint(convert_uchar4_rte(read_imagef(image, at) * 255));"
    "    write_imagef(image, at, convert_float4(as_uchar4(dword * 3 + at.x + k)) / 255);"
    "}";

LOOP_TEST(gl_and_opencl_take_turns_on_a_texture_with_no_finish, 2)
{
    size_t width = _i ? LARGE_WIDTH : SMALL_WIDTH, height = _i ? LARGE_HEIGHT : SMALL_HEIGHT;
    size_t count = width * height;
    cl_uint *expected = new_noise(count * sizeof(cl_uint), 0);

    gl_open();

    GLuint texture = new_image(GL_TEXTURE_2D, GL_RGBA8, width, height);
    cl_mem image = share_texture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture);
    cl_kernel kernel = gpu_kernel(packing_source, "-cl-std=CL3.0");
    upload(texture, width, height, expected);
    gl_advance_texture(texture, width, height, 0);
    acquire(image);
    GPU_SET_ARGS(kernel, GPU_MEM(image), GPU_VALUE(cl_uint, 1));
    gpu_launch(kernel, GPU_RANGE(width, height));
    release(image);
    gl_advance_texture(texture, width, height, 2);
    for (cl_uint k = 0; k < 3; k++)
        advance_on_host(expected, count, width, k);
    ck_assert(texture_holds(texture, expected, count * sizeof(cl_uint)));
}

static void *complete_soon(void *event)
{
    usleep(20000);
    ck_assert_cl(clSetUserEventStatus(event, CL_COMPLETE));
    return NULL;
}

/* No fence of the kernel's can order a command that has not reached the GPU. */
TEST(gl_follows_a_command_that_is_held_back)
{
    void *texels = new_noise(LARGE_SIZE, 0);
    pthread_t thread;

    gl_open();

    GLuint texture = new_image(GL_TEXTURE_2D, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT);
    cl_mem image = share_texture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture);
    cl_event gate = gpu_user_event();
    ck_assert_cl(clEnqueueAcquireGLObjects(gpu()->queue, 1, &image, 1, &gate, NULL));
    write_contents(image, texels);
    ck_assert_int_eq(pthread_create(&thread, NULL, complete_soon, gate), 0);
    release(image);
    ck_assert(texture_holds(texture, texels, LARGE_SIZE));
    pthread_join(thread, NULL);
}

enum { LAYERS = 3 };

static const struct large_texture {
    GLenum target;
    GLint levels; /* Zero for a mutable one. */
} large_textures[] = {
    {GL_TEXTURE_2D, 0},       {GL_TEXTURE_2D, 4}, {GL_TEXTURE_RECTANGLE, 0},
    {GL_TEXTURE_2D_ARRAY, 0}, {GL_TEXTURE_3D, 0},
};

/* Returns its size. */
static size_t allocate(const struct large_texture *texture)
{
    GLenum target = texture->target;

    if (target == GL_TEXTURE_2D_ARRAY || target == GL_TEXTURE_3D) {
        glTexImage3D(target, 0, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT, LAYERS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     NULL);
        return LAYERS * LARGE_SIZE;
    }
    if (texture->levels)
        glTexStorage2D(target, texture->levels, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT);
    else
        glTexImage2D(target, 0, GL_RGBA, LARGE_WIDTH, LARGE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return LARGE_SIZE;
}

/* Only then does GL see a write before the release. */
TEST(large_objects_are_shared_in_place_where_mesa_allows)
{
    cl_uint *texels = new_noise(LAYERS * LARGE_SIZE, 0), second;

    gl_open();
    for (size_t i = 0; i < ARRAY_SIZE(large_textures); i++) {
        GLenum target = large_textures[i].target;
        GLuint texture = gl_new_texture(target);
        size_t size = allocate(&large_textures[i]);
        cl_mem image = share_texture(CL_MEM_WRITE_ONLY, target, 0, texture);

        acquire(image);
        write_contents(image, texels);
        ck_assert_cl(clFinish(gpu()->queue));
        ck_assert_int_eq(texture_holds(texture, texels, size), gl_exports_rgba8(target));
    }

    GLuint buffer = gl_new_buffer(LARGE_SIZE, calloc(1, LARGE_SIZE));
    cl_mem mem = share_buffer(buffer);
    acquire(mem);
    write_contents(mem, texels);
    ck_assert_cl(clFinish(gpu()->queue));
    glGetNamedBufferSubData(buffer, sizeof(second), sizeof(second), &second);
    ck_assert_int_eq(second == texels[1], gl_exports_buffers());
}

TEST(maps_and_sub_buffers_reach_gl)
{
    enum { COUNT = 256, SIZE = COUNT * sizeof(cl_uint) };
    const cl_buffer_region half = {SIZE / 2, SIZE / 2};
    cl_uint *expected = new_noise(SIZE, 0);

    gl_open();

    GLuint buffer = gl_new_buffer(SIZE, NULL);
    cl_mem mem = share_buffer(buffer);
    cl_mem part = clCreateSubBuffer(mem, 0, CL_BUFFER_CREATE_TYPE_REGION, &half, NULL);
    acquire(mem);

    void *map = clEnqueueMapBuffer(gpu()->queue, mem, CL_TRUE, CL_MAP_WRITE, 0, SIZE, NO_EVENTS, NULL);
    memcpy(map, expected, SIZE);
    ck_assert_cl(clEnqueueUnmapMemObject(gpu()->queue, mem, map, NO_EVENTS));
    release(mem);
    gl_expect_buffer(buffer, expected, SIZE);

    acquire(mem);
    advance_in_opencl(part, 1);
    acquire(mem); /* A second one loses nothing. */
    release(mem);
    advance_on_host(expected + COUNT / 2, COUNT / 2, COUNT, 1);
    gl_expect_buffer(buffer, expected, SIZE);
}

/* Mesa gives a buffer new memory rather than wait for its own commands. */
TEST(a_buffer_that_gl_moves_is_followed)
{
    cl_uint *expected = new_noise(LARGE_SIZE, 0);

    gl_open();

    GLuint buffer = gl_new_buffer(LARGE_SIZE, NULL);
    cl_mem mem = share_buffer(buffer);
    gl_advance_buffer(buffer, SMALL_WIDTH, 0);
    glNamedBufferSubData(buffer, 0, LARGE_SIZE, expected);
    acquire(mem);
    advance_in_opencl(mem, 1);
    release(mem);
    advance_on_host(expected, LARGE_COUNT, LARGE_COUNT, 1);
    gl_expect_buffer(buffer, expected, LARGE_SIZE);
}

TEST(a_texture_that_gains_a_level_is_followed)
{
    void *texels = new_noise(LARGE_SIZE, 0);

    gl_open();

    GLuint texture = gl_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, LARGE_WIDTH / 2, LARGE_HEIGHT / 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 NULL);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    acquire(image);
    expect_contents(image, texels);
}

static void *advance_shared_buffer(void *buffer)
{
    cl_mem mem = share_buffer(*(GLuint *)buffer);

    acquire(mem);
    advance_in_opencl(mem, 1);
    release(mem);
    ck_assert_cl(clFinish(gpu()->queue));
    return NULL;
}

TEST(a_thread_without_the_gl_context_can_share)
{
    cl_uint *expected = new_noise(LARGE_SIZE, 0);
    pthread_t thread;

    gl_open();

    GLuint buffer = gl_new_buffer(LARGE_SIZE, expected);
    glFinish();
    ck_assert_int_eq(pthread_create(&thread, NULL, advance_shared_buffer, &buffer), 0);
    pthread_join(thread, NULL);
    advance_on_host(expected, LARGE_COUNT, LARGE_COUNT, 1);
    gl_expect_buffer(buffer, expected, LARGE_SIZE);
}

LOOP_TEST(other_kinds_of_context_can_share, 3)
{
    void *texels = new_noise(LARGE_SIZE, 0);

    gl_create_context(GL_EMBEDDED + _i);
    gpu_new_context(gl.properties);
    for (size_t height = 1; height <= LARGE_HEIGHT; height += LARGE_HEIGHT - 1) {
        GLuint texture = gl_new_texture(GL_TEXTURE_2D);

        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, LARGE_WIDTH, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);

        cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
        acquire(image);
        expect_contents(image, texels);
    }
}

TEST(the_state_of_the_gl_context_is_kept_and_not_used)
{
    void *texels = new_noise(SMALL_WIDTH * SMALL_HEIGHT * sizeof(cl_uint), 0);
    GLint value;

    gl_open();

    GLuint texture = new_image(GL_TEXTURE_2D, GL_RGBA8, SMALL_WIDTH, SMALL_HEIGHT);
    cl_mem image = share_texture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, texture);
    GLuint other = gl_new_texture(GL_TEXTURE_2D);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    glEnable(GL_NONE);
    acquire(image);
    write_contents(image, texels);
    release(image);
    ck_assert_uint_eq(glGetError(), GL_INVALID_ENUM);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &value);
    ck_assert_int_eq(value, other);
    ck_assert(texture_holds(texture, texels, SMALL_WIDTH * SMALL_HEIGHT * sizeof(cl_uint)));
}

TEST(frames_leak_no_descriptors)
{
    enum { FRAMES = 24 };
    unsigned before = 0;

    gl_open();

    GLuint texture = new_image(GL_TEXTURE_2D, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT);
    GLuint buffer = gl_new_buffer(LARGE_SIZE, NULL);
    for (unsigned frame = 0; frame < FRAMES; frame++) {
        cl_mem objects[] = {share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture), share_buffer(buffer)};

        ck_assert_cl(clEnqueueAcquireGLObjects(gpu()->queue, 2, objects, NO_EVENTS));
        ck_assert_cl(clEnqueueReleaseGLObjects(gpu()->queue, 2, objects, NO_EVENTS));
        ck_assert_cl(clReleaseMemObject(objects[0]));
        ck_assert_cl(clReleaseMemObject(objects[1]));
        if (!frame)
            before = count_descriptors();
    }
    ck_assert_uint_lt(count_descriptors(), before + FRAMES / 4);
}

TEST(an_opencl_context_may_outlive_the_display)
{
    gl_create_context(GL_DESKTOP);

    cl_context context = clCreateContext(gl.properties, 1, &gpu()->device, NULL, NULL, NULL);
    GLuint buffer = gl_new_buffer(1, NULL);
    cl_mem mem = clCreateFromGLBuffer(context, 0, buffer, NULL);
    gl_close_display();
    assert_not_created(clCreateFromGLBuffer(context, 0, buffer, &status), CL_OUT_OF_RESOURCES);
    ck_assert_cl(clReleaseMemObject(mem));
    ck_assert_cl(clReleaseContext(context));
}

#include "utests/graphics/gl.h"

#define PROPERTIES(...) ((const cl_context_properties[]){__VA_ARGS__, 0})
#define NUMBER(pointer) ((cl_context_properties)(pointer))

static cl_int find_device(const cl_context_properties *properties, cl_gl_context_info name,
                          cl_device_id *device)
{
    clGetGLContextInfoKHR_fn get_info =
        clGetExtensionFunctionAddressForPlatform(gpu()->platform, "clGetGLContextInfoKHR");

    return get_info(properties, name, sizeof(*device), device, NULL);
}

static void expect_refusal(const cl_context_properties *properties, cl_int error)
{
    cl_device_id device;

    assert_not_created(clCreateContext(properties, 1, &gpu()->device, NULL, NULL, &status), error);
    ck_assert_int_eq(find_device(properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, &device), error);
}

#define PLATFORM CL_CONTEXT_PLATFORM, NUMBER(gpu()->platform)
#define CONTEXT CL_GL_CONTEXT_KHR, NUMBER(gl.context)
#define DISPLAY gl.is_glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR, NUMBER(gl.display)

TEST(the_properties_of_a_context_are_checked)
{
    static char not_a_context[4096];
    cl_device_id device = NULL;

    gl_create_context(GL_DESKTOP);
    ck_assert_cl(find_device(gl.properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, &device));
    ck_assert_ptr_eq(device, gpu()->device);
    ck_assert_int_eq(find_device(gl.properties, CL_DEVICE_NAME, &device), CL_INVALID_VALUE);
    ck_assert_int_eq(find_device(PROPERTIES(PLATFORM, CONTEXT, DISPLAY, 0x1234, 1),
                                 CL_DEVICES_FOR_GL_CONTEXT_KHR, &device),
                     CL_INVALID_VALUE);

    expect_refusal(PROPERTIES(PLATFORM, CONTEXT), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    expect_refusal(PROPERTIES(PLATFORM, DISPLAY), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    expect_refusal(PROPERTIES(PLATFORM, DISPLAY, CL_GL_CONTEXT_KHR, NUMBER(not_a_context)),
                   CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    expect_refusal(PROPERTIES(PLATFORM, CONTEXT, CL_EGL_DISPLAY_KHR, 1, CL_GLX_DISPLAY_KHR, 1),
                   CL_INVALID_OPERATION);
    expect_refusal(PROPERTIES(PLATFORM, CONTEXT, CL_WGL_HDC_KHR, 1), CL_INVALID_OPERATION);
    assert_not_created(clCreateContext(PROPERTIES(CONTEXT, DISPLAY, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE), 1,
                                       &gpu()->device, NULL, NULL, &status),
                       CL_INVALID_PROPERTY);
}

TEST(a_context_of_another_renderer_is_refused)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", true);
    gl_create_context(GL_DESKTOP);
    ck_assert_ptr_null(strstr((const char *)glGetString(GL_RENDERER), "Intel"));
    expect_refusal(gl.properties, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
}

TEST(a_context_without_gl_shares_nothing)
{
    cl_mem plain = gpu_buffer(NULL, 1);

    assert_not_created(clCreateFromGLBuffer(gpu()->context, 0, 1, &status), CL_INVALID_CONTEXT);
    assert_not_created(clCreateFromGLTexture(gpu()->context, 0, GL_TEXTURE_2D, 0, 1, &status),
                       CL_INVALID_CONTEXT);
    ck_assert_int_eq(clEnqueueAcquireGLObjects(gpu()->queue, 1, &plain, NO_EVENTS), CL_INVALID_CONTEXT);
    ck_assert_int_eq(clGetGLObjectInfo(plain, NULL, NULL), CL_INVALID_GL_OBJECT);
}

#define assert_texture_refused(target, level, texture, error) \
    assert_not_created(                                       \
        clCreateFromGLTexture(gpu()->context, CL_MEM_READ_WRITE, target, level, texture, &status), error)

static void define_level(GLenum target, GLint level, GLenum format, GLsizei side)
{
    GLenum pixels = format == GL_DEPTH_COMPONENT16 ? GL_DEPTH_COMPONENT : GL_RGBA;

    glTexImage2D(target, level, format, side, side, 0, pixels, GL_UNSIGNED_BYTE, NULL);
    ck_assert_gl();
}

TEST(wrong_textures_are_refused)
{
    gl_open();

    GLuint texture = gl_new_texture(GL_TEXTURE_2D);
    assert_texture_refused(GL_TEXTURE_2D, 0, 0, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 0, 999, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_2D, 0, texture, CL_INVALID_GL_OBJECT);

    define_level(GL_TEXTURE_2D, 0, GL_RGBA8, 4);
    assert_texture_refused(GL_TEXTURE_3D, 0, texture, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_CUBE_MAP, 0, texture, CL_INVALID_VALUE);
    assert_texture_refused(GL_TEXTURE_2D_MULTISAMPLE, 0, texture, CL_INVALID_VALUE);
    assert_texture_refused(GL_RENDERBUFFER, 0, texture, CL_INVALID_VALUE);
    assert_not_created(clCreateFromGLTexture3D(gpu()->context, 0, GL_TEXTURE_2D, 0, texture, &status),
                       CL_INVALID_VALUE);
    assert_texture_refused(GL_TEXTURE_2D, -1, texture, CL_INVALID_MIP_LEVEL);
    assert_texture_refused(GL_TEXTURE_2D, 3, texture, CL_INVALID_MIP_LEVEL);

    define_level(GL_TEXTURE_2D, 1, GL_RGBA8, 2);
    assert_texture_refused(GL_TEXTURE_2D, 1, texture, CL_INVALID_GL_OBJECT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    assert_texture_refused(GL_TEXTURE_2D, 0, texture, CL_INVALID_MIP_LEVEL);
    share_texture(CL_MEM_READ_WRITE, GL_TEXTURE_2D, 1, texture);

    GLuint cube = gl_new_texture(GL_TEXTURE_CUBE_MAP);
    define_level(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 4);
    assert_texture_refused(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, cube, CL_INVALID_GL_OBJECT);
    assert_texture_refused(GL_TEXTURE_BUFFER, 0, gl_new_texture(GL_TEXTURE_BUFFER), CL_INVALID_GL_OBJECT);
}

TEST(formats_that_opencl_lacks_are_refused)
{
    static const GLenum formats[] = {
        GL_RGB8,
        GL_RGB10_A2,
        GL_RGBA4,
        GL_LUMINANCE8,
        GL_DEPTH_COMPONENT16,
        GL_COMPRESSED_RED_RGTC1,
        GL_COMPRESSED_RGBA_BPTC_UNORM,
        GL_SRGB8_ALPHA8 /* For writing. */
    };

    gl_open();
    for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
        GLuint texture = gl_new_texture(GL_TEXTURE_2D);

        define_level(GL_TEXTURE_2D, 0, formats[i], 4);
        assert_texture_refused(GL_TEXTURE_2D, 0, texture, CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    }
}

TEST(wrong_buffers_and_renderbuffers_are_refused)
{
    GLuint renderbuffer;

    gl_open();

    cl_context context = gpu()->context;
    GLuint buffer = gl_new_buffer(4, NULL);
    assert_not_created(clCreateFromGLBuffer(context, 0, 999, &status), CL_INVALID_GL_OBJECT);
    assert_not_created(clCreateFromGLBuffer(context, 0, gl_new_buffer(0, NULL), &status),
                       CL_INVALID_GL_OBJECT);
    assert_not_created(clCreateFromGLBuffer(context, CL_MEM_ALLOC_HOST_PTR, buffer, &status),
                       CL_INVALID_VALUE);
    assert_not_created(clCreateFromGLBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, buffer, &status),
                       CL_INVALID_VALUE);

    glCreateRenderbuffers(1, &renderbuffer);
    assert_not_created(clCreateFromGLRenderbuffer(context, 0, 999, &status), CL_INVALID_GL_OBJECT);
    assert_not_created(clCreateFromGLRenderbuffer(context, 0, renderbuffer, &status), CL_INVALID_GL_OBJECT);
    glNamedRenderbufferStorageMultisample(renderbuffer, 4, GL_RGBA8, 8, 8);
    assert_not_created(clCreateFromGLRenderbuffer(context, 0, renderbuffer, &status), CL_INVALID_OPERATION);
}

TEST(an_object_is_used_only_while_acquired)
{
    cl_uint dword;

    gl_open();

    cl_command_queue queue = gpu()->queue;
    GLuint buffer = gl_new_buffer(sizeof(dword), NULL);
    cl_mem mem = share_buffer(buffer), plain = gpu_buffer(NULL, sizeof(dword)), none = NULL;
    cl_kernel kernel = gpu_kernel("kernel void clear(global uint *dword) { *dword = 0; }", NULL);
    GPU_SET_ARGS(kernel, GPU_MEM(mem));
    for (unsigned round = 0; round < 2; round++) {
        ck_assert_int_eq(clEnqueueTask(queue, kernel, NO_EVENTS), CL_INVALID_OPERATION);
        ck_assert_int_eq(clEnqueueCopyBuffer(queue, plain, mem, 0, 0, sizeof(dword), NO_EVENTS),
                         CL_INVALID_OPERATION);
        ck_assert_int_eq(clEnqueueReleaseGLObjects(queue, 1, &mem, NO_EVENTS), CL_INVALID_OPERATION);
        acquire(mem);
        ck_assert_cl(clEnqueueTask(queue, kernel, NO_EVENTS));
        release(mem);
    }

    ck_assert_cl(clEnqueueAcquireGLObjects(queue, 0, NULL, NO_EVENTS));
    ck_assert_int_eq(clEnqueueAcquireGLObjects(queue, 1, NULL, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(clEnqueueAcquireGLObjects(queue, 1, &plain, NO_EVENTS), CL_INVALID_GL_OBJECT);
    ck_assert_int_eq(clEnqueueReleaseGLObjects(queue, 1, &none, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clGetGLTextureInfo(mem, CL_GL_TEXTURE_TARGET, sizeof(dword), &dword, NULL),
                     CL_INVALID_GL_OBJECT);

    glDeleteBuffers(1, &buffer);
    ck_assert_int_eq(clEnqueueAcquireGLObjects(queue, 1, &mem, NO_EVENTS), CL_INVALID_GL_OBJECT);
}

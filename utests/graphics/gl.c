#include "utests/graphics/gl.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <stdio.h>

struct gl gl;

static void create_egl_context(enum gl_flavour flavour)
{
    static const EGLint attributes[][5] = {
        [GL_DESKTOP] = {EGL_NONE},
        [GL_EMBEDDED] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE},
        [GL_ROBUST] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE},
        [GL_UNCHECKED] = {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_NONE},
    };

    gl.display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    ck_assert(eglInitialize(gl.display, NULL, NULL));
    ck_assert(eglBindAPI(flavour == GL_EMBEDDED ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    gl.context = eglCreateContext(gl.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes[flavour]);
}

static void create_glx_context(void)
{
    int count;

    gl.display = XOpenDisplay(NULL);
    ck_assert_ptr_nonnull(gl.display);

    GLXFBConfig *configs = glXChooseFBConfig(gl.display, 0, NULL, &count);
    ck_assert_ptr_nonnull(configs);
    gl.context = glXCreateNewContext(gl.display, configs[0], GLX_RGBA_TYPE, NULL, True);
}

void gl_set_current(bool is_current)
{
    void *context = is_current ? gl.context : NULL;

    if (gl.is_glx)
        ck_assert(glXMakeContextCurrent(gl.display, None, None, context));
    else
        ck_assert(eglMakeCurrent(gl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
}

void gl_create_context(enum gl_flavour flavour)
{
    const char *system = getenv("TEST_WINDOW_SYSTEM");

    gl.is_glx = system && strcmp(system, "glx") == 0;
    if (gl.is_glx)
        create_glx_context();
    else
        create_egl_context(flavour);
    ck_assert_ptr_nonnull(gl.context);
    gl_set_current(true);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);

    const cl_context_properties properties[ARRAY_SIZE(gl.properties)] = {
        CL_GL_CONTEXT_KHR,
        (cl_context_properties)gl.context,
        gl.is_glx ? CL_GLX_DISPLAY_KHR : CL_EGL_DISPLAY_KHR,
        (cl_context_properties)gl.display,
        CL_CONTEXT_PLATFORM,
        (cl_context_properties)gpu()->platform,
    };
    memcpy(gl.properties, properties, sizeof(properties));
}

void gl_open(void)
{
    gl_create_context(GL_DESKTOP);
    gpu_new_context(gl.properties);
}

void gl_close_display(void)
{
    gl_set_current(false);
    if (gl.is_glx) {
        glXDestroyContext(gl.display, gl.context);
        XCloseDisplay(gl.display);
    } else {
        ck_assert(eglTerminate(gl.display));
    }
}

static bool has_full_interop(void)
{
    const char *mesa = strstr((const char *)glGetString(GL_VERSION), "Mesa ");

    return strtol(mesa + strlen("Mesa "), NULL, 10) >= 24;
}

bool gl_exports_buffers(void)
{
    return gl.is_glx || has_full_interop();
}

bool gl_exports_rgba8(GLenum target)
{
    return has_full_interop() || (!gl.is_glx && target == GL_TEXTURE_2D);
}

GLuint gl_new_buffer(size_t size, const void *bytes)
{
    GLuint buffer;

    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, size, bytes, GL_STATIC_DRAW);
    ck_assert_gl();
    return buffer;
}

GLuint gl_new_texture(GLenum target)
{
    GLuint texture;

    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target != GL_TEXTURE_BUFFER) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return texture;
}

void gl_expect_buffer(GLuint buffer, const void *bytes, size_t size)
{
    void *found = malloc(size);

    glGetNamedBufferSubData(buffer, 0, size, found);
    ck_assert_gl();
    ck_assert_mem_eq(found, bytes, size);
    free(found);
}

enum { GROUP_WIDTH = 50 };

static void dispatch(const char *body, size_t width, size_t height, cl_uint k)
{
    char source[512];
    const char *text = source;

    ck_assert_uint_eq(width % GROUP_WIDTH, 0);
    snprintf(source, sizeof(source),
             "#version 450\nlayout(local_size_x = %d) in; const uint k = %uu;\n"
             "#define id ivec2(gl_GlobalInvocationID)\n%s",
             GROUP_WIDTH, k, body);
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text));
    glDispatchCompute(width / GROUP_WIDTH, height, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    ck_assert_gl();
}

void gl_advance_buffer(GLuint buffer, size_t count, cl_uint k)
{
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    dispatch("layout(binding = 0, std430) buffer Dwords { uint dwords[]; };"
             "void main() { dwords[id.x] = dwords[id.x] * 3u + id.x + k; }",
             count, 1, k);
}

void gl_advance_texture(GLuint texture, size_t width, size_t height, cl_uint k)
{
    glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
    dispatch("layout(binding = 0, r32ui) uniform uimage2D image;"
             "void main() { imageStore(image, id, imageLoad(image, id) * 3u + id.x + k); }",
             width, height, k);
}

cl_mem share_buffer(GLuint buffer)
{
    cl_int status;
    cl_mem mem = clCreateFromGLBuffer(gpu()->context, CL_MEM_READ_WRITE, buffer, &status);

    ck_assert_cl(status);
    return mem;
}

cl_mem share_texture(cl_mem_flags flags, GLenum target, GLint level, GLuint texture)
{
    cl_int status;

    ck_assert_gl();

    cl_mem mem = clCreateFromGLTexture(gpu()->context, flags, target, level, texture, &status);
    ck_assert_cl(status);
    return mem;
}

void acquire(cl_mem mem)
{
    ck_assert_cl(clEnqueueAcquireGLObjects(gpu()->queue, 1, &mem, NO_EVENTS));
}

void release(cl_mem mem)
{
    ck_assert_cl(clEnqueueReleaseGLObjects(gpu()->queue, 1, &mem, NO_EVENTS));
}

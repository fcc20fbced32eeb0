/* Tests that need EGL: they fill a renderbuffer, or import a dma-buf, through its images. */
#include <CL/cl_ext.h>
#include <drm_fourcc.h>

#include "utests/graphics/gl.h"

/* After GL. */
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define FUNCTION(type, name) ((type)eglGetProcAddress(name))

enum { LARGE_SIZE = LARGE_COUNT * sizeof(cl_uint) };

static GLuint texture_over(EGLImage image)
{
    GLuint texture = gl_new_texture(GL_TEXTURE_2D);

    ck_assert_ptr_nonnull(image);
    FUNCTION(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, "glEGLImageTargetTexture2DOES")(GL_TEXTURE_2D, image);
    return texture;
}

static EGLImage image_of(EGLenum target, GLuint name)
{
    return eglCreateImage(gl.display, gl.context, target, (EGLClientBuffer)(uintptr_t)name, NULL);
}

static GLuint new_renderbuffer(GLenum format, GLenum pixel_format, size_t width, size_t height,
                               const void *texels)
{
    GLuint renderbuffer;

    glCreateRenderbuffers(1, &renderbuffer);
    glNamedRenderbufferStorage(renderbuffer, format, width, height);
    texture_over(image_of(EGL_GL_RENDERBUFFER, renderbuffer));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, pixel_format, GL_UNSIGNED_BYTE, texels);
    ck_assert_gl();
    return renderbuffer;
}

TEST(a_renderbuffer_goes_both_ways)
{
    uint8_t *from_gl = new_noise(LARGE_SIZE, 0), *from_cl = new_noise(LARGE_SIZE, 1);
    GLuint framebuffer;

    gl_open();

    GLuint renderbuffer = new_renderbuffer(GL_RGBA8, GL_RGBA, LARGE_WIDTH, LARGE_HEIGHT, from_gl);
    cl_mem image = clCreateFromGLRenderbuffer(gpu()->context, CL_MEM_READ_WRITE, renderbuffer, NULL);
    acquire(image);
    expect_contents(image, from_gl);
    write_contents(image, from_cl);
    release(image);

    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glReadPixels(0, 0, LARGE_WIDTH, LARGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, from_gl);
    ck_assert_mem_eq(from_gl, from_cl, LARGE_SIZE);
}

/* iris allocates whole blocks, so this one is not packed with others although the driver copies it. */
TEST(a_copied_renderbuffer_is_read)
{
    enum { WIDTH = 513, HEIGHT = 511 };
    void *texels = new_noise(WIDTH * HEIGHT * sizeof(cl_uint), 0);

    gl_open();

    GLuint renderbuffer = new_renderbuffer(GL_RGBA8, GL_RGBA, WIDTH, HEIGHT, texels);
    cl_mem image = clCreateFromGLRenderbuffer(gpu()->context, CL_MEM_READ_ONLY, renderbuffer, NULL);
    acquire(image);
    expect_contents(image, texels);
    release(image);
}

struct frame {
    uint8_t *texels;
    EGLint fd, pitch;
};

static struct frame export_frame(size_t height)
{
    struct frame frame = {.texels = new_noise(LARGE_WIDTH * height * sizeof(cl_uint), 0)};
    GLuint texture = gl_new_texture(GL_TEXTURE_2D);

    for (size_t row = 0; row < height; row++)
        memset(frame.texels + row * LARGE_WIDTH * sizeof(cl_uint), 0, sizeof(cl_uint));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, LARGE_WIDTH, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, frame.texels);
    ck_assert(FUNCTION(PFNEGLEXPORTDMABUFIMAGEMESAPROC, "eglExportDMABUFImageMESA")(
        gl.display, image_of(EGL_GL_TEXTURE_2D, texture), &frame.fd, &frame.pitch, NULL));
    glFinish();
    return frame;
}

static GLuint import_plane(const struct frame *frame, size_t first_row)
{
    const EGLAttrib plane[][2] = {
        {EGL_WIDTH, LARGE_WIDTH},
        {EGL_HEIGHT, LARGE_HEIGHT},
        {EGL_LINUX_DRM_FOURCC_EXT, DRM_FORMAT_ABGR8888},
        {EGL_DMA_BUF_PLANE0_FD_EXT, frame->fd},
        {EGL_DMA_BUF_PLANE0_PITCH_EXT, frame->pitch},
        {EGL_DMA_BUF_PLANE0_OFFSET_EXT, first_row * frame->pitch},
        {EGL_NONE},
    };

    return texture_over(eglCreateImage(gl.display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, *plane));
}

/* As a video player imports the second plane of a frame. Its first texel equals that of the dma-buf. */
TEST(a_texture_in_the_middle_of_a_dma_buf_is_found)
{
    enum { SKIPPED_ROWS = 32 };

    gl_open();

    struct frame frame = export_frame(SKIPPED_ROWS + LARGE_HEIGHT);
    GLuint texture = import_plane(&frame, SKIPPED_ROWS);
    cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    acquire(image);
    expect_contents(image, frame.texels + SKIPPED_ROWS * LARGE_WIDTH * sizeof(cl_uint));
}

TEST(an_imported_texture_that_is_defined_again_is_refused)
{
    gl_open();

    struct frame frame = export_frame(LARGE_HEIGHT);
    GLuint texture = import_plane(&frame, 0);
    cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    acquire(image);
    expect_contents(image, frame.texels);
    release(image);

    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    ck_assert_int_eq(clEnqueueAcquireGLObjects(gpu()->queue, 1, &image, NO_EVENTS), CL_INVALID_GL_OBJECT);
}

TEST(an_external_image_has_the_tiling_that_i915_was_told)
{
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = LARGE_WIDTH,
                                .image_height = LARGE_HEIGHT};
    const cl_image_format format = {CL_R, CL_UNSIGNED_INT32};

    gl_open();

    struct frame frame = export_frame(LARGE_HEIGHT);
    const cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, frame.fd, 0};
    cl_mem image = clCreateImageWithProperties(gpu()->context, properties, 0, &format, &desc, NULL, NULL);
    advance_in_opencl(image, 1);
    advance_on_host((cl_uint *)frame.texels, LARGE_COUNT, LARGE_WIDTH, 1);
    expect_contents(image, frame.texels);
}

/* Mesa fills a compressed texture by drawing, which stops the simulator. */
TEST(sharing_turns_compression_off)
{
    void *texels = new_noise(LARGE_SIZE, 0);

    unsetenv("INTEL_DEBUG");
    gl_open();

    GLuint texture = gl_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, LARGE_WIDTH, LARGE_HEIGHT);

    cl_mem image = share_texture(CL_MEM_READ_ONLY, GL_TEXTURE_2D, 0, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, LARGE_WIDTH, LARGE_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    acquire(image);
    expect_contents(image, texels);
}

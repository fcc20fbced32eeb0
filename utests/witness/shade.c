/* Runs a compute shader under Mesa's GL, and prints the dwords that it keeps: see glsl/common.glsl.
 * Usage: shade COMMON SHADER. The simulator records Mesa's forms, and llvmpipe gives the right answers. */
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/util.h"

enum {
    GROUPS = 2,
    ITEMS = GROUPS * 64,
    ROWS = 1024,
    DWORDS = ROWS * ITEMS,
    UNIFORMS = 16,
    SIDE = 32,
    LAYERS = 4
};
enum { INPUTS, KEPT, USED, BUFFERS };

static uint32_t numbers[DWORDS];
static GLuint buffers[BUFFERS];

static void require(bool holds, const char *step)
{
    if (!holds) {
        fprintf(stderr, "shade: %s fails\n", step);
        exit(EXIT_FAILURE);
    }
}

static void open_context(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};

    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "opening the display");

    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context), "making a context");
    fprintf(stderr, "%s\n", glGetString(GL_RENDERER));
}

static char *read_text(const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = NULL;
    size_t size = 0;

    require(file && getdelim(&text, &size, '\0', file) > 0, path);
    fclose(file);
    return text;
}

/* Ivy Bridge stops at version 4.2, and has the rest as extensions. */
static GLuint build(const char *common_path, const char *path)
{
    static const char version[] = "#version 420\n#extension GL_ARB_compute_shader : require\n"
                                  "#extension GL_ARB_shader_storage_buffer_object : require\n";
    static char log[1 << 16];
    char *common = read_text(common_path), *shader = read_text(path);
    GLuint program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 3, (const char *[]){version, common, shader});
    GLint is_linked;

    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    glGetProgramInfoLog(program, sizeof(log), NULL, log);
    require(is_linked, log);
    glUseProgram(program);
    free(common);
    free(shader);
    return program;
}

static void bind_buffers(GLuint program)
{
    static const uint32_t zeros[DWORDS];
    uint64_t random = 1;

    for (size_t i = 0; i < DWORDS; i++) {
        random = random * UINT64_C(6364136223846793005) + 1;
        numbers[i] = random >> 32;
    }
    glGenBuffers(BUFFERS, buffers);
    for (unsigned i = 0; i < BUFFERS; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffers[i]);
        glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(numbers), i == INPUTS ? numbers : zeros,
                     GL_STREAM_READ);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffers[INPUTS]);
    glUniform1uiv(glGetUniformLocation(program, "uniforms"), UNIFORMS, numbers + ITEMS);
}

static const struct image {
    const char *name;
    GLenum target, format;
    bool is_written;
} images[] = {
    {"line", GL_TEXTURE_1D, GL_RGBA8, false},
    {"plane", GL_TEXTURE_2D, GL_RGBA8, false},
    {"volume", GL_TEXTURE_3D, GL_RGBA8, false},
    {"lines", GL_TEXTURE_1D_ARRAY, GL_RGBA8, false},
    {"planes", GL_TEXTURE_2D_ARRAY, GL_RGBA8, false},
    {"row", GL_TEXTURE_BUFFER, GL_RGBA8, false},
    {"numbers", GL_TEXTURE_2D, GL_RGBA8UI, false},
    {"written", GL_TEXTURE_2D, GL_R32UI, true},
    {"written_planes", GL_TEXTURE_2D_ARRAY, GL_RGBA8, true},
    {"written_volume", GL_TEXTURE_3D, GL_RGBA8, true},
    {"written_line", GL_TEXTURE_1D, GL_RGBA8, true},
};

static void fill_image(const struct image *image)
{
    GLenum target = image->target, format = image->format;
    GLenum order = format == GL_RGBA8 ? GL_RGBA : format == GL_R32UI ? GL_RED_INTEGER : GL_RGBA_INTEGER;
    GLenum type = format == GL_R32UI ? GL_UNSIGNED_INT : GL_UNSIGNED_BYTE;

    if (target == GL_TEXTURE_BUFFER)
        return glTexBuffer(target, format, buffers[INPUTS]);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (target == GL_TEXTURE_1D)
        glTexImage1D(target, 0, format, SIDE, 0, order, type, numbers);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_1D_ARRAY)
        glTexImage2D(target, 0, format, SIDE, target == GL_TEXTURE_2D ? SIDE : LAYERS, 0, order, type,
                     numbers);
    else
        glTexImage3D(target, 0, format, SIDE, SIDE, LAYERS, 0, order, type, numbers);
}

/* Returns whether the shader has any. */
static bool bind_images(GLuint program)
{
    bool has_images = false;

    for (unsigned i = 0, written = 0; i < ARRAY_SIZE(images); i++) {
        GLint location = glGetUniformLocation(program, images[i].name);
        GLuint texture;

        if (location < 0)
            continue;
        has_images = true;
        glActiveTexture(GL_TEXTURE0 + i);
        glGenTextures(1, &texture);
        glBindTexture(images[i].target, texture);
        fill_image(&images[i]);
        glUniform1i(location, images[i].is_written ? written : i);
        if (images[i].is_written)
            glBindImageTexture(written++, texture, 0, true, 0, GL_READ_WRITE, images[i].format);
    }
    return has_images;
}

static void set_samplers(GLenum wrap, GLenum filter)
{
    static const GLenum axes[] = {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R};

    for (unsigned i = 0; i < ARRAY_SIZE(images); i++) {
        GLenum target = images[i].target;

        if (target == GL_TEXTURE_BUFFER || images[i].is_written)
            continue;
        glActiveTexture(GL_TEXTURE0 + i);
        for (size_t axis = 0; axis < ARRAY_SIZE(axes); axis++)
            glTexParameteri(target, axes[axis], wrap);
        if (images[i].format == GL_RGBA8) {
            glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
            glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
        }
    }
}

static void run(void)
{
    static uint32_t kept[ROWS][ITEMS];

    glDispatchCompute(GROUPS, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glBindBuffer(GL_COPY_READ_BUFFER, buffers[KEPT]);
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, sizeof(kept), kept);
    require(glGetError() == GL_NO_ERROR, "a call of GL");
    for (unsigned row = 0; row < ROWS; row++)
        for (unsigned item = 0; item < ITEMS; item++)
            if (kept[row][item])
                printf("row %u, item %u: %#x\n", row, item, kept[row][item]);
}

int main(int argc, char **argv)
{
    static const GLenum wraps[] = {GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_BORDER};

    require(argc == 3, "the usage, shade COMMON SHADER,");
    open_context();

    GLuint program = build(argv[1], argv[2]);
    bind_buffers(program);
    if (!bind_images(program)) {
        run();
        return EXIT_SUCCESS;
    }
    for (size_t i = 0; i < 2 * ARRAY_SIZE(wraps); i++) {
        set_samplers(wraps[i / 2], i % 2 ? GL_LINEAR : GL_NEAREST);
        run();
    }
    return EXIT_SUCCESS;
}

/* A GL context of Mesa's, and gpu() with a context that shares its objects. Any error fails the test.
 * TEST_WINDOW_SYSTEM=glx chooses GLX. The simulator does not draw, so GL uses compute shaders and the host.
 */
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <GL/gl.h>

#include "utests/graphics/advance.h"

#define ck_assert_gl() ck_assert_uint_eq(glGetError(), GL_NO_ERROR)

enum gl_flavour { GL_DESKTOP, GL_EMBEDDED, GL_ROBUST, GL_UNCHECKED }; /* Over GLX, all are the first. */

struct gl {
    bool is_glx;
    void *display, *context;
    cl_context_properties properties[7];
};

extern struct gl gl;

void gl_create_context(enum gl_flavour flavour); /* It is current, and OpenCL does not know of it yet. */
void gl_open(void);
void gl_set_current(bool is_current);
void gl_close_display(void);

/* Whether this Mesa lets the driver share these in place. */
bool gl_exports_buffers(void);
bool gl_exports_rgba8(GLenum target);

/* Over a mebibyte, even at one byte a texel; and so at four. */
enum { LARGE_SIDE = 1030, LARGE_WIDTH = 650, LARGE_HEIGHT = 410, LARGE_COUNT = LARGE_WIDTH * LARGE_HEIGHT };

GLuint gl_new_buffer(size_t size, const void *bytes);
GLuint gl_new_texture(GLenum target); /* Bound, with no filter that needs levels. */
void gl_expect_buffer(GLuint buffer, const void *bytes, size_t size);

/* Issue the step of advance.h on dwords, or on a 2D texture of R32UI, and do not flush. */
void gl_advance_buffer(GLuint buffer, size_t count, cl_uint k);
void gl_advance_texture(GLuint texture, size_t width, size_t height, cl_uint k);

cl_mem share_buffer(GLuint buffer);
cl_mem share_texture(cl_mem_flags flags, GLenum target, GLint level, GLuint texture);
void acquire(cl_mem mem);
void release(cl_mem mem);

/* Contexts of EGL. */
#define EGL_EGLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include "runtime/sharing/gl/link.h"

#define EGL_FUNCTIONS(X)             \
    X(eglBindAPI)                    \
    X(eglCreateContext)              \
    X(eglCreateImage)                \
    X(eglDestroyContext)             \
    X(eglDestroyImage)               \
    X(eglExportDMABUFImageMESA)      \
    X(eglExportDMABUFImageQueryMESA) \
    X(eglGetCurrentContext)          \
    X(eglMakeCurrent)                \
    X(eglQueryContext)               \
    X(eglQueryDeviceStringEXT)       \
    X(eglQueryDisplayAttribEXT)      \
    X(eglReleaseThread)

static struct {
    bool is_complete;
    void *(*find)(const char *name);
    EGL_FUNCTIONS(FUNCTION_MEMBER)
} egl;

static void load_library(void)
{
    void *library = dlopen("libEGL.so.1", RTLD_NOW);

    egl.find = library ? dlsym(library, "eglGetProcAddress") : NULL;
    if (!egl.find)
        return;
#define FIND(name)              \
    egl.name = egl.find(#name); \
    if (!egl.name)              \
        return;
    EGL_FUNCTIONS(FIND)
#undef FIND
    egl.is_complete = true;
}

static const char *render_node_of(EGLDisplay display)
{
    EGLAttrib device;

    if (!egl.eglQueryDisplayAttribEXT(display, EGL_DEVICE_EXT, &device))
        return NULL;
    return egl.eglQueryDeviceStringEXT((EGLDeviceEXT)device, EGL_DRM_RENDER_NODE_FILE_EXT);
}

static bool is_node_of(cl_device_id device, const char *path)
{
    int fd = open(path, O_RDWR | O_CLOEXEC);

    if (fd < 0)
        return false;

    bool is_same = sharing_is_same_gpu(device, fd);
    close(fd);
    return is_same;
}

static cl_int open_link(struct gl_link *link, cl_device_id device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    EGLint api;

    pthread_once(&once, load_library);
    if (!egl.is_complete)
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                       "libEGL.so.1 is missing, or lacks Mesa's driver");
    if (!egl.eglQueryContext(link->display, link->context, EGL_CONTEXT_CLIENT_TYPE, &api))
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the EGL display has no such context");

    const char *node = render_node_of(link->display);
    if (!node || !is_node_of(device, node))
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the GL context renders on %s, not on %s",
                       node ? node : "no GPU", device->node.path);

    link->is_es = api == EGL_OPENGL_ES_API;
    link->interop.export_object = egl.find("eglGLInteropExportObjectMESA");
    link->interop.flush_objects = egl.find("eglGLInteropFlushObjectsMESA");
    return CL_SUCCESS;
}

static void *find_function(const char *name)
{
    return egl.find(name);
}

static void *current_context(void)
{
    return egl.eglGetCurrentContext();
}

/* Contexts that share must agree on these attributes, which EGL has no query for. */
static void create_companion(struct gl_link *link)
{
    static const EGLint attempts[][5] = {
        {EGL_NONE},
        {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET, EGL_NONE},
        {EGL_CONTEXT_MAJOR_VERSION, 2, EGL_CONTEXT_OPENGL_NO_ERROR_KHR, EGL_TRUE, EGL_NONE},
    };

    for (size_t i = 0; i < ARRAY_SIZE(attempts) && !link->companion; i++)
        link->companion = egl.eglCreateContext(link->display, EGL_NO_CONFIG_KHR, link->context, attempts[i]);
}

static bool bind_companion(struct gl_link *link)
{
    egl.eglBindAPI(EGL_OPENGL_API);
    create_companion(link);
    return link->companion &&
           egl.eglMakeCurrent(link->display, EGL_NO_SURFACE, EGL_NO_SURFACE, link->companion);
}

static void unbind_companion(struct gl_link *link)
{
    egl.eglMakeCurrent(link->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl.eglReleaseThread();
}

/* EGL refuses this harmlessly if the display has been terminated. */
static void destroy_companion(struct gl_link *link)
{
    if (link->companion)
        egl.eglDestroyContext(link->display, link->companion);
}

/* Making the image has Mesa resolve the compression and give it up for good, for every format that it can
 * then export. One that stays compressed has a second plane. */
static bool export_image(const struct gl_link *link, GLenum target, GLuint name, struct dma_buf_place *place)
{
    EGLenum source = target == GL_RENDERBUFFER ? EGL_GL_RENDERBUFFER : EGL_GL_TEXTURE_2D;
    EGLImage image =
        egl.eglCreateImage(link->display, current_context(), source, (EGLClientBuffer)(uintptr_t)name, NULL);
    enum { MAX_PLANES = 4 };
    EGLuint64KHR modifiers[MAX_PLANES];
    EGLint planes, pitch, offset;

    if (!image)
        return false;

    bool is_exported = egl.eglExportDMABUFImageQueryMESA(link->display, image, NULL, &planes, modifiers) &&
                       planes == 1 &&
                       egl.eglExportDMABUFImageMESA(link->display, image, &place->fd, &pitch, &offset);
    egl.eglDestroyImage(link->display, image);
    if (!is_exported)
        return false;
    place->offset = offset;
    place->row_pitch = pitch;
    place->modifier = modifiers[0];
    return true;
}

const struct window_system egl_system = {
    .open = open_link,
    .find_function = find_function,
    .current_context = current_context,
    .bind_companion = bind_companion,
    .unbind_companion = unbind_companion,
    .destroy_companion = destroy_companion,
    .export_image = export_image,
};

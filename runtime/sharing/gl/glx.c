/* Contexts of GLX. Two habits of Xlib would end the application: its default handler exits at any error, and
 * a closed display is freed memory, which many programs still have an OpenCL context on. */
#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "runtime/sharing/gl/link.h"

/* After the link, which asks for GL's prototypes. */
#include <GL/glx.h>
#include <X11/Xlibint.h>

#define GLX_FUNCTIONS(X)     \
    X(XAddExtension)         \
    X(XESetCloseDisplay)     \
    X(XFree)                 \
    X(XSetErrorHandler)      \
    X(XSync)                 \
    X(glXChooseFBConfig)     \
    X(glXCreateNewContext)   \
    X(glXDestroyContext)     \
    X(glXGetCurrentContext)  \
    X(glXGetProcAddress)     \
    X(glXMakeContextCurrent) \
    X(glXQueryContext)

static struct {
    bool is_complete;
    GLX_FUNCTIONS(FUNCTION_MEMBER)
} glx;

/* The links that have a companion. The lock also covers the error handler, of which a process has one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, gl_link) links;

/* libGL depends on libX11, so the search finds its functions too. */
static void load_library(void)
{
    void *library = dlopen("libGL.so.1", RTLD_NOW);

    if (!library)
        return;
#define FIND(name)                    \
    glx.name = dlsym(library, #name); \
    if (!glx.name)                    \
        return;
    GLX_FUNCTIONS(FIND)
#undef FIND
    glx.is_complete = true;
}

static int ignore_error(Display *display, XErrorEvent *error)
{
    (void)display, (void)error;
    return 0;
}

static XErrorHandler begin_ignoring_errors(Display *display)
{
    glx.XSync(display, False);
    pthread_mutex_lock(&lock);
    return glx.XSetErrorHandler(ignore_error);
}

static void end_ignoring_errors(Display *display, XErrorHandler handler)
{
    glx.XSync(display, False);
    glx.XSetErrorHandler(handler);
    pthread_mutex_unlock(&lock);
}

/* Negative if the context is not valid. */
static int screen_of(const struct gl_link *link)
{
    XErrorHandler handler = begin_ignoring_errors(link->display);
    int screen = -1;

    glx.glXQueryContext(link->display, link->context, GLX_SCREEN, &screen);
    end_ignoring_errors(link->display, handler);
    return screen;
}

/* These names are in every version of Mesa, while glXGetProcAddress answers even for what does not exist. */
static void find_interop(struct interop *interop)
{
    void *mesa = dlopen("libGLX_mesa.so.0", RTLD_NOW | RTLD_NOLOAD);

    if (!mesa)
        return;
    interop->query_device = dlsym(mesa, "MesaGLInteropGLXQueryDeviceInfo");
    interop->export_object = dlsym(mesa, "MesaGLInteropGLXExportObject");
    interop->flush_objects = dlsym(mesa, "MesaGLInteropGLXFlushObjects");
}

static cl_int open_link(struct gl_link *link, cl_device_id device)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct interop_device gpu = {.version = 1};

    pthread_once(&once, load_library);
    if (!glx.is_complete)
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "libGL.so.1 is missing");
    if (screen_of(link) < 0)
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the X display has no such GLX context");

    find_interop(&link->interop);
    if (!link->interop.query_device ||
        link->interop.query_device(link->display, link->context, &gpu) != INTEROP_SUCCESS)
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the GL context is not Mesa's, or has no GPU");
    if (gpu.vendor_id != GEN_VENDOR_ID || gpu.device_id != device->node.chip->pci_id)
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                       "the GL context renders on another GPU, %04x:%04x", gpu.vendor_id, gpu.device_id);
    return CL_SUCCESS;
}

static void *find_function(const char *name)
{
    return glx.glXGetProcAddress((const GLubyte *)name);
}

static void *current_context(void)
{
    return glx.glXGetCurrentContext();
}

/* With the lock. */
static void drop_companion(struct gl_link *link)
{
    glx.glXDestroyContext(link->display, link->companion);
    link->companion = NULL;
    link->display = NULL;
    LIST_REMOVE(link, with_companion);
}

/* Xlib calls the newest of these first, so GLX is still there. */
static int forget_display(Display *display, XExtCodes *codes)
{
    (void)codes;
    pthread_mutex_lock(&lock);
    for (struct gl_link *link = LIST_FIRST(&links), *next; link; link = next) {
        next = LIST_NEXT(link, with_companion);
        if (link->display == display)
            drop_companion(link);
    }
    pthread_mutex_unlock(&lock);
    return 0;
}

static void create_companion(struct gl_link *link)
{
    int screen = screen_of(link), count;
    GLXFBConfig *configs = screen < 0 ? NULL : glx.glXChooseFBConfig(link->display, screen, NULL, &count);
    XExtCodes *extension = configs ? glx.XAddExtension(link->display) : NULL;

    if (extension) {
        XErrorHandler handler = begin_ignoring_errors(link->display);

        glx.XESetCloseDisplay(link->display, extension->extension, forget_display);
        link->companion =
            glx.glXCreateNewContext(link->display, configs[0], GLX_RGBA_TYPE, link->context, True);
        if (link->companion)
            LIST_INSERT_HEAD(&links, link, with_companion);
        end_ignoring_errors(link->display, handler);
    }
    glx.XFree(configs);
}

static bool bind_companion(struct gl_link *link)
{
    if (link->display && !link->companion)
        create_companion(link);
    return link->companion && glx.glXMakeContextCurrent(link->display, None, None, link->companion);
}

static void unbind_companion(struct gl_link *link)
{
    glx.glXMakeContextCurrent(link->display, None, None, NULL);
}

static void destroy_companion(struct gl_link *link)
{
    pthread_mutex_lock(&lock);
    if (link->companion)
        drop_companion(link);
    pthread_mutex_unlock(&lock);
}

const struct window_system glx_system = {
    .open = open_link,
    .find_function = find_function,
    .current_context = current_context,
    .bind_companion = bind_companion,
    .unbind_companion = unbind_companion,
    .destroy_companion = destroy_companion,
};

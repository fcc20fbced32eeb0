/* An OpenCL context's link to a GL context of the application.
 *
 * That context may be current on any thread or none, may be of OpenGL ES, and its state is not ours to
 * change. So the link has a companion: a context of its own, of desktop GL, that shares the same objects. */
#pragma once

#include <pthread.h>
#include <sys/queue.h>

#include "runtime/sharing/gl/functions.h"
#include "runtime/sharing/gl/interop.h"
#include "runtime/sharing/sharing.h"

struct gl_link {
    const struct window_system *system; /* NULL if the OpenCL context shares nothing with GL. */
    void *display, *context;
    bool is_es;
    struct gl_functions gl;
    struct interop interop;

    pthread_mutex_t lock; /* For the companion, which is made at its first use. */
    void *companion;
    LIST_ENTRY(gl_link) with_companion; /* For GLX. */
};

struct window_system {
    /* Loads the library, checks that the context renders on the device, and looks up the interop. */
    cl_int (*open)(struct gl_link *link, cl_device_id device);

    void *(*find_function)(const char *name);
    void *(*current_context)(void);

    /* The first makes it if need be, and may fail. */
    bool (*bind_companion)(struct gl_link *link);
    void (*unbind_companion)(struct gl_link *link);
    void (*destroy_companion)(struct gl_link *link);

    /* Exports a 2D texture or a renderbuffer without the interop, uncompressed. May be NULL. */
    bool (*export_image)(const struct gl_link *link, GLenum target, GLuint name, struct dma_buf_place *place);
};

extern const struct window_system egl_system, glx_system;

cl_int gl_check_context(cl_context context); /* Whether it is valid, and has a link. */
struct gl_link *gl_link_of(cl_context context);

/* `link` starts as zeros, and has no system afterwards if the properties name no GL context. */
cl_int gl_link_open(struct gl_link *link, cl_device_id device, const void *properties);
void gl_link_close(struct gl_link *link);

/* Waits for the commands of the calling thread's GL context, if it has one. */
void gl_finish_current(const struct gl_link *link);

/* Has that context look at its textures again, after the companion has changed one. */
void gl_notice_changes(const struct gl_link *link);

/* Runs the job with the companion current, on another thread, and waits for it and its GL commands. The
 * causes that it gives to `failure` go to the context's callback. */
typedef cl_int (*gl_job)(const struct gl_link *link, void *data);
cl_int gl_run_job(cl_context context, struct gl_link *link, gl_job job, void *data);

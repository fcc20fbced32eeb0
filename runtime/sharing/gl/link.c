#include "runtime/sharing/gl/link.h"

#include <CL/cl_gl.h>

#include "runtime/base/threads.h"

static void find_functions(struct gl_link *link){
#define FIND(name) link->gl.name = link->system->find_function(#name);
    GL_FUNCTIONS(FIND)
#undef FIND
}

cl_int gl_link_open(struct gl_link *link, cl_device_id device, const void *properties)
{
    void *context = (void *)property_value(properties, CL_GL_CONTEXT_KHR, 0);
    void *egl_display = (void *)property_value(properties, CL_EGL_DISPLAY_KHR, 0);
    void *x_display = (void *)property_value(properties, CL_GLX_DISPLAY_KHR, 0);

    if (property_value(properties, CL_WGL_HDC_KHR, 0) || property_value(properties, CL_CGL_SHAREGROUP_KHR, 0))
        return failure(CL_INVALID_OPERATION, "GL objects are shared over EGL and GLX, not WGL or CGL");
    if (egl_display && x_display)
        return failure(CL_INVALID_OPERATION, "there is both an EGL display and a GLX display");
    if (!context && !egl_display && !x_display)
        return CL_SUCCESS;
    if (!context || !(egl_display || x_display))
        return failure(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "sharing needs a GL context and its display");

    const struct window_system *system = egl_display ? &egl_system : &glx_system;
    link->display = egl_display ? egl_display : x_display;
    link->context = context;

    cl_int status = system->open(link, device);
    if (status)
        return status;
    link->system = system;
    pthread_mutex_init(&link->lock, NULL);
    find_functions(link);
    return CL_SUCCESS;
}

void gl_link_close(struct gl_link *link)
{
    if (link->system)
        link->system->destroy_companion(link);
}

void gl_finish_current(const struct gl_link *link)
{
    if (link->system->current_context())
        link->gl.glFinish();
}

/* GL asks for a change by another context to be followed by a bind. Any one makes Mesa validate them all. */
void gl_notice_changes(const struct gl_link *link)
{
    GLint bound;

    if (!link->system->current_context())
        return;
    link->gl.glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    link->gl.glBindTexture(GL_TEXTURE_2D, bound);
}

struct job_run {
    struct gl_link *link;
    gl_job job;
    void *data;
    cl_int status;
    struct text causes;
};

static void *run_with_companion(void *data)
{
    struct job_run *run = data;
    struct gl_link *link = run->link;

    collect_causes(&run->causes);
    if (!link->system->bind_companion(link)) {
        run->status =
            failure(CL_OUT_OF_RESOURCES, "GL gives no context that shares the application's objects");
        return NULL;
    }
    run->status = run->job(link, run->data);
    link->gl.glFinish();
    link->gl.glGetError();
    link->system->unbind_companion(link);
    return NULL;
}

cl_int gl_run_job(cl_context context, struct gl_link *link, gl_job job, void *data)
{
    struct job_run run = {.link = link, .job = job, .data = data};
    pthread_t thread;

    pthread_mutex_lock(&link->lock);
    if (start_driver_thread(&thread, run_with_companion, &run))
        pthread_join(thread, NULL);
    else
        run.status = CL_OUT_OF_HOST_MEMORY;
    pthread_mutex_unlock(&link->lock);

    if (run.status && run.causes.length)
        context_report(context, run.status, "%s", text_string(&run.causes));
    text_free(&run.causes);
    return run.status;
}

/* Xvfb lacks DRI3, through which an X server hands Mesa a GPU, and without which GLX renders in software.
 * These functions take the place of xcb's, and answer with the render node. That is all that a context
 * without a window needs. */
#pragma GCC visibility push(default)

#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <xcb/dri3.h>

const xcb_query_extension_reply_t *xcb_get_extension_data(xcb_connection_t *c, xcb_extension_t *ext)
{
    static const xcb_query_extension_reply_t dri3 = {.present = 1};
    typeof(&xcb_get_extension_data) ask_server = dlsym(RTLD_NEXT, __func__);

    return ext == &xcb_dri3_id ? &dri3 : ask_server(c, ext);
}

xcb_dri3_query_version_cookie_t xcb_dri3_query_version(xcb_connection_t *c, uint32_t major_version,
                                                       uint32_t minor_version)
{
    (void)c, (void)major_version, (void)minor_version;
    return (xcb_dri3_query_version_cookie_t){0};
}

xcb_dri3_query_version_reply_t *xcb_dri3_query_version_reply(xcb_connection_t *c,
                                                             xcb_dri3_query_version_cookie_t cookie,
                                                             xcb_generic_error_t **e)
{
    xcb_dri3_query_version_reply_t *reply = malloc(sizeof(*reply));

    (void)c, (void)cookie, (void)e;
    *reply = (xcb_dri3_query_version_reply_t){.major_version = 1, .minor_version = 2};
    return reply;
}

xcb_dri3_open_cookie_t xcb_dri3_open(xcb_connection_t *c, xcb_drawable_t drawable, uint32_t provider)
{
    (void)c, (void)drawable, (void)provider;
    return (xcb_dri3_open_cookie_t){0};
}

xcb_dri3_open_reply_t *xcb_dri3_open_reply(xcb_connection_t *c, xcb_dri3_open_cookie_t cookie,
                                           xcb_generic_error_t **e)
{
    xcb_dri3_open_reply_t *reply = calloc(1, sizeof(*reply) + sizeof(int));

    (void)cookie, (void)e;
    reply->nfd = 1;
    *xcb_dri3_open_reply_fds(c, reply) = open("/dev/dri/renderD128", O_RDWR | O_CLOEXEC);
    return reply;
}

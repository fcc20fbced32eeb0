/* Polling a sync file or a dma-buf is a wait of the host. A sync file is readable by itself once it is
 * signalled, and one stands in for each dma-buf. */
#include "sim/preload/preload.h"

#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

struct watch {
    bool is_fence;
    int stand_in;                    /* Or -1. */
    struct fence readable, writable; /* What POLLIN and POLLOUT wait for. */
    short events;
};

/* Returns what the kernel is to poll. */
static struct pollfd begin_watch(struct watch *watch, struct pollfd asked)
{
    const struct descriptor *descriptor = descriptor_lock(asked.fd);

    watch->stand_in = -1;
    if (!descriptor)
        return asked;
    if (descriptor->kind == DESCRIPTOR_SYNC_FILE) {
        watch->is_fence = true;
        watch->events = asked.events & POLLIN;
        watch->readable = fence_copy(&descriptor->fence);
    } else if (descriptor->kind == DESCRIPTOR_DMA_BUF) {
        watch->is_fence = true;
        watch->events = asked.events & (POLLIN | POLLOUT);
        watch->readable = fence_copy(gem_implicit_fence(descriptor->dma_buf.object, false));
        watch->writable = fence_copy(gem_implicit_fence(descriptor->dma_buf.object, true));
    }

    const struct fence *first = watch->events & POLLIN ? &watch->readable : &watch->writable;
    if (watch->events && sync_file_new(first, &watch->stand_in))
        sim_stop("too many descriptors are open to poll a fence");
    node_unlock();
    return watch->is_fence ? (struct pollfd){.fd = watch->stand_in, .events = POLLIN} : asked;
}

static void demand(const struct watch *watch)
{
    node_lock();
    queue_demand(watch->events & POLLIN ? &watch->readable : &watch->writable);
    node_unlock();
}

static short end_watch(struct watch *watch)
{
    short events = 0;

    node_lock();
    if (watch->events & POLLIN && queue_wait(&watch->readable, 0))
        events |= POLLIN;
    if (watch->events & POLLOUT && queue_wait(&watch->writable, 0))
        events |= POLLOUT;
    fence_clear(&watch->readable);
    fence_clear(&watch->writable);
    node_unlock();
    if (watch->stand_in >= 0)
        close(watch->stand_in);
    return events;
}

EXPORT int ppoll(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout, const sigset_t *ss)
{
    if (!descriptors_are_exported())
        return NEXT(ppoll)(fds, nfds, timeout, ss);

    struct watch *watches = sim_alloc(nfds * sizeof(*watches));
    struct pollfd *polled = sim_alloc(nfds * sizeof(*polled));
    bool is_query = timeout && !timeout->tv_sec && !timeout->tv_nsec;

    for (nfds_t i = 0; i < nfds; i++) {
        polled[i] = begin_watch(&watches[i], fds[i]);
        if (watches[i].events && !is_query)
            demand(&watches[i]);
    }

    int result = NEXT(ppoll)(polled, nfds, timeout, ss), error = errno, ready = 0;
    for (nfds_t i = 0; i < nfds; i++) {
        fds[i].revents = watches[i].is_fence ? end_watch(&watches[i]) : polled[i].revents;
        ready += fds[i].revents != 0;
    }
    free(watches);
    free(polled);
    return result < 0 ? fail(error) : ready;
}

EXPORT int poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
    enum { MS_PER_SECOND = 1000, NS_PER_MS = NANOSECONDS_PER_SECOND / MS_PER_SECOND };
    struct timespec limit = {.tv_sec = timeout / MS_PER_SECOND,
                             .tv_nsec = (long)(timeout % MS_PER_SECOND) * NS_PER_MS};

    if (!descriptors_are_exported())
        return NEXT(poll)(fds, nfds, timeout);
    return ppoll(fds, nfds, timeout < 0 ? NULL : &limit, NULL);
}

/* Programs built with _FORTIFY_SOURCE call these, with a last argument that can be ignored. */
EXPORT_ALIAS(__poll_chk, poll);
EXPORT_ALIAS(__ppoll_chk, ppoll);

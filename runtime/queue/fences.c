/* Fences of other drivers. A batch that waited for one inside i915 would hold up all later batches of the
 * context, so the command waits here instead. One thread polls a fence of each such command. */
#include <sys/eventfd.h>
#include <unistd.h>

#include "runtime/base/threads.h"
#include "runtime/queue/stages.h"

/* Past this many commands, the poller also looks at all of them at intervals. */
enum { MAX_POLLED = 256, INTERVAL_MS = 1 };

/* Returns whether none is left. */
static bool drop_signalled_fences(cl_event event)
{
    while (event->fence_count && poll(&event->fences[event->fence_count - 1], 1, 0) > 0)
        event_drop_last_fence(event);
    return !event->fence_count;
}

static void ready_signalled_commands(struct scheduler *scheduler)
{
    cl_event event = TAILQ_FIRST(&scheduler->fenced);

    while (event) {
        cl_event next = TAILQ_NEXT(event, stage_link);

        if (drop_signalled_fences(event)) {
            TAILQ_REMOVE(&scheduler->fenced, event, stage_link);
            make_ready(scheduler, event);
        }
        event = next;
    }
}

/* Only the poller closes the fences of a command that is set aside, so they stay valid without the lock. */
static unsigned list_awaited_fences(const struct scheduler *scheduler, struct pollfd polled[MAX_POLLED])
{
    unsigned count = 0;

    polled[count++] = (struct pollfd){.fd = scheduler->poller_call, .events = POLLIN};
    for (cl_event event = TAILQ_FIRST(&scheduler->fenced); event && count < MAX_POLLED;
         event = TAILQ_NEXT(event, stage_link))
        polled[count++] = event->fences[event->fence_count - 1];
    return count;
}

static void *run_poller(void *argument)
{
    struct scheduler *scheduler = argument;
    struct pollfd polled[MAX_POLLED];
    eventfd_t calls;

    pthread_mutex_lock(&scheduler->lock);
    while (!scheduler->is_stopping) {
        ready_signalled_commands(scheduler);

        unsigned count = list_awaited_fences(scheduler, polled);
        hand_over(scheduler, true);
        poll(polled, count, count == MAX_POLLED ? INTERVAL_MS : -1);
        eventfd_read(scheduler->poller_call, &calls);
        pthread_mutex_lock(&scheduler->lock);
    }
    pthread_mutex_unlock(&scheduler->lock);
    return NULL;
}

static bool start_poller(struct scheduler *scheduler)
{
    scheduler->poller_call = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (scheduler->poller_call < 0)
        return false;
    scheduler->has_fence_poller = start_driver_thread(&scheduler->fence_poller, run_poller, scheduler);
    if (!scheduler->has_fence_poller)
        close(scheduler->poller_call);
    return scheduler->has_fence_poller;
}

bool pass_fences(struct scheduler *scheduler, cl_event event)
{
    if (event->failure || scheduler->failure || drop_signalled_fences(event))
        return true;
    if (!scheduler->has_fence_poller && !start_poller(scheduler)) {
        event->failure = CL_OUT_OF_RESOURCES;
        return true;
    }
    TAILQ_INSERT_TAIL(&scheduler->fenced, event, stage_link);
    eventfd_write(scheduler->poller_call, 1);
    return false;
}

void stop_fence_poller(struct scheduler *scheduler)
{
    if (!scheduler->has_fence_poller)
        return;
    eventfd_write(scheduler->poller_call, 1);
    pthread_join(scheduler->fence_poller, NULL);
    close(scheduler->poller_call);
}

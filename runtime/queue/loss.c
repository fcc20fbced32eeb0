/* Why a context was lost, and what its user can do about it. */
#include "runtime/queue/loss.h"

#include <errno.h>
#include <string.h>

#define ENGINE_FOLDER "/sys/class/drm/card*/engine/rcs0/"

static enum context_loss find_cause(const struct batch *batch, int error)
{
    switch (i915_context_was_reset(batch->stream->node, batch->stream->context)) {
    case I915_RESET_GUILTY:
        return LOSS_GUILTY;
    case I915_RESET_INNOCENT:
        return LOSS_INNOCENT;
    default:
        return batch->error || error != EIO ? LOSS_REFUSED : LOSS_CANCELLED;
    }
}

static const char *group_limit(const struct i915_node *node)
{
    if (node->can_preempt)
        return "a work-group must end within " ENGINE_FOLDER "preempt_timeout_ms, by default 640";
    return "a work-group must end within three times " ENGINE_FOLDER "heartbeat_interval_ms, by default 2500";
}

enum context_loss report_loss(cl_context context, const struct batch *batch, const struct launch *first,
                              int error)
{
    enum context_loss loss = find_cause(batch, error);
    char cause[128];

    switch (loss) {
    case LOSS_GUILTY:
        context_announce(
            context,
            "the GPU hung and was reset in kernel '%s' or a launch just after it; this context is "
            "lost. If a work-group was too long: %s",
            first->kernel->name, group_limit(batch->stream->node));
        break;
    case LOSS_INNOCENT:
        context_announce(context, "the GPU was reset because another context hung; this context is lost");
        break;
    case LOSS_CANCELLED:
        context_announce(
            context,
            "i915 cancelled kernel '%s' or a launch just after it, which had not ended within the "
            "module parameter i915.request_timeout_ms, by default 20000; this context is lost",
            first->kernel->name);
        break;
    default:
        context_announce(context, "i915 refused a batch (%s); this context is lost",
                         strerror_r(error, cause, sizeof(cause)));
    }
    return loss;
}

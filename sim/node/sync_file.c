/* Sync files: a fence behind a descriptor. */
#include <errno.h>
#include <fcntl.h>
#include <linux/sync_file.h>

#include "sim/node/node.h"

int sync_file_new(const struct fence *fence, int *number)
{
    struct fence copy = fence_copy(fence); /* Its owner may be closed, and go with the next call. */
    struct descriptor *descriptor = descriptor_new(DESCRIPTOR_SYNC_FILE, O_CLOEXEC, number);

    if (!descriptor) {
        fence_clear(&copy);
        return EMFILE;
    }
    descriptor->fence = copy;
    descriptors_signal();
    return 0;
}

const struct fence *sync_file_fence(int number)
{
    const struct descriptor *descriptor = descriptor_find(number, DESCRIPTOR_SYNC_FILE);

    return descriptor ? &descriptor->fence : NULL;
}

static int merge(const struct fence *fence, struct sync_merge_data *args)
{
    const struct fence *other = sync_file_fence(args->fd2);

    if (args->flags || args->pad)
        return EINVAL;
    if (!other)
        return ENOENT;

    struct fence both = fence_copy(fence);
    fence_join(&both, other);

    int error = sync_file_new(&both, &args->fence);
    fence_clear(&both);
    return error;
}

/* It appears as one fence, however many were merged. */
static int describe(const struct fence *fence, struct sync_file_info *args)
{
    struct sync_fence_info *part = (void *)args->sync_fence_info;

    if (args->flags || args->pad)
        return EINVAL;
    if (args->num_fences && !part)
        return EFAULT;

    bool is_signalled = queue_wait(fence, 0);
    if (args->num_fences)
        *part = (struct sync_fence_info){.driver_name = "i915", .status = is_signalled};
    *args = (struct sync_file_info){
        .name = "i915", .status = is_signalled, .num_fences = 1, .sync_fence_info = args->sync_fence_info};
    return 0;
}

int sync_file_ioctl(const struct fence *fence, unsigned request, void *argument)
{
    if (request != SYNC_IOC_MERGE && request != SYNC_IOC_FILE_INFO)
        return ENOTTY;
    if (!argument)
        return EFAULT;
    return request == SYNC_IOC_MERGE ? merge(fence, argument) : describe(fence, argument);
}

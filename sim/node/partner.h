/* For tests of sharing: another engine, such as a decoder or an encoder, whose work on a dma-buf is pending.
 * These are ioctls on the dma-buf. Only the simulator has them; a real kernel answers ENOTTY.
 *
 * A job starts once what it depends on is done, and then ends as late as it can: when a batch depends on it,
 * or the host waits for it or asks whether it is done. Only then does it move its bytes. */
#pragma once

#include <stdint.h>
#include <sys/ioctl.h>

enum partner_flags {
    PARTNER_WRITES = 1 << 0,    /* Otherwise it reads. */
    PARTNER_EXPLICIT = 1 << 1,  /* It neither heeds the buffer's implicit fences, nor adds one. */
    PARTNER_HELD = 1 << 2,      /* It does not end before PARTNER_RELEASE, whoever waits. */
    PARTNER_FENCE_IN = 1 << 3,  /* It depends on the sync file `in_fence`. */
    PARTNER_FENCE_OUT = 1 << 4, /* `out_fence` becomes a sync file for it. */
};

struct partner_job {
    void *bytes;           /* What it writes, or where it puts what it reads. They must last until it ends. */
    uint64_t offset, size; /* In the buffer as it lies in memory, tiled or not. */
    uint32_t flags;
    int in_fence, out_fence;
};

#define PARTNER_IOCTL_BASE 'b' /* That of dma-bufs. */
#define PARTNER_SUBMIT _IOWR(PARTNER_IOCTL_BASE, 0xf0, struct partner_job)

/* Ends the buffer's held jobs, as soon as each has started. */
#define PARTNER_RELEASE _IO(PARTNER_IOCTL_BASE, 0xf1)

/* How many handles the buffer has, in all open nodes together. */
#define PARTNER_COUNT_HANDLES _IOR(PARTNER_IOCTL_BASE, 0xf2, uint32_t)

/* From now on the buffer is another device's: i915 cannot map it, and only the dma-buf can. */
#define PARTNER_DISOWN _IO(PARTNER_IOCTL_BASE, 0xf3)

/* The memory of pipes and device queues, which kernels and the driver share. Both C and OpenCL C read this.
 */
#pragma once

enum {
    PIPE_HEADER_BYTES = 128, /* The packets follow, aligned for any type. */
    MAX_DEVICE_EVENTS = 16384,
    MAX_BLOCKS = 4096,
    BLOCK_LOCAL_ALIGNMENT = 128,
};

struct pipe_header {
    int room, packets;   /* Those that can be reserved. They may be negative for a moment. */
    unsigned head, tail; /* The next to be reserved for reading and for writing, modulo the capacity. */
    unsigned capacity, packet_bytes;
};

/* A clk_event_t is an index into the table of these, plus 1. */
struct device_event {
    unsigned references; /* Zero while it is free. */
    int status;
    unsigned long durations[2]; /* For capture_event_profiling_info. */
    unsigned long destination;  /* The address to which the driver copies them, or zero. */
};

struct block_info {
    unsigned simd_width, local_bytes;
};

/* What a launch from the host shares with all its descendants. */
struct launch_state {
    unsigned long default_queue;
    unsigned max_group_size, max_local_bytes;
    unsigned event_count, event_cursor;
    struct block_info blocks[MAX_BLOCKS];
    struct device_event events[MAX_DEVICE_EVENTS];
};

/* The indices of CRULLER_FIELD_LAUNCH. */
enum { LAUNCH_STATE_LOW, LAUNCH_STATE_HIGH, LAUNCH_NUMBER };

/* A queue_t is the address of this. The records follow, and end at the lesser of `used` and `end`. */
struct queue_header {
    unsigned used, end, capacity, padding;
};

#define MARKER_SLOT 0xffffffffu

/* Dwords follow it: the frame, then one for each other argument of the block, then the events to wait for.
 * The dword of an argument is a size of local memory, a sampler's bits, or which of the parent's arguments an
 * image is. */
struct queue_record {
    unsigned parent; /* Its LAUNCH_NUMBER. */
    unsigned slot;   /* Which of the program's blocks. */
    unsigned event;  /* May be zero. */
    unsigned frame_dwords, argument_count, wait_count;
    unsigned dimensions, offset[3], global_size[3], local_size[3]; /* Zeros leave the last to the driver. */
};

/* What the build options say to a launch. */
enum { LAUNCH_TELLS_ERRORS = 1, LAUNCH_IS_UNIFORM = 2 };

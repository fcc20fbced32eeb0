/* What the driver asks of the compiler when it fuses launches. Both come from one build, so this is no part
 * of the public interface. */
#pragma once

#include <cruller/compiler.h>

enum { FUSION_AXES = 3, FUSION_MAX_LAUNCHES = 8, FUSION_MAX_ARGS = 128, FUSION_NO_ARG = UINT8_MAX };

#define FUSION_SEPARATOR '+'

/* An argument of the fused kernel. The launches share one wherever they have the same object, and the memory
 * of one that is written overlaps no other's. */
struct fusion_arg {
    /* The bytes of a buffer, or the texels along each coordinate of an image. Zeros if they are not known. */
    uint32_t size[FUSION_AXES];
    uint32_t sampler_bits;

    /* If an image gives back the bits that were written to it: how many channels it has, and what a missing
     * alpha reads as. Otherwise zeros. */
    uint32_t exact_channels, opaque;

    uint32_t is_dead; /* Nothing can see its memory after the last of the launches. */
};

/* All that the fused code depends on, but for the kernels and the values of their arguments. It has no
 * padding, so that its bytes can be a key. */
struct fusion_shape {
    uint32_t pci_id, launch_count, arg_count;

    /* Before the launches, all of one object may be copied to another that is just like it. */
    uint32_t copy_from, copy_to;

    /* Arguments are numbered as they first appear, those of the copy first. After the last argument of a
     * kernel comes its program's data, as a buffer. */
    uint8_t args_of[FUSION_MAX_LAUNCHES][FUSION_MAX_ARGS];
    struct fusion_arg args[FUSION_MAX_ARGS];
};

struct fusion_launch {
    const void *binary;
    size_t binary_size;
    uint32_t kernel;
    const struct cruller_guard *facts; /* With its local size and its numbers of groups. */
    uint32_t fact_count;
};

struct fusion_request {
    const struct fusion_shape *shape;
    struct fusion_launch launches[FUSION_MAX_LAUNCHES];
};

/* Gives a CRULLER_PROGRAM_VARIANT that does the work of the copy and some of the first launches. Its
 * name is theirs, joined by FUSION_SEPARATOR. Its guards have its global and local size, and the values that
 * it counts on. CRULLER_NO_GAIN says that no such launches can be fused, and the log says why. */
CRULLER_API enum cruller_status cruller_fuse(const struct fusion_request *request,
                                             struct cruller_result *result);

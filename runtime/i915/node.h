/* A render node of the i915 kernel driver, and the hardware contexts on it. */
#pragma once

#include <i915_drm.h>

#include "hw/device.h"
#include "runtime/i915/addresses.h"
#include "support/text.h"

struct i915_node {
    int fd;
    unsigned generation; /* Of the process that opened it. */
    char path[sizeof("/dev/dri/renderD128")];
    const struct gen_device *chip; /* Points to `fitted`. */
    struct gen_device fitted;      /* The chip's row, with the limits of the units that this one has. */
    uint32_t eu_count;

    /* That are not fused off: in all, in a slice, in a subslice. */
    uint8_t slice_count, most_subslices, most_eus;

    struct address_space *addresses; /* Points to the next: objects change it through a constant node. */
    struct address_space own_addresses;
    uint64_t address_space_bytes;
    bool swizzles_tiles;     /* Bit 6 of an offset is flipped by bit 9, and in X tiles by bit 10 too. */
    uint32_t check_register; /* Zero except on a simulator that checks. */
    bool can_preempt;        /* Otherwise nothing else runs before a batch has ended. */
    bool was_denied;         /* The search met a node that this user may not open. */
};

/* Opens the first node that has a supported GPU. Adds a line to `passed_over` for each that has not. */
bool i915_open(struct i915_node *node, struct text *passed_over);
void i915_close(struct i915_node *node);

/* Comes before each context. It opens the node again in a forked child, and has later children close it. */
bool i915_claim(struct i915_node *node);

bool i915_context_create(const struct i915_node *node, uint32_t *context);
void i915_context_destroy(const struct i915_node *node, uint32_t context);

/* For its later batches. One above the default needs CAP_SYS_NICE. */
bool i915_context_set_priority(const struct i915_node *node, uint32_t context, int priority);

enum i915_reset { I915_NO_RESET, I915_RESET_INNOCENT, I915_RESET_GUILTY };
enum i915_reset i915_context_was_reset(const struct i915_node *node, uint32_t context);

/* The batch is in the last object. These return 0 or an errno. */
int i915_execute(const struct i915_node *node, uint32_t context, struct drm_i915_gem_exec_object2 *objects,
                 uint32_t object_count, uint32_t batch_offset, uint32_t batch_bytes);
int i915_wait(const struct i915_node *node, uint32_t handle);

bool i915_read_timestamp(const struct i915_node *node, uint64_t *ticks);

/* Bounds on dwords, as signed numbers. */
#pragma once

#include "ir/ir.h"

struct ir_interval {
    int64_t low, high;
};

/* By id. Needs ordered blocks and resolved sources. */
struct ir_interval *ir_find_intervals(const struct ir_function *function);

/* Whether a few small constants can be added without a wrap. */
static inline bool ir_is_far_from_wrapping(struct ir_interval interval)
{
    return interval.low > INT32_MIN + (1 << 29) && interval.high < INT32_MAX - (1 << 29);
}

/* Stored IR does not say which sums the source promised not to overflow, and the count of a loop from x - 2
 * to x + 2 depends on that. This sets `no_wrap` where the bounds prove it. Returns whether a loop gains a
 * count.
 */
bool ir_prove_trip_counts(struct ir_function *function);

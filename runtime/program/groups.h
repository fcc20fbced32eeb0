/* The shape of the work-groups. */
#pragma once

#include "runtime/batch/launch.h"

/* Sets the local size of a range that is not empty, to at most `limit` work-items. `variant` may be NULL. */
void choose_groups(struct ndrange *range, const struct cruller_kernel *general,
                   const struct cruller_variant *variant, uint32_t limit);

/* Whether, in every group, the lanes of each thread agree in their ids along y and z. */
bool threads_lie_in_rows(const struct ndrange *range, uint32_t simd_width);

/* The groups that the GPU gets for a launch. They are the launch's own, unless the code is coarsened. */
struct ndrange range_to_walk(const struct cruller_kernel *code, const struct ndrange *range);

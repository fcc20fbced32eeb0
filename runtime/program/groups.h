/* The shape of the work-groups. */
#pragma once

#include "runtime/batch/launch.h"

/* Sets the local size of a range that is not empty, to at most `limit` work-items. `faster` may be NULL. */
void choose_groups(struct ndrange *range, const struct cruller_kernel *general,
                   const struct cruller_kernel *faster, uint32_t limit);

/* Whether every group of the range is as this code presumes. */
bool groups_suit(const struct ndrange *range, const struct cruller_kernel *code);

#pragma once

#include "runtime/batch/launch.h"

/* Whether the first launch is a fill, of which a later one overwrites every byte before any could be read.
 * They are as for plan_new. */
bool starts_with_dead_fill(struct launch *const *launches, unsigned count);

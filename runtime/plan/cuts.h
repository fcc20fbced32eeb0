/* Where launches that depend on each other can be cut. */
#pragma once

#include "runtime/plan/plan.h"

/* One if the launch has no such axis. */
uint32_t groups_along(const struct launch *launch, enum direction direction);
uint32_t items_along(const struct launch *launch, enum direction direction);

/* Of all the launch's groups, keeps those from `first` up to `end`. */
void narrow_box(const struct launch *launch, enum direction direction, uint32_t first, uint32_t end,
                struct group_box *box);

/* Moves each of `cuts` forward, towards `numerator / denominator` of its launch's groups. The groups before
 * one launch's cut may then run before those that lie after the cuts of earlier launches. */
void advance_cuts(struct launch *const *launches, unsigned count, enum direction direction,
                  uint32_t numerator, uint32_t denominator, uint32_t *cuts);

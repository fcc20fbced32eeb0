/* Rules for surfaces and samplers whose breach does nothing here, but may hang or corrupt a real chip.
 * hw/errata.tsv has the sources. */
#pragma once

#include "support/util.h"

void errata_check_surface(const uint32_t *state);
void errata_check_sampler(const uint32_t *state, const void *border);

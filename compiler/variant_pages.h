/* Variants that run few groups at a time, so that their pages stay in the TLB. */
#pragma once

#include "compiler/variant_steps.h"

/* Gives CRULLER_NO_GAIN unless it is much faster than the page walks that it saves. */
enum cruller_status compile_for_few_groups(const struct attempt *a, float clocks_to_beat,
                                           struct candidate *c);

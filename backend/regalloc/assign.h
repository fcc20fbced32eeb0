/* Finds a location for each register. A register keeps it for its whole life: there is no room for moves on
 * the paths that the hardware takes between joins. */
#pragma once

#include "backend/regalloc/groups.h"

bool assign_locations(struct mir_function *function, const struct groups *groups, unsigned spare_registers);

/* A sub-group is a hardware thread: consecutive work-items, one a lane. A set of lanes is a bit mask. */
#pragma once

#include "libocl/prelude.h"

HELPER uint work_group_items(void)
{
    return (uint)get_local_size(0) * (uint)get_local_size(1) * (uint)get_local_size(2);
}

HELPER uint active_lanes(void)
{
    return __gen_ballot(true);
}

/* `count` is from 1 to 32. */
HELPER uint first_lanes(uint count)
{
    return UINT_MAX >> (32 - count);
}

HELPER uint earlier_lanes(void)
{
    return (1u << __gen_lane()) - 1;
}

/* -1 for the empty set. */
HELPER int last_of(uint lanes)
{
    return 31 - (int)clz(lanes);
}

/* For passes/prepare/time_regions.c. A sum is two dwords, since not every chip has 64-bit atomics. */
#include "libocl/prelude.h"

HELPER uint count_groups(void)
{
    return __gen_group_count(0) * __gen_group_count(1) * __gen_group_count(2);
}

OPERATOR uint __libocl_profile_leads_group(void)
{
    return (__gen_local_id(0) | __gen_local_id(1) | __gen_local_id(2)) == 0;
}

OPERATOR void __libocl_profile_add(volatile global uint *sum, uint clocks)
{
    if (__gen_atomic_add(sum, clocks) > UINT_MAX - clocks)
        __gen_atomic_add(sum + 1, 1u);
}

/* Once for each group. The last one finds all sums complete, and readies the count for the next launch. */
OPERATOR uint __libocl_profile_is_last(volatile global uint *finished)
{
    __gen_fence(CLK_GLOBAL_MEM_FENCE);
    if (__gen_atomic_add(finished, 1u) + 1 != count_groups())
        return false;
    __gen_atomic_exchange(finished, 0u);
    return true;
}

OPERATOR uint __libocl_profile_take_mean(volatile global uint *sum)
{
    uint low = __gen_atomic_exchange(sum, 0u), high = __gen_atomic_exchange(sum + 1, 0u);

    return __libocl_udiv_i64((ulong)high << 32 | low, count_groups());
}

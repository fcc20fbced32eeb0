/* Passing values between the lanes of a sub-group. */
#include "libocl/type.h"
#include "sub_group.h"

BUILTIN T sub_group_shuffle(T x, uint lane)
{
#if BITS == 16
    return __builtin_astype(__gen_shuffle(as_half(x), lane), T);
#else
    ulong bits = bits_of(x);
    ulong high = BITS > 32 ? __gen_shuffle((uint)(bits >> 32), lane) : 0;

    return from_bits(high << 32 | __gen_shuffle((uint)bits, lane));
#endif
}

FUNCTION(T, sub_group_shuffle_xor, (T x, uint mask), sub_group_shuffle(x, __gen_lane() ^ mask))
FUNCTION(T, sub_group_shuffle_up, (T x, uint delta), sub_group_shuffle(x, __gen_lane() - delta))
FUNCTION(T, sub_group_shuffle_down, (T x, uint delta), sub_group_shuffle(x, __gen_lane() + delta))
FUNCTION(T, sub_group_rotate, (T x, int delta), sub_group_shuffle(x, __gen_lane() + delta))
FUNCTION(T, sub_group_broadcast, (T x, uint lane), sub_group_shuffle(x, lane))
FUNCTION(T, sub_group_non_uniform_broadcast, (T x, uint lane), sub_group_shuffle(x, lane))
FUNCTION(T, sub_group_broadcast_first, (T x), sub_group_shuffle(x, ctz(active_lanes())))
FUNCTION(int, sub_group_non_uniform_all_equal, (T x), sub_group_all(x == sub_group_broadcast_first(x)))

BUILTIN T sub_group_clustered_rotate(T x, int delta, uint cluster_size)
{
    return sub_group_shuffle(x, bitselect(__gen_lane(), __gen_lane() + delta, cluster_size - 1));
}

FUNCTION(T, intel_sub_group_broadcast, (T x, uint lane), sub_group_shuffle(x, lane))
FUNCTION(T, intel_sub_group_shuffle, (T x, uint lane), sub_group_shuffle(x, lane))
FUNCTION(T, intel_sub_group_shuffle_xor, (T x, uint mask), sub_group_shuffle_xor(x, mask))

/* From two sub-groups' worth of values, laid end to end. */
HELPER T shuffle_pair(T first, T second, uint index)
{
    T from_first = sub_group_shuffle(first, index), from_second = sub_group_shuffle(second, index);

    return index < __gen_sub_group_width() ? from_first : from_second;
}

BUILTIN T intel_sub_group_shuffle_down(T current, T next, uint delta)
{
    return shuffle_pair(current, next, __gen_lane() + delta);
}

BUILTIN T intel_sub_group_shuffle_up(T previous, T current, uint delta)
{
    return shuffle_pair(previous, current, __gen_sub_group_width() + __gen_lane() - delta);
}

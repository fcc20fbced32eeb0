/* Sub-group queries, votes and ballots. */
#include "sub_group.h"

HELPER uint sub_groups_for(uint items)
{
    return (items + __gen_sub_group_width() - 1) / __gen_sub_group_width();
}

FUNCTION(uint, get_max_sub_group_size, (void), __gen_sub_group_width())
FUNCTION(uint, get_sub_group_local_id, (void), __gen_lane())
FUNCTION(uint, get_num_sub_groups, (void), sub_groups_for(work_group_items()))

BUILTIN uint get_enqueued_num_sub_groups(void)
{
    return sub_groups_for(__gen_enqueued_local_size(0) * __gen_enqueued_local_size(1) *
                          __gen_enqueued_local_size(2));
}

BUILTIN uint get_sub_group_id(void)
{
    uint row = __gen_first_local_id(2) * (uint)get_local_size(1) + __gen_first_local_id(1);

    return (row * (uint)get_local_size(0) + __gen_first_local_id(0)) / __gen_sub_group_width();
}

BUILTIN uint get_sub_group_size(void)
{
    return min(work_group_items() - get_sub_group_id() * __gen_sub_group_width(), __gen_sub_group_width());
}

/* The lanes run in step already. */
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags)
{
    __gen_fence(flags);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope)
{
    sub_group_barrier(flags);
}

FUNCTION(int, sub_group_any, (int predicate), __gen_ballot(predicate) != 0)
FUNCTION(int, sub_group_all, (int predicate), __gen_ballot(!predicate) == 0)
FUNCTION(int, sub_group_non_uniform_any, (int predicate), sub_group_any(predicate))
FUNCTION(int, sub_group_non_uniform_all, (int predicate), sub_group_all(predicate))
FUNCTION(int, sub_group_elect, (void), (active_lanes() & earlier_lanes()) == 0)
FUNCTION(int, work_group_any, (int predicate), work_group_reduce_max((uint)(predicate != 0)))
FUNCTION(int, work_group_all, (int predicate), work_group_reduce_min((uint)(predicate != 0)))

HELPER uint existing(uint lanes)
{
    return lanes & first_lanes(__gen_sub_group_width());
}

HELPER uint4 as_ballot(uint lanes)
{
    return (uint4)(lanes, 0, 0, 0);
}

HELPER uint lanes_so_far(void)
{
    return first_lanes(__gen_lane() + 1);
}

FUNCTION(uint4, get_sub_group_eq_mask, (void), as_ballot(1u << __gen_lane()))
FUNCTION(uint4, get_sub_group_lt_mask, (void), as_ballot(earlier_lanes()))
FUNCTION(uint4, get_sub_group_le_mask, (void), as_ballot(lanes_so_far()))
FUNCTION(uint4, get_sub_group_ge_mask, (void), as_ballot(existing(~earlier_lanes())))
FUNCTION(uint4, get_sub_group_gt_mask, (void), as_ballot(existing(~lanes_so_far())))
FUNCTION(uint4, sub_group_ballot, (int predicate), as_ballot(__gen_ballot(predicate)))
FUNCTION(int, sub_group_ballot_bit_extract, (uint4 ballot, uint index), ballot.x >> index & 1)
FUNCTION(int, sub_group_inverse_ballot, (uint4 ballot), ballot.x >> __gen_lane() & 1)
FUNCTION(uint, sub_group_ballot_bit_count, (uint4 ballot), popcount(existing(ballot.x)))
FUNCTION(uint, sub_group_ballot_inclusive_scan, (uint4 ballot), popcount(ballot.x &lanes_so_far()))
FUNCTION(uint, sub_group_ballot_exclusive_scan, (uint4 ballot), popcount(ballot.x &earlier_lanes()))
FUNCTION(uint, sub_group_ballot_find_lsb, (uint4 ballot), ctz(existing(ballot.x)))
FUNCTION(uint, sub_group_ballot_find_msb, (uint4 ballot), last_of(existing(ballot.x)))

/* By the bitwise operation on one bit. The mask is for the identity of `and`. */
#define LOGICAL(kind, operation) \
    FUNCTION(int, kind##_logical_##operation, (int x), kind##_##operation(x != 0) & 1)
#define LOGICALS(operation)                                                           \
    LOGICAL(sub_group_non_uniform_reduce, operation)                                  \
    LOGICAL(sub_group_non_uniform_scan_inclusive, operation)                          \
    LOGICAL(sub_group_non_uniform_scan_exclusive, operation)                          \
    FUNCTION(int, sub_group_clustered_reduce_logical_##operation, (int x, uint size), \
             sub_group_clustered_reduce_##operation(x != 0, size))
LOGICALS(and)
LOGICALS(or)
LOGICALS(xor)

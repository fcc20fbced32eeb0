/* Reductions, scans and broadcasts over sub-groups and work-groups. An operation is always a literal.
 *
 * The back end reduces and scans dwords itself. Other types take Hillis and Steele's scan, by shuffles: in
 * each iteration a lane combines its run with the one before. Where lanes may be missing, the lane before a
 * run is found by pointer jumping. A reduction is then the last lane's value.
 *
 * A work-group scans each sub-group, passes their totals through local memory, and has each work-item combine
 * those that come before its own. */
#include "libocl/type.h"
#include "sub_group.h"

#define MAX_SUB_GROUP_SIZE 32

enum operation {
    OPERATION_add,
    OPERATION_mul,
    OPERATION_min,
    OPERATION_max,
    OPERATION_and,
    OPERATION_or,
    OPERATION_xor
};

#if KIND == KIND_REAL
#define GREATEST ((T)INFINITY)
#define LEAST (-GREATEST)
#define WRAPPING(x) x
#else
#define GREATEST ((T)HIGHEST(T))
#define LEAST ((T)LOWEST(T))
#define WRAPPING(x) ((U)(x) + 0u)
#endif

HELPER T identity(enum operation operation)
{
    switch (operation) {
    case OPERATION_mul:
        return 1;
    case OPERATION_min:
        return GREATEST;
    case OPERATION_max:
        return LEAST;
    case OPERATION_and:
        return from_bits(-1);
    default:
        return 0;
    }
}

HELPER T combine(enum operation operation, T x, T y)
{
    switch (operation) {
    case OPERATION_add:
        return WRAPPING(x) + WRAPPING(y);
    case OPERATION_mul:
        return WRAPPING(x) * WRAPPING(y);
    case OPERATION_min:
        return min(x, y);
    case OPERATION_max:
        return max(x, y);
    case OPERATION_and:
        return from_bits(bits_of(x) & bits_of(y));
    case OPERATION_or:
        return from_bits(bits_of(x) | bits_of(y));
    default:
        return from_bits(bits_of(x) ^ bits_of(y));
    }
}

/* The lanes that take part. Without gaps they are those from 0 up, and neighbours need no search. */
struct lane_set {
    uint lanes;
    bool has_gaps;
};

HELPER struct lane_set whole_sub_group(void)
{
    return (struct lane_set){active_lanes(), false};
}

HELPER struct lane_set active_set(void)
{
    return (struct lane_set){active_lanes(), true};
}

/* Negative for the first lane. */
HELPER int previous_lane(struct lane_set set)
{
    return set.has_gaps ? last_of(set.lanes & earlier_lanes()) : (int)__gen_lane() - 1;
}

/* Each iteration doubles the run of lanes that x covers; `source` is the lane before that run. */
HELPER T scan_within(enum operation operation, T x, struct lane_set set, uint span)
{
    int source = previous_lane(set);

    for (uint run = 1; run < MAX_SUB_GROUP_SIZE; run *= 2) {
        if (run < span) {
            T longer = combine(operation, sub_group_shuffle(x, source), x);
            int further = set.has_gaps ? sub_group_shuffle(source, source) : source - (int)run;

            x = source < 0 ? x : longer;
            source = set.has_gaps && source < 0 ? source : further;
        }
    }
    return x;
}

/* The back end combines dwords by itself, but for products of integers. */
HELPER bool is_native(enum operation operation)
{
    return KIND == KIND_REAL ? BITS == 32 : BITS <= 32 && operation != OPERATION_mul;
}

#define ACROSS(name) (is_scan ? __gen_scan_##name(dword) : __gen_reduce_##name(dword))

HELPER T combine_natively(enum operation operation, T x, bool is_scan)
{
    bool is_real = KIND == KIND_REAL, is_signed = (T)-1 < 0;
    uint dword = is_real ? (uint)bits_of(x) : (uint)x;

    switch (operation) {
    case OPERATION_add:
        return from_bits(is_real ? ACROSS(fadd) : ACROSS(add));
    case OPERATION_mul:
        return from_bits(ACROSS(fmul));
    case OPERATION_min:
        return from_bits(is_real ? ACROSS(fmin) : is_signed ? ACROSS(smin) : ACROSS(umin));
    case OPERATION_max:
        return from_bits(is_real ? ACROSS(fmax) : is_signed ? ACROSS(smax) : ACROSS(umax));
    case OPERATION_and:
        return from_bits(ACROSS(and));
    case OPERATION_or:
        return from_bits(ACROSS(or));
    default:
        return from_bits(ACROSS(xor));
    }
}

HELPER T scan_inclusive(enum operation operation, T x, struct lane_set set)
{
    if (is_native(operation))
        return combine_natively(operation, x, true);
    return scan_within(operation, x, set, __gen_sub_group_width());
}

HELPER T shift_scan(enum operation operation, T inclusive, struct lane_set set)
{
    int source = previous_lane(set);
    T shifted = sub_group_shuffle(inclusive, source);

    return source < 0 ? identity(operation) : shifted;
}

HELPER T scan_exclusive(enum operation operation, T x, struct lane_set set)
{
    return shift_scan(operation, scan_inclusive(operation, x, set), set);
}

HELPER T reduce(enum operation operation, T x, struct lane_set set)
{
    if (is_native(operation))
        return combine_natively(operation, x, false);
    return sub_group_shuffle(scan_inclusive(operation, x, set), last_of(set.lanes));
}

HELPER T reduce_cluster(enum operation operation, T x, uint size)
{
    struct lane_set cluster = {active_lanes() & first_lanes(size) << (__gen_lane() & -size), true};

    return sub_group_shuffle(scan_within(operation, x, cluster, size), last_of(cluster.lanes));
}

#define COLLECTIVES(prefix, name, set)                                                          \
    FUNCTION(T, prefix##reduce_##name, (T x), reduce(OPERATION_##name, x, set))                 \
    FUNCTION(T, prefix##scan_inclusive_##name, (T x), scan_inclusive(OPERATION_##name, x, set)) \
    FUNCTION(T, prefix##scan_exclusive_##name, (T x), scan_exclusive(OPERATION_##name, x, set))

#define NON_UNIFORM(name)                                            \
    COLLECTIVES(sub_group_non_uniform_, name, active_set())          \
    FUNCTION(T, sub_group_clustered_reduce_##name, (T x, uint size), \
             reduce_cluster(OPERATION_##name, x, size))

#define EACH_UNIFORM_OPERATION(X) X(add) X(min) X(max)
#define UNIFORM(name) COLLECTIVES(sub_group_, name, whole_sub_group())

EACH_UNIFORM_OPERATION(UNIFORM)
EACH_UNIFORM_OPERATION(NON_UNIFORM)
NON_UNIFORM(mul)

#if KIND != KIND_REAL
NON_UNIFORM(and)
NON_UNIFORM(or)
NON_UNIFORM(xor)
#endif

#if KIND != KIND_REAL && BITS < 32
#define INTEL(name) COLLECTIVES(intel_sub_group_, name, whole_sub_group())
EACH_UNIFORM_OPERATION(INTEL)
#else
/* Combines the totals of the first `count` sub-groups, which their last lanes give. The second barrier frees
 * the scratch again. */
HELPER T combine_sub_groups(enum operation operation, T total, uint count)
{
    local T *totals = (local T *)__gen_local_scratch();
    T sum = identity(operation);

    if (__gen_lane() == last_of(active_lanes()))
        totals[get_sub_group_id()] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = 0; i < count; i++)
        sum = combine(operation, sum, totals[i]);
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

HELPER T reduce_work_group(enum operation operation, T x)
{
    return combine_sub_groups(operation, reduce(operation, x, whole_sub_group()), get_num_sub_groups());
}

HELPER T scan_work_group(enum operation operation, T x, bool is_exclusive)
{
    T inclusive = scan_inclusive(operation, x, whole_sub_group());
    T own = is_exclusive ? shift_scan(operation, inclusive, whole_sub_group()) : inclusive;

    return combine(operation, combine_sub_groups(operation, inclusive, get_sub_group_id()), own);
}

#define WORK_GROUP(name)                                                                              \
    FUNCTION(T, work_group_reduce_##name, (T x), reduce_work_group(OPERATION_##name, x))              \
    FUNCTION(T, work_group_scan_inclusive_##name, (T x), scan_work_group(OPERATION_##name, x, false)) \
    FUNCTION(T, work_group_scan_exclusive_##name, (T x), scan_work_group(OPERATION_##name, x, true))
EACH_UNIFORM_OPERATION(WORK_GROUP)

BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z)
{
    local T *shared = (local T *)__gen_local_scratch();

    if (get_local_id(0) == x && get_local_id(1) == y && get_local_id(2) == z)
        *shared = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = *shared;
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

FUNCTION(T, work_group_broadcast, (T value, size_t x, size_t y), work_group_broadcast(value, x, y, 0))
FUNCTION(T, work_group_broadcast, (T value, size_t x), work_group_broadcast(value, x, 0, 0))
#endif

/* Counts how often each byte value occurs in a file.
 *
 *     cruller run histogram.cl --global 4096 counts=size:256,print bytes=in:FILE length=$(wc -c <FILE)
 */

/* Each group counts in local memory, where atomics are cheap, and adds its totals once. */
kernel void histogram(global uint *counts, global const uchar *bytes, uint length)
{
    local uint group_counts[256];

    for (uint value = get_local_id(0); value < 256; value += get_local_size(0))
        group_counts[value] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint i = get_global_id(0); i < length; i += get_global_size(0))
        atomic_inc(&group_counts[bytes[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (uint value = get_local_id(0); value < 256; value += get_local_size(0))
        atomic_add(&counts[value], group_counts[value]);
}

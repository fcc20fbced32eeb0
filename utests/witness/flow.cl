/* Calls, loops that lanes leave at different times, conditions, spills and operations across lanes. */
#include "common.h"

__attribute__((noinline)) int mix_bits(int x, int n)
{
    for (int i = 0; i < (x & 7) + n; i++)
        x = (x << 2) ^ (x >> 3);
    return x;
}

KERNEL calls(global int *out, int n)
{
    out[ID] = mix_bits(ID, n) + (ID % 3 ? mix_bits(out[ID], n) : 0);
}

__attribute__((noinline)) int follow(int x, global int *p)
{
    while (p[x] > 3 && x < 1000)
        x += p[x];
    return x;
}

KERNEL calls_with_pointers(global int *p)
{
    if (p[ID] > 5)
        p[ID] = follow(ID, p);
}

KERNEL loops(global int *out, global int *in, int n)
{
    int sum = 0;

    for (int i = 0; i < ID % 5 + n; i++) {
        for (int j = i; j < in[i] % 7; j++) {
            if (in[j] == ID)
                goto next;
            sum += in[sum & 63];
        }
        out[ID + 64] = sum;
    next:;
    }
    out[ID] = sum;
}

KERNEL returns_from_loops(global int *p)
{
    for (int i = 0; i < 4 + (ID & 3); i++) {
        for (int j = 0; j < 3 + (ID & 1); j++) {
            if (p[j + ID] == 3)
                goto next;
            if (p[j * ID & 63] == 4)
                return;
            p[ID] += i;
        }
        p[ID] ^= 4;
    next:;
    }
    p[ID] += 2;
}

KERNEL conditions(global int *restrict out, global int *restrict in, int n)
{
    bool a = in[ID] > n, b = in[ID + 1] > 2, c = in[ID + 2] > 3, d = in[ID + 3] & 4;
    int row = 0;

    KEEP(a & b ? n : ID), KEEP(a | c ? n : ID), KEEP(b & !c ? n : ID), KEEP(b | !d ? n : ID);
    KEEP(a & d ? n : ID), KEEP((a & b) | (c & d) ? n : ID), KEEP(a ^ c ? n : ID);
}

#if !defined(BEIGNET) || !WIDTH /* It gives up. */
/* More values live across the loop than the registers hold. */
#define VALUES 10
KERNEL spills(global int16 *out, global int16 *in, int n)
{
    int16 values[VALUES];

#pragma unroll
    for (int i = 0; i < VALUES; i++)
        values[i] = in[ID + i];
    for (int step = 0; step < n + ID % 2; step++) {
#pragma unroll
        for (int i = 0; i < VALUES; i++)
            values[i] += values[(i + 1) % VALUES].s123456789abcdef0;
    }
#pragma unroll
    for (int i = 0; i < VALUES; i++)
        out[ID + i * 64] = values[i];
}

KERNEL spills_of_pairs(global float2 *p)
{
    float2 pairs[49];

#pragma unroll
    for (int i = 0; i < 49; i++)
        pairs[i] = p[ID * 49 + i];
    barrier(CLK_GLOBAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < 49; i++)
        p[ID * 49 + 48 - i] = pairs[i];
}
#endif

#ifdef cl_intel_subgroups
KERNEL across_lanes(global int *out, global int *in, int n)
{
    int row = 0, x = in[ID];

    KEEP(sub_group_scan_inclusive_add(x)), KEEP(sub_group_scan_inclusive_min(x));
    KEEP(sub_group_reduce_max(x)), KEEP(sub_group_scan_inclusive_add(as_float(x)));
    KEEP(intel_sub_group_shuffle(x, x & 7)), KEEP(sub_group_broadcast(x, n)), KEEP(sub_group_any(x > 3));
    KEEP(intel_sub_group_shuffle((short)x, x & 7)), KEEP(intel_sub_group_shuffle((char)x, x & 7));
    KEEP(sub_group_broadcast((short)x, n)), KEEP(sub_group_broadcast((char)x, n));
}
#endif

/* Calls, loops that lanes leave at different times, conditions, spills and operations across lanes. */
#include "common.h"

__attribute__((noinline)) int mix_bits(int x, int n)
{
    for (int i = 0; i < (x & 7) + n; i++)
        x = x * 5 + (x >> 3);
    return x;
}

KERNEL calls(global int *out, int n)
{
    out[ID] = mix_bits(ID, n) + (ID % 3 ? mix_bits(out[ID], n) : 0);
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

KERNEL conditions(global int *restrict out, global int *restrict in, int n)
{
    bool a = in[ID] > n, b = in[ID + 1] > 2, c = in[ID + 2] > 3, d = in[ID + 3] & 4;
    int row = 0;

    KEEP(a & b ? n : ID), KEEP(a | c ? n : ID), KEEP(b & !c ? n : ID), KEEP(b | !d ? n : ID);
    KEEP(a & d ? n : ID), KEEP((a & b) | (c & d) ? n : ID), KEEP(a ^ c ? n : ID);
}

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

/* Accesses of each size to each kind of memory: by all lanes, by some, and at one address. */
#include "common.h"

typedef struct __attribute__((packed)) {
    uchar pad;
    uint value;
} unaligned;

#define MOVE(SPACE, T, at) (((SPACE volatile T *)to)[at] = ((SPACE volatile T *)from)[at])
#define SIZES(SPACE, at)                                                                            \
    MOVE(SPACE, uchar, at), MOVE(SPACE, ushort, at), MOVE(SPACE, uint, at), MOVE(SPACE, uint2, at), \
        MOVE(SPACE, uint4, at), vstore3(vload3(at, from), at, to),                                  \
        ((SPACE unaligned *)to)[at].value = ((SPACE unaligned *)from)[at].value
#define PLAIN(SPACE, T, at) (((SPACE T *)to)[at + 64] = ((SPACE T *)from)[at + 3])
#define GUARDED(SPACE, T) (ID % 3 == sizeof(T) % 3 ? PLAIN(SPACE, T, ID) : 0)
#define ACCESSES(SPACE)                                                                \
    SIZES(SPACE, ID), SIZES(SPACE, n), PLAIN(SPACE, uint4, n), PLAIN(SPACE, uint8, n), \
        GUARDED(SPACE, uchar), GUARDED(SPACE, ushort), GUARDED(SPACE, uint), GUARDED(SPACE, uint2)

KERNEL buffers(global uint *to, global uint *from, int n)
{
    ACCESSES(global);
}

KERNEL addresses(global uint *a, global uint *b, int n)
{
    global uint *volatile pointers[] = {a, b};
    global uint *to = pointers[n], *from = pointers[1 - n];

    ACCESSES(global);
}

KERNEL triples(global float3 *out, global float *in)
{
    global float3 *volatile unknown = out;

    out[ID] = vload3(ID, in) + unknown[ID];
    unknown[ID + 64].xyz = out[ID + 1];
}

KERNEL local_memory(global uint *out, int n)
{
    local uint to[2048], from[2048];

    ACCESSES(local);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    out[ID] = to[ID * 3];
}

KERNEL private_memory(global uint *out, global uint *in, int n)
{
    uint to[700], from[700];

    for (int i = 0; i < 700 * n; i++)
        from[i] = to[i] = in[i];
    ACCESSES(private);
    out[ID] = to[ID * 3];
}

#ifdef cl_intel_subgroups
KERNEL blocks(global uint *out, global uint *in)
{
    int row = 0;

    KEEP(intel_sub_group_block_read(in)), KEEP(intel_sub_group_block_read2(in + 64).y);
    KEEP(intel_sub_group_block_read4(in + 128).w), KEEP(intel_sub_group_block_read_us((global ushort *)in));
    intel_sub_group_block_write(out, in[ID]), intel_sub_group_block_write2(out + 64, in[ID]);
    intel_sub_group_block_write4(out + 128, in[ID]), intel_sub_group_block_write_us((global ushort *)out, ID);
}
#endif

/* Small arrays stay in registers. */
#define INDEXED(name, T)                            \
    KERNEL name(global T *out, global T *in, int n) \
    {                                               \
        T array[12];                                \
        for (int i = 0; i < 12; i++)                \
            array[i] = in[ID + i];                  \
        array[n] = in[ID + 20];                     \
        array[ID % 12] = in[ID + 21];               \
        out[ID] = array[n + 2];                     \
        out[ID + 64] = array[(ID * 5) % 12];        \
    }
INDEXED(indexed_bytes, uchar)
INDEXED(indexed_words, ushort)
INDEXED(indexed_dwords, uint)

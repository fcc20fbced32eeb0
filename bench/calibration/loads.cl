/* Each lane loads consecutive elements from a start of its own, as PerfTest describes: its id in the group,
 * or with SCATTERED a permutation of 0 to 15. `zero` keeps the compiler from merging the loads. */
#ifdef SCATTERED
#define START (3 * get_local_id(0) % 16)
#else
#define START get_local_id(0)
#endif

#define RAW(T, i) ((global const T *)data)[i]
#define TYPED(T, i) read_imageui(row, (int)(i)).x
#define IMAGE(T, i) read_imageui(image, (int2)(i % 512, 0)).x

__attribute__((intel_reqd_sub_group_size(16))) kernel void
load(global uint *data, read_only image1d_buffer_t row, read_only image2d_t image, uint iterations, uint zero)
{
    uint start = START;
    T sum = 0;

#pragma unroll 4
    for (uint i = 0; i < iterations; i++)
        sum ^= LOAD(T, ((start + i) | zero));
    if (zero)
        ((global T *)data)[start] = sum;
}

kernel void copy(global const uint *from, global uint *to)
{
    to[get_global_id(0)] = from[get_global_id(0)] + 1;
}

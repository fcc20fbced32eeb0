/* Each iteration, a work-item reads 8 vectors of local memory, STRIDE vectors from its neighbour's. */
enum { VECTORS = 2048, GROUP = 256 };

__attribute__((reqd_work_group_size(GROUP, 1, 1))) kernel void measure(global float4 *data, int iterations)
{
    local float4 table[VECTORS];
    uint id = get_local_id(0), position = STRIDE ? id * STRIDE : id / 32;
    float4 sum = 0;

    for (uint i = id; i < VECTORS; i += GROUP)
        table[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int iteration = 0; iteration < iterations; iteration++, position++) {
#pragma unroll
        for (uint i = 0; i < VECTORS; i += GROUP)
            sum += table[(position + i) % VECTORS];
    }
    data[get_global_id(0)] = sum;
}

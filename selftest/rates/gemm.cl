/* The inner loop of a matrix product on packed panels. A sub-group keeps a tile of 16 by 16 sums, a column to
 * a lane, and each iteration takes 8 steps along k. Sub-groups share panels as neighbouring tiles do. */
enum { TILE = 16, STEPS = 8, PANELS = 4 };

__attribute__((intel_reqd_sub_group_size(TILE))) kernel void measure(global uint *data, int iterations)
{
    uint tile = get_group_id(0) * get_num_sub_groups() + get_sub_group_id(),
         panel = iterations * STEPS * TILE;
    global uint *a = data + tile % PANELS * panel, *b = data + (PANELS + tile / PANELS % PANELS) * panel;
    float sums[TILE] = {0};

    for (int iteration = 0; iteration < iterations; iteration++, a += STEPS * TILE, b += STEPS * TILE) {
        float8 rows = as_float8(intel_sub_group_block_read8(a));
        float8 columns = as_float8(intel_sub_group_block_read8(b));

#pragma unroll
        for (int k = 0; k < STEPS; k++)
#pragma unroll
            for (int i = 0; i < TILE; i++)
                sums[i] = fma(columns[k], sub_group_broadcast(rows[k], i), sums[i]);
    }
#pragma unroll
    for (int i = 0; i < TILE; i++)
        data[(1 << 20) + tile * TILE * TILE + i * TILE + get_sub_group_local_id()] = as_uint(sums[i]);
}

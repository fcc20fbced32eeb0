/* One thread reads a block each iteration, at an address that waits for the block before. The data is zeros.
 */
__attribute__((intel_reqd_sub_group_size(8))) kernel void measure(global uint *data, int iterations)
{
    uint position = 0;

    for (int iteration = 0; iteration < iterations; iteration++)
        position = (position + 32 + intel_sub_group_block_read4(data + position).x) % (KIB * 256);
    data[get_global_id(0)] = position;
}

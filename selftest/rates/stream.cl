/* Each iteration, a thread reads BLOCKS blocks through the data port and TEXELS texels a lane through the
 * sampler, all in flight together and each of 128 bytes. The threads sweep KIB kibibytes, over and over. */
__attribute__((intel_reqd_sub_group_size(8))) kernel void measure(global uint *data, int iterations,
                                                                  read_only image2d_t image)
{
    uint threads = get_global_size(0) / 8, step = get_group_id(0) * get_num_sub_groups() + get_sub_group_id();
    uint4 sum = 0;

#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++, step += threads) {
        global uint *blocks = data + step * 32 * BLOCKS % (KIB * 256);
        int2 corner = (int2)(step % 8 * 8 + get_sub_group_local_id(), step / 8 * TEXELS % 64);
        uint4 reads[BLOCKS + TEXELS];

#pragma unroll
        for (int i = 0; i < TEXELS; i++)
            reads[BLOCKS + i] = read_imageui(image, corner + (int2)(0, i));
#pragma unroll
        for (int i = 0; i < BLOCKS; i++)
            reads[i] = intel_sub_group_block_read4(blocks + 32 * i);
#pragma unroll
        for (int i = 0; i < BLOCKS + TEXELS; i++)
            sum ^= reads[i];
    }
    if (any(sum != 0))
        data[0] = 0;
}

/* errata.c runs these from source, and from stored-*.bin, which commit d83d356 compiled. */

/* Too large for registers, so it lies in scratch. */
kernel void private_bytes(global uint *out, int count)
{
    uchar bytes[1024];
    uint i = get_global_id(0);

    for (int j = 0; j < count; j++)
        bytes[j] = i + 3 * j;
    out[i] = bytes[i * 7 % count];
}

/* Its scratch is 32 KiB, whose size code in r0 is odd. */
kernel __attribute__((intel_reqd_sub_group_size(8))) void
sample_beside_scratch(global uint *out, int count, read_only image2d_t image, sampler_t sampler)
{
    uint words[1024];
    uint i = get_global_id(0);

    for (int j = 0; j < count; j++)
        words[j] = i + 3 * j;
    out[i] = words[i * 7 % count] + (uint)read_imagef(image, sampler, (float2)(i % 4, 0)).x;
}

/* The sampler and typed writes, which the kernels of bench/speed/plain do not use. */
constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void expose(write_only image2d_t out, read_only image2d_t in)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));

    write_imagef(out, at, 1.5f * read_imagef(in, nearest, at) - 0.25f);
}

kernel void box_blur(write_only image2d_t out, read_only image2d_t in)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;

    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += read_imagef(in, nearest, at + (int2)(x, y));
    write_imagef(out, at, sum / 25);
}

kernel void zoom(write_only image2d_t out, read_only image2d_t in)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));

    write_imagef(out, at,
                 read_imagef(in, linear, 0.75f * convert_float2(at) / convert_float2(get_image_dim(in))));
}

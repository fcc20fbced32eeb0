/* A Gaussian blur of an image.
 *
 *     cruller run blur.cl source=in:photo.png blurred=out:soft.png radius=4
 */

constant sampler_t repeat_edges =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void blur(read_only image2d_t source, write_only image2d_t blurred, int radius)
{
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float sigma = max(radius, 1) / 2.0f;
    float4 sum = 0.0f;
    float total_weight = 0.0f;

    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            float weight = native_exp(-(dx * dx + dy * dy) / (2.0f * sigma * sigma));

            sum += weight * read_imagef(source, repeat_edges, pixel + (int2)(dx, dy));
            total_weight += weight;
        }
    }
    write_imagef(blurred, pixel, sum / total_weight);
}

/* The Mandelbrot set, with smooth colours and four samples a pixel. `span` is the width of the view.
 *
 *     cruller run mandelbrot.cl picture=size:640x480,out:mandelbrot.png centre=-0.7,0 span=3.2 limit=128
 */

/* How many steps the orbit of c takes to escape, as a real number. Negative if it stays for all of them. */
float escape_time(float2 c, int limit)
{
    const float escape_radius = 16.0f;
    float2 z = 0.0f;

    for (int step = 0; step < limit; step++) {
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;

        float square = dot(z, z);
        if (square > escape_radius * escape_radius)
            return fmax(step + 4.0f - native_log2(native_log2(square)), 0.0f);
    }
    return -1.0f;
}

float3 colour(float time)
{
    if (time < 0.0f)
        return 0.0f;
    return 0.5f + 0.5f * native_cos(2.4f + 0.9f * native_sqrt(time) + (float3)(0.0f, 0.6f, 1.0f));
}

kernel void mandelbrot(global uchar4 *picture, float2 centre, float span, int limit)
{
    int x = get_global_id(0), y = get_global_id(1);
    int width = get_global_size(0), height = get_global_size(1);
    float3 sum = 0.0f;

    for (int sample = 0; sample < 4; sample++) {
        float2 inside = 0.25f + 0.5f * (float2)(sample % 2, sample / 2);
        float2 from_centre = (float2)(x - 0.5f * width, 0.5f * height - y - 1) + inside;

        sum += colour(escape_time(centre + from_centre * (span / width), limit));
    }
    picture[y * width + x] = convert_uchar4_sat_rte(255.0f * (float4)(sum / 4.0f, 1.0f));
}

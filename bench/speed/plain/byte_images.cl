kernel void grey(global uchar *out, global const uchar *rgb)
{
    size_t i = get_global_id(0);

    out[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

kernel void sobel(global uchar *out, global const uchar *in, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1)
        return;

    global const uchar *p = in + y * width + x;
    int gx = p[-width + 1] + 2 * p[1] + p[width + 1] - p[-width - 1] - 2 * p[-1] - p[width - 1];
    int gy = p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] - 2 * p[-width] - p[-width + 1];
    out[y * width + x] = min(abs(gx) + abs(gy), 255u);
}

kernel void median(global uchar *out, global const uchar *in, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    uchar window[25];
    int count = 0;

    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            window[count++] = in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    for (int i = 1; i < 25; i++) {
        uchar value = window[i];
        int j = i;
        for (; j > 0 && window[j - 1] > value; j--)
            window[j] = window[j - 1];
        window[j] = value;
    }
    out[y * width + x] = window[12];
}

kernel void blend(global uchar4 *out, global const uchar4 *top, global const uchar4 *bottom)
{
    size_t i = get_global_id(0);
    int alpha = top[i].w;

    out[i] = convert_uchar4((convert_int4(top[i]) * alpha + convert_int4(bottom[i]) * (255 - alpha)) / 255);
}

kernel void nv12_to_rgb(global uchar *rgb, global const uchar *luma, global const uchar *chroma, int width)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float l = 1.164f * (luma[y * width + x] - 16);
    float u = chroma[y / 2 * width + x / 2 * 2] - 128;
    float v = chroma[y / 2 * width + x / 2 * 2 + 1] - 128;
    int i = 3 * (y * width + x);

    rgb[i] = convert_uchar_sat(l + 1.596f * v);
    rgb[i + 1] = convert_uchar_sat(l - 0.392f * u - 0.813f * v);
    rgb[i + 2] = convert_uchar_sat(l + 2.017f * u);
}

kernel void histogram(global uint *bins, global const uchar *pixels, int count)
{
    local uint own[256];

    for (int i = get_local_id(0); i < 256; i += get_local_size(0))
        own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < count; i += get_global_size(0))
        atomic_inc(&own[pixels[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < 256; i += get_local_size(0))
        atomic_add(&bins[i], own[i]);
}

/* Stereo matching. Both images have a margin that holds the window and the search. */
kernel void disparity(global uchar *out, global const uchar *left, global const uchar *right, int pitch,
                      int range)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    uint best_cost = UINT_MAX;
    int best = 0;

    for (int d = 0; d < range; d++) {
        uint cost = 0;
        for (int dy = 0; dy < 5; dy++)
            for (int dx = 0; dx < 5; dx++)
                cost += abs_diff(left[(y + dy) * pitch + x + dx], right[(y + dy) * pitch + x + dx + d]);
        if (cost < best_cost) {
            best_cost = cost;
            best = d;
        }
    }
    out[y * pitch + x] = best;
}

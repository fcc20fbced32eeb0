kernel void jacobi(global float *out, global const float *in, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    if (x > 0 && x < width - 1 && y > 0 && y < height - 1)
        out[y * width + x] = 0.25f * (in[y * width + x - 1] + in[y * width + x + 1] +
                                      in[(y - 1) * width + x] + in[(y + 1) * width + x]);
}

kernel void heat3d(global float *out, global const float *in, int nx, int ny, int nz, float alpha)
{
    size_t x = get_global_id(0);
    size_t y = get_global_id(1);

    if (x == 0 || y == 0 || x >= nx - 1 || y >= ny - 1)
        return;
    for (int z = 1; z < nz - 1; z++) {
        size_t i = (z * ny + y) * nx + x;
        float around = in[i - 1] + in[i + 1] + in[i - nx] + in[i + nx] + in[i - nx * ny] + in[i + nx * ny];
        out[i] = in[i] + alpha * (around - 6.0f * in[i]);
    }
}

kernel void convolve(global float *out, global const float *in, constant float *weights, int width,
                     int height, int radius)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    float sum = 0;

    for (int dy = -radius; dy <= radius; dy++) {
        for (int dx = -radius; dx <= radius; dx++) {
            int sx = clamp(x + dx, 0, width - 1);
            int sy = clamp(y + dy, 0, height - 1);
            sum += in[sy * width + sx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
        }
    }
    out[y * width + x] = sum;
}

kernel void fir(global float *out, global const float *signal, global const float *taps, int tap_count)
{
    size_t i = get_global_id(0);
    float sum = 0;

    for (int k = 0; k < tap_count; k++)
        sum += taps[k] * signal[i + k];
    out[i] = sum;
}

kernel void life(global int *next, global const int *cells, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int neighbours = 0;

    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0)
                neighbours += cells[(y + dy + height) % height * width + (x + dx + width) % width];
    next[y * width + x] = neighbours == 3 || (neighbours == 2 && cells[y * width + x]);
}

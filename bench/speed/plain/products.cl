kernel void matmul(global float *c, global const float *a, global const float *b, int n)
{
    int column = get_global_id(0);
    int row = get_global_id(1);
    float sum = 0;

    for (int k = 0; k < n; k++)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

#define TILE 16

kernel void matmul_tiled(global float *c, global const float *a, global const float *b, int n)
{
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;

    for (int start = 0; start < n; start += TILE) {
        tile_a[y][x] = a[row * n + start + x];
        tile_b[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; k++)
            sum += tile_a[y][k] * tile_b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

kernel void matvec(global float *y, global const float *a, global const float *x, int columns)
{
    size_t row = get_global_id(0);
    float sum = 0;

    for (int j = 0; j < columns; j++)
        sum += a[row * columns + j] * x[j];
    y[row] = sum;
}

kernel void transpose(global float *out, global const float *in, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);

    out[x * height + y] = in[y * width + x];
}

kernel void dot_product(global float *partial, global const float *a, global const float *b,
                        local float *sums)
{
    size_t id = get_local_id(0);

    sums[id] = a[get_global_id(0)] * b[get_global_id(0)];
    for (size_t stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride)
            sums[id] += sums[id + stride];
    }
    if (id == 0)
        partial[get_group_id(0)] = sums[0];
}

kernel void kmeans(global int *labels, global const float *points, global const float *centres, int features,
                   int clusters)
{
    int i = get_global_id(0);
    float nearest = INFINITY;

    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int f = 0; f < features; f++) {
            float d = points[i * features + f] - centres[c * features + f];
            distance += d * d;
        }
        if (distance < nearest) {
            nearest = distance;
            labels[i] = c;
        }
    }
}

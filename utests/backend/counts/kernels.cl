/* One kernel for each part of the compiler that the examples in kernels/ leave out. They are only compiled.
 */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define ID get_global_id(0)

kernel void long_hash(global ulong *keys, ulong seed)
{
    ulong h = keys[ID] ^ seed;

    for (int i = 0; i < 3; i++)
        h = (h ^ h >> 33) * 0xff51afd7ed558ccdUL + rotate(h, 17UL);
    keys[ID] = h % 1000003;
}

kernel void shared_divisor(global int2 *out, int width)
{
    out[ID] = (int2)((int)ID % width, (int)ID / width);
}

kernel void elementary_functions(global float *x, float power)
{
    x[ID] = pow(x[ID], power) + sin(x[ID]) * exp(-x[ID]) / log(x[ID] + 2);
}

kernel void halves(global half4 *x, global const half4 *y, float a)
{
    x[ID] = fmax((half)a * x[ID] + y[ID], (half)0);
}

kernel void saturated_bytes(global uchar4 *out, global const uchar4 *a, global const uchar4 *b, float weight)
{
    out[ID] = convert_uchar4_sat(mix(convert_float4(a[ID]), convert_float4(b[ID]), weight));
}

kernel void image_filter(write_only image2d_t out, read_only image2d_t in, constant float *weights)
{
    const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int2 place = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0;

    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += weights[5 * y + x + 12] * read_imagef(in, nearest, place + (int2)(x, y));
    write_imagef(out, place, sum);
}

kernel void register_tile(global float4 *c, global const float *a, global const float4 *b, int size)
{
    int row = 4 * get_global_id(1), column = get_global_id(0);
    float4 sums[4] = {0};

    for (int k = 0; k < size; k++)
        for (int i = 0; i < 4; i++)
            sums[i] += a[(row + i) * size + k] * b[k * size / 4 + column];
    for (int i = 0; i < 4; i++)
        c[(row + i) * size / 4 + column] = sums[i];
}

kernel void sparse_rows(global float *out, global const int *starts, global const int *columns,
                        global const float *values, global const float *x)
{
    float sum = 0;

    for (int i = starts[ID]; i < starts[ID + 1]; i++)
        sum += values[i] * x[columns[i]];
    out[ID] = sum;
}

kernel void group_sum(global uint *total, global const uint *x, local uint *partial)
{
    size_t id = get_local_id(0);

    partial[id] = x[ID];
    for (size_t half_size = get_local_size(0) / 2; half_size; half_size /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < half_size)
            partial[id] += partial[id + half_size];
    }
    if (!id)
        atomic_add(total, partial[0]);
}

kernel void compaction(global uint *out, global uint *count, global const uint *x)
{
    if (x[ID] & 1)
        out[atomic_inc(count)] = x[ID];
}

kernel void sub_groups(global uint *x)
{
    uint value = intel_sub_group_block_read(x + get_group_id(0) * 16);

    x[ID] = sub_group_scan_inclusive_add(value) + intel_sub_group_shuffle_xor(value, 1);
}

kernel void private_in_registers(global uint *x, int count)
{
    uint bins[16] = {0};

    for (int i = 0; i < count; i++)
        bins[x[i * count + ID] % 16]++;
    x[ID] = bins[count % 16];
}

kernel void private_in_scratch(global uint *x, int count)
{
    uint table[512];

    for (int i = 0; i < count; i++)
        table[i] = x[i * count + ID];
    x[ID] = table[x[ID] % 512];
}

kernel void spilling(global float16 *x, int count)
{
    float16 state[9];

#pragma unroll
    for (int i = 0; i < 9; i++)
        state[i] = x[9 * ID + i];
    for (int step = 0; step < count; step++) {
#pragma unroll
        for (int i = 0; i < 9; i++)
            state[i] = state[i] * state[(i + 1) % 9] + 1;
    }
#pragma unroll
    for (int i = 0; i < 9; i++)
        x[9 * ID + i] = state[i];
}

kernel void sorted_bytes(global uchar4 *x)
{
    uchar4 v[7];

    for (int i = 0; i < 7; i++)
        v[i] = x[ID + 1024 * i];
#pragma unroll
    for (int step = 0; step < 24; step++) {
        uchar4 least = min(v[step % 6], v[step % 6 + 1]);

        v[step % 6 + 1] = max(v[step % 6], v[step % 6 + 1]);
        v[step % 6] = least;
    }
    x[ID] = v[3];
}

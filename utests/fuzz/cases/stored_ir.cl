/* scripts/fuzz seeds the target stored_ir with the IR of these. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define KERNEL(name)                                                                       \
    kernel void name(global int *out, global float *in, int n, float a, local int *shared, \
                     read_only image2d_t from, write_only image2d_t to, sampler_t sampler)

KERNEL(loops)
{
    int i = get_global_id(0), table[9] = {0};

    for (int k = 0; k < n; k++)
        table[(int)in[i + k] % 9] += i > k ? k : i / n;
    out[i] = table[i & 7] + ((long)i * n * out[0] >> 33) + ((global uchar *)in)[i];
}

KERNEL(floats)
{
    int i = get_global_id(1);
    half h = in[i];

    in[i] = fmin(native_sin(in[i]) / a, floor(a * i)) + (h * h + 1) + clamp(in[2], 0.F, 1.F);
}

KERNEL(images)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));

    write_imagef(to, at, read_imagef(from, sampler, convert_float2(at)) + read_imagef(from, at + n));
}

KERNEL(lanes)
{
    int i = get_local_id(0);

    shared[i] =
        sub_group_reduce_add(out[i]) + sub_group_scan_inclusive_max(i) + intel_sub_group_shuffle(i, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(out, shared[n] + intel_sub_group_block_read(from, (int2)(0, n)));
}

static __attribute__((noinline)) int twice(global int *p, int x)
{
    return x > 3 ? p[x] * 2 : printf("%d", x);
}

KERNEL(calls)
{
    *out = twice(out, n) + twice((global int *)in, get_global_id(0));
}

/* The self-test: a kernel for each way in which the driver sets the GPU up. Each runs as 16 groups of 64, on
 * dwords that start as their index; selftest.c knows what it should leave there. */

#define ID ((uint)get_global_id(0))

kernel void dispatch(global uint *dwords)
{
    dwords[ID] += get_group_id(0) * 1000 + get_local_id(0);
}

kernel void arithmetic(global uint *dwords)
{
    dwords[ID] = (dwords[ID] * 0x123456789ul >> 20) + (uint)fma((float)dwords[ID], 0.5f, 3.0f);
}

kernel void divergence(global uint *dwords)
{
    uint steps = 0;

    for (uint n = dwords[ID] + 1; n != 1 && steps < 1000; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    dwords[ID] = steps;
}

kernel void local_memory(global uint *dwords)
{
    local uint shared[64];

    shared[get_local_id(0)] = dwords[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    dwords[ID] = shared[63 - get_local_id(0)];
}

kernel void atomics(global uint *dwords)
{
    atomic_add(&dwords[ID % 8], ID);
}

kernel void pointers(global uint *dwords)
{
    global uint *volatile hidden = dwords;

    hidden[ID] *= 7;
}

/* Bytes take other messages than dwords do. */
kernel void private_bytes(global uint *dwords)
{
    uchar own[512];

    for (uint i = 0; i < 512; i++)
        own[(i + dwords[ID]) % 512] = i + ID;
    dwords[ID] = own[dwords[ID] * 3 % 512];
}

/* Each lane reads another cache line of constant memory. */
kernel void lookup(global uint *dwords, constant uint *squares)
{
    dwords[ID] = squares[get_local_id(0) * 16 + get_group_id(0)];
}

/* The image is 64 by 64 floats, which is four tiles. Each texel starts as its index. */
#define TEXEL ((int2)(ID % 32 * 2, ID / 32 * 2))

kernel void image_read(global uint *dwords, read_only image2d_t image)
{
    float4 texel = read_imagef(image, TEXEL);

    dwords[ID] = texel.x + texel.y + texel.z + texel.w;
}

/* Halfway between two texels. A sample of one channel needs a header, which is made from a register that also
 * tells the size of scratch memory; so this runs both before and after that size changes. */
kernel void image_sample(global uint *dwords, read_only image2d_t image)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

    dwords[ID] = 2 * read_imagef(image, linear, convert_float2(TEXEL) + (float2)(1.0f, 0.5f)).x + 0.5f;
}

kernel void scratch(global uint *dwords)
{
    uint own[256];

    for (uint i = 0; i < 256; i++)
        own[(i + dwords[ID]) % 256] = i + ID;
    dwords[ID] = own[dwords[ID] * 2 % 256];
}

/* The host reads these texels. */
kernel void image_write(global uint *dwords, write_only image2d_t image)
{
    write_imagef(image, TEXEL, (float4)as_float(0x40000000 + 3 * dwords[ID]));
}

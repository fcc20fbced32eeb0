/* The self-test: a kernel for each way in which the driver sets the GPU up. Each runs as 16 groups of 64, on
 * words that start as their index; selftest.c knows what it should leave there. */

#define ID ((uint)get_global_id(0))

kernel void dispatch(global uint *words)
{
    words[ID] += get_group_id(0) * 1000 + get_local_id(0);
}

kernel void arithmetic(global uint *words)
{
    words[ID] = (words[ID] * 0x123456789ul >> 20) + (uint)fma((float)words[ID], 0.5f, 3.0f);
}

kernel void divergence(global uint *words)
{
    uint steps = 0;

    for (uint n = words[ID] + 1; n != 1 && steps < 1000; steps++)
        n = n & 1 ? 3 * n + 1 : n / 2;
    words[ID] = steps;
}

kernel void local_memory(global uint *words)
{
    local uint shared[64];

    shared[get_local_id(0)] = words[ID];
    barrier(CLK_LOCAL_MEM_FENCE);
    words[ID] = shared[63 - get_local_id(0)];
}

kernel void atomics(global uint *words)
{
    atomic_add(&words[ID % 8], ID);
}

kernel void pointers(global uint *words)
{
    global uint *volatile hidden = words;

    hidden[ID] *= 7;
}

/* Bytes take other messages than words do. */
kernel void private_bytes(global uint *words)
{
    uchar own[512];

    for (uint i = 0; i < 512; i++)
        own[(i + words[ID]) % 512] = i + ID;
    words[ID] = own[words[ID] * 3 % 512];
}

/* Lanes that read far apart from constant memory go through the sampler. */
kernel void lookup(global uint *words, constant uint *squares)
{
    words[ID] = squares[words[ID] * 37 % 1024];
}

/* The image is 64 by 64 floats, which is four tiles. Each texel starts as its index. */
#define TEXEL ((int2)(ID % 32 * 2, ID / 32 * 2))

kernel void image_read(global uint *words, read_only image2d_t image)
{
    float4 texel = read_imagef(image, TEXEL);

    words[ID] = texel.x + texel.y + texel.z + texel.w;
}

/* Halfway between two texels. A sample of one channel needs a header, which is made from a register that also
 * tells the size of scratch memory; so this runs both before and after that size changes. */
kernel void image_sample(global uint *words, read_only image2d_t image)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

    words[ID] = 2 * read_imagef(image, linear, convert_float2(TEXEL) + (float2)(1.0f, 0.5f)).x + 0.5f;
}

kernel void scratch(global uint *words)
{
    uint own[256];

    for (uint i = 0; i < 256; i++)
        own[(i + words[ID]) % 256] = i + ID;
    words[ID] = own[words[ID] * 2 % 256];
}

/* The host reads these texels. */
kernel void image_write(global uint *words, write_only image2d_t image)
{
    write_imagef(image, TEXEL, (float4)as_float(0x40000000 + 3 * words[ID]));
}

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

kernel void scratch(global uint *words)
{
    uint own[256];

    for (uint i = 0; i < 256; i++)
        own[(i + words[ID]) % 256] = i + ID;
    words[ID] = own[words[ID] * 2 % 256];
}

kernel void image_write(global uint *words, write_only image2d_t image)
{
    write_imagef(image, (int2)(ID % 32, ID / 32), (float4)(2 * words[ID]));
}

/* Halfway between two of the texels that image_write left. */
kernel void image_sample(global uint *words, read_only image2d_t image)
{
    const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

    words[ID] = read_imagef(image, linear, (float2)(ID % 32 + 1.0f, ID / 32 + 0.5f)).x + 0.5f;
}

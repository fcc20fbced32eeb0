/* Reads of each number of channels from each kind of image, writes, blocks, and fences. */
#include "common.h"

#define CHANNELS(read) \
    KEEP((read(0)).x), KEEP(length((read(1)).xy)), KEEP(length((read(2)).xyz)), KEEP(length(read(3)))

#define FETCH(i) read_imagef(image, AT(int, i))
#define SAMPLE(i) read_imagef(image, sampler, AT(float, i))

/* Past the 16th, a sampler needs a header on every chip. Only Intel's driver takes so many. */
#if defined(cl_intel_subgroups) && !defined(BEIGNET)
#define FOUR(USE, name) USE(name##0), USE(name##1), USE(name##2), USE(name##3)
#define SIXTEEN(USE) FOUR(USE, a), FOUR(USE, b), FOUR(USE, c), FOUR(USE, d)
#define DECLARE(name) sampler_t name
#define SAMPLE_WITH(name) KEEP(read_imagef(image, name, AT(float, 0)).x)
#define MANY_SAMPLERS(name, IMAGE)                                                               \
    KERNEL name##_with_many_samplers(global float *out, read_only IMAGE image, SIXTEEN(DECLARE), \
                                     sampler_t sampler)                                          \
    {                                                                                            \
        int row = 0;                                                                             \
                                                                                                 \
        SIXTEEN(SAMPLE_WITH);                                                                    \
        CHANNELS(SAMPLE);                                                                        \
    }
#else
#define MANY_SAMPLERS(name, IMAGE)
#endif

#define SAMPLED(name, IMAGE)                                                                          \
    MANY_SAMPLERS(name, IMAGE)                                                                        \
    KERNEL name(global float *out, read_only IMAGE image, sampler_t sampler, write_only IMAGE target) \
    {                                                                                                 \
        local int shared[64];                                                                         \
        int row = 0;                                                                                  \
        CHANNELS(FETCH);                                                                              \
        CHANNELS(SAMPLE);                                                                             \
        shared[ID] = ID;                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                 \
        write_imagef(target, AT(int, shared[63 - ID]), out[ID]);                                      \
    }

#define AT(T, i) (T)(ID + i)
SAMPLED(lines, image1d_t)

KERNEL buffers(global float *out, read_only image1d_buffer_t image)
{
    int row = 0;

    CHANNELS(FETCH);
}
#undef AT

#define AT(T, i) (T##2)(ID + i, ID / 8)
SAMPLED(planes, image2d_t)
SAMPLED(arrays_of_lines, image1d_array_t)

/* The runner knows this name. */
KERNEL each_format(global float *out, read_only image2d_t image)
{
    out[ID] = FETCH(0).x;
}

/* The size of scratch is in r0, and so in the sampler's header. */
#define WITH_SCRATCH(name, COUNT)                                    \
    KERNEL name(global float *out, read_only image2d_t image, int n) \
    {                                                                \
        volatile float spare[COUNT];                                 \
                                                                     \
        spare[ID % COUNT] = FETCH(0).x;                              \
        out[ID] = spare[ID % COUNT * n];                             \
    }
WITH_SCRATCH(small_scratch, 256)
WITH_SCRATCH(large_scratch, 512)

#ifdef __opencl_c_read_write_images
KERNEL fences(global float *out, read_write image2d_t image)
{
    int row = 0;

    write_imagef(image, AT(int, 0), out[ID]);
    work_group_barrier(CLK_IMAGE_MEM_FENCE);
    CHANNELS(FETCH);
    write_imagef(image, AT(int, 1), out[ID]);
    atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
    CHANNELS(FETCH);
}
#endif
#undef AT

#define AT(T, i) (T##4)(ID + i, ID / 8, ID / 16, 0)
SAMPLED(arrays_of_planes, image2d_array_t)
#ifdef cl_khr_3d_image_writes
SAMPLED(volumes, image3d_t)
#endif

#if defined(cl_intel_subgroups) && WIDTH < 32 && !defined(BEIGNET)
KERNEL blocks(read_only image2d_t image, write_only image2d_t target, sampler_t sampler, global float4 *out)
{
    intel_sub_group_block_write(target, (int2)(4, 1), intel_sub_group_block_read(image, (int2)(0, 1)));
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[ID] = read_imagef(image, sampler, (float2)ID);
}
#endif

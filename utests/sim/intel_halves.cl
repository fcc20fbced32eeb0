/* For piglit's tester. Intel's compiler makes instructions and messages of these that only it may use. */
/*!
[config]
name: halves under Intel's driver
dimensions: 1
global_size: 2 0 0

[test]
name: conversion to odd bytes
kernel_name: to_bytes
arg_out: 0 buffer uchar4[2] 1 2 3 250 0 17 128 9
arg_in: 1 buffer half4[2] 1.5 2 3.75 250 0.25 17 128 9.5

[test]
name: half-precision samples
kernel_name: sample_halves
arg_out: 0 buffer half4[2] 1 2 3 4 -5 0.5 14 16
arg_in: 1 image float4 0.5 1 1.5 2 -2.5 0.25 7 8 image_type 2d image_width 2 image_height 1 \
          image_channel_order RGBA image_channel_data_type FLOAT
!*/
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void to_bytes(global uchar4 *out, global const half4 *in)
{
    size_t i = get_global_id(0);

    out[i] = convert_uchar4(in[i]);
}

kernel void sample_halves(global half4 *out, read_only image2d_t image)
{
    const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int i = get_global_id(0);

    out[i] = 2.0h * read_imageh(image, nearest, (int2)(i, 0));
}

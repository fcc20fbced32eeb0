kernel void parent(global int *out, int factor)
{
    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4), ^{
      out[get_global_id(0)] = factor * get_global_id(0);
    });
}

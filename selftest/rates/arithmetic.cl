/* Chains of one operation, STEP, on the type T. Each work-item does 16 * CHAINS steps an iteration. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifndef FACTOR
#define FACTOR(usual) usual
#endif

kernel void measure(global T *data, int iterations)
{
    size_t id = get_global_id(0);
    T a = (T)(iterations | 3), b = (T)(iterations >> 1); /* The same in every lane. */
    T u = data[id], v = data[id + (1 << 20)];            /* Different in each. */
    T chains[CHAINS];

    for (int i = 0; i < CHAINS; i++)
        chains[i] = u + (T)i;

#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration++) {
#pragma unroll
        for (int i = 0; i < 16 * CHAINS; i++) {
            T x = chains[i % CHAINS];

            chains[i % CHAINS] = STEP;
        }
    }
    for (int i = 1; i < CHAINS; i++)
        chains[0] += chains[i];
    data[id] = chains[0];
}

/* The sources of this folder are those of its binaries, and so never change. */

/* Gets a variant for distinct buffers and rows. */
kernel void multiply(global int *product, global const int *left, global const int *right, int size)
{
    int x = get_global_id(0), y = get_global_id(1);

    for (int k = 0; k < size; k++)
        product[y * size + x] += left[y * size + k] * right[k * size + x];
}

kernel void greet(int number)
{
    printf("%s %d %v2hlf\n", "hello", number, (float2)(0.5F, number));
}

constant int steps[] = {1, 10, 100};
global int total = 5;
global int *global pointer = &total;

kernel void count(global int *out, int which)
{
    *pointer += steps[which];
    *out = total;
}

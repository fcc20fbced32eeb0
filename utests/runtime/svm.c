#include "utests/runtime/helpers.h"

static void *allocate(size_t size)
{
    gpu_require(GPU_SVM);

    void *memory = clSVMAlloc(gpu()->context, CL_MEM_READ_WRITE, size, 0);
    ck_assert_ptr_nonnull(memory);
    ck_assert_cl(clEnqueueSVMMap(gpu()->queue, CL_TRUE, CL_MAP_WRITE, memory, size, NO_EVENTS));
    return memory;
}

static void unmap(void *memory)
{
    ck_assert_cl(clEnqueueSVMUnmap(gpu()->queue, memory, NO_EVENTS));
}

struct link {
    const struct link *next;
    cl_long value;
};

TEST(a_kernel_follows_the_pointers_of_the_host)
{
    struct link *head = allocate(sizeof(*head)), *rest = allocate(2 * sizeof(*rest));
    cl_kernel kernel = gpu_kernel("struct link { global struct link *next; long value; };"
                                  "kernel void f(global long *sum, global struct link *link)"
                                  "{ for (*sum = 0; link; link = link->next) *sum += link->value; }",
                                  "-cl-std=CL3.0");
    cl_long sum;

    *head = (struct link){&rest[1], 1};
    rest[1] = (struct link){&rest[0], 20};
    rest[0] = (struct link){NULL, 300};
    unmap(head);
    unmap(rest);
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 1, head));
    ck_assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(rest), &rest));
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(sum));
    ck_assert_int_eq(sum, 321);
    ck_assert_cl(clEnqueueSVMFree(gpu()->queue, 2, (void *[]){head, rest}, NULL, NULL, NO_EVENTS));
    ck_assert_cl(clFinish(gpu()->queue));
}

TEST(an_argument_may_point_anywhere_inside_an_allocation)
{
    char *text = allocate(16), letter;
    cl_kernel kernel =
        gpu_kernel("int calls;"
                   "kernel void f(global char *out, int i, global char *text) { *out = text[i] + calls++; }",
                   "-cl-std=CL3.0");

    memcpy(text, "abcdefghijklmno", 16);
    unmap(text);
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 2, text));
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(letter), GPU_VALUE(int, 1));
    ck_assert_int_eq(letter, 'b');
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 2, text + 7));
    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(letter), GPU_VALUE(int, -5));
    ck_assert_int_eq(letter, 'c' + 1);
    ck_assert_int_eq(clSetKernelArgSVMPointer(kernel, 2, &letter), CL_INVALID_ARG_VALUE);
    clSVMFree(gpu()->context, text);
}

static cl_kernel from_binary(const char *source, const char *options)
{
    cl_program built = gpu_build(source, options);
    size_t size = INFO(size_t, clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
    unsigned char *binary = malloc(size);

    ck_assert_cl(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));

    cl_kernel kernel = gpu_kernel_of_binary(binary, size, "f");
    free(binary);
    return kernel;
}

static const struct {
    const char *options;
    size_t size;
} elements[] = {{"-DT=uchar -DSPACE=global", 1},
                {"-DT=ushort -DSPACE=constant", 2},
                {"-DT=uint -DSPACE=global", 4},
                {"-DT=uint -DSPACE=constant", 4},
                {"-DT=ulong -DSPACE=global", 8}};

/* The pointers lie at different places, the last of them at the very end of its allocation. */
LOOP_TEST(a_binary_takes_inner_pointers_beside_buffers, ARRAY_SIZE(elements))
{
    enum { COUNT = 37, ITEMS = 16 };
    size_t size = elements[_i].size;
    uint8_t *first = allocate(COUNT * size), *second = allocate(COUNT * size);
    cl_kernel kernel =
        from_binary("kernel void f(global uint *out, int back, SPACE T *a, SPACE T *b) {"
                    "    int g = get_global_id(0);"
                    "    out[g] = a[g - back] + a[-1] + a[0] + a[1] + a[2] + b[-1 - g * g % 7];"
                    "}",
                    elements[_i].options);
    cl_uint out[ITEMS];

    for (size_t i = 0; i < COUNT; i++) {
        first[i * size] = i;
        second[i * size] = 100 + i;
    }
    unmap(first);
    unmap(second);
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 3, second + COUNT * size));
    for (cl_int place = 1; place < 8; place++) {
        ck_assert_cl(clSetKernelArgSVMPointer(kernel, 2, first + place * size));
        GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out), GPU_VALUE(cl_int, place));
        for (int item = 0; item < ITEMS; item++)
            ck_assert_int_eq(out[item], item + 4 * place + 2 + 100 + COUNT - 1 - item * item % 7);
    }
    clSVMFree(gpu()->context, first);
    clSVMFree(gpu()->context, second);
}

/* The bias of `far` makes the surface of `table` begin 16 MiB before its memory. */
TEST(a_guarded_lookup_stays_out_of_what_lies_before_a_buffer)
{
    enum { FAR = 1 << 22, ITEMS = 16 };
    cl_int *far = allocate((FAR + 1) * sizeof(cl_int)), table[] = {7}, out[ITEMS];
    cl_kernel kernel =
        from_binary("kernel void f(global int *out, constant int *table, int n, constant int *far) {"
                    "    int g = get_global_id(0);"
                    "    out[g] = (g < n ? table[-65536 * g] : 0) + *far;"
                    "}",
                    NULL);

    far[FAR] = 100;
    unmap(far);
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 3, far + FAR));
    GPU_RUN(kernel, GPU_RANGE(ITEMS), GPU_OUT(out), GPU_IN(table), GPU_VALUE(cl_int, 1));
    for (int item = 0; item < ITEMS; item++)
        ck_assert_int_eq(out[item], item == 0 ? 107 : 100);
    clSVMFree(gpu()->context, far);
}

TEST(atomics_reach_back_from_an_inner_pointer)
{
    cl_ulong *counts = allocate(4 * sizeof(*counts)), result[4];
    cl_kernel kernel = gpu_kernel("kernel void f(int i, global ulong *p) {\n"
                                  "#ifdef cl_khr_int64_base_atomics\n"
                                  "    atom_add(p + i, 1);\n"
                                  "#else\n"
                                  "    atomic_inc((global uint *)(p + i));\n"
                                  "#endif\n"
                                  "    atomic_inc((global uint *)(p + i - 1));"
                                  "}",
                                  NULL);

    unmap(counts);
    ck_assert_cl(clSetKernelArgSVMPointer(kernel, 1, counts + 3));
    GPU_RUN(kernel, GPU_RANGE(20), GPU_VALUE(cl_int, -2));
    ck_assert_cl(clEnqueueSVMMemcpy(gpu()->queue, CL_TRUE, result, counts, sizeof(result), NO_EVENTS));
    ck_assert_mem_eq(result, ((cl_ulong[]){20, 20, 0, 0}), sizeof(result));
    ck_assert_int_eq(clSetKernelArgSVMPointer(kernel, 1, (char *)counts + 1), CL_INVALID_ARG_VALUE);
    clSVMFree(gpu()->context, counts);
}

TEST(fills_copies_and_buffers_reach_the_same_memory)
{
    cl_uint *dwords = allocate(256), result[2];
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, 128, dwords + 32, NULL);

    unmap(dwords);
    ck_assert(INFO(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    ck_assert_cl(clEnqueueSVMMemFill(gpu()->queue, dwords, &(cl_uint){5}, 4, 256, NO_EVENTS));
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_cl(clEnqueueSVMMemcpy(gpu()->queue, CL_TRUE, result, dwords + 31, sizeof(result), NO_EVENTS));
    ck_assert(result[0] == 5 && result[1] == 16);
    ck_assert_int_eq(clEnqueueSVMMemcpy(gpu()->queue, CL_TRUE, dwords, dwords + 1, 8, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ck_assert_cl(clReleaseMemObject(buffer));
    clSVMFree(gpu()->context, dwords);
}

LOOP_TEST(a_new_allocation_holds_zeros_even_in_recycled_memory, 2)
{
    gpu_require(GPU_SVM);

    const size_t size = _i ? 3 << 20 : 5000;
    uint8_t *first = memset(clSVMAlloc(gpu()->context, 0, size, 0), 1, size);

    clSVMFree(gpu()->context, first);

    uint8_t *second = clSVMAlloc(gpu()->context, 0, size, 0);
    ck_assert_ptr_eq(second, first);
    ck_assert_ptr_null(memchr(second, 1, size));
    clSVMFree(gpu()->context, second);
}

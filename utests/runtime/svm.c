#include "utests/runtime/helpers.h"

static void *allocate(size_t size)
{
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

/* The driver builds such a kernel a second time, which must share the program's variables. */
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

TEST(fills_copies_and_buffers_reach_the_same_memory)
{
    cl_uint *words = allocate(256), result[2];
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, 128, words + 32, NULL);

    unmap(words);
    ck_assert(INFO(cl_bool, clGetMemObjectInfo, buffer, CL_MEM_USES_SVM_POINTER));
    ck_assert_cl(clEnqueueSVMMemFill(gpu()->queue, words, &(cl_uint){5}, 4, 256, NO_EVENTS));
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_cl(clEnqueueSVMMemcpy(gpu()->queue, CL_TRUE, result, words + 31, sizeof(result), NO_EVENTS));
    ck_assert(result[0] == 5 && result[1] == 16);
    ck_assert_int_eq(clEnqueueSVMMemcpy(gpu()->queue, CL_TRUE, words, words + 1, 8, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ck_assert_cl(clReleaseMemObject(buffer));
    clSVMFree(gpu()->context, words);
}

LOOP_TEST(a_new_allocation_holds_zeros_even_in_recycled_memory, 2)
{
    const size_t size = _i ? 3 << 20 : 5000;
    uint8_t *first = memset(clSVMAlloc(gpu()->context, 0, size, 0), 1, size);

    clSVMFree(gpu()->context, first);

    uint8_t *second = clSVMAlloc(gpu()->context, 0, size, 0);
    ck_assert_ptr_eq(second, first);
    ck_assert_ptr_null(memchr(second, 1, size));
    clSVMFree(gpu()->context, second);
}

/* cl_intel_unified_shared_memory, and cl_intel_mem_force_host_memory. */
#include <CL/cl_ext.h>
#include <pthread.h>
#include <unistd.h>

#include "utests/runtime/helpers.h"

static void *function(const char *name)
{
    gpu_require(GPU_SVM);

    void *address = clGetExtensionFunctionAddressForPlatform(gpu()->platform, name);
    ck_assert_msg(address, "%s is missing", name);
    return address;
}

#define USM(name) ((cl##name##INTEL_fn)function("cl" #name "INTEL"))
#define ALLOC_INFO(type, pointer, name) \
    INFO(type, USM(GetMemAllocInfo), gpu()->context, pointer, CL_MEM_ALLOC_##name##_INTEL)

enum { HOST, DEVICE, SHARED, TYPES };

static const struct {
    cl_unified_shared_memory_type_intel name;
    cl_device_info capabilities;
    cl_kernel_exec_info indirect;
} types[TYPES] = {
    {CL_MEM_TYPE_HOST_INTEL, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL,
     CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL},
    {CL_MEM_TYPE_DEVICE_INTEL, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL,
     CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL},
    {CL_MEM_TYPE_SHARED_INTEL, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
     CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL},
};

static void *try_to_allocate(int type, const cl_mem_properties_intel *properties, size_t size,
                             cl_uint alignment, cl_int *status)
{
    if (type == HOST)
        return USM(HostMemAlloc)(gpu()->context, properties, size, alignment, status);
    if (type == DEVICE)
        return USM(DeviceMemAlloc)(gpu()->context, gpu()->device, properties, size, alignment, status);
    return USM(SharedMemAlloc)(gpu()->context, gpu()->device, properties, size, alignment, status);
}

static void copy(void *to, const void *from, size_t size)
{
    ck_assert_cl(USM(EnqueueMemcpy)(gpu()->queue, CL_TRUE, to, from, size, NO_EVENTS));
}

/* `data` may be NULL. */
static void *allocate(int type, const void *data, size_t size)
{
    cl_int status = -1;
    void *memory = try_to_allocate(type, NULL, size, 0, &status);

    ck_assert_cl(status);
    if (data)
        copy(memory, data, size);
    return memory;
}

static void release(void *memory)
{
    ck_assert_cl(USM(MemBlockingFree)(gpu()->context, memory));
}

static void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    ck_assert_cl(USM(SetKernelArgMemPointer)(kernel, index, pointer));
}

static void allow(cl_kernel kernel, int type)
{
    ck_assert_cl(clSetKernelExecInfo(kernel, types[type].indirect, sizeof(cl_bool), &(cl_bool){CL_TRUE}));
}

static cl_uint dword_at(const cl_uint *pointer)
{
    cl_uint dword;

    copy(&dword, pointer, sizeof(dword));
    return dword;
}

static cl_command_type type_and_release(cl_event event)
{
    cl_command_type type = INFO(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE);

    ck_assert_cl(clReleaseEvent(event));
    return type;
}

TEST(the_device_offers_three_types_with_atomics)
{
    gpu_require(GPU_SVM);

    char names[8192];

    ck_assert_cl(clGetDeviceInfo(gpu()->device, CL_DEVICE_EXTENSIONS, sizeof(names), names, NULL));
    ck_assert_ptr_nonnull(strstr(names, "cl_intel_unified_shared_memory"));
    ck_assert_ptr_nonnull(strstr(names, "cl_intel_mem_force_host_memory"));
    for (int type = 0; type < TYPES; type++)
        ck_assert_uint_eq(INFO(cl_bitfield, clGetDeviceInfo, gpu()->device, types[type].capabilities),
                          CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL |
                              CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL);
    ck_assert_uint_eq(INFO(cl_bitfield, clGetDeviceInfo, gpu()->device,
                           CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL),
                      0);
    ck_assert_uint_eq(
        INFO(cl_bitfield, clGetDeviceInfo, gpu()->device, CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL), 0);
}

LOOP_TEST(any_pointer_into_an_allocation_describes_it, TYPES)
{
    enum { BYTES = 1000 };
    const cl_mem_properties_intel properties[] = {CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL,
                                                  0};
    char *memory = try_to_allocate(_i, properties, BYTES, 0, NULL);

    for (char *pointer = memory; pointer < memory + BYTES; pointer += BYTES - 1) {
        ck_assert_uint_eq(ALLOC_INFO(cl_uint, pointer, TYPE), types[_i].name);
        ck_assert_ptr_eq(ALLOC_INFO(void *, pointer, BASE_PTR), memory);
        ck_assert_uint_eq(ALLOC_INFO(size_t, pointer, SIZE), BYTES);
        ck_assert_ptr_eq(ALLOC_INFO(cl_device_id, pointer, DEVICE), _i == HOST ? NULL : gpu()->device);
        ck_assert_uint_eq(ALLOC_INFO(cl_bitfield, pointer, FLAGS), CL_MEM_ALLOC_WRITE_COMBINED_INTEL);
    }
    ck_assert_uint_eq(ALLOC_INFO(cl_uint, memory + BYTES, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    ck_assert_uint_eq(ALLOC_INFO(cl_uint, (void *)UINTPTR_MAX, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    ck_assert_int_eq(USM(GetMemAllocInfo)(gpu()->context, memory, CL_MEM_SIZE, 0, NULL, NULL),
                     CL_INVALID_VALUE);

    ck_assert_cl(USM(MemFree)(gpu()->context, memory));
    ck_assert_uint_eq(ALLOC_INFO(cl_uint, memory, TYPE), CL_MEM_TYPE_UNKNOWN_INTEL);
    ck_assert_ptr_null(ALLOC_INFO(void *, memory, BASE_PTR));
    ck_assert_uint_eq(ALLOC_INFO(size_t, memory, SIZE), 0);
    ck_assert_ptr_null(ALLOC_INFO(cl_device_id, memory, DEVICE));
    ck_assert_uint_eq(ALLOC_INFO(cl_bitfield, memory, FLAGS), 0);
}

TEST(a_shared_allocation_needs_no_device)
{
    void *memory = USM(SharedMemAlloc)(gpu()->context, NULL, NULL, 1, 0, NULL);

    ck_assert_uint_eq(ALLOC_INFO(cl_uint, memory, TYPE), CL_MEM_TYPE_SHARED_INTEL);
    ck_assert_ptr_null(ALLOC_INFO(cl_device_id, memory, DEVICE));
    release(memory);
    assert_not_created(USM(DeviceMemAlloc)(gpu()->context, NULL, NULL, 1, 0, &status), CL_INVALID_DEVICE);
}

LOOP_TEST(wrong_requests_are_refused, TYPES)
{
    size_t limit = INFO(cl_ulong, clGetDeviceInfo, gpu()->device, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    char *memory = allocate(_i, NULL, 64);

    assert_not_created(try_to_allocate(_i, NULL, 0, 0, &status), CL_INVALID_BUFFER_SIZE);
    assert_not_created(try_to_allocate(_i, NULL, limit + 1, 0, &status), CL_INVALID_BUFFER_SIZE);
    assert_not_created(try_to_allocate(_i, NULL, 64, 24, &status), CL_INVALID_VALUE);
    assert_not_created(try_to_allocate(_i, (cl_mem_properties_intel[]){0x7777, 0, 0}, 64, 0, &status),
                       CL_INVALID_PROPERTY);
    ck_assert_int_eq(USM(MemFree)(gpu()->context, memory + 4), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(MemFree)(gpu()->context, &limit), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(MemFree)((cl_context)gpu()->queue, memory), CL_INVALID_CONTEXT);
    ck_assert_cl(USM(MemFree)(gpu()->context, NULL));
    release(memory);
    ck_assert_int_eq(USM(MemBlockingFree)(gpu()->context, memory), CL_INVALID_VALUE);
}

static cl_kernel step_at(cl_uint *dwords, cl_uint k)
{
    cl_kernel kernel = step_kernel(NULL, k);

    set_pointer(kernel, 0, dwords);
    return kernel;
}

TEST(an_allocation_has_the_alignment_that_was_asked_for)
{
    gpu_require(GPU_SVM);

    for (cl_uint alignment = 1; alignment <= 1 << 21; alignment *= 8) {
        cl_uint *memory = try_to_allocate(HOST, NULL, 2 * sizeof(*memory), alignment, NULL);

        ck_assert_ptr_nonnull(memory);
        ck_assert_uint_eq((uintptr_t)memory % alignment, 0);
        memory[1] = 5;
        gpu_launch(step_at(memory + 1, 1), GPU_RANGE(1));
        ck_assert_uint_eq(dword_at(memory + 1), 16);
        release(memory);
    }
}

LOOP_TEST(kernels_take_inner_pointers_and_have_atomics, TYPES)
{
    enum { ITEMS = 64, COUNT = 3 * ITEMS };
    cl_uint dwords[COUNT], result[COUNT];
    cl_kernel kernel = gpu_kernel("kernel void f(global uint *out, global const uint *in, global uint *sum) {"
                                  "    int i = get_global_id(0);"
                                  "    out[i] = in[-1 - i];"
                                  "    atomic_add(sum, i);"
                                  "}",
                                  NULL);

    for (int i = 0; i < COUNT; i++)
        dwords[i] = i;

    cl_uint *memory = allocate(_i, dwords, sizeof(dwords));
    set_pointer(kernel, 0, memory + ITEMS + 1);
    set_pointer(kernel, 1, memory + ITEMS);
    set_pointer(kernel, 2, memory + COUNT - 1);
    gpu_launch(kernel, GPU_RANGE(ITEMS));
    copy(result, memory, sizeof(result));
    for (int i = 0; i < ITEMS; i++) {
        dwords[ITEMS + 1 + i] = ITEMS - 1 - i;
        dwords[COUNT - 1] += i;
    }
    ck_assert_mem_eq(result, dwords, sizeof(dwords));
    ck_assert_int_eq(USM(SetKernelArgMemPointer)(kernel, 0, result), CL_INVALID_ARG_VALUE);
    ck_assert_int_eq(USM(SetKernelArgMemPointer)(kernel, 3, memory), CL_INVALID_ARG_INDEX);
    release(memory);
}

LOOP_TEST(the_host_uses_its_memory_between_launches_without_maps, 2)
{
    cl_uint *memory = allocate(_i ? SHARED : HOST, NULL, sizeof(*memory));
    cl_kernel kernel = step_at(memory, 1);

    for (cl_uint i = 0; i < 3; i++) {
        *memory = i;
        gpu_launch(kernel, GPU_RANGE(1));
        ck_assert_cl(clFinish(gpu()->queue));
        ck_assert_uint_eq(*memory, 3 * i + 1);
    }
    release(memory);
}

/* The host moves the small ones, and the GPU the large. */
LOOP_TEST(copies_and_fills_reach_any_part_of_any_type, 2)
{
    size_t size = _i ? 1 << 20 : 96, whole = size + 64;
    uint8_t *expected = malloc(whole), *got = malloc(whole), *memory[TYPES];
    const cl_ulong pattern = 0x0807060504030201;
    cl_event event;

    fill_with_noise(expected, whole);
    for (int type = 0; type < TYPES; type++)
        memory[type] = allocate(type, expected, whole);
    ck_assert_cl(USM(EnqueueMemFill)(gpu()->queue, memory[DEVICE] + 12, &pattern, sizeof(pattern), size, 0,
                                     NULL, &event));
    ck_assert_uint_eq(type_and_release(event), CL_COMMAND_MEMFILL_INTEL);
    ck_assert_cl(USM(EnqueueMemset)(gpu()->queue, memory[DEVICE] + 17, 0x1ee, 3, NO_EVENTS));
    ck_assert_cl(USM(EnqueueMemcpy)(gpu()->queue, CL_FALSE, memory[SHARED] + 4, memory[DEVICE] + 12, size, 0,
                                    NULL, &event));
    ck_assert_uint_eq(type_and_release(event), CL_COMMAND_MEMCPY_INTEL);
    copy(memory[HOST] + 32, memory[SHARED] + 4, size);
    copy(memory[HOST], memory[HOST], whole);
    copy(got, memory[HOST], whole);

    for (size_t i = 0; i < size; i++)
        expected[32 + i] = i % 8 + 1;
    memset(expected + 32 + 5, 0xee, 3);
    ck_assert_int_eq(memcmp(got, expected, whole), 0);
    for (int type = 0; type < TYPES; type++)
        release(memory[type]);
    free(expected);
    free(got);
}

TEST(wrong_copies_and_fills_are_refused)
{
    char *memory = allocate(DEVICE, NULL, 64), bytes[128] = {0};
    cl_command_queue queue = gpu()->queue;

    ck_assert_int_eq(USM(EnqueueMemcpy)(queue, CL_TRUE, NULL, memory, 4, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(EnqueueMemcpy)(queue, CL_TRUE, bytes, memory + 1, 64, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(EnqueueMemcpy)(queue, CL_TRUE, memory + 3, memory, 4, NO_EVENTS),
                     CL_MEM_COPY_OVERLAP);
    ck_assert_int_eq(USM(EnqueueMemFill)(queue, memory, bytes, 4, 6, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(EnqueueMemFill)(queue, memory, bytes, 3, 6, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(EnqueueMemFill)(queue, memory, NULL, 4, 4, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_int_eq(USM(EnqueueMemFill)(queue, memory, bytes, 4, 68, NO_EVENTS), CL_INVALID_VALUE);
    release(memory);
}

TEST(hints_are_commands_that_only_wait)
{
    void *memory = allocate(SHARED, NULL, 64);
    cl_event gate = gpu_user_event(), migration, advice;

    ck_assert_cl(
        USM(EnqueueMigrateMem)(gpu()->queue, memory, 64, CL_MIGRATE_MEM_OBJECT_HOST, 1, &gate, &migration));
    ck_assert_cl(USM(EnqueueMemAdvise)(gpu()->queue, memory, 64, 0, 0, NULL, &advice));
    ck_assert_int_gt(status_of(advice), CL_COMPLETE);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clWaitForEvents(1, &advice));
    ck_assert_uint_eq(type_and_release(migration), CL_COMMAND_MIGRATEMEM_INTEL);
    ck_assert_uint_eq(type_and_release(advice), CL_COMMAND_MEMADVISE_INTEL);
    ck_assert_int_eq(USM(EnqueueMemAdvise)(gpu()->queue, NULL, 64, 0, NO_EVENTS), CL_INVALID_VALUE);
    release(memory);
}

/* The simulator stops at an access to an object that the batch does not list. */
static cl_kernel kernel_over_table(cl_uint **table)
{
    cl_kernel kernel =
        gpu_kernel("struct entry { global uint *target; };"
                   "kernel void f(global struct entry *table) { *table[get_global_id(0)].target += 7; }",
                   "-cl-std=CL3.0");

    set_pointer(kernel, 0, table);
    return kernel;
}

LOOP_TEST(a_kernel_reaches_all_allocations_of_a_type_as_they_come_and_go, TYPES)
{
    enum { COUNT = 40 };
    cl_uint **table = allocate(_i == HOST ? SHARED : HOST, NULL, COUNT * sizeof(*table));
    cl_kernel kernel = kernel_over_table(table);

    allow(kernel, _i);
    for (cl_uint i = 0; i < COUNT; i++) {
        table[i] = allocate(_i, &i, sizeof(i));
        if (i % (COUNT / 2) == COUNT / 2 - 1) {
            gpu_launch(kernel, GPU_RANGE(i + 1));
            gpu_launch(kernel, GPU_RANGE(i + 1));
            ck_assert_cl(clFinish(gpu()->queue));
        }
    }
    for (cl_uint i = COUNT; i-- > 1;) {
        ck_assert_uint_eq(dword_at(table[i]), i + (i < COUNT / 2 ? 28 : 14));
        release(table[i]);
    }

    cl_kernel clone = clCloneKernel(kernel, NULL);
    gpu_launch(clone, GPU_RANGE(1));
    ck_assert_uint_eq(dword_at(table[0]), 35);
    ck_assert_cl(clReleaseKernel(clone));
    release(table[0]);
    release(table);
}

TEST(listed_allocations_add_to_those_of_svm_and_of_a_type)
{
    cl_uint **table = allocate(HOST, NULL, 3 * sizeof(*table));
    cl_uint *listed = allocate(DEVICE, (cl_uint[]){0, 1}, 2 * sizeof(*listed));
    cl_kernel kernel = kernel_over_table(table);

    table[0] = listed + 1;
    table[1] = clSVMAlloc(gpu()->context, 0, sizeof(cl_uint), 0);
    table[2] = allocate(HOST, &(cl_uint){3}, sizeof(cl_uint));
    copy(table[1], &(cl_uint){2}, sizeof(cl_uint));
    ck_assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof(*table), &table[0]));
    ck_assert_cl(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(*table), &table[1]));
    allow(kernel, HOST);
    gpu_launch(kernel, GPU_RANGE(3));
    for (cl_uint i = 0; i < 3; i++)
        ck_assert_uint_eq(dword_at(table[i]), 8 + i);
    release(listed);
    clSVMFree(gpu()->context, table[1]);
    release(table[2]);
    release(table);
}

TEST(a_child_kernel_reaches_what_its_parent_does)
{
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue children =
        clCreateCommandQueueWithProperties(gpu()->context, gpu()->device, properties, NULL);
    cl_uint *target = allocate(DEVICE, &(cl_uint){1}, sizeof(*target));
    cl_kernel kernel =
        gpu_kernel("kernel void f(ulong address) {"
                   "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1),"
                   "                   ^{ *(global uint *)address += 7; });"
                   "}",
                   "-cl-std=CL3.0");

    allow(kernel, DEVICE);
    GPU_RUN(kernel, GPU_RANGE(1), GPU_VALUE(cl_ulong, (uintptr_t)target));
    ck_assert_uint_eq(dword_at(target), 8);
    release(target);
    ck_assert_cl(clReleaseCommandQueue(children));
}

static void *open_gate_soon(void *gate)
{
    usleep(20000);
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

/* The launch has the memory as an argument, or reaches it indirectly. Another queue never ends meanwhile. */
LOOP_TEST(a_blocking_free_waits_for_the_commands_that_use_the_memory_and_no_others, 2)
{
    cl_uint *freed = allocate(DEVICE, NULL, sizeof(*freed)), *kept = allocate(HOST, NULL, sizeof(*kept));
    cl_kernel kernel = step_at(_i ? kept : freed, 1);
    cl_event gate = gpu_user_event(), other_gate = gpu_user_event(), launch;
    cl_command_queue other = gpu_queue(0);
    pthread_t opener;

    if (_i)
        allow(kernel, DEVICE);
    ck_assert_cl(USM(EnqueueMemset)(other, kept, 0, sizeof(*kept), 1, &other_gate, NULL));
    ck_assert_cl(clEnqueueNDRangeKernel(gpu()->queue, kernel, 1, NULL, AT(1), NULL, 1, &gate, &launch));
    pthread_create(&opener, NULL, open_gate_soon, gate);
    release(freed);
    ck_assert_int_eq(status_of(launch), CL_COMPLETE);

    pthread_join(opener, NULL);
    ck_assert_cl(clReleaseEvent(launch));
    ck_assert_cl(clSetUserEventStatus(other_gate, CL_COMPLETE));
    release(kept);
}

TEST(a_blocking_free_needs_no_flush)
{
    cl_uint *memory = allocate(DEVICE, NULL, sizeof(*memory));
    cl_kernel kernel = step_at(memory, 1);
    cl_event last;

    gpu_launch(kernel, GPU_RANGE(1));
    ck_assert_cl(clEnqueueNDRangeKernel(gpu()->queue, kernel, 1, NULL, AT(1), NULL, 0, NULL, &last));
    release(memory);
    ck_assert_int_eq(status_of(last), CL_COMPLETE);
    ck_assert_cl(clReleaseEvent(last));
}

TEST(memory_that_is_freed_early_lasts_for_its_commands)
{
    cl_uint *early = allocate(DEVICE, &(cl_uint){4}, sizeof(*early)), result = 0;
    cl_event gate = gpu_user_event();

    ck_assert_cl(
        clEnqueueNDRangeKernel(gpu()->queue, step_at(early, 1), 1, NULL, AT(1), NULL, 1, &gate, NULL));
    ck_assert_cl(USM(EnqueueMemcpy)(gpu()->queue, CL_FALSE, &result, early, sizeof(result), NO_EVENTS));
    ck_assert_cl(USM(MemFree)(gpu()->context, early));

    cl_uint *next = allocate(HOST, NULL, sizeof(*next));
    *next = 100;
    ck_assert_cl(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert_cl(clFinish(gpu()->queue));
    ck_assert_uint_eq(result, 13);
    release(next);
}

LOOP_TEST(a_buffer_can_lie_in_an_allocation, TYPES)
{
    cl_uint *memory = allocate(_i, (cl_uint[]){1, 2}, 2 * sizeof(*memory));
    cl_mem buffer = clCreateBuffer(gpu()->context, CL_MEM_USE_HOST_PTR, sizeof(*memory), memory + 1, NULL);

    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_uint_eq(dword_at(memory + 1), 7);
    ck_assert_cl(clReleaseMemObject(buffer));
    release(memory);
}

TEST(a_buffer_can_be_forced_into_host_memory)
{
    cl_mem_flags flags = CL_MEM_FORCE_HOST_MEMORY_INTEL | CL_MEM_COPY_HOST_PTR;
    cl_mem buffer = clCreateBuffer(gpu()->context, flags, sizeof(cl_uint), &(cl_uint){2}, NULL);

    ck_assert_uint_eq(INFO(cl_mem_flags, clGetMemObjectInfo, buffer, CL_MEM_FLAGS), flags);
    gpu_launch(step_kernel(buffer, 1), GPU_RANGE(1));
    ck_assert_uint_eq(first_dword(buffer), 7);
    ck_assert_cl(clReleaseMemObject(buffer));
}

/* What the driver puts in a batch: sizes of launches and of their memory, chains of launches, timestamps, its
 * own kernels, and the services that kernels call. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "selftest/harness/arrays.h"

static cl_kernel dword_kernel(const char *body)
{
    return build_kernel("kernel void test(global uint *dwords)\n{\n    uint id = get_global_id(0);\n%s}\n",
                        body);
}

static void add_to_dword(struct array *dwords, size_t index, uint64_t amount)
{
    set_element(dwords, index, (union lane){element(dwords, index).bits + amount});
}

static void test_groups(size_t group_size, size_t groups)
{
    struct array *dwords = random_array(UINT, group_size * groups);
    cl_kernel kernel =
        dword_kernel("    uint other = dwords[id + get_local_size(0) - 1 - 2 * get_local_id(0)];\n"
                     "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                     "    dwords[id] = other + get_group_id(0);\n");
    struct array before = *dwords;

    before.bytes = arena_copy(&case_arena, dwords->bytes, dwords->count * sizeof(cl_uint));
    set_arguments(kernel, HANDLES(buffer_of(dwords)));
    launch(kernel, dwords->count, group_size);
    for (size_t id = 0; id < dwords->count; id++) {
        set_element(dwords, id, element(&before, id + group_size - 1 - 2 * (id % group_size)));
        add_to_dword(dwords, id, id / group_size);
    }
    expect(dwords);
}

/* Enough work-items run to fill the chip, so that any two that were given the same memory would meet. */
static void test_workspace(const char *space, unsigned bytes)
{
    bool is_local = strcmp(space, "local") == 0;
    unsigned count = bytes / sizeof(cl_uint);
    struct array *dwords = random_array(UINT, gen_device_threads(host.chip) * ITEMS / 4 / ITEMS * ITEMS);
    cl_kernel kernel = dword_kernel(arena_printf(
        &case_arena,
        "    enum { COUNT = %u, PLACES = 8, STEP = COUNT / PLACES };\n"
        "    %s uint table[COUNT];\n"
        "    uint owner = %s, place = dwords[id] %% PLACES;\n"
        "    for (uint i = 0; i < PLACES; i++)\n"
        "        table[(i + place) %% PLACES * STEP + STEP - 1] = owner * PLACES + (i + place) %% PLACES;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    dwords[id] = table[dwords[id] / PLACES %% PLACES * STEP + STEP - 1];\n",
        count, space, is_local ? "get_group_id(0)" : "id"));

    set_arguments(kernel, HANDLES(buffer_of(dwords)));
    launch(kernel, dwords->count, ITEMS);
    for (size_t id = 0; id < dwords->count; id++)
        set_element(dwords, id,
                    (union lane){(is_local ? id / ITEMS : id) * 8 + element(dwords, id).bits / 8 % 8});
    expect(dwords);
}

/* Each launch needs the one before. They take several batches, and change the division of the L3 cache. */
static void test_chain(void)
{
    enum { LAUNCHES = 2000 };
    struct array *dwords = random_array(UINT, ITEMS);
    cl_kernel kernels[] = {dword_kernel("    dwords[id] = dwords[id] * 3 + id;\n"),
                           dword_kernel("    volatile local uint copy[64];\n"
                                        "    copy[id] = dwords[id];\n"
                                        "    dwords[id] = copy[id] * 3 + id;\n")};

    for (unsigned i = 0; i < LAUNCHES; i++) {
        cl_kernel kernel = kernels[i % 100 == 99];

        set_arguments(kernel, HANDLES(buffer_of(dwords)));
        launch(kernel, ITEMS, ITEMS);
        for (size_t id = 0; id < ITEMS; id++)
            add_to_dword(dwords, id, 2 * element(dwords, id).bits + id);
    }
    expect(dwords);
}

/* Launches that share nothing may overlap. */
static void test_independent_launches(void)
{
    struct array *dwords[16];
    cl_kernel kernel = dword_kernel("    dwords[id] += id;\n");

    for (size_t i = 0; i < ARRAY_SIZE(dwords); i++) {
        dwords[i] = random_array(UINT, ITEMS);
        buffer_of(dwords[i]);
    }
    for (size_t i = 0; i < ARRAY_SIZE(dwords); i++)
        RUN(kernel, dwords[i]->buffer);
    for (size_t i = 0; i < ARRAY_SIZE(dwords); i++) {
        for (size_t id = 0; id < ITEMS; id++)
            add_to_dword(dwords[i], id, id);
        expect(dwords[i]);
    }
}

static void test_timestamps(void)
{
    cl_command_queue queue = CREATE(clCreateCommandQueue, gpu.context, gpu.id, CL_QUEUE_PROFILING_ENABLE);
    cl_kernel kernel = dword_kernel("    dwords[id] = id;\n");
    cl_ulong times[4];
    cl_event event;

    set_arguments(kernel, HANDLES(buffer_of(random_array(UINT, ITEMS))));
    CALL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, &event);
    CALL(clWaitForEvents, 1, &event);
    for (unsigned i = 0; i < ARRAY_SIZE(times); i++) {
        CALL(clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED + i, sizeof(*times), &times[i],
             NULL);
        if (i && times[i] < times[i - 1])
            fail_case(WRONG_RESULT, "time %u of the launch is before time %u", i, i - 1);
    }
    if (times[3] == times[2])
        fail_case(WRONG_RESULT, "the launch took no time");
    CALL(clReleaseEvent, event);
    CALL(clReleaseCommandQueue, queue);
}

/* They are large enough for the driver to use its kernels, which depend on the alignment. */
static void test_transfers(size_t offset)
{
    enum { BYTES = 1 << 20 };
    struct array *from = random_array(SIZE_T, 2 * BYTES / sizeof(cl_ulong)),
                 *to = random_array(SIZE_T, 3 * BYTES / sizeof(cl_ulong));
    const cl_uint pattern = random_qword();

    CALL(clEnqueueCopyBuffer, gpu.queue, buffer_of(from), buffer_of(to), offset, 2 * offset, BYTES, 0, NULL,
         NULL);
    CALL(clEnqueueFillBuffer, gpu.queue, to->buffer, &pattern, sizeof(pattern), BYTES + 3 * offset, BYTES, 0,
         NULL, NULL);
    memcpy(to->bytes + 2 * offset, from->bytes + offset, BYTES);
    for (size_t i = 0; i < BYTES; i += sizeof(pattern))
        memcpy(to->bytes + BYTES + 3 * offset + i, &pattern, sizeof(pattern));
    expect(to);
}

/* The host and the GPU take turns at the same cache lines. */
static void test_mapping(void)
{
    struct array *dwords = random_array(UINT, ITEMS);
    cl_kernel kernel = dword_kernel("    dwords[id] += id;\n");

    for (unsigned turn = 0; turn < 8; turn++) {
        RUN(kernel, buffer_of(dwords));
        for (size_t id = 0; id < ITEMS; id++)
            add_to_dword(dwords, id, id);

        uint8_t *mapped = CREATE(clEnqueueMapBuffer, gpu.queue, dwords->buffer, CL_TRUE,
                                 CL_MAP_READ | CL_MAP_WRITE, 0, ITEMS * sizeof(cl_uint), 0, NULL, NULL);
        expect_bytes(dwords, mapped);
        add_to_dword(dwords, turn, 1000);
        memcpy(mapped, dwords->bytes, ITEMS * sizeof(cl_uint));
        CALL(clEnqueueUnmapMemObject, gpu.queue, dwords->buffer, mapped, 0, NULL, NULL);
    }
    CALL(clFinish, gpu.queue);
}

static void test_printf(void)
{
    static const char expected[] = "7 0.5 seven\n";
    cl_kernel kernel = dword_kernel(
        "    if (id == 7)\n        dwords[id] = printf(\"%u %g %s\\n\", id, id / 14.0f, \"seven\");\n");
    int terminal = dup(STDOUT_FILENO), capture = memfd_create("printed", 0);
    char printed[2 * sizeof(expected)] = "";

    dup2(capture, STDOUT_FILENO);
    RUN(kernel, buffer_of(random_array(UINT, ITEMS)));
    CALL(clFinish, gpu.queue);
    fflush(stdout);
    dup2(terminal, STDOUT_FILENO);
    if (pread(capture, printed, sizeof(printed) - 1, 0) < 0 || strcmp(printed, expected) != 0)
        fail_case(WRONG_RESULT, "it printed '%s', and should have printed '%s'", printed, expected);
    close(capture);
    close(terminal);
}

static void test_device_enqueue(void)
{
    static const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue = CREATE(clCreateCommandQueueWithProperties, gpu.context, gpu.id, properties);
    struct array *dwords = random_array(UINT, ITEMS);

    RUN(dword_kernel(
            "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(id + 1),\n"
            "                   ^{ atomic_inc(&dwords[id]); });\n"),
        buffer_of(dwords));
    for (size_t id = 0; id < ITEMS; id++)
        add_to_dword(dwords, id, id + 1);
    expect(dwords);
    CALL(clReleaseCommandQueue, queue);
}

static void walk_sizes(void)
{
    const size_t group_sizes[] = {1, 7, 33, host.chip->max_group_size};

    for (size_t i = 0; i < ARRAY_SIZE(group_sizes); i++)
        foreach_width (width)
            if (begin_case(mode_of_width(width), "groups-of-%zu/simd%u", group_sizes[i], width))
                test_groups(group_sizes[i], 100);
    if (begin_case(ANY_WIDTH, "many-groups"))
        test_groups(2, 1 << 19);
    for (unsigned bytes = 1 << 10; bytes <= host.chip->local_memory_bytes; bytes *= 2)
        if (begin_case(ANY_WIDTH, "local-memory/%u", bytes))
            test_workspace("local", bytes);
    for (unsigned bytes = 128; bytes <= 16 << 10; bytes *= 2)
        if (begin_case(mode_of_width(8), "private-memory/%u", bytes))
            test_workspace("private", bytes);
}

static void walk(void)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"chain", test_chain},
                 {"independent-launches", test_independent_launches},
                 {"timestamps", test_timestamps},
                 {"mapping", test_mapping},
                 {"printf", test_printf}};

    for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
        if (begin_case(ANY_WIDTH, "%s", cases[i].name))
            cases[i].run();
    if (gen_device_offers(host.chip, "__opencl_c_device_enqueue") && begin_case(ANY_WIDTH, "device-enqueue"))
        test_device_enqueue();
    for (size_t offset = 4; offset <= 16; offset *= 4)
        if (begin_case(ANY_WIDTH, "transfers/aligned-%zu", offset))
            test_transfers(offset);
    walk_sizes();
}

const struct suite commands_suite = {"commands", .walk = walk};

#include "utests/enqueue/helpers.h"

static const char source[] =
    "typedef struct { short id; char tag[3]; } packet;"
    "kernel void put(write_only pipe packet p, global int *status, int first) {"
    "  packet x = {first + get_global_id(0), {1, 2, get_global_id(0)}};"
    "  status[get_global_id(0)] = write_pipe(p, &x); }"
    "kernel void get(read_only pipe packet p, global int *ids) { packet x;"
    "  ids[get_global_id(0)] = read_pipe(p, &x) ? -1 : x.id + (x.tag[1] - 2); }"
    "kernel void count(read_only pipe packet p, global int *out) {"
    "  out[0] = get_pipe_num_packets(p); out[1] = get_pipe_max_packets(p); }"
    "kernel void put_runs(write_only pipe packet p, global int *is_valid, global int *lengths) {"
    "  int id = get_global_id(0); reserve_id_t r = reserve_write_pipe(p, lengths[id]);"
    "  if (!(is_valid[id] = is_valid_reserve_id(r) + 2 * is_valid_reserve_id(CLK_NULL_RESERVE_ID))) return;"
    "  for (int i = 0; i < lengths[id]; i++) { packet x = {id * 10 + i, {1, 2}}; write_pipe(p, r, i, &x); }"
    "  commit_write_pipe(p, r); }"
    "kernel void get_in_order(read_only pipe packet p, global int *ids) { packet x;"
    "  reserve_id_t r = work_group_reserve_read_pipe(p, get_local_size(0));"
    "  ids[get_local_id(0)] = read_pipe(p, r, get_local_id(0), &x) ? -1 : x.id;"
    "  work_group_commit_read_pipe(p, r); }";

enum { PACKET_BYTES = 6 };

static cl_mem new_pipe(cl_uint capacity)
{
    cl_int status;
    cl_mem pipe = clCreatePipe(gpu()->context, 0, PACKET_BYTES, capacity, NULL, &status);

    ck_assert_cl(status);
    return pipe;
}

static void assert_holds(cl_program program, cl_mem pipe, int count, int capacity)
{
    int out[2];

    GPU_RUN(gpu_kernel_of(program, "count"), GPU_RANGE(1), GPU_MEM(pipe), GPU_OUT(out));
    assert_ints(out, count, capacity);
}

TEST(each_packet_comes_out_once_as_the_ring_goes_round)
{
    enum { CAPACITY = 70, ITEMS = 100 };
    cl_program program = gpu_build(source, CL2);
    cl_kernel put = gpu_kernel_of(program, "put"), get = gpu_kernel_of(program, "get");
    cl_mem pipe = new_pipe(CAPACITY);

    for (int lap = 1; lap <= 5; lap++) {
        int status[ITEMS], ids[ITEMS], writers = lap * 20, taken = 0;

        GPU_RUN(put, GPU_RANGE(writers), GPU_MEM(pipe), GPU_OUT(status), GPU_VALUE(int, lap * 1000));
        assert_holds(program, pipe, MIN(writers, CAPACITY), CAPACITY);
        GPU_RUN(get, GPU_RANGE(ITEMS), GPU_MEM(pipe), GPU_OUT(ids));
        for (int i = 0; i < ITEMS; i++) {
            int writer = ids[i] - lap * 1000;

            if (ids[i] == -1)
                continue;
            ck_assert(writer >= 0 && writer < writers && status[writer] == 0);
            status[writer] = -1;
            taken++;
        }
        ck_assert_int_eq(taken, MIN(writers, CAPACITY));
    }
    clReleaseMemObject(pipe);
}

TEST(a_reservation_is_a_run_and_one_that_fails_leaves_room_for_others)
{
    cl_program program = gpu_build(source, CL2);
    cl_mem pipe = new_pipe(8);
    int lengths[] = {6, 6, 2, 0, 9}, is_valid[ARRAY_SIZE(lengths)], ids[8];

    GPU_RUN(gpu_kernel_of(program, "put_runs"), GPU_RANGE(ARRAY_SIZE(lengths)), GPU_MEM(pipe),
            GPU_OUT(is_valid), GPU_IN(lengths));
    assert_ints(is_valid + 1, !is_valid[0], 1, 0, 0);
    GPU_RUN(gpu_kernel_of(program, "get_in_order"), GPU_GROUPS(8, 8), GPU_MEM(pipe), GPU_OUT(ids));

    int first = is_valid[0] ? 0 : 10, *run = ids[0] == 20 ? ids + 2 : ids;
    assert_ints(run, first, first + 1, first + 2, first + 3, first + 4, first + 5);
    assert_ints(run == ids ? ids + 6 : ids, 20, 21);
    assert_holds(program, pipe, 0, 8);
    clReleaseMemObject(pipe);
}

TEST(a_pipe_is_neither_a_buffer_nor_an_image)
{
    cl_mem pipe = new_pipe(4), buffer = gpu_buffer(NULL, 64);
    cl_kernel kernel = gpu_kernel_of(gpu_build(source, CL2), "get");
    char byte;

    ck_assert_uint_eq(INFO(cl_uint, clGetPipeInfo, pipe, CL_PIPE_PACKET_SIZE), PACKET_BYTES);
    ck_assert_int_eq(clGetPipeInfo(buffer, CL_PIPE_PACKET_SIZE, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clGetImageInfo(pipe, CL_IMAGE_WIDTH, 0, NULL, NULL), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clEnqueueReadBuffer(gpu()->queue, pipe, CL_TRUE, 0, 1, &byte, NO_EVENTS),
                     CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_INVALID_MEM_OBJECT);
    ck_assert_int_eq(clSetKernelArg(kernel, 1, sizeof(cl_mem), &pipe), CL_INVALID_MEM_OBJECT);
    assert_not_created(clCreatePipe(gpu()->context, 0, 4, 0, NULL, &status), CL_INVALID_PIPE_SIZE);
    assert_not_created(clCreatePipe(gpu()->context, CL_MEM_READ_ONLY, 4, 4, NULL, &status), CL_INVALID_VALUE);
    assert_not_created(clCreatePipe(gpu()->context, 0, 1024, 1 << 30, NULL, &status),
                       CL_MEM_OBJECT_ALLOCATION_FAILURE);
    clReleaseMemObject(pipe);
}

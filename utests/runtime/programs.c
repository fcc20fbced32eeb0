#include "utests/runtime/helpers.h"

static cl_program from_source(const char *source)
{
    return clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL);
}

static cl_program from_binary(const unsigned char *binary, size_t size, cl_int *status)
{
    return clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &size, &binary, NULL, status);
}

static cl_int build(cl_program program, const char *options)
{
    return clBuildProgram(program, 0, NULL, options, NULL, NULL);
}

static unsigned char *binary_of(cl_program program, size_t *size)
{
    *size = INFO(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);

    unsigned char *binary = malloc(*size);
    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof(binary), &binary, NULL));
    return binary;
}

static int result_of(cl_program program)
{
    cl_kernel kernel = clCreateKernel(program, "f", NULL);
    int result;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_OUT(result));
    ck_assert_cl(clReleaseKernel(kernel));
    return result;
}

TEST(a_binary_runs_as_its_source_did)
{
    size_t size;
    unsigned char *binary =
        binary_of(gpu_build("kernel void f(global int *out) { *out = N; }", "-DN=7"), &size);
    cl_program program = from_binary(binary, size, NULL);

    for (size_t i = 0; i < size; i++) {
        if (i)
            assert_not_created(from_binary(binary, i, &status), CL_INVALID_BINARY);
        binary[i] ^= 1 << i % 8;
        assert_not_created(from_binary(binary, size, &status), CL_INVALID_BINARY);
        binary[i] ^= 1 << i % 8;
    }
    free(binary);
    ck_assert_cl(build(program, NULL));
    ck_assert_int_eq(result_of(program), 7);
    ck_assert_cl(clReleaseProgram(program));
}

TEST(a_wrong_program_gets_a_log_and_can_be_built_again)
{
    cl_program program = from_source("kernel void f(global int *out)\n{ *out = N; }");

    ck_assert_int_eq(build(program, NULL), CL_BUILD_PROGRAM_FAILURE);
    ck_assert_int_eq(
        INFO(cl_build_status, clGetProgramBuildInfo, program, gpu()->device, CL_PROGRAM_BUILD_STATUS),
        CL_BUILD_ERROR);

    char *log = gpu_build_log(program);
    ck_assert_msg(strstr(log, ":2:10: error: use of undeclared identifier 'N'"), "%s", log);
    free(log);

    ck_assert_int_eq(build(program, "-no-such-option"), CL_INVALID_BUILD_OPTIONS);
    ck_assert_cl(build(program, "-D N=1"));
    ck_assert_int_eq(result_of(program), 1);
    ck_assert_cl(build(program, "-D N=2"));
    ck_assert_int_eq(result_of(program), 2);

    cl_kernel kernel = clCreateKernel(program, "f", NULL);
    ck_assert_int_eq(build(program, "-D N=3"), CL_INVALID_OPERATION);
    ck_assert_cl(clReleaseProgram(program));
    ck_assert_cl(clReleaseKernel(kernel));
}

TEST(source_strings_are_joined_by_their_lengths)
{
    const char *strings[] = {"kernel void f(global int *out) junk", "{ *out = 4", "2; }"};
    cl_program program = clCreateProgramWithSource(gpu()->context, 3, strings, (size_t[]){30, 0, 5}, NULL);

    ck_assert_cl(build(program, NULL));
    ck_assert_int_eq(result_of(program), 42);
    ck_assert_cl(clReleaseProgram(program));
}

TEST(a_program_describes_its_kernels)
{
    cl_program program = gpu_build(
        "kernel void f(void) {} kernel void g(constant float4 *restrict weights) {}", "-cl-kernel-arg-info");
    cl_kernel kernel = gpu_kernel_of(program, "g");
    char text[32];

    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof(text), text, NULL));
    ck_assert_str_eq(text, "f;g");
    ck_assert_cl(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof(text), text, NULL));
    ck_assert_str_eq(text, "float4*");
    ck_assert_cl(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof(text), text, NULL));
    ck_assert_str_eq(text, "weights");
    ck_assert_uint_eq(INFO(cl_uint, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_ADDRESS_QUALIFIER),
                      CL_KERNEL_ARG_ADDRESS_CONSTANT);
    ck_assert_uint_eq(INFO(cl_bitfield, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER),
                      CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    assert_not_created(clCreateKernel(program, "h", &status), CL_INVALID_KERNEL_NAME);
}

TEST(a_source_without_kernels_is_an_empty_program)
{
    ck_assert_uint_eq(
        INFO(size_t, clGetProgramInfo, gpu_build("int f(void) { return 1; }", NULL), CL_PROGRAM_NUM_KERNELS),
        0);
}

static cl_program compiled(const char *source, cl_program header)
{
    cl_program program = from_source(source);

    ck_assert_cl(clCompileProgram(program, 0, NULL, NULL, header ? 1 : 0, header ? &header : NULL,
                                  header ? (const char *[]){"lib/twice.h"} : NULL, NULL, NULL));
    return program;
}

static cl_program linked(const char *options, cl_uint count, const cl_program *parts, cl_int *status)
{
    return clLinkProgram(gpu()->context, 0, NULL, options, count, parts, NULL, NULL, status);
}

static cl_program_binary_type type_of(cl_program program)
{
    return INFO(cl_program_binary_type, clGetProgramBuildInfo, program, gpu()->device,
                CL_PROGRAM_BINARY_TYPE);
}

static void release_programs(const cl_program *programs)
{
    for (; *programs; programs++)
        ck_assert_cl(clReleaseProgram(*programs));
}

TEST(objects_link_with_headers_and_stored_libraries)
{
    cl_program header = from_source("int twice(int x);");
    cl_program user =
        compiled("#include \"lib/twice.h\"\nkernel void f(global int *out) { *out = twice(21); }", header);
    cl_program helper = compiled("int twice(int x) { return 2 * x; }", NULL);
    cl_program library = linked("-create-library", 1, &helper, NULL);
    size_t size;
    unsigned char *binary = binary_of(library, &size);
    cl_program stored = from_binary(binary, size, NULL);
    cl_program whole = linked(NULL, 2, (cl_program[]){user, stored}, NULL);

    ck_assert_uint_eq(type_of(user), CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT);
    ck_assert_uint_eq(type_of(stored), CL_PROGRAM_BINARY_TYPE_LIBRARY);
    ck_assert_int_eq(result_of(whole), 42);
    assert_not_created(clCreateKernel(user, "f", &status), CL_INVALID_PROGRAM_EXECUTABLE);
    assert_not_created(linked(NULL, 1, &whole, &status), CL_INVALID_OPERATION);
    assert_not_created(linked("-unheard-of", 1, &helper, &status), CL_INVALID_LINKER_OPTIONS);
    release_programs((cl_program[]){header, user, helper, library, stored, whole, NULL});
    free(binary);
}

TEST(a_failed_link_has_a_log)
{
    cl_program user = compiled("int absent(void); kernel void f(global int *out) { *out = absent(); }", NULL);
    cl_int status;
    cl_program failed = linked(NULL, 1, &user, &status);
    char *log = gpu_build_log(failed);

    ck_assert_int_eq(status, CL_LINK_PROGRAM_FAILURE);
    ck_assert_msg(strstr(log, "absent"), "%s", log);
    release_programs((cl_program[]){user, failed, NULL});
    free(log);
}

TEST(each_program_keeps_its_own_variables)
{
    const char *source = "int count = 10; kernel void f(global int *out) { *out = ++count; }";
    cl_program first = gpu_build(source, "-cl-std=CL3.0"), second = gpu_build(source, "-cl-std=CL3.0");

    ck_assert_int_eq(result_of(first), 11);
    ck_assert_int_eq(result_of(first), 12);
    ck_assert_int_eq(result_of(second), 11);
}

TEST(arguments_are_described_without_the_option)
{
    char type[16];

    ck_assert_cl(clGetKernelArgInfo(gpu_kernel("kernel void f(global unsigned short *p) {}", NULL), 0,
                                    CL_KERNEL_ARG_TYPE_NAME, sizeof(type), type, NULL));
    ck_assert_str_eq(type, "ushort*");
}

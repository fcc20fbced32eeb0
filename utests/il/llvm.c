#include <CL/cl_ext.h>
#include <stdio.h>

#include "utests/il/module.h"
#include "utests/runtime/helpers.h"

static cl_kernel from_bitcode(const char *text)
{
    struct module module = assemble_llvm(text);
    cl_program program = clCreateProgramWithBinary(gpu()->context, 1, &gpu()->device, &module.size,
                                                   (const unsigned char **)&module.data, NULL, NULL);

    ck_assert_uint_eq(
        INFO(cl_program_binary_type, clGetProgramBuildInfo, program, gpu()->device, CL_PROGRAM_BINARY_TYPE),
        CL_PROGRAM_BINARY_TYPE_INTERMEDIATE);
    ck_assert_msg(!clBuildProgram(program, 0, NULL, "-x spir -spir-std=1.2", NULL, NULL), "%s",
                  gpu_build_log(program));

    cl_kernel kernel = gpu_kernel_of(program, "f");
    clReleaseProgram(program);
    return kernel;
}

/* One work-item runs each, with %x 5 and %y -2.5 as LLVM's optimiser cannot know. */
static const struct {
    const char *body;
    int expected;
} operations[] = {
    {"%old = atomicrmw umax ptr addrspace(1) %out, i32 -1 seq_cst\n %r = load atomic i32, ptr addrspace(1) "
     "%out acquire, align 4",
     -1},
    {"%old = atomicrmw max ptr addrspace(1) %out, i32 -1 monotonic\n fence seq_cst\n %r = load i32, ptr "
     "addrspace(1) %out",
     5},
    {"%p = cmpxchg ptr addrspace(1) %out, i32 5, i32 9 acq_rel acquire\n %hit = extractvalue {i32, i1} %p, "
     "1\n"
     "%new = load i32, ptr addrspace(1) %out\n %r = select i1 %hit, i32 %new, i32 0",
     9},
    {"%p = call float @llvm.powi.f32.i32(float %y, i32 2)\n %r = fptosi float %p to i32", 6},
    {"%p = call float @llvm.roundeven.f32(float %y)\n %r = fptosi float %p to i32", -2},
    {"%r = call i32 @llvm.fptoui.sat.i32.f32(float %y)", 0},
    {"%z = fmul float %y, 0.0\n %m = call float @llvm.minimum.f32(float 0.0, float %z)\n %r = bitcast float "
     "%m to i32",
     INT32_MIN},
    {"%m = call float @llvm.maximum.f32(float %y, float 0x7ff8000000000000)\n %n = fcmp uno float %m, %m\n "
     "%r = zext i1 %n to i32",
     1},
    {"%s = call float @llvm.vector.reduce.fmul.v2f32(float %y, <2 x float> <float 2.0, float 3.0>)\n %r = "
     "fptosi float %s to i32",
     -15},
    {"%r = call i32 @twice(i32 %x)", 10},
};

LOOP_TEST(bare_ir_needs_no_target_metadata_or_conventions, ARRAY_SIZE(operations))
{
    char text[1024];
    int dword = 5;

    snprintf(text, sizeof(text),
             "define fastcc i32 @twice(i32 %%a) { %%b = add i32 %%a, %%a\n ret i32 %%b }\n"
             "define spir_kernel void @f(ptr addrspace(1) %%out, i32 %%x, float %%y) {\n"
             "%s\n store i32 %%r, ptr addrspace(1) %%out\n ret void }",
             operations[_i].body);
    GPU_RUN(from_bitcode(text), GPU_RANGE(1), GPU_IN_OUT(dword), GPU_VALUE(int, 5), GPU_VALUE(float, -2.5f));
    ck_assert_int_eq(dword, operations[_i].expected);
}

/* The list of kernels, the order of qualifiers, and images, samplers and events as SPIR 1.2 has them. */
static const char spir[] =
    "target triple = \"spir64-unknown-unknown\"\n"
    "@nearest = addrspace(2) constant i32 18\n"
    "@shared = internal addrspace(3) global [2 x i32] zeroinitializer\n"
    "declare <4 x i32> @_Z11read_imagei11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1), i32, <2 x i32>)\n"
    "declare i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1), i32)\n"
    "declare ptr @_Z21async_work_group_copyPU3AS3iPKU3AS1im9ocl_event(ptr addrspace(3), ptr addrspace(1), "
    "i64, ptr)\n"
    "declare void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)\n"
    "define i32 @texel(ptr addrspace(1) %image, i32 %sampler) {\n"
    "  %slot = alloca ptr addrspace(1)\n store ptr addrspace(1) %image, ptr %slot\n %same = load ptr "
    "addrspace(1), ptr %slot\n"
    "  %v = call <4 x i32> @_Z11read_imagei11ocl_image2d11ocl_samplerDv2_i(ptr addrspace(1) %same, i32 "
    "%sampler, <2 x i32> <i32 9, i32 0>)\n"
    "  %x = extractelement <4 x i32> %v, i32 0\n ret i32 %x }\n"
    "define void @f(ptr addrspace(1) %out, ptr addrspace(1) %image, i32 %sampler) {\n"
    "  %events = alloca ptr\n %literal = load i32, ptr addrspace(2) @nearest\n"
    "  %event = call ptr @_Z21async_work_group_copyPU3AS3iPKU3AS1im9ocl_event(ptr addrspace(3) @shared, ptr "
    "addrspace(1) %out, i64 1, ptr null)\n"
    "  store ptr %event, ptr %events\n call void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)\n"
    "  %a = call i32 @texel(ptr addrspace(1) %image, i32 %literal)\n %b = call i32 @texel(ptr addrspace(1) "
    "%image, i32 %sampler)\n"
    "  %c = load i32, ptr addrspace(3) @shared\n %ab = add i32 %a, %b\n %abc = add i32 %ab, %c\n"
    "  call i32 @_Z10atomic_addPVU3AS1ii(ptr addrspace(1) %out, i32 %abc)\n ret void }\n"
    "!opencl.kernels = !{!0}\n"
    "!0 = !{ptr @f, !{!\"kernel_arg_base_type\", !\"int*\", !\"image2d_t\", !\"sampler_t\"},\n"
    "  !{!\"kernel_arg_access_qual\", !\"none\", !\"read_only\", !\"none\"}, !{!\"reqd_work_group_size\", "
    "i32 1, i32 1, i32 1}}\n";

TEST(spir_1_2_is_brought_up_to_date)
{
    cl_kernel kernel = from_bitcode(spir);
    cl_mem image = gpu_image(CL_MEM_READ_ONLY, (cl_image_format){CL_R, CL_SIGNED_INT32},
                             (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 2, .image_height = 1}, (int[]){100, 200});
    char attributes[64];
    int dword = 5;

    GPU_RUN(kernel, GPU_RANGE(1), GPU_IN_OUT(dword), GPU_MEM(image),
            GPU_VALUE(cl_sampler, gpu_sampler(false, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST)));
    ck_assert_int_eq(dword, 5 + 200 + 0 + 5);
    ck_assert_cl(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof(attributes), attributes, NULL));
    ck_assert_str_eq(attributes, "reqd_work_group_size(1,1,1)");
}

LOOP_TEST(kernels_launch_kernels_in_bitcode_from_clang, 2)
{
    enter_scratch_folder();

    struct outcome outcome = shell(
        "'" LLVM_BINDIR "/clang' -target spir64 -cl-std=CL2.0 -O%d -c -emit-llvm -o sort.bc '" SOURCE_DIR
        "/kernels/quicksort.cl' && '" BINARY_DIR "/bin/cruller' run sort.bc --global 1 "
        "arg0=5,3,9,1,7,2,8,6,4,0,print arg1=10",
        2 * _i);
    ck_assert_contains(outcome.out, "0 1 2 3 4 5 6 7 8 9");
}

TEST(the_command_takes_text_from_any_editor)
{
    enter_scratch_folder();
    write_text_file("my kernel.ll", "\xef\xbb\xbf; caf\xe9\r\n"
                                    "define spir_kernel void @f(ptr addrspace(1) %out, i32 %x) {\r\n"
                                    "  store i32 %x, ptr addrspace(1) %out\r\n  ret void\r\n}\r\n");
    ck_assert_contains(shell("export PATH='" BINARY_DIR "/bin':\"$PATH\"; cruller compile 'my kernel.ll' &&"
                             "cruller run 'my kernel.bin' --global 1 out=type:int,print x=42")
                           .out,
                       "42");
}

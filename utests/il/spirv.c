#include "utests/enqueue/helpers.h"
#include "utests/il/module.h"

static cl_program from_il(struct module module)
{
    cl_int status;
    cl_program program = clCreateProgramWithIL(gpu()->context, module.data, module.size, &status);

    ck_assert_cl(status);
    return program;
}

/* Releases the program. */
static cl_kernel kernel_of(cl_program program, const char *name)
{
    ck_assert_msg(!clBuildProgram(program, 0, NULL, "-cl-kernel-arg-info", NULL, NULL), "%s",
                  gpu_build_log(program));

    cl_kernel kernel = gpu_kernel_of(program, name);
    clReleaseProgram(program);
    return kernel;
}

static void assert_window(cl_kernel kernel, size_t group, const float expected[8])
{
    float in[12] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, out[8];

    GPU_RUN(kernel, GPU_GROUPS(8, group), GPU_OUT(out), GPU_IN(in));
    ck_assert_mem_eq(out, expected, sizeof(out));
}

LOOP_TEST(the_sample_runs_in_each_version_and_byte_order, 3)
{
    struct module module = spirv_sample((const char *[]){"1.2", "1.3", "1.4"}[_i]);
    char type[16];

    for (size_t i = 0; _i == 1 && i < module.size; i += 4) {
        SWAP(module.data[i], module.data[i + 3]);
        SWAP(module.data[i + 1], module.data[i + 2]);
    }

    cl_kernel kernel = kernel_of(from_il(module), "window");
    assert_window(kernel, 4, (float[]){3, 5, 7, 9, 11, 13, 15, 17});
    ck_assert_cl(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_NAME, sizeof(type), type, NULL));
    ck_assert_str_eq(type, "float*");
    ck_assert_uint_eq(INFO(cl_bitfield, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_TYPE_QUALIFIER),
                      CL_KERNEL_ARG_TYPE_CONST);
}

TEST(specialisation_constants_take_their_last_values)
{
    struct module module = spirv_sample("1.4");
    cl_program program = from_il(module);
    size_t size;

    ck_assert_cl(clSetProgramSpecializationConstant(program, 10, sizeof(cl_ulong), &(cl_ulong){9}));
    ck_assert_cl(clSetProgramSpecializationConstant(program, 11, sizeof(float), &(float){0.5f}));
    ck_assert_cl(clSetProgramSpecializationConstant(program, 12, 1, &(cl_uchar){2}));
    ck_assert_cl(clSetProgramSpecializationConstant(program, 13, sizeof(int), &(int){8}));
    ck_assert_cl(clSetProgramSpecializationConstant(program, 10, sizeof(cl_ulong), &(cl_ulong){3}));
    ck_assert_int_eq(clSetProgramSpecializationConstant(program, 10, sizeof(int), &(int){0}),
                     CL_INVALID_VALUE);
    ck_assert_int_eq(clSetProgramSpecializationConstant(program, 14, sizeof(int), &(int){0}),
                     CL_INVALID_SPEC_ID);
    ck_assert_cl(clGetProgramInfo(program, CL_PROGRAM_IL, 0, NULL, &size));
    ck_assert_uint_eq(size, module.size);
    assert_window(kernel_of(program, "window"), 8, (float[]){-3, -4.5f, -6, -7.5f, -9, -10.5f, -12, -13.5f});
}

TEST(the_command_sets_constants_by_their_types)
{
    spirv_sample("1.4");

    struct outcome outcome =
        shell("'" BINARY_DIR "/bin/cruller' run module -spec-constant=11=2.5 -spec-constant=12=true "
              "--global 4 out=print in=1,2,3,4,5");
    ck_assert_contains(outcome.out, "-7.5 -12.5 -17.5 -22.5");
}

TEST(what_is_not_a_whole_module_is_refused)
{
    struct module module = spirv_sample("1.5");

    assert_not_created(clCreateProgramWithIL(gpu()->context, module.data, module.size, &status),
                       CL_INVALID_VALUE);
    module = spirv_sample("1.4");
    assert_not_created(clCreateProgramWithIL(gpu()->context, module.data, module.size - 12, &status),
                       CL_INVALID_VALUE);
    assert_not_created(clCreateProgramWithIL(gpu()->context, "kernel", 6, &status), CL_INVALID_VALUE);
}

#define PACKED " PackedVectorFormat4x8Bit"
#define BYTES "%char4 = OpTypeVector %char 4 "
#define LANE_ID "OpDecorate %id BuiltIn SubgroupLocalInvocationId"
#define LANE_VARIABLE "%in = OpTypePointer Input %int %id = OpVariable %in Input"
#define FROM_LANE_0(operation) \
    "%lane = OpLoad %int %id %x = " operation " %result = OpGroupNonUniformBroadcastFirst %int %c3 %x"
#define PAIR "%pair = OpTypeStruct %int %int "
#define FLOAT(id, value) id " = OpConstant %float " value " "
#define AS_INT(id) " %result = OpConvertFToS %int " id

/* Two work-items run each of these, on a dword that is 5 at first. Clang makes few of them. */
static const struct {
    const char *annotations, *globals, *body;
    int expected;
} operations[] = {
    {"", "", "%result = OpSMod %int %minus7 %c3", 2},
    {"", "", "%result = OpSMod %int %c3 %minus7", -4},
    {"", "", "%result = OpSRem %int %minus7 %c3", -1},
    {"", FLOAT("%a", "-7") FLOAT("%b", "3"), "%m = OpFMod %float %a %b" AS_INT("%m"), 2},
    {"", FLOAT("%a", "-6") FLOAT("%b", "3"), "%m = OpFMod %float %a %b %result = OpBitcast %int %m", 0},
    {"", PAIR, "%p = OpIAddCarry %pair %minus7 %minus7 %result = OpCompositeExtract %int %p 1", 1},
    {"", PAIR, "%p = OpISubBorrow %pair %c3 %c3 %result = OpCompositeExtract %int %p 1", 0},
    {"", PAIR, "%p = OpSMulExtended %pair %minus7 %c3 %result = OpCompositeExtract %int %p 1", -1},
    {"", PAIR, "%p = OpUMulExtended %pair %minus7 %c3 %result = OpCompositeExtract %int %p 1", 2},
    {"", "", "%c = OpSatConvertUToS %char %minus7 %result = OpUConvert %int %c", 127},
    {"OpDecorate %result FPRoundingMode RTN", FLOAT("%a", "-2.5"), AS_INT("%a"), -3},
    {"", "", "%l = OpSConvert %long %minus7 %result = OpBitCount %int %l", 62},
    {"", "", "%result = OpBitFieldInsert %int %minus7 %c2 %c1 %c2", -3},
    {"", "", "%result = OpBitFieldSExtract %int %minus7 %c1 %c3", -4},
    {"", "", "%n = OpUConvert %char %c3 %result = OpBitFieldUExtract %int %minus7 %c1 %n", 4},
    {"", "", "%result = OpBitReverse %int %minus7", (int)0x9fffffff},
    {"", "", "%result = OpSDot %int %minus7 %minus7" PACKED, 49 + 3},
    {"", "", "%result = OpUDot %int %minus7 %c3" PACKED, 249 * 3},
    {"", "", "%result = OpSUDot %int %minus7 %minus7" PACKED, -7 * 249 - 3 * 255},
    {"", "", "%result = OpUDotAccSat %int %c3 %c3 %minus7" PACKED, -1},
    {"", BYTES, "%v = OpBitcast %char4 %minus7 %result = OpSUDotAccSat %int %v %v %c3",
     3 - 7 * 249 - 3 * 255},
    {"", BYTES "%most = OpConstant %char 100",
     "%v = OpBitcast %char4 %minus7 %c = OpSDotAccSat %char %v %v %most %result = OpSConvert %int %c", 127},
    {"", "%true = OpConstantTrue %bool", "OpAssumeTrueKHR %true %result = OpExpectKHR %int %c3 %c0", 3},
    {LANE_ID, LANE_VARIABLE, FROM_LANE_0("OpGroupNonUniformRotateKHR %int %c3 %lane %c1"), 1},
    {LANE_ID, LANE_VARIABLE, FROM_LANE_0("OpGroupNonUniformRotateKHR %int %c3 %lane %c3 %c2"), 1},
    {LANE_ID, LANE_VARIABLE, FROM_LANE_0("OpSubgroupShuffleXorINTEL %int %lane %c1"), 1},
    {"", "", "%result = OpExtInst %int %std u_max %minus7 %c3", -7},
    {"", "", "%result = OpExtInst %int %std s_max %minus7 %c3", 3},
    {"", "",
     "%v = OpCompositeConstruct %int2 %c1 %c2 %w = OpVectorShuffle %int2 %v %v 3 0xffffffff "
     "%result = OpVectorExtractDynamic %int %w %c0",
     2},
    {"", PAIR "%same = OpTypeStruct %int %int %k = OpConstantComposite %pair %c2 %c3",
     "%p = OpCopyLogical %same %k %q = OpCompositeInsert %same %c1 %p 0 %result = OpCompositeExtract %int %q "
     "1",
     3},
    {"", "", "%p = OpPtrAccessChain %global %out %minus7 %result = OpPtrDiff %int %p %out", -7},
    {"OpDecorate %s CPacked", "%s = OpTypeStruct %char %int %p = OpTypePointer Function %s",
     "%v = OpVariable %p Function %result = OpSizeOf %int %v", 5},
    {"", "",
     "%a = OpVariable %private Function %c3 %b = OpVariable %private Function OpCopyMemory %b %a "
     "%result = OpLoad %int %b",
     3},
    {"", "%generic = OpTypePointer Generic %int",
     "%g = OpPtrCastToGeneric %generic %out %result = OpGenericPtrMemSemantics %int %g", 0x200},
    {"", "",
     "%x = OpAtomicLoad %int %out %c1 %c0 OpSwitch %x %other 5 %join 3 %join %other = OpLabel OpBranch %join "
     "%join = OpLabel %result = OpPhi %int %c3 %entry %c1 %other",
     3},
    {"", "",
     "%x = OpAtomicSMin %int %out %c1 %c0 %minus7 %result = OpAtomicCompareExchange %int %out %c1 %c0 %c0 "
     "%c3 %c2",
     -7},
    {"", "", "%result = OpGroupIAdd %int %c2 Reduce %c3", 6},
    {"", "", "%result = OpGroupNonUniformIMul %int %c3 Reduce %c3", 9},
    {"", "%v4 = OpTypeVector %int 4 %true = OpConstantTrue %bool",
     "%b = OpGroupNonUniformBallot %v4 %c3 %true %result = OpCompositeExtract %int %b 0", 3},
    {"OpDecorate %sizes BuiltIn GlobalSize",
     "%v3 = OpTypeVector %long 3 %in = OpTypePointer Input %v3 %sizes = OpVariable %in Input",
     "%v = OpLoad %v3 %sizes %beyond = OpVectorExtractDynamic %long %v %c3 %result = OpUConvert %int %beyond",
     1},
    {"", "%queue = OpTypeQueue %event = OpTypeDeviceEvent",
     "%e = OpCreateUserEvent %event %valid = OpIsValidEvent %bool %e %result = OpSelect %int %valid %c2 %c3",
     2},
};

LOOP_TEST(an_instruction_has_its_meaning, ARRAY_SIZE(operations))
{
    int dword = 5;

    GPU_RUN(kernel_of(from_il(spirv_kernel(operations[_i].annotations, operations[_i].globals,
                                           operations[_i].body)),
                      "f"),
            GPU_GROUPS(2, 2), GPU_IN_OUT(dword));
    ck_assert_int_eq(dword, operations[_i].expected);
}

TEST(blocks_move_between_images_and_buffers)
{
    static const char text[] =
        "OpCapability Addresses OpCapability Kernel OpCapability ImageBasic OpCapability SubgroupDispatch "
        "OpCapability SubgroupBufferBlockIOINTEL OpCapability SubgroupImageBlockIOINTEL "
        "OpCapability SubgroupImageMediaBlockIOINTEL OpExtension \"SPV_INTEL_subgroups\" "
        "OpExtension \"SPV_INTEL_media_block_io\" OpMemoryModel Physical64 OpenCL "
        "OpEntryPoint Kernel %f \"f\" OpExecutionMode %f SubgroupSize 8 "
        "%void = OpTypeVoid %int = OpTypeInt 32 0 %int2 = OpTypeVector %int 2 "
        "%global = OpTypePointer CrossWorkgroup %int %origin = OpConstantNull %int2 "
        "%c2 = OpConstant %int 2 %c4 = OpConstant %int 4 "
        "%readable = OpTypeImage %void 2D 0 0 0 0 Unknown ReadOnly "
        "%writable = OpTypeImage %void 2D 0 0 0 0 Unknown WriteOnly "
        "%type = OpTypeFunction %void %global %readable %writable %f = OpFunction %void None %type "
        "%out = OpFunctionParameter %global %from = OpFunctionParameter %readable "
        "%to = OpFunctionParameter %writable %entry = OpLabel "
        "%block = OpSubgroupImageMediaBlockReadINTEL %int %from %origin %c4 %c2 "
        "OpSubgroupBlockWriteINTEL %out %block %row = OpSubgroupImageBlockReadINTEL %int %from %origin "
        "OpSubgroupImageMediaBlockWriteINTEL %to %origin %c4 %c2 %row OpReturn OpFunctionEnd";
    cl_image_format format = {CL_R, CL_SIGNED_INT32};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 2};
    int from[2][8] = {{1, 2, 3, 4, 5, 6, 7, 8}, {11, 12, 13, 14, 15, 16, 17, 18}}, to[2][8] = {0}, out[8];
    cl_mem target = gpu_image(CL_MEM_READ_WRITE, format, shape, to);

    GPU_RUN(kernel_of(from_il(assemble_spirv(text, "1.4")), "f"), GPU_GROUPS(8, 8), GPU_OUT(out),
            GPU_MEM(gpu_image(CL_MEM_READ_WRITE, format, shape, from)), GPU_MEM(target));
    ck_assert_cl(clEnqueueReadImage(gpu()->queue, target, CL_TRUE, (size_t[3]){0}, (size_t[]){8, 2, 1}, 0, 0,
                                    to, 0, NULL, NULL));
    ck_assert_mem_eq(out, ((int[]){1, 2, 3, 4, 11, 12, 13, 14}), sizeof(out));
    ck_assert_mem_eq(to, ((int[2][8]){{1, 2, 3, 4}, {5, 6, 7, 8}}), sizeof(to));
}

TEST(a_module_may_declare_each_extension)
{
    static const char declarations[] =
        "OpCapability BitInstructions OpCapability DotProduct OpCapability DotProductInput4x8Bit "
        "OpCapability DotProductInput4x8BitPacked OpCapability GroupNonUniformRotateKHR "
        "OpCapability ExpectAssumeKHR OpExtension \"SPV_KHR_bit_instructions\" "
        "OpExtension \"SPV_KHR_integer_dot_product\" OpExtension \"SPV_KHR_subgroup_rotate\" "
        "OpExtension \"SPV_KHR_expect_assume\"";
    int result;

    GPU_RUN(kernel_of(from_il(spirv_kernel(declarations, "", "%result = OpCopyObject %int %c3")), "f"),
            GPU_RANGE(1), GPU_OUT(result));
    ck_assert_int_eq(result, 3);
}

TEST(a_kernel_launches_a_function_with_its_literal)
{
    static const char globals[] =
        "%queue = OpTypeQueue %event = OpTypeDeviceEvent %events = OpTypePointer Generic %event "
        "%none = OpConstantNull %events %axes = OpTypeArray %long %c3 %c24 = OpConstant %int 24 "
        "%c8 = OpConstant %int 8 %range = OpTypeStruct %int %axes %axes %axes "
        "%literal = OpTypeStruct %int %int %long %global %variable = OpTypePointer Function %literal "
        "%generic = OpTypePointer Generic %literal %member = OpTypePointer Generic %global "
        "%type = OpTypeFunction %void %generic "
        "%child = OpFunction %void None %type %copy = OpFunctionParameter %generic %start = OpLabel "
        "%from = OpAccessChain %member %copy %c3 %dword = OpLoad %global %from "
        "%old = OpAtomicIAdd %int %dword %c1 %c0 %minus7 OpReturn OpFunctionEnd";
    static const char body[] =
        "%v = OpVariable %variable Function %block = OpPtrCastToGeneric %generic %v "
        "%to = OpAccessChain %member %block %c3 OpStore %to %out "
        "%q = OpGetDefaultQueue %queue %r = OpBuildNDRange %range %c3 %c0 %c0 "
        "%result = OpEnqueueKernel %int %q %c1 %r %c0 %none %none %child %block %c24 %c8";
    int dword = 5;

    gpu_queue(AS_DEFAULT);
    GPU_RUN(kernel_of(from_il(spirv_kernel("", globals, body)), "f"), GPU_RANGE(1), GPU_IN_OUT(dword));
    ck_assert_int_eq(dword, 3 * -7);
}

TEST(a_module_links_with_source)
{
    const char *source = "int triple(int x) { return 3 * x; }";
    cl_program parts[] = {
        from_il(spirv_kernel("OpDecorate %triple LinkageAttributes \"triple\" Import",
                             "%type = OpTypeFunction %int %int %triple = OpFunction %int None %type "
                             "%x = OpFunctionParameter %int OpFunctionEnd",
                             "%result = OpFunctionCall %int %triple %minus7")),
        clCreateProgramWithSource(gpu()->context, 1, &source, NULL, NULL),
    };
    int dword;

    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        ck_assert_cl(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));

    cl_program program = clLinkProgram(gpu()->context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
    GPU_RUN(gpu_kernel_of(program, "f"), GPU_RANGE(1), GPU_OUT(dword));
    ck_assert_int_eq(dword, -21);
    clReleaseProgram(program);
    clReleaseProgram(parts[0]);
    clReleaseProgram(parts[1]);
}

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

#define PAIR "%pair = OpTypeStruct %int %int "
#define FLOAT(id, value) id " = OpConstant %float " value " "
#define AS_INT(id) " %result = OpConvertFToS %int " id

/* Two work-items run each of these, on a word that is 5 at first. Clang makes few of them. */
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
    int word = 5;

    GPU_RUN(kernel_of(from_il(spirv_kernel(operations[_i].annotations, operations[_i].globals,
                                           operations[_i].body)),
                      "f"),
            GPU_GROUPS(2, 2), GPU_IN_OUT(word));
    ck_assert_int_eq(word, operations[_i].expected);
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
        "%from = OpAccessChain %member %copy %c3 %word = OpLoad %global %from "
        "%old = OpAtomicIAdd %int %word %c1 %c0 %minus7 OpReturn OpFunctionEnd";
    static const char body[] =
        "%v = OpVariable %variable Function %block = OpPtrCastToGeneric %generic %v "
        "%to = OpAccessChain %member %block %c3 OpStore %to %out "
        "%q = OpGetDefaultQueue %queue %r = OpBuildNDRange %range %c3 %c0 %c0 "
        "%result = OpEnqueueKernel %int %q %c1 %r %c0 %none %none %child %block %c24 %c8";
    int word = 5;

    gpu_queue(AS_DEFAULT);
    GPU_RUN(kernel_of(from_il(spirv_kernel("", globals, body)), "f"), GPU_RANGE(1), GPU_IN_OUT(word));
    ck_assert_int_eq(word, 3 * -7);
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
    int word;

    for (size_t i = 0; i < ARRAY_SIZE(parts); i++)
        ck_assert_cl(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));

    cl_program program = clLinkProgram(gpu()->context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL);
    GPU_RUN(gpu_kernel_of(program, "f"), GPU_RANGE(1), GPU_OUT(word));
    ck_assert_int_eq(word, -21);
    clReleaseProgram(program);
    clReleaseProgram(parts[0]);
    clReleaseProgram(parts[1]);
}

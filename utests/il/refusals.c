/* Through the library's API, which needs no GPU. */
#include <cruller/compiler.h>
#include <stdlib.h>

#include "utests/il/module.h"

static void assert_refused(struct cruller_request request, const char *message)
{
    struct cruller_result result;

    ck_assert_int_ne(cruller_compile(&request, &result), CRULLER_OK);
    ck_assert_contains(result.log, message);
    cruller_result_free(&result);
}

static struct cruller_request request_for(struct module module, const char *options)
{
    return (struct cruller_request){
        .source = (const char *)module.data, .source_size = module.size, .options = options};
}

#define KERNEL(body) "define spir_kernel void @f(ptr addrspace(1) %p) {\n" body "\n ret void }\n"

static const struct {
    const char *text, *message;
} wrong_ir[] = {
    {KERNEL("%x = add i32 1"), "k.ll:3:2: error: expected ','"},
    {KERNEL("%x = add i32 %y, 1\n %y = add i32 %x, 1"), "does not dominate"},
    {"target triple = \"x86_64-linux-gnu\"", "for the target 'x86_64"},
    {"target triple = \"spir\"", "needs spir64"},
    {"target datalayout = \"e-p:32:32\"", "data layout"},
    {KERNEL("%x = load fp128, ptr addrspace(1) %p"), "the type fp128 is not supported: load"},
    {KERNEL("%x = load <vscale x 4 x i32>, ptr addrspace(1) %p"), "a scalable vector"},
    {KERNEL("%x = load <2 x ptr>, ptr addrspace(1) %p"), "a vector of pointers"},
    {KERNEL("%x = load [100000 x i32], ptr addrspace(1) %p"), "more than 65536 scalars"},
    {KERNEL("%x = addrspacecast ptr addrspace(1) %p to ptr addrspace(256)"), "address space 256"},
    {KERNEL("%x = atomicrmw fadd ptr addrspace(1) %p, float 1.0 monotonic"),
     "this atomic operation is not supported: atomic update"},
    {KERNEL("%x = atomicrmw add ptr addrspace(1) %p, i8 1 monotonic"), "32 or 64 bits"},
    {KERNEL("call void asm \"nop\", \"\"()"), "inline assembly"},
    {KERNEL("%g = load ptr, ptr addrspace(1) %p\n call void %g()"), "a call through a pointer"},
    {KERNEL("call void @missing()") "declare void @missing()", "undefined function 'missing'"},
    {KERNEL("%t = call i64 @llvm.readcyclecounter()\n store i64 %t, ptr addrspace(1) %p"),
     "llvm.readcyclecounter"},
    {KERNEL("call void @g()") "define void @g() { call void @g()\n call void @g()\n ret void }", "recurs"},
    {KERNEL("invoke void @g() to label %a unwind label %b\n b: landingpad i8 cleanup\n br label %a\n "
            "a:") "declare void @g()",
     "invalid"},
    {"define spir_kernel void @f(ptr %p) { ret void }", "neither global (1), constant (2) nor local (3)"},
    {"define spir_kernel void @f({i32} %s) { ret void }", "a struct or array as a kernel argument"},
    {"define spir_kernel void @f() !reqd_work_group_size !{!\"big\"} { ret void }",
     "reqd_work_group_size must be"},
    {"@table = constant i32 1", "nor local (3) memory is not supported: @table"},
    {"@x = addrspace(3) global i32 1", "an initial value for a local variable"},
    {"@x = thread_local addrspace(1) global i32 1", "thread-local"},
};

LOOP_TEST(wrong_ir_is_refused_by_name, ARRAY_SIZE(wrong_ir))
{
    const char *text = wrong_ir[_i].text;

    assert_refused((struct cruller_request){.file_name = "k.ll", .source = text, .source_size = strlen(text)},
                   wrong_ir[_i].message);
}

TEST(doubles_are_refused_where_the_chip_has_none)
{
    struct cruller_request request =
        request_for(assemble_llvm(KERNEL("store double 1.0, ptr addrspace(1) %p")), NULL);

    request.device = "icl";
    assert_refused(request, "double precision is not supported");
}

TEST(bitcode_that_is_cut_short_is_refused)
{
    struct module module = assemble_llvm(KERNEL(""));

    for (module.size /= 2; module.size >= 4; module.size /= 2)
        assert_refused(request_for(module, NULL), "bitcode is damaged");
}

static const struct {
    const char *annotations, *globals, *body, *message;
} wrong_spirv[] = {
    {"OpCapability Shader", "", "%result = OpCopyObject %int %c1", "the capability Shader is not supported"},
    {"OpExtension \"SPV_KHR_ray_query\"", "", "%result = OpCopyObject %int %c1",
     "extension SPV_KHR_ray_query"},
    {"OpExecutionMode %f Initializer", "", "%result = OpCopyObject %int %c1", "execution mode Initializer"},
    {"", "%p = OpTypePointer PushConstant %int", "%result = OpCopyObject %int %c1",
     "storage class PushConstant"},
    {"", "%odd = OpTypeInt 24 0", "%result = OpCopyObject %int %c1", "integers of 24 bits"},
    {"", "", "%result = OpDPdx %int %c1", "OpDPdx: the instruction OpDPdx is not supported"},
    {"", "", "%result = OpFAdd %int %c1 %c2", "has the wrong type"},
    {"", "", "%result = OpIAdd %int %c1 %later", "is not a value that is defined here"},
    {"", "", "%result = OpIEqual %int %c1 %c2", "the result type does not suit"},
    {"", "", "%result = OpCompositeExtract %int %c1 0", "no such member"},
    {"", "", "%result = OpExtInst %int %std sin %c1", "undefined function 'sin(int)'"},
    {"", "", "OpBranch %nowhere %next = OpLabel %result = OpCopyObject %int %c1", "is missing"},
    {"", "", "OpBranch %next %next = OpLabel %result = OpPhi %int %c1 %next", "has no value"},
};

LOOP_TEST(wrong_spirv_is_refused_by_name, ARRAY_SIZE(wrong_spirv))
{
    assert_refused(
        request_for(spirv_kernel(wrong_spirv[_i].annotations, wrong_spirv[_i].globals, wrong_spirv[_i].body),
                    NULL),
        wrong_spirv[_i].message);
}

TEST(wrong_specialisations_are_refused)
{
    struct module module = spirv_sample("1.4");

    assert_refused(request_for(module, "-spec-constant=99=1"), "no specialisation constant 99");
    assert_refused(request_for(module, "-spec-constant=13=4294967296"), "'4294967296' is not a value");
    assert_refused(request_for(module, "-spec-constant=11=fast"), "'fast' is not a value");
    assert_refused(request_for(module, "-spec-constant=11"), "ID=VALUE");
    assert_refused(request_for(spirv_sample("1.6"), NULL), "version 1.6 is not supported");
}

/* Each word in turn gets a neighbour's value, which is often an id or an opcode of another meaning. */
TEST(damaged_spirv_is_read_or_refused_with_a_message)
{
    struct module module = spirv_sample("1.4");
    struct cruller_request request = request_for(module, NULL);
    size_t refused = 0;

    request.emit = CRULLER_EMIT_OBJECT;
    for (size_t i = 4; i < module.size; i += 4) {
        struct cruller_result result;

        module.data[i]++;
        if (cruller_compile(&request, &result) != CRULLER_OK) {
            ck_assert_contains(result.log, "error: ");
            refused++;
        }
        cruller_result_free(&result);
        module.data[i]--;
    }
    ck_assert_uint_gt(refused, module.size / 4 / 2);
}

TEST(the_library_describes_a_binary)
{
    struct cruller_request request = request_for(spirv_sample("1.4"), "-spec-constant=13=16");
    struct cruller_result result;
    const struct cruller_program *program;
    char *log;

    ck_assert_int_eq(cruller_compile(&request, &result), CRULLER_OK);
    ck_assert_int_eq(cruller_describe(result.output, result.output_size, &program, NULL), CRULLER_OK);
    ck_assert_str_eq(program->kernels[0].name, "window");
    ck_assert_str_eq(program->kernels[0].args[1].name, "in");
    ck_assert_uint_eq(program->kernels[0].required_group_size[0], 16);
    cruller_program_free(program);

    ck_assert_int_eq(cruller_describe(result.output, result.output_size - 1, &program, &log),
                     CRULLER_BAD_PROGRAM);
    ck_assert(!program && log);
    free(log);
    cruller_result_free(&result);
}

/* One kernel for a whole tree: the dot product, the bias and the activation never leave the registers. */
#include "generate.h"

#include <llvm-c/BitWriter.h>
#include <stdbool.h>
#include <string.h>

enum parameter { OUTPUTS, INPUTS, WEIGHTS, BIASES, PARAMETER_COUNT };
enum { GLOBAL_ADDRESS_SPACE = 1 };

struct generator {
    const struct layer *layer;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMTypeRef real, size;
    LLVMValueRef kernel, output, sample, input; /* The last is the counter of the sum. */
};

/* Either an intrinsic of LLVM, or a built-in of OpenCL C under its mangled name. */
static LLVMValueRef call(const struct generator *g, const char *name, LLVMTypeRef result, LLVMValueRef a,
                         LLVMValueRef b)
{
    LLVMTypeRef type =
        LLVMFunctionType(result, (LLVMTypeRef[]){LLVMTypeOf(a), LLVMTypeOf(a)}, b ? 2 : 1, false);
    LLVMValueRef function = LLVMGetNamedFunction(g->module, name);

    return LLVMBuildCall2(g->builder, type, function ? function : LLVMAddFunction(g->module, name, type),
                          (LLVMValueRef[]){a, b}, b ? 2 : 1, "");
}

static LLVMValueRef global_id(const struct generator *g, unsigned axis)
{
    return call(g, "_Z13get_global_idj", g->size,
                LLVMConstInt(LLVMInt32TypeInContext(g->context), axis, false), NULL);
}

static LLVMValueRef address(const struct generator *g, enum parameter matrix, LLVMValueRef row,
                            unsigned width, LLVMValueRef column)
{
    LLVMValueRef start = LLVMBuildMul(g->builder, row, LLVMConstInt(g->size, width, false), "");
    LLVMValueRef index = LLVMBuildAdd(g->builder, start, column, "");

    return LLVMBuildInBoundsGEP2(g->builder, g->real, LLVMGetParam(g->kernel, matrix), &index, 1, "");
}

static LLVMValueRef load(const struct generator *g, LLVMValueRef pointer)
{
    return LLVMBuildLoad2(g->builder, g->real, pointer, "");
}

static LLVMValueRef generate(struct generator *g, const struct expression *node);

/* The sum so far, plus a term. A product may be fused with the addition. */
static LLVMValueRef accumulate(struct generator *g, LLVMValueRef sum, const struct expression *term)
{
    if (term->operation != MULTIPLY)
        return LLVMBuildFAdd(g->builder, sum, generate(g, term), "");

    LLVMValueRef operands[] = {generate(g, term->a), generate(g, term->b), sum};
    unsigned id = LLVMLookupIntrinsicID("llvm.fmuladd", strlen("llvm.fmuladd"));
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(g->module, id, &g->real, 1);
    return LLVMBuildCall2(g->builder, LLVMGlobalGetValueType(function), function, operands, 3, "");
}

static LLVMValueRef generate_sum(struct generator *g, const struct expression *term)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(g->builder);
    LLVMBasicBlockRef loop = LLVMAppendBasicBlockInContext(g->context, g->kernel, "loop");
    LLVMBasicBlockRef after = LLVMAppendBasicBlockInContext(g->context, g->kernel, "after");

    LLVMBuildBr(g->builder, loop);
    LLVMPositionBuilderAtEnd(g->builder, loop);
    g->input = LLVMBuildPhi(g->builder, g->size, "input");

    LLVMValueRef sum = LLVMBuildPhi(g->builder, g->real, "sum"), next_sum = accumulate(g, sum, term);
    LLVMValueRef next = LLVMBuildNUWAdd(g->builder, g->input, LLVMConstInt(g->size, 1, false), "");
    LLVMValueRef count = LLVMConstInt(g->size, g->layer->input_count, false);
    LLVMBasicBlockRef sources[] = {before, loop};

    LLVMAddIncoming(g->input, (LLVMValueRef[]){LLVMConstNull(g->size), next}, sources, 2);
    LLVMAddIncoming(sum, (LLVMValueRef[]){LLVMConstNull(g->real), next_sum}, sources, 2);
    LLVMBuildCondBr(g->builder, LLVMBuildICmp(g->builder, LLVMIntULT, next, count, ""), loop, after);
    LLVMPositionBuilderAtEnd(g->builder, after);
    return next_sum;
}

static LLVMValueRef generate(struct generator *g, const struct expression *node)
{
    if (node->operation == SUM)
        return generate_sum(g, node->a);

    LLVMValueRef a = node->a ? generate(g, node->a) : NULL, b = node->b ? generate(g, node->b) : NULL;
    switch (node->operation) {
    case CONSTANT:
        return LLVMConstReal(g->real, node->constant);
    case INPUT:
        return load(g, address(g, INPUTS, g->sample, g->layer->input_count, g->input));
    case WEIGHT:
        return load(g, address(g, WEIGHTS, g->input, g->layer->output_count, g->output));
    case BIAS:
        return load(g, address(g, BIASES, LLVMConstNull(g->size), 0, g->output));
    case ADD:
        return LLVMBuildFAdd(g->builder, a, b, "");
    case MULTIPLY:
        return LLVMBuildFMul(g->builder, a, b, "");
    case DIVIDE:
        return LLVMBuildFDiv(g->builder, a, b, "");
    case MAXIMUM:
        return call(g, "llvm.maxnum.f32", g->real, a, b);
    default:
        return call(g, node->operation == EXP ? "llvm.exp.f32" : "llvm.log.f32", g->real, a, NULL);
    }
}

static void add_kernel(struct generator *g)
{
    static const char *const names[] = {"outputs", "inputs", "weights", "biases"};
    LLVMTypeRef buffer = LLVMPointerTypeInContext(g->context, GLOBAL_ADDRESS_SPACE);
    LLVMTypeRef parameters[] = {buffer, buffer, buffer, buffer};

    g->kernel = LLVMAddFunction(
        g->module, g->layer->name,
        LLVMFunctionType(LLVMVoidTypeInContext(g->context), parameters, PARAMETER_COUNT, false));
    LLVMSetFunctionCallConv(g->kernel, LLVMSPIRKERNELCallConv);
    for (unsigned i = 0; i < PARAMETER_COUNT; i++)
        LLVMSetValueName2(LLVMGetParam(g->kernel, i), names[i], strlen(names[i]));

    LLVMPositionBuilderAtEnd(g->builder, LLVMAppendBasicBlockInContext(g->context, g->kernel, "entry"));
    g->output = global_id(g, 0);
    g->sample = global_id(g, 1);

    LLVMValueRef value = generate(g, g->layer->output);
    LLVMBuildStore(g->builder, value, address(g, OUTPUTS, g->sample, g->layer->output_count, g->output));
    LLVMBuildRetVoid(g->builder);
}

LLVMMemoryBufferRef generate_layer(const struct layer *layer)
{
    LLVMContextRef context = LLVMContextCreate();
    struct generator g = {
        .layer = layer,
        .context = context,
        .module = LLVMModuleCreateWithNameInContext(layer->name, context),
        .builder = LLVMCreateBuilderInContext(context),
        .real = LLVMFloatTypeInContext(context),
        .size = LLVMInt64TypeInContext(context),
    };

    LLVMSetTarget(g.module, "spir64");
    add_kernel(&g);

    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(g.module);
    LLVMDisposeBuilder(g.builder);
    LLVMContextDispose(context);
    return bitcode;
}

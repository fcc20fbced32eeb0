/* Refuses, by name, what is valid LLVM but has no counterpart in OpenCL C. The passes may then assume that it
 * is absent. */
#include "frontend/il/steps.h"
#include "llvm/images.h"

enum { MAX_INTEGER_BITS = 1024, MAX_LANES = 1024, MAX_NESTING = 256, MAX_SCALARS_IN_VALUE = 1 << 16 };

#define MAX_SCALARS (UINT64_C(1) << 32)

struct checker {
    struct pass_context *ctx;
    struct map scalars;   /* Of each type that has been seen. */
    struct map constants; /* Those that have been seen. */
    LLVMValueRef culprit; /* What a message shows. */
    unsigned depth;
};

static void reject(struct checker *checker, const char *what)
{
    struct pass_context *ctx = checker->ctx;

    if (LLVMIsAGlobalValue(checker->culprit) && !ctx->failed)
        pass_error(ctx, "%s is not supported: @%s", what, name_of(checker->culprit));
    else
        refuse(ctx, checker->culprit, what);
}

static bool is_known_opaque(const struct pass_context *ctx, LLVMTypeRef type)
{
    static const char *const names[] = {"spirv.Sampler", "spirv.Event",     "spirv.DeviceEvent",
                                        "spirv.Queue",   "spirv.ReserveId", "spirv.Pipe"};

    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (is_opaque_type(type, names[i]))
            return true;
    return image_shape_of(ctx, type, &(enum image_access){0});
}

/* NULL if the type itself is fine, whatever its members are. */
static const char *type_fault(struct pass_context *ctx, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        return int_width(type) > MAX_INTEGER_BITS ? "an integer of more than 1024 bits" : NULL;
    case LLVMPointerTypeKind:
        return LLVMGetPointerAddressSpace(type) > SPACE_GENERIC
                   ? arena_printf(&ctx->scratch, "address space %u", LLVMGetPointerAddressSpace(type))
                   : NULL;
    case LLVMVectorTypeKind:
        if (type_is(lane_type(type), LLVMPointerTypeKind))
            return "a vector of pointers";
        return lane_count(type) > MAX_LANES ? "a vector of more than 1024 elements" : NULL;
    case LLVMScalableVectorTypeKind:
        return "a scalable vector";
    case LLVMTargetExtTypeKind:
        return is_known_opaque(ctx, type)
                   ? NULL
                   : arena_printf(&ctx->scratch, "this kind of %s", LLVMGetTargetExtTypeName(type));
    case LLVMDoubleTypeKind:
        return gen_device_offers(ctx->options->device, "cl_khr_fp64") ? NULL
                                                                      : "on this device, double precision";
    case LLVMVoidTypeKind:
    case LLVMLabelTypeKind:
    case LLVMMetadataTypeKind:
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMArrayTypeKind:
    case LLVMStructTypeKind:
        return NULL;
    default: {
        char *name = LLVMPrintTypeToString(type);
        const char *fault = arena_printf(&ctx->scratch, "the type %s", name);

        LLVMDisposeMessage(name);
        return fault;
    }
    }
}

static bool descend(struct checker *checker)
{
    if (checker->depth == MAX_NESTING)
        reject(checker, "nesting more than 256 deep");
    checker->depth += !checker->ctx->failed;
    return !checker->ctx->failed;
}

/* Returns how many scalars it has, counting an empty type as one. */
static uint64_t check_type(struct checker *checker, LLVMTypeRef type)
{
    struct pass_context *ctx = checker->ctx;
    uint64_t count = map_get_number(&checker->scalars, type);

    if (count)
        return count;
    if (type_fault(ctx, type))
        reject(checker, type_fault(ctx, type));
    if (!descend(checker))
        return 1;
    if (type_is(type, LLVMStructTypeKind)) {
        for (uint64_t i = 0; i < member_count(type); i++)
            count += check_type(checker, member_type(type, i));
    } else if (is_aggregate(type) || is_vector(type)) {
        count = MIN(member_count(type), MAX_SCALARS) * check_type(checker, member_type(type, 0));
    }
    checker->depth--;
    if (count >= MAX_SCALARS)
        reject(checker, "a type of 2^32 or more scalars");
    count = ctx->failed ? 1 : MAX(count, 1);
    map_set_number(ctx, &checker->scalars, type, count);
    return count;
}

static void check_value_type(struct checker *checker, LLVMTypeRef type)
{
    if (check_type(checker, type) > MAX_SCALARS_IN_VALUE)
        reject(checker, "a value of more than 65536 scalars");
}

static void check_constant(struct checker *checker, LLVMValueRef constant)
{
    if (!LLVMIsConstant(constant) || !LLVMGetNumOperands(constant) || LLVMIsAGlobalValue(constant) ||
        map_get(&checker->constants, constant) || !descend(checker))
        return;
    map_set(&checker->ctx->scratch, &checker->constants, constant, constant);
    check_type(checker, LLVMTypeOf(constant));
    if (LLVMIsABlockAddress(constant))
        reject(checker, "the address of a block");
    else if (!LLVMIsAConstantExpr(constant) && is_pointer(constant))
        reject(checker, "this kind of constant");
    else if (LLVMIsAConstantExpr(constant) && LLVMGetConstOpcode(constant) == LLVMGetElementPtr)
        check_type(checker, LLVMGetGEPSourceElementType(constant));
    for (int i = 0; i < LLVMGetNumOperands(constant) && !checker->ctx->failed; i++)
        check_constant(checker, LLVMGetOperand(constant, i));
    checker->depth--;
}

static const char *call_fault(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);

    if (!callee)
        return LLVMIsAInlineAsm(LLVMGetCalledValue(call)) ? "inline assembly" : "a call through a pointer";
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        return "a call that does not match its function";
    if (is_gen_intrinsic(callee, "") || strncmp(name_of(callee), "__libocl_", strlen("__libocl_")) == 0)
        return "a call of the compiler's own function";
    return LLVMGetNumOperandBundles(call) && !LLVMGetIntrinsicID(callee) ? "an operand bundle" : NULL;
}

static const char *instruction_fault(LLVMValueRef inst)
{
    switch (opcode_of(inst)) {
    case LLVMCall:
        return call_fault(inst);
    case LLVMAlloca:
        return space_of(inst) == SPACE_PRIVATE ? NULL : "an alloca outside address space 0";
    case LLVMIndirectBr:
    case LLVMCallBr:
        return "an indirect branch";
    case LLVMVAArg:
        return "a variable argument list";
    case LLVMInvoke:
    case LLVMResume:
    case LLVMLandingPad:
    case LLVMCleanupRet:
    case LLVMCatchRet:
    case LLVMCatchPad:
    case LLVMCleanupPad:
    case LLVMCatchSwitch:
        return "exception handling";
    default:
        return NULL;
    }
}

static void check_instruction(struct checker *checker, LLVMValueRef inst)
{
    checker->culprit = inst;
    if (instruction_fault(inst))
        reject(checker, instruction_fault(inst));
    check_value_type(checker, LLVMTypeOf(inst));
    if (opcode_of(inst) == LLVMAlloca)
        check_type(checker, LLVMGetAllocatedType(inst));
    else if (opcode_of(inst) == LLVMGetElementPtr)
        check_type(checker, LLVMGetGEPSourceElementType(inst));
    for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++) {
        check_value_type(checker, LLVMTypeOf(LLVMGetOperand(inst, i)));
        check_constant(checker, LLVMGetOperand(inst, i));
    }
}

static const char *parameter_fault(struct pass_context *ctx, LLVMValueRef kernel, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(parameter);
    const char *stated = string_in(ctx, function_metadata(ctx, kernel, "kernel_arg_base_type"), index);

    if (get_attribute(kernel, index + 1, "byval"))
        return space_of(parameter) == SPACE_PRIVATE ? NULL : "a byval argument outside address space 0";
    if (is_pointer(parameter) && strcmp(stated, "queue_t") != 0 &&
        (space_of(parameter) == SPACE_PRIVATE || space_of(parameter) == SPACE_GENERIC))
        return "a kernel argument that points to neither global (1), constant (2) nor local (3) memory";
    if (is_aggregate(type))
        return "a struct or array as a kernel argument, other than through a byval pointer,";
    if (int_width(lane_type(type)) && !is_machine_width(int_width(lane_type(type))))
        return "a kernel argument of this width";
    return NULL;
}

static bool is_number(LLVMValueRef operand, uint32_t least)
{
    return operand && LLVMIsAConstantInt(operand) && int_width(LLVMTypeOf(operand)) <= 64 &&
           LLVMConstIntGetZExtValue(operand) >= least && LLVMConstIntGetZExtValue(operand) <= UINT32_MAX;
}

static void check_numbers(struct pass_context *ctx, const char *name, unsigned count)
{
    LLVMValueRef node = function_metadata(ctx, ctx->function, name);
    bool is_valid = !node || LLVMGetMDNodeNumOperands(node) == count;

    for (unsigned i = 0; node && is_valid && i < count; i++)
        is_valid = is_number(LLVMGetOperand(node, i), 1);
    if (!is_valid)
        pass_error(ctx, "%s must be %u positive number%s", name, count, count == 1 ? "" : "s");
}

static void check_type_hint(struct pass_context *ctx)
{
    LLVMValueRef node = function_metadata(ctx, ctx->function, "vec_type_hint");
    LLVMValueRef sample = node && LLVMGetMDNodeNumOperands(node) == 2 ? LLVMGetOperand(node, 0) : NULL;
    LLVMTypeRef lane = sample ? lane_type(LLVMTypeOf(sample)) : NULL;

    if (node && !(lane && (is_float(lane) || int_width(lane)) && is_number(LLVMGetOperand(node, 1), 0)))
        pass_error(ctx, "vec_type_hint must be a value of the type, and whether that is signed");
}

/* The kernel that Clang makes of a block is only ever launched by another. */
static bool is_block(LLVMValueRef kernel)
{
    return strstr(name_of(kernel), "_block_invoke") && LLVMGetFirstUse(kernel);
}

static void check_kernel(struct checker *checker, LLVMValueRef kernel)
{
    struct pass_context *ctx = checker->ctx;

    if (!*name_of(kernel))
        pass_error(ctx, "a kernel needs a name");
    for (unsigned i = 0; i < LLVMCountParams(kernel); i++) {
        checker->culprit = LLVMGetParam(kernel, i);
        if (parameter_fault(ctx, kernel, i))
            reject(checker, parameter_fault(ctx, kernel, i));
    }
    check_numbers(ctx, "reqd_work_group_size", 3);
    check_numbers(ctx, "work_group_size_hint", 3);
    check_numbers(ctx, "intel_reqd_sub_group_size", 1);
    check_type_hint(ctx);
}

static void check_function(struct checker *checker, LLVMValueRef function)
{
    checker->culprit = function;
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        reject(checker, "a function with a variable argument list");
    if (space_of(function) != SPACE_PRIVATE)
        reject(checker, "a function outside address space 0");
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMAttributeRef by_value = get_attribute(function, i + 1, "byval");

        check_value_type(checker, LLVMTypeOf(LLVMGetParam(function, i)));
        if (by_value)
            check_type(checker, LLVMGetTypeAttributeValue(by_value));
    }
    if (is_kernel(function) && !is_block(function))
        check_kernel(checker, function);
    foreach_block (block, function)
        foreach_inst (inst, block)
            check_instruction(checker, inst);
}

static void check_variable(struct checker *checker, LLVMValueRef variable)
{
    LLVMValueRef initializer = LLVMGetInitializer(variable);
    const char *section = LLVMGetSection(variable);

    checker->culprit = variable;
    if (section && strcmp(section, "llvm.metadata") == 0)
        return;
    if (LLVMGetLinkage(variable) == LLVMAppendingLinkage)
        reject(checker, "a list of constructors, or another appending variable,");
    if (LLVMIsThreadLocal(variable))
        reject(checker, "a thread-local variable");
    if (space_of(variable) == SPACE_PRIVATE || space_of(variable) >= SPACE_GENERIC)
        reject(checker, "a variable in neither global (1), constant (2) nor local (3) memory");
    if (space_of(variable) == SPACE_LOCAL && !initializer)
        reject(checker, "an external local variable");

    /* Old versions of Clang wrote zeros there, and meant nothing by it. */
    if (space_of(variable) == SPACE_LOCAL && initializer && LLVMIsNull(initializer))
        LLVMSetInitializer(variable, LLVMGetUndef(LLVMTypeOf(initializer)));
    else if (space_of(variable) == SPACE_LOCAL && initializer && !LLVMIsUndef(initializer))
        reject(checker, "an initial value for a local variable");
    check_type(checker, LLVMGlobalGetValueType(variable));
    if (initializer)
        check_constant(checker, initializer);
}

void check_constructs(struct pass_context *ctx)
{
    struct checker checker = {.ctx = ctx};
    size_t assembly_length;

    LLVMGetModuleInlineAsm(ctx->module, &assembly_length);
    if (assembly_length)
        pass_error(ctx, "module-level assembly is not supported");
    checker.culprit = LLVMGetFirstGlobalAlias(ctx->module);
    if (checker.culprit)
        reject(&checker, "an alias");
    checker.culprit = LLVMGetFirstGlobalIFunc(ctx->module);
    if (checker.culprit)
        reject(&checker, "an ifunc");
    for (LLVMValueRef variable = LLVMGetFirstGlobal(ctx->module); variable;
         variable = LLVMGetNextGlobal(variable))
        check_variable(&checker, variable);
    foreach_function (function, ctx->module) {
        ctx->function = function;
        if (!LLVMIsDeclaration(function) && !ctx->failed)
            check_function(&checker, function);
    }
    ctx->function = NULL;
}

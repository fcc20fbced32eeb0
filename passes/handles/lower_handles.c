/* Gives the objects of OpenCL C 2.0 plain types: a pipe becomes a global pointer, and a queue, an event or a
 * reservation an i64. Calls of their built-ins go to libocl's functions for those types. This also mends what
 * Clang makes of CLK_NULL_EVENT and of comparisons, which is not valid LLVM. */
#include "frontend/options.h"
#include "passes/handles/handles.h"
#include "program/queue_format.h"
#include "llvm/edit.h"
#include "llvm/images.h"

LLVMValueRef launch_options(const struct pass_context *ctx)
{
    return const_int(ctx->i32, (ctx->options->keeps_lines ? LAUNCH_TELLS_ERRORS : 0) |
                                   (ctx->options->uniform_groups ? LAUNCH_IS_UNIFORM : 0));
}

LLVMValueRef build_coerced(struct pass_context *ctx, LLVMValueRef value, LLVMTypeRef type)
{
    bool to_pointer = type_is(type, LLVMPointerTypeKind);

    if (LLVMTypeOf(value) == type)
        return value;
    if ((!to_pointer && !int_width(type)) || (!is_pointer(value) && !int_width(LLVMTypeOf(value)))) {
        refuse(ctx, value, "for a pipe, a queue or an event, this value");
        return LLVMGetPoison(type);
    }
    if (is_pointer(value))
        return LLVMBuildPointerCast(ctx->builder, value, type, "");
    return to_pointer ? LLVMBuildIntToPtr(ctx->builder, value, type, "")
                      : build_resize(ctx, value, type, false);
}

static LLVMTypeRef global_pointer(const struct pass_context *ctx)
{
    return LLVMPointerTypeInContext(ctx->llvm, SPACE_GLOBAL);
}

static LLVMTypeRef plain_type(const struct pass_context *ctx, LLVMTypeRef type)
{
    if (is_opaque_type(type, "spirv.Pipe"))
        return global_pointer(ctx);
    return is_opaque_type(type, "spirv.Queue") || is_opaque_type(type, "spirv.DeviceEvent") ||
                   is_opaque_type(type, "spirv.ReserveId")
               ? ctx->i64
               : type;
}

static bool is_queue_argument(struct pass_context *ctx, LLVMValueRef function, unsigned index)
{
    LLVMValueRef parameter = LLVMGetParam(function, index);

    if (is_opaque_type(LLVMTypeOf(parameter), "spirv.Queue"))
        return true;

    /* Before Clang 17. */
    return is_pointer(parameter) && space_of(parameter) == SPACE_PRIVATE &&
           strcmp(string_in(ctx, function_metadata(ctx, function, "kernel_arg_base_type"), index),
                  "queue_t") == 0;
}

/* The driver passes a queue as it does a buffer. */
static void convert_queue_argument(struct pass_context *ctx, LLVMValueRef parameter, LLVMTypeRef type)
{
    build_at_entry(ctx);

    LLVMValueRef address = LLVMBuildPtrToInt(ctx->builder, parameter, ctx->i64, "");
    LLVMValueRef queue = build_coerced(ctx, address, type);
    redirect_uses(parameter, queue);
    LLVMSetOperand(address, 0, parameter);
}

/* Returns whether it has changed. Its calls and its body are then left to be mended. */
static bool retype(struct pass_context *ctx, LLVMValueRef function)
{
    LLVMTypeRef old_result = LLVMGetReturnType(LLVMGlobalGetValueType(function)),
                result = plain_type(ctx, old_result);
    LLVMTypeRef *old_types = parameter_types(ctx, function), *types = parameter_types(ctx, function);
    bool changes = result != old_result;

    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        types[i] = is_kernel(function) && is_queue_argument(ctx, function, i) ? global_pointer(ctx)
                                                                              : plain_type(ctx, types[i]);
        changes |= types[i] != old_types[i];
    }
    if (!changes)
        return false;
    ctx->function = retype_function(ctx, function, result, types);
    for (unsigned i = 0; i < LLVMCountParams(ctx->function); i++)
        if (types[i] != plain_type(ctx, old_types[i]))
            convert_queue_argument(ctx, LLVMGetParam(ctx->function, i), plain_type(ctx, old_types[i]));
    return true;
}

static void convert_constants(struct pass_context *ctx, LLVMValueRef inst)
{
    for (int i = 0; i < LLVMGetNumOperands(inst); i++) {
        LLVMValueRef operand = LLVMGetOperand(inst, i);
        LLVMTypeRef type = plain_type(ctx, LLVMTypeOf(operand));

        if (type != LLVMTypeOf(operand) && LLVMIsConstant(operand))
            LLVMSetOperand(inst, i,
                           LLVMIsAConstantExpr(operand) ? build_coerced(ctx, LLVMGetOperand(operand, 0), type)
                                                        : LLVMConstNull(type));
    }
}

static LLVMValueRef build_new_call(struct pass_context *ctx, LLVMValueRef call)
{
    value_list arguments = arguments_of(ctx, call);

    for (uint32_t i = 0; i < arguments.count; i++)
        arguments.items[i] =
            build_coerced(ctx, arguments.items[i], LLVMTypeOf(LLVMGetParam(callee_of(call), i)));
    return build_call_of(ctx, callee_of(call), arguments.items);
}

static LLVMValueRef build_new_phi(struct pass_context *ctx, LLVMValueRef old, LLVMTypeRef type)
{
    LLVMValueRef phi = LLVMBuildPhi(ctx->builder, type, "");

    for (unsigned i = 0; i < LLVMCountIncoming(old); i++)
        LLVMAddIncoming(phi, &(LLVMValueRef){LLVMGetIncomingValue(old, i)},
                        &(LLVMBasicBlockRef){LLVMGetIncomingBlock(old, i)}, 1);
    return phi;
}

/* NULL if it can stay. But for a phi, its operands have their new types. */
static LLVMValueRef build_retyped(struct pass_context *ctx, LLVMValueRef inst)
{
    LLVMTypeRef type = plain_type(ctx, LLVMTypeOf(inst));
    LLVMValueRef callee = callee_of(inst);

    if (callee && LLVMGetCalledFunctionType(inst) != LLVMGlobalGetValueType(callee) &&
        LLVMGetNumArgOperands(inst) == LLVMCountParams(callee))
        return build_new_call(ctx, inst);
    if (type == LLVMTypeOf(inst))
        return NULL;
    if (opcode_of(inst) == LLVMLoad)
        return build_load(ctx, type, access_of(inst));
    if (opcode_of(inst) == LLVMPHI)
        return build_new_phi(ctx, inst, type);
    if (opcode_of(inst) == LLVMSelect)
        return build_select(ctx, LLVMGetOperand(inst, 0), LLVMGetOperand(inst, 1), LLVMGetOperand(inst, 2));
    if (LLVMIsACastInst(inst) || opcode_of(inst) == LLVMFreeze)
        return build_coerced(ctx, LLVMGetOperand(inst, 0), type);
    refuse(ctx, inst, "this source of a pipe, a queue or an event");
    return NULL;
}

static void retype_instructions(struct pass_context *ctx, value_list instructions)
{
    vec_foreach (inst, &instructions) {
        build_before(ctx, *inst);
        convert_constants(ctx, *inst);

        LLVMValueRef replacement = ctx->failed ? NULL : build_retyped(ctx, *inst);
        if (replacement) {
            redirect_uses(*inst, replacement);
            LLVMInstructionEraseFromParent(*inst);
        }
    }
}

/* NULL unless it is a built-in of these objects; else its name, without Clang's underscores. */
static const char *builtin_name(struct pass_context *ctx, LLVMValueRef function)
{
    static const char *const overloaded[] = {
        "is_valid_reserve_id", "enqueue_marker", "retain_event",          "release_event",
        "create_user_event",   "is_valid_event", "set_user_event_status", "capture_event_profiling_info",
        "get_default_queue"};
    const char *symbol = name_of(function);
    struct base_name name = demangle_base_name(symbol);

    if (!LLVMIsDeclaration(function))
        return NULL;
    if (strncmp(symbol, "__", 2) == 0 && strstr(symbol, "_pipe") && !strstr(symbol, "__libocl_"))
        return arena_strdup(&ctx->scratch, symbol + 2);
    for (size_t i = 0; i < ARRAY_SIZE(overloaded) && name.text != symbol; i++)
        if (base_name_is(name, overloaded[i]))
            return overloaded[i];
    return NULL;
}

/* Before Clang 17 they were private pointers, which these functions have no other use for. */
static LLVMTypeRef library_type(const struct pass_context *ctx, LLVMTypeRef type)
{
    return type == LLVMPointerTypeInContext(ctx->llvm, SPACE_PRIVATE) ? ctx->i64 : type;
}

static void call_library(struct pass_context *ctx, LLVMValueRef call, const char *name)
{
    value_list arguments = arguments_of(ctx, call);

    if (arguments.count >= MAX_CALL_ARGUMENTS)
        return;
    build_before(ctx, call);
    vec_foreach (argument, &arguments)
        *argument = build_coerced(ctx, *argument, library_type(ctx, LLVMTypeOf(*argument)));
    if (strcmp(name, "enqueue_marker") == 0)
        vec_push(&ctx->scratch, &arguments, launch_options(ctx));

    LLVMValueRef result = build_call(ctx, arena_printf(&ctx->scratch, "__libocl_%s", name),
                                     library_type(ctx, LLVMTypeOf(call)), arguments.items, arguments.count);
    add_attribute(callee_of(result), LLVMAttributeFunctionIndex, "convergent");
    replace_inst(call, build_coerced(ctx, result, LLVMTypeOf(call)));
}

void lower_handles(struct pass_context *ctx)
{
    value_list functions = all_functions(ctx);
    bool has_handles = false;

    vec_foreach (function, &functions)
        has_handles |= retype(ctx, *function);
    foreach_function (function, ctx->module) {
        ctx->function = function;
        if (has_handles && !LLVMIsDeclaration(function)) {
            retype_instructions(ctx, instructions_in_order(ctx));
            retype_instructions(ctx,
                                all_instructions(ctx, function)); /* For blocks that cannot be reached. */
        }
    }
    ctx->function = NULL;

    foreach_function (function, ctx->module) {
        const char *name = ctx->failed ? NULL : builtin_name(ctx, function);
        value_list calls = calls_of(ctx, name ? function : NULL);

        vec_foreach (call, &calls)
            call_library(ctx, *call, name);
    }
}

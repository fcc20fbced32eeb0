/* Turns each printf into stores of a record, laid out as program/printf_format.h says. */
#include "passes/common/call_graph.h"
#include "passes/common/pipeline.h"
#include "program/printf_format.h"
#include "llvm/build.h"

/* NULL unless `pointer` is a literal. */
static const char *literal_text(struct pass_context *ctx, LLVMValueRef pointer)
{
    LLVMValueRef text = LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
    size_t length;

    if (!text || !LLVMIsAConstantDataArray(text) || !LLVMIsConstantString(text))
        return NULL;

    const char *characters = LLVMGetAsString(text, &length);
    return arena_strndup(&ctx->scratch, characters, length);
}

/* The driver prints floats and doubles alike, so C's promotion to double is undone. */
static LLVMValueRef build_printable(struct pass_context *ctx, LLVMValueRef value)
{
    if (opcode_of(value) == LLVMFPExt)
        value = LLVMGetOperand(value, 0);

    LLVMTypeRef type = LLVMTypeOf(value), single = LLVMFloatTypeInContext(ctx->llvm);
    if (!type_is(lane_type(type), LLVMHalfTypeKind))
        return value;
    return LLVMBuildFPExt(ctx->builder, value,
                          is_vector(type) ? LLVMVectorType(single, lane_count(type)) : single, "");
}

static void add_field(struct pass_context *ctx, value_list *fields, LLVMValueRef value, bool is_data_address)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    union {
        struct printf_tag tag;
        uint32_t dword;
    } tag = {{is_float(lane_type(type)), LLVMStoreSizeOfType(ctx->layout, lane_type(type)), lane_count(type),
              is_data_address}};

    vec_push(&ctx->scratch, fields, const_int(ctx->i32, tag.dword));
    vec_push(&ctx->scratch, fields, value);
}

static uint64_t padded_size(struct pass_context *ctx, LLVMValueRef value)
{
    return align_up(LLVMStoreSizeOfType(ctx->layout, LLVMTypeOf(value)), 4);
}

/* All of the record but its size. */
static value_list build_fields(struct pass_context *ctx, LLVMValueRef call)
{
    const char *format = literal_text(ctx, LLVMGetOperand(call, 0));
    unsigned count = LLVMGetNumArgOperands(call);
    value_list fields = {0};

    if (format)
        count = MIN(count, 1 + printf_argument_count(format));
    if (ctx->options->device->needs_relocations)
        add_field(ctx, &fields, build_pure_call(ctx, "__gen_data_address", ctx->i64, NULL, 0), true);
    for (unsigned i = 0; i < count; i++)
        if (LLVMTypeIsSized(LLVMTypeOf(LLVMGetOperand(call, i))))
            add_field(ctx, &fields, build_printable(ctx, LLVMGetOperand(call, i)), false);
    return fields;
}

static LLVMValueRef build_on_counter(struct pass_context *ctx, const char *atomic, uint32_t operand)
{
    LLVMValueRef arguments[] = {build_pointer(ctx, const_int(ctx->i32, 0), LEGAL_PRINTF),
                                const_int(ctx->i32, operand)};

    return build_atomic(ctx, demangle_base_name(atomic), arguments, ARRAY_SIZE(arguments));
}

static void lower_call(struct pass_context *ctx, LLVMValueRef call)
{
    build_before(ctx, call);

    value_list fields = build_fields(ctx, call);
    uint64_t offset = sizeof(uint32_t), size = offset;

    vec_foreach (field, &fields)
        size += padded_size(ctx, *field);
    if (size > PRINTF_MAX_RECORD_BYTES)
        pass_error_at(ctx, call, "the arguments of a printf take more than %d bytes",
                      PRINTF_MAX_RECORD_BYTES);

    LLVMValueRef start = build_on_counter(ctx, "__gen_atomic_add", size);
    build_on_counter(ctx, "__gen_atomic_umin", PRINTF_CAPACITY); /* So that it never wraps around. */

    LLVMValueRef is_full = build_compare_const(ctx, LLVMIntUGE, start, PRINTF_CAPACITY);
    start = build_select(ctx, is_full, const_int(ctx->i32, PRINTF_OVERFLOW_START), start);
    start = build_op_const(ctx, LLVMAdd, start, PRINTF_HEADER_BYTES);

    struct access record = {build_pointer(ctx, start, LEGAL_PRINTF), 4, false};
    build_store(ctx, const_int(ctx->i32, size), record);
    vec_foreach (field, &fields) {
        build_store(ctx, *field, access_at(ctx, record, offset));
        offset += padded_size(ctx, *field);
    }
    replace_inst(call, build_resize(ctx, is_full, ctx->i32, true));
}

static bool is_printf(LLVMValueRef function)
{
    return strcmp(name_of(function), "printf") == 0;
}

static void mark_kernel(struct pass_context *ctx, void *data __attribute__((unused)))
{
    ctx->kernel->uses_printf = calls_any(ctx, ctx->function, is_printf);
}

void lower_printf(struct pass_context *ctx)
{
    LLVMValueRef function = LLVMGetNamedFunction(ctx->module, "printf");
    value_list calls = calls_of(ctx, function);

    if (!calls.count || !LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function)))
        return;
    for_each_function(ctx, false, mark_kernel, NULL);
    vec_foreach (call, &calls)
        lower_call(ctx, *call);
}

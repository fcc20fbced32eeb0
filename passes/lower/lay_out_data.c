/* Gathers the program-scope variables and literals that kernels can reach into the program's data. */
#include "passes/common/layout.h"
#include "passes/common/pipeline.h"
#include "llvm/shim.h"

struct data {
    struct pass_context *ctx;
    struct map offsets; /* Plus 1. */
    value_list variables;
    uint8_t *bytes;
    VEC(uint32_t) relocations;
};

/* A number that the linker of an ordinary program could compute. */
struct number {
    uint64_t value;
    int data_addresses; /* How many times the address of the data is to be added. */
};

static void reserve(struct data *data, LLVMValueRef constant)
{
    struct pass_context *ctx = data->ctx;

    if (!LLVMIsAGlobalValue(constant)) {
        for (int i = 0; i < LLVMGetNumOperands(constant); i++)
            reserve(data, LLVMGetOperand(constant, i));
    } else if (!LLVMIsAGlobalVariable(constant)) {
        pass_error_at(ctx, constant, "a pointer to function '%s' is not supported", name_of(constant));
    } else if (LLVMIsDeclaration(constant)) {
        pass_error_at(ctx, constant, "undefined variable '%s'", name_of(constant));
    } else if (!map_get(&data->offsets, constant)) {
        uint32_t offset =
            reserve_memory(ctx, &ctx->program->data_size, constant, LLVMGlobalGetValueType(constant), 1);

        map_set_number(ctx, &data->offsets, constant, offset + 1);
        vec_push(&ctx->scratch, &data->variables, constant);
    }
}

static uint32_t offset_of(const struct data *data, LLVMValueRef variable)
{
    return map_get_number(&data->offsets, variable) - 1;
}

static LLVMValueRef place(struct pass_context *ctx, LLVMValueRef variable, void *data)
{
    reserve(data, variable);

    LLVMValueRef pointer = build_pointer(ctx, const_int(ctx->i32, offset_of(data, variable)), LEGAL_DATA);
    return build_cast(ctx, LLVMAddrSpaceCast, pointer, LLVMTypeOf(variable));
}

static void place_all(struct pass_context *ctx, void *data)
{
    replace_variables(ctx, place, data);
}

static struct number evaluate(struct data *data, LLVMValueRef constant)
{
    struct pass_context *ctx = data->ctx;
    LLVMOpcode opcode = LLVMIsAConstantExpr(constant) ? LLVMGetConstOpcode(constant) : 0;

    if (LLVMIsNull(constant))
        return (struct number){0, 0};
    if (LLVMIsAGlobalVariable(constant))
        return (struct number){offset_of(data, constant), 1};
    if (LLVMIsAConstantFP(constant))
        constant = build_as_int(ctx, constant);
    if (LLVMIsAConstantInt(constant) && int_width(LLVMTypeOf(constant)) <= 64)
        return (struct number){LLVMConstIntGetZExtValue(constant), 0};
    if (opcode && LLVMGetNumOperands(constant) == 1)
        return evaluate(data, LLVMGetOperand(constant, 0));
    if (opcode == LLVMGetElementPtr) {
        struct number base = evaluate(data, LLVMGetOperand(constant, 0));
        struct gep_offset offset = {.constant = base.value};

        add_gep_offset(ctx, &offset, constant);
        if (!offset.terms.count)
            return (struct number){offset.constant, base.data_addresses};
    }
    if (opcode == LLVMAdd || opcode == LLVMSub) {
        struct number a = evaluate(data, LLVMGetOperand(constant, 0));
        struct number b = evaluate(data, LLVMGetOperand(constant, 1));
        int sign = opcode == LLVMAdd ? 1 : -1;

        return (struct number){a.value + sign * b.value, a.data_addresses + sign * b.data_addresses};
    }
    refuse(ctx, constant, "this initial value");
    return (struct number){0, 0};
}

static void write_scalar(struct data *data, uint32_t offset, LLVMValueRef constant)
{
    struct pass_context *ctx = data->ctx;
    struct number number = evaluate(data, constant);
    size_t size = MIN(LLVMStoreSizeOfType(ctx->layout, LLVMTypeOf(constant)), sizeof(number.value));

    memcpy(data->bytes + offset, &number.value, size);
    if (number.data_addresses == 1 && size == sizeof(number.value))
        vec_push(ctx->arena, &data->relocations, offset);
    else if (number.data_addresses)
        refuse(ctx, constant, "this initial value");
}

static void write_constant(struct data *data, uint32_t offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);

    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return;
    if (LLVMIsAConstantDataArray(constant)) {
        size_t size;
        const char *bytes = shim_raw_data(constant, &size);

        memcpy(data->bytes + offset, bytes, size);
        return;
    }
    if (LLVMIsAConstantExpr(constant) || !(is_aggregate(type) || is_vector(type))) {
        write_scalar(data, offset, constant);
        return;
    }
    for (uint64_t i = 0; i < member_count(type); i++)
        write_constant(data, offset + member_offset(data->ctx, type, i),
                       LLVMGetAggregateElement(constant, i));
}

static bool is_plain_data(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant) || LLVMIsAConstantExpr(constant))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (!is_plain_data(LLVMGetOperand(constant, i)))
            return false;
    return true;
}

/* They come first, so that Gen IR knows them by their offsets. */
static void reserve_constants(struct data *data)
{
    struct pass_context *ctx = data->ctx;

    for (LLVMValueRef variable = LLVMGetFirstGlobal(ctx->module); variable;
         variable = LLVMGetNextGlobal(variable))
        if (LLVMIsGlobalConstant(variable) && !LLVMIsDeclaration(variable) && LLVMGetFirstUse(variable) &&
            is_plain_data(LLVMGetInitializer(variable)))
            reserve(data, variable);
    ctx->constant_bytes = ctx->program->data_size;
}

static bool holds_pointer(LLVMTypeRef type)
{
    uint64_t members = type_is(type, LLVMStructTypeKind) ? member_count(type) : is_aggregate(type);

    for (uint64_t i = 0; i < members; i++)
        if (holds_pointer(member_type(type, i)))
            return true;
    return type_is(type, LLVMPointerTypeKind);
}

/* Where objects move between launches, i915 keeps only initial pointers right, and only aligned ones. */
static void check_moving_variable(const struct data *data, LLVMValueRef variable, uint32_t first_relocation)
{
    if (!LLVMIsGlobalConstant(variable) && holds_pointer(LLVMGlobalGetValueType(variable)))
        pass_error_at(data->ctx, variable, "on this device, the variable '%s' cannot hold a pointer",
                      name_of(variable));
    for (uint32_t i = first_relocation; i < data->relocations.count; i++)
        if (data->relocations.items[i] % sizeof(uint32_t))
            pass_error_at(data->ctx, variable, "on this device, a pointer in '%s' must be aligned to 4 bytes",
                          name_of(variable));
}

void lay_out_data(struct pass_context *ctx)
{
    struct cruller_program *program = ctx->program;
    struct data data = {.ctx = ctx};

    reserve_constants(&data);
    for_each_function(ctx, true, place_all, &data);
    for (uint32_t i = 0; i < data.variables.count; i++)
        reserve(&data, LLVMGetInitializer(data.variables.items[i]));
    if (ctx->failed)
        return;

    program->data_size = align_up(program->data_size, 4);
    program->data = data.bytes = arena_alloc(ctx->arena, program->data_size);
    vec_foreach (variable, &data.variables) {
        uint32_t first_relocation = data.relocations.count;

        write_constant(&data, offset_of(&data, *variable), LLVMGetInitializer(*variable));
        if (ctx->options->device->needs_relocations)
            check_moving_variable(&data, *variable, first_relocation);
    }
    program->relocations = data.relocations.items;
    program->relocation_count = data.relocations.count;
}

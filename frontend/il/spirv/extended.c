/* The instructions of OpenCL.std, which are built-in functions under much the same names. */
#include <spirv/unified1/OpenCL.std.h>

#include "frontend/il/spirv/reader.h"

#define OPENCL_SET "OpenCL.std"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

READER(read_import)
{
    const char *name = take_string(r);
    bool is_debugging =
        strstr(name, "DebugInfo") || strcmp(name, "SPIRV.debug") == 0 || starts_with(name, "NonSemantic.");

    if (strcmp(name, OPENCL_SET) != 0 && !is_debugging)
        fail(r, "the instruction set %s is not supported", name);
    r->result->name = name;
    return NULL;
}

static struct operand take_operand(struct reader *r, bool is_signed)
{
    const struct entry *entry = take_entry(r);
    struct operand operand = {.value = entry->value, .is_signed = is_signed};

    if (entry->type->op == SpvOpTypePointer)
        operand.pointee = pointee_of(r, entry->type)->llvm;
    require(r, kind_of(operand.pointee ? operand.pointee : entry->type->llvm) & NUMBERS,
            "an operand has the wrong type");
    return operand;
}

static LLVMValueRef build_printf(struct reader *r)
{
    struct pass_context *ctx = r->ctx;
    LLVMTypeRef format = LLVMPointerTypeInContext(ctx->llvm, SPACE_CONSTANT);
    LLVMTypeRef type = LLVMFunctionType(ctx->i32, &format, 1, true);
    LLVMValueRef function = LLVMGetNamedFunction(ctx->module, "printf");
    value_list arguments = {0};

    vec_push(r->arena, &arguments, take_value_of(r, format));
    while (has_more(r))
        vec_push(r->arena, &arguments, take_value(r));
    return LLVMBuildCall2(r->builder, type,
                          function ? function : LLVMAddFunction(ctx->module, "printf", type), arguments.items,
                          arguments.count, "");
}

/* In "vstorea_halfn_r", the n stands for the length and the r for the rounding mode. */
static LLVMValueRef build_vector_access(struct reader *r, const char *pattern)
{
    bool loads = starts_with(pattern, "vload");
    struct operand operands[3], *operand = operands;

    if (!loads)
        *operand++ = (struct operand)UNSIGNED(take_kind(r, NUMBERS));
    *operand++ = (struct operand)UNSIGNED(take_integer(r, r->ctx->i64));
    *operand = take_operand(r, false);
    operand->points = loads ? POINTS_CONST : POINTS_PLAIN;

    bool rounds = strstr(pattern, "_r");
    int stem = (int)strlen(pattern) - (rounds ? 2 : 0);
    bool has_length = pattern[stem - 1] == 'n';
    unsigned length = lane_count(loads ? result_type(r, NUMBERS) : LLVMTypeOf(operands[0].value));
    if (loads && has_length)
        require(r, take_word(r) == length, "the result differs in length");

    /* A single half is aligned in any case. */
    const char *name = length > 1 ? arena_printf(r->arena, "%.*s%u", stem - has_length, pattern, length)
                       : loads    ? "vload_half"
                                  : "vstore_half";
    name = arena_printf(r->arena, "%s%s", name, rounds ? rounding_suffix(r, take_word(r)) : "");
    return build_builtin(r->ctx, name, loads ? r->type->llvm : LLVMVoidTypeInContext(r->ctx->llvm), operands,
                         operand + 1 - operands);
}

static const char *function_name(const struct spirv_name *instruction)
{
    switch (instruction->number) {
    case OpenCLstd_FClamp:
        return "clamp";
    case OpenCLstd_FMax_common:
        return "max";
    case OpenCLstd_FMin_common:
        return "min";
    default:
        return instruction->name + (instruction->name[1] == '_' ? 2 : 0);
    }
}

/* The prefix s_ or u_ tells where it matters. Beside floats, an integer is an exponent or the like. */
static bool is_signed_operand(const struct spirv_name *instruction, unsigned index)
{
    switch (instruction->number) {
    case OpenCLstd_S_Upsample:
        return index == 0;
    case OpenCLstd_Nan:
    case OpenCLstd_Shuffle:
    case OpenCLstd_Shuffle2:
        return false;
    default:
        return !starts_with(instruction->name, "u_");
    }
}

static LLVMValueRef build_function(struct reader *r, const struct spirv_name *instruction)
{
    struct operand operands[MAX_CALL_ARGUMENTS];
    bool is_pure = true;

    for (unsigned i = 0; i < instruction->operand_count; i++) {
        operands[i] = take_operand(r, is_signed_operand(instruction, i));
        is_pure &= !operands[i].pointee;
    }

    const char *name = function_name(instruction);
    LLVMTypeRef type = result_type(r, NUMBERS);
    if (is_pure)
        return build_pure_builtin(r->ctx, name, type, operands, instruction->operand_count);
    return build_builtin(r->ctx, name, type, operands, instruction->operand_count);
}

READER(read_extended)
{
    const struct entry *set = take_id(r);
    uint32_t number = take_word(r);
    const struct spirv_name *instruction = find_name(spirv_extended_instructions, number);

    require(r, set->op == SpvOpExtInstImport, "the first operand is not an instruction set");
    if (strcmp(set->name, OPENCL_SET) != 0 || number == OpenCLstd_Prefetch)
        return ignore(r, rule);
    require(r, r->is_in_block, "the instruction must be inside a block");
    if (!instruction)
        fail_unsupported(r, OPENCL_SET " instruction", spirv_extended_instructions, number);
    if (number == OpenCLstd_Printf)
        return build_printf(r);
    if (starts_with(instruction->name, "vload") || starts_with(instruction->name, "vstore"))
        return build_vector_access(r, instruction->name);
    return build_function(r, instruction);
}

const struct rule extended_rules[] = {
    RULE(ExtInstImport, IN_MODULE | HAS_ID, read_import),
    RULE(ExtInst, ANYWHERE | HAS_TYPE, read_extended),
    {0},
};

#include "passes/common/provenance.h"

#include "program/binding_table.h"

bool is_offset_pointer(LLVMValueRef value)
{
    return opcode_of(value) == LLVMIntToPtr && int_width(LLVMTypeOf(LLVMGetOperand(value, 0))) == 32 &&
           space_of(value) != SPACE_CONSTANT && has_offset(space_of(value));
}

bool takes_first_lane(LLVMValueRef inst)
{
    return opcode_of(inst) == LLVMCall && is_pointer(inst) && is_gen_intrinsic(callee_of(inst), "first_lane");
}

bool derives_pointer(LLVMValueRef inst)
{
    LLVMOpcode opcode = opcode_of(inst);

    return opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
           opcode == LLVMSelect || opcode == LLVMFreeze || takes_first_lane(inst);
}

static uintptr_t pack(struct provenance provenance)
{
    return (provenance.space + 1) << 1 | provenance.may_be_null;
}

/* What is known is narrowed to what the pointer's type allows. */
static unsigned within_type(LLVMValueRef pointer, unsigned space)
{
    switch (space_of(pointer)) {
    case SPACE_GENERIC:
        return space;
    case SPACE_GLOBAL:
    case SPACE_CONSTANT:
        return is_global_space(space) || space == PROVENANCE_NONE ? space : LEGAL_GLOBAL;
    default:
        return space_of(pointer);
    }
}

struct provenance provenance_of(const struct map *found, LLVMValueRef pointer)
{
    uintptr_t packed = map_get_number(found, pointer);

    if (packed)
        return (struct provenance){(packed >> 1) - 1, packed & 1};
    return (struct provenance){within_type(pointer, PROVENANCE_NONE), LLVMIsConstant(pointer)};
}

static unsigned join(unsigned a, unsigned b)
{
    if (a == b || b == PROVENANCE_NONE)
        return a;
    if (a == PROVENANCE_NONE)
        return b;
    return is_global_space(a) && is_global_space(b) ? LEGAL_GLOBAL : PROVENANCE_ANY;
}

static struct provenance compute(const struct map *found, LLVMValueRef inst)
{
    struct provenance result = {PROVENANCE_NONE, false};

    /* An offset from null is an address. */
    if (!derives_pointer(inst) ||
        (opcode_of(inst) == LLVMGetElementPtr && LLVMIsNull(LLVMGetOperand(inst, 0))))
        return (struct provenance){within_type(inst, PROVENANCE_ANY), !is_offset_pointer(inst)};

    for (unsigned i = 0, count = value_operand_count(inst); i < count; i++) {
        if (is_pointer(LLVMGetOperand(inst, i))) {
            struct provenance source = provenance_of(found, LLVMGetOperand(inst, i));

            result.space = join(result.space, source.space);
            result.may_be_null |= source.may_be_null;
        }
    }
    result.space = within_type(inst, result.space);
    return result;
}

struct map find_provenance(struct pass_context *ctx, const value_list *instructions_in_order)
{
    struct map found = {0};
    value_list pointers = {0};
    unsigned with_surfaces = ctx->kernel ? program_args_with_surfaces(ctx->kernel) : 0;

    for (unsigned i = 0; i < LLVMCountParams(ctx->function); i++) {
        LLVMValueRef parameter = LLVMGetParam(ctx->function, i);
        unsigned space = i < with_surfaces ? LEGAL_ARG + i : LEGAL_GLOBAL;

        if (is_pointer(parameter))
            map_set_number(ctx, &found, parameter,
                           pack((struct provenance){within_type(parameter, space), false}));
    }
    vec_foreach (inst, instructions_in_order)
        if (is_pointer(*inst))
            vec_push(&ctx->scratch, &pointers, *inst);

    for (bool changed = true; changed;) {
        changed = false;
        vec_foreach (pointer, &pointers) {
            uintptr_t packed = pack(compute(&found, *pointer));

            changed |= packed != map_get_number(&found, *pointer);
            map_set_number(ctx, &found, *pointer, packed);
        }
    }
    return found;
}

/* Turns pointers into integers. A pointer into known memory is reached by a 32-bit offset, any other by its
 * 64-bit address. Each of the two forms is computed only if something needs it.
 *
 * An argument may point into the middle of an allocation, and an offset cannot be negative. So its surface
 * starts earlier, and its own offset is that distance, the bias, which the driver gives at the launch.
 * Arguments share one bias where they can, so that a[i] and b[i] still share one offset. */
#include "hw/pointer_tags.h"
#include "passes/common/pipeline.h"
#include "passes/common/provenance.h"
#include "llvm/build.h"

enum form { OFFSET, ADDRESS, FORM_COUNT };

struct forms {
    bool needed[FORM_COUNT];
    LLVMValueRef value[FORM_COUNT];
};

struct need {
    LLVMValueRef pointer;
    enum form form;
};

struct removal {
    struct pass_context *ctx;
    struct map provenance, forms;
    VEC(struct need) pending;
};

static LLVMTypeRef form_type(const struct pass_context *ctx, enum form form)
{
    return form == OFFSET ? ctx->i32 : ctx->i64;
}

static unsigned memory_of(const struct removal *removal, LLVMValueRef pointer)
{
    unsigned space = provenance_of(&removal->provenance, pointer).space;

    return has_offset(space) ? space : LEGAL_GLOBAL;
}

/* Only the messages with 64-bit addresses have 64-bit atomics. */
static unsigned memory_accessed_by(const struct removal *removal, LLVMValueRef access)
{
    unsigned space = memory_of(removal, LLVMGetOperand(access, address_operand(access)));
    bool is_wide_atomic = opcode_of(access) == LLVMCall && int_width(LLVMTypeOf(access)) == 64;

    return is_wide_atomic && is_global_space(space) ? LEGAL_GLOBAL : space;
}

/* Only buffers are large enough for a signed comparison of offsets to go wrong. */
static bool can_compare_offsets(const struct removal *removal, LLVMValueRef compare)
{
    struct provenance a = provenance_of(&removal->provenance, LLVMGetOperand(compare, 0));
    struct provenance b = provenance_of(&removal->provenance, LLVMGetOperand(compare, 1));

    return a.space == b.space && has_offset(a.space) && !a.may_be_null && !b.may_be_null &&
           (a.space < LEGAL_ARG || LLVMGetICmpPredicate(compare) <= LLVMIntNE);
}

/* The form that `inst` wants of its pointer operands; FORM_COUNT if it does not consume any. */
static enum form form_wanted(const struct removal *removal, LLVMValueRef inst)
{
    if (address_operand(inst) >= 0)
        return memory_accessed_by(removal, inst) == LEGAL_GLOBAL ? ADDRESS : OFFSET;
    if (opcode_of(inst) == LLVMICmp && is_pointer(LLVMGetOperand(inst, 0)))
        return can_compare_offsets(removal, inst) ? OFFSET : ADDRESS;
    return opcode_of(inst) == LLVMPtrToInt ? ADDRESS : FORM_COUNT;
}

static void need(struct removal *removal, LLVMValueRef pointer, enum form form)
{
    struct arena *scratch = &removal->ctx->scratch;
    struct forms *forms = map_get(&removal->forms, pointer);

    if (!forms) {
        forms = arena_new(scratch, struct forms);
        map_set(scratch, &removal->forms, pointer, forms);
    }
    if (!forms->needed[form])
        vec_push(scratch, &removal->pending, {pointer, form});
    forms->needed[form] = true;
}

static void need_operands(struct removal *removal, LLVMValueRef inst, enum form form)
{
    for (int i = 0, count = LLVMGetNumOperands(inst); i < count; i++)
        if (is_pointer(LLVMGetOperand(inst, i)) && !LLVMIsConstant(LLVMGetOperand(inst, i)))
            need(removal, LLVMGetOperand(inst, i), form);
}

static void find_needs(struct removal *removal, const value_list *instructions)
{
    vec_foreach (inst, instructions) {
        enum form form = form_wanted(removal, *inst);

        if (form != FORM_COUNT)
            need_operands(removal, *inst, form);
    }
    while (removal->pending.count) {
        struct need next = vec_pop(&removal->pending);

        if (derives_pointer(next.pointer))
            need_operands(removal, next.pointer, next.form);
    }
}

static LLVMValueRef operand_form(struct removal *removal, LLVMValueRef inst, unsigned index, enum form form)
{
    LLVMValueRef pointer = LLVMGetOperand(inst, index);

    if (!LLVMIsConstant(pointer))
        return ((struct forms *)map_get(&removal->forms, pointer))->value[form];
    if (LLVMIsAFunction(pointer))
        pass_error(removal->ctx, "a pointer to function '%s' is not supported", name_of(pointer));
    else if (!LLVMIsNull(pointer) && !LLVMIsUndef(pointer))
        refuse(removal->ctx, pointer, "this pointer");
    return LLVMConstNull(form_type(removal->ctx, form));
}

static LLVMValueRef build_address_of_offset(struct pass_context *ctx, LLVMValueRef offset, unsigned space)
{
    LLVMValueRef base = space == LEGAL_DATA ? build_pure_call(ctx, "__gen_data_address", ctx->i64, NULL, 0)
                                            : const_int(ctx->i64, space == LEGAL_LOCAL ? LOCAL_POINTER_TAG
                                                                                       : PRIVATE_POINTER_TAG);

    return build_op(ctx, LLVMAdd, build_resize(ctx, offset, ctx->i64, false), base);
}

static bool is_dword_aligned(const struct pass_context *ctx, unsigned arg)
{
    LLVMAttributeRef alignment = get_attribute(ctx->function, arg + 1, "align");

    return alignment && LLVMGetEnumAttributeValue(alignment) >= sizeof(uint32_t);
}

/* Surfaces start at a dword, so only aligned pointers can share. A shared bias makes each surface longer, for
 * which the sampler's view of constant memory has less room than a raw one. */
static unsigned first_with_same_bias(const struct pass_context *ctx, unsigned arg)
{
    const struct cruller_arg *args = ctx->kernel->args;

    if (!is_dword_aligned(ctx, arg) || !ctx->options->device->has_4gib_surfaces)
        return arg;
    for (unsigned other = 0; other < arg; other++)
        if (args[other].bias_group && args[other].kind == args[arg].kind && is_dword_aligned(ctx, other))
            return other;
    return arg;
}

static LLVMValueRef build_bias(struct pass_context *ctx, unsigned index)
{
    struct cruller_arg *arg = &ctx->kernel->args[index];

    if (arg->kind != CRULLER_ARG_GLOBAL && arg->kind != CRULLER_ARG_CONSTANT)
        return const_int(ctx->i32, 0);

    unsigned first = first_with_same_bias(ctx, index);
    unsigned low_zeros = is_dword_aligned(ctx, index) ? log2_floor(sizeof(uint32_t)) : 0;
    LLVMValueRef arguments[] = {const_int(ctx->i32, first), const_int(ctx->i32, low_zeros)};

    arg->bias_group = first + 1;
    return build_pure_call(ctx, "__gen_bias", ctx->i32, arguments, ARRAY_SIZE(arguments));
}

static LLVMValueRef build_parameter_form(struct pass_context *ctx, unsigned index, enum form form)
{
    LLVMValueRef parameter = LLVMGetParam(ctx->function, index);

    if (space_of(parameter) != SPACE_LOCAL)
        return form == OFFSET ? build_bias(ctx, index) : build_as_int(ctx, parameter);

    LLVMValueRef offset = build_cast(ctx, LLVMPtrToInt, parameter, ctx->i32);
    return form == OFFSET ? offset : build_address_of_offset(ctx, offset, LEGAL_LOCAL);
}

/* The constant part is added last, where neighbouring accesses differ in nothing else. */
static LLVMValueRef build_gep_form(struct pass_context *ctx, LLVMValueRef gep, LLVMValueRef base)
{
    struct gep_offset offset = {0};

    add_gep_offset(ctx, &offset, gep);
    vec_foreach (term, &offset.terms) {
        LLVMValueRef index = build_resize(ctx, term->index, LLVMTypeOf(base), true);

        base = build_op(ctx, LLVMAdd, base, build_op_const(ctx, LLVMMul, index, term->stride));
    }
    return build_op_const(ctx, LLVMAdd, base, offset.constant);
}

static LLVMValueRef build_first_lane(struct pass_context *ctx, LLVMValueRef value)
{
    const char *name = LLVMTypeOf(value) == ctx->i32 ? "__gen_first_lane.i32" : "__gen_first_lane.i64";

    return build_pure_call(ctx, name, LLVMTypeOf(value), &value, 1);
}

/* The offset of a private or local pointer is the low half of its address, wherever that came from. */
static LLVMValueRef build_form(struct removal *removal, LLVMValueRef pointer, enum form form)
{
    struct pass_context *ctx = removal->ctx;

    switch (opcode_of(pointer)) {
    case LLVMGetElementPtr:
        return build_gep_form(ctx, pointer, operand_form(removal, pointer, 0, form));
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return operand_form(removal, pointer, 0, form);
    case LLVMPHI:
        return LLVMBuildPhi(ctx->builder, form_type(ctx, form), "");
    case LLVMSelect:
        return build_select(ctx, LLVMGetOperand(pointer, 0), operand_form(removal, pointer, 1, form),
                            operand_form(removal, pointer, 2, form));
    case LLVMIntToPtr:
        if (form == ADDRESS && is_offset_pointer(pointer))
            return build_address_of_offset(ctx, LLVMGetOperand(pointer, 0), space_of(pointer));
        return build_resize(ctx, LLVMGetOperand(pointer, 0), form_type(ctx, form), false);
    default:
        if (takes_first_lane(pointer))
            return build_first_lane(ctx, operand_form(removal, pointer, 0, form));
        refuse(ctx, pointer, "this source of a pointer");
        return LLVMGetPoison(form_type(ctx, form));
    }
}

static void build_forms(struct removal *removal, LLVMValueRef pointer)
{
    struct forms *forms = map_get(&removal->forms, pointer);

    for (enum form form = OFFSET; forms && form < FORM_COUNT; form++)
        if (forms->needed[form])
            forms->value[form] = build_form(removal, pointer, form);
}

static void build_parameter_forms(struct removal *removal, unsigned index)
{
    struct forms *forms = map_get(&removal->forms, LLVMGetParam(removal->ctx->function, index));

    for (enum form form = OFFSET; forms && form < FORM_COUNT; form++)
        if (forms->needed[form])
            forms->value[form] = build_parameter_form(removal->ctx, index, form);
}

static void rewrite_consumer(struct removal *removal, LLVMValueRef inst, enum form form)
{
    struct pass_context *ctx = removal->ctx;
    int address = address_operand(inst);
    LLVMValueRef value = operand_form(removal, inst, MAX(address, 0), form);

    if (address >= 0) {
        set_address(ctx, inst, build_pointer(ctx, value, memory_accessed_by(removal, inst)));
    } else if (opcode_of(inst) == LLVMPtrToInt) {
        replace_inst(inst, build_resize(ctx, value, LLVMTypeOf(inst), false));
    } else {
        LLVMIntPredicate predicate = LLVMGetICmpPredicate(inst);

        /* A loop may step to just before the start of an array. */
        if (form == OFFSET && predicate >= LLVMIntUGT && predicate <= LLVMIntULE)
            predicate += LLVMIntSGT - LLVMIntUGT;
        replace_inst(inst, build_compare(ctx, predicate, value, operand_form(removal, inst, 1, form)));
    }
}

static void fill_phis(struct removal *removal, LLVMValueRef phi)
{
    struct forms *forms = map_get(&removal->forms, phi);

    for (enum form form = OFFSET; forms && form < FORM_COUNT; form++)
        for (unsigned i = 0; forms->needed[form] && i < LLVMCountIncoming(phi); i++)
            LLVMAddIncoming(forms->value[form], &(LLVMValueRef){operand_form(removal, phi, i, form)},
                            &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, i)}, 1);
}

/* The old pointers are left for remove_dead_code. */
void remove_geps(struct pass_context *ctx)
{
    value_list instructions = instructions_in_order(ctx), phis = {0};
    struct removal removal = {.ctx = ctx, .provenance = find_provenance(ctx, &instructions)};

    find_needs(&removal, &instructions);
    build_at_entry(ctx);
    for (unsigned i = 0; i < LLVMCountParams(ctx->function); i++)
        build_parameter_forms(&removal, i);

    vec_foreach (inst, &instructions) {
        enum form wanted = form_wanted(&removal, *inst);

        if (wanted != FORM_COUNT) {
            build_before(ctx, *inst);
            rewrite_consumer(&removal, *inst, wanted);
        } else if (is_pointer(*inst)) {
            build_before(ctx, *inst);
            build_forms(&removal, *inst);
            if (opcode_of(*inst) == LLVMPHI)
                vec_push(&ctx->scratch, &phis, *inst);
        }
    }
    vec_foreach (phi, &phis)
        fill_phis(&removal, *phi);
}

/* From the demangled names of intrinsics to Gen IR. One that is not in the table, and is __gen_ with the name
 * of an integer or float operation, is that operation. */
#include "ir/build/integer.h"
#include "ir/llvm/translator.h"
#include "llvm/demangle.h"

enum { SIGNED = 1 << 8, DEFAULT_SUB_GROUP_WIDTH = 16 };

typedef struct ir_inst *handler(struct translator *t, LLVMValueRef call, unsigned detail);

static struct ir_inst *nothing(struct translator *t, LLVMValueRef call, unsigned detail)
{
    (void)t, (void)call, (void)detail;
    return NULL;
}

static struct ir_inst *field(struct translator *t, LLVMValueRef call, unsigned kind)
{
    unsigned axis = LLVMGetNumArgOperands(call) ? translate_literal(t, call, 0) : 0;
    const uint32_t *required = t->unit->kernel->required_group_size;

    if (kind == CRULLER_FIELD_ENQUEUED_LOCAL_SIZE && required[0] && axis < 3)
        return ir_dword(&t->b, required[axis]);
    return ir_payload(&t->b, translate_type(LLVMTypeOf(call)), kind, axis, 0);
}

static struct ir_inst *field_of_arg(struct translator *t, LLVMValueRef call, unsigned kind)
{
    return ir_payload(&t->b, IR_B32, kind, translate_parameter(t, LLVMGetOperand(call, 0)), 0);
}

static struct ir_inst *bytes_of_arg(struct translator *t, LLVMValueRef call, unsigned kind)
{
    unsigned arg = translate_literal(t, call, 0), offset = translate_literal(t, call, 1);
    struct ir_inst *dwords = ir_payload(&t->b, translate_type(LLVMTypeOf(call)), kind, arg, offset & ~3U);

    return ir_binary_imm(&t->b, IR_SHR, dwords, offset % 4 * 8);
}

static struct ir_inst *bias_of_arg(struct translator *t, LLVMValueRef call, unsigned kind)
{
    return ir_payload(&t->b, IR_B32, kind, translate_literal(t, call, 0), translate_literal(t, call, 1));
}

static struct ir_inst *work_item_id(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst model = {.op = op, .type = op == IR_GROUP_ID ? IR_B32 : IR_B16};

    model.axis = translate_literal(t, call, 0) % 3;
    if (op != IR_GROUP_ID)
        model.limit = MIN(t->unit->kernel->required_group_size[model.axis], UINT16_MAX);
    if (model.limit == 1)
        return ir_dword(&t->b, 0);
    return ir_extend(&t->b, false, ir_bits(model.type), IR_B32, ir_leaf(t->b.function, &model));
}

static struct ir_inst *synchronise(struct translator *t, LLVMValueRef call, unsigned op)
{
    const struct ir_inst *flags = op == IR_FENCE ? translate_operand(t, call, 0) : NULL;
    struct ir_inst model = {.op = op, .type = op == IR_TIMESTAMP ? IR_B32 : IR_VOID};

    if (flags)
        model.memory = (flags->op == IR_CONST ? flags->value : UINT16_MAX) &
                       (IR_MEMORY_LOCAL | IR_MEMORY_GLOBAL | IR_MEMORY_IMAGE);
    return ir_build(&t->b, &model);
}

/* Once a kernel can see its width, that must not be chosen by how it compiles. Programs written for Intel's
 * driver, such as OpenCV, take required rows of 8 for sub-groups. */
static struct ir_inst *across_lanes(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_builder *b = &t->b;

    if (!t->unit->width)
        t->unit->width = t->unit->kernel->required_group_size[0] == 8 ? 8 : DEFAULT_SUB_GROUP_WIDTH;
    switch (op) {
    case IR_LANE:
        return ir_extend(b, false, 16, IR_B32,
                         ir_leaf(b->function, &(struct ir_inst){.op = op, .type = IR_B16}));
    case IR_BALLOT:
        return ir_unary(b, op,
                        ir_unary(b, IR_NOT, ir_binary_imm(b, IR_EQ, translate_operand(t, call, 0), 0)));
    case IR_SHUFFLE: {
        struct ir_inst *lane = ir_binary_imm(b, IR_AND, translate_operand(t, call, 1), t->unit->width - 1);

        return ir_binary(b, op, translate_operand(t, call, 0), lane);
    }
    case IR_FIRST_LANE:
        return ir_unary(b, op, translate_operand(t, call, 0));
    case IR_BLOCK_READ:
    case IR_BLOCK_WRITE:
        return translate_block_access(t, call, op);
    default:
        return ir_dword(b, t->unit->width);
    }
}

static struct ir_inst *combine_lanes(struct translator *t, LLVMValueRef call, enum ir_op op,
                                     enum ir_op combiner)
{
    struct ir_inst *value = translate_operand(t, call, 0);

    across_lanes(t, call, IR_CONST); /* Which settles the width. */
    return ir_build(
        &t->b,
        &(struct ir_inst){.op = op, .type = IR_B32, .combiner = combiner, .src = &value, .src_count = 1});
}

static struct ir_inst *reduction(struct translator *t, LLVMValueRef call, unsigned combiner)
{
    return combine_lanes(t, call, IR_REDUCE, combiner);
}

static struct ir_inst *scan(struct translator *t, LLVMValueRef call, unsigned combiner)
{
    return combine_lanes(t, call, IR_SCAN, combiner);
}

static struct ir_inst *real(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst *sources[3], model = {.op = op, .flags = t->b.flags, .src = sources};
    bool floats_only = ir_ops[op].classes & IR_NO_HALVES;

    for (; model.src_count < LLVMGetNumArgOperands(call); model.src_count++) {
        struct ir_inst *x = translate_operand(t, call, model.src_count);

        sources[model.src_count] = floats_only ? translate_widened(t, x) : x;
        model.type = sources[model.src_count]->type;
    }
    return translate_narrowed(t, ir_build(&t->b, &model), translate_type(LLVMTypeOf(call)));
}

static struct ir_inst *multiply_add(struct translator *t, LLVMValueRef call, unsigned op)
{
    t->b.flags |= IR_CONTRACT;
    return real(t, call, op);
}

static struct ir_inst *integer(struct translator *t, LLVMValueRef call, unsigned detail)
{
    enum ir_op op = detail & ~SIGNED;
    struct ir_inst *x = translate_extended(t, call, 0, detail & SIGNED);

    return op == IR_ABS ? ir_unary(&t->b, op, x)
                        : ir_binary(&t->b, op, x, translate_extended(t, call, 1, detail & SIGNED));
}

static struct ir_inst *clamp_to_bits(struct ir_builder *b, struct ir_inst *x, unsigned bits, bool is_signed)
{
    uint64_t top = low_mask(bits - is_signed);

    return ir_binary_imm(b, IR_SMIN, ir_binary_imm(b, IR_SMAX, x, is_signed ? ~top : 0), top);
}

static struct ir_inst *saturating(struct translator *t, LLVMValueRef call, unsigned detail)
{
    bool is_signed = detail & SIGNED;
    enum ir_op op = detail & ~SIGNED;
    struct ir_inst *x = translate_extended(t, call, 0, is_signed),
                   *y = translate_extended(t, call, 1, is_signed);

    if (integer_bits(call) < 32)
        return clamp_to_bits(&t->b, ir_binary(&t->b, op, x, y), integer_bits(call), is_signed);
    if (op == IR_ADD)
        return ir_add_saturated(&t->b, is_signed, x, y);
    return ir_sub_saturated(&t->b, is_signed, x, y);
}

static struct ir_inst *high_product(struct translator *t, LLVMValueRef call, unsigned is_signed)
{
    struct ir_inst *x = translate_extended(t, call, 0, is_signed),
                   *y = translate_extended(t, call, 1, is_signed);

    if (integer_bits(call) < 32)
        return ir_binary_imm(&t->b, IR_SHR, ir_binary(&t->b, IR_MUL, x, y), integer_bits(call));
    return ir_mul_high(&t->b, is_signed, x, y);
}

static struct ir_inst *count_bits(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_builder *b = &t->b;
    struct ir_inst *x = translate_extended(t, call, 0, false), *count;
    unsigned bits = integer_bits(call);

    if (op == IR_POPCOUNT)
        count = ir_count_ones(b, x);
    else if (op == IR_CLZ)
        count = ir_binary_imm(b, IR_SUB, ir_leading_zeros(b, x), ir_bits(x->type) - bits);
    else
        count = ir_binary_imm(b, IR_UMIN, ir_trailing_zeros(b, x), bits);
    return ir_extend(b, false, 32, x->type, count);
}

static struct ir_inst *to_integer(struct translator *t, LLVMValueRef call, unsigned is_signed)
{
    unsigned bits = integer_bits(call);
    struct ir_inst *x = translate_widened(t, translate_operand(t, call, 0));

    x = ir_convert(&t->b, is_signed ? IR_F2S : IR_F2U, translate_type(LLVMTypeOf(call)), x);
    if (bits >= 32)
        return x;
    return is_signed ? clamp_to_bits(&t->b, x, bits, true) : ir_binary_imm(&t->b, IR_UMIN, x, low_mask(bits));
}

static struct ir_inst *load_texel(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst *texel = translate_image_access(t, call, op);

    texel->flags &= ~IR_INVARIANT;
    return texel;
}

/* Its operands must have the sizes of the signature. */
static struct ir_inst *as_it_is(struct translator *t, LLVMValueRef call, unsigned op)
{
    struct ir_inst *sources[3];
    struct ir_inst model = {
        .op = op, .type = translate_type(LLVMTypeOf(call)), .flags = t->b.flags, .src = sources};

    for (; model.src_count < LLVMGetNumArgOperands(call) && model.src_count < ARRAY_SIZE(sources);
         model.src_count++)
        sources[model.src_count] = translate_operand(t, call, model.src_count);
    if (ir_check_types(&model))
        return translate_refuse(t, "an intrinsic with operands of the wrong types", model.type);
    return ir_build(&t->b, &model);
}

static const struct intrinsic {
    const char *name;
    handler *translate;
    unsigned detail;
} intrinsics[] = {
    {"__gen_work_dim", field, CRULLER_FIELD_WORK_DIM},
    {"__gen_global_offset", field, CRULLER_FIELD_GLOBAL_OFFSET},
    {"__gen_global_size", field, CRULLER_FIELD_GLOBAL_SIZE},
    {"__gen_local_size", field, CRULLER_FIELD_LOCAL_SIZE},
    {"__gen_enqueued_local_size", field, CRULLER_FIELD_ENQUEUED_LOCAL_SIZE},
    {"__gen_group_count", field, CRULLER_FIELD_GROUP_COUNT},
    {"__gen_launch_dword", field, CRULLER_FIELD_LAUNCH},
    {"__gen_data_address", field, CRULLER_FIELD_DATA_ADDRESS},
    {"__gen_local_id", work_item_id, IR_LOCAL_ID},
    {"__gen_first_local_id", work_item_id, IR_FIRST_ID},
    {"__gen_group_id", work_item_id, IR_GROUP_ID},
    {"__gen_arg", bytes_of_arg, CRULLER_FIELD_VALUE},
    {"__gen_bias", bias_of_arg, CRULLER_FIELD_BIAS},
    {"__gen_variable", as_it_is, IR_VARIABLE},
    {"__gen_fence", synchronise, IR_FENCE},
    {"__gen_barrier", synchronise, IR_BARRIER},
    {"__gen_timestamp", synchronise, IR_TIMESTAMP},
    {"__gen_sub_group_width", across_lanes, IR_CONST},
    {"__gen_lane", across_lanes, IR_LANE},
    {"__gen_ballot", across_lanes, IR_BALLOT},
    {"__gen_shuffle", across_lanes, IR_SHUFFLE},
    {"__gen_first_lane", across_lanes, IR_FIRST_LANE},
#define COMBINER(name, op)                  \
    {"__gen_reduce_" #name, reduction, op}, \
    {                                       \
        "__gen_scan_" #name, scan, op       \
    }
    COMBINER(add, IR_ADD),
    COMBINER(and, IR_AND),
    COMBINER(or, IR_OR),
    COMBINER(xor, IR_XOR),
    COMBINER(umin, IR_UMIN),
    COMBINER(umax, IR_UMAX),
    COMBINER(smin, IR_SMIN),
    COMBINER(smax, IR_SMAX),
    COMBINER(fadd, IR_FADD),
    COMBINER(fmul, IR_FMUL),
    COMBINER(fmin, IR_FMIN),
    COMBINER(fmax, IR_FMAX),

    {"__gen_media_read", across_lanes, IR_BLOCK_READ},
    {"__gen_media_write", across_lanes, IR_BLOCK_WRITE},

    {"__gen_min", real, IR_FMIN},
    {"__gen_max", real, IR_FMAX},
    {"llvm.fabs", real, IR_FABS},
    {"llvm.minnum", real, IR_FMIN},
    {"llvm.maxnum", real, IR_FMAX},
    {"llvm.fma", real, IR_FMA},
    {"llvm.fmuladd", multiply_add, IR_FMA},
    {"__gen_to_i8", to_integer, true},
    {"__gen_to_i16", to_integer, true},
    {"__gen_to_i32", to_integer, true},
    {"__gen_to_i64", to_integer, true},
    {"__gen_to_u8", to_integer, false},
    {"__gen_to_u16", to_integer, false},
    {"__gen_to_u32", to_integer, false},
    {"__gen_to_u64", to_integer, false},

    {"llvm.smin", integer, IR_SMIN | SIGNED},
    {"llvm.smax", integer, IR_SMAX | SIGNED},
    {"llvm.umin", integer, IR_UMIN},
    {"llvm.umax", integer, IR_UMAX},
    {"llvm.abs", integer, IR_ABS | SIGNED},
    {"__gen_sadd_sat", saturating, IR_ADD | SIGNED},
    {"llvm.sadd.sat", saturating, IR_ADD | SIGNED},
    {"__gen_uadd_sat", saturating, IR_ADD},
    {"llvm.uadd.sat", saturating, IR_ADD},
    {"__gen_ssub_sat", saturating, IR_SUB | SIGNED},
    {"llvm.ssub.sat", saturating, IR_SUB | SIGNED},
    {"__gen_usub_sat", saturating, IR_SUB},
    {"llvm.usub.sat", saturating, IR_SUB},
    {"__gen_smul_hi", high_product, true},
    {"__gen_umul_hi", high_product, false},
    {"__gen_clz", count_bits, IR_CLZ},
    {"llvm.ctlz", count_bits, IR_CLZ},
    {"__gen_ctz", count_bits, IR_LOWEST_BIT},
    {"llvm.cttz", count_bits, IR_LOWEST_BIT},
    {"__gen_popcount", count_bits, IR_POPCOUNT},
    {"llvm.ctpop", count_bits, IR_POPCOUNT},

    {"__gen_atomic_add", translate_atomic, IR_ATOMIC_ADD},
    {"__gen_atomic_sub", translate_atomic, IR_ATOMIC_SUB},
    {"__gen_atomic_and", translate_atomic, IR_ATOMIC_AND},
    {"__gen_atomic_or", translate_atomic, IR_ATOMIC_OR},
    {"__gen_atomic_xor", translate_atomic, IR_ATOMIC_XOR},
    {"__gen_atomic_smin", translate_atomic, IR_ATOMIC_SMIN},
    {"__gen_atomic_smax", translate_atomic, IR_ATOMIC_SMAX},
    {"__gen_atomic_umin", translate_atomic, IR_ATOMIC_UMIN},
    {"__gen_atomic_umax", translate_atomic, IR_ATOMIC_UMAX},
    {"__gen_atomic_exchange", translate_atomic, IR_ATOMIC_EXCHANGE},
    {"__gen_atomic_compare_exchange", translate_atomic, IR_ATOMIC_COMPARE_EXCHANGE},

    {"__gen_sampler_literal", nothing, 0}, /* Its users read it. */
    {"__gen_sampler_bits", field_of_arg, CRULLER_FIELD_SAMPLER_BITS},
    {"__gen_image_width", field_of_arg, CRULLER_FIELD_IMAGE_WIDTH},
    {"__gen_image_height", field_of_arg, CRULLER_FIELD_IMAGE_HEIGHT},
    {"__gen_image_depth", field_of_arg, CRULLER_FIELD_IMAGE_DEPTH},
    {"__gen_image_array_size", field_of_arg, CRULLER_FIELD_IMAGE_ARRAY_SIZE},
    {"__gen_image_channel_type", field_of_arg, CRULLER_FIELD_IMAGE_CHANNEL_TYPE},
    {"__gen_image_channel_order", field_of_arg, CRULLER_FIELD_IMAGE_CHANNEL_ORDER},
    {"__gen_image_sample", translate_image_access, IR_SAMPLE},
    {"__gen_image_fetch", translate_image_access, IR_FETCH},
    {"__gen_image_load", load_texel, IR_FETCH},
    {"__gen_image_write", translate_image_access, IR_IMAGE_WRITE},
};

static const struct intrinsic *find_operation(struct arena *arena, struct base_name name)
{
    static const char prefix[] = "__gen_";
    size_t skipped = strlen(prefix);

    if (name.length <= skipped || memcmp(name.text, prefix, skipped) != 0)
        return NULL;
    name.text += skipped;
    name.length -= skipped;
    for (unsigned op = 0; op < IR_OP_COUNT; op++) {
        if (!(ir_ops[op].classes & (IR_INTEGER | IR_FLOAT)) || !base_name_is(name, ir_ops[op].name))
            continue;

        struct intrinsic *intrinsic = arena_new(arena, struct intrinsic);
        intrinsic->translate = ir_ops[op].classes & IR_NO_HALVES ? real : as_it_is;
        intrinsic->detail = op;
        return intrinsic;
    }
    return NULL;
}

static const struct intrinsic *find_intrinsic(struct arena *arena, const char *symbol)
{
    struct base_name name = demangle_base_name(symbol);
    const char *type_suffix = memrchr(name.text, '.', name.length);

    if (type_suffix)
        name.length = type_suffix - name.text;
    for (const struct intrinsic *entry = intrinsics; entry < intrinsics + ARRAY_SIZE(intrinsics); entry++)
        if (base_name_is(name, entry->name))
            return entry;
    return find_operation(arena, name);
}

struct ir_inst *translate_call(struct translator *t, LLVMValueRef call)
{
    struct arena *arena = t->b.function->arena;
    LLVMValueRef callee = LLVMGetCalledValue(call);
    const struct intrinsic *intrinsic = map_get(&t->intrinsics, callee);

    if (map_get(t->subroutines, callee))
        return translate_subroutine_call(t, call);
    if (!intrinsic) {
        size_t length;
        const char *symbol = LLVMGetValueName2(callee, &length);

        intrinsic = find_intrinsic(arena, length ? symbol : "");
        if (!intrinsic)
            return translate_refuse(t, arena_printf(arena, "a call to '%.*s'", (int)length, symbol),
                                    translate_type(LLVMTypeOf(call)));
        map_set(arena, &t->intrinsics, callee, (void *)intrinsic);
    }
    return intrinsic->translate(t, call, intrinsic->detail);
}

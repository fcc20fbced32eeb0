/* Arithmetic. */
#include "backend/mir/qwords.h"
#include "backend/select/selector.h"
#include "ir/analysis/range.h"

/* The operations that are one instruction. */
static const struct simple {
    uint8_t op, kind, cond, math;
    bool saturate;
    bool plain; /* Its sources are registers of the operation's own type. */
} simple_ops[IR_OP_COUNT] = {
    [IR_ADD] = {GEN_ADD, SIGNED},
    [IR_UADD_SAT] = {GEN_ADD, UNSIGNED, .saturate = true},
    [IR_SADD_SAT] = {GEN_ADD, SIGNED, .saturate = true},
    [IR_UMIN] = {GEN_SEL, UNSIGNED, GEN_COND_LT},
    [IR_UMAX] = {GEN_SEL, UNSIGNED, GEN_COND_GE},
    [IR_SMIN] = {GEN_SEL, SIGNED, GEN_COND_LT},
    [IR_SMAX] = {GEN_SEL, SIGNED, GEN_COND_GE},
    [IR_AND] = {GEN_AND, SIGNED},
    [IR_OR] = {GEN_OR, SIGNED},
    [IR_XOR] = {GEN_XOR, SIGNED},
    [IR_NOT] = {GEN_NOT, SIGNED, .plain = true},
    [IR_SHL] = {GEN_SHL, SIGNED},
    [IR_SHR] = {GEN_SHR, UNSIGNED},
    [IR_SAR] = {GEN_ASR, SIGNED},
    [IR_CLZ] = {GEN_LZD, UNSIGNED, .plain = true},
    [IR_LOWEST_BIT] = {GEN_FBL, UNSIGNED, .plain = true},
    [IR_POPCOUNT] = {GEN_CBIT, UNSIGNED, .plain = true},
    [IR_BIT_REVERSE] = {GEN_BFREV, SIGNED, .plain = true},
    [IR_UDIV] = {GEN_MATH, UNSIGNED, .math = GEN_MATH_QUOTIENT, .plain = true},
    [IR_SDIV] = {GEN_MATH, SIGNED, .math = GEN_MATH_QUOTIENT, .plain = true},
    [IR_UREM] = {GEN_MATH, UNSIGNED, .math = GEN_MATH_REMAINDER, .plain = true},
    [IR_SREM] = {GEN_MATH, SIGNED, .math = GEN_MATH_REMAINDER, .plain = true},
    [IR_FADD] = {GEN_ADD, REAL},
    [IR_FMUL] = {GEN_MUL, REAL},
    [IR_FMIN] = {GEN_SEL, REAL, GEN_COND_LT},
    [IR_FMAX] = {GEN_SEL, REAL, GEN_COND_GE},
    [IR_FLOOR] = {GEN_RNDD, REAL},
    [IR_CEIL] = {GEN_RNDU, REAL},
    [IR_TRUNC] = {GEN_RNDZ, REAL},
    [IR_RINT] = {GEN_RNDE, REAL},
    [IR_FDIV] = {GEN_MATH, REAL, .math = GEN_MATH_FDIV, .plain = true},
    [IR_RCP] = {GEN_MATH, REAL, .math = GEN_MATH_INV},
    [IR_SQRT] = {GEN_MATH, REAL, .math = GEN_MATH_SQRT},
    [IR_RSQRT] = {GEN_MATH, REAL, .math = GEN_MATH_RSQRT},
    [IR_LOG2] = {GEN_MATH, REAL, .math = GEN_MATH_LOG},
    [IR_EXP2] = {GEN_MATH, REAL, .math = GEN_MATH_EXP},
    [IR_SIN] = {GEN_MATH, REAL, .math = GEN_MATH_SIN},
    [IR_COS] = {GEN_MATH, REAL, .math = GEN_MATH_COS},
    [IR_POW] = {GEN_MATH, REAL, .math = GEN_MATH_POW},
};

static bool is_extension(const struct ir_inst *value)
{
    return value->op == IR_ZEXT || value->op == IR_SEXT;
}

static struct mir_operand source_of(struct selector *s, const struct ir_inst *value, enum kind kind,
                                    bool may_be_imm)
{
    return may_be_imm ? select_source_or_imm(s, value, kind) : select_source(s, value, kind);
}

static struct mir_operand logic_source(struct selector *s, const struct ir_inst *value, bool may_be_imm)
{
    if (value->op != IR_NOT || !s->function->device->has_logic_inversion)
        return source_of(s, value, SIGNED, may_be_imm);

    struct mir_operand inverted = select_value(s, value->src[0], SIGNED);
    inverted.negate = true;
    return inverted;
}

/* A 64-bit add, or a short shift, can widen one dword by itself. */
static bool widens_source(const struct ir_inst *inst, unsigned index)
{
    const struct ir_inst *other = ir_other_source(inst, index);

    if (inst->type != IR_B64 || !is_extension(inst->src[index]))
        return false;
    if (inst->op == IR_SHL)
        return !index && other->op == IR_CONST && other->value < 32;
    return inst->op == IR_ADD && other->op != IR_CONST && (index || !is_extension(other));
}

static struct mir_operand simple_source(struct selector *s, const struct ir_inst *inst, unsigned index)
{
    const struct simple *form = &simple_ops[inst->op];
    const struct ir_inst *value = inst->src[index];
    bool may_be_imm = index == 1 && !form->math;

    if (form->plain)
        return select_value(s, value, form->kind);
    if (ir_is(inst, IR_LOGIC))
        return logic_source(s, value, may_be_imm);
    if (inst->src_count == 2 && widens_source(inst, index))
        return select_extension(s, value);
    /* A narrow source would make a shift by a variable count that narrow. */
    if (ir_is(inst, IR_SHIFT) && inst->src[1]->op != IR_CONST)
        return select_value(s, value, form->kind);
    return source_of(s, value, form->kind, may_be_imm);
}

struct mir_inst *select_on_dwords(struct selector *s, enum ir_op op, struct mir_operand dst,
                                  struct mir_operand x, struct mir_operand y)
{
    const struct simple *form = &simple_ops[op];
    enum gen_type type = select_type(IR_B32, form->kind);
    struct mir_inst *result = emit(s, form->op, retype(dst, type), retype(x, type), retype(y, type));

    result->cond = form->cond;
    return result;
}

static struct mir_inst *simple(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    const struct simple *form = &simple_ops[inst->op];
    struct mir_operand sources[2];

    for (unsigned i = 0; i < inst->src_count; i++)
        sources[i] = simple_source(s, inst, i);
    select_avoid_float_errata(s, inst, sources);

    struct mir_inst *result =
        select_emit(s, form->op, retype(dst, select_type(inst->type, form->kind)), inst->src_count, sources);
    result->cond = form->cond;
    result->math = form->math;
    result->saturate = form->saturate;
    return result;
}

static void subtract(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    struct mir_operand negated = select_value(s, inst->src[1], SIGNED);

    negated.negate = true;
    if (ir_is_const(inst->src[0], 0))
        emit(s, GEN_MOV, dst, negated);
    else
        emit(s, GEN_ADD, dst, negated, select_source_or_imm(s, inst->src[0], SIGNED));
}

static bool is_short(const struct ir_inst *value)
{
    return is_extension(value) || ir_fits(value, 16);
}

static void multiply_by_halves(struct selector *s, struct mir_operand dst, struct mir_operand x,
                               struct mir_operand y)
{
    struct mir_operand low = select_temp(s, GEN_D, dst.stride), high = select_temp(s, GEN_D, dst.stride);
    struct mir_operand shifted = select_temp(s, GEN_D, dst.stride);

    emit(s, GEN_MUL, high, x, mir_word_of(y, 1));
    emit(s, GEN_MUL, low, x, mir_word_of(y, 0));
    emit(s, GEN_SHL, shifted, high, mir_imm(GEN_D, 16));
    emit(s, GEN_ADD, dst, low, shifted);
}

/* With a 16-bit second factor it runs at full rate. */
static void multiply(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    const struct ir_inst *x = inst->src[0], *y = inst->src[1];

    if (is_short(x) && !is_short(y) && y->op != IR_CONST)
        SWAP(x, y);

    struct mir_operand second = select_source_or_imm(s, y, SIGNED);
    if (second.file == MIR_VREG && second.type == GEN_D && is_short(y))
        second = retype(second, GEN_UW);
    if (second.file == MIR_IMM && (second.imm <= UINT16_MAX || second.imm >= (uint32_t)INT16_MIN))
        second = mir_imm(second.imm <= UINT16_MAX ? GEN_UW : GEN_W, second.imm);
    if (gen_type_size(second.type) < 4)
        emit(s, GEN_MUL, dst, select_source(s, x, SIGNED), second);
    else if (s->function->device->has_dword_multiply)
        emit(s, GEN_MUL, dst, select_value(s, x, SIGNED), second);
    else
        multiply_by_halves(s, dst, select_source(s, x, SIGNED), second);
}

static void multiply_high(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    enum kind kind = inst->op == IR_SMUL_HIGH ? SIGNED : UNSIGNED;
    struct mir_operand x = select_value(s, inst->src[0], kind),
                       y = select_value_or_imm(s, inst->src[1], kind);

    /* The upper lanes go through the accumulator as the lower ones, and so without their mask. */
    if (dst.stride && select_lanes(s) > 8 && s->function->device->needs_first_accumulator) {
        struct mir_vreg shape = {.bytes = sizeof(uint32_t) * select_lanes(s)};
        struct mir_operand products = mir_reg(s->function, mir_add_vreg(s->function, shape), x.type);

        products.stride = 1;
        emit_for_thread(emit(s, GEN_MACH, products, x, y), select_lanes(s));
        emit(s, GEN_MOV, retype(dst, x.type), products);
        return;
    }
    /* A result has the place in its register that its channel has in the accumulator. */
    if (!dst.stride)
        mir_vreg(s->function, dst.vreg)->bytes = GEN_GRF_BYTES;
    emit(s, GEN_MACH, retype(dst, x.type), x, y);
}

static void multiply_wide(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    enum kind kind = inst->op == IR_SMUL_WIDE ? SIGNED : UNSIGNED;
    struct mir_operand x = select_value(s, inst->src[0], kind);

    emit(s, GEN_MUL, retype(dst, select_type(IR_B64, kind)), x, select_value_or_imm(s, inst->src[1], kind));
}

/* One serves a block: it moves up to each earlier use. Moved as integers, doubles leave their one FPU free.
 */
static uint32_t broadcast(struct selector *s, const struct ir_inst *value)
{
    struct selected *selected = &s->values[value->id];
    struct mir_inst *copy = selected->broadcast;
    unsigned bytes = value->type == IR_B64 ? 2 * GEN_GRF_BYTES : GEN_GRF_BYTES;

    s->in_bundle = false;
    if (selected->broadcast_block == s->block && !select_saves(s, bytes)) {
        s->before = s->before == copy ? copy->next : s->before;
        mir_remove(s->block, copy);
        select_append(s, copy, false);
    } else {
        /* A literal may take an instruction, which would not move up with the copy. */
        struct mir_operand bits = value->op == IR_CONST || value->op == IR_UNDEF
                                      ? mir_imm(select_type(value->type, UNSIGNED), value->value)
                                      : select_value(s, value, UNSIGNED);
        uint32_t copies = mir_add_vreg(s->function, (struct mir_vreg){.bytes = bytes});

        copy = emit_for_thread(emit(s, GEN_MOV, mir_reg(s->function, copies, bits.type), bits),
                               bytes / gen_type_size(bits.type));
    }
    selected->broadcast = copy;
    selected->broadcast_block = s->block;
    s->in_bundle = false;
    return copy->dst->vreg;
}

/* In Align16, three-source instructions can replicate a float, since Gen9 a half, and never a double. */
static struct mir_operand factor(struct selector *s, const struct ir_inst *value)
{
    const struct gen_device *device = s->function->device;
    bool replicates = value->type == IR_B32 || (value->type == IR_B16 && device->has_half_math);

    if (value->divergent || replicates || !device->has_align16)
        return select_source(s, value, REAL);

    struct mir_operand operand = {
        .file = MIR_VREG, .type = select_type(value->type, REAL), .stride = 1, .repeats = true};
    operand.vreg = broadcast(s, select_strip_signs(value, &operand));
    return operand;
}

static struct mir_inst *multiply_add(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    struct mir_operand sources[3];

    for (unsigned i = 0; i < 3; i++)
        sources[(i + 1) % 3] = factor(s, inst->src[i]);
    /* Without Align16, the destination starts at a multiple of eight bytes. */
    if (!dst.stride && !s->function->device->has_align16)
        mir_vreg(s->function, dst.vreg)->bytes = MAX(mir_vreg(s->function, dst.vreg)->bytes, 8);
    return select_emit(s, GEN_MAD, retype(dst, select_type(inst->type, REAL)), 3, sources);
}

static bool can_saturate(const struct ir_inst *inst)
{
    const struct simple *form = &simple_ops[inst->op];

    return inst->op == IR_FMA || (form->kind == REAL && form->op != GEN_SEL && inst->op != IR_FDIV);
}

static void saturate(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    const struct ir_inst *x = inst->src[0];
    bool needs_move = inst->type == IR_B64 && has_few_qword_forms(s->function->device);
    struct mir_inst *result;

    if (x->uses == 1 && x->block == inst->block && can_saturate(x) && !needs_move)
        result = x->op == IR_FMA ? multiply_add(s, x, dst) : simple(s, x, dst);
    else
        result = emit(s, GEN_MOV, retype(dst, select_type(inst->type, REAL)), select_source(s, x, REAL));
    result->saturate = true;
}

/* On the bits where that is as cheap, since a float move may flush a denormal. */
static void change_sign(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    uint64_t sign = UINT64_C(1) << (ir_bits(inst->type) - 1);
    bool negates = inst->op == IR_FNEG;
    const struct ir_inst *x = inst->src[0];

    if (negates && x->op == IR_FMUL && x->uses == 1 && x->block == inst->block)
        simple(s, x, dst)->src->negate ^= true;
    else if (inst->type == IR_B64)
        emit(s, GEN_MOV, retype(dst, GEN_DF), select_source(s, inst, REAL));
    else
        emit(s, negates ? GEN_XOR : GEN_AND, dst, select_value(s, x, SIGNED),
             mir_imm(dst.type, negates ? sign : ~sign));
}

static bool changes_sign(const struct ir_inst *value)
{
    return value->op == IR_FNEG || value->op == IR_FABS;
}

static bool is_negation(const struct ir_inst *value)
{
    return value->op == IR_SUB && value->type == IR_B32 && ir_is_const(value->src[0], 0);
}

static struct mir_operand negatable_source(struct selector *s, const struct ir_inst *value)
{
    if (!is_negation(value))
        return select_source(s, value, SIGNED);

    struct mir_operand negated = select_value(s, value->src[1], SIGNED);
    negated.negate = true;
    return negated;
}

static void choose(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    struct condition condition = select_condition(s, inst->src[0], inst->divergent);
    const struct ir_inst *x = inst->src[1], *y = inst->src[2];
    bool only_as_double = inst->type == IR_B64 && !s->function->device->has_int64;
    enum kind kind = changes_sign(x) || changes_sign(y) || only_as_double ? REAL : SIGNED;

    if ((x->op == IR_CONST && y->op != IR_CONST) || (is_negation(y) && !is_negation(x))) {
        SWAP(x, y);
        condition.inverse ^= true;
    }

    struct mir_operand first = kind == SIGNED ? negatable_source(s, x) : select_source(s, x, kind);
    struct mir_inst *result =
        emit(s, GEN_SEL, retype(dst, select_type(inst->type, kind)), first, select_source_or_imm(s, y, kind));
    result->predicate = condition.mask;
    result->inverse = condition.inverse;
}

/* The result of a conversion from 64 bits is written with the spacing of its source. So is a half on Gen8. */
static void convert(struct selector *s, const struct ir_inst *inst, struct mir_operand dst, enum kind to,
                    enum kind from)
{
    struct mir_operand source = select_source(s, inst->src[0], from);

    dst = retype(dst, select_type(inst->type, to));

    if (inst->type == IR_B64 && gen_type_size(source.type) == 1)
        source = select_value(s, inst->src[0], from);
    if (inst->src[0]->type <= inst->type || (inst->type == IR_B16 && s->function->device->has_half_math)) {
        emit(s, GEN_MOV, dst, source);
        return;
    }

    struct mir_operand spaced = select_temp(s, select_type(inst->src[0]->type, UNSIGNED), inst->divergent);
    enum gen_type bits = select_type(inst->type, UNSIGNED);
    emit(s, GEN_MOV, retype(spaced, dst.type), source);
    emit(s, GEN_MOV, retype(dst, bits), retype(spaced, bits));
}

static void pack(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    struct mir_operand low = select_value_or_imm(s, inst->src[0], UNSIGNED);
    struct mir_operand high =
        inst->op == IR_PACK ? select_value_or_imm(s, inst->src[1], UNSIGNED) : mir_imm(GEN_UD, 0);

    emit(s, GEN_MOV, retype(dst, GEN_UD), low);
    emit(s, GEN_MOV, high_dword(dst), high)->merges = true;
}

static struct mir_operand moved_value(struct selector *s, const struct ir_inst *inst)
{
    if (is_extension(inst))
        return select_extension(s, inst);

    if (inst->op == IR_LOW && inst->src[0]->type == IR_B32)
        return select_low_word(s, inst, SIGNED);
    if (inst->op == IR_LOW)
        return select_low_part(s, inst->src[0], select_type(inst->type, SIGNED));

    struct mir_operand x = select_value(s, inst->src[0], SIGNED);
    x.abs = inst->op == IR_ABS;
    return inst->op == IR_HIGH ? retype(high_dword(x), GEN_D) : x;
}

static void move(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    struct mir_operand source = moved_value(s, inst);

    /* Not every driver changes the sign as it widens a byte to a word. */
    if (dst.type == GEN_W && source.type == GEN_UB)
        dst.type = GEN_UW;
    emit(s, GEN_MOV, dst, source);
}

void select_alu(struct selector *s, const struct ir_inst *inst, struct mir_operand dst)
{
    if (inst->op == IR_ZEXT && inst->type == IR_B64 && !s->function->device->has_int64) {
        pack(s, inst, dst);
        return;
    }
    switch (inst->op) {
    case IR_BROADCAST:
    case IR_PIN:
    case IR_ABS:
    case IR_ZEXT:
    case IR_SEXT:
    case IR_LOW:
    case IR_HIGH:
        move(s, inst, dst);
        break;
    case IR_PACK:
        pack(s, inst, dst);
        break;
    case IR_SELECT:
        choose(s, inst, dst);
        break;
    case IR_SUB:
        subtract(s, inst, dst);
        break;
    case IR_MUL:
        multiply(s, inst, dst);
        break;
    case IR_UMUL_WIDE:
    case IR_SMUL_WIDE:
        multiply_wide(s, inst, dst);
        break;
    case IR_UMUL_HIGH:
    case IR_SMUL_HIGH:
        multiply_high(s, inst, dst);
        break;
    case IR_FMA:
        multiply_add(s, inst, dst);
        break;
    case IR_FNEG:
    case IR_FABS:
        change_sign(s, inst, dst);
        break;
    case IR_SATURATE:
        saturate(s, inst, dst);
        break;
    case IR_F2F:
        convert(s, inst, dst, REAL, REAL);
        break;
    case IR_F2U:
    case IR_F2S:
        convert(s, inst, dst, inst->op == IR_F2U ? UNSIGNED : SIGNED, REAL);
        break;
    case IR_U2F:
    case IR_S2F:
        convert(s, inst, dst, REAL, inst->op == IR_U2F ? UNSIGNED : SIGNED);
        break;
    default:
        simple(s, inst, dst);
    }
}

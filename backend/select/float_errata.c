/* Where Broadwell's float instructions fall short of OpenCL, while denormals are kept. */
#include "backend/select/selector.h"

static const struct {
    uint64_t magnitude, infinity, quiet_nan;
} formats[GEN_TYPE_COUNT] = {
    [GEN_HF] = {0x7fff, 0x7c00, 0x7e00},
    [GEN_F] = {0x7fffffff, 0x7f800000, 0x7fc00000},
    [GEN_DF] = {0x7fffffffffffffff, 0x7ff0000000000000, 0x7ff8000000000000},
};

enum { SMALLEST_NORMAL = 0x00800000, ONE = 0x3f800000, TWO_TO_THE_32 = 0x4f800000 };

/* Arithmetic gives only quiet NaNs. */
static bool may_signal(const struct ir_inst *value, enum gen_type type)
{
    switch (value->op) {
    case IR_CONST:
        return (value->value & formats[type].magnitude) > formats[type].infinity;
    case IR_FNEG:
    case IR_FABS:
        return may_signal(value->src[0], type);
    case IR_FADD:
    case IR_FMUL:
    case IR_FMA:
    case IR_FDIV:
    case IR_FMIN:
    case IR_FMAX:
    case IR_SATURATE:
    case IR_U2F:
    case IR_S2F:
        return false;
    default:
        return true;
    }
}

/* The minimum of a value and a quiet NaN is that value, or else a quiet NaN. Intel's compiler does the same.
 */
static struct mir_operand quieted(struct selector *s, struct mir_operand x)
{
    uint64_t bits = formats[x.type].quiet_nan;
    struct mir_operand nan = x.type == GEN_DF ? select_literal(s, bits, x.type) : mir_imm(x.type, bits);

    if (x.file == MIR_IMM)
        return nan;

    struct mir_operand result = select_temp(s, x.type, x.stride);
    emit(s, GEN_SEL, result, x, nan)->cond = GEN_COND_LT;
    return result;
}

static struct mir_operand scaled(struct selector *s, struct mir_operand x, struct mir_operand scale)
{
    struct mir_operand result = select_temp(s, GEN_F, x.stride || scale.stride);

    emit(s, GEN_MUL, result, scale, x);
    return result;
}

/* Where the dividend overflows, so does the quotient. */
static void normalise_divisor(struct selector *s, struct mir_operand sources[2])
{
    struct mir_operand divisor = sources[1];

    if (divisor.file == MIR_IMM && (divisor.imm & formats[GEN_F].magnitude) >= SMALLEST_NORMAL)
        return;
    if (divisor.file == MIR_IMM)
        divisor = select_literal(s, divisor.imm, GEN_F);

    struct mir_operand magnitude = divisor, is_denormal = select_mask(s);
    magnitude.abs = true;
    magnitude.negate = false;

    struct mir_inst *compare =
        emit(s, GEN_CMP, ((struct mir_operand){.type = GEN_F, .stride = divisor.stride}), magnitude,
             mir_imm(GEN_F, SMALLEST_NORMAL));
    compare->cond = GEN_COND_LT;
    compare->condition = is_denormal.vreg;

    struct mir_operand scale = select_temp(s, GEN_F, divisor.stride);
    emit(s, GEN_SEL, scale, select_literal(s, TWO_TO_THE_32, GEN_F), mir_imm(GEN_F, ONE))->predicate =
        is_denormal.vreg;
    sources[0] = scaled(s, sources[0], scale);
    sources[1] = scaled(s, divisor, scale);
}

void select_avoid_float_errata(struct selector *s, const struct ir_inst *inst, struct mir_operand sources[2])
{
    const struct gen_device *device = s->function->device;

    if (inst->type == IR_B32 && s->flushes_denormals)
        return;
    if (inst->op == IR_FDIV && device->fdiv_loses_denormals && !(inst->flags & IR_RELAXED))
        normalise_divisor(s, sources);
    if ((inst->op == IR_FMIN || inst->op == IR_FMAX) && device->min_max_signals && !(inst->flags & IR_FINITE))
        for (unsigned i = 0; i < inst->src_count; i++)
            if (may_signal(inst->src[i], sources[i].type))
                sources[i] = quieted(s, sources[i]);
}

/* Integer operations. Results are exact, and wrap or saturate when they are stored. */
#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

static unsigned bits_of(const struct gen_operand *operand)
{
    return 8 * gen_types[eu_element_type(operand)].size;
}

static unsigned shift_count(const struct gen_inst *inst, wide count)
{
    return count & (bits_of(&inst->src[0]) == 64 || bits_of(&inst->dst) == 64 ? 63 : 31);
}

static wide multiply(wide a, wide b)
{
    return (__uint128_t)a * b;
}

static uint64_t rotate_left(uint64_t value, unsigned count, unsigned bits)
{
    uint64_t shifted = (value & low_mask(bits)) << count % bits;

    return (shifted | shifted >> bits) & low_mask(bits);
}

static uint32_t reverse_bits(uint32_t value)
{
    uint32_t reversed = 0;

    for (unsigned bit = 0; bit < 32; bit++)
        reversed |= (value >> bit & 1) << (31 - bit);
    return reversed;
}

/* A field that runs past bit 31 is filled as a right shift would fill it. */
static wide extract_field(const struct gen_inst *inst, unsigned width, unsigned offset, wide value)
{
    if (!width)
        return 0;
    return gen_types[inst->src[2].type].is_signed ? sign_extend(value >> offset, width)
                                                  : (int64_t)(value >> offset & low_mask(width));
}

/* Division by zero gives the largest quotient and remainder of the dividend's sign. */
static void divide(const struct gen_inst *inst, struct eu_integer_lane *lane)
{
    int64_t a = lane->src[0], b = lane->src[1];
    wide largest = integer_saturate(inst->src[0].type, a < 0 ? INT64_MIN : INT64_MAX);

    lane->remainder = b ? a % b : largest;
    if (inst->math == GEN_MATH_REMAINDER)
        lane->result = lane->remainder;
    else
        lane->result = b ? a / b : largest;
}

static wide compute(const struct eu_thread *thread, const struct gen_inst *inst, struct eu_integer_lane *lane)
{
    wide a = lane->src[0], b = lane->src[1], c = lane->src[2];
    uint32_t dword = a, magnitude = a < 0 ? ~dword : dword;

    switch (inst->op) {
    case GEN_MOV:
    case GEN_SMOV:
        return a;
    case GEN_SEL:
        return (inst->cond ? EU_HOLDS(inst->cond, a, b) : lane->flag) ? a : b;
    case GEN_CMP:
    case GEN_CMPN:
        return lane->flag = EU_HOLDS(inst->cond, a, b);
    case GEN_NOT:
        return ~a;
    case GEN_AND:
        return a & b;
    case GEN_OR:
        return a | b;
    case GEN_XOR:
        return a ^ b;
    case GEN_SHL:
        return (__uint128_t)a << shift_count(inst, b);
    case GEN_SHR:
        return (a & low_mask(MAX(32, bits_of(&inst->src[0])))) >> shift_count(inst, b);
    case GEN_ASR:
        return a >> shift_count(inst, b);
    case GEN_ROL:
    case GEN_ROR:
        return rotate_left(a, inst->op == GEN_ROL ? b : -b, bits_of(&inst->src[0]));
    case GEN_ADD:
        return a + b;
    case GEN_ADDC:
        return (wide)dword + (uint32_t)b;
    case GEN_SUBB:
        return (wide)dword - (uint32_t)b;
    case GEN_AVG:
        return (a + b + 1) >> 1;
    case GEN_MUL:
        return multiply(a, eu_is_short_multiply(inst) ? b & UINT16_MAX : b);
    case GEN_MAD:
        return a + multiply(b, c);
    case GEN_MAC:
        return lane->accumulator + multiply(a, b);
    case GEN_MACH: /* The mul before it left the product with the low word of `b`. */
        return lane->accumulator + multiply(a, b & ~0xffff);
    case GEN_LZD:
        return dword ? __builtin_clz(dword) : 32;
    case GEN_FBH:
        return magnitude ? __builtin_clz(magnitude) : -1;
    case GEN_FBL:
        return __builtin_ffs(dword) - 1;
    case GEN_CBIT:
        return __builtin_popcountll(a & low_mask(bits_of(&inst->src[0])));
    case GEN_BFREV:
        return reverse_bits(dword);
    case GEN_BFE:
        return extract_field(inst, a & 31, b & 31, c);
    case GEN_BFI1:
        return low_mask(a & 31) << (b & 31);
    case GEN_BFI2:
        return ((uint32_t)b << (dword ? __builtin_ctz(dword) : 0) & dword) | (c & ~dword);
    case GEN_MATH:
        divide(inst, lane);
        return lane->result;
    default:
        eu_stop(thread, "this instruction is not modelled");
    }
}

void eu_compute_integer(const struct eu_thread *thread, const struct gen_inst *inst,
                        struct eu_integer_lane *lane)
{
    wide result = compute(thread, inst, lane);

    lane->accumulator = inst->op == GEN_ADDC || inst->op == GEN_SUBB ? result >> 32 != 0 : result;
    lane->result = inst->op == GEN_MACH && !eu_is_low_mach(inst) ? result >> 32 : result;
}

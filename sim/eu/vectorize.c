/* Chooses vector steps for an instruction. Whatever is rare is left to the interpreter.
 *
 * The types and modifiers of the sources give a domain: the narrowest host type in which the result comes out
 * as the interpreter's would. Each source is loaded into that domain, one operation is applied, and the
 * result is converted and stored under the instruction's mask; a packed operand needs no step of its own.
 * Anything without a vector form marks the builder as failed, and then all of the instruction's steps are
 * dropped. */
#include "sim/eu/builder.h"
#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

/* The operation for a domain, from a set whose members are named for their types. */
#define BY_WIDTH(name, domain) (is_wide(domain) ? b->vectors->name##_u64 : b->vectors->name##_u32)
#define BY_PRECISION(name, domain) (is_wide(domain) ? b->vectors->name##_f64 : b->vectors->name##_f32)
#define BY_SIGN(name, domain)                   \
    ((domain) == S32   ? b->vectors->name##_s32 \
     : (domain) == S64 ? b->vectors->name##_s64 \
                       : BY_WIDTH(name, domain))
#define BY_KIND(name, domain) ((domain) >= F32 ? BY_PRECISION(name, domain) : BY_WIDTH(name, domain))
#define BY_DOMAIN(name, domain) ((domain) >= F32 ? BY_PRECISION(name, domain) : BY_SIGN(name, domain))

const struct eu_vectors *eu_host_vectors(unsigned rank)
{
    static const struct eu_vectors *const levels[] = {&eu_vectors_v4, &eu_vectors_v3, &eu_vectors_v1};

    if (!__builtin_cpu_supports("x86-64-v4"))
        rank++;
    if (!__builtin_cpu_supports("x86-64-v3"))
        rank++;
    return rank < ARRAY_SIZE(levels) ? levels[rank] : NULL;
}

/* The integers that the sources can hold. */
struct range {
    wide lowest, highest;
    bool has_qwords, reads_accumulator;
};

static struct range range_of(const struct gen_inst *inst, unsigned sources)
{
    struct range range = {0};

    for (const struct gen_operand *src = inst->src; src < inst->src + sources; src++) {
        enum gen_type type = eu_element_type(src);
        bool is_constant = src->file == GEN_IMM && type == src->type;
        wide lowest = is_constant ? integer_from_bits(type, src->imm) : integer_saturate(type, INT64_MIN);
        wide highest = is_constant ? lowest : integer_saturate(type, UINT64_MAX);

        if (src->negate || src->abs) {
            highest++;
            lowest = -highest;
        }
        range.lowest = MIN(range.lowest, lowest);
        range.highest = MAX(range.highest, highest);
        range.has_qwords |= gen_types[type].size == 8;
        range.reads_accumulator |= is_arf(src, GEN_ARF_ACC);
    }
    return range;
}

/* The narrowest domain that holds the range; DOMAIN_COUNT for none. */
static enum domain exact_domain(struct range range, bool must_be_wide)
{
    if (range.reads_accumulator)
        return DOMAIN_COUNT;
    if (!must_be_wide && range.lowest >= INT32_MIN && range.highest <= INT32_MAX)
        return S32;
    if (!must_be_wide && range.lowest >= 0 && range.highest <= UINT32_MAX)
        return U32;
    if (range.lowest >= INT64_MIN && range.highest <= INT64_MAX)
        return S64;
    return range.lowest >= 0 && range.highest <= UINT64_MAX ? U64 : DOMAIN_COUNT;
}

static enum domain shift_domain(const struct gen_inst *inst, bool is_wide_result)
{
    struct range range = range_of(inst, 1);
    bool is_qword = is_wide_result || range.has_qwords;
    enum domain exact = exact_domain(range, is_qword);
    enum domain wrapping = is_qword ? U64 : U32;

    if (inst->op == GEN_SHL)
        return wrapping;
    if (inst->op == GEN_SHR && range.lowest < 0)
        return is_qword == range.has_qwords && !range.reads_accumulator ? wrapping : DOMAIN_COUNT;

    /* The domain also decides how many bits of the count matter. */
    return is_wide(exact) == is_qword ? exact : DOMAIN_COUNT;
}

/* Most results may wrap, since only their low bits are kept. The others need sources that stay exact. */
static enum domain integer_domain(const struct gen_inst *inst)
{
    struct range range = range_of(inst, gen_source_count(inst));
    bool is_real_result = gen_types[inst->dst.type].is_float;
    bool is_wide_result = gen_types[inst->dst.type].size == 8;

    if (inst->op == GEN_CMP || (inst->op == GEN_SEL && inst->cond && !inst->saturate && !is_real_result))
        return exact_domain(range, range.has_qwords);
    if (is_real_result)
        return inst->op == GEN_MOV ? exact_domain(range, range.has_qwords) : DOMAIN_COUNT;
    if (inst->saturate) {
        bool stays_exact = inst->op == GEN_MOV || inst->op == GEN_ADD;
        return stays_exact && !range.has_qwords ? exact_domain(range, true) : DOMAIN_COUNT;
    }
    if (range.reads_accumulator && (is_wide_result || range.has_qwords ||
                                    element_size(&inst->src[0]) < sizeof(uint32_t) || inst->src[0].abs))
        return DOMAIN_COUNT;
    if (inst->op == GEN_SHL || inst->op == GEN_SHR || inst->op == GEN_ASR)
        return shift_domain(inst, is_wide_result);
    return is_wide_result || range.has_qwords ? U64 : U32;
}

static void load_sources(struct builder *b, enum domain domain, struct value src[3])
{
    for (unsigned i = 0; i < 3; i++) {
        b->temporary = i;
        src[i] = i < gen_source_count(b->gen) ? build_load(b, &b->gen->src[i], domain) : constant(domain, 0);
        if (i == 1 && eu_is_short_multiply(b->gen)) {
            struct value low_word = constant(domain, UINT16_MAX);

            src[i] = build(b, BY_WIDTH(and, domain), domain, &src[i], &low_word, NULL);
        }
    }
    b->temporary = EU_TEMPORARIES - 1;
}

/* For greater-than, the sources are to be swapped. */
static eu_handler *const *comparison(const struct builder *b, enum gen_cond cond, enum domain domain)
{
    switch (cond) {
    case GEN_COND_EQ:
        return BY_DOMAIN(eq, domain);
    case GEN_COND_NE:
        return BY_DOMAIN(ne, domain);
    case GEN_COND_LT:
    case GEN_COND_GT:
        return BY_DOMAIN(lt, domain);
    default:
        return BY_DOMAIN(le, domain);
    }
}

static void compare(struct builder *b, enum eu_flag flag, struct value left, struct value right)
{
    enum gen_cond cond = b->gen->cond;

    if (cond == GEN_COND_GT || cond == GEN_COND_GE)
        SWAP(left, right);
    b->has_failed |= cond > GEN_COND_LE;
    left.is_scalar = b->gen->exec_size == 1;
    build(b, comparison(b, cond, left.domain), U32, &left, &right, NULL);
    last_step(b)->mask = b->mask;
    last_step(b)->dst = flag;
}

/* The result is then stored whatever the predicate. */
static struct value select_by(struct builder *b, enum eu_flag flag, struct value first, struct value second)
{
    first.is_scalar = b->gen->exec_size == 1;

    struct value value = build(b, BY_KIND(select, first.domain), first.domain, &first, &second, NULL);
    last_step(b)->mask.flag = flag;
    last_step(b)->mask.flag_shift = b->mask.flag_shift;
    last_step(b)->mask.inversion = b->mask.inversion;
    b->mask.flag = EU_FLAG_ALWAYS;
    b->mask.inversion = 0;
    return value;
}

static bool is_all_halves(const struct gen_inst *inst)
{
    return inst->dst.type == GEN_HF && inst->src[0].type == GEN_HF && inst->src[1].type == GEN_HF &&
           inst->src[2].type == GEN_HF;
}

static eu_handler *const *math_operation(const struct builder *b)
{
    if (is_macro(b->gen) || b->gen->dst.type == GEN_HF)
        return NULL;
    if (sim_options()->math_error)
        return b->vectors->math_f32;
    switch (b->gen->math) {
    case GEN_MATH_INV:
        return b->vectors->inverse_f32;
    case GEN_MATH_SQRT:
        return b->vectors->sqrt_f32;
    case GEN_MATH_RSQRT:
        return b->vectors->rsqrt_f32;
    case GEN_MATH_FDIV:
        return sim_options()->device->fdiv_loses_denormals ? b->vectors->math_f32 : b->vectors->divide_f32;
    default:
        return b->vectors->math_f32;
    }
}

static eu_handler *const *division(const struct builder *b)
{
    const struct eu_vectors *v = b->vectors;
    bool is_signed = b->gen->src[0].type == GEN_D;

    if (b->gen->src[0].type != b->gen->src[1].type || element_size(&b->gen->src[0]) != sizeof(uint32_t) ||
        b->gen->math == GEN_MATH_IDIV)
        return NULL;
    if (b->gen->math == GEN_MATH_QUOTIENT)
        return is_signed ? v->quotient_s32 : v->quotient_u32;
    return is_signed ? v->remainder_s32 : v->remainder_u32;
}

static eu_handler *const *operation_of(const struct builder *b, enum domain domain)
{
    switch (b->gen->op) {
    case GEN_ADD:
        return BY_KIND(add, domain);
    case GEN_MUL:
        return BY_KIND(mul, domain);
    case GEN_MAD:
        if (domain < F32)
            return domain == U32 && !range_of(b->gen, 3).reads_accumulator ? b->vectors->mad_u32 : NULL;
        return is_all_halves(b->gen) ? b->vectors->mad_f16 : BY_PRECISION(mad, domain);
    case GEN_AND:
        return BY_WIDTH(and, domain);
    case GEN_OR:
        return BY_WIDTH(or, domain);
    case GEN_XOR:
        return BY_WIDTH(xor, domain);
    case GEN_SHL:
        return BY_WIDTH(shl, domain);
    case GEN_SHR:
    case GEN_ASR:
        return BY_SIGN(shr, domain);
    case GEN_ROL:
    case GEN_ROR:
        if (domain != U32 || element_size(&b->gen->dst) != sizeof(uint32_t))
            return NULL;
        return b->gen->op == GEN_ROL ? b->vectors->rol_u32 : b->vectors->ror_u32;
    case GEN_SEL:
        if (domain >= F32 &&
            (sim_options()->device->min_max_signals || !sim_options()->device->has_float_denormals))
            return NULL;
        if (b->gen->cond == GEN_COND_LT)
            return BY_DOMAIN(min, domain);
        return b->gen->cond == GEN_COND_GE ? BY_DOMAIN(max, domain) : NULL;
    case GEN_RNDD:
        return b->vectors->floor_f32;
    case GEN_RNDU:
        return b->vectors->ceil_f32;
    case GEN_RNDZ:
        return b->vectors->trunc_f32;
    case GEN_RNDE:
        return b->vectors->round_f32;
    case GEN_LZD:
        return domain == U32 ? b->vectors->lzd_u32 : NULL;
    case GEN_MATH:
        if (domain == F32)
            return math_operation(b);
        return domain == U32 ? division(b) : NULL;
    case GEN_CBIT:
        return domain == U32 && element_size(&b->gen->src[0]) == sizeof(uint32_t) ? b->vectors->cbit_u32
                                                                                  : NULL;
    default:
        return NULL;
    }
}

static struct value compute(struct builder *b, enum domain domain, const struct value src[3])
{
    struct value ones = constant(domain, UINT64_MAX);

    if (b->gen->op == GEN_MOV)
        return src[0];
    if (b->gen->op == GEN_NOT)
        return build(b, BY_WIDTH(xor, domain), domain, &src[0], &ones, NULL);
    if (b->gen->op == GEN_SEL && !b->gen->cond)
        return select_by(b, b->mask.flag, src[0], src[1]);
    if (b->gen->op == GEN_CSEL && !b->gen->pred) {
        compare(b, EU_FLAG_DERIVED, src[2], constant(domain, 0));
        return select_by(b, EU_FLAG_DERIVED, src[0], src[1]);
    }

    eu_handler *const *operation = operation_of(b, domain);
    b->has_failed |= !operation;
    return operation ? build(b, operation, domain, &src[0], &src[1], &src[2]) : src[0];
}

static void vectorize_comparison(struct builder *b, const struct value src[3])
{
    struct gen_operand dst = eu_as_source(&b->gen->dst);
    enum domain domain = gen_types[dst.type].size == 8 ? U64 : U32;

    compare(b, eu_flag_of(b->gen), src[0], src[1]);
    if (is_null(&dst))
        return;
    b->has_failed |= b->gen->pred || dst.file != GEN_GRF;
    build_store(b, select_by(b, eu_flag_of(b->gen), constant(domain, UINT64_MAX), constant(domain, 0)), &dst);
}

/* A condition looks at the value as it is stored, so it is read back. */
static void store_and_test(struct builder *b, struct value result)
{
    const struct gen_inst *inst = b->gen;
    struct gen_operand dst = eu_as_source(&inst->dst);

    result = build_conversion(b, result, dst.type, inst->saturate);
    if (is_null(&dst)) {
        b->has_failed |= dst.type == GEN_HF;
        result = build_as_stored(b, result, dst.type);
    } else {
        build_store(b, result, &dst);
        if (writes_flag(inst))
            result = build_load(b, &dst, domain_of(dst.type));
        b->has_failed |= writes_flag(inst) && dst.file != GEN_GRF;
    }
    if (writes_flag(inst))
        compare(b, eu_flag_of(inst), result, constant(result.domain, 0));
}

/* The integer accumulator's lanes as qwords. They line up only if they follow one another. */
static struct gen_operand whole_accumulator(struct builder *b, struct gen_operand accumulator)
{
    b->has_failed |= accumulator.byte || accumulator.nr != GEN_ARF_ACC || accumulator.vstride != 1;
    accumulator.type = GEN_UQ;
    return accumulator;
}

/* The pair that gives the high half of a product: a mul into the accumulator, then a mach. */
static void vectorize_long_product(struct builder *b)
{
    const struct gen_inst *inst = b->gen;
    struct gen_operand dst = eu_as_source(&inst->dst);
    struct gen_operand accumulator =
        whole_accumulator(b, inst->op == GEN_MUL ? dst : eu_implicit_accumulator(inst));
    struct value src[3], half = constant(U64, 32);

    b->has_failed |= inst->saturate || inst->cond || range_of(inst, 2).reads_accumulator ||
                     inst->acc_write != (inst->op == GEN_MACH) ||
                     inst->acc_write == is_arf(&dst, GEN_ARF_ACC) ||
                     gen_types[dst.type].size > sizeof(uint32_t);
    load_sources(b, U64, src);
    if (inst->op == GEN_MUL)
        return build_store(b, build(b, b->vectors->mul_u64, U64, &src[0], &src[1], NULL), &accumulator);

    src[2] = build_load(b, &accumulator, U64);
    build_store(b, build(b, b->vectors->mach_u64, U64, &src[0], &src[1], &src[2]), &accumulator);

    struct value high = build(b, b->vectors->shr_u64, U64, &src[2], &half, NULL);
    if (!is_null(&dst))
        build_store(b, build_conversion(b, high, dst.type, false), &dst);
}

/* The product with the low word is in the accumulator, which stays as it is. */
static void vectorize_low_product(struct builder *b)
{
    const struct gen_inst *inst = b->gen;
    struct gen_operand dst = eu_as_source(&inst->dst);
    struct gen_operand accumulator = whole_accumulator(b, eu_implicit_accumulator(inst));
    struct value src[3];

    b->has_failed |= inst->saturate || dst.file != GEN_GRF || range_of(inst, 2).reads_accumulator;
    load_sources(b, U64, src);
    src[2] = build_load(b, &accumulator, U64);

    struct value product = build(b, b->vectors->mach_u64, U64, &src[0], &src[1], &src[2]);
    build_store(b, build_conversion(b, product, dst.type, false), &dst);
}

static void vectorize_carry(struct builder *b)
{
    const struct eu_vectors *v = b->vectors;
    const struct gen_inst *inst = b->gen;
    struct gen_operand dst = eu_as_source(&inst->dst);
    struct gen_operand accumulator = whole_accumulator(b, eu_implicit_accumulator(inst));
    bool adds = inst->op == GEN_ADDC;
    struct value src[3];

    b->has_failed |= inst->saturate || inst->cond || !inst->acc_write || dst.file != GEN_GRF ||
                     range_of(inst, 2).reads_accumulator;
    load_sources(b, U32, src);
    build_store(b, build(b, adds ? v->carry_u32 : v->borrow_u32, U64, &src[0], &src[1], NULL), &accumulator);
    build_store(b, build(b, adds ? v->add_u32 : v->sub_u32, U32, &src[0], &src[1], NULL), &dst);
}

static bool uses_halves(const struct gen_inst *inst)
{
    return inst->dst.type == GEN_HF || inst->src[0].type == GEN_HF || inst->src[1].type == GEN_HF ||
           inst->src[2].type == GEN_HF;
}

/* Halves are computed as floats, which the host cannot flush for them. */
static const struct eu_step *interpret_if_flushing(struct eu_thread *thread, const struct eu_step *step)
{
    if (!thread->flushed_types)
        return step + 1;
    eu_interpret(thread, step);
    return &thread->kernel->steps.items[step->inst[1].first_step];
}

static void vectorize(struct builder *b)
{
    const struct gen_inst *inst = b->gen;
    bool is_real = gen_types[inst->src[0].type].is_float;
    bool writes_integer_accumulator = is_arf(&inst->dst, GEN_ARF_ACC) && !gen_types[inst->dst.type].is_float;

    if (eu_is_low_mach(inst))
        return vectorize_low_product(b);
    if (inst->op == GEN_ADDC || inst->op == GEN_SUBB)
        return vectorize_carry(b);
    if (!is_real && (inst->op == GEN_MACH || (inst->op == GEN_MUL && writes_integer_accumulator)))
        return vectorize_long_product(b);

    enum domain domain = is_real ? domain_of(inst->src[0].type) : integer_domain(inst);
    if (domain == DOMAIN_COUNT || inst->acc_write || writes_integer_accumulator) {
        b->has_failed = true;
        return;
    }

    struct value src[3];
    load_sources(b, domain, src);
    if (inst->op == GEN_CMP)
        vectorize_comparison(b, src);
    else
        store_and_test(b, compute(b, domain, src));
}

/* Halves that are only moved need not become floats. */
static struct gen_inst simplified(struct gen_inst inst)
{
    if (eu_is_raw_move(&inst) && inst.dst.type == GEN_HF && inst.dst.file == GEN_GRF &&
        inst.src[0].file != GEN_ARF)
        inst.dst.type = inst.src[0].type = GEN_UW;
    return inst;
}

bool eu_vectorize(struct eu_kernel *kernel, const struct eu_inst *inst, const struct eu_vectors *vectors)
{
    struct gen_inst gen = simplified(inst->gen);
    struct builder b = {
        .kernel = kernel,
        .inst = inst,
        .gen = &gen,
        .vectors = vectors,
        .mask = eu_mask_of(&inst->gen),
        .has_failed = inst->gen.exec_size > EU_VECTOR_LANES,
    };
    uint32_t first_step = kernel->steps.count;

    if (eu_is_indirect_copy(b.gen)) {
        eu_add_step(kernel, inst, eu_copy_indirect);
        return true;
    }
    if (uses_halves(b.gen) && (b.gen->op != GEN_MOV || b.gen->cond))
        eu_add_step(kernel, inst, interpret_if_flushing);
    b.first_step = kernel->steps.count;
    if (!b.has_failed)
        vectorize(&b);
    if (b.has_failed)
        kernel->steps.count = first_step;
    return !b.has_failed;
}

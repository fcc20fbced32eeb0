#include "sim/eu/builder.h"

#include "sim/eu/interpret.h"
#include "sim/eu/operands.h"

enum { ZEROS = offsetof(struct eu_thread, zeros), IRREGULAR = 1 << 15 };

enum domain domain_of(enum gen_type type)
{
    if (gen_types[type].is_float)
        return type == GEN_DF ? F64 : F32;
    if (gen_types[type].size == sizeof(uint64_t))
        return gen_types[type].is_signed ? S64 : U64;
    return gen_types[type].is_signed ? S32 : U32;
}

struct value constant(enum domain domain, uint64_t bits)
{
    return (struct value){
        .source = {.packed = ZEROS, .scalar = ZEROS, .flip = bits}, .domain = domain, .is_scalar = true};
}

static struct value value_at(unsigned offset, enum domain domain, bool is_scalar)
{
    struct eu_source source = {.packed = is_scalar ? ZEROS : offset, .scalar = is_scalar ? offset : ZEROS};

    return (struct value){.source = source, .domain = domain, .is_scalar = is_scalar};
}

static enum eu_width width_of(const struct builder *b)
{
    if (b->gen->exec_size == 1)
        return EU_SCALAR;
    return b->gen->exec_size < EU_VECTOR_LANES ? EU_NARROW : EU_WIDE;
}

struct eu_step *last_step(const struct builder *b)
{
    return &vec_last(&b->kernel->steps);
}

struct value build(struct builder *b, const eu_operation operation, enum domain domain,
                   const struct value *first, const struct value *second, const struct value *third)
{
    const struct value *sources[] = {first, second, third};
    struct eu_step *step = eu_add_step(b->kernel, b->inst, NULL);
    bool is_scalar = true;

    for (unsigned i = 0; i < ARRAY_SIZE(sources); i++) {
        step->src[i] = (sources[i] ? *sources[i] : constant(U32, 0)).source;
        is_scalar &= !sources[i] || sources[i]->is_scalar;
    }
    step->run = operation[is_scalar ? EU_SCALAR : width_of(b)];
    step->dst = offsetof(struct eu_thread, temporaries) + b->temporary * sizeof(uint64_t[EU_VECTOR_LANES]);
    step->mask = (struct eu_mask){.lanes = b->mask.lanes, .forced = UINT32_MAX, .flag = EU_FLAG_ALWAYS};
    return value_at(step->dst, domain, is_scalar);
}

/* The elements from one lane to the next. */
static unsigned region_stride(const struct gen_operand *operand, unsigned lanes)
{
    if (lanes == 1)
        return 0;
    if (operand->width == 1)
        return operand->vstride;
    return operand->width >= lanes || operand->vstride == operand->width * operand->hstride ? operand->hstride
                                                                                            : IRREGULAR;
}

/* Lanes that are wider than their elements, each holding one at the same position. */
struct layout {
    unsigned offset, lane_bytes, shift, element_bits;
    bool is_scalar, is_packed;
};

static struct layout layout_of(struct builder *b, const struct gen_operand *operand)
{
    struct eu_place place = eu_place_of(operand);
    unsigned size = gen_types[operand->type].size, stride = region_stride(operand, b->gen->exec_size);
    unsigned lane_bytes = stride ? stride * place.pitch : size, within = place.start % lane_bytes;
    bool is_plain = operand->file == GEN_GRF || is_arf(operand, GEN_ARF_ACC) ||
                    is_arf(operand, GEN_ARF_FLAG) || is_arf(operand, GEN_ARF_ADDRESS) ||
                    is_arf(operand, GEN_ARF_NOTIFY);

    if (!is_plain || operand->indirect || lane_bytes > sizeof(uint64_t) ||
        place.start + (b->gen->exec_size - 1) * stride * place.pitch + size > place.end) {
        b->has_failed = true;
        lane_bytes = size;
    }
    return (struct layout){
        .offset = place.start - within,
        .lane_bytes = lane_bytes,
        .shift = 8 * within,
        .element_bits = 8 * size,
        .is_scalar = !stride,
        .is_packed = lane_bytes == size && size >= sizeof(uint32_t),
    };
}

static struct value extend(struct builder *b, const eu_operation load, struct value raw, enum domain domain,
                           unsigned shift, unsigned bits)
{
    struct value sign = constant(U32, domain == S32 ? UINT64_C(1) << (bits - 1) : 0);
    struct value value = build(b, load, domain, &raw, &sign, NULL);

    last_step(b)->shift = shift;
    last_step(b)->element_bits = bits;
    return value;
}

static struct value load_register(struct builder *b, const struct gen_operand *operand)
{
    const struct eu_vectors *v = b->vectors;
    const eu_operation *loads[] = {&v->load_u8, &v->load_u16, &v->load_u32, &v->load_u64};
    struct layout layout = layout_of(b, operand);
    struct value raw = value_at(layout.offset, domain_of(operand->type), layout.is_scalar);

    if (layout.is_packed)
        return raw;
    return extend(b, *loads[log2_floor(layout.lane_bytes)], raw, raw.domain, layout.shift,
                  layout.element_bits);
}

static struct value load_immediate(struct builder *b, const struct gen_operand *operand, enum domain domain)
{
    struct value raw = constant(domain, operand->imm);

    if (operand->type == GEN_V || operand->type == GEN_UV) {
        b->has_failed |= eu_nibbles_per_lane(b->gen) != 1;
        raw.is_scalar = b->gen->exec_size == 1;
        return extend(b, b->vectors->load_nibbles, raw, operand->type == GEN_V ? S32 : U32, 0, 4);
    }
    b->has_failed |= operand->type == GEN_VF;
    return gen_types[operand->type].is_float
               ? raw
               : constant(domain, integer_from_bits(operand->type, operand->imm));
}

static struct value apply_modifiers(struct builder *b, struct value value, const struct gen_operand *operand)
{
    const struct eu_vectors *v = b->vectors;

    if (value.domain >= F32) {
        value.source.adjust = (uint32_t)operand->abs << 31;
        value.source.flip ^= (uint64_t)operand->negate << (value.domain == F64 ? 63 : 31);
        return value;
    }
    if (operand->abs && gen_types[operand->type].is_signed)
        value = build(b, is_wide(value.domain) ? v->abs_s64 : v->abs_s32, value.domain, &value, NULL, NULL);
    if (operand->negate) {
        value.source.flip = UINT64_MAX;
        value.source.adjust = !eu_inverts(b->gen);
    }
    return value;
}

struct value build_load(struct builder *b, const struct gen_operand *operand, enum domain domain)
{
    const struct eu_vectors *v = b->vectors;
    struct value value =
        operand->file == GEN_IMM ? load_immediate(b, operand, domain) : load_register(b, operand);

    if (operand->type == GEN_HF)
        value = build(b, v->f16_to_f32, F32, &value, NULL, NULL);
    if (domain < F32 && is_wide(domain) && !is_wide(value.domain))
        value = build(b, value.domain == S32 ? v->s32_to_s64 : v->u32_to_u64, domain, &value, NULL, NULL);
    b->has_failed |= is_wide(domain) != is_wide(value.domain);
    value.domain = domain;
    return apply_modifiers(b, value, operand);
}

/* `value` is signed, and wider than the type. */
static struct value clamp(struct builder *b, struct value value, enum gen_type type)
{
    const struct eu_vectors *v = b->vectors;
    struct value lowest = constant(value.domain, integer_saturate(type, INT64_MIN));
    struct value highest = constant(value.domain, integer_saturate(type, INT64_MAX));

    value = build(b, value.domain == S64 ? v->max_s64 : v->max_s32, value.domain, &value, &lowest, NULL);
    return build(b, value.domain == S64 ? v->min_s64 : v->min_s32, value.domain, &value, &highest, NULL);
}

static struct value convert_to_real(struct builder *b, struct value value, enum domain to, bool saturate)
{
    const struct eu_vectors *v = b->vectors;
    const struct {
        const eu_operation *to_float, *to_double;
    } conversions[DOMAIN_COUNT] = {
        [U32] = {&v->u32_to_f32, &v->u32_to_f64}, [S32] = {&v->s32_to_f32, &v->s32_to_f64},
        [U64] = {&v->u64_to_f32, &v->u64_to_f64}, [S64] = {&v->s64_to_f32, &v->s64_to_f64},
        [F32] = {NULL, &v->f32_to_f64},           [F64] = {&v->f64_to_f32, NULL},
    };
    const eu_operation *conversion =
        to == F64 ? conversions[value.domain].to_double : conversions[value.domain].to_float;

    if (conversion)
        value = build(b, *conversion, to, &value, NULL, NULL);
    b->has_failed |= value.domain != to || (saturate && to == F64);
    return saturate ? build(b, v->saturate_f32, to, &value, NULL, NULL) : value;
}

struct value build_conversion(struct builder *b, struct value value, enum gen_type type, bool saturate)
{
    const struct eu_vectors *v = b->vectors;
    enum domain to = domain_of(type);

    if (type == GEN_HF) {
        b->has_failed |= value.domain == F64;
        value = convert_to_real(b, value, F32, saturate);
        return build(b, v->f32_to_f16, U32, &value, NULL, NULL);
    }
    if (to >= F32)
        return convert_to_real(b, value, to, saturate);
    if (value.domain == F64 || (value.domain == F32 && is_wide(to))) {
        value = convert_to_real(b, value, F64, false);
        value = build(b, to == U64 ? v->f64_to_u64 : v->f64_to_s64, S64, &value, NULL, NULL);
        saturate = !is_wide(to);
    } else if (value.domain == F32) {
        value = build(b, type == GEN_UD ? v->f32_to_u32 : v->f32_to_s32, S32, &value, NULL, NULL);
        return gen_types[type].size < sizeof(uint32_t) ? clamp(b, value, type) : value;
    }
    if (saturate)
        value = clamp(b, value, type);
    if (is_wide(value.domain) && !is_wide(to))
        return extend(b, v->load_u64, value, U32, 0, 32);
    if (is_wide(to) && !is_wide(value.domain))
        return build(b, value.domain == S32 ? v->s32_to_s64 : v->u32_to_u64, to, &value, NULL, NULL);
    return value;
}

struct value build_as_stored(struct builder *b, struct value value, enum gen_type type)
{
    unsigned bits = 8 * gen_types[type].size;

    value.domain = domain_of(type);
    return bits < 32 ? extend(b, b->vectors->load_u32, value, value.domain, 0, bits) : value;
}

/* Whether the last step made the value, and so might as well write it to the destination. */
static bool is_fresh(const struct builder *b, const struct value *value)
{
    const struct eu_source *source = &value->source;

    return b->kernel->steps.count > b->first_step && !source->flip && !source->adjust &&
           value->is_scalar == (b->gen->exec_size == 1) &&
           last_step(b)->dst == (value->is_scalar ? source->scalar : source->packed);
}

void build_store(struct builder *b, struct value value, const struct gen_operand *operand)
{
    const struct eu_vectors *v = b->vectors;
    const eu_operation *stores[] = {&v->store_u8, &v->store_u16, &v->store_u32, &v->store_u64};
    const eu_operation *moves[] = {&v->move_u32, &v->move_u32, &v->move_u64,
                                   &v->move_u64, &v->move_f32, &v->move_f64};
    struct layout layout = layout_of(b, operand);

    /* A store takes the bits as they are, so a float's modifiers need a step of their own. */
    if (!layout.is_packed && value.domain == F32 && value.source.adjust)
        value = build(b, v->move_f32, F32, &value, NULL, NULL);
    if (!layout.is_packed || !is_fresh(b, &value)) {
        value.is_scalar = b->gen->exec_size == 1;
        build(b, layout.is_packed ? *moves[value.domain] : *stores[log2_floor(layout.lane_bytes)], U32,
              &value, NULL, NULL);
        last_step(b)->shift = layout.shift;
        last_step(b)->element_bits = layout.element_bits;
    }

    /* A select's predicate is one of its sources. */
    struct eu_step *step = last_step(b);
    if (step->mask.flag == EU_FLAG_ALWAYS)
        step->mask = b->mask;
    step->mask.forced = b->mask.forced;
    step->mask.first_channel = b->mask.first_channel;
    step->dst = layout.offset;
}

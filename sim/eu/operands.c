#include "sim/eu/operands.h"

#include <math.h>

#include "sim/eu/number.h"

#define MEMBER(name) offsetof(struct eu_thread, name), sizeof(((struct eu_thread *)0)->name)

static const struct arf {
    uint16_t offset, size;
    uint8_t bytes_per_register;
} arfs[16] = {
    [GEN_ARF_ADDRESS >> 4] = {MEMBER(address), GEN_GRF_BYTES},
    [GEN_ARF_ACC >> 4] = {MEMBER(float_accumulator), GEN_GRF_BYTES},
    [GEN_ARF_FLAG >> 4] = {offsetof(struct eu_thread, flags), 2 * sizeof(uint32_t), sizeof(uint32_t)},
    [GEN_ARF_CE >> 4] = {MEMBER(active), GEN_GRF_BYTES},
    [GEN_ARF_STATE >> 4] = {MEMBER(state), GEN_GRF_BYTES},
    [GEN_ARF_CONTROL >> 4] = {MEMBER(control), GEN_GRF_BYTES},
    [GEN_ARF_NOTIFY >> 4] = {MEMBER(notifications), GEN_GRF_BYTES},
    [GEN_ARF_TIMESTAMP >> 4] = {MEMBER(timestamp), GEN_GRF_BYTES},
};

inline struct eu_place eu_place_of(const struct gen_operand *operand)
{
    unsigned size = gen_types[operand->type].size;
    const struct arf *arf = &arfs[operand->nr >> 4];

    if (operand->file == GEN_GRF)
        return (struct eu_place){operand->nr * GEN_GRF_BYTES + operand->byte, GEN_GRF_COUNT * GEN_GRF_BYTES,
                                 size};

    unsigned byte = (operand->nr & 0xf) * arf->bytes_per_register + operand->byte;
    if (!is_arf(operand, GEN_ARF_ACC) || gen_types[operand->type].is_float)
        return (struct eu_place){arf->offset + byte, arf->offset + arf->size, size};

    const struct arf integers = {MEMBER(integer_accumulator), 0};
    return (struct eu_place){integers.offset + byte / size * sizeof(int64_t), integers.offset + integers.size,
                             sizeof(int64_t)};
}

struct gen_operand eu_as_source(const struct gen_operand *destination)
{
    struct gen_operand source = *destination;

    source.vstride = destination_stride(destination);
    source.width = 1;
    source.hstride = 0;
    return source;
}

struct gen_operand eu_implicit_accumulator(const struct gen_inst *inst)
{
    unsigned size = gen_types[inst->dst.type].size;
    bool is_second = gen_types[inst->dst.type].is_float && inst->first_channel * size & GEN_GRF_BYTES;

    return (struct gen_operand){
        .file = GEN_ARF,
        .type = inst->dst.type,
        .nr = is_second ? GEN_ARF_ACC + 1 : GEN_ARF_ACC,
        .byte = inst->dst.byte,
        .vstride = destination_stride(&inst->dst),
        .width = 1,
    };
}

enum gen_type eu_element_type(const struct gen_operand *operand)
{
    switch (operand->type) {
    case GEN_UV:
        return GEN_UW;
    case GEN_V:
        return GEN_W;
    case GEN_VF:
        return GEN_F;
    default:
        return operand->type;
    }
}

static inline void *element_at(struct eu_thread *thread, const struct gen_operand *operand,
                               struct eu_place place, unsigned lane)
{
    unsigned row = lane >> __builtin_ctz(operand->width), column = lane & (operand->width - 1);
    bool has_row_addresses = operand->vstride == GEN_VXH;
    unsigned element = (has_row_addresses ? 0 : row * operand->vstride) + column * operand->hstride;

    if (operand->indirect) {
        place.start = thread->address[operand->address + (has_row_addresses ? row : 0)];
        place.start = (uint16_t)(place.start + operand->address_offset);
    }

    unsigned offset = place.start + element * place.pitch;
    if (offset + place.pitch > place.end || offset & (place.pitch - 1)) {
        if (operand->indirect)
            eu_stop(thread, "lane %u addresses byte %u of the registers: misaligned or beyond them", lane,
                    offset);
        eu_stop(thread, "this architecture register, or this part of it, is not modelled");
    }
    return (uint8_t *)thread + offset;
}

/* A sign, three bits of exponent and four of fraction, with no denormals. */
static uint64_t unpack_float(uint8_t byte)
{
    double magnitude = byte & 0x7f ? ldexp(16 + (byte & 0xf), (byte >> 4 & 7) - 7) : 0;

    return real_to_bits(GEN_F, byte & 0x80 ? -magnitude : magnitude);
}

static uint64_t immediate_element(const struct gen_inst *inst, const struct gen_operand *operand,
                                  unsigned lane)
{
    uint64_t nibble = operand->imm >> lane * eu_nibbles_per_lane(inst) % 8 * 4 & 0xf;

    switch (operand->type) {
    case GEN_UV:
        return nibble;
    case GEN_V:
        return sign_extend(nibble, 4);
    case GEN_VF:
        return unpack_float(operand->imm >> lane % 4 * 8);
    default:
        return operand->imm;
    }
}

void eu_read_elements(struct eu_thread *thread, const struct gen_operand *operand, uint32_t lanes,
                      uint64_t values[EU_MAX_LANES])
{
    struct eu_place place = eu_place_of(operand);

    eu_foreach_lane (lane, lanes) {
        if (operand->file == GEN_IMM) {
            values[lane] = immediate_element(&thread->inst->gen, operand, lane);
        } else {
            memcpy(&values[lane], element_at(thread, operand, place, lane), sizeof(*values));
            values[lane] &= low_mask(8 * place.pitch);
        }
    }
}

void eu_write_elements(struct eu_thread *thread, const struct gen_operand *operand, uint32_t lanes,
                       const uint64_t values[EU_MAX_LANES])
{
    struct eu_place place = eu_place_of(operand);

    eu_foreach_lane (lane, lanes) {
        void *element = element_at(thread, operand, place, lane);

        if (place.pitch == sizeof(uint32_t))
            *(uint32_t *)element = values[lane];
        else if (place.pitch == sizeof(uint64_t))
            *(uint64_t *)element = values[lane];
        else
            memcpy(element, &values[lane], place.pitch);
    }
}

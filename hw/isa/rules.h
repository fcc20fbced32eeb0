/* The validator's groups of rules. Each gives the first rule that is broken, or NULL.
 *
 * Sources: "Register Region Restrictions" and "Accumulator Registers" in the Broxton PRM, volume 6; the
 * instruction pages of the Ivy Bridge PRM, volume 4 part 3; the Skylake workarounds, volume 16, by number. */
#pragma once

#include "hw/isa/tables.h"
#include "hw/messages.h"

#define REQUIRE(condition, rule) \
    do {                         \
        if (!(condition))        \
            return rule;         \
    } while (0)

#define REQUIRE_RULES(rules)         \
    do {                             \
        const char *broken_ = rules; \
        if (broken_)                 \
            return broken_;          \
    } while (0)

#define TYPE_BIT(type) (1u << (type))

/* An instruction of the basic or the three-source form, with what several rules ask about it. */
struct alu_inst {
    const struct gen_device *device;
    const struct gen_inst *inst;
    unsigned sources;
    unsigned source_types; /* A set of TYPE_BIT. */
    unsigned type_size;    /* Of the type that the operation is done in, in bytes. */
    bool mixed_float;      /* Has both float and half operands. */
};

const char *gen_type_rules(const struct alu_inst *alu);
const char *gen_region_rules(const struct alu_inst *alu);
const char *gen_chip_rules(const struct alu_inst *alu);
const char *gen7_alu_rules(const struct alu_inst *alu);
const char *gen7_branch_rules(const struct gen_device *device, const struct gen_inst *inst);
const char *gen_send_rules(const struct gen_device *device, const struct gen_inst *inst);

static inline bool has_modifier(const struct gen_operand *src)
{
    return src->negate || src->abs;
}

static inline bool sets_local_offset(const struct gen_device *device, const struct gen_inst *inst)
{
    return device->needs_local_offset && is_arf(&inst->dst, GEN_ARF_STATE) && inst->exec_size == 1 &&
           inst->dst.byte == gen_field_dword(GEN_SR0_LOCAL_OFFSET) * sizeof(uint32_t);
}

/* Whether consecutive channels read consecutive elements, `stride` apart. */
static inline bool has_stride(const struct gen_operand *src, unsigned exec_size, unsigned stride)
{
    if (src->width == 1)
        return src->vstride == stride;
    return src->hstride == stride && (src->width == exec_size || src->vstride == src->width * stride);
}

/* These count bytes from the start of the operand's first register. */
static inline unsigned source_byte(const struct gen_operand *src, unsigned channel)
{
    unsigned row = channel >> log2_floor(src->width), column = channel & (src->width - 1);

    return src->byte + (row * src->vstride + column * src->hstride) * element_size(src);
}

static inline unsigned destination_byte(const struct gen_operand *dst, unsigned channel)
{
    return dst->byte + channel * dst->hstride * element_size(dst);
}

static inline bool spans_two_registers(const struct gen_operand *src, unsigned exec_size)
{
    return src->file == GEN_GRF && !src->indirect && source_byte(src, exec_size - 1) >= GEN_GRF_BYTES;
}

/* Whether the results lie on one side of a boundary, or half on each. */
static inline bool divides_evenly(const struct gen_inst *inst, unsigned boundary)
{
    const struct gen_operand *dst = &inst->dst;
    unsigned half = inst->exec_size / 2;

    return dst->byte >= boundary || destination_byte(dst, inst->exec_size - 1) < boundary ||
           (destination_byte(dst, half - 1) < boundary && destination_byte(dst, half) >= boundary);
}

/* Whether a source lies in one register, or half in each of two. */
static inline bool is_read_evenly(const struct gen_inst *inst, const struct gen_operand *src)
{
    unsigned half = inst->exec_size / 2;

    return source_byte(src, inst->exec_size - 1) < GEN_GRF_BYTES ||
           (source_byte(src, half - 1) < GEN_GRF_BYTES && source_byte(src, half) >= GEN_GRF_BYTES);
}

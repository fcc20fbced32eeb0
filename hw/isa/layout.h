/* Where each field lies in the 128-bit instruction. The positions hold from Gen8 to Gen11. */
#pragma once

#include "hw/isa/tables.h"

struct raw_inst {
    uint64_t half[2];
};

/* No field crosses the middle of the instruction. */
struct field {
    uint8_t low, bits;
};

#define BITS(high, low) {low, (high) - (low) + 1}
#define BIT(position) BITS(position, position)

static inline uint64_t get(const struct raw_inst *raw, struct field field)
{
    return raw->half[field.low / 64] >> field.low % 64 & low_mask(field.bits);
}

/* The field must still be zero. */
static inline void put(struct raw_inst *raw, struct field field, uint64_t value)
{
    raw->half[field.low / 64] |= (value & low_mask(field.bits)) << field.low % 64;
}

/* A value kept in several fields, least significant first. Unused pieces have no bits. */
struct scattered_field {
    struct field pieces[8];
};

static inline uint64_t gather(const struct raw_inst *raw, const struct scattered_field *field)
{
    uint64_t value = 0;
    unsigned shift = 0;

    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(field->pieces); i++) {
        value |= get(raw, field->pieces[i]) << shift;
        shift += field->pieces[i].bits;
    }
    return value;
}

static inline void scatter(struct raw_inst *raw, const struct scattered_field *field, uint64_t value)
{
    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(field->pieces); i++) {
        put(raw, field->pieces[i], value);
        value >>= field->pieces[i].bits;
    }
}

static const struct {
    struct field opcode, align16, no_dd_clear, no_dd_check, channel_group, thread_control, pred, pred_inverse;
    struct field exec_size, function, acc_write, compacted, breakpoint, saturate, flag, no_mask;
    struct field imm32, imm64, jip, uip;
} common_fields = {
    .opcode = BITS(6, 0),
    .align16 = BIT(8),
    .no_dd_clear = BIT(9),
    .no_dd_check = BIT(10),
    .channel_group = BITS(13, 11),
    .thread_control = BITS(15, 14),
    .pred = BITS(19, 16),
    .pred_inverse = BIT(20),
    .exec_size = BITS(23, 21),
    .function = BITS(27, 24), /* The conditional modifier, math function or shared function. */
    .acc_write = BIT(28),     /* Branch control, in a branch. */
    .compacted = BIT(29),
    .breakpoint = BIT(30),
    .saturate = BIT(31),
    .flag = BITS(33, 32),
    .no_mask = BIT(34),
    .imm32 = BITS(127, 96),
    .imm64 = BITS(127, 64),
    .jip = BITS(127, 96),
    .uip = BITS(95, 64),
};

/* An operand of the basic form. A destination lacks some of the fields. */
struct operand_fields {
    struct field file, type, nr, byte, hstride, width, vstride, abs, negate, mme, indirect, address;
    struct scattered_field address_offset;
};

enum { FILE_CODE_IMM = 3, VSTRIDE_CODE_VXH = 15, MME_CODE_NONE = 8 };

static const struct operand_fields dst_fields = {
    .file = BITS(36, 35),
    .type = BITS(40, 37),
    .byte = BITS(52, 48),
    .mme = BITS(51, 48),
    .nr = BITS(60, 53),
    .address_offset = {{BITS(56, 48), BIT(47)}},
    .address = BITS(60, 57),
    .hstride = BITS(62, 61),
    .indirect = BIT(63),
};

#define SOURCE_FIELDS(type_base, base, offset_sign)                   \
    {                                                                 \
        .file = BITS(type_base + 1, type_base),                       \
        .type = BITS(type_base + 5, type_base + 2),                   \
        .byte = BITS(base + 4, base),                                 \
        .mme = BITS(base + 3, base),                                  \
        .nr = BITS(base + 12, base + 5),                              \
        .address_offset = {{BITS(base + 8, base), BIT(offset_sign)}}, \
        .address = BITS(base + 12, base + 9),                         \
        .abs = BIT(base + 13),                                        \
        .negate = BIT(base + 14),                                     \
        .indirect = BIT(base + 15),                                   \
        .hstride = BITS(base + 17, base + 16),                        \
        .width = BITS(base + 20, base + 18),                          \
        .vstride = BITS(base + 24, base + 21),                        \
    }

static const struct operand_fields src_fields[2] = {SOURCE_FIELDS(41, 64, 95), SOURCE_FIELDS(89, 96, 121)};

/* The three-source form, which is Align16: a row is four channels, chosen by a swizzle or a write mask.
 * A double takes two channels. */
struct ternary_source_fields {
    struct field replicate, swizzle, nr, abs, negate, is_half;
    struct scattered_field word_offset;
};

enum {
    SWIZZLE_XYZW = 0xe4,
    SWIZZLE_XYXY = 0x44,
    SWIZZLE_ZWZW = 0xee,
    WRITE_X = 1,
    WRITE_XY = 3,
    WRITE_XYZW = 15
};

static inline unsigned scalar_write_mask(enum gen_type type, unsigned element)
{
    return type == GEN_DF ? WRITE_XY << 2 * element : WRITE_X << element;
}

#define TERNARY_SOURCE_FIELDS(base, modifiers, ...)                \
    {.replicate = BIT(base),                                       \
     .swizzle = BITS(base + 8, base + 1),                          \
     .word_offset = {{BIT(base + 20), BITS(base + 11, base + 9)}}, \
     .nr = BITS(base + 19, base + 12),                             \
     .abs = BIT(modifiers),                                        \
     .negate = BIT(modifiers + 1),                                 \
     __VA_ARGS__}

static const struct {
    struct field src_type, dst_type, write_mask, dst_dword, dst_nr;
    struct ternary_source_fields src[3];
} ternary_fields = {
    .src_type = BITS(45, 43),
    .dst_type = BITS(48, 46),
    .write_mask = BITS(52, 49),
    .dst_dword = BITS(55, 53),
    .dst_nr = BITS(63, 56),
    .src = {TERNARY_SOURCE_FIELDS(64, 37), TERNARY_SOURCE_FIELDS(85, 39, .is_half = BIT(36)),
            TERNARY_SOURCE_FIELDS(106, 41, .is_half = BIT(35))},
};

/* The three-source form of Gen11, which is Align1. Register numbers and modifiers are where Align16 has them.
 * `other_file` makes the second source the accumulator, and either of the others an immediate. */
struct align1_source_fields {
    struct field other_file, type, vstride, hstride, immediate, byte;
};

static const struct {
    struct field is_float, dst_is_accumulator, dst_has_stride, dst_qword;
    struct align1_source_fields src[3];
} align1_fields = {
    .is_float = BIT(35),
    .dst_is_accumulator = BIT(36),
    .dst_has_stride = BIT(49),
    .dst_qword = BITS(55, 54),
    .src = {{BIT(43), BITS(66, 64), BITS(68, 67), BITS(70, 69), BITS(82, 67), BITS(75, 71)},
            {BIT(44), BITS(87, 85), BITS(89, 88), BITS(91, 90), {0}, BITS(96, 92)},
            {BIT(45), BITS(108, 106), {0}, BITS(112, 111), BITS(124, 109), BITS(117, 113)}},
};

static const struct {
    struct field desc, eot;
    struct scattered_field ex_desc_high;
} send_fields = {
    .desc = BITS(126, 96),
    .eot = BIT(127),
    .ex_desc_high = {{BITS(67, 64), BITS(83, 80), BITS(88, 85), BITS(94, 91)}},
};

static const struct {
    struct field dst_file, src1_file, src1_nr, ex_desc_in_a0, src1_length, desc_in_a0, ex_desc_address;
    struct field ex_desc_high;
} split_send_fields = {
    .dst_file = BIT(35),
    .src1_file = BIT(36),
    .src1_nr = BITS(51, 44),
    .ex_desc_in_a0 = BIT(61),
    .src1_length = BITS(67, 64),
    .desc_in_a0 = BIT(77),
    .ex_desc_address = BITS(82, 80),
    .ex_desc_high = BITS(95, 80),
};

enum { EX_DESC_HIGH_SHIFT = 16 };

/* Where each field lies in the 128-bit instruction. Those that Gen8 moved are in `struct layout`. */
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
    struct field opcode, align16, thread_control, pred, pred_inverse, exec_size, function, acc_write;
    struct field compacted, breakpoint, saturate, imm32, imm64;
} common_fields = {
    .opcode = BITS(6, 0),
    .align16 = BIT(8),
    .thread_control = BITS(15, 14),
    .pred = BITS(19, 16),
    .pred_inverse = BIT(20),
    .exec_size = BITS(23, 21),
    .function = BITS(27, 24), /* The conditional modifier, math function or shared function. */
    .acc_write = BIT(28),     /* Branch control, in a branch. */
    .compacted = BIT(29),
    .breakpoint = BIT(30),
    .saturate = BIT(31),
    .imm32 = BITS(127, 96),
    .imm64 = BITS(127, 64),
};

/* An operand of the basic form. A destination lacks some of the fields. */
struct operand_fields {
    struct field file, type, nr, byte, hstride, width, vstride, abs, negate, mme, indirect, address;
    struct scattered_field address_offset;
};

enum { FILE_CODE_IMM = 3, VSTRIDE_CODE_VXH = 15, MME_CODE_NONE = 8 };

#define DESTINATION_FIELDS(...) \
    {.byte = BITS(52, 48),      \
     .mme = BITS(51, 48),       \
     .nr = BITS(60, 53),        \
     .hstride = BITS(62, 61),   \
     .indirect = BIT(63),       \
     __VA_ARGS__}

#define SOURCE_FIELDS(base, ...)            \
    {.byte = BITS(base + 4, base),          \
     .mme = BITS(base + 3, base),           \
     .nr = BITS(base + 12, base + 5),       \
     .abs = BIT(base + 13),                 \
     .negate = BIT(base + 14),              \
     .indirect = BIT(base + 15),            \
     .hstride = BITS(base + 17, base + 16), \
     .width = BITS(base + 20, base + 18),   \
     .vstride = BITS(base + 24, base + 21), \
     __VA_ARGS__}

#define GEN7_SOURCE_FIELDS(type_base, base)                                                                 \
    SOURCE_FIELDS(base, .file = BITS(type_base + 1, type_base), .type = BITS(type_base + 4, type_base + 2), \
                  .address_offset = {{BITS(base + 9, base)}}, .address = BITS(base + 12, base + 10))

#define GEN8_SOURCE_FIELDS(type_base, base, offset_sign)                                                    \
    SOURCE_FIELDS(base, .file = BITS(type_base + 1, type_base), .type = BITS(type_base + 5, type_base + 2), \
                  .address_offset = {{BITS(base + 8, base), BIT(offset_sign)}},                             \
                  .address = BITS(base + 12, base + 9))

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

struct ternary_fields {
    struct field flag, src_type, dst_type, write_mask, dst_dword, dst_nr;
    struct ternary_source_fields src[3];
};

#define TERNARY_FIELDS(...) \
    {.write_mask = BITS(52, 49), .dst_dword = BITS(55, 53), .dst_nr = BITS(63, 56), __VA_ARGS__}

struct layout {
    struct field no_mask, no_dd_clear, no_dd_check, flag, jip, uip;
    struct scattered_field channel_group;
    uint8_t jump_bytes; /* That a unit of JIP and UIP stands for. */
    struct operand_fields dst, src[2];
    struct ternary_fields ternary;
};

static const struct layout gen7_layout = {
    .no_mask = BIT(9),
    .no_dd_clear = BIT(10),
    .no_dd_check = BIT(11),
    .flag = BITS(90, 89),
    .jip = BITS(111, 96),
    .uip = BITS(127, 112),
    .channel_group = {{BIT(47), BITS(13, 12)}},
    .jump_bytes = GEN_COMPACT_BYTES,
    .dst = DESTINATION_FIELDS(.file = BITS(33, 32), .type = BITS(36, 34), .address_offset = {{BITS(57, 48)}},
                              .address = BITS(60, 58)),
    .src = {GEN7_SOURCE_FIELDS(37, 64), GEN7_SOURCE_FIELDS(42, 96)},
    .ternary = TERNARY_FIELDS(.flag = BITS(34, 33), .src_type = BITS(43, 42), .dst_type = BITS(45, 44),
                              .src = {TERNARY_SOURCE_FIELDS(64, 36), TERNARY_SOURCE_FIELDS(85, 38),
                                      TERNARY_SOURCE_FIELDS(106, 40)}),
};

static const struct layout gen8_layout = {
    .no_dd_clear = BIT(9),
    .no_dd_check = BIT(10),
    .flag = BITS(33, 32),
    .no_mask = BIT(34),
    .jip = BITS(127, 96),
    .uip = BITS(95, 64),
    .channel_group = {{BITS(13, 11)}},
    .jump_bytes = 1,
    .dst = DESTINATION_FIELDS(.file = BITS(36, 35), .type = BITS(40, 37),
                              .address_offset = {{BITS(56, 48), BIT(47)}}, .address = BITS(60, 57)),
    .src = {GEN8_SOURCE_FIELDS(41, 64, 95), GEN8_SOURCE_FIELDS(89, 96, 121)},
    .ternary = TERNARY_FIELDS(.flag = BITS(33, 32), .src_type = BITS(45, 43), .dst_type = BITS(48, 46),
                              .src = {TERNARY_SOURCE_FIELDS(64, 37),
                                      TERNARY_SOURCE_FIELDS(85, 39, .is_half = BIT(36)),
                                      TERNARY_SOURCE_FIELDS(106, 41, .is_half = BIT(35))}),
};

static inline struct field flag_field(const struct layout *layout, const struct gen_inst *inst)
{
    return form_of(inst) == GEN_FORM_TERNARY ? layout->ternary.flag : layout->flag;
}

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

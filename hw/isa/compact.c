/* Between the 128-bit and the 64-bit form of an instruction.
 *
 * The short form keeps the register numbers, and replaces each group of other fields by its index in a table.
 * To compact, each group is looked up, and the result is expanded again: it is taken only if that gives back
 * every bit. */
#include "hw/isa/encoding.h"

static const uint64_t controls[32] = {
    0x2,    0x4000, 0x4001, 0x4002, 0x4003,  0x4004,  0x4005,  0x4007,  0x4008,  0x4009,  0x400d,
    0x6000, 0x6001, 0x6002, 0x6003, 0x6004,  0x6005,  0x6007,  0x6009,  0x600d,  0x6010,  0x6100,
    0x8000, 0x8002, 0x8004, 0x8100, 0x16000, 0x16010, 0x18000, 0x18100, 0x28000, 0x28100,
};

static const uint64_t gen7_data_types[32] = {
    0x8001, 0x8020, 0x8021, 0x8061, 0x80bd, 0x82fd, 0x83a1, 0x83a5, 0x83bd, 0x8421, 0x8c20,
    0x8c21, 0x94a5, 0x9ca4, 0x9ca5, 0xf3bd, 0xf79d, 0xf7bc, 0xf7bd, 0xffbc, 0x20c,  0x803d,
    0x80a5, 0x8420, 0x94a4, 0x9c84, 0xa509, 0xdfbd, 0xffbd, 0xbdac, 0xa528, 0xad28,
};

static const uint64_t gen8_data_types[32] = {
    0x40001, 0x40040, 0x40041, 0x400c1, 0x4015d, 0x405dd, 0x40741, 0x40745, 0x4075d, 0x41041, 0x43040,
    0x43041, 0x45145, 0x47144, 0x47145, 0x5c75d, 0x5d71d, 0x5d75c, 0x5d75d, 0x5f75c, 0x40c,   0x4005d,
    0x40145, 0x41040, 0x45144, 0x47104, 0x49209, 0x5775d, 0x5f75d, 0x4f34c, 0x49248, 0x4b248,
};

static const uint64_t gen11_data_types[32] = {
    0x40001, 0x40040, 0x40041, 0x400c1, 0x40165, 0x40be5, 0x40941, 0x40945, 0x40965, 0x41041, 0x43040,
    0x43041, 0x45145, 0x47144, 0x47145, 0x64965, 0x65925, 0x65964, 0x65965, 0x67964, 0x40c,   0x40065,
    0x40145, 0x41040, 0x45144, 0x47104, 0x49209, 0x6f965, 0x67965, 0x4f34c, 0x49248, 0x4b248,
};

static const uint64_t subregisters[32] = {
    0x0,    0x1,    0x8,    0xf,    0x10,   0x80,   0x100,  0x180,  0x200,  0x210,  0x280,
    0x1000, 0x1001, 0x1081, 0x1082, 0x1083, 0x1084, 0x1087, 0x1088, 0x108e, 0x108f, 0x1180,
    0x11e8, 0x2000, 0x2180, 0x3000, 0x3c87, 0x4000, 0x5000, 0x6000, 0x7000, 0x701c,
};

static const uint64_t regions[32] = {
    0x0,   0x2,   0x10,  0x12,  0x18,  0x20,  0x28,  0x48,  0x50,  0x70,  0x78,
    0x300, 0x302, 0x308, 0x310, 0x312, 0x320, 0x328, 0x338, 0x340, 0x342, 0x348,
    0x350, 0x360, 0x368, 0x370, 0x371, 0x378, 0x468, 0x469, 0x46a, 0x588,
};

static const uint64_t gen8_ternary_controls[4] = {0x806001, 0x6001, 0x8001, 0x8021};
static const uint64_t gen8_ternary_sources[4] = {0x7272720f000, 0x7272720f002, 0x7272720f008, 0x7272720f020};

/* clang-format off */
#define COMPACT_BASIC(full_layout, control_fields, type_fields, data_types)                            \
    {                                                                                                  \
        .layout = &(full_layout),                                                                      \
        .indices = {                                                                                   \
            {BITS(12, 8), {{control_fields}}, controls},                                               \
            {BITS(17, 13), {{type_fields}}, data_types},                                               \
            {BITS(22, 18), {{BITS(52, 48), BITS(68, 64), BITS(100, 96)}}, subregisters},               \
            {BITS(34, 30), {{BITS(88, 77)}}, regions},                                                 \
            {BITS(39, 35), {{BITS(120, 109)}}, regions},                                               \
        },                                                                                             \
        .copies = {                                                                                    \
            {BITS(6, 0), BITS(6, 0)},       /* opcode */                                               \
            {BIT(7), BIT(30)},              /* breakpoint */                                           \
            {BIT(23), BIT(28)},             /* accumulator write */                                    \
            {BITS(27, 24), BITS(27, 24)},   /* function */                                             \
            {BITS(47, 40), BITS(60, 53)},   /* dst */                                                  \
            {BITS(55, 48), BITS(76, 69)},   /* src0 */                                                 \
            {BITS(63, 56), BITS(108, 101)}, /* src1 */                                                 \
        },                                                                                             \
        .immediate = {{BITS(63, 56), BITS(39, 35)}},                                                   \
    }
/* clang-format on */

#define GEN7_CONTROLS BITS(23, 8), BIT(31), BITS(90, 89)
#define GEN7_TYPES BITS(46, 32), BITS(63, 61)
#define GEN8_CONTROLS BIT(8), BIT(34), BITS(10, 9), BITS(23, 12), BITS(33, 31)
#define GEN8_TYPES BITS(46, 35), BITS(94, 89), BITS(63, 61)

const struct compact_format compact_gen7_basic =
    COMPACT_BASIC(gen7_layout, GEN7_CONTROLS, GEN7_TYPES, gen7_data_types);
const struct compact_format compact_gen8_basic =
    COMPACT_BASIC(gen8_layout, GEN8_CONTROLS, GEN8_TYPES, gen8_data_types);
const struct compact_format compact_gen11_basic =
    COMPACT_BASIC(gen8_layout, GEN8_CONTROLS, GEN8_TYPES, gen11_data_types);

/* Every row is Align16, so nothing of Gen11 matches. */
const struct compact_format compact_gen8_ternary = {
    .indices =
        {
            {BITS(9, 8), {{BITS(28, 8), BITS(34, 32), BITS(36, 35)}}, gen8_ternary_controls},
            {BITS(11, 10),
             {{BITS(55, 37), BITS(72, 65), BITS(93, 86), BITS(114, 107), BITS(84, 83), BITS(105, 104),
               BITS(126, 125)}},
             gen8_ternary_sources},
        },
    .copies =
        {
            {BITS(6, 0), BITS(6, 0)},       /* opcode */
            {BITS(18, 12), BITS(62, 56)},   /* dst */
            {BITS(31, 30), BITS(31, 30)},   /* breakpoint, saturation */
            {BIT(28), BIT(64)},             /* src0: replication */
            {BITS(36, 34), BITS(75, 73)},   /* src0: offset */
            {BITS(49, 43), BITS(82, 76)},   /* src0: register */
            {BIT(32), BIT(85)},             /* src1: replication */
            {BITS(39, 37), BITS(96, 94)},   /* src1: offset */
            {BITS(56, 50), BITS(103, 97)},  /* src1: register */
            {BIT(33), BIT(106)},            /* src2: replication */
            {BITS(42, 40), BITS(117, 115)}, /* src2: offset */
            {BITS(63, 57), BITS(124, 118)}, /* src2: register */
        },
};

static bool has_immediate(const struct compact_format *format, const struct raw_inst *full)
{
    return format->immediate.pieces[0].bits && (get(full, format->layout->src[0].file) == FILE_CODE_IMM ||
                                                get(full, format->layout->src[1].file) == FILE_CODE_IMM);
}

static void clear_immediate(struct raw_inst *full)
{
    full->half[1] &= low_mask(common_fields.imm32.low % 64);
}

static bool find_index(const struct compact_index *group, const struct raw_inst *full,
                       struct raw_inst *compact)
{
    uint64_t value = gather(full, &group->fields);
    unsigned count = 1u << group->index.bits;

    UNROLLED
    for (unsigned i = 0; i < count; i++) {
        if (group->values[i] == value) {
            put(compact, group->index, i);
            return true;
        }
    }
    return false;
}

struct raw_inst gen_uncompact(const struct compact_format *format, const struct raw_inst *compact)
{
    const struct field *pieces = format->immediate.pieces;
    struct raw_inst full = {0};

    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(format->indices); i++) {
        const struct compact_index *group = &format->indices[i];

        if (group->values)
            scatter(&full, &group->fields, group->values[get(compact, group->index)]);
    }
    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(format->copies); i++)
        put(&full, format->copies[i].full, get(compact, format->copies[i].compact));
    if (has_immediate(format, &full)) {
        clear_immediate(&full);
        put(&full, common_fields.imm32,
            sign_extend(gather(compact, &format->immediate), pieces[0].bits + pieces[1].bits));
    }
    return full;
}

static bool compact_as(const struct compact_format *format, const struct raw_inst *full,
                       struct raw_inst *compact)
{
    struct raw_inst registers = *full;

    *compact = (struct raw_inst){0};
    put(compact, common_fields.compacted, true);
    if (has_immediate(format, full)) {
        scatter(compact, &format->immediate, get(full, common_fields.imm32));
        clear_immediate(&registers);
    }
    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(format->indices); i++)
        if (format->indices[i].values && !find_index(&format->indices[i], &registers, compact))
            return false;
    UNROLLED
    for (size_t i = 0; i < ARRAY_SIZE(format->copies); i++)
        put(compact, format->copies[i].compact, get(&registers, format->copies[i].full));

    /* A long immediate, or any bit that the short form lacks, fails to come back. */
    struct raw_inst expanded = gen_uncompact(format, compact);
    return expanded.half[0] == full->half[0] && expanded.half[1] == full->half[1];
}

/* Each format gets its own copy of the code, in which the tables are constants. */
FLATTENED bool gen_compact(const struct compact_format *format, const struct raw_inst *full,
                           struct raw_inst *compact)
{
    struct raw_inst result;
    bool fits = format == &compact_gen8_basic    ? compact_as(&compact_gen8_basic, full, &result)
                : format == &compact_gen11_basic ? compact_as(&compact_gen11_basic, full, &result)
                : format == &compact_gen7_basic  ? compact_as(&compact_gen7_basic, full, &result)
                                                 : compact_as(&compact_gen8_ternary, full, &result);

    *compact = result;
    return fits;
}

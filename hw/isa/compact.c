/* Between the 128-bit and the 64-bit form of an instruction. */
#include "hw/isa/encoding.h"

static bool has_immediate(const struct compact_format *format, const struct word *full)
{
    return format->immediate.pieces[0].bits &&
           (get(full, src_fields[0].file) == FILE_CODE_IMM || get(full, src_fields[1].file) == FILE_CODE_IMM);
}

static void clear_immediate(struct word *full)
{
    full->half[1] &= low_mask(common_fields.imm32.low % 64);
}

static bool find_index(const struct compact_index *group, const struct word *full, struct word *compact)
{
    uint64_t value = gather(full, &group->fields);

    for (unsigned i = 0; i < 1u << group->index.bits; i++) {
        if (group->values[i] == value) {
            put(compact, group->index, i);
            return true;
        }
    }
    return false;
}

struct word gen_uncompact(const struct compact_format *format, const struct word *compact)
{
    const struct field *pieces = format->immediate.pieces;
    struct word full = {0};

    for (const struct compact_index *group = format->indices; group->index.bits; group++)
        scatter(&full, &group->fields, group->values[get(compact, group->index)]);
    for (const struct compact_copy *copy = format->copies; copy->full.bits; copy++)
        put(&full, copy->full, get(compact, copy->compact));
    if (has_immediate(format, &full)) {
        clear_immediate(&full);
        put(&full, common_fields.imm32,
            sign_extend(gather(compact, &format->immediate), pieces[0].bits + pieces[1].bits));
    }
    return full;
}

bool gen_compact(const struct compact_format *format, const struct word *full, struct word *compact)
{
    struct word registers = *full;

    *compact = (struct word){0};
    put(compact, common_fields.compacted, true);
    if (has_immediate(format, full)) {
        scatter(compact, &format->immediate, get(full, common_fields.imm32));
        clear_immediate(&registers);
    }
    for (const struct compact_index *group = format->indices; group->index.bits; group++)
        if (!find_index(group, &registers, compact))
            return false;
    for (const struct compact_copy *copy = format->copies; copy->full.bits; copy++)
        put(compact, copy->compact, get(&registers, copy->full));

    /* A long immediate, or any bit that the short form lacks, fails to come back. */
    struct word expanded = gen_uncompact(format, compact);
    return expanded.half[0] == full->half[0] && expanded.half[1] == full->half[1];
}

/* One table for each structure gives its members their tags. The writer and the reader both walk the tables,
 * so a new member is one row. */
#include "program/description.h"

#include <string.h>

#include "program/entries.h"
#include "program/footprint.h"

enum member_type {
    MEMBER_PLAIN,   /* The bytes of the member. Left out when they are all zero. */
    MEMBER_FLAG,    /* No bytes. Left out when false. */
    MEMBER_STRING,  /* Without its terminator. */
    MEMBER_DWORDS,  /* An array of dwords, or of structures of them. Left out when empty. */
    MEMBER_RECORD,  /* The entries of its members. */
    MEMBER_RECORDS, /* One entry for each item, which holds the entries of its members. */
};

/* A list of members ends with tag 0. */
struct member {
    uint32_t tag;
    enum member_type type;
    size_t offset, size, count_offset;
    const struct member *item_members;
};

#define MEMBER(number, kind, name) .tag = number, .type = kind, .offset = offsetof(RECORD, name)
#define PLAIN(tag, name) {MEMBER(tag, MEMBER_PLAIN, name), .size = sizeof(((RECORD *)0)->name)}
#define FLAG(tag, name) {MEMBER(tag, MEMBER_FLAG, name)}
#define STRING(tag, name) {MEMBER(tag, MEMBER_STRING, name)}
#define DWORDS(tag, name, count)                                             \
    {MEMBER(tag, MEMBER_DWORDS, name), .size = sizeof(*((RECORD *)0)->name), \
     .count_offset = offsetof(RECORD, count)}
#define NESTED(tag, name, members) {MEMBER(tag, MEMBER_RECORD, name), .item_members = members}
#define RECORDS(tag, name, count, members)                                    \
    {MEMBER(tag, MEMBER_RECORDS, name), .size = sizeof(*((RECORD *)0)->name), \
     .count_offset = offsetof(RECORD, count), .item_members = members}

/* Stored binaries hold these tags: never change or reuse one. */
#define RECORD struct cruller_arg
static const struct member arg_members[] = {
    STRING(1, name),   STRING(2, type_name), PLAIN(3, kind),
    PLAIN(4, size),    PLAIN(5, alignment),  PLAIN(6, image_type),
    PLAIN(7, access),  PLAIN(8, qualifiers), PLAIN(9 | TAG_ESSENTIAL, bias_group),
    FLAG(10, is_read), FLAG(11, is_written), {0},
};
#undef RECORD

#define RECORD struct cruller_field
static const struct member field_members[] = {
    PLAIN(1, kind), PLAIN(2, index), PLAIN(3, source_offset), PLAIN(4, size), PLAIN(5, offset), {0},
};
#undef RECORD

#define RECORD struct cruller_surface
static const struct member surface_members[] = {PLAIN(1, kind), PLAIN(2, arg), FLAG(3, is_written), {0}};
#undef RECORD

#define RECORD struct cruller_sampler
static const struct member sampler_members[] = {FLAG(1, is_arg), PLAIN(2, value), {0}};
#undef RECORD

/* What a kernel's general code and each of its variants have for themselves. */
#define CODE_MEMBERS                                                                                      \
    RECORDS(4, fields, field_count, field_members), RECORDS(5, surfaces, surface_count, surface_members), \
        RECORDS(6, samplers, sampler_count, sampler_members), PLAIN(9, simd_width),                       \
        PLAIN(10, local_id_axes), PLAIN(11, payload_bytes), PLAIN(13, private_bytes),                     \
        PLAIN(14, scratch_bytes), FLAG(15, uses_barrier), PLAIN(17, instruction_count),                   \
        PLAIN(18, register_count), PLAIN(19, spill_bytes), PLAIN(20, spill_count), PLAIN(21, fill_count), \
        FLAG(23, lanes_in_tiles), DWORDS(24, lines, line_count),                                          \
        RECORDS(28 | TAG_ESSENTIAL, far_fields, far_field_count, field_members), PLAIN(29, far_bytes),    \
        FLAG(30, loops_depend_on_data), PLAIN(32, clocks_per_item), FLAG(33, has_loops),                  \
        FLAG(34, lanes_by_parity), PLAIN(40, items_per_lane), PLAIN(41, lanes_per_group),                 \
        PLAIN(45, least_local_bytes), PLAIN(50, live_register_count)

#define RECORD struct cruller_kernel
static const struct member code_members[] = {CODE_MEMBERS, {0}};
#undef RECORD

#define RECORD struct cruller_guard
static const struct member guard_members[] = {
    PLAIN(TAG_GUARD_KIND, kind),
    PLAIN(2, relation),
    PLAIN(3, index),
    PLAIN(4, offset),
    PLAIN(5, size),
    PLAIN(6, value),
    {0},
};
#undef RECORD

#define RECORD struct cruller_variant
static const struct member variant_members[] = {
    RECORDS(TAG_GUARD, guards, guard_count, guard_members),
    NESTED(TAG_VARIANT_CODE, code, code_members),
    PLAIN(3, expected_speedup),
    {0},
};
#undef RECORD

/* Version 1 used the tags 25 to 27. */
#define RECORD struct cruller_kernel
static const struct member kernel_members[] = {
    STRING(1, name),
    STRING(2, attributes),
    RECORDS(3, args, arg_count, arg_members),
    PLAIN(7, required_group_size),
    PLAIN(8, required_simd_width),
    PLAIN(12, local_bytes),
    FLAG(16, uses_printf),
    FLAG(22, allows_uneven_groups),
    PLAIN(48, reach),
    DWORDS(49, footprint, footprint_step_count),
    CODE_MEMBERS,
    RECORDS(TAG_VARIANT, variants, variant_count, variant_members),
    {0},
};
#undef RECORD

#define RECORD struct cruller_source
static const struct member source_members[] = {STRING(1, name), STRING(2, text), {0}};
#undef RECORD

#define RECORD struct cruller_program
static const struct member program_members[] = {
    PLAIN(1, device_id),
    STRING(2, options),
    RECORDS(TAG_KERNEL, kernels, kernel_count, kernel_members),
    DWORDS(4, relocations, relocation_count),
    PLAIN(5, kind),
    RECORDS(6, sources, source_count, source_members),
    PLAIN(7, block_count),
    {0},
};
#undef RECORD

static bool is_zero(const char *bytes, size_t size)
{
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static const char *load_pointer(const char *place)
{
    const char *pointer;

    memcpy(&pointer, place, sizeof(pointer));
    return pointer;
}

static void store_pointer(char *place, const void *pointer)
{
    memcpy(place, &pointer, sizeof(pointer));
}

static void write_record(const struct member *members, const char *record, struct text *out);

static void write_items(const struct member *member, const char *items, uint32_t count, struct text *out)
{
    for (uint32_t i = 0; i < count; i++) {
        size_t entry = entry_open(out, member->tag);

        write_record(member->item_members, items + i * member->size, out);
        entry_close(out, entry);
    }
}

static void write_record(const struct member *members, const char *record, struct text *out)
{
    for (const struct member *member = members; member->tag; member++) {
        const char *place = record + member->offset;
        uint32_t count = member->count_offset ? *(const uint32_t *)(record + member->count_offset) : 0;

        switch (member->type) {
        case MEMBER_PLAIN:
            if (!is_zero(place, member->size))
                entry_write(out, member->tag, place, member->size);
            break;
        case MEMBER_FLAG:
            if (*place)
                entry_write(out, member->tag, NULL, 0);
            break;
        case MEMBER_STRING:
            if (load_pointer(place))
                entry_write(out, member->tag, load_pointer(place), strlen(load_pointer(place)));
            break;
        case MEMBER_DWORDS:
            if (count)
                entry_write(out, member->tag, load_pointer(place), count * member->size);
            break;
        case MEMBER_RECORD:
            write_items(member, place, 1, out);
            break;
        case MEMBER_RECORDS:
            write_items(member, load_pointer(place), count, out);
            break;
        }
    }
}

void description_write(const struct cruller_program *program, struct text *out)
{
    write_record(program_members, (const char *)program, out);
}

struct reader {
    struct arena *arena;
    struct text *log;
};

static bool read_record(const struct reader *reader, const struct member *members, struct span rest,
                        char *record);

static bool read_member(const struct reader *reader, const struct member *member, struct span contents,
                        char *record)
{
    char *place = record + member->offset;
    uint32_t *count = (uint32_t *)(record + member->count_offset);

    switch (member->type) {
    case MEMBER_PLAIN:
        if (contents.size != member->size)
            break;
        memcpy(place, contents.bytes, contents.size);
        return true;
    case MEMBER_FLAG:
        *place = true;
        return true;
    case MEMBER_STRING:
        store_pointer(place, arena_strndup(reader->arena, (const char *)contents.bytes, contents.size));
        return true;
    case MEMBER_DWORDS:
        if (contents.size % member->size)
            break;
        store_pointer(place, arena_copy(reader->arena, contents.bytes, contents.size));
        *count = contents.size / member->size;
        return true;
    case MEMBER_RECORD:
        return read_record(reader, member->item_members, contents, place);
    case MEMBER_RECORDS:
        return read_record(reader, member->item_members, contents,
                           (char *)load_pointer(place) + (*count)++ * member->size);
    }
    return log_error(reader->log, "an entry of the program's description has the wrong size");
}

static bool read_record(const struct reader *reader, const struct member *members, struct span rest,
                        char *record)
{
    for (const struct member *member = members; member->tag; member++) {
        if (member->type == MEMBER_STRING)
            store_pointer(record + member->offset, "");
        else if (member->type == MEMBER_RECORD && entry_count(rest, member->tag) > 1)
            return log_error(reader->log, "an entry of the program's description is repeated");
        else if (member->type == MEMBER_RECORDS)
            store_pointer(record + member->offset,
                          arena_alloc(reader->arena, entry_count(rest, member->tag) * member->size));
    }

    struct span contents;
    uint32_t tag;
    while (entry_next(&rest, &tag, &contents)) {
        const struct member *member = members;

        while (member->tag && member->tag != tag)
            member++;
        if (member->tag && !read_member(reader, member, contents, record))
            return false;
        if (!member->tag && tag & TAG_ESSENTIAL)
            return log_error(reader->log, "the program needs a later version of Cruller");
    }
    return !rest.size || log_error(reader->log, "the program's description is cut short");
}

bool description_read(const uint8_t *bytes, size_t size, struct arena *arena, struct cruller_program *program,
                      struct text *log)
{
    *program = (struct cruller_program){0};
    if (!read_record(&(struct reader){arena, log}, program_members, (struct span){bytes, size},
                     (char *)program))
        return false;
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        struct cruller_kernel *kernel = &program->kernels[i];

        /* A kernel runs as well without one, so that of a later Cruller is no fault. */
        if (kernel->reach > CRULLER_REACH_BY_GROUP || !footprint_is_valid(kernel)) {
            kernel->reach = CRULLER_REACH_UNKNOWN;
            kernel->footprint_step_count = 0;
        }
        for (uint32_t j = 0; j < kernel->variant_count; j++)
            program_share_interface(kernel, &kernel->variants[j].code);
    }
    return true;
}

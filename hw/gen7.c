/* Source: Mesa's gen7.xml and gen75.xml. */
#include "hw/gen7.h"

#include <string.h>

/* Bits of the wide layout, and where they lie on Gen7. */
struct move {
    unsigned wide, narrow;
};

struct layout {
    uint32_t first_dword; /* Of a command, in the wide layout. */
    uint8_t wide_dwords, narrow_dwords;
    const struct move *moves; /* It ends with zeros. */
};

#define MOVES(...) ((const struct move[]){__VA_ARGS__, {0}})
#define DWORD(wide, narrow) {GEN_FIELD(wide, 31, 0), GEN_FIELD(narrow, 31, 0)}
#define BITS(wide, narrow, high, low) {GEN_FIELD(wide, high, low), GEN_FIELD(narrow, high, low)}
#define OPTIONS BITS(0, 0, 31, 8) /* The first dword, but for the length. */
#define COMMAND(name, dwords, ...) {GEN_##name, GEN_##name##_DWORDS, dwords, MOVES(__VA_ARGS__)}

#define BASE(heap)                                                                                \
    BITS(GEN_BASE_DWORD(heap), 1 + (heap), 31, 12), BITS(GEN_BASE_DWORD(heap), 1 + (heap), 0, 0), \
    {                                                                                             \
        GEN_FIELD(GEN_BASE_DWORD(heap), 7, 4), GEN_FIELD(1 + (heap), 11, 8)                       \
    }

#define STORE_MOVES BITS(0, 0, 31, 22), DWORD(1, 2), DWORD(3, 3)

static const struct layout commands[] = {
    COMMAND(MI_STORE_DATA_IMM, 4, STORE_MOVES),
    {GEN_MI_STORE_DATA_IMM + 1 + GEN_STORE_QWORD_FLAG, GEN_MI_STORE_DATA_IMM_DWORDS + 1, 5,
     MOVES(STORE_MOVES, DWORD(4, 4))},
    COMMAND(MI_STORE_REGISTER_MEM, 3, OPTIONS, DWORD(1, 1), DWORD(2, 2)),
    COMMAND(MI_LOAD_REGISTER_MEM, 3, OPTIONS, DWORD(1, 1), DWORD(2, 2)),
    COMMAND(MI_BATCH_BUFFER_START, 2, OPTIONS, DWORD(1, 1)),
    COMMAND(STATE_BASE_ADDRESS, 10, OPTIONS, BASE(GEN_HEAP_GENERAL), BASE(GEN_HEAP_SURFACE),
            BASE(GEN_HEAP_DYNAMIC), BASE(GEN_HEAP_INDIRECT), BASE(GEN_HEAP_INSTRUCTION),
            {GEN_FIELD(3, 19, 16), GEN_FIELD(1, 7, 4)}, DWORD(12, 6), DWORD(13, 7), DWORD(14, 8),
            DWORD(15, 9)),
    COMMAND(STATE_SIP, 2, OPTIONS, DWORD(1, 1)),
    COMMAND(MEDIA_VFE_STATE, 8, OPTIONS, DWORD(1, 1), DWORD(3, 2), DWORD(4, 3), DWORD(5, 4), DWORD(6, 5),
            DWORD(7, 6), DWORD(8, 7)),
    COMMAND(GPGPU_WALKER, 11, OPTIONS, DWORD(1, 1), DWORD(4, 2), DWORD(5, 3), DWORD(7, 4), DWORD(8, 5),
            DWORD(10, 6), DWORD(11, 7), DWORD(12, 8), DWORD(13, 9), DWORD(14, 10)),
    COMMAND(PIPE_CONTROL, 5, OPTIONS, DWORD(1, 1), DWORD(2, 2), DWORD(4, 3), DWORD(5, 4)),
};

/* A surface has only the upper bit of the horizontal alignment, which is clear for 4. */
static const struct layout states[] = {
    [GEN7_INTERFACE] = {0, GEN_INTERFACE_DWORDS, GEN_INTERFACE_DWORDS,
                        MOVES(DWORD(0, 0), BITS(2, 1, 18, 0), DWORD(3, 2), DWORD(4, 3), DWORD(5, 4),
                              DWORD(6, 5), DWORD(7, 6))},
    [GEN7_SURFACE] = {0, GEN_SURFACE_DWORDS, GEN7_SURFACE_DWORDS,
                      MOVES(BITS(0, 0, 31, 15), {GEN_SURFACE_TILING, GEN_FIELD(0, 14, 13)}, BITS(0, 0, 10, 0),
                            {GEN_FIELD(1, 27, 24), GEN_FIELD(5, 19, 16)}, DWORD(2, 2), DWORD(3, 3),
                            DWORD(4, 4), BITS(5, 5, 7, 0), {GEN_FIELD(5, 24, 21), GEN_FIELD(5, 23, 20)},
                            BITS(5, 5, 31, 25), DWORD(6, 6), DWORD(7, 7), DWORD(8, 1))},
};

static const struct layout *find_command(uint32_t first_dword, bool is_wide)
{
    const struct layout *found = NULL;

    for (const struct layout *command = commands; command < commands + ARRAY_SIZE(commands); command++) {
        unsigned dwords = is_wide ? command->wide_dwords : command->narrow_dwords;

        if (gen_command_opcode(command->first_dword) == gen_command_opcode(first_dword) &&
            (!found || dwords == gen_command_dwords(first_dword)))
            found = command;
    }
    return found;
}

static unsigned narrow_as(const struct layout *layout, const uint32_t *wide, uint32_t *narrow)
{
    memset(narrow, 0, layout->narrow_dwords * sizeof(*narrow));
    for (const struct move *move = layout->moves; move->wide; move++)
        gen_set(narrow, move->narrow, gen_get(wide, move->wide));
    if (layout->first_dword)
        gen_set(narrow, GEN_COMMAND_LENGTH, layout->narrow_dwords - 2);
    return layout->narrow_dwords;
}

static bool widen_as(const struct layout *layout, const uint32_t *narrow, uint32_t *wide)
{
    uint32_t again[GEN7_WIDEST_COMMAND];

    memset(wide, 0, layout->wide_dwords * sizeof(*wide));
    wide[0] = layout->first_dword;
    for (const struct move *move = layout->moves; move->wide; move++)
        gen_set(wide, move->wide, gen_get(narrow, move->narrow));
    return memcmp(again, narrow, narrow_as(layout, wide, again) * sizeof(*again)) == 0;
}

/* A field goes with its lowest bit, and ends where the bits that move with that one do. */
static unsigned field_in(const struct layout *layout, unsigned field)
{
    for (const struct move *move = layout->moves; move->wide; move++) {
        uint64_t mask = gen_field_mask(field) & gen_field_mask(move->wide);

        if (gen_field_dword(move->wide) != gen_field_dword(field) ||
            !(mask & -gen_field_mask(field) & gen_field_mask(field)))
            continue;
        mask = gen_pack(move->narrow, gen_unpack(move->wide, mask));
        return (field & GEN_FIELD_IN_PLACE) |
               GEN_FIELD(gen_field_dword(move->narrow), log2_floor(mask), __builtin_ctzll(mask));
    }
    return 0;
}

unsigned gen7_narrow_command(const uint32_t *wide, uint32_t *narrow)
{
    const struct layout *layout = find_command(*wide, true);

    if (layout)
        return narrow_as(layout, wide, narrow);
    memcpy(narrow, wide, gen_command_dwords(*wide) * sizeof(*wide));
    return gen_command_dwords(*wide);
}

unsigned gen7_narrow_state(enum gen7_state state, const uint32_t *wide, uint32_t *narrow)
{
    return narrow_as(&states[state], wide, narrow);
}

unsigned gen7_command_field(uint32_t first_dword, unsigned field)
{
    const struct layout *layout = find_command(first_dword, true);

    return layout ? field_in(layout, field) : field;
}

unsigned gen7_state_field(enum gen7_state state, unsigned field)
{
    return field_in(&states[state], field);
}

unsigned gen7_command_dwords(uint32_t first_dword)
{
    const struct layout *layout = find_command(first_dword, false);

    return layout ? layout->narrow_dwords : 0;
}

bool gen7_widen_command(const uint32_t *narrow, uint32_t wide[GEN7_WIDEST_COMMAND])
{
    return widen_as(find_command(*narrow, false), narrow, wide);
}

bool gen7_widen_state(enum gen7_state state, const uint32_t *narrow, uint32_t *wide)
{
    return widen_as(&states[state], narrow, wide);
}

/* As Mesa's isl_calc_array_pitch_el_rows_gfx4_2d has it. */
unsigned gen7_layer_rows(const uint32_t *surface)
{
    enum { FURTHER_LEVELS = 12 };
    unsigned alignment = 2 << gen_get(surface, GEN_SURFACE_VERTICAL_ALIGNMENT);
    unsigned height = gen_get(surface, GEN_SURFACE_LAST_Y) + 1;
    unsigned rows = align_up(height, alignment);

    if (gen_get(surface, GEN_SURFACE_TYPE) == GEN_SURFACE_3D || gen_get(surface, GEN7_SURFACE_PACKED_LAYERS))
        return rows;
    return rows + align_up(MAX(height / 2, 1), alignment) + FURTHER_LEVELS * alignment;
}

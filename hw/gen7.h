/* Gen7's commands and states. They have the fields of hw/commands.h and hw/state.h in other places, chiefly
 * since an address is one dword. So each is built or read in that wide layout, and a table converts it. */
#pragma once

#include "hw/commands.h"
#include "hw/state.h"

enum gen7_state { GEN7_INTERFACE, GEN7_SURFACE };

enum {
    GEN7_SURFACE_DWORDS = 8, /* An interface descriptor keeps its size. */
    GEN7_SURFACE_ALIGNMENT = 32,
    GEN7_WIDEST_COMMAND = GEN_STATE_BASE_ADDRESS_DWORDS,
};

/* Each returns the dwords that it writes. What Gen7 has no place for is left out, and a command that is the
 * same there is copied. */
unsigned gen7_narrow_command(const uint32_t *wide, uint32_t *narrow);
unsigned gen7_narrow_state(enum gen7_state state, const uint32_t *wide, uint32_t *narrow);

/* Where a field of the wide layout lies on Gen7, or zero if nowhere. */
unsigned gen7_command_field(uint32_t first_dword, unsigned field);
unsigned gen7_state_field(enum gen7_state state, unsigned field);

/* The length that a command of Gen7 must have, or zero if it has no other layout there. */
unsigned gen7_command_dwords(uint32_t first_dword);

/* The reverse of narrowing, for a command that has. False if bits are set that the table lacks. */
bool gen7_widen_command(const uint32_t *narrow, uint32_t wide[GEN7_WIDEST_COMMAND]);
bool gen7_widen_state(enum gen7_state state, const uint32_t *narrow, uint32_t *wide);

/* Fields that only Gen7 has, at their places in the wide layout. */
enum {
    GEN7_VFE_GPGPU_MODE = GEN_BIT(3, 2),
    GEN7_VFE_BYPASS_GATEWAY = GEN_BIT(3, 6),
    GEN7_VFE_RESET_GATEWAY_TIMER = GEN_BIT(3, 7),
    GEN7_SURFACE_PACKED_LAYERS = GEN_BIT(0, 10),  /* Otherwise each layer leaves room for mipmaps. */
    GEN7_SURFACE_INTEGER_BORDER = GEN_BIT(3, 18), /* Haswell: the border is the one for integers. */
    GEN7_SAMPLER_BORDER = GEN_ADDRESS(2, 31, 5),
};

/* In place of a heap's size comes the address of its end. Zero is no bound, but for the dynamic heap. */
#define GEN7_BASE_BOUND(heap) GEN_BASE_SIZE(heap)

/* Haswell's border for integers follows the floats, with the channels as wide as the format's. */
enum { GEN7_INTEGER_BORDER_DWORD = 16, GEN7_INTEGER_BORDER_DWORDS = 20, GEN7_INTEGER_BORDER_ALIGNMENT = 512 };

/* The rows from one layer or slice of a wide surface state to the next. Gen7 has no field for them. */
unsigned gen7_layer_rows(const uint32_t *surface);

enum gen7_register {
    GEN7_REG_FIRST_INSTANCE = 0x243c, /* Of drawing. Mesa loads it from memory, to wait for a write. */
    GEN7_REG_L3_QUEUES = 0xb010,      /* These three divide L3. */
    GEN7_REG_L3_CONTROL = 0xb020,
    GEN7_REG_L3_READ_ONLY = 0xb024,
    GEN7_REG_L3_SCRATCH = 0xb038, /* These two, of Haswell, allow atomics there. */
    GEN7_REG_ROW_CHICKEN = 0xe49c,
};

enum {
    GEN7_L3_DATA_UNCACHED = GEN_BIT(0, 24), /* GEN7_REG_L3_QUEUES */
    GEN7_L3_LOCAL_MEMORY = GEN_BIT(0, 0),   /* GEN7_REG_L3_CONTROL */
    GEN7_L3_URB_WAYS = GEN_FIELD(0, 6, 1),
    GEN7_L3_COMMON_WAYS = GEN_FIELD(0, 13, 8),
    GEN7_L3_READ_ONLY_WAYS = GEN_FIELD(0, 19, 14),
    GEN7_L3_DATA_WAYS = GEN_FIELD(0, 26, 21),
    GEN7_L3_SCRATCH_NO_ATOMICS = 1 << 27,
    GEN7_ROW_CHICKEN_NO_ATOMICS = 1 << 6, /* It changes only if the bit 16 above it is set. */
};

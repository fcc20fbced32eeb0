/* Bit fields of descriptors, commands and state. One constant serves to build and to take apart. */
#pragma once

#include "support/util.h"

/* Bits `high` to `low` of a dword. `high` may reach to 63, into the next dword. */
#define GEN_FIELD(dword, high, low) ((dword) << 16 | (high) << 8 | (low))
#define GEN_BIT(dword, bit) GEN_FIELD(dword, bit, bit)

/* An aligned address or size whose low bits hold other fields. Its value is in bytes, not shifted. */
#define GEN_ADDRESS(dword, high, low) (GEN_FIELD_IN_PLACE | GEN_FIELD(dword, high, low))

enum { GEN_FIELD_IN_PLACE = 1 << 24 };

static inline unsigned gen_field_dword(unsigned field)
{
    return field >> 16 & 0xff;
}

static inline uint64_t gen_field_mask(unsigned field)
{
    return low_mask((field >> 8 & 0xff) + 1) & ~low_mask(field & 0xff);
}

static inline unsigned gen_field_shift(unsigned field)
{
    return field & GEN_FIELD_IN_PLACE ? 0 : field & 0xff;
}

/* These two work on the one dword or qword that holds the field, such as a message descriptor. */
static inline uint64_t gen_pack(unsigned field, uint64_t value)
{
    return value << gen_field_shift(field) & gen_field_mask(field);
}

static inline uint64_t gen_unpack(unsigned field, uint64_t bits)
{
    return (bits & gen_field_mask(field)) >> gen_field_shift(field);
}

/* These two work on a whole command or structure. */
static inline uint64_t gen_get(const uint32_t *dwords, unsigned field)
{
    const uint32_t *at = dwords + gen_field_dword(field);

    return gen_unpack(field, gen_field_mask(field) >> 32 ? at[0] | (uint64_t)at[1] << 32 : at[0]);
}

static inline void gen_set(uint32_t *dwords, unsigned field, uint64_t value)
{
    uint32_t *at = dwords + gen_field_dword(field);
    uint64_t mask = gen_field_mask(field), bits = gen_pack(field, value);

    at[0] = (at[0] & ~mask) | bits;
    if (mask >> 32)
        at[1] = (at[1] & ~(mask >> 32)) | bits >> 32;
}

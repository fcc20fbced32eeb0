/* Surface and sampler states. */
#pragma once

#include "hw/device.h"
#include "hw/formats.h"
#include "hw/state.h"
#include "program/sampler_bits.h"
#include "runtime/i915/bo.h"

/* The batch that takes it writes the address. */
struct surface_state {
    uint32_t dwords[GEN_SURFACE_DWORDS];
    struct location start;
};

/* The hardware starts each layer of a 1D array on a multiple of 64 texels, of a 2D array on a fourth row,
 * and each slice of a tiled 3D image on a row of tiles. Gen8 starts them all on a fourth row, and Gen7, as
 * Beignet sets it, on a second. */
enum { LAYER_TEXEL_ALIGNMENT = 64, LAYER_ROW_ALIGNMENT = GEN_LAYER_PITCH_UNIT, GEN7_LAYER_ROW_ALIGNMENT = 2 };

static inline unsigned layer_row_alignment(const struct gen_device *chip, bool is_3d, enum gen_tiling tiling)
{
    bool starts_slices_on_tiles = is_3d && tiling != GEN_LINEAR && !chip->has_row_layouts;

    if (chip->has_gen7_layouts)
        return GEN7_LAYER_ROW_ALIGNMENT;
    return starts_slices_on_tiles ? gen_tile_height(tiling) : LAYER_ROW_ALIGNMENT;
}

struct image_layout {
    enum gen_surface_type type;
    bool is_array;
    const struct gen_format *format;
    enum gen_tiling tiling;
    uint32_t size[3]; /* Layers count as depth. */
    uint32_t row_pitch, rows_per_layer;
    uint32_t chroma_row; /* Where the second plane of a planar format starts. */
};

/* Offsets have 32 bits. The last of them stay out of bounds, as with Intel's driver. A small address space
 * must hold a few of the largest at once. */
static inline uint64_t max_buffer_bytes(const struct gen_device *chip)
{
    if (chip->address_bits <= 32)
        return (UINT64_C(1) << chip->address_bits) / 4;
    return chip->has_4gib_surfaces ? (UINT64_C(4) << 30) - 2 * GEN_PAGE_BYTES : UINT64_C(2) << 30;
}

/* A size of zero gives a surface that reads as zeros and drops writes. */
struct surface_state buffer_surface(const struct gen_device *chip, struct location start, uint64_t size);
struct surface_state address_space_surface(const struct gen_device *chip); /* All of it, on Gen7. */
struct surface_state dwords_surface(const struct gen_device *chip, struct location start, uint64_t size);
struct surface_state image_surface(const struct gen_device *chip, struct location start,
                                   const struct image_layout *layout);
struct surface_state blocks_surface(const struct gen_device *chip, struct location start,
                                    const struct image_layout *layout);

/* For a surface that a kernel writes in imported memory, which the display may read without snooping. */
void write_through_to_other_devices(const struct gen_device *chip, uint32_t *surface);

/* `state` is zeroed. */
void write_sampler_state(uint32_t *state, uint32_t bits, uint32_t border_colour_offset);

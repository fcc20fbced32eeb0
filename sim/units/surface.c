/* Finds the memory behind a binding-table index. */
#include <inttypes.h>
#include <stdlib.h>

#include "hw/gen7.h"
#include "sim/drivers.h"
#include "sim/forms.h"
#include "sim/units/errata.h"
#include "sim/units/surface.h"

const uint32_t *find_state(const struct eu_thread *thread, enum gen_heap heap, uint64_t offset,
                           unsigned dwords, const char *what)
{
    const struct dispatch *d = thread->group->dispatch;
    unsigned size = dwords * sizeof(uint32_t);

    return memory_at(d->memory, heap_address(&d->heaps[heap], offset, size, what), size, what);
}

static void require(const struct eu_thread *thread, bool condition, const char *complaint)
{
    if (!condition)
        eu_stop(thread, "the surface %s", complaint);
}

static void read_buffer(const struct eu_thread *thread, struct surface *surface, const uint32_t *state)
{
    uint64_t elements = gen_buffer_elements(state);
    unsigned element_bytes = surface->format ? surface->format->texel_bytes : 1;

    surface->is_one_row = true;
    surface->extent[0] = elements;
    surface->extent[1] = surface->extent[2] = 1;
    surface->size = (elements - 1) * surface->pitch + element_bytes;
    require(thread, surface->tiling == GEN_LINEAR, "is a tiled buffer");
    require(thread, elements <= UINT32_C(1) << 31 || !sim_options()->device->has_gen7_layouts,
            "is larger than 2 GiB");
    /* Mesa and Beignet address their constants by the byte, and read them as overlapping texels. */
    require(thread,
            surface->pitch == element_bytes ||
                (surface->pitch == 1 && driver_is(DRIVER_MESA | DRIVER_BEIGNET)),
            "has a pitch that is not the size of its elements");
    require(thread, surface->format || (surface->address | surface->size) % sizeof(uint32_t) == 0,
            "is raw, but its address or size is not a multiple of 4");
}

static bool is_snooped(const struct eu_thread *thread, uint64_t address)
{
    const struct mapping *mapping =
        memory_find(thread->group->dispatch->memory, address & low_mask(GEN_ADDRESS_BITS));

    return mapping && mapping->is_snooped;
}

static void check_layout(const struct eu_thread *thread, const struct surface *surface, const uint32_t *state)
{
    bool is_tiled = surface->tiling != GEN_LINEAR;
    unsigned texel_bytes = surface->format->texel_bytes;
    bool has_auxiliary =
        surface->format->yuv_layout != GEN_YUV_PLANAR && gen_get(state, GEN_SURFACE_AUXILIARY_MODE);

    require(thread,
            !gen_get(state, GEN_SURFACE_LEVELS) && !gen_get(state, GEN_SURFACE_LOG2_SAMPLES) &&
                !gen_get(state, GEN_SURFACE_ORIGIN) && !has_auxiliary,
            "has mipmaps, samples, an origin or compression, which are not modelled");
    require(thread,
            sim_options()->device->has_gen7_layouts || (gen_get(state, GEN_SURFACE_HORIZONTAL_ALIGNMENT) &&
                                                        gen_get(state, GEN_SURFACE_VERTICAL_ALIGNMENT)),
            "has a reserved alignment");
    require(thread, !is_tiled || (surface->tiling >= GEN_TILED_X && !surface->is_one_row),
            "has a tiling that its type cannot have");
    require(thread, !is_tiled || !is_snooped(thread, surface->address),
            "is tiled, and lies in snooped memory");
    require(thread, surface->address % (is_tiled ? GEN_TILE_BYTES : texel_bytes) == 0,
            "has a misaligned address");
    if (surface->is_one_row)
        return;
    require(thread,
            surface->pitch % (is_tiled ? gen_tile_width(surface->tiling) : texel_bytes) == 0 &&
                surface->pitch >= surface->extent[0] * texel_bytes,
            "has a misaligned pitch, or one shorter than a row");
    require(thread, surface->extent[2] == 1 || surface->layer_pitch >= surface->extent[1],
            "has layers that overlap");
}

/* Broxton's manual, volume 2c, RENDER_SURFACE_STATE. */
static void read_yuv(const struct eu_thread *thread, struct surface *surface, const uint32_t *state)
{
    unsigned pair_bytes = 2 * surface->format->texel_bytes;

    require(thread, surface->type == GEN_SURFACE_2D && !surface->is_array, "has a YUV format, but is not 2D");
    require(thread, surface->address % pair_bytes == 0 && surface->pitch % pair_bytes == 0,
            "has a YUV format, and rows that start within a pair of texels");
    if (surface->format->yuv_layout != GEN_YUV_PLANAR)
        return;
    surface->chroma_row = gen_get(state, GEN_SURFACE_CHROMA_ROW);
    require(thread, surface->extent[0] % 2 == 0, "is planar, and has an odd width");
    require(thread, surface->chroma_row % 4 == 0 && surface->chroma_row >= surface->extent[1],
            "has a chroma plane that is misaligned, or overlaps its luma");

    bool starts_page = (uint64_t)surface->chroma_row * surface->pitch % GEN_PAGE_BYTES == 0;
    require(thread, starts_page || surface->tiling != GEN_LINEAR || driver_is(DRIVER_SHIPPED),
            "is linear, and has a chroma plane that starts within a page");
    require(thread, !gen_get(state, GEN_SURFACE_CHROMA_PLACE),
            "has two chroma planes or one that starts within a row, which is not modelled");
}

static void read_image(const struct eu_thread *thread, struct surface *surface, const uint32_t *state)
{
    bool has_row_layouts = sim_options()->device->has_row_layouts;

    require(thread, surface->format, "is raw, but not a buffer");
    surface->is_array = gen_get(state, GEN_SURFACE_IS_ARRAY);
    surface->extent[0] = gen_get(state, GEN_SURFACE_LAST_X) + 1;
    surface->extent[1] = gen_get(state, GEN_SURFACE_LAST_Y) + 1;
    surface->extent[2] = gen_get(state, GEN_SURFACE_LAST_Z) + 1;
    surface->layer_pitch = gen_get(state, GEN_SURFACE_LAYER_PITCH) * GEN_LAYER_PITCH_UNIT;
    surface->is_one_row = surface->type == GEN_SURFACE_1D && !has_row_layouts;
    if (surface->type == GEN_SURFACE_3D && has_row_layouts)
        surface->layer_pitch =
            align_up(surface->extent[1], 2 << gen_get(state, GEN_SURFACE_VERTICAL_ALIGNMENT));
    if (sim_options()->device->has_gen7_layouts) {
        surface->layer_pitch = gen7_layer_rows(state);
        surface->has_integer_border = gen_get(state, GEN7_SURFACE_INTEGER_BORDER);
    }
    surface->is_swizzled = surface->tiling != GEN_LINEAR && sim_options()->swizzles_tiles;
    surface->first_layer = gen_get(state, GEN_SURFACE_FIRST_LAYER);
    surface->size = (UINT64_C(1) << GEN_ADDRESS_BITS) - surface->address; /* Coordinates have the bounds. */
    check_layout(thread, surface, state);
    if (surface->format->yuv_layout)
        read_yuv(thread, surface, state);
}

/* Gives the state as Gen8 would have it, with what is implied on Gen7 spelled out. */
static void widen_state(const struct eu_thread *thread, const uint32_t *narrow, uint32_t *state)
{
    require(thread, gen7_widen_state(GEN7_SURFACE, narrow, state), "state has reserved bits set");
    forms_note_surface(state);
    require(thread, gen_get(state, GEN_SURFACE_VERTICAL_ALIGNMENT) <= GEN_SURFACE_ALIGN_4,
            "has a reserved alignment");
    if (gen_get(state, GEN_SURFACE_TILING) < GEN_TILED_X)
        gen_set(state, GEN_SURFACE_TILING, GEN_LINEAR);
    if (sim_options()->device->has_channel_selects)
        return;
    for (unsigned channel = 0; channel < GEN_SWIZZLED_CHANNELS; channel++) {
        require(thread, !gen_get(state, GEN_SURFACE_SWIZZLE(channel)),
                "selects channels, which this chip cannot");
        gen_set(state, GEN_SURFACE_SWIZZLE(channel), GEN_SWIZZLE_RED + channel);
    }
}

static const uint32_t *find_surface_state(const struct eu_thread *thread, unsigned index,
                                          uint32_t widened[GEN_SURFACE_DWORDS])
{
    uint32_t entry = thread->group->dispatch->binding_table + index * sizeof(uint32_t);
    uint32_t offset = *find_state(thread, GEN_HEAP_SURFACE, entry, 1, "a binding table");
    bool is_narrow = sim_options()->device->has_gen7_layouts;

    require(thread, offset % (is_narrow ? GEN7_SURFACE_ALIGNMENT : GEN_SURFACE_ALIGNMENT) == 0,
            "state is misaligned");

    const uint32_t *state =
        find_state(thread, GEN_HEAP_SURFACE, offset, is_narrow ? GEN7_SURFACE_DWORDS : GEN_SURFACE_DWORDS,
                   "a surface state");
    if (!is_narrow) {
        forms_note_surface(state);
        return state;
    }
    widen_state(thread, state, widened);
    return widened;
}

static void read_state(const struct eu_thread *thread, struct surface *surface, unsigned index)
{
    uint32_t widened[GEN_SURFACE_DWORDS];
    const uint32_t *state = find_surface_state(thread, index, widened);
    unsigned format = gen_get(state, GEN_SURFACE_FORMAT);

    errata_check_surface(state);
    surface->type = gen_get(state, GEN_SURFACE_TYPE);
    if (surface->type == GEN_SURFACE_NULL)
        return;

    surface->format = gen_format_by_id(format);
    if (!surface->format && format != GEN_FORMAT_RAW)
        eu_stop(thread, "the surface has the unknown format %u", format);
    surface->address = gen_get(state, GEN_SURFACE_ADDRESS);
    surface->tiling = gen_get(state, GEN_SURFACE_TILING);
    surface->pitch = gen_get(state, GEN_SURFACE_LAST_PITCH_BYTE) + 1;
    for (unsigned channel = 0; channel < ARRAY_SIZE(surface->swizzle); channel++)
        surface->swizzle[channel] = gen_get(state, GEN_SURFACE_SWIZZLE(channel));

    require(thread, surface->type <= GEN_SURFACE_3D || surface->type == GEN_SURFACE_BUFFER,
            "has an unknown type");
    if (surface->type == GEN_SURFACE_BUFFER)
        read_buffer(thread, surface, state);
    else
        read_image(thread, surface, state);
}

static struct surface *new_surface(const struct eu_thread *thread, unsigned index)
{
    const struct group *group = thread->group;
    struct surface *surface = sim_alloc(sizeof(*surface));
    const struct heap *general = &group->dispatch->heaps[GEN_HEAP_GENERAL];

    surface->type = GEN_SURFACE_BUFFER;
    if (index == GEN_SURFACE_LOCAL) {
        surface->size = group->dispatch->local_memory_bytes;
        require(thread, surface->size, "is local memory, of which the group has none");
    } else if (index >= FIRST_A64_INDEX) {
        surface->size = UINT64_MAX;
    } else if (is_stateless(index)) {
        require(thread, index == GEN_SURFACE_STATELESS || sim_options()->device->has_a64,
                "index is reserved");
        surface->address = heap_address(general, 0, 1, "stateless memory");
        surface->size = general->size;
        surface->is_general_heap = true;
    } else {
        require(thread, index < GEN_BINDING_TABLE_ENTRIES, "index is reserved");
        read_state(thread, surface, index);
        surface->is_general_heap =
            surface->address == general->base && thread->scratch_offset < surface->size;
    }
    return surface;
}

static void check_sampler_cache(const struct eu_thread *thread, const struct surface *surface)
{
    struct hazards *hazards = thread->group->dispatch->watch.hazards;
    bool is_dwords =
        surface->type == GEN_SURFACE_BUFFER && surface->format == gen_format_by_id(GEN_FORMAT_R32_UINT);

    require(thread, hazards_keep_one_view(hazards, surface->address, is_dwords) || driver_is(DRIVER_SHIPPED),
            "is in the sampler's cache with another format");
}

struct surface *surface_find(struct eu_thread *thread, unsigned index, enum access access)
{
    struct group *group = thread->group;

    if (!group->surfaces[index])
        group->surfaces[index] = new_surface(thread, index);

    struct surface *surface = group->surfaces[index];
    if (access == ACCESS_SAMPLE && !(surface->uses >> ACCESS_SAMPLE & 1))
        check_sampler_cache(thread, surface);
    if (!(surface->uses >> access & 1))
        surface->window.size = 0; /* A shared object, or the watch, may have to see this kind of access. */
    surface->access = access;
    surface->uses |= 1 << access;
    return surface;
}

void group_close_surfaces(struct group *group)
{
    for (size_t i = 0; i < ARRAY_SIZE(group->surfaces); i++)
        free(group->surfaces[i]);
}

/* The bits above an address are all zeros, or copies of its highest bit. */
static uint64_t without_sign(uint64_t address)
{
    return (uint64_t)sign_extend(address, GEN_ADDRESS_BITS) == address ? address & low_mask(GEN_ADDRESS_BITS)
                                                                       : address;
}

/* Scratch belongs to a place on the chip, so threads that run at the same time never share it. */
static bool is_own_scratch(const struct eu_thread *thread, const struct surface *surface, uint64_t offset)
{
    return surface->is_general_heap &&
           offset - thread->scratch_offset < thread->group->dispatch->scratch_bytes;
}

/* The high bits of a local offset are ignored. Intel's compiler sets one, to keep pointers from being null.
 */
static uint8_t *locate_local(const struct group *group, struct surface *surface, uint64_t offset,
                             unsigned size)
{
    uint64_t within = offset % sim_options()->device->local_memory_bytes;

    surface->window =
        (struct mapping){.address = offset - within, .size = surface->size, .data = group->local_memory};
    return mapping_holds(&surface->window, offset, size) ? group->local_memory + within : NULL;
}

/* Accesses through an open window go unseen, so a shared object must already know of all their kinds. */
static bool may_open_window(const struct surface *surface, const struct mapping *mapping)
{
    bool may_write = surface->uses >> ACCESS_WRITE & 1;

    return !mapping->accesses || !may_write || *mapping->accesses & MEMORY_WRITTEN;
}

uint8_t *surface_locate(const struct eu_thread *thread, struct surface *surface, uint64_t offset,
                        unsigned size)
{
    if (surface == thread->group->surfaces[GEN_SURFACE_LOCAL])
        return locate_local(thread->group, surface, offset, size);
    if (surface->size != UINT64_MAX && !mapping_holds(&(struct mapping){.size = surface->size}, offset, size))
        return NULL;

    uint64_t address = without_sign(surface->address + offset);
    if (!surface->object || !mapping_holds(surface->object, address, size))
        surface->object = memory_find(thread->group->dispatch->memory, address);

    const struct mapping *mapping = surface->object;
    if (!mapping || !mapping_holds(mapping, address, size)) {
        if (thread->group->checks) /* It has been reported. */
            return NULL;
        eu_stop(thread, "%u bytes at address %#" PRIx64 " are not mapped", size, address);
    }

    uint64_t into_mapping = address - mapping->address, before = MIN(offset, into_mapping);

    mapping_note(mapping, surface->access == ACCESS_WRITE ? MEMORY_WRITTEN : MEMORY_READ);

    /* For a watch the window stays shut, so that every access comes this way. */
    const struct watch *watch = &thread->group->dispatch->watch;
    if (watch_needs(watch, mapping, surface->uses) && !is_own_scratch(thread, surface, offset)) {
        const char *complaint;
        uint8_t *bytes = watch_access(watch, surface->access, mapping, address, size, &complaint);

        if (!bytes)
            eu_stop(thread, "address %#" PRIx64 " %s", address, complaint);
        return bytes;
    }
    if (!may_open_window(surface, mapping))
        return mapping->data + into_mapping;
    surface->window = (struct mapping){
        .address = offset - before,
        .size = before + MIN(mapping->size - into_mapping, surface->size - offset),
        .data = mapping->data + into_mapping - before,
    };
    return mapping->data + into_mapping;
}

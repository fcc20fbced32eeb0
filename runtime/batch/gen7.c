/* While a batch is filled, an address field gets only the offset into its object, and a note is kept of it.
 * The notes also tell where the surface states and interface descriptors are, since each has one address.
 *
 * At the end, each state is narrowed where it lies. Commands get shorter, and so move up. A relocation is
 * made from each note after its dword is final: i915 rewrites the whole dword, so the flags below an address
 * must be part of the offset. */
#include "runtime/batch/gen7.h"

#include <stdlib.h>
#include <string.h>

#include "hw/gen7.h"
#include "runtime/batch/batch.h"
#include "runtime/i915/relocations.h"

static bool make_room(struct address_notes *notes)
{
    enum { MIN_CAPACITY = 256 };
    uint32_t capacity = MAX(2 * notes->capacity, MIN_CAPACITY);
    void *items = reallocarray(notes->items, capacity, sizeof(*notes->items));

    if (!items)
        return false;
    notes->items = items;
    notes->capacity = capacity;
    return true;
}

void gen7_note_address(struct batch *batch, uint32_t *dwords, unsigned field, struct location location)
{
    struct address_notes *notes = &batch->stream->address_notes;
    bool is_pointer = location.bo && field == BATCH_POINTER;

    gen_set(dwords, field, is_pointer ? unrelocated_pointer(location.offset) : (uint64_t)location.offset);
    if (notes->count == notes->capacity && !make_room(notes))
        batch->error = ENOMEM;
    else
        notes->items[notes->count++] =
            (struct address_note){(uint8_t *)dwords - batch->bo->map, field, location.bo};
}

static uint32_t *dwords_at(const struct batch *batch, uint32_t offset)
{
    return (uint32_t *)(batch->bo->map + offset);
}

static void relocate(struct batch *batch, uint32_t offset, unsigned field, const struct bo *target)
{
    if (target && !bo_add_relocation(batch->bo, offset + gen_field_dword(field) * sizeof(uint32_t), target))
        batch->error = ENOMEM;
}

static void rewrite_state(struct batch *batch, const struct address_note *note)
{
    unsigned field = note->field;

    if (field != BATCH_POINTER) {
        enum gen7_state kind = field == GEN_SURFACE_ADDRESS ? GEN7_SURFACE : GEN7_INTERFACE;
        uint32_t *state = dwords_at(batch, note->offset), narrow[GEN_SURFACE_DWORDS];

        memcpy(state, narrow, gen7_narrow_state(kind, state, narrow) * sizeof(*state));
        field = gen7_state_field(kind, field);
    }
    relocate(batch, note->offset, field, note->target);
}

void gen7_rewrite_batch(struct batch *batch, uint32_t commands_start)
{
    const struct address_notes *notes = &batch->stream->address_notes;
    const struct address_note *note = notes->items, *end = note + notes->count;
    uint32_t narrow_end = commands_start;

    /* The notes of commands are in order, and those of states, which lie lower, are among them. */
    for (uint32_t offset = commands_start; offset < batch->commands_end;) {
        uint32_t wide[GEN7_WIDEST_COMMAND];
        size_t wide_bytes = gen_command_dwords(*dwords_at(batch, offset)) * sizeof(*wide);

        memcpy(wide, dwords_at(batch, offset), wide_bytes);

        size_t narrow_bytes = gen7_narrow_command(wide, dwords_at(batch, narrow_end)) * sizeof(*wide);
        for (; note < end && note->offset <= offset; note++) {
            if (note->offset == offset)
                relocate(batch, narrow_end, gen7_command_field(*wide, note->field), note->target);
            else
                rewrite_state(batch, note);
        }
        offset += wide_bytes;
        narrow_end += narrow_bytes;
    }
    batch->commands_end = narrow_end;
}

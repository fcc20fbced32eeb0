/* Batches for Gen7. They are filled as for the later chips, and rewritten when they are submitted. */
#pragma once

#include "runtime/i915/bo.h"

struct batch;

/* Where an address lies in the batch, in the wide layout. */
struct address_note {
    uint32_t offset; /* Of its command, state or pointer. */
    unsigned field;
    const struct bo *target; /* NULL if the address is absolute. */
};

struct address_notes {
    struct address_note *items;
    uint32_t count, capacity;
};

/* What batch_set_address does there. Each surface state and interface descriptor must pass through it once.
 */
void gen7_note_address(struct batch *batch, uint32_t *dwords, unsigned field, struct location location);

/* Gives the commands and states their true layouts, and the batch's object its relocations. */
void gen7_rewrite_batch(struct batch *batch, uint32_t commands_start);

/* `cruller sim --check`: judges the events of hw/checks.h. */
#pragma once

#include "hw/checks.h"
#include "sim/units/group.h"

/* The description holds for the context's walkers until the next one. NULL forgets it. */
void checker_begin_launch(struct streamer_state *state, const struct check_launch *description);

static inline bool checker_is_mailbox(uint64_t address)
{
    return address - CHECK_MAILBOXES < CHECK_MAILBOX_COUNT * sizeof(struct check_event);
}

/* Takes what the lanes write to their mailboxes: `dwords` planes of `width` lanes. */
void checker_receive(struct eu_thread *thread, uint32_t lanes, const uint64_t *addresses,
                     const uint32_t *data, unsigned dwords, unsigned width);
void checker_answer(struct eu_thread *thread, uint32_t lanes, const uint64_t *addresses, uint32_t *answers);

void checker_end_group(struct group *group);
void checker_free_group(struct group *group); /* Once the whole dispatch has ended. */

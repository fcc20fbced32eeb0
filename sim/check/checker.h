/* `cruller sim --check`: judges the events of hw/checks.h. */
#pragma once

#include "hw/checks.h"
#include "sim/launch/group.h"

/* What the checker knows of a launch, which may take several walkers. Freeing takes NULL too. */
struct checked_launch *checker_new_launch(const struct check_launch *description);
void checker_free_launch(struct checked_launch *launch);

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

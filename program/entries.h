/* The tagged entries that a description is made of: a tag, a size, and that many bytes. */
#pragma once

#include "support/text.h"

/* An entry with this bit in its tag changes how a kernel must be launched, so a reader may not skip it. */
#define TAG_ESSENTIAL UINT32_C(0x80000000)

struct span {
    const uint8_t *bytes;
    size_t size;
};

void entry_write(struct text *out, uint32_t tag, const void *bytes, size_t size);

/* What is written between these two becomes the contents of one entry. */
size_t entry_open(struct text *out, uint32_t tag);
void entry_close(struct text *out, size_t opened);

/* Takes the first entry off `rest`, if a whole one is there. */
bool entry_next(struct span *rest, uint32_t *tag, struct span *contents);
size_t entry_count(struct span entries, uint32_t tag);

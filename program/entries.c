#include "program/entries.h"

#include <string.h>

struct entry_header {
    uint32_t tag, size;
};

void entry_write(struct text *out, uint32_t tag, const void *bytes, size_t size)
{
    text_append(out, &(struct entry_header){tag, size}, sizeof(struct entry_header));
    text_append(out, bytes, size);
}

size_t entry_open(struct text *out, uint32_t tag)
{
    size_t opened = out->length;

    entry_write(out, tag, NULL, 0);
    return opened;
}

void entry_close(struct text *out, size_t opened)
{
    uint32_t size = out->length - opened - sizeof(struct entry_header);

    if (!out->truncated)
        memcpy(out->data + opened + offsetof(struct entry_header, size), &size, sizeof(size));
}

bool entry_next(struct span *rest, uint32_t *tag, struct span *contents)
{
    struct entry_header header;

    if (rest->size < sizeof(header))
        return false;
    memcpy(&header, rest->bytes, sizeof(header));
    if (header.size > rest->size - sizeof(header))
        return false;
    *tag = header.tag;
    *contents = (struct span){rest->bytes + sizeof(header), header.size};
    *rest = (struct span){contents->bytes + header.size, rest->size - sizeof(header) - header.size};
    return true;
}

size_t entry_count(struct span entries, uint32_t tag)
{
    struct span contents;
    uint32_t found;
    size_t count = 0;

    while (entry_next(&entries, &found, &contents))
        count += found == tag;
    return count;
}

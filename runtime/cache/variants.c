#include "runtime/cache/variants.h"

#include <stdlib.h>

#include "runtime/cache/store.h"

enum { TAG_BINARY = 1, TAG_REFUSAL };

static void append(void *items, size_t item_size, uint32_t *count, uint32_t capacity, const void *item)
{
    char *bytes = items;

    if (*count == capacity) {
        (*count)--;
        memmove(bytes, bytes + item_size, *count * item_size);
    }
    memcpy(bytes + *count * item_size, item, item_size);
    (*count)++;
}

void cached_variants_add(struct cached_variants *cached, struct span binary)
{
    append(cached->variants, sizeof(binary), &cached->variant_count, MAX_CACHED_VARIANTS, &binary);
}

void cached_variants_add_refusal(struct cached_variants *cached, uint64_t hash)
{
    append(cached->refusals, sizeof(hash), &cached->refusal_count, MAX_CACHED_REFUSALS, &hash);
}

/* False when the compiler has been told to take rare paths. */
static bool make_key(struct variant_cache_key key, XXH3_state_t *state)
{
    store_key_start(state);
    store_key_add_text(state, "variants");
    store_key_add(state, &key, sizeof(key));
    return !getenv("CRULLER_DEBUG");
}

void *variant_cache_find(struct variant_cache_key key, struct cached_variants *found)
{
    XXH3_state_t state;
    size_t size = 0;
    uint8_t *entry = make_key(key, &state) ? store_get(&state, &size) : NULL;
    struct span rest = {entry, entry ? size : 0}, contents;
    uint32_t tag;

    *found = (struct cached_variants){0};
    while (entry_next(&rest, &tag, &contents)) {
        uint64_t hash;

        if (tag == TAG_BINARY) {
            cached_variants_add(found, contents);
        } else if (tag == TAG_REFUSAL && contents.size == sizeof(hash)) {
            memcpy(&hash, contents.bytes, sizeof(hash));
            cached_variants_add_refusal(found, hash);
        }
    }
    return entry;
}

void variant_cache_store(struct variant_cache_key key, const struct cached_variants *cached)
{
    struct text entry = {0};
    XXH3_state_t state;

    for (uint32_t i = 0; i < cached->variant_count; i++)
        entry_write(&entry, TAG_BINARY, cached->variants[i].bytes, cached->variants[i].size);
    for (uint32_t i = 0; i < cached->refusal_count; i++)
        entry_write(&entry, TAG_REFUSAL, &cached->refusals[i], sizeof(cached->refusals[i]));
    if (!entry.truncated && make_key(key, &state))
        store_put(&state, entry.data, entry.length);
    text_free(&entry);
}

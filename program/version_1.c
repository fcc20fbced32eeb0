#include "program/version_1.h"

#include "program/description.h"

enum { OLD_TAG_VARIANT = 25, OLD_TAG_ROWS = 26, OLD_TAG_DISTINCT_BUFFERS = 27 };

static void write_guard(uint32_t kind, struct text *out)
{
    size_t guard = entry_open(out, TAG_GUARD);

    entry_write(out, TAG_GUARD_KIND, &kind, sizeof(kind));
    entry_close(out, guard);
}

/* The entries of the code are the same in both versions, and the reader skips the two flags among them. */
static void migrate_variant(struct span code, struct text *out)
{
    size_t variant = entry_open(out, TAG_VARIANT);

    write_guard(CRULLER_GUARD_NO_INNER_POINTERS, out);
    if (entry_count(code, OLD_TAG_DISTINCT_BUFFERS))
        write_guard(CRULLER_GUARD_DISTINCT_BUFFERS, out);
    if (entry_count(code, OLD_TAG_ROWS))
        write_guard(CRULLER_GUARD_ROWS, out);
    write_guard(CRULLER_GUARD_SAMPLER_REACH, out);
    entry_write(out, TAG_VARIANT_CODE, code.bytes, code.size);
    entry_close(out, variant);
}

/* Copies the entries, but leaves those with `migrated_tag` to `migrate`. */
static void copy_entries(struct span rest, uint32_t migrated_tag, void migrate(struct span, struct text *),
                         struct text *out)
{
    struct span contents;
    uint32_t tag;

    while (entry_next(&rest, &tag, &contents)) {
        if (tag == migrated_tag)
            migrate(contents, out);
        else
            entry_write(out, tag, contents.bytes, contents.size);
    }
    text_append(out, rest.bytes, rest.size);
}

static void migrate_kernel(struct span entries, struct text *out)
{
    size_t kernel = entry_open(out, TAG_KERNEL);

    copy_entries(entries, OLD_TAG_VARIANT, migrate_variant, out);
    entry_close(out, kernel);
}

struct span version_1_migrate(struct span description, struct arena *arena)
{
    struct text out = {0};

    copy_entries(description, TAG_KERNEL, migrate_kernel, &out);
    if (out.truncated) {
        text_free(&out);
        longjmp(*arena->out_of_memory, 1);
    }

    struct span migrated = {arena_copy(arena, text_string(&out), out.length), out.length};
    text_free(&out);
    return migrated;
}

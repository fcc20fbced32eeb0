/* An entry is: for each input its name and fingerprint; an empty name; the log; the binary. */
#include "runtime/cache/builds.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/cache/store.h"
#include "support/text.h"

/* The fingerprint of a file that was looked for in vain. */
#define ABSENT ((XXH128_hash_t){0, 0})

static void add_files(XXH3_state_t *key, const struct cruller_file *files, size_t count)
{
    store_key_add(key, &count, sizeof(count));
    for (size_t i = 0; i < count; i++) {
        store_key_add_text(key, files[i].name);
        store_key_add(key, files[i].data, files[i].size);
    }
}

/* False when the compiler has been told to show its work or to take rare paths. */
static bool make_key(const struct cruller_request *request, enum cruller_program_kind kind, XXH3_state_t *key)
{
    store_key_start(key);
    store_key_add_text(key, request->device);
    store_key_add(key, &kind, sizeof(kind));
    store_key_add_text(key, request->file_name);
    store_key_add_text(key, request->options);
    store_key_add(key, &request->argument_count, sizeof(request->argument_count));
    for (size_t i = 0; i < request->argument_count; i++)
        store_key_add_text(key, request->arguments[i]);
    store_key_add(key, request->source, request->source_size);
    add_files(key, request->headers, request->header_count);
    add_files(key, request->objects, request->object_count);
    return !getenv("CRULLER_DEBUG");
}

static bool is_unchanged(const char *path, XXH128_hash_t fingerprint)
{
    if (XXH128_isEqual(fingerprint, ABSENT))
        return access(path, F_OK) != 0;

    size_t size;
    void *contents = read_regular_file(path, &size);
    bool matches = contents && XXH128_isEqual(XXH3_128bits(contents, size), fingerprint);
    free(contents);
    return matches;
}

/* NULL if no terminator comes before the end. */
static const char *take_string(const char **rest, const char *end)
{
    const char *string = *rest, *terminator = memchr(string, '\0', end - string);

    if (!terminator)
        return NULL;
    *rest = terminator + 1;
    return string;
}

static bool parse_entry(struct cached_build *found, size_t size)
{
    const char *rest = found->entry, *end = rest + size, *path;

    while ((path = take_string(&rest, end)) && *path) {
        XXH128_hash_t fingerprint;

        if ((size_t)(end - rest) < sizeof(fingerprint))
            return false;
        memcpy(&fingerprint, rest, sizeof(fingerprint));
        rest += sizeof(fingerprint);
        if (!is_unchanged(path, fingerprint))
            return false;
    }
    found->log = take_string(&rest, end);
    found->binary = rest;
    found->binary_size = end - rest;
    return found->log;
}

bool build_cache_find(const struct cruller_request *request, enum cruller_program_kind kind,
                      struct cached_build *found)
{
    XXH3_state_t key;
    size_t size;

    found->entry = make_key(request, kind, &key) ? store_get(&key, &size) : NULL;
    if (found->entry && parse_entry(found, size))
        return true;
    free(found->entry);
    return false;
}

static bool mentions_time(const void *text, size_t size)
{
    return text && (memmem(text, size, "__DATE__", strlen("__DATE__")) ||
                    memmem(text, size, "__TIME", strlen("__TIME")));
}

static bool any_mentions_time(const struct cruller_file *files, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (mentions_time(files[i].data, files[i].size))
            return true;
    return false;
}

void build_cache_store(const struct cruller_request *request, enum cruller_program_kind kind,
                       const struct cruller_result *result, const void *binary, size_t binary_size)
{
    struct text entry = {0};
    XXH3_state_t key;

    if (!make_key(request, kind, &key) || mentions_time(request->source, request->source_size) ||
        (request->options && mentions_time(request->options, strlen(request->options))) ||
        any_mentions_time(request->headers, request->header_count) ||
        any_mentions_time(result->inputs, result->input_count))
        return;

    for (const struct cruller_file *input = result->inputs; input != result->inputs + result->input_count;
         input++) {
        XXH128_hash_t fingerprint = input->data ? XXH3_128bits(input->data, input->size) : ABSENT;

        if (!*input->name)
            continue;
        text_printf(&entry, "%s%c", input->name, '\0');
        text_append(&entry, &fingerprint, sizeof(fingerprint));
    }
    text_printf(&entry, "%c%s%c", '\0', result->log ? result->log : "", '\0');
    text_append(&entry, binary, binary_size);
    if (!entry.truncated)
        store_put(&key, entry.data, entry.length);
    text_free(&entry);
}

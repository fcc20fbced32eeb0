#include "frontend/words.h"

#include <ctype.h>
#include <string.h>

static bool needs_escape(char c)
{
    return c == '"' || c == '\\' || isspace((unsigned char)c);
}

static bool ends_word(char c)
{
    return !c || isspace((unsigned char)c);
}

/* The length of a character constant that other rules would break up, or 0. */
static size_t awkward_constant_length(const char *text)
{
    static const char *const constants[] = {"' '", "'\"'", "'\\\\'"};

    for (size_t i = 0; i < ARRAY_SIZE(constants); i++)
        if (strncmp(text, constants[i], strlen(constants[i])) == 0)
            return strlen(constants[i]);
    return 0;
}

/* Single quotes group only a whole value that has a space in it. Others are part of a constant or a path.
 * `word` is what has come before `text`. Gives the closing quote, or NULL. */
static const char *end_of_group(const char *word, size_t length, const char *text)
{
    bool starts_value = !length || word[length - 1] == '=' || (length == 2 && *word == '-');
    const char *end = *text == '\'' && starts_value ? strchr(text + 1, '\'') : NULL;

    if (!end || !ends_word(end[1]))
        return NULL;
    for (const char *c = text + 1; c < end; c++)
        if (isspace((unsigned char)*c) && c[-1] != '\\')
            return end;
    return NULL;
}

/* Double quotes group, and a backslash protects a double quote, a space or a backslash. Gives the rest of
 * `text`, or NULL if a quote is not closed. */
static const char *read_word(char *word, const char *text)
{
    char *out = word;
    bool quoted = false;

    while (quoted ? *text : !ends_word(*text)) {
        size_t constant_length = quoted ? 0 : awkward_constant_length(text);
        const char *group_end = quoted ? NULL : end_of_group(word, out - word, text);

        if (constant_length) {
            out = mempcpy(out, text, constant_length);
            text += constant_length;
        } else if (group_end) {
            out = mempcpy(out, text + 1, group_end - text - 1);
            text = group_end + 1;
        } else if (*text == '"') {
            quoted = !quoted;
            text++;
        } else {
            if (*text == '\\' && needs_escape(text[1]))
                text++;
            *out++ = *text++;
        }
    }
    *out = 0;
    return quoted ? NULL : text;
}

bool split_words(word_list *words, const char *text, struct arena *arena, struct text *log)
{
    char *word = arena_alloc(arena, strlen(text) + 1);

    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        text = read_word(word, text);
        if (!text)
            return log_error(log, "a quote is not closed in build option '%s'", word);
        vec_push(arena, words, word);
        word += strlen(word) + 1;
    }
    return true;
}

const char *join_words(const struct cruller_request *request, struct arena *arena)
{
    const char *options = request->options ? request->options : "";
    size_t size = strlen(options) + 1;

    for (size_t i = 0; i < request->argument_count; i++)
        size += 2 * strlen(request->arguments[i]) + 3;

    char *text = arena_alloc(arena, size), *out = stpcpy(text, options);
    for (size_t i = 0; i < request->argument_count; i++) {
        if (out != text)
            *out++ = ' ';

        /* A single quote must not pair with one of another word. */
        const char *quote = strchr(request->arguments[i], '\'') || !*request->arguments[i] ? "\"" : "";
        out = stpcpy(out, quote);
        for (const char *c = request->arguments[i]; *c; c++) {
            if (needs_escape(*c))
                *out++ = '\\';
            *out++ = *c;
        }
        out = stpcpy(out, quote);
    }
    return text;
}

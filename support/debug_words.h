/* The value of CRULLER_DEBUG: words separated by commas. It may be NULL. */
#pragma once

#include <string.h>

#include "support/util.h"

struct debug_word {
    const char *text;
    int length;
};

/* Finds the next word that starts with `prefix`, and gives the rest of it. Moves `words` past it. */
static inline bool debug_next_word(const char **words, const char *prefix, struct debug_word *rest)
{
    while (*words && **words) {
        const char *word = *words;
        size_t length = strcspn(word, ",");

        *words += word[length] ? length + 1 : length;
        if (strncmp(word, prefix, strlen(prefix)) == 0) {
            *rest = (struct debug_word){word + strlen(prefix), (int)(length - strlen(prefix))};
            return true;
        }
    }
    return false;
}

static inline bool debug_word_is(struct debug_word word, const char *text)
{
    return strlen(text) == (size_t)word.length && memcmp(word.text, text, word.length) == 0;
}

static inline bool debug_has_word(const char *words, const char *prefix, const char *rest)
{
    for (struct debug_word word; debug_next_word(&words, prefix, &word);)
        if (debug_word_is(word, rest))
            return true;
    return false;
}

/* `step` is a name that `cruller compile --time` prints, such as "ir.fuse". */
static inline bool debug_skips(const char *words, const char *step)
{
    return debug_has_word(words, "skip=", step);
}

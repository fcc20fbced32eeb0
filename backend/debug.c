#include "backend/debug.h"

#include <string.h>

static bool has_word(const char *words, const char *word)
{
    for (size_t length; words && *words; words += length + (words[length] == ',')) {
        length = strcspn(words, ",");
        if (length == strlen(word) && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}

struct debug_options debug_options_parse(const char *words)
{
    return (struct debug_options){
        .validate = has_word(words, "validate"),
        .no_schedule = has_word(words, "noschedule"),
        .spill = has_word(words, "spill"),
        .keep_calls = has_word(words, "calls"),
        .width = has_word(words, "simd8")    ? 8
                 : has_word(words, "simd16") ? 16
                 : has_word(words, "simd32") ? 32
                                             : 0,
    };
}

#include "ir/debug.h"

#include "support/debug_words.h"

static unsigned forced_width(const char *words)
{
    if (debug_has_word(words, "simd", "8"))
        return 8;
    if (debug_has_word(words, "simd", "16"))
        return 16;
    return debug_has_word(words, "simd", "32") ? 32 : 0;
}

struct debug_options debug_options_parse(const char *words)
{
    return (struct debug_options){
        .words = words,
        .validate = debug_has_word(words, "", "validate"),
        .no_schedule = debug_has_word(words, "", "noschedule") || debug_skips(words, "backend.schedule"),
        .spill = debug_has_word(words, "", "spill"),
        .keep_calls = debug_has_word(words, "", "calls"),
        .width = forced_width(words),
    };
}

#include "frontend/options.h"

#include <ctype.h>

#include "hw/features.h"

enum effect {
    FOR_CLANG = 1,
    DENORMALS_ARE_ZERO = 2,
    RELAXED_MATH = 4,
    ROUNDED_DIVIDE_SQRT = 8,
};

/* Nothing else reaches Clang, which has options that load plugins and write files. */
static const struct {
    const char *name;
    unsigned effects;
} flags[] = {
    {"-w", FOR_CLANG},
    {"-Werror", FOR_CLANG},
    {"-cl-single-precision-constant", FOR_CLANG},
    {"-cl-mad-enable", FOR_CLANG},
    {"-cl-no-signed-zeros", FOR_CLANG},
    {"-cl-finite-math-only", FOR_CLANG},
    {"-cl-uniform-work-group-size", FOR_CLANG},
    {"-cl-unsafe-math-optimizations", FOR_CLANG | RELAXED_MATH},
    {"-cl-fast-relaxed-math", FOR_CLANG | RELAXED_MATH},
    {"-cl-fp32-correctly-rounded-divide-sqrt", FOR_CLANG | ROUNDED_DIVIDE_SQRT},
    {"-cl-denorms-are-zero", DENORMALS_ARE_ZERO},
    {"-cl-kernel-arg-info", 0},
    {"-cl-no-subgroup-ifp", 0},
    {"-cl-opt-disable", 0},
    {"-cl-strict-aliasing", 0},
    {"-g", 0},
};

static const struct {
    const char *option;
    unsigned version;
} c_versions[] = {
#define X(major, minor) {"-cl-std=CL" #major "." #minor, major * 100 + minor * 10},
    GEN_C_VERSIONS(X)
#undef X
};

enum { DEFAULT_C_VERSION = 120 };

typedef VEC(const char *) word_list;

static bool needs_escape(char c)
{
    return c == '"' || c == '\\' || isspace((unsigned char)c);
}

/* Double quotes group, and a backslash protects a quote, a space or a backslash. */
static bool split_words(word_list *words, const char *text, struct arena *arena, struct text *log)
{
    char *out = arena_alloc(arena, strlen(text) + 1);

    while (*(text += strspn(text, " \t\n\v\f\r"))) {
        bool quoted = false;

        vec_push(arena, words, out);
        for (; *text && (quoted || !isspace((unsigned char)*text)); text++) {
            if (*text == '"')
                quoted = !quoted;
            else
                *out++ = *text == '\\' && needs_escape(text[1]) ? *++text : *text;
        }
        *out++ = 0;
        if (quoted)
            return log_error(log, "a quote is not closed in build option '%s'", vec_last(words));
    }
    return true;
}

/* The inverse of split_words, for the words that came already split. */
static const char *join_words(const struct cruller_request *request, struct arena *arena)
{
    const char *options = request->options ? request->options : "";
    size_t size = strlen(options) + 1;

    for (size_t i = 0; i < request->argument_count; i++)
        size += 2 * strlen(request->arguments[i]) + 1;

    char *text = arena_alloc(arena, size), *out = stpcpy(text, options);
    for (size_t i = 0; i < request->argument_count; i++) {
        if (out != text)
            *out++ = ' ';
        for (const char *c = request->arguments[i]; *c; c++) {
            if (needs_escape(*c))
                *out++ = '\\';
            *out++ = *c;
        }
    }
    return text;
}

static bool parse_flag(struct build_options *options, const char *word, struct arena *arena)
{
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
        unsigned effects = flags[i].effects;

        if (strcmp(word, flags[i].name) != 0)
            continue;
        if (effects & FOR_CLANG)
            vec_push(arena, &options->clang_arguments, word);
        options->denormals_are_zero |= (effects & DENORMALS_ARE_ZERO) != 0;
        options->relaxed_math |= (effects & RELAXED_MATH) != 0;
        options->rounded_divide_sqrt |= (effects & ROUNDED_DIVIDE_SQRT) != 0;
        return true;
    }
    return false;
}

static bool parse_c_version(struct build_options *options, const char *word)
{
    for (size_t i = 0; i < ARRAY_SIZE(c_versions); i++) {
        if (strcmp(word, c_versions[i].option) == 0) {
            options->c_version = c_versions[i].version;
            return true;
        }
    }
    return false;
}

static bool takes_value(const char *word)
{
    return word[0] == '-' && word[1] && strchr("DUI", word[1]);
}

bool build_options_parse(struct build_options *options, const struct cruller_request *request,
                         struct arena *arena, struct text *log)
{
    word_list words = {0};

    *options = (struct build_options){.text = join_words(request, arena), .c_version = DEFAULT_C_VERSION};
    if (!split_words(&words, options->text, arena, log))
        return false;

    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (takes_value(word)) {
            const char *value = word[2] || ++i == words.count ? word + 2 : words.items[i];

            if (!*value)
                return log_error(log, "build option '%s' needs a value", word);
            vec_push(arena, &options->clang_arguments, arena_strndup(arena, word, 2));
            vec_push(arena, &options->clang_arguments, value);
        } else if (!parse_flag(options, word, arena) && !parse_c_version(options, word)) {
            return log_error(log, "unknown build option '%s'", word);
        }
    }
    return true;
}

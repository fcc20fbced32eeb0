#include "frontend/options.h"
#include "hw/checks.h"

#include <ctype.h>
#include <stdlib.h>

#include "hw/features.h"
#include "program/il.h"

enum use { COMPILING = 1, LINKING = 2, FOR_CLANG = 4 | COMPILING };

/* Nothing else reaches Clang, which has options that load plugins and write files. */
static const struct {
    const char *name;
    unsigned uses, math;
} flags[] = {
    {"-w", FOR_CLANG, 0},
    {"-Werror", FOR_CLANG, 0},
    {"-cl-single-precision-constant", FOR_CLANG, 0},
    {"-cl-mad-enable", FOR_CLANG, 0},
    {"-cl-no-signed-zeros", FOR_CLANG | LINKING, 0},
    {"-cl-finite-math-only", FOR_CLANG | LINKING, 0},
    {"-cl-uniform-work-group-size", FOR_CLANG, 0},
    {"-cl-unsafe-math-optimizations", FOR_CLANG | LINKING, MATH_RELAXED},
    {"-cl-fast-relaxed-math", FOR_CLANG | LINKING, MATH_RELAXED},
    {"-cl-fp32-correctly-rounded-divide-sqrt", FOR_CLANG, MATH_ROUNDED_DIVIDE_SQRT},
    {"-cl-denorms-are-zero", COMPILING | LINKING, MATH_FLUSH_DENORMALS},
    {"-cl-no-subgroup-ifp", COMPILING | LINKING, 0},
    {"-cl-kernel-arg-info", COMPILING, 0},
    {"-spir-std=1.2", COMPILING, 0},
    {"-spir-std=2.0", COMPILING, 0},
    {"-cl-opt-disable", COMPILING, 0},
    {"-cl-strict-aliasing", COMPILING, 0},
    {"-cl-no-signed-zeroes", LINKING, 0}, /* The specification's spelling for the linker. */
    {"-create-library", LINKING, 0},
    {"-enable-link-options", LINKING, 0},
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

static bool parse_flag(struct build_options *options, const char *word, enum use use, struct arena *arena)
{
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
        if (!(flags[i].uses & use) || strcmp(word, flags[i].name) != 0)
            continue;
        if ((flags[i].uses & FOR_CLANG) == FOR_CLANG)
            vec_push(arena, &options->clang_arguments, word);
        options->math |= flags[i].math;
        options->is_quiet |= strcmp(word, "-w") == 0;
        options->uniform_groups |= strcmp(word, "-cl-uniform-work-group-size") == 0;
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

static bool parse_spec_constant(struct build_options *options, const char *setting, struct arena *arena)
{
    char *end;
    unsigned long id = strtoul(setting, &end, 10);

    vec_push(arena, &options->spec_constants, {id, end + 1});
    return isdigit((unsigned char)*setting) && id <= UINT32_MAX && *end == '=';
}

static bool takes_value(const char *word)
{
    return word[0] == '-' && word[1] && strchr("DUI", word[1]);
}

bool build_options_parse(struct build_options *options, const struct cruller_request *request,
                         struct arena *arena, struct text *log)
{
    word_list words = {0};

    *options = (struct build_options){.device = gen_device_by_name(request->device),
                                      .text = join_words(request, arena),
                                      .c_version = DEFAULT_C_VERSION};
    if (!split_words(&words, options->text, arena, log))
        return false;

    for (uint32_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];

        if (strcmp(word, "-cruller-profile") == 0) {
            options->keeps_lines = options->times_regions = true;
        } else if (strcmp(word, CHECK_OPTION) == 0) {
            options->keeps_lines = options->has_checks = true;
        } else if (request->object_count) {
            if (!parse_flag(options, word, LINKING, arena))
                return log_error(log, "unknown link option '%s'", word);
        } else if (strcmp(word, "-g") == 0) {
            options->keeps_lines = true;
        } else if (strcmp(word, "-x") == 0 || strcmp(word, "-xspir") == 0) {
            const char *language = word[2] || ++i == words.count ? word + 2 : words.items[i];

            options->is_spir = strcmp(language, "spir") == 0;
            if (!options->is_spir)
                return log_error(log, "build option '-x' takes only 'spir'");
        } else if (strncmp(word, SPEC_CONSTANT_OPTION, strlen(SPEC_CONSTANT_OPTION)) == 0) {
            if (!parse_spec_constant(options, word + strlen(SPEC_CONSTANT_OPTION), arena))
                return log_error(log, "build option '%s' must be " SPEC_CONSTANT_OPTION "ID=VALUE", word);
        } else if (takes_value(word)) {
            const char *value = word[2] || ++i == words.count ? word + 2 : words.items[i];

            if (!*value)
                return log_error(log, "build option '%s' needs a value", word);
            vec_push(arena, &options->clang_arguments, arena_strndup(arena, word, 2));
            vec_push(arena, &options->clang_arguments, value);
        } else if (!parse_flag(options, word, COMPILING, arena) && !parse_c_version(options, word)) {
            return log_error(log, "unknown build option '%s'", word);
        }
    }
    return true;
}

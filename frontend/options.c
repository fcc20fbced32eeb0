#include "frontend/options.h"

#include <ctype.h>
#include <stdlib.h>

#include "frontend/intel_options.h"
#include "frontend/words.h"
#include "hw/checks.h"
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
    {"-cl-no-signed-zeros", FOR_CLANG, 0},
    {"-cl-finite-math-only", COMPILING, MATH_FINITE},
    {"-cl-uniform-work-group-size", FOR_CLANG, 0},
    {"-cl-unsafe-math-optimizations", COMPILING, MATH_RELAXED},
    {"-cl-fast-relaxed-math", COMPILING, MATH_RELAXED | MATH_FINITE},
    {"-cl-fp32-correctly-rounded-divide-sqrt", FOR_CLANG, MATH_ROUNDED_DIVIDE_SQRT},
    {"-cl-denorms-are-zero", COMPILING, MATH_FLUSH_DENORMALS},
    {"-cl-no-subgroup-ifp", COMPILING, 0},
    {"-cl-kernel-arg-info", COMPILING, 0},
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

static bool parse_flag(struct build_options *options, const char *word, unsigned use, struct arena *arena)
{
    for (size_t i = 0; i < ARRAY_SIZE(flags); i++) {
        if (!(flags[i].uses & use) || strcmp(word, flags[i].name) != 0)
            continue;
        if ((flags[i].uses & FOR_CLANG) == FOR_CLANG)
            vec_push(arena, &options->clang_arguments, word);
        options->math |= flags[i].math;
        options->is_quiet |= strcmp(word, "-w") == 0;
        options->is_fast_relaxed |= strcmp(word, "-cl-fast-relaxed-math") == 0;
        options->warnings_are_errors |= strcmp(word, "-Werror") == 0;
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

struct parser {
    struct build_options *options;
    word_list words;
    uint32_t next;
    bool links;
    word_list ignored; /* Those that a program may think have an effect. */
    struct arena *arena;
    struct text *log;
};

/* The rest of `word` after `name_length` characters, or else the next word. NULL if there is neither. */
static const char *take_value(struct parser *parser, const char *word, size_t name_length)
{
    if (word[name_length])
        return word + name_length;
    if (parser->next < parser->words.count)
        return parser->words.items[parser->next++];
    log_error(parser->log, "build option '%s' needs a value", word);
    return NULL;
}

static bool parse_preprocessor_option(struct parser *parser, const char *word)
{
    const char *value = take_value(parser, word, 2);

    if (value && *value) {
        vec_push(parser->arena, &parser->options->clang_arguments, arena_strndup(parser->arena, word, 2));
        vec_push(parser->arena, &parser->options->clang_arguments, value);
    }
    return value;
}

static bool parse_language(struct parser *parser, const char *word)
{
    const char *language = take_value(parser, word, 2);

    if (!language)
        return false;
    parser->options->is_spir = strcmp(language, "spir") == 0 || strcmp(language, "spir64") == 0;
    return parser->options->is_spir || strcmp(language, "cl") == 0 ||
           log_error(parser->log, "build option '-x' takes only 'spir' or 'cl'");
}

static bool parse_triple(struct parser *parser, const char *word)
{
    const char *triple = take_value(parser, word, strlen(word));

    return triple && (strcmp(triple, "spir64") == 0 ||
                      log_error(parser->log, "build option '-triple' takes only 'spir64'"));
}

/* Those that take no value, and are not in `flags`. */
static bool parse_switch(struct build_options *options, const char *word, struct arena *arena)
{
    if (strcmp(word, "-cruller-profile") == 0)
        options->keeps_lines = options->times_regions = true;
    else if (strcmp(word, CHECK_OPTION) == 0)
        options->keeps_lines = options->has_checks = true;
    else if (strcmp(word, "-g") == 0 || strcmp(word, "-gline-tables-only") == 0)
        options->keeps_lines = true;
    else if (strcmp(word, "-cl-replace-global-offsets-by-zero") == 0)
        options->ignores_offsets = true;
    else if (strcmp(word, "-cl-opt-disable") == 0)
        vec_push(arena, &options->clang_arguments, "-U__OPTIMIZE__");
    else
        return parse_c_version(options, word);
    return true;
}

static bool starts_with(const char *word, const char *prefix)
{
    return strncmp(word, prefix, strlen(prefix)) == 0;
}

static bool parse_intel_option(struct parser *parser, const char *word)
{
    switch (classify_intel_option(word)) {
    case INTEL_OPTION_FLAG:
        return true;
    case INTEL_OPTION_WITH_VALUE:
        return take_value(parser, word, strlen(word));
    case INTEL_OPTION_MISTAKE:
        vec_push(parser->arena, &parser->ignored, word);
        return true;
    default:
        return log_error(parser->log, "unknown %s option '%s'", parser->links ? "link" : "build", word);
    }
}

/* Programs give the linker the compiler's options too. Those for Clang then have no effect. */
static bool parse_option(struct parser *parser, const char *word)
{
    struct build_options *options = parser->options;

    if (parse_flag(options, word, parser->links ? COMPILING | LINKING : COMPILING, parser->arena) ||
        parse_switch(options, word, parser->arena))
        return true;
    if (starts_with(word, "-D") || starts_with(word, "-U") || starts_with(word, "-I"))
        return parse_preprocessor_option(parser, word);
    if (starts_with(word, "-x"))
        return parse_language(parser, word);
    if (strcmp(word, "-triple") == 0)
        return parse_triple(parser, word);
    if (strcmp(word, "-s") == 0) {
        options->source_name = take_value(parser, word, 2);
        return options->source_name;
    }
    if (starts_with(word, SPEC_CONSTANT_OPTION)) {
        if (parse_spec_constant(options, word + strlen(SPEC_CONSTANT_OPTION), parser->arena))
            return true;
        return log_error(parser->log, "build option '%s' must be " SPEC_CONSTANT_OPTION "ID=VALUE", word);
    }
    return parse_intel_option(parser, word);
}

bool build_options_parse(struct build_options *options, const struct cruller_request *request,
                         struct arena *arena, struct text *log)
{
    struct parser parser = {.options = options, .links = request->object_count, .arena = arena, .log = log};

    *options = (struct build_options){.device = gen_device_by_name(request->device),
                                      .text = join_words(request, arena),
                                      .c_version = DEFAULT_C_VERSION};
    if (!split_words(&parser.words, options->text, arena, log))
        return false;
    while (parser.next < parser.words.count)
        if (!parse_option(&parser, parser.words.items[parser.next++]))
            return false;

    /* Intel's compiler ignores this version, but its driver takes it for one after 2.0. */
    vec_foreach (word, &parser.ignored)
        if (strcmp(*word, "-cl-std=CL2.1") == 0 && !options->uniform_groups)
            options->allows_uneven_groups = true;
    if (!options->is_quiet)
        vec_foreach (word, &parser.ignored)
            text_printf(log, "warning: build option '%s' has no meaning, and is ignored\n", *word);
    return true;
}

#include "frontend/frontend.h"

#include <stdlib.h>

#include "frontend/dialect.h"
#include "frontend/shim.h"
#include "hw/features.h"

#define PRELUDE "/opencl-c-base.h"

/* Clang's header of types and macros; functions are declared as they are used. Intel's dialect comes after
 * it, and is left out unless it is needed. */
extern const char prelude[], prelude_standard_end[], prelude_end[];
__asm__(".pushsection .rodata\n"
        "prelude: .incbin \"" BASE_HEADER "\"\n"
        ".incbin \"" MENDED_HEADER "\"\n"
        "prelude_standard_end: .incbin \"" DIALECT_HEADER "\"\n"
        "prelude_end:\n"
        ".popsection");

static const char *const fixed_arguments[] = {
    "-triple=spir64", "-xcl", "-O2", /* Without it Clang emits no inline function. */
    "-disable-lifetime-markers", "-disable-pragma-debug-crash", "-ferror-limit", "20", "-cl-kernel-arg-info",

    /* Real kernels pun types and pass on values that they never set, and other compilers let them. */
    "-relaxed-aliasing", "-no-enable-noundef-analysis",

    "-nostdsysteminc", "-nobuiltininc", "-isystem", SHIM_SYSTEM_FOLDER, "-fdeclare-opencl-builtins",
    "-include", PRELUDE,

    /* The header would claim every extension for SPIR. */
    "-U__SPIR__", "-U__SPIR64__", "-D__IMAGE_SUPPORT__", "-DFP_FAST_FMAF", "-cl-ext=-all"};

static const char *const line_arguments[] = {"-debug-info-kind=line-tables-only", "-dwarf-version=5",
                                             "-gembed-source", "-fdebug-compilation-dir=."};

/* The least that gives an error its line. With DWARF 5 Clang would also describe each callee. */
static const char *const cheap_line_arguments[] = {"-debug-info-kind=line-tables-only", "-dwarf-version=4",
                                                   "-gno-column-info", "-fdebug-compilation-dir=."};

/* Intel's compiler is Clang 14. That has none of these warnings, so -Werror must not make errors of them. */
static const char *const new_warnings[] = {"-Wno-error=c23-extensions", "-Wno-error=deprecated-non-prototype",
                                           "-Wno-error=sync-alignment", "-Wno-error=unknown-directives",
                                           "-Wno-error=unreachable-code-generic-assoc"};

/* And these, which have become errors, are warnings there. */
static const char *const old_warnings[] = {"-Wno-error=implicit-int", "-Wno-error=int-conversion",
                                           "-Wno-error=incompatible-function-pointer-types"};

typedef VEC(const char *) argument_list;

static void add_arguments(argument_list *list, const char *const *arguments, size_t count,
                          struct arena *arena)
{
    for (size_t i = 0; i < count; i++)
        vec_push(arena, list, arguments[i]);
}

static void add_features(argument_list *list, const struct build_options *options, struct arena *arena)
{
#define EXTENSION(name, ...) {#name, "-cl-ext=+" #name, "-D" #name, 100},
#define FEATURE(name) {#name, "-cl-ext=+" #name, "-D" #name, 300},
    static const struct {
        const char *name, *enable, *define;
        unsigned c_version; /* The first to have the macro. */
    } features[] = {GEN_EXTENSIONS(EXTENSION) GEN_IL_EXTENSIONS(EXTENSION) GEN_C_FEATURES(FEATURE)};

    for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
        if (!gen_device_offers(options->device, features[i].name))
            continue;
        vec_push(arena, list, features[i].enable);
        if (options->c_version >= features[i].c_version)
            vec_push(arena, list, features[i].define);
    }
    if (options->c_version >= 200)
        vec_push(arena, list,
                 arena_printf(arena, "-DCL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE=%d", GEN_GLOBAL_VARIABLE_BYTES));
    if (gen_device_offers(options->device, "cl_khr_fp64"))
        vec_push(arena, list, "-DFP_FAST_FMA");
}

/* Of finite math Clang gets only the macros: see mark_finite.c. */
static void add_math(argument_list *list, const struct build_options *options, struct arena *arena)
{
    static const char *const finite[] = {"-U__FINITE_MATH_ONLY__", "-D__FINITE_MATH_ONLY__"};
    static const char *const fast[] = {"-D__FAST_RELAXED_MATH__", "-D__FAST_MATH__"};

    if (options->math & MATH_RELAXED)
        vec_push(arena, list, "-cl-unsafe-math-optimizations");
    if (options->math & MATH_FINITE)
        add_arguments(list, finite, ARRAY_SIZE(finite), arena);
    if (options->is_fast_relaxed)
        add_arguments(list, fast, ARRAY_SIZE(fast), arena);
}

/* Clang must not take the name for an option. */
static const char *source_name(const struct cruller_request *request, const struct build_options *options,
                               struct arena *arena)
{
    const char *name = options->source_name ? options->source_name : request->file_name;

    if (!name || !*name)
        return "<source>";
    return *name == '-' ? arena_printf(arena, "./%s", name) : name;
}

static argument_list clang_arguments(const struct cruller_request *request,
                                     const struct build_options *options, const struct dialect *dialect,
                                     struct arena *arena)
{
    argument_list list = {0};

    add_arguments(&list, fixed_arguments, ARRAY_SIZE(fixed_arguments), arena);
    vec_push(arena, &list,
             arena_printf(arena, "-cl-std=CL%u.%u", options->c_version / 100, options->c_version / 10 % 10));
    vec_push(arena, &list, arena_printf(arena, "-D__OPENCL_VERSION__=%d", GEN_OPENCL_VERSION));
    vec_push(arena, &list, "-fbracket-depth");
    vec_push(arena, &list, arena_printf(arena, "%d", MAX_BRACKET_DEPTH));
    add_features(&list, options, arena);
    add_math(&list, options, arena);
    if (!options->has_checks) /* Their reports name variables. */
        vec_push(arena, &list, "-discard-value-names");

    if (options->keeps_lines)
        add_arguments(&list, line_arguments, ARRAY_SIZE(line_arguments), arena);
    else if (request->emit == CRULLER_EMIT_OBJECT) /* It cannot be compiled again when its link fails. */
        add_arguments(&list, cheap_line_arguments, ARRAY_SIZE(cheap_line_arguments), arena);

    if (request->header_count)
        vec_push(arena, &list, "-I.");
    add_arguments(&list, options->clang_arguments.items, options->clang_arguments.count, arena);
    vec_push(arena, &list, "-I.");
    add_arguments(&list, new_warnings, ARRAY_SIZE(new_warnings), arena);
    if (!options->warnings_are_errors || options->is_quiet)
        add_arguments(&list, old_warnings, ARRAY_SIZE(old_warnings), arena);
    add_arguments(&list, dialect->arguments.items, dialect->arguments.count, arena);
    vec_push(arena, &list, source_name(request, options, arena));
    return list;
}

static size_t prelude_size(const struct dialect *dialect)
{
    return (dialect->parts.count ? prelude_end : prelude_standard_end) - prelude;
}

static LLVMModuleRef run_clang(LLVMContextRef context, const struct cruller_request *request,
                               const struct build_options *options, const struct dialect *dialect,
                               struct cruller_result *result, struct arena *arena, struct text *log)
{
    argument_list arguments = clang_arguments(request, options, dialect, arena);
    struct shim_job job = {
        .arguments = arguments.items,
        .argument_count = arguments.count,
        .source = {vec_last(&arguments), request->source, request->source_size},
        .prelude = {PRELUDE, prelude, prelude_size(dialect)},
        .headers = request->headers,
        .header_count = request->header_count,
        .emits_unused = request->emit == CRULLER_EMIT_OBJECT,
    };

    return shim_compile(context, &job, result, log);
}

/* By its byte order mark. Clang looks for that only in the files that it reads itself. */
static bool is_wide_text(const char *text, size_t size)
{
    return size >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
}

LLVMModuleRef frontend_compile(LLVMContextRef context, const struct cruller_request *request,
                               const struct build_options *options, struct cruller_result *result,
                               struct arena *arena, struct text *log)
{
    if (request->source_size > MAX_SOURCE_BYTES) {
        log_error(log, "the source is larger than the limit of %d MiB", MAX_SOURCE_BYTES >> 20);
        return NULL;
    }

    if (is_wide_text(request->source, request->source_size)) {
        log_error(log, "the source is UTF-16 or UTF-32; save it as UTF-8");
        return NULL;
    }

    struct dialect dialect = {0};
    size_t log_start = log->length;
    LLVMModuleRef module = run_clang(context, request, options, &dialect, result, arena, log);

    while (!module && dialect_extend(&dialect, text_string(log) + log_start, arena)) {
        log->data[log->length = log_start] = 0;
        free(result->inputs);
        result->inputs = NULL;
        module = run_clang(context, request, options, &dialect, result, arena, log);
    }
    if (module && !options->is_quiet)
        vec_foreach (warning, &dialect.warnings)
            text_printf(log, "%s", *warning);
    return module;
}

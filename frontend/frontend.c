#include "frontend/frontend.h"

#include <stdlib.h>

#include "frontend/shim.h"
#include "hw/features.h"

#define PRELUDE "/opencl-c-base.h"

/* Clang's header of types and macros; it declares the standard functions by itself, as they are used. Intel's
 * come after it, and are left out unless they are needed. */
extern const char prelude[], prelude_standard_end[], prelude_end[];
__asm__(".pushsection .rodata\n"
        "prelude: .incbin \"" BASE_HEADER "\"\n"
        ".incbin \"" MENDED_HEADER "\"\n"
        "prelude_standard_end: .incbin \"" INTEL_HEADER "\"\n"
        "prelude_end:\n"
        ".popsection");

static const char *const fixed_arguments[] = {
    "-triple=spir64", "-xcl", "-O2", /* Without it Clang emits no inline function. */
    "-disable-lifetime-markers", "-disable-pragma-debug-crash", "-ferror-limit", "20", "-cl-kernel-arg-info",

    /* Real kernels pun types and pass on values that they never set, and other compilers let them. */
    "-relaxed-aliasing", "-no-enable-noundef-analysis",

    "-nostdsysteminc", "-nobuiltininc", "-fdeclare-opencl-builtins", "-include", PRELUDE,

    /* The header would claim every extension for SPIR. */
    "-U__SPIR__", "-U__SPIR64__", "-D__IMAGE_SUPPORT__", "-DFP_FAST_FMAF", "-cl-ext=-all"};

static const char *const line_arguments[] = {"-debug-info-kind=line-tables-only", "-dwarf-version=5",
                                             "-gembed-source", "-fdebug-compilation-dir=."};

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
    } features[] = {GEN_EXTENSIONS(EXTENSION) GEN_C_FEATURES(FEATURE)};

    for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
        if (!gen_device_offers(options->device, features[i].name))
            continue;
        vec_push(arena, list, features[i].enable);
        if (options->c_version >= features[i].c_version)
            vec_push(arena, list, features[i].define);
    }
    if (options->device->has_doubles)
        vec_push(arena, list, "-DFP_FAST_FMA");
}

/* Clang must not take the name for an option. */
static const char *source_name(const struct cruller_request *request, struct arena *arena)
{
    const char *name = request->file_name && *request->file_name ? request->file_name : "<source>";

    return *name == '-' ? arena_printf(arena, "./%s", name) : name;
}

static argument_list clang_arguments(const struct cruller_request *request,
                                     const struct build_options *options, struct arena *arena)
{
    argument_list list = {0};

    add_arguments(&list, fixed_arguments, ARRAY_SIZE(fixed_arguments), arena);
    vec_push(arena, &list,
             arena_printf(arena, "-cl-std=CL%u.%u", options->c_version / 100, options->c_version / 10 % 10));
    vec_push(arena, &list, arena_printf(arena, "-D__OPENCL_VERSION__=%d", GEN_OPENCL_VERSION));
    vec_push(arena, &list, "-fbracket-depth");
    vec_push(arena, &list, arena_printf(arena, "%d", MAX_BRACKET_DEPTH));
    add_features(&list, options, arena);
    if (!options->has_checks) /* Their reports name variables. */
        vec_push(arena, &list, "-discard-value-names");
    if (options->keeps_lines)
        add_arguments(&list, line_arguments, ARRAY_SIZE(line_arguments), arena);
    if (request->header_count)
        vec_push(arena, &list, "-I.");
    add_arguments(&list, options->clang_arguments.items, options->clang_arguments.count, arena);
    vec_push(arena, &list, source_name(request, arena));
    return list;
}

static bool mentions_intel(const char *text, size_t size)
{
    static const char prefix[] = "intel_sub_group";

    return size && memmem(text, size, prefix, strlen(prefix));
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

    argument_list arguments = clang_arguments(request, options, arena);
    size_t log_start = log->length;
    bool needs_intel = mentions_intel(request->source, request->source_size);
    struct shim_job job = {
        .arguments = arguments.items,
        .argument_count = arguments.count,
        .source = {source_name(request, arena), request->source, request->source_size},
        .prelude = {PRELUDE, prelude, (needs_intel ? prelude_end : prelude_standard_end) - prelude},
        .headers = request->headers,
        .header_count = request->header_count,
        .emits_unused = request->emit == CRULLER_EMIT_OBJECT,
    };
    LLVMModuleRef module = shim_compile(context, &job, result, log);

    if (module || needs_intel || !mentions_intel(text_string(log) + log_start, log->length - log_start))
        return module;

    /* The name came from an included file, or from a macro. */
    log->data[log->length = log_start] = 0;
    free(result->inputs);
    job.prelude.size = prelude_end - prelude;
    return shim_compile(context, &job, result, log);
}

#include "frontend/frontend.h"

#include "frontend/shim.h"
#include "hw/features.h"

#define BASE_HEADER "/cruller/opencl-c-base.h"

/* Clang's header of types and macros. It declares the built-in functions by itself, as they are used. */
extern const char base_header[], base_header_end[];
__asm__(".pushsection .rodata\n"
        "base_header: .incbin \"" CLANG_HEADERS "/opencl-c-base.h\"\n"
        "base_header_end:\n"
        ".popsection");

#define ENABLE(name, ...) ",+" #name
#define DEFINE(name, ...) "-D" #name,

static const char *const fixed_arguments[] = {
    "-triple=spir64", "-xcl", "-O2", /* Without it Clang emits no inline function. */
    "-discard-value-names", "-disable-lifetime-markers", "-disable-pragma-debug-crash", "-ferror-limit", "20",
    "-cl-kernel-arg-info",

    /* Real kernels pun types and pass on values that they never set, and other compilers let them. */
    "-relaxed-aliasing", "-no-enable-noundef-analysis",

    "-nostdsysteminc", "-nobuiltininc", "-fdeclare-opencl-builtins", "-include", BASE_HEADER,

    /* The header would claim every extension for SPIR. */
    "-U__SPIR__", "-U__SPIR64__", "-D__IMAGE_SUPPORT__", "-DFP_FAST_FMA", "-DFP_FAST_FMAF",
    ("-cl-ext=-all" GEN_EXTENSIONS(ENABLE) GEN_C_FEATURES(ENABLE)), GEN_EXTENSIONS(DEFINE)};

static const char *const feature_macros[] = {GEN_C_FEATURES(DEFINE)};

typedef VEC(const char *) argument_list;

static void add_arguments(argument_list *list, const char *const *arguments, size_t count,
                          struct arena *arena)
{
    for (size_t i = 0; i < count; i++)
        vec_push(arena, list, arguments[i]);
}

/* Clang must not take the name for an option. */
static const char *source_name(const struct cruller_request *request, struct arena *arena)
{
    const char *name = request->file_name && *request->file_name ? request->file_name : "<source>";

    return *name == '-' ? arena_printf(arena, "./%s", name) : name;
}

LLVMModuleRef frontend_compile(LLVMContextRef context, const struct cruller_request *request,
                               const struct build_options *options, const struct gen_device *device,
                               struct arena *arena, struct text *log)
{
    const struct memory_file files[] = {
        {source_name(request, arena), request->source, request->source_size},
        {BASE_HEADER, base_header, base_header_end - base_header},
    };
    const char *const arguments[] = {
        arena_printf(arena, "-cl-std=CL%u.%u", options->c_version / 100, options->c_version / 10 % 10),
        arena_printf(arena, "-D__OPENCL_VERSION__=%d", GEN_OPENCL_VERSION),
        arena_printf(arena, "-D__CRULLER_GEN__=%d", device->generation),
        files[0].name,
    };
    argument_list list = {0};

    add_arguments(&list, fixed_arguments, ARRAY_SIZE(fixed_arguments), arena);
    add_arguments(&list, arguments, ARRAY_SIZE(arguments), arena);
    if (options->c_version >= 300)
        add_arguments(&list, feature_macros, ARRAY_SIZE(feature_macros), arena);
    add_arguments(&list, options->clang_arguments.items, options->clang_arguments.count, arena);
    return shim_compile(context, list.items, list.count, files, ARRAY_SIZE(files), log);
}

/* The functions are gathered in a small staging module, because LLVM walks all of the destination of every
 * link. */
#include "libocl/link.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <stdlib.h>
#include <string.h>

#include "libocl/archive.h"
#include "libocl/forward.h"
#include "libocl/mangling.h"
#include "llvm/modules.h"

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        "libocl_archive: .incbin \"" LIBOCL_ARCHIVE "\"\n"
        ".popsection");
extern const struct archive libocl_archive __attribute__((visibility("hidden")));

/* How a declaration gets its body. */
struct recipe {
    enum { LEAVE, LINK_PIECE, FORWARD_WHOLE, FORWARD_LANES } kind;
    const struct archive_entry *source;
};

static const char *archive_at(uint32_t offset)
{
    return (const char *)&libocl_archive + offset;
}

static int compare_to_entry(const void *symbol, const void *entry)
{
    return strcmp(symbol, archive_at(((const struct archive_entry *)entry)->name));
}

static const struct archive_entry *find_symbol(const char *symbol)
{
    return bsearch(symbol, libocl_archive.entries, libocl_archive.count, sizeof(struct archive_entry),
                   compare_to_entry);
}

static const struct archive_entry *find_variant(const struct signature *signature, const char *prefix)
{
    char symbol[MANGLED_SIZE];

    return signature_mangle(signature, prefix, symbol) ? find_symbol(symbol) : NULL;
}

static const struct archive_entry *find_replacement(const struct signature *signature, unsigned flags)
{
    static const struct {
        enum libocl_flags flag;
        const char *prefix;
    } variants[] = {{LIBOCL_ROUNDED_SQRT, "rounded_"},
                    {LIBOCL_RELAXED_MATH, "relaxed_"},
                    {LIBOCL_NO_DENORMALS, "flushing_"}};
    const struct archive_entry *entry = NULL;

    for (size_t i = 0; i < ARRAY_SIZE(variants) && !entry; i++)
        if (flags & variants[i].flag)
            entry = find_variant(signature, variants[i].prefix);
    return entry;
}

static const struct archive_entry *find_lane(struct signature *signature)
{
    signature_to_scalar(signature);

    const struct archive_entry *special = find_variant(signature, "lane_");
    return special ? special : find_variant(signature, "");
}

static struct recipe find_recipe(LLVMValueRef function, unsigned flags)
{
    if (!LLVMIsDeclaration(function))
        return (struct recipe){LEAVE, NULL};

    struct signature signature;
    bool is_mangled = signature_parse(&signature, symbol_of(function));
    const struct archive_entry *entry = find_symbol(symbol_of(function));

    if (entry) {
        const struct archive_entry *replacement = is_mangled ? find_replacement(&signature, flags) : NULL;

        if (replacement && LLVMCountParams(function) <= MAX_FORWARDED_PARAMETERS)
            return (struct recipe){FORWARD_WHOLE, replacement};
        return (struct recipe){entry->is_heavy && flags & LIBOCL_DEFER_HEAVY ? LEAVE : LINK_PIECE, entry};
    }
    if (is_mangled && can_forward_lanes(LLVMGlobalGetValueType(function)))
        entry = find_lane(&signature);
    return (struct recipe){entry ? FORWARD_LANES : LEAVE, entry};
}

static bool check_types(LLVMModuleRef staging, LLVMModuleRef piece, struct text *culprit)
{
    foreach_function (definition, piece) {
        LLVMValueRef declaration = LLVMGetNamedFunction(staging, symbol_of(definition));

        if (declaration && LLVMGlobalGetValueType(declaration) != LLVMGlobalGetValueType(definition)) {
            text_printf(culprit, "%s", symbol_of(definition));
            return false;
        }
    }
    return true;
}

/* The piece is read lazily, so only the bodies that `staging` declares are parsed. */
static bool link_piece(LLVMModuleRef staging, const struct archive_entry *entry, struct text *culprit)
{
    LLVMModuleRef piece =
        load_lazily(LLVMGetModuleContext(staging), archive_at(entry->piece), entry->piece_size);

    copy_target(piece, staging);
    if (!check_types(staging, piece, culprit)) {
        LLVMDisposeModule(piece);
        return false;
    }
    return !LLVMLinkModules2(staging, piece);
}

static void forward(LLVMValueRef function, struct recipe recipe)
{
    const char *target = archive_at(recipe.source->name);

    if (recipe.kind == FORWARD_WHOLE)
        forward_whole(function, target);
    else
        forward_lanes(function, target, target[strlen(target) - 1] == 'i');
}

/* Forwarding comes first, so that one link of a piece serves all who need it. A piece may declare more. */
static bool define_all(LLVMModuleRef staging, unsigned flags, struct text *culprit)
{
    for (;;) {
        const struct archive_entry *missing = NULL;

        foreach_function (function, staging) {
            struct recipe recipe = find_recipe(function, flags);

            if (recipe.kind == LINK_PIECE)
                missing = recipe.source;
            else if (recipe.kind != LEAVE)
                forward(function, recipe);
        }
        if (!missing)
            return true;
        if (!link_piece(staging, missing, culprit))
            return false;
    }
}

/* What the program does not ask for by name must not meet a function of its own. */
static void hide_helpers(LLVMModuleRef staging, LLVMModuleRef module)
{
    foreach_function (function, staging) {
        LLVMValueRef namesake = LLVMGetNamedFunction(module, symbol_of(function));

        if (!LLVMIsDeclaration(function) && !(namesake && LLVMIsDeclaration(namesake)))
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
}

bool libocl_link(LLVMModuleRef module, unsigned flags, struct text *culprit)
{
    LLVMModuleRef staging = LLVMModuleCreateWithNameInContext("libocl", LLVMGetModuleContext(module));

    copy_target(staging, module);
    foreach_function (function, module) {
        if (LLVMGetFirstUse(function) && find_recipe(function, flags).kind != LEAVE)
            declare_like(staging, function);
    }

    bool defined = define_all(staging, flags, culprit);
    if (!defined || !LLVMGetFirstFunction(staging)) {
        LLVMDisposeModule(staging);
        return defined;
    }
    hide_helpers(staging, module);
    if (LLVMLinkModules2(module, staging))
        return false;

    /* Clang gives this linkage to nothing in OpenCL C. */
    foreach_function (function, module) {
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    return true;
}

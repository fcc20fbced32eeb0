#include "llvm/demangle.h"

#include <stdlib.h>
#include <string.h>

#include "llvm/shim.h"

struct base_name demangle_base_name(const char *symbol)
{
    if (symbol[0] == '_' && symbol[1] == 'Z') {
        char *text;
        size_t length = strtoul(symbol + 2, &text, 10);

        if (length && strnlen(text, length) == length)
            return (struct base_name){text, length};
    }
    return (struct base_name){symbol, strlen(symbol)};
}

bool base_name_is(struct base_name name, const char *text)
{
    return strncmp(name.text, text, name.length) == 0 && !text[name.length];
}

const char *demangle(struct arena *arena, const char *symbol)
{
    static const char kernel_body[] = "__clang_ocl_kern_imp_"; /* Newer Clangs split a kernel in two. */

    if (strncmp(symbol, kernel_body, strlen(kernel_body)) == 0)
        symbol += strlen(kernel_body);

    char *demangled = shim_demangle(symbol);
    const char *copy = arena_strdup(arena, demangled ? demangled : symbol);

    free(demangled);
    return copy;
}

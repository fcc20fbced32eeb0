#include "libocl/mangling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define MAX_VECTORS 3

bool signature_parse(struct signature *signature, const char *symbol)
{
    if (strncmp(symbol, "_Z", 2) != 0 || strlen(symbol) >= MANGLED_SIZE)
        return false;

    char *name;
    size_t length = strtoul(symbol + 2, &name, 10);

    if (length == 0 || length > strlen(name))
        return false;
    snprintf(signature->name, MANGLED_SIZE, "%.*s", (int)length, name);
    snprintf(signature->parameters, MANGLED_SIZE, "%s", name + length);
    return true;
}

bool signature_mangle(const struct signature *signature, const char *prefix, char symbol[MANGLED_SIZE])
{
    return snprintf(symbol, MANGLED_SIZE, "_Z%zu%s%s%s", strlen(prefix) + strlen(signature->name), prefix,
                    signature->name, signature->parameters) < MANGLED_SIZE;
}

/* A conversion has the width of its result in its name. */
static void drop_width(char *name)
{
    char *width = name + strcspn(name, DIGITS);
    const char *rest = width + strspn(width, DIGITS);

    if (strncmp(name, "convert_", strlen("convert_")) == 0)
        memmove(width, rest, strlen(rest) + 1);
}

/* A vector is Dv<width>_<element>. S_ and S0_ repeat the first and second compound types, which in an
 * element-wise function are always vectors. The text never grows. */
void signature_to_scalar(struct signature *signature)
{
    char elements[MAX_VECTORS][sizeof("Dh")] = {{0}};
    unsigned count = 0;
    char *out = signature->parameters;

    for (const char *in = signature->parameters; *in;) {
        const char *element;
        int length = 0;

        if (count < MAX_VECTORS && (sscanf(in, "Dv%*u_%n", &length), length) && in[length]) {
            element = strncpy(elements[count++], in + length, in[length] == 'D' ? 2 : 1);
            in += length + strlen(element);
        } else if (strncmp(in, "S_", 2) == 0 || strncmp(in, "S0_", 3) == 0) {
            element = elements[in[1] == '0'];
            in = strchr(in, '_') + 1;
        } else {
            *out++ = *in++;
            continue;
        }
        out = mempcpy(out, element, strlen(element));
    }
    *out = '\0';
    drop_width(signature->name);
}

#include "cli/gpu/types.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

static const struct type scalars[] = {
    {"char", NUMBER_SIGNED, 1, 1},     {"uchar", NUMBER_UNSIGNED, 1, 1}, {"short", NUMBER_SIGNED, 2, 1},
    {"ushort", NUMBER_UNSIGNED, 2, 1}, {"int", NUMBER_SIGNED, 4, 1},     {"uint", NUMBER_UNSIGNED, 4, 1},
    {"long", NUMBER_SIGNED, 8, 1},     {"ulong", NUMBER_UNSIGNED, 8, 1}, {"half", NUMBER_FLOAT, 2, 1},
    {"float", NUMBER_FLOAT, 4, 1},     {"double", NUMBER_FLOAT, 8, 1},
};

union scalar {
    uint64_t bits;
    _Float16 half;
    float single;
    double twice;
};

bool type_parse(const char *name, struct type *type)
{
    for (size_t i = 0; i < ARRAY_SIZE(scalars); i++) {
        size_t length = strlen(scalars[i].scalar_name);

        if (strncmp(name, scalars[i].scalar_name, length) != 0)
            continue;

        char *end = (char *)name + length;
        unsigned long width = isdigit((unsigned char)*end) ? strtoul(end, &end, 10) : 1;
        *type = scalars[i];
        type->width = width;
        return (width == 3 || (is_pow2(width) && width <= 16)) && (!*end || strcmp(end, "*") == 0);
    }
    return false;
}

static size_t offset_of(const struct type *type, size_t index)
{
    return index / type->width * type_bytes(type) + index % type->width * type->scalar_bytes;
}

/* A long double holds every value of every type exactly. */
void scalar_store(const struct type *type, long double value, void *array, size_t index)
{
    union scalar scalar;

    if (type->kind != NUMBER_FLOAT)
        scalar.bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    else if (type->scalar_bytes == sizeof(scalar.half))
        scalar.half = (_Float16)value;
    else if (type->scalar_bytes == sizeof(scalar.single))
        scalar.single = value;
    else
        scalar.twice = value;
    memcpy((char *)array + offset_of(type, index), &scalar, type->scalar_bytes);
}

long double scalar_load(const struct type *type, const void *array, size_t index)
{
    union scalar scalar = {0};

    memcpy(&scalar, (const char *)array + offset_of(type, index), type->scalar_bytes);
    if (type->kind == NUMBER_UNSIGNED)
        return scalar.bits;
    if (type->kind == NUMBER_SIGNED)
        return sign_extend(scalar.bits, 8 * type->scalar_bytes);
    if (type->scalar_bytes == sizeof(scalar.half))
        return scalar.half;
    return type->scalar_bytes == sizeof(scalar.single) ? scalar.single : scalar.twice;
}

bool scalar_parse(const struct type *type, const char *text, void *array, size_t index)
{
    char *end;
    bool is_float = type->kind == NUMBER_FLOAT;
    long double value =
        is_float && type->scalar_bytes == sizeof(double) ? strtod(text, &end) : strtold(text, &end);

    if (end == text || (*end && !(is_float && strcasecmp(end, "f") == 0)))
        return false;
    if (!is_float && !(value >= INT64_MIN && value <= UINT64_MAX))
        return false;

    scalar_store(type, value, array, index);
    long double stored = scalar_load(type, array, index);
    return is_float ? !isinf(stored) || strcasestr(text, "inf") : stored == value;
}

/* A float gets the fewest digits that read back as the same value. */
void scalar_print(const struct type *type, const void *array, size_t index, struct text *out)
{
    long double value = scalar_load(type, array, index);
    char text[64];

    for (int digits = type->scalar_bytes == sizeof(double) ? 15 : 6; type->kind == NUMBER_FLOAT; digits++) {
        union scalar again;

        snprintf(text, sizeof(text), "%.*Lg", digits, value);
        if (isnan(value) || (scalar_parse(type, text, &again, 0) && scalar_load(type, &again, 0) == value)) {
            text_printf(out, "%s", text);
            return;
        }
    }
    text_printf(out, "%.0Lf", value);
}

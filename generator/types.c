#include "generator/types.h"

#include <stdio.h>

const char *const space_qualifiers[] = {"private ", "local ", "global ", "constant ", ""};

const struct type *number_type(enum kind kind, unsigned bits, unsigned lanes)
{
    static const char *const scalars[][4] = {{"char", "short", "int", "long"},
                                             {"uchar", "ushort", "uint", "ulong"},
                                             {"", "half", "float", "double"}};
    static struct {
        struct type type;
        char name[20];
    } numbers[REAL + 1][4][MAX_LANES + 1];
    unsigned rank = log2_floor(bits / 8), size = bits / 8 * (lanes == 3 ? 4 : lanes);
    __auto_type number = &numbers[kind][rank][lanes];

    if (!number->type.name) {
        snprintf(number->name, sizeof(number->name), "%s%.0u", scalars[kind][rank], lanes > 1 ? lanes : 0);
        number->type = (struct type){.kind = kind,
                                     .name = number->name,
                                     .size = size,
                                     .alignment = size,
                                     .bits = bits,
                                     .lanes = lanes};
    }
    return &number->type;
}

const struct type *array_type(struct arena *arena, const struct type *element, unsigned length)
{
    const struct type type = {.kind = ARRAY,
                              .size = element->size * length,
                              .alignment = element->alignment,
                              .element = element,
                              .length = length};

    return arena_copy(arena, &type, sizeof(type));
}

const struct type *pointer_type(struct arena *arena, const struct type *element, unsigned length,
                                enum space space, bool is_const)
{
    struct type type = *SIZE_T;

    type.kind = POINTER;
    type.name =
        arena_printf(arena, "%s%s%s *", space_qualifiers[space], is_const ? "const " : "", element->name);
    type.element = element;
    type.length = length;
    type.space = space;
    type.is_const = is_const;
    return arena_copy(arena, &type, sizeof(type));
}

void add_member(struct arena *arena, struct type *record, const struct type *type)
{
    unsigned offset = 0;

    if (record->kind == STRUCT && record->members.count) {
        struct member last = vec_last(&record->members);

        offset = align_up(last.offset + last.type->size, type->alignment);
    }
    vec_push(arena, &record->members, (struct member){type, offset});
    record->alignment = MAX(record->alignment, type->alignment);
    record->size = align_up(MAX(record->size, offset + type->size), record->alignment);
}

union lane round_real(const struct type *type, long double exact)
{
    return (union lane){.real = type->bits == 16   ? (double)(_Float16)exact
                                : type->bits == 32 ? (double)(float)exact
                                                   : (double)exact};
}

union stored {
    uint64_t bits;
    _Float16 half;
    float single;
};

void load_value(const struct type *type, const uint8_t *bytes, struct value *value)
{
    size_t size = type->bits / 8;

    for (unsigned i = 0; i < type->lanes; i++) {
        union stored stored = {0};

        memcpy(&stored, bytes + i * size, size);
        if (type->kind == REAL && type->bits < 64)
            value->lanes[i].real = type->bits == 16 ? (double)stored.half : stored.single;
        else
            value->lanes[i] = wrap_integer(type, stored.bits);
    }
}

void store_value(const struct type *type, uint8_t *bytes, const struct value *value)
{
    size_t size = type->bits / 8;

    for (unsigned i = 0; i < type->lanes; i++) {
        union stored stored = {value->lanes[i].bits};

        if (type->kind == REAL && type->bits == 16)
            stored.half = (_Float16)value->lanes[i].real;
        else if (type->kind == REAL && type->bits == 32)
            stored.single = (float)value->lanes[i].real;
        memcpy(bytes + i * size, &stored, size);
    }
}

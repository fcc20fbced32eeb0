#include "program/printf_format.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { MAX_LAYOUT_LENGTH = 24, MAX_WIDTH = 9999 };

static const char *parse_length_modifier(const char *text, unsigned *bits)
{
    static const struct {
        const char *name;
        unsigned bits;
    } modifiers[] = {{"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64}, {"z", 64}, {"", 32}};

    for (size_t i = 0;; i++) {
        size_t length = strlen(modifiers[i].name);

        if (strncmp(text, modifiers[i].name, length) == 0) {
            *bits = modifiers[i].bits;
            return text + length;
        }
    }
}

/* A width or a precision. A large one would have the host fill its memory with padding. */
static const char *skip_number(const char *text, bool *fits)
{
    size_t digits = strspn(text, DIGITS);

    *fits &= !digits || strtoul(text, NULL, 10) <= MAX_WIDTH;
    return text + digits;
}

struct printf_conversion printf_parse_conversion(const char *percent)
{
    struct printf_conversion conversion = {0};
    const char *next = percent + 1;
    bool fits = true;

    next = skip_number(next + strspn(next, "-+ #0"), &fits);
    if (*next == '.')
        next = skip_number(next + 1, &fits);
    conversion.layout_length = next - percent;

    if (*next == 'v') {
        conversion.vector_size = strtoul(next + 1, NULL, 10);
        next += 1 + strspn(next + 1, DIGITS);
    }
    next = parse_length_modifier(next, &conversion.integer_bits);
    if (fits && *next && strchr("diouxXfFeEgGaAcsp%", *next) && conversion.layout_length <= MAX_LAYOUT_LENGTH)
        conversion.specifier = *next++;
    conversion.length = next - percent;
    return conversion;
}

unsigned printf_argument_count(const char *format)
{
    unsigned count = 0;

    while ((format = strchr(format, '%'))) {
        struct printf_conversion conversion = printf_parse_conversion(format);

        count += conversion.specifier && conversion.specifier != '%';
        format += conversion.length;
    }
    return count;
}

struct reader {
    const uint8_t *next, *end; /* Within one record. */
    const struct cruller_program *program;
    uint64_t data_address;
    struct text *out;
};

struct argument {
    struct printf_tag tag;
    const uint8_t *elements;
};

static bool read_argument(struct reader *reader, struct argument *argument)
{
    if ((size_t)(reader->end - reader->next) < sizeof(argument->tag))
        return false;
    memcpy(&argument->tag, reader->next, sizeof(argument->tag));
    argument->elements = reader->next + sizeof(argument->tag);

    size_t size = align_up(argument->tag.element_bytes * argument->tag.element_count, 4);
    if (!size || argument->tag.element_bytes > 8 || size > (size_t)(reader->end - argument->elements))
        return false;
    reader->next = argument->elements + size;
    return true;
}

static uint64_t element_bits(const struct argument *argument, unsigned index)
{
    uint64_t bits = 0;

    memcpy(&bits, argument->elements + index * argument->tag.element_bytes, argument->tag.element_bytes);
    return bits;
}

/* The pass widens halves to floats. */
static double element_real(const struct argument *argument, unsigned index)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } element = {element_bits(argument, index)};

    if (!argument->tag.is_float)
        return NAN;
    return argument->tag.element_bytes == sizeof(float) ? element.single : element.real;
}

static const char *string_at(const struct reader *reader, uint64_t address)
{
    const struct cruller_program *program = reader->program;
    uint64_t offset = address - reader->data_address;

    if (offset >= program->data_size || !memchr(program->data + offset, 0, program->data_size - offset))
        return "(null)";
    return (const char *)program->data + offset;
}

/* The host's format is made from a conversion that the parser has accepted. */
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static void render_element(struct reader *reader, const char *percent,
                           const struct printf_conversion *conversion, const struct argument *argument,
                           unsigned index)
{
    char specifier = conversion->specifier, format[MAX_LAYOUT_LENGTH + sizeof("lld")];
    uint64_t bits = element_bits(argument, index);
    bool is_integer = strchr("diouxX", specifier);
    unsigned width = conversion->vector_size
                         ? argument->tag.element_bytes * 8u
                         : MIN(argument->tag.element_bytes * 8u, conversion->integer_bits);

    char *end = stpcpy(mempcpy(format, percent, conversion->layout_length), is_integer ? "ll" : "");
    end[0] = specifier;
    end[1] = '\0';
    if (specifier == 'd' || specifier == 'i')
        text_printf(reader->out, format, (long long)sign_extend(bits, width));
    else if (is_integer)
        text_printf(reader->out, format, (unsigned long long)(bits & low_mask(width)));
    else if (specifier == 'c')
        text_printf(reader->out, format, (int)bits);
    else if (specifier == 's')
        text_printf(reader->out, format, string_at(reader, bits));
    else if (specifier == 'p')
        text_printf(reader->out, format, (void *)(uintptr_t)bits);
    else
        text_printf(reader->out, format, element_real(argument, index));
}

/* A conversion that is not valid, or has no argument, is printed as it stands. */
static const char *render_conversion(struct reader *reader, const char *percent)
{
    struct printf_conversion conversion = printf_parse_conversion(percent);
    struct argument argument;

    if (conversion.specifier == '%') {
        text_append(reader->out, "%", 1);
    } else if (!conversion.specifier || !read_argument(reader, &argument)) {
        text_append(reader->out, percent, conversion.length);
    } else {
        for (unsigned i = 0; i < MIN(MAX(conversion.vector_size, 1), argument.tag.element_count); i++) {
            if (i)
                text_append(reader->out, ",", 1);
            render_element(reader, percent, &conversion, &argument, i);
        }
    }
    return percent + conversion.length;
}

static void render_record(struct reader *reader)
{
    struct argument first;

    if (!read_argument(reader, &first))
        return;
    if (first.tag.is_data_address) {
        reader->data_address = element_bits(&first, 0);
        if (!read_argument(reader, &first))
            return;
    }
    for (const char *format = string_at(reader, element_bits(&first, 0)); *format;) {
        const char *percent = strchrnul(format, '%');

        text_append(reader->out, format, percent - format);
        format = *percent ? render_conversion(reader, percent) : percent;
    }
}

static uint32_t dword_at(const uint8_t *bytes)
{
    uint32_t dword;

    memcpy(&dword, bytes, sizeof(dword));
    return dword;
}

void printf_render(const void *buffer, const struct cruller_program *program, uint64_t data_address,
                   struct text *out)
{
    const uint8_t *record = (const uint8_t *)buffer + PRINTF_HEADER_BYTES;
    const uint8_t *end = record + MIN(dword_at(buffer), PRINTF_CAPACITY);

    while (record < end) {
        uint32_t size = dword_at(record);

        if (size < sizeof(size) || size > PRINTF_MAX_RECORD_BYTES)
            return;
        render_record(&(struct reader){record + sizeof(size), record + size, program, data_address, out});
        record += size;
    }
}

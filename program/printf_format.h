/* printf: its formats, and the buffer in which kernels leave their arguments for the driver to print. */
#pragma once

#include <cruller/program.h>

#include "support/text.h"

/* The buffer starts with a dword that counts the bytes of records, which the driver zeroes before a launch.
 * A record that would start at or past the capacity is written to the overflow area instead, and printf
 * returns -1. */
enum {
    PRINTF_HEADER_BYTES = 4,
    PRINTF_CAPACITY = 4 << 20, /* CL_DEVICE_PRINTF_BUFFER_SIZE */
    PRINTF_MAX_RECORD_BYTES = 32 << 10,
    PRINTF_OVERFLOW_START = PRINTF_CAPACITY + PRINTF_MAX_RECORD_BYTES,
    PRINTF_BUFFER_BYTES = PRINTF_HEADER_BYTES + PRINTF_OVERFLOW_START + PRINTF_MAX_RECORD_BYTES,
};

/* A record is a dword with its size in bytes, then the arguments, the format first. An argument is this tag,
 * then its elements, padded to whole dwords. A string is the address of text in the program's data. On chips
 * where that moves, its address comes before the format. */
struct printf_tag {
    uint8_t is_float, element_bytes, element_count, is_data_address;
};

/* One conversion specification, from its % on. */
struct printf_conversion {
    size_t length;         /* Of all of it. */
    size_t layout_length;  /* Of the %, the flags, the width and the precision. */
    unsigned vector_size;  /* 0 without a vector specifier. */
    unsigned integer_bits; /* What the length modifier says; 32 without one. */
    char specifier;        /* 0 if the conversion is not valid. */
};

struct printf_conversion printf_parse_conversion(const char *percent);
unsigned printf_argument_count(const char *format);

/* Adds to `out` what the kernels printed. `buffer` has PRINTF_BUFFER_BYTES, and may hold anything.
 * `data_address` is where the GPU saw the program's data, unless a record says. */
void printf_render(const void *buffer, const struct cruller_program *program, uint64_t data_address,
                   struct text *out);

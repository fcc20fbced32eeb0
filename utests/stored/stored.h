/* The binaries of this folder. Each has a file for each generation. */
#pragma once

#include "utests/runtime/helpers.h"

enum { MATRIX_SIZE = 32, MAX_BINARY_BYTES = 1 << 16 };

/* The last one that was loaded. */
extern unsigned char stored_binary[MAX_BINARY_BYTES];
extern size_t stored_size;

/* These take the file that suits this chip. */
cl_program load_stored(const char *name);
cl_kernel stored_kernel(const char *file, const char *name);

/* Runs the kernel `multiply`. */
void check_product(cl_kernel kernel, size_t group_width);

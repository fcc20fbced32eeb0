/* Images for the cases, with a copy on the host. */
#pragma once

#include "hw/formats.h"
#include "selftest/harness/arrays.h"

const struct type *channel_type(const struct gen_format *format); /* As it lies in memory. */
const struct type *
colour_type(const struct gen_format *format);               /* As a kernel sees it: float, int or uint. */
const char *colour_suffix(const struct gen_format *format); /* Of read_image. */

/* Channels that a read and a write carry over unchanged. Reals are from 0 to 1. */
struct array *random_texels(const struct gen_format *format, size_t count);

/* What the specification says that a read gives. A negative index is the border. */
void read_texel(const struct gen_format *format, const struct array *texels, int index, union lane colour[4]);

/* Sets `texels->buffer` too. */
cl_mem image_of(struct array *texels, const struct gen_format *format, cl_mem_flags flags,
                cl_image_desc shape);

void expect_image(const struct array *texels, const size_t region[3]);

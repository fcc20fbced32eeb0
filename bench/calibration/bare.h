/* Hand-written instructions on the timing model, with no driver and no memory. */
#pragma once

#include "hw/isa.h"

struct gen_operand bare_vector(unsigned nr, enum gen_type type);
struct gen_operand bare_scalar(unsigned nr, enum gen_type type);
struct gen_inst bare_mad(unsigned dst, struct gen_operand a, struct gen_operand b, struct gen_operand c);

/* The clocks that the chip takes when each of `threads` SIMD16 threads runs `repeats` copies of the body. */
uint64_t bare_clocks(const struct gen_inst *body, size_t count, size_t repeats, unsigned threads);

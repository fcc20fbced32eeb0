/* Tests of the back end alone: no pass of Gen IR runs before it. */
#pragma once

#include "backend/kernel.h"
#include "hw/isa.h"
#include "utests/ir/expect.h"

/* VALUES, the per-lane address %a, and the loaded dwords %u and %v. */
#define LOADED                                                                                              \
    VALUES "%a = shl.32 %i, 2:32; %t = load.tuple %a space=5 bytes=8; %u = extract.32 %t; %v = extract.32 " \
           "%t index=1;"
#define STORE_R "; store %a, %r space=5 bytes=4; return"

struct code {
    const struct gen_device *device;
    const struct cruller_kernel *kernel;
    VEC(struct gen_inst) insts;
};

/* `debug_words` are those of CRULLER_DEBUG. The allocation is always checked. */
struct code code_of(const char *chip, const char *debug_words, const char *source);

/* The instructions without their registers, each between semicolons, such as "; W (f0.0) add.sat(8) d d0
 * #w;". W ignores the mask; 0 marks a scalar source and # an immediate; - and | are modifiers; "8@16" is
 * eight lanes from lane 16 on. A message or a branch has no operands. */
const char *outline(struct code code);

unsigned count_insts(struct code code, enum gen_opcode op);
const struct gen_inst *nth_inst(struct code code, enum gen_opcode op, unsigned number);

/* `text`, `count` times; each @ in it becomes the number of the copy, from 0. */
const char *repeated(unsigned count, const char *text);
const char *joined(const char *first, const char *second, const char *third);

struct outline_case {
    const char *chip, *debug_words, *source;
    const char *expected; /* A run of instructions. */
};

void expect_outline(const struct outline_case *test);

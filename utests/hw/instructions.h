/* Short ways to write instructions in tests. */
#pragma once

#include "hw/device.h"
#include "hw/isa.h"
#include "utests/test.h"

#define SKL gen_device_by_name("skl")

/* One for each instruction set. */
static const char *const chip_names[] = {"skl", "bdw", "glk", "icl", "hsw", "ivb"};

#define DST(n, t) {.file = GEN_GRF, .nr = n, .type = GEN_##t, .hstride = 1}
#define STRIDED_DST(n, t, stride) {.file = GEN_GRF, .nr = n, .type = GEN_##t, .hstride = stride}
#define REGION(n, t, v, w, h) \
    {.file = GEN_GRF, .nr = n, .type = GEN_##t, .vstride = v, .width = w, .hstride = h}
#define PACKED(n, t) REGION(n, t, 4, 4, 1)
#define SCALAR(n, t) REGION(n, t, 0, 1, 0)
#define ARF(kind, t) {.nr = GEN_ARF_##kind, .type = GEN_##t, .width = 1}
#define ARF_DST(kind, t) {.nr = GEN_ARF_##kind, .type = GEN_##t, .hstride = 1}
#define IMM(value, t) {.file = GEN_IMM, .type = GEN_##t, .imm = value}
#define AT(n, t, offset, ...) {.file = GEN_GRF, .nr = n, .type = GEN_##t, .byte = offset, __VA_ARGS__}
#define BLOCK(n) {.file = GEN_GRF, .nr = n}

/* The destination and the braced sources come first, then any other members by name. */
#define INST(opcode, size, ...) {.op = GEN_##opcode, .exec_size = size, .dst = __VA_ARGS__}
#define BRANCH(opcode, size, ...) {.op = GEN_##opcode, .exec_size = size, __VA_ARGS__}

static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state >> 32;
}

/* Instructions of every form, each valid on some chip, and variations on them. */
extern const struct gen_inst example_insts[];
extern const size_t example_count;
struct gen_inst mutate_inst(const struct gen_device *device, const struct gen_inst *inst, uint64_t *random);

/* The instruction is valid on the first chip, and on the second breaks a rule with this text in it. */
void expect_difference(const char *allows, const char *refuses, const char *rule,
                       const struct gen_inst *inst);

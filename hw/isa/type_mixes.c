/* hw/evidence.tsv has the driver for each. */
#include "hw/isa/type_mixes.h"

enum {
    GEN8 = 1 << GEN_EVIDENCE_GEN8,
    GEN9_CORE = 1 << GEN_EVIDENCE_GEN9_CORE,
    GEN9_ATOM = 1 << GEN_EVIDENCE_GEN9_ATOM,
    GEN11 = 1 << GEN_EVIDENCE_GEN11,
    GEN8_ATOM = 1 << GEN_EVIDENCE_GEN8_ATOM,
    GEN7 = 1 << GEN_EVIDENCE_GEN7 | 1 << GEN_EVIDENCE_GEN75,
    GEN9 = GEN9_CORE | GEN9_ATOM,
    WIDE = GEN8 | GEN9_CORE, /* Those with no rules of their own for 64-bit operands. */
    BEFORE_GEN11 = GEN8 | GEN8_ATOM | GEN9,
    ALL = GEN7 | BEFORE_GEN11 | GEN11,
};

#define MIX(dst, first, second, chips) {GEN_##dst, {GEN_##first, GEN_##second}, chips}
#define MIXES(...) ((const struct gen_type_mix[]){__VA_ARGS__, {0}})

static const struct gen_type_mix *const mixes[] = {
    [GEN_ADD] = MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, ALL), MIX(D, D, W, ALL),
                      MIX(D, UW, D, ALL), MIX(D, W, D, ALL), MIX(D, UB, D, ALL), MIX(D, D, UB, BEFORE_GEN11),
                      MIX(D, D, B, BEFORE_GEN11), MIX(D, UW, UW, ALL), MIX(D, UW, W, ALL), MIX(D, W, UW, ALL),
                      MIX(D, W, W, ALL), MIX(D, UB, W, ALL), MIX(D, B, W, ALL), MIX(UD, UD, UW, ALL),
                      MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(Q, Q, Q, BEFORE_GEN11), MIX(Q, Q, D, WIDE),
                      MIX(Q, Q, UD, WIDE), MIX(Q, UD, Q, WIDE)),
    [GEN_AND] = MIXES(MIX(D, D, D, ALL), MIX(D, D, UW, ALL), MIX(D, D, W, ALL), MIX(D, W, D, ALL),
                      MIX(D, B, UW, ALL), MIX(D, D, UB, BEFORE_GEN11), MIX(D, UB, D, GEN11),
                      MIX(D, UB, W, GEN9), MIX(UD, UW, UD, BEFORE_GEN11), MIX(UW, UW, UW, ALL),
                      MIX(W, W, W, ALL), MIX(UQ, UQ, UQ, BEFORE_GEN11), MIX(Q, Q, D, WIDE)),
    [GEN_OR] =
        MIXES(MIX(D, D, D, ALL), MIX(D, D, UW, ALL), MIX(D, D, W, ALL), MIX(D, W, D, ALL), MIX(D, W, W, ALL),
              MIX(D, D, UB, BEFORE_GEN11), MIX(D, UB, D, GEN11), MIX(UD, UB, UD, BEFORE_GEN11),
              MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(UQ, UQ, UQ, BEFORE_GEN11), MIX(Q, Q, UD, WIDE)),
    [GEN_XOR] =
        MIXES(MIX(D, D, D, ALL), MIX(D, D, W, ALL), MIX(D, W, D, ALL), MIX(D, W, W, ALL),
              MIX(D, D, UW, GEN8 | GEN11), MIX(D, D, UB, BEFORE_GEN11), MIX(D, UB, D, GEN11),
              MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(UQ, UQ, UQ, BEFORE_GEN11), MIX(Q, Q, W, WIDE)),
    [GEN_MUL] = MIXES(MIX(D, UB, W, GEN9_CORE), MIX(D, D, UW, ALL), MIX(D, D, W, ALL), MIX(D, UW, UW, ALL),
                      MIX(D, UW, W, ALL), MIX(D, W, UW, ALL), MIX(D, W, W, ALL), MIX(D, D, UB, BEFORE_GEN11),
                      MIX(UD, UD, UW, ALL), MIX(UW, UW, UW, ALL)),
    [GEN_SEL] = MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, ALL), MIX(D, D, W, ALL),
                      MIX(D, UW, D, ALL), MIX(D, W, D, ALL), MIX(D, W, W, ALL), MIX(UD, UD, UW, ALL),
                      MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(Q, Q, Q, BEFORE_GEN11),
                      MIX(UQ, UQ, UQ, BEFORE_GEN11), MIX(Q, Q, D, WIDE), MIX(UQ, UQ, UD, WIDE)),
    [GEN_CMP] = MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, ALL), MIX(D, D, W, ALL),
                      MIX(D, W, D, ALL), MIX(D, D, UB, BEFORE_GEN11), MIX(D, D, B, BEFORE_GEN11),
                      MIX(UD, UD, UW, ALL), MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(W, UB, UW, ALL),
                      MIX(W, B, W, ALL), MIX(W, UB, UB, BEFORE_GEN11), MIX(W, B, B, BEFORE_GEN11),
                      MIX(Q, Q, Q, BEFORE_GEN11), MIX(UQ, UQ, UQ, BEFORE_GEN11),
                      MIX(UQ, UQ, UD, BEFORE_GEN11), MIX(Q, Q, D, WIDE)),
    [GEN_SHL] = MIXES(MIX(D, D, D, ALL), MIX(D, W, D, ALL), MIX(D, UW, W, ALL), MIX(D, UB, W, ALL),
                      MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(Q, Q, UD, BEFORE_GEN11),
                      MIX(Q, D, W, WIDE), MIX(Q, UD, W, WIDE)),
    [GEN_SHR] = MIXES(MIX(UD, UD, UD, ALL), MIX(W, UW, W, ALL), MIX(UQ, UQ, UD, BEFORE_GEN11)),
    [GEN_ASR] = MIXES(MIX(D, D, D, ALL), MIX(W, W, W, ALL), MIX(Q, Q, UD, BEFORE_GEN11)),
};

const struct gen_type_mix *gen_type_mixes(enum gen_opcode op)
{
    return op < ARRAY_SIZE(mixes) ? mixes[op] : NULL;
}

bool gen_has_type_mix(const struct gen_device *device, const struct gen_type_mix *mix)
{
    return mix->chips & 1 << device->evidence;
}

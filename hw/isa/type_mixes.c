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
    GEN8_AND_9 = GEN8 | GEN8_ATOM | GEN9,
    FROM_GEN8 = GEN8_AND_9 | GEN11,
    ALL = GEN7 | FROM_GEN8,
};

#define MIX(dst, first, second, chips) {GEN_##dst, {GEN_##first, GEN_##second}, chips}
#define MIXES(...) ((const struct gen_type_mix[]){__VA_ARGS__, {0}})

static const struct gen_type_mix *const mixes[] = {
    [GEN_ADD] =
        MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, FROM_GEN8), MIX(D, D, W, FROM_GEN8),
              MIX(D, UW, D, FROM_GEN8), MIX(D, W, D, FROM_GEN8), MIX(D, UB, D, FROM_GEN8),
              MIX(D, D, UB, GEN8_AND_9), MIX(D, D, B, GEN8_AND_9), MIX(D, UW, UW, FROM_GEN8),
              MIX(D, UW, W, FROM_GEN8), MIX(D, W, UW, FROM_GEN8), MIX(D, W, W, FROM_GEN8),
              MIX(D, UB, W, FROM_GEN8), MIX(D, B, W, FROM_GEN8), MIX(UD, UD, UW, FROM_GEN8),
              MIX(UD, UW, UW, GEN7), MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(Q, Q, Q, GEN8_AND_9),
              MIX(Q, Q, D, WIDE), MIX(Q, Q, UD, WIDE), MIX(Q, UD, Q, WIDE)),
    [GEN_AND] =
        MIXES(MIX(D, D, D, ALL), MIX(D, D, UW, FROM_GEN8), MIX(D, D, W, FROM_GEN8), MIX(D, W, D, FROM_GEN8),
              MIX(D, B, UW, FROM_GEN8), MIX(D, D, UB, GEN8_AND_9), MIX(D, UB, D, GEN11), MIX(D, UB, W, GEN9),
              MIX(UD, UW, UD, GEN7 | GEN8_AND_9), MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL),
              MIX(UQ, UQ, UQ, GEN8_AND_9), MIX(Q, Q, D, WIDE)),
    [GEN_OR] = MIXES(MIX(D, D, D, ALL), MIX(D, D, UW, FROM_GEN8), MIX(D, D, W, FROM_GEN8),
                     MIX(D, W, D, FROM_GEN8), MIX(D, W, W, FROM_GEN8), MIX(D, D, UB, GEN8_AND_9),
                     MIX(D, UB, D, GEN11), MIX(UD, UB, UD, GEN7 | GEN8_AND_9), MIX(UW, UW, UW, ALL),
                     MIX(W, W, W, ALL), MIX(UQ, UQ, UQ, GEN8_AND_9), MIX(Q, Q, UD, WIDE)),
    [GEN_XOR] =
        MIXES(MIX(D, D, D, ALL), MIX(D, D, W, FROM_GEN8), MIX(D, W, D, FROM_GEN8), MIX(D, W, W, FROM_GEN8),
              MIX(D, D, UW, GEN8 | GEN11), MIX(D, D, UB, GEN8_AND_9), MIX(D, UB, D, GEN11),
              MIX(UW, UW, UW, FROM_GEN8), MIX(W, W, W, ALL), MIX(UQ, UQ, UQ, GEN8_AND_9), MIX(Q, Q, W, WIDE)),
    [GEN_MUL] = MIXES(MIX(D, UB, W, GEN9_CORE), MIX(D, D, UW, ALL), MIX(D, D, W, ALL),
                      MIX(D, UW, UW, GEN8 | GEN9 | GEN11), MIX(D, UW, W, GEN8 | GEN9 | GEN11),
                      MIX(D, W, UW, GEN8 | GEN9 | GEN11), MIX(D, W, W, GEN8 | GEN9 | GEN11),
                      MIX(D, D, UB, GEN8 | GEN9), MIX(UD, UD, UW, ALL), MIX(UW, UW, UW, ALL)),
    [GEN_SEL] =
        MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, FROM_GEN8), MIX(D, D, W, FROM_GEN8),
              MIX(D, UW, D, FROM_GEN8), MIX(D, W, D, FROM_GEN8), MIX(D, W, W, FROM_GEN8),
              MIX(UD, UD, UW, FROM_GEN8), MIX(UW, UW, UW, ALL), MIX(W, W, W, ALL), MIX(Q, Q, Q, GEN8_AND_9),
              MIX(UQ, UQ, UQ, GEN8_AND_9), MIX(Q, Q, D, WIDE), MIX(UQ, UQ, UD, WIDE)),
    [GEN_CMP] = MIXES(MIX(UD, UD, UD, ALL), MIX(D, D, D, ALL), MIX(D, D, UW, FROM_GEN8),
                      MIX(D, D, W, FROM_GEN8), MIX(D, W, D, FROM_GEN8), MIX(D, D, UB, GEN8_AND_9),
                      MIX(D, D, B, GEN8_AND_9), MIX(UD, UD, UW, FROM_GEN8), MIX(UW, UW, UW, ALL),
                      MIX(W, W, W, ALL), MIX(W, UB, UW, ALL), MIX(W, B, W, ALL), MIX(W, UB, UB, GEN8_AND_9),
                      MIX(W, B, B, GEN7 | GEN8_AND_9), MIX(Q, Q, Q, GEN8_AND_9), MIX(UQ, UQ, UQ, GEN8_AND_9),
                      MIX(UQ, UQ, UD, GEN8_AND_9), MIX(Q, Q, D, WIDE)),
    [GEN_SHL] = MIXES(MIX(D, D, D, ALL), MIX(D, W, D, FROM_GEN8), MIX(D, UW, W, FROM_GEN8),
                      MIX(D, UB, W, FROM_GEN8), MIX(UW, UW, UW, FROM_GEN8), MIX(W, W, W, ALL),
                      MIX(Q, Q, UD, GEN8_AND_9), MIX(Q, D, W, WIDE), MIX(Q, UD, W, WIDE)),
    [GEN_SHR] = MIXES(MIX(UD, UD, UD, ALL), MIX(W, UW, W, FROM_GEN8), MIX(UW, UW, UW, GEN7),
                      MIX(UQ, UQ, UD, GEN8_AND_9)),
    [GEN_ASR] = MIXES(MIX(D, D, D, ALL), MIX(W, W, W, ALL), MIX(Q, Q, UD, GEN8_AND_9)),
};

const struct gen_type_mix *gen_type_mixes(enum gen_opcode op)
{
    return op < ARRAY_SIZE(mixes) ? mixes[op] : NULL;
}

bool gen_has_type_mix(const struct gen_device *device, const struct gen_type_mix *mix)
{
    return mix->chips & 1 << device->evidence;
}

/* Every number of the model, with its source. They change only to come closer to a measurement of hardware.
 *
 * PRM: the Skylake manual, volume 4.   Paper: Intel, "The Compute Architecture of Intel Processor Graphics
 * Gen9".   Mesa: the timings that it fitted to hardware, in brw_analysis_performance.cpp.   IGC: its
 * LatencyTable.h.   Fitted: to the named row of the table in docs/timing.md.   Assumed: no figure is known.
 */
#include "hw/timing.h"

/* clang-format off */
#define SKYLAKE_EU {                                                                                         \
    .pass = 2,               /* PRM: two FPUs do 8 operations a clock. Mesa: one thread keeps one busy. */   \
    .slow_pass = 4,          /* Mesa. */                                                                     \
    .double_pass = 2,        /* PRM: a quarter of the float rate. Paper: on the second FPU only. */          \
    .math_pass = 4,          /* PRM: 2 operations a clock. Paper: on the second FPU only. */                 \
    .power_pass = 8,         /* PRM: pow and fdiv, 1 operation a clock. */                                   \
    .quotient_pass = 26,     /* Mesa. */                                                                     \
    .conflict = 1,           /* Mesa; and the rows for bank conflicts. */                                    \
    .branch = 8,             /* Mesa: taken or not. */                                                       \
    .control = 10,           /* Mesa, as a guess: 20 for the two writes that change cr0. */                  \
    .send = 2,               /* Mesa. */                                                                     \
    .alu_latency = 8,        /* Mesa, as are the next five. */                                               \
    .slow_latency = 12,                                                                                      \
    .math_latency = 16,                                                                                      \
    .power_latency = 24,                                                                                     \
    .flag_delay = 4,                                                                                         \
    .accumulator_delay = -4,                                                                                 \
    .quotient_latency = 28,  /* Mesa, as a guess. */                                                         \
    .address_delay = 6,      /* Fitted to Mesa's 18 for a broadcast and 34 for an indirect move. */          \
    .payload_register = 1,   /* Paper: registers are written at 32 bytes a clock. */                         \
}

#define SKYLAKE_CACHES {                                                                                     \
    .code_bytes = 48 << 10,       /* PRM. */                                                                 \
    .code_prefetch_lines = 4,     /* Assumed: about what a thread runs in the latency of L3. */              \
    .texels = {128, 4},           /* Assumed: 32 KiB, where as-en's random reads begin to level off. */      \
    .l3 = {1024, 8},              /* PRM: 512 KiB. The ways are assumed. */                                  \
    .l3_beside_local = {1024, 6}, /* 384 KiB, as drivers set it. */                                          \
    .llc = {8192, 8},             /* Fitted: block reads slow down beyond 4 MiB. */                          \
}

enum { SKYLAKE_L3_LATENCY = 100 }; /* Fitted: dependent read from L3. */

#define SKYLAKE_LATENCIES {                                                                                  \
    .l3 = SKYLAKE_L3_LATENCY,                                                                                \
    .local = SKYLAKE_L3_LATENCY,    /* Paper: the two are alike. */                                          \
    .dispatch = SKYLAKE_L3_LATENCY, /* Assumed: a payload comes from the URB, which is part of L3. */        \
    .barrier = 90,                  /* Mesa, as a guess. */                                                  \
    .llc = 110,                     /* Fitted: dependent read from the LLC. */                               \
    .dram = 290,                    /* Fitted: dependent read from DRAM. */                                  \
    .sampler = 200,                 /* IGC's 300, less that of L3. */                                        \
    .miss_queue = 300,              /* Assumed: as much as covers the latency of DRAM. */                    \
}

#define SKYLAKE_LINES {                                                                                      \
    .data_port = 105,  /* PRM: 100 in each subslice. Fitted: data port. */                                   \
    .texel_hit = 52,   /* PRM: a square of four 16-byte texels, or two lines, a clock. Fitted: sampler. */   \
    .texel_miss = 105, /* Paper: the sampler reads L3 as fast as the data port does. */                      \
    .filter = 100,     /* PRM: one bilinear sample of 16-byte texels a clock, or four of 4-byte ones. */     \
    .response = 88,    /* Fitted: data port and sampler. */                                                  \
    .l3 = 25,          /* PRM. */                                                                            \
    .llc = 100,        /* PRM. */                                                                            \
    .dram = 256,       /* Fitted: clpeak's bandwidth. */                                                     \
}

/* Only the Gen9 Core parts have published measurements. The others borrow each part until they have theirs. */
const struct gen_timing gen9_core_timing = {SKYLAKE_EU, SKYLAKE_CACHES, SKYLAKE_LATENCIES, SKYLAKE_LINES};
const struct gen_timing gen9_atom_timing = {SKYLAKE_EU, SKYLAKE_CACHES, SKYLAKE_LATENCIES, SKYLAKE_LINES};
const struct gen_timing gen8_timing      = {SKYLAKE_EU, SKYLAKE_CACHES, SKYLAKE_LATENCIES, SKYLAKE_LINES};
const struct gen_timing gen11_timing     = {SKYLAKE_EU, SKYLAKE_CACHES, SKYLAKE_LATENCIES, SKYLAKE_LINES};
/* clang-format on */

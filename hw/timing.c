/* Every number of the model, with its source. They change only to come closer to a measurement of hardware.
 *
 * PRM: the volume "Configurations" of the chip's manual; Skylake's for Gen11.   Paper: Intel, "The Compute
 * Architecture of Intel Processor Graphics Gen9".   Mesa: the timings that it fitted to hardware, in
 * brw_analysis_performance.cpp.   IGC: its LatencyTable.h.   PerfTest: see docs/internals/timing.md. Fitted:
 * to the named row of a table there.   Assumed: no figure is known. */
#include "hw/timing.h"

/* clang-format off */
#define EU_TIMES(double_clocks, alu_clocks) {                                                                \
    .pass = 2,               /* PRM: two FPUs do 8 operations a clock. Mesa: one thread keeps one busy. */   \
    .slow_pass = 4,          /* Mesa. */                                                                     \
    .double_pass = (double_clocks),                                                                          \
    .math_pass = 4,          /* PRM: 2 operations a clock. Paper: on the second FPU only. */                 \
    .power_pass = 8,         /* PRM: pow and fdiv, 1 operation a clock. */                                   \
    .quotient_pass = 26,     /* Mesa. */                                                                     \
    .conflict = 1,           /* Mesa; and the rows for bank conflicts. */                                    \
    .branch = 8,             /* Mesa: taken or not. */                                                       \
    .control = 10,           /* Mesa, as a guess: 20 for the two writes that change cr0. */                  \
    .send = 2,               /* Mesa. */                                                                     \
    .alu_latency = (alu_clocks),                                                                             \
    .slow_latency = 12,      /* Mesa, as are the next four. */                                               \
    .math_latency = 16,                                                                                      \
    .power_latency = 24,                                                                                     \
    .flag_delay = 4,                                                                                         \
    .accumulator_delay = -4,                                                                                 \
    .quotient_latency = 28,  /* Mesa, as a guess. */                                                         \
    .address_delay = 6,      /* Fitted to Mesa's 18 for a broadcast and 34 for an indirect move. */          \
    .payload_register = 1,   /* Paper: registers are written at 32 bytes a clock. */                         \
}

/* PRM: doubles run at a quarter of the float rate, and on Broxton at an eighth. Paper: on the second FPU only.
 * Mesa: a result takes 8 clocks, and from Gen11 10; a float takes 12 on Haswell and 14 before it. The rest of
 * Gen7's times are assumed to be Gen8's. */
#define GEN7_EU      EU_TIMES(2, 14)
#define GEN75_EU     EU_TIMES(2, 12)
#define GEN8_EU      EU_TIMES(2, 8)
#define GEN9_ATOM_EU EU_TIMES(4, 8)
#define GEN11_EU     EU_TIMES(2, 10)

#define CACHES(...) {                                                                                        \
    .code_bytes = 48 << 10,      /* PRM. */                                                                  \
    .code_prefetch_lines = 4,    /* Assumed: about what a thread runs in the latency of L3. */               \
    .texels = {128, 4},          /* Assumed: 32 KiB, where as-en's random reads begin to level off. */       \
    __VA_ARGS__                                                                                              \
}

/* Fitted: block reads slow down beyond 4 MiB. The ways of every cache are assumed. */
#define CORE_LLC .llc = {8192, 8}

/* The Broxton manual, volume 4: 768 entries, but 512 on Broxton itself. Assumed for the other chips. */
#define CORE_TLB .tlb = {64, 12}
#define ATOM_TLB .tlb = {64, 8}

/* PRM: L3 has 512 KiB for data, and 384 beside local memory as drivers set it; on Broxton 256 and 192, and there is
 * no last-level cache. Intel's compute runtime 24.35: Ice Lake has 3 MiB and Elkhart Lake 1.25, of which drivers
 * give five sixths to data. Mesa: on Gen7 data gets 16 ways, of 2 KiB in each of four banks, or in Bay Trail's one. */
#define GEN7_CORE_CACHES  CACHES(.l3 = {256, 8},   .l3_beside_local = {256, 8},   CORE_TLB, CORE_LLC)
#define GEN7_ATOM_CACHES  CACHES(.l3 = {64, 8},    .l3_beside_local = {64, 8},    ATOM_TLB)
#define GEN8_CACHES       CACHES(.l3 = {1024, 8},  .l3_beside_local = {1024, 6},  CORE_TLB, CORE_LLC)
#define GEN9_ATOM_CACHES  CACHES(.l3 = {512, 8},   .l3_beside_local = {512, 6},   ATOM_TLB)
#define GEN11_CORE_CACHES CACHES(.l3 = {4096, 10}, .l3_beside_local = {4096, 10}, CORE_TLB, CORE_LLC)
#define GEN11_ATOM_CACHES CACHES(.l3 = {2048, 8},  .l3_beside_local = {2048, 8},  CORE_TLB, CORE_LLC)

enum { L3_LATENCY = 100 }; /* Fitted: dependent read from L3. */

/* What lies outside the GPU is assumed to take as many nanoseconds as where it was measured. */
#define OUTSIDE(clocks, mhz) ((clocks) * (mhz) / 1100)
#define DRAM_LATENCY(mhz) OUTSIDE(290, mhz) /* Fitted: dependent read from DRAM. */

#define LATENCIES(mhz) {                                                                                     \
    .l3 = L3_LATENCY,                                                                                        \
    .local = L3_LATENCY,             /* Paper: the two are alike. */                                         \
    .dispatch = L3_LATENCY,          /* Assumed: a payload comes from the URB, which is part of L3. */       \
    .barrier = 90,                   /* Mesa, as a guess. */                                                 \
    .sampler = 200,                  /* IGC's 300, less that of L3. */                                       \
    .llc = OUTSIDE(110, mhz),        /* Fitted: dependent read from the LLC. */                              \
    .dram = DRAM_LATENCY(mhz),                                                                               \
    .miss_queue = OUTSIDE(300, mhz), /* Assumed: as much as covers the latency of DRAM. */                   \
    .launch = 4500,                  /* Fitted: a further dependent launch. */                               \
    .next_walker = 2 * (L3_LATENCY + DRAM_LATENCY(mhz)), /* Assumed: descriptor, then payload, from DRAM. */ \
}

#define LINES(...) {                                                                                         \
    .local_port = 105,  /* PRM: 100 in each subslice. Fitted: data port. */                                  \
    .texel_hit = 52,    /* PRM: a square of four 16-byte texels, or two lines, a clock. Fitted: sampler. */  \
    .texel_miss = 105,  /* Paper: the sampler reads L3 as fast as the data port does. */                     \
    .filter = 100,      /* PRM: one bilinear sample of 16-byte texels a clock, or four of 4-byte ones. */    \
    .quad = 100,        /* PRM: four texels a clock. PerfTest agrees. */                                     \
    .buffer_quad = 250, /* PerfTest, on Gen9 and on Gen11: typed buffer. */                                  \
    .response = 88,     /* Fitted: data port and sampler. */                                                 \
    .llc_read = 100,    /* PRM. */                                                                           \
    .page_walk = 1900,  /* "Page misses" in docs/internals/timing.md. */                                     \
    __VA_ARGS__                                                                                              \
}

/* Fitted: clpeak's bandwidth, which is three quarters of the peak of two channels of DDR4-2400. The other chips
 * are assumed to reach that share of the fastest memory that they take. */
#define DRAM(megabytes_per_second, mhz) .dram = (6400 * (mhz) - 1) / ((megabytes_per_second) * 3 / 4) + 1

/* A subslice's share of the data ports. PRM: it has one, but on Broxton three share two. PerfTest: Ice Lake's raw
 * loads take twice as long, beside its sampler, as Gen9's. L3 moves a line a clock in each bank; the PRM gives four
 * lines for Broxton, and the compute runtime the banks of Gen11. PRM: Broadwell writes half a line a clock. */
#define GEN7_CORE_LINES  LINES(.data_port = 105, .l3 = 25, .llc_write = 200, DRAM(25600, 1150))
#define GEN7_ATOM_LINES  LINES(.data_port = 105, .l3 = 100, .llc_write = 200, DRAM(21300, 850))
#define GEN75_LINES      LINES(.data_port = 105, .l3 = 25, .llc_write = 200, DRAM(25600, 1200))
#define GEN8_LINES       LINES(.data_port = 105, .l3 = 25, .llc_write = 200, DRAM(25600, 950))
#define GEN9_CORE_LINES  LINES(.data_port = 105, .l3 = 25, .llc_write = 100, DRAM(38400, 1150))
#define GEN9_ATOM_LINES  LINES(.data_port = 158, .l3 = 25, .llc_write = 100, DRAM(38400, 800))
#define GEN11_CORE_LINES LINES(.data_port = 210, .l3 = 13, .llc_write = 100, DRAM(59700, 1100))
#define GEN11_ATOM_LINES LINES(.data_port = 210, .l3 = 25, .llc_write = 100, DRAM(46900, 900))

const struct gen_timing
    gen7_core_timing  = {GEN7_EU,      GEN7_CORE_CACHES,  LATENCIES(1150), GEN7_CORE_LINES,  .fitted_eus = 0},
    gen7_atom_timing  = {GEN7_EU,      GEN7_ATOM_CACHES,  LATENCIES(850),  GEN7_ATOM_LINES,  .fitted_eus = 0},
    gen75_timing      = {GEN75_EU,     GEN7_CORE_CACHES,  LATENCIES(1200), GEN75_LINES,      .fitted_eus = 0},
    gen8_timing       = {GEN8_EU,      GEN8_CACHES,       LATENCIES(950),  GEN8_LINES,       .fitted_eus = 0},
    gen9_core_timing  = {GEN8_EU,      GEN8_CACHES,       LATENCIES(1100), GEN9_CORE_LINES,  .fitted_eus = 24},
    gen9_atom_timing  = {GEN9_ATOM_EU, GEN9_ATOM_CACHES,  LATENCIES(800),  GEN9_ATOM_LINES,  .fitted_eus = 0},
    gen11_core_timing = {GEN11_EU,     GEN11_CORE_CACHES, LATENCIES(1100), GEN11_CORE_LINES, .fitted_eus = 0},
    gen11_atom_timing = {GEN11_EU,     GEN11_ATOM_CACHES, LATENCIES(900),  GEN11_ATOM_LINES, .fitted_eus = 0};
/* clang-format on */

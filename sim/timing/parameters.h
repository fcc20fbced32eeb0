/* Every number of the model, with its source. They change only to come closer to a measurement of hardware.
 *
 * PRM: the Skylake manual, volume 4.   Paper: Intel, "The Compute Architecture of Intel Processor Graphics
 * Gen9".   Mesa: the timings that it fitted to hardware, in brw_analysis_performance.cpp.   IGC: its
 * LatencyTable.h.   Fitted: to the named row of the table in docs/timing.md.   Assumed: no figure is known.
 *
 * Times are in clocks. A pass is the work on one register: eight 32-bit lanes. A latency counts from when the
 * thread can issue again. */
#pragma once

enum {
    PASS_CLOCKS = 2,           /* PRM: two FPUs do 8 operations a clock. Mesa: one thread keeps one busy. */
    SLOW_PASS_CLOCKS = 4,      /* Mesa: 64-bit types, products of two dwords, and lrp. */
    DOUBLE_PASS_CLOCKS = 2,    /* PRM: a quarter of the float rate. Paper: on the second FPU only. */
    MATH_PASS_CLOCKS = 4,      /* PRM: 2 operations a clock. Paper: on the second FPU only. */
    POWER_PASS_CLOCKS = 8,     /* PRM: pow and fdiv, 1 operation a clock. */
    QUOTIENT_PASS_CLOCKS = 26, /* Mesa. */
    CONFLICT_CLOCKS = 1,       /* Mesa; and the rows for bank conflicts. */
    BRANCH_CLOCKS = 8,         /* Mesa: taken or not. */
    CONTROL_CLOCKS = 10,       /* Mesa, as a guess: 20 for the two writes that change cr0. */
    SEND_CLOCKS = 2,           /* Mesa. */

    ALU_LATENCY = 8, /* Mesa, as are the next five. */
    SLOW_LATENCY = 12,
    MATH_LATENCY = 16,
    POWER_LATENCY = 24,
    FLAG_DELAY = 4, /* Beyond the result's latency. */
    ACCUMULATOR_DELAY = -4,
    QUOTIENT_LATENCY = 28, /* Mesa, as a guess. */
    ADDRESS_DELAY = 6,     /* Fitted to Mesa's 18 for a broadcast and 34 for an indirect move. */
};

enum {
    LINE_BYTES = 64,             /* Paper. */
    BUS_REGISTERS = 2,           /* PRM: a clock moves 64 bytes to or from a shared function. */
    CODE_CACHE_BYTES = 48 << 10, /* PRM: in each subslice. */
    CODE_PREFETCH_LINES = 4,     /* Assumed: about what a thread runs in the latency of L3. */
    LOCAL_BANKS = 16,            /* The Broxton manual, volume 6; as is the next. */
    BARRIERS_PER_SUBSLICE = 16,
    BARRIER_LATENCY = 90,        /* Mesa, as a guess. */
    PAYLOAD_REGISTER_CLOCKS = 1, /* Paper: registers are written at 32 bytes a clock. */

    L3_SETS = 1024, /* PRM: 512 KiB; 384 KiB beside local memory, as drivers set it. The ways are assumed. */
    L3_WAYS = 8,
    L3_WAYS_BESIDE_LOCAL = 6,
    LLC_SETS = 8192, /* Fitted: block reads slow down beyond 4 MiB. */
    LLC_WAYS = 8,
    TEXEL_SETS = 128, /* Assumed: 32 KiB in each subslice, where as-en's random reads begin to level off. */
    TEXEL_WAYS = 4,

    L3_LATENCY = 100,              /* Fitted: dependent read from L3. */
    LOCAL_LATENCY = L3_LATENCY,    /* Paper: the two are alike. */
    DISPATCH_LATENCY = L3_LATENCY, /* Assumed: a payload comes from the URB, which is part of L3. */
    LLC_LATENCY = 110,             /* Beyond that of L3. Fitted: dependent read from the LLC. */
    DRAM_LATENCY = 290,            /* Beyond that of L3. Fitted: dependent read from DRAM. */
    SAMPLER_LATENCY = 200,         /* IGC's 300, less that of L3. */
    MISS_QUEUE_CLOCKS = 300,       /* Assumed: as much DRAM traffic may wait as covers its latency. */
};

/* The time that a line of 64 bytes takes through each port, in hundredths of a clock. */
enum {
    PORT_CLOCK = 100,
    DATA_PORT_LINE = 105,  /* PRM: 100 in each subslice. Fitted: data port. */
    TEXEL_HIT_LINE = 52,   /* PRM: a square of four 16-byte texels, or two lines, a clock. Fitted: sampler. */
    TEXEL_MISS_LINE = 105, /* Paper: the sampler reads L3 as fast as the data port does. */
    FILTER_LINE = 100,     /* PRM: one bilinear sample of 16-byte texels a clock, or four of 4-byte ones. */
    RESPONSE_LINE = 88,    /* Into a subslice's registers. Fitted: data port and sampler. */
    L3_LINE = 25,          /* PRM. */
    LLC_LINE = 100,        /* PRM. */
    DRAM_LINE = 256,       /* Fitted: clpeak's bandwidth. */
};

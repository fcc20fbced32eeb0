/* How long a chip takes: what the timing model simulates, and what the compiler schedules for. hw/timing.c
 * has the numbers and their sources.
 *
 * Times are in clocks. A pass is the work on one register: eight 32-bit lanes. A latency counts from when the
 * thread can issue again. */
#pragma once

#include "support/util.h"

struct gen_eu_timing {
    uint8_t pass;
    uint8_t slow_pass; /* 64-bit types, products of two dwords, and lrp. */
    uint8_t double_pass, math_pass, power_pass, quotient_pass; /* For these the second FPU is busy. */
    uint8_t conflict, branch, control, send;
    uint8_t alu_latency, slow_latency, math_latency, power_latency, quotient_latency;
    int8_t flag_delay, accumulator_delay, address_delay; /* Beyond the result's latency. */
    uint8_t payload_register;                            /* To give a new thread each. */
};

struct gen_cache_shape {
    uint16_t sets, ways; /* The sets are a power of two. */
};

struct gen_caches {
    uint32_t code_bytes; /* In each subslice, as the texels are. */
    uint8_t code_prefetch_lines;
    struct gen_cache_shape texels;
    struct gen_cache_shape l3, l3_beside_local; /* In each slice. */
    struct gen_cache_shape llc;                 /* Zeros if there is none. */
    struct gen_cache_shape tlb;                 /* Of pages, for what misses L3. */
};

struct gen_latencies {
    uint16_t l3, local, dispatch, barrier;
    uint16_t llc, dram, sampler; /* Beyond that of L3. */
    uint16_t miss_queue;         /* How much traffic to DRAM may wait. */
    uint16_t launch;             /* From a stall of the command streamer to the first thread after it. */
    uint16_t next_walker; /* With no stall: from the last thread of one walker to the first of the next. */
};

/* The time that a line takes through each port, in these parts of a clock. */
enum { GEN_PORT_CLOCK = 100 };

struct gen_line_times {
    uint16_t data_port, local_port, texel_hit, texel_miss, filter;
    uint16_t quad, buffer_quad; /* The least for four lanes in the sampler: of an image, and of a buffer. */
    uint16_t response;          /* Into a subslice's registers. */
    uint16_t l3;                /* In each slice. */
    uint16_t llc_read, llc_write, dram;
    uint16_t page_walk; /* For each miss in the TLB. */
};

struct gen_timing {
    struct gen_eu_timing eu;
    struct gen_caches caches;
    struct gen_latencies latency;
    struct gen_line_times line;
    uint8_t fitted_eus; /* Of the chips whose measurements it is fitted to. Zero if there are none. */
};

extern const struct gen_timing gen7_core_timing, gen7_atom_timing, gen75_timing, gen8_timing,
    gen9_core_timing, gen9_atom_timing, gen11_core_timing, gen11_atom_timing;

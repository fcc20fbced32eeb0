/* What an instruction waits for and what it occupies. */
#pragma once

#include "sim/eu/kernel.h"

/* The scoreboard has an entry for each general register, and these. */
enum {
    ENTRY_FLAGS = GEN_GRF_COUNT, /* One for each byte of f0 and f1. */
    ENTRY_ACCUMULATORS = ENTRY_FLAGS + 8,
    ENTRY_ADDRESS = ENTRY_ACCUMULATORS + 2,
    ENTRY_COUNT,
};

enum unit { UNIT_FPU0, UNIT_FPU1, UNIT_BRANCH, UNIT_SEND, UNIT_COUNT };

/* The last entry is repeated up to a multiple of ENTRY_GROUP, which keeps loops over them predictable. */
enum { ENTRY_GROUP = 4, MAX_ENTRIES = 48 };
struct entries {
    uint8_t count, items[MAX_ENTRIES];
};

struct cost {
    uint8_t unit;                                        /* UNIT_FPU0 stands for either FPU. */
    uint8_t thread_clocks, unit_clocks, conflict_clocks; /* The first two include the third. */
    uint8_t latency;
    bool is_dynamic;    /* It depends on a0. */
    bool checks_writes; /* It waits for earlier writes to its destination, unless it has NoDDChk. */
    bool is_wait, ends_thread;
    struct entries reads, writes;

    /* Of a send. */
    uint8_t function, payload_registers, response_registers;
    uint32_t descriptor;
};

/* `a0` settles indirect operands and descriptors. No number of clocks depends on it but a send's. */
struct cost cost_of(const struct gen_eu_timing *eu, const struct gen_inst *inst,
                    const uint16_t a0[ADDRESS_REGISTERS]);

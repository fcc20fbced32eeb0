/* The command streamer part-way through a batch. Each function acts on its current command. */
#pragma once

#include "hw/gen7.h"
#include "sim/launch/hazards.h"
#include "sim/streamer/streamer.h"

struct streamer {
    enum batch_outcome outcome;
    struct streamer_state *state;
    const struct batch *batch;
    const struct memory *memory;
    struct hazards hazards;
    uint64_t threads;        /* That its walkers have asked for. */
    uint64_t address, next;  /* Of this command and of the one to follow. */
    uint64_t return_address; /* Zero outside a second-level batch. */
    const char *name;
    const uint32_t *command;
    unsigned dwords;
    uint32_t widened[GEN7_WIDEST_COMMAND]; /* What `command` may point to, on Gen7. */
    bool has_ended;
};

/* Stops the simulator, naming the command, unless the condition holds. */
void command_require(const struct streamer *s, bool condition, const char *complaint);
void command_require_idle(const struct streamer *s, bool needs_flush);
void command_write_memory(const struct streamer *s, unsigned address_field, uint64_t value, unsigned size);

void registers_load_immediates(const struct streamer *s);
void registers_load(const struct streamer *s);
void registers_store(const struct streamer *s);
void registers_copy(const struct streamer *s);
void registers_calculate(const struct streamer *s);

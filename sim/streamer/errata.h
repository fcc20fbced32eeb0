/* Rules for commands and state whose breach does nothing here, but may hang or corrupt a real chip: from the
 * manuals' workarounds and programming notes, and from other drivers. hw/errata.tsv has the sources. */
#pragma once

#include "support/util.h"

/* What the rules remember of a context's commands. It starts as zeros. */
struct errata {
    uint32_t last_opcode;
    uint32_t last_pipe_flags;
    uint32_t flushed, invalidated; /* PIPE_CONTROL flags since the last walker: the second after the first. */
    unsigned media_flushes_owed;
    bool has_null_colour_state, has_barrier_mode, has_stale_state_cache, has_unused_descriptor;
    bool has_divided_l3, has_front_end_for_l3, has_general_size;
    bool is_gpgpu, preempts_commands_only, has_l3_shortcut_off;
};

/* For each command. `opcode` is its first dword as GEN_COMMANDS has it. */
void errata_check_command(struct errata *errata, uint32_t opcode, const uint32_t *command);

/* For each write to a register, by whichever command. */
void errata_check_register(struct errata *errata, uint32_t offset, uint32_t value);

/* What a PIPE_CONTROL puts in memory, when told to write this. */
uint64_t errata_written_value(uint64_t value);

void errata_check_interface(const uint32_t *state);

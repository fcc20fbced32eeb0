/* What the self-test needs from the command that runs it. */
#pragma once

#include "hw/device.h"
#include "support/arena.h"

struct selftest_host {
    const struct gen_device *chip;
    unsigned eu_count;
    bool is_simulated;

    struct arena *arena; /* Lasts as long as the process. */

    /* These say why, and end the process. */
    void (*fail)(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));
    void (*fail_usage)(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));

    /* Replaces the process by one that calls print_measurement on the default chip's timing model. */
    void (*exec_model)(const char *benchmark) __attribute__((noreturn));
};

/* Mends the code of stored binaries. */
#pragma once

#include "hw/device.h"
#include "program/binary.h"

/* The program must suit the chip. Says in `log` why it cannot be mended. */
bool repair_program(struct cruller_program *program, const struct gen_device *chip, struct arena *arena,
                    struct text *log);

/* How long a kernel's threads may run, as far as its code tells. */
#pragma once

#include <cruller/program.h>

#include "hw/device.h"

/* A thread of a short kernel without loops costs 1. */
uint32_t estimate_thread_cost(const struct gen_device *chip, const struct cruller_kernel *kernel);

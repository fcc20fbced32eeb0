/* The driver's part in `cruller sim --check`: see hw/checks.h. */
#pragma once

#include "hw/checks.h"
#include "runtime/program/kernel.h"

/* `notes` is zeroed, and has room for all of the kernel's arguments. */
void describe_for_checks(const struct _cl_kernel *kernel, const struct ndrange *range,
                         struct check_launch *notes);

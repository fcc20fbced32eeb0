/* When the driver compiles a variant of its own accord. */
#pragma once

#include "runtime/program/kernel.h"

/* The variant that the launch is to run. It may have a better one made, for this launch or for later ones. */
struct variant *variant_for_launch(const struct _cl_kernel *kernel, const struct ndrange *range);

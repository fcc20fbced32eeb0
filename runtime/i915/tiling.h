/* The tiling that an exporter has told i915 about. */
#pragma once

#include "hw/formats.h"
#include "runtime/i915/bo.h"

enum gen_tiling bo_tiling(const struct bo *bo); /* Linear if it has told nothing. */

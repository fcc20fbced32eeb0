/* From allocated machine IR to bytes. */
#pragma once

#include "backend/mir/mir.h"
#include "hw/device.h"

/* Completes `unit->kernel`. Every instruction is validated; one that is illegal is named in `log`. */
bool emit_code(struct mir_unit *unit, const struct gen_device *device, struct text *log);

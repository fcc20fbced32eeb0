/* Variants that the driver compiles for a kernel that is in use. */
#pragma once

#include "runtime/program/kernel.h"

/* Compiles a variant from the kernel's stored IR, and publishes it. Any thread may call it, while others
 * launch the kernel. Says in `log` why it failed. */
bool module_specialise(cl_device_id device, struct module *module, uint32_t kernel,
                       const struct cruller_guard *guards, size_t guard_count, struct text *log);

/* Makes sure that the kernel has a variant for all the facts of this launch, if it has IR and room for one.
 */
cl_int specialise_for_launch(const struct _cl_kernel *kernel, const struct ndrange *range);

/* For a launch with far pointers. Compiles one if need be; NULL, and a report, if that fails. */
struct variant *provide_far_variant(const struct _cl_kernel *kernel, const struct ndrange *range);

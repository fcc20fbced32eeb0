/* Variants that the driver compiles for a kernel that is in use. */
#pragma once

#include "program/compiler_library.h"
#include "runtime/program/kernel.h"

/* Between forks_hold_off and forks_allow. */
bool load_variant_library(struct compiler_library *library, struct text *log);

/* Loads the binary of a variant, and publishes it. Gives its module, which `module` then holds; or NULL. */
struct module *module_load_variant(cl_device_id device, struct module *module, uint32_t kernel,
                                   const void *binary, size_t size, struct text *log);

/* Compiles one from the kernel's stored IR first. The request needs no binary and no name. Any thread may
 * call these two, while others launch the kernel. They say in `log` why they failed. */
enum cruller_status module_specialise(cl_device_id device, struct module *module, uint32_t kernel,
                                      struct cruller_variant_request request, struct text *log,
                                      struct module **home);

/* Makes sure that the kernel has a variant for all the facts of this launch, if it has IR and room for one.
 */
cl_int force_variant(const struct _cl_kernel *kernel, const struct ndrange *range);

/* For a launch with far pointers. Compiles one if need be; NULL, and a report, if that fails. */
struct variant *provide_far_variant(const struct _cl_kernel *kernel, const struct ndrange *range);

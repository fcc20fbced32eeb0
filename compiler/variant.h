/* Variants from the IR that a kernel keeps. Guards must be valid for the kernel. Errors go to the job's log.
 */
#pragma once

#include "compiler/kernel.h"

/* With all of the guards. */
bool compile_stored_variant(struct kernel_job *job, const struct kernel_target *target,
                            const struct cruller_kernel *kernel, const struct cruller_guard *guards,
                            uint32_t guard_count, struct cruller_variant *variant);

/* The guards describe a launch, which the kernel's code of that number runs now. The variant gets those that
 * pay. Gives CRULLER_NO_GAIN unless the back end expects it to be faster in that launch. */
enum cruller_status compile_variant_for_launch(struct kernel_job *job, const struct kernel_target *target,
                                               const struct cruller_kernel *kernel, uint32_t rival_number,
                                               const struct cruller_guard *guards, uint32_t guard_count,
                                               struct cruller_variant *variant);

/* cl_intel_mem_force_host_memory. All memory is the host's, so the flag, one of MEM_INTEL_HINTS, is always
 * met. */
#include "runtime/platform/extension.h"

const struct extension cl_intel_mem_force_host_memory_extension = {0};
